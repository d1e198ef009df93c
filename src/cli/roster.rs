//! `counterplay roster`.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read a roster and print who is in it, storing nothing
    Check,
}

pub fn run(_command: Command) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not built yet")
}
