//! `counterplay roster`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::course::roster::{self, Roster};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read a roster and print who is in it, storing nothing
    Check {
        /// A CSV or xlsx file
        file: PathBuf,
        /// Print JSON
        #[arg(long, env = "COUNTERPLAY_JSON")]
        json: bool,
    },
}

pub fn run(Command::Check { file, json }: Command) -> anyhow::Result<ExitCode> {
    let roster = roster::read(&roster::load(&file).with_context(|| format!("cannot read {}", file.display()))?)?;
    let mut output = BufWriter::new(io::stdout().lock());
    if json {
        writeln!(output, "{}", serde_json::to_string(&roster)?)?;
    } else {
        print(&mut output, &roster)?;
    }
    output.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print(output: &mut impl Write, roster: &Roster) -> io::Result<()> {
    writeln!(output, "{}\n\nLearners: {}", roster.notes.join("\n"), roster.learners.len())?;
    for entry in &roster.learners {
        let fields = [&entry.name, &entry.email, &entry.student_id, &entry.section];
        let fields = fields.map(|field| if field.is_empty() { "-" } else { field.as_str() });
        writeln!(output, "  line {}: {}", entry.line, fields.join(" | "))?;
    }
    writeln!(output, "Skipped: {}", roster.skipped.len())?;
    for row in &roster.skipped {
        writeln!(output, "  line {}: {} ({})", row.line, row.reason, row.text)?;
    }
    Ok(())
}
