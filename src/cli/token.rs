//! `counterplay token`: API tokens for scripts.

use std::io::Write;

use anyhow::Context;

use super::{DataFolder, user};
use crate::account::token;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a new API token for a user, and nothing else
    Create {
        /// The user's name
        name: String,
        /// What the user's account page calls the token
        #[arg(long, env = "COUNTERPLAY_LABEL", default_value = "Command line")]
        label: String,
        #[command(flatten)]
        data: DataFolder,
    },
}

pub(super) fn run(command: Command) -> anyhow::Result<()> {
    let Command::Create { name, label, data } = command;
    let token = user::with_user(&data, &name, async |db, user| token::create(db, user, &label).await)?;
    writeln!(std::io::stdout(), "{token}").context("cannot print the token")
}
