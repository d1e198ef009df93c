mod account;
mod budget;
mod catalog;
mod cli;
mod contest;
mod course;
mod db;
mod error;
mod explain;
mod game;
mod judge;
mod language;
mod play;
mod policy;
mod problem;
mod queue;
mod recurrence;
mod sandbox;
mod submission;
mod text;
mod web;

fn main() -> std::process::ExitCode {
    cli::run()
}
