//! What the cells suggest where the headings do not say. A suggestion is put to the instructor, and never just used.

use std::collections::HashSet;

use super::Sheet;
use super::columns::starts_as_moodle_does;
use super::layout::{Field, Layout};
use crate::course::member::is_email;

/// How many rows show what a column holds.
const SAMPLE_ROWS: usize = 200;
/// IDs that run on from a larger number are more likely a school's own.
const LARGEST_FIRST_ROW_NUMBER: usize = 999;

#[derive(Default)]
pub struct Guesses {
    /// Each is a sentence.
    pub questions: Vec<String>,
    /// The known headings, with what the cells show of the rest. A column's place alone suggests nothing.
    pub suggested: Layout,
    /// How many columns there are up to the last that may be worth reading.
    pub width: usize,
}

impl Guesses {
    pub fn about(sheet: &Sheet) -> Self {
        let mut guesses = Self { suggested: sheet.header.layout.clone(), ..Self::default() };
        let is_unknown = |column: &usize| !sheet.header.is_known(*column);
        let unknown: Vec<_> = sheet.columns().into_iter().filter(is_unknown).collect();
        guesses.look_for_names(sheet, &unknown);
        // All else in a file of Canvas's is grades.
        if !guesses.suggested.has(Field::CanvasId) {
            let email = if starts_as_moodle_does(&guesses.suggested) { Field::MoodleEmail } else { Field::Email };
            if !guesses.suggested.has(Field::Email) && !guesses.suggested.has(Field::MoodleEmail) {
                guesses.look_for(sheet, &unknown, email, "emails", are_emails);
            }
            if !guesses.suggested.has(Field::StudentId) {
                guesses.look_for(sheet, &unknown, Field::StudentId, "student IDs", are_ids);
            }
        }
        guesses.look_for_twins(sheet);
        if let Some((column, Numbering::Doubtful)) = sheet.row_numbers {
            guesses.mention(sheet, column, "student IDs, or only the rows' numbers, since it counts up by one");
        }
        guesses.width = guesses.width.max(guesses.suggested.width());
        guesses
    }

    fn look_for_names(&mut self, sheet: &Sheet, unknown: &[usize]) {
        let is_words = |column: &usize| are_words(&values(sheet, *column));
        let is_short = |column: usize| most(&values(sheet, column), |value| !value.contains([' ', ',']));
        // The other half of a name stands next to the first.
        let beside = |column: usize| unknown.iter().copied().filter(is_words).find(|other| other.abs_diff(column) == 1);
        let known = [Field::Name, Field::FirstName, Field::LastName].map(|field| self.suggested.column(field));
        let (field, column) = match known {
            [None, None, None] => {
                let line = sheet.header_row().line;
                self.questions
                    .push(format!("Line {line} is taken for the header, and has no heading known for the name."));
                let Some(first) = unknown.iter().copied().find(is_words) else { return };
                match beside(first).filter(|_| is_short(first)) {
                    Some(second) => {
                        self.mention(sheet, first, "names, or one half of them");
                        self.mention(sheet, second, "the other half, or something else");
                    }
                    None => self.suggested.set(Field::Name, first),
                }
                return;
            }
            [None, Some(first), None] => (Field::LastName, beside(first)),
            [None, None, Some(last)] => (Field::FirstName, beside(last)),
            [Some(whole), None, None] if is_short(whole) => (Field::FirstName, beside(whole)),
            _ => return,
        };
        if let Some(column) = column {
            self.mention(sheet, column, &format!("{}s", field.label()));
        }
    }

    fn look_for(&mut self, sheet: &Sheet, unknown: &[usize], field: Field, what: &str, fits: fn(&[&str]) -> bool) {
        let is_free = |column: &usize| self.suggested.field(*column).is_none();
        if let Some(column) = unknown.iter().copied().filter(is_free).find(|column| fits(&values(sheet, *column))) {
            self.suggested.set(field, column);
            self.mention(sheet, column, what);
        }
    }

    fn mention(&mut self, sheet: &Sheet, column: usize, what: &str) {
        self.width = self.width.max(column + 1);
        self.questions.push(format!("{} may hold {what}.", sheet.describe_column(column)));
    }

    /// Two columns under one heading, such as a learner's email and a parent's.
    fn look_for_twins(&mut self, sheet: &Sheet) {
        for (field, column) in sheet.header.layout.iter() {
            let is_twin = |other: &usize| sheet.header.folded(*other) == sheet.header.folded(column);
            let adds_something = |other: &usize| {
                let mut rows = sheet.body().iter().take(SAMPLE_ROWS);
                rows.any(|row| !row.cell(*other).is_empty() && row.cell(*other) != row.cell(column))
            };
            if let Some(other) = sheet.columns().into_iter().filter(is_twin).find(adds_something) {
                let which = sheet.describe_column(other);
                let label = field.label();
                self.questions.push(format!("{which} may hold the {label}, and so may column {}.", column + 1));
            }
        }
    }
}

/// How sure it is that a column only counts the rows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbering {
    /// It starts at about 1.
    Certain,
    /// It starts further on, as the second part of a list does.
    Doubtful,
}

/// The list may since have been sorted, or have lost some rows.
pub(super) fn numbering(sheet: &Sheet, column: usize) -> Option<Numbering> {
    let cells = sheet.body().iter().map(|row| row.cell(column).trim_end_matches('.'));
    let cells: Vec<_> = cells.filter(|cell| cell.contains(|it: char| it.is_ascii_digit())).collect();
    let plain_number = |cell: &&str| {
        let cell = cell.strip_suffix(".0").unwrap_or(cell);
        cell.parse().ok().filter(|number: &usize| number.to_string() == cell)
    };
    let mut numbers: Vec<_> = cells.iter().filter_map(plain_number).collect();
    numbers.sort_unstable();
    if 2 * numbers.partition_point(|&number| number <= 2 * cells.len() + 1) > cells.len() {
        return Some(Numbering::Certain);
    }
    let steps_of_one = numbers.windows(2).filter(|pair| pair[1] - pair[0] == 1).count();
    let counts_up = steps_of_one > 0 && 2 * (steps_of_one + 1) > cells.len();
    (counts_up && numbers[0] <= LARGEST_FIRST_ROW_NUMBER).then_some(Numbering::Doubtful)
}

pub(super) fn values(sheet: &Sheet, column: usize) -> Vec<&str> {
    sheet.body().iter().take(SAMPLE_ROWS).map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// More than half, since totals and slips of the hand stand among them.
fn most(values: &[&str], fits: impl Fn(&str) -> bool) -> bool {
    2 * values.iter().filter(|value| fits(value)).count() > values.len()
}

fn are_emails(values: &[&str]) -> bool {
    most(values, is_email)
}

fn are_ids(values: &[&str]) -> bool {
    let is_id = |value: &str| {
        let is_date = value.len() == 10 && value.matches(['-', '/']).count() == 2;
        let is_plain = value.chars().all(|symbol| symbol.is_alphanumeric() || "-_/#'".contains(symbol));
        is_plain && !is_date && value.len() > 3 && value.chars().filter(|symbol| symbol.is_numeric()).count() > 2
    };
    most(values, is_id) && 2 * values.iter().collect::<HashSet<_>>().len() > values.len()
}

/// A lone ASCII letter is a section or a mark, and no name.
fn are_words(values: &[&str]) -> bool {
    let is_foreign = |symbol: char| symbol.is_numeric() || symbol == '@';
    most(values, |value| value.len() > 1 && value.contains(char::is_alphabetic) && !value.contains(is_foreign))
}
