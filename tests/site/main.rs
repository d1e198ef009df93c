//! Tests that use the built binary as people do: over HTTP and on the command line.
//! They form one test binary, so that it is linked once.

mod support;

mod accounts;
mod answers;
mod api;
mod authoring;
mod code;
mod counterexamples;
mod explorer;
mod export;
mod general;
mod guards;
mod hints;
mod languages;
mod more_games;
mod play;
mod play_pages;
mod problem_editing;
mod problem_list;
mod progress;
mod queue;
mod rejudge;
mod results;
mod routes;
mod serving;
mod solve;
mod statements;
mod suites;
mod tables;
mod verify;
