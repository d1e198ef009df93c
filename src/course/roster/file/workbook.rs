//! The rows of an xlsx file.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::columns::Header;
use super::row::Row;
use super::table::{Table, no_header};
use crate::error::{Error, Result};

/// Holds for the archive's files, and again for the cells' text, which can repeat one stored string without end.
const MAX_UNPACKED_BYTES: usize = 64 << 20;
const ZIP_MARK: &[u8] = b"PK\x03\x04";
/// Starts an xls file, and an xlsx file that has a password.
const COMPOUND_FILE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn is_one(file: &[u8]) -> bool {
    file.starts_with(ZIP_MARK) || file.starts_with(COMPOUND_FILE_MARK)
}

/// The visible sheet with the best header, and the first of several that are as good.
pub fn read(file: &[u8]) -> Result<Table> {
    if file.starts_with(COMPOUND_FILE_MARK) {
        return Err(unreadable("it is in the old xls format, or has a password"));
    }
    check_unpacked_size(file)?;
    let mut workbook = Workbook::new(Cursor::new(file)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let mut budget = Budget(MAX_UNPACKED_BYTES);
    let mut best = None;
    let mut best_rank = None;
    for sheet in &sheets {
        let mut table = read_sheet(&mut workbook, &sheet.name, &mut budget)?;
        let rank = Header::find(&table.rows).map(|header| header.rank());
        if rank > best_rank {
            table.note =
                (sheets.len() > 1).then(|| format!("Of {} sheets, only “{}” is read.", sheets.len(), sheet.name));
            best = Some(table);
            best_rank = rank;
        }
    }
    best.ok_or_else(no_header)
}

struct Budget(usize);

impl Budget {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let too_large =
            || Error::TooLarge(format!("A workbook may unpack to at most {} MiB.", MAX_UNPACKED_BYTES >> 20));
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

/// The sizes that an archive declares may be false, so the bytes are counted.
fn check_unpacked_size(file: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(unreadable)?;
    let mut budget = Budget(MAX_UNPACKED_BYTES);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(budget.0 as u64 + 1);
        budget.spend(io::copy(&mut part, &mut io::sink()).map_err(unreadable)? as usize)?;
    }
    Ok(())
}

fn read_sheet(workbook: &mut Workbook, name: &str, budget: &mut Budget) -> Result<Table> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut table = Table::default();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        let text = shown(cell.get_value(), cells.styles().get(style));
        budget.spend(text.len() + 1)?;
        if text.trim().is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        let line = row as usize + 1;
        if table.rows.last().is_none_or(|last| last.line != line) {
            table.push(Row { line, cells: Vec::new(), width: None })?;
        }
        if let Some(row) = table.rows.last_mut() {
            row.put(column as usize, &text);
        }
    }
    Ok(table)
}

fn shown(value: &DataRef, style: Option<&Style>) -> String {
    // An ID stored as a number keeps its leading zeros only in a format such as 000000.
    let format = style.and_then(|style| style.number_format.as_ref()).map_or("", |format| &format.format_code);
    let digits = if format.bytes().all(|byte| byte == b'0') { format.len().min(32) } else { 0 };
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => format!("{number:0digits$}"),
        // A spreadsheet keeps 15 digits, so a longer number is written as the rounded one that it is.
        DataRef::Float(number) if number.abs() >= 1e15 => format!("{number:E}").replace('E', "E+"),
        DataRef::Float(number) => format!("{number:0digits$}"),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::Invalid(format!("The file cannot be read as a workbook ({cause}). Save it as xlsx or CSV."))
}
