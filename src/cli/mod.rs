//! Commands and wiring.

mod solve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve one row by a problem's game, free of its constraints
    Solve(solve::Args),
}

pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("counterplay: {error:#}");
        ExitCode::FAILURE
    })
}
