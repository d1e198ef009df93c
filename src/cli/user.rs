//! `counterplay user`: accounts from the shell, which also works while the site is served.

use std::io::{BufRead, IsTerminal, Read};

use anyhow::{Context, ensure};

use super::DataFolder;
use crate::account::{Role, User, password, registration};
use crate::db::Db;
use crate::error::Result;
use crate::text;

/// Room for the longest password in any encoding.
const MAX_INPUT_BYTES: usize = password::MAX_CHARACTERS * 16;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Add a user
    Add {
        /// The name to sign in with
        name: String,
        /// What the user may do
        #[arg(long, env = "COUNTERPLAY_ROLE", value_enum, default_value = "learner")]
        role: Role,
        #[command(flatten)]
        password: PasswordSource,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Set a user's password, and end their sessions and API tokens
    Password {
        /// The user's name
        name: String,
        #[command(flatten)]
        password: PasswordSource,
        #[command(flatten)]
        data: DataFolder,
    },
}

#[derive(clap::Args)]
pub(super) struct PasswordSource {
    /// Read the password from standard input, where other users of the machine cannot see it
    #[arg(long, env = "COUNTERPLAY_PASSWORD_STDIN", value_parser = clap::builder::BoolishValueParser::new())]
    password_stdin: bool,
}

impl PasswordSource {
    fn read(&self) -> anyhow::Result<String> {
        ensure!(self.password_stdin, "pass --password-stdin and send the password on standard input");
        let is_typed = std::io::stdin().is_terminal();
        let mut input = std::io::stdin().lock().take(MAX_INPUT_BYTES as u64 + 1);
        let mut bytes = Vec::new();
        if is_typed {
            eprint!("Password (shown as you type): ");
            input.read_until(b'\n', &mut bytes)
        } else {
            input.read_to_end(&mut bytes)
        }
        .context("cannot read the password from standard input")?;
        ensure!(bytes.len() <= MAX_INPUT_BYTES, "a password may have at most {} characters", password::MAX_CHARACTERS);

        let decoded = text::decode(&bytes)?;
        let line = decoded.trim_end_matches(['\r', '\n']);
        // No browser could send such a password back.
        ensure!(!line.contains(['\r', '\n']), "standard input holds several lines, and a password is one line");
        Ok(line.to_owned())
    }
}

pub(super) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Add { name, role, password, data } => {
            let password = password.read()?;
            let user = data.with_db(async |db| Ok(registration::add(db, &name, &password, role).await?))?;
            eprintln!("Added the {role} {} to the data folder {}.", user.name, data.path.display());
        }
        Command::Password { name, password, data } => {
            let password = password.read()?;
            with_user(&data, &name, async |db, user| password::recover(db, user, &password).await)?;
            eprintln!("Set the password of {name}, and ended their sessions and API tokens.");
        }
    }
    Ok(())
}

/// A forgotten `--data` is the usual cause of a missing user, so the error names the folder, and none is made.
pub(super) fn with_user<T>(
    data: &DataFolder,
    name: &str,
    work: impl AsyncFnOnce(&Db, &User) -> Result<T>,
) -> anyhow::Result<T> {
    let missing = || format!("there is no user named {name:?} in the data folder {}", data.path.display());
    ensure!(data.path.try_exists()?, "{}, which does not exist. Name it with --data", missing());
    data.with_db(async |db| {
        let user = User::named(db, name).await?.with_context(missing)?;
        Ok(work(db, &user).await?)
    })
}
