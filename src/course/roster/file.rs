//! The learners that a file lists. No SQL.

mod columns;
mod entry;
mod guesses;
mod layout;
mod row;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use entry::{Entry, Key};
pub use guesses::Guesses;
pub use layout::{Field, Layout};
use serde::Serialize;

use crate::account::name;
use crate::error::{Error, Result};
use columns::Header;
use guesses::Numbering;
use row::Row;
use table::{MAX_ROWS, Table, no_header, too_many_rows};

const MAX_BYTES: usize = 5 << 20;
/// Only so many columns are asked about. A gradebook has hundreds, after those that say who a row is.
const MAX_ASKED_COLUMNS: usize = 60;
const EXAMPLES: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Roster {
    pub learners: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// What is ambiguous about columns that were not read, in sentences.
    pub questions: Vec<String>,
    /// How the file was understood, in sentences.
    #[serde(skip)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub line: usize,
    /// The start of the row.
    pub text: String,
    pub reason: String,
}

/// Enough of a file for [`Sheet::open`] to take it or to refuse it.
pub fn load(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// By the known headings alone. Columns that are in doubt stay unread, and are left as questions.
pub fn read(file: &[u8]) -> Result<Roster> {
    let sheet = Sheet::open(file)?;
    let Guesses { questions, suggested, .. } = Guesses::about(&sheet);
    if sheet.header.layout.names_people() {
        return Ok(Roster { questions, ..sheet.read(&sheet.header.layout) });
    }
    let columns: Vec<_> = sheet.columns().into_iter().map(|column| sheet.describe_column(column)).collect();
    let flags: String = suggested.iter().map(|(field, column)| format!(" --column {}={field}", column + 1)).collect();
    let advice = if suggested.names_people() {
        format!("The site asks when you upload the file. Here, say it with flags such as:{flags}")
    } else {
        format!(
            "A roster needs names. The site asks where they are when you upload the file. Here, give N=name, or \
                 N=first-name and N=last-name, in flags such as: --column N=name{flags}"
        )
    };
    let questions = questions.join(" ");
    let columns = columns.join("\n");
    Err(Error::Invalid(format!("It is ambiguous which column is which. {questions}\n{columns}\n{advice}")))
}

/// A file's table and its header, before it is settled which column is which.
pub struct Sheet {
    table: Table,
    header: Header,
    /// A column that is headed `ID`, and seems only to count the rows.
    row_numbers: Option<(usize, Numbering)>,
}

/// A column, as it is shown to whoever must say what it holds.
pub struct Column {
    pub index: usize,
    pub heading: String,
    pub examples: Vec<String>,
}

impl Sheet {
    /// The format is told from the contents, since file names mislead.
    pub fn open(file: &[u8]) -> Result<Self> {
        if file.len() > MAX_BYTES {
            return Err(Error::TooLarge(format!("A roster may be at most {} MiB.", MAX_BYTES >> 20)));
        }
        let table = if workbook::is_one(file) { workbook::read(file)? } else { Table::from_text(file)? };
        let mut header = Header::find(&table.rows).ok_or_else(no_header)?;
        let body = &table.rows[header.index + 1..];
        if body.len() > MAX_ROWS {
            return Err(too_many_rows());
        }
        header.recognise_platform(body);
        let bare_id = header.layout.column(Field::StudentId).filter(|&column| header.folded(column) == "id");
        let mut sheet = Self { table, header, row_numbers: None };
        sheet.row_numbers = bare_id.and_then(|column| Some((column, guesses::numbering(&sheet, column)?)));
        if sheet.row_numbers.is_some() {
            sheet.header.layout.remove(Field::StudentId);
        }
        Ok(sheet)
    }

    /// What the known headings say.
    pub fn known_layout(&self) -> &Layout {
        &self.header.layout
    }

    /// Equal for files whose first `width` columns are headed alike. An `ID` that counts rows is not like another.
    pub fn headings(&self, width: usize) -> String {
        let leading = self.header_row().cells.iter().filter(|(column, _)| *column < width);
        let line = |(column, heading): &(usize, String)| {
            let numbering = self.row_numbers.filter(|(numbered, _)| numbered == column).map(|(_, numbering)| numbering);
            format!("{column} {numbering:?} {}\n", heading.to_lowercase())
        };
        leading.map(line).collect()
    }

    pub fn shown_columns(&self) -> Vec<Column> {
        let shown = |index| Column {
            index,
            heading: row::excerpt(self.header_row().cell(index)),
            examples: guesses::values(self, index).into_iter().take(EXAMPLES).map(row::excerpt).collect(),
        };
        self.columns().into_iter().map(shown).collect()
    }

    pub fn read(&self, layout: &Layout) -> Roster {
        let mut roster = Roster { notes: self.notes(layout), ..Roster::default() };
        let entries: Vec<_> = self.body().iter().map(|row| Entry::read(row, self.header_row(), layout)).collect();
        let mut seen = Seen::new(entries.iter().flatten());
        for (row, entry) in self.body().iter().zip(entries) {
            match entry.and_then(|entry| seen.admit(entry)) {
                Ok(entry) => roster.learners.push(entry),
                Err(reason) => roster.skipped.push(Skipped { line: row.line, text: row.excerpt(), reason }),
            }
        }
        roster
    }

    fn notes(&self, layout: &Layout) -> Vec<String> {
        let header = self.header_row();
        let used = layout.iter().map(|(field, column)| format!("{} from “{}”", field.label(), header.cell(column)));
        let mut notes =
            vec![format!("The header is on line {}: {}.", header.line, used.collect::<Vec<_>>().join(", "))];
        if let Some((column, _)) = self.row_numbers.filter(|&(column, _)| layout.field(column).is_none()) {
            notes.push(format!("{} only counts the rows, so it gives no student IDs.", self.describe_column(column)));
        }
        notes.extend(self.table.note.clone());
        notes
    }

    fn header_row(&self) -> &Row {
        &self.table.rows[self.header.index]
    }

    fn body(&self) -> &[Row] {
        &self.table.rows[self.header.index + 1..]
    }

    /// Those with a heading, and those without one that hold something in the first row.
    fn columns(&self) -> Vec<usize> {
        let rows = self.table.rows[self.header.index..].iter().take(2);
        let filled: BTreeSet<_> = rows.flat_map(|row| &row.cells).map(|(column, _)| *column).collect();
        let is_in_table = |column: &usize| self.header_row().width.is_none_or(|width| *column < width);
        filled.into_iter().filter(is_in_table).take(MAX_ASKED_COLUMNS).collect()
    }

    fn describe_column(&self, column: usize) -> String {
        format!("Column {} (“{}”)", column + 1, row::excerpt(self.header_row().cell(column)))
    }
}

/// Keeps one person from being listed twice.
struct Seen {
    lines: HashMap<(&'static str, String), usize>,
    /// The names of those who have an identifier.
    identified: HashSet<String>,
}

impl Seen {
    fn new<'a>(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let identified = entries.filter(|entry| entry.is_identified()).map(|entry| name::key(&entry.name));
        Self { lines: HashMap::new(), identified: identified.collect() }
    }

    fn admit(&mut self, entry: Entry) -> Result<Entry, String> {
        let mut marks: Vec<_> = entry.identifiers().map(|(key, value)| (key.label(), value)).collect();
        if marks.is_empty() {
            let key = name::key(&entry.name);
            if self.identified.contains(&key) {
                return Err("Another row has this name. Add an email or a student ID to tell them apart.".into());
            }
            marks.push(("name", key));
        }
        if let Some((what, line)) = marks.iter().find_map(|mark| Some((mark.0, self.lines.get(mark)?))) {
            return Err(format!("It has the same {what} as line {line}."));
        }
        self.lines.extend(marks.into_iter().map(|mark| (mark, entry.line)));
        Ok(entry)
    }
}
