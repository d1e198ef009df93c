//! `counterplay roster`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use strum::VariantArray;

use crate::course::roster::{self, Field, Layout, Roster, Sheet};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read a roster and print who is in it, storing nothing
    Check {
        /// A CSV or xlsx file
        file: PathBuf,
        /// Print JSON
        #[arg(long, env = "COUNTERPLAY_JSON", value_parser = clap::builder::BoolishValueParser::new())]
        json: bool,
        /// Say what a column holds, as in 3=student-id, once for each column to read. Headings are then ignored
        #[arg(long = "column", value_name = "NUMBER=FIELD", env = "COUNTERPLAY_COLUMN", value_delimiter = ',', value_parser = column)]
        columns: Vec<(usize, Field)>,
    },
}

/// People count columns from 1.
fn column(typed: &str) -> Result<(usize, Field), String> {
    let parsed = typed.split_once('=').and_then(|(number, field)| {
        let index = usize::from(number.trim().parse::<u16>().ok()?.checked_sub(1)?);
        Some((index, field.trim().parse().ok()?))
    });
    let fields = Field::VARIANTS.iter().map(Field::to_string).collect::<Vec<_>>().join(", ");
    parsed.ok_or_else(|| format!("write a column's number from 1, then = and one of: {fields}"))
}

pub fn run(Command::Check { file, json, columns }: Command) -> anyhow::Result<()> {
    let bytes = roster::load(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let roster = if columns.is_empty() {
        roster::read(&bytes)?
    } else {
        let sheet = Sheet::open(&bytes)?;
        let shown = sheet.shown_columns();
        if let Some((index, _)) = columns.iter().find(|(index, _)| shown.iter().all(|column| column.index != *index)) {
            anyhow::bail!("the file has no column {}", index + 1);
        }
        sheet.read(&Layout::chosen(columns)?)
    };
    let mut output = BufWriter::new(io::stdout().lock());
    if json {
        writeln!(output, "{}", serde_json::to_string(&roster)?)?;
    } else {
        print(&mut output, &roster)?;
    }
    Ok(output.flush()?)
}

fn print(output: &mut impl Write, roster: &Roster) -> io::Result<()> {
    writeln!(output, "{}", roster.notes.join("\n"))?;
    for question in &roster.questions {
        writeln!(output, "Ambiguous: {question} It is not read unless --column says so.")?;
    }
    writeln!(output, "\nLearners: {}", roster.learners.len())?;
    for entry in &roster.learners {
        let fields = [&entry.name, &entry.email, &entry.student_id, &entry.section];
        let fields = fields.map(|field| if field.is_empty() { "-" } else { field.as_str() });
        write!(output, "  line {}: {}", entry.line, fields.join(" | "))?;
        for (field, value) in [(Field::CanvasId, &entry.canvas_id), (Field::Login, &entry.login)] {
            if !value.is_empty() {
                write!(output, " | {} {value}", field.label())?;
            }
        }
        writeln!(output)?;
    }
    writeln!(output, "Skipped: {}", roster.skipped.len())?;
    for row in &roster.skipped {
        writeln!(output, "  line {}: {} ({})", row.line, row.reason, row.text)?;
    }
    Ok(())
}
