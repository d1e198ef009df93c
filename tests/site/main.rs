//! Tests that use the built binary as people do: over HTTP and on the command line.
//! They form one test binary, so that it is linked once.

mod support;

mod accounts;
mod answers;
mod api;
mod code;
mod counterexamples;
mod guards;
mod languages;
mod problem_editing;
mod queue;
mod results;
mod routes;
mod serving;
mod solve;
mod suites;
