//! Tests that use the built binary as people do: over HTTP and on the command line.
//! They form one test binary, so that it is linked once.

mod support;

mod accounts;
mod answers;
mod api;
mod code;
mod counterexamples;
mod explorer;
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
mod results;
mod routes;
mod serving;
mod solve;
mod suites;
mod tables;
