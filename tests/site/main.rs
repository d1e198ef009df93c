//! Tests that use the built binary as people do: over HTTP and on the command line.
//! They form one test binary, so that it is linked once.

mod support;

mod access;
mod accounts;
mod answers;
mod api;
mod assignments;
mod authoring;
mod classes;
mod code;
mod counterexamples;
mod deadlines;
mod demo;
mod explorer;
mod export;
mod general;
mod gradebook;
mod guards;
mod hints;
mod insight;
mod languages;
mod locks;
mod more_games;
mod personal_data;
mod play;
mod play_pages;
mod problem_editing;
mod problem_list;
mod progress;
mod queue;
mod rejudge;
mod results;
mod roster;
mod routes;
mod serving;
mod similarity;
mod solve;
mod statements;
mod suites;
mod tables;
mod verify;
