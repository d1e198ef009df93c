//! `counterplay backup` and `counterplay restore`.

use std::process::ExitCode;

#[derive(clap::Args)]
pub struct BackupArgs {}

#[derive(clap::Args)]
pub struct RestoreArgs {}

pub fn backup(_args: BackupArgs) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not built yet")
}

pub fn restore(_args: RestoreArgs) -> anyhow::Result<ExitCode> {
    anyhow::bail!("not built yet")
}
