//! Commands and wiring.

mod backup;
mod daemon;
mod demo;
mod doctor;
mod judge;
mod problem;
mod roster;
mod serve;
mod solve;
mod submit;
mod token;
mod user;
mod worker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::db::Db;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site (the default)
    Serve(serve::Args),
    /// Judge for a server that was started with the same --nats
    Worker(worker::Args),
    /// Solve one row by a problem's game, free of its constraints
    Solve(solve::Args),
    /// Judge a source file with no server, and print the report
    Judge(judge::Args),
    /// Send a source file to a server, and wait for the verdict
    Submit(submit::Args),
    /// Try the sandbox and each language, and say how to fix what is missing
    Doctor(doctor::Args),
    /// Write the database and the test files to one file; the server may be running
    Backup(backup::BackupArgs),
    /// Check a backup, and make a data folder from it
    Restore(backup::RestoreArgs),
    /// Fill a new data folder with a synthetic class, to look around in
    Demo(demo::Args),
    /// Verify, import and export problem packages
    #[command(subcommand)]
    Problem(problem::Command),
    /// Check a class roster
    #[command(subcommand)]
    Roster(roster::Command),
    /// Add a user, or set a password
    #[command(subcommand)]
    User(user::Command),
    /// Make an API token
    #[command(subcommand)]
    Token(token::Command),
}

#[derive(clap::Args)]
struct DataFolder {
    /// The folder that holds everything stored
    #[arg(long = "data", env = "COUNTERPLAY_DATA", value_name = "DIR", default_value = "data")]
    path: PathBuf,
}

impl DataFolder {
    /// Runs `work` on the folder's database, and closes it whatever the result.
    fn with_db<T>(&self, work: impl AsyncFnOnce(&Db) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let result = runtime()?.block_on(async {
            let db = Db::open(&self.path).await?;
            let result = work(&db).await;
            db.close().await;
            result
        });
        result.map_err(|error| crate::db::blame_full_disk(error, &self.path))
    }
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

pub fn run() -> ExitCode {
    if let Some(status) = crate::sandbox::run_if_launcher().or_else(crate::language::syntax::run_if_parser) {
        return status;
    }
    let cli = Cli::parse();
    execute(cli.command.unwrap_or(Command::Serve(cli.serve))).unwrap_or_else(|error| {
        eprintln!("counterplay: {error:#}");
        ExitCode::FAILURE
    })
}

/// The commands that give a verdict choose their own status.
fn execute(command: Command) -> anyhow::Result<ExitCode> {
    let result = match command {
        Command::Serve(args) => serve::run(args),
        Command::Worker(args) => worker::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Judge(args) => return judge::run(args),
        Command::Submit(args) => return submit::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Backup(args) => backup::backup(args),
        Command::Restore(args) => backup::restore(args),
        Command::Demo(args) => demo::run(args),
        Command::Problem(command) => return problem::run(command),
        Command::Roster(command) => roster::run(command),
        Command::User(command) => user::run(command),
        Command::Token(command) => token::run(command),
    };
    result.map(|()| ExitCode::SUCCESS)
}
