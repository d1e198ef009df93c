//! `counterplay doctor`: tries the sandbox and each language.

use std::io::{self, Write};

use anyhow::{anyhow, ensure};

use crate::judge::code::{self, Judge};
use crate::language::Language;
use crate::sandbox::Level;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: code::Settings,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = io::stdout();
    let judge = Judge::new(&args.judge);
    let level = judge.as_ref().map_or(Level::None, |judge| judge.sandbox().level());
    writeln!(out, "Protection: {}\n  {}", level.label(), level.describe())?;
    let judge = judge.map_err(|reason| anyhow!("code cannot be judged: {reason}"))?;
    if let Some(reason) = judge.sandbox().why_not_stronger() {
        writeln!(out, "  Not stronger because {reason}.")?;
    }

    writeln!(out, "\nLanguages:")?;
    let mut any_ready = false;
    for language in Language::ALL {
        // A first self-test takes seconds, so show whose turn it is.
        write!(out, "  {:<11} ", language.id())?;
        out.flush()?;
        let status = judge.toolchains().status(language);
        any_ready |= status.is_ok();
        match status {
            Ok(toolchain) => writeln!(out, "ready    {}", toolchain.version)?,
            Err(reason) => writeln!(out, "missing  {reason}")?,
        }
    }
    ensure!(any_ready, "code cannot be judged: no language works. Fix one as shown above");
    Ok(())
}
