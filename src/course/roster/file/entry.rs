//! One row as one learner, or the reason why it is none.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use super::columns::{is_name_heading, is_points_possible};
use super::layout::{Field, Layout};
use super::row::{Row, unwrapped};
use crate::account::name::tidy_line;
use crate::course::member::{MAX_EMAIL, MAX_FULL_NAME, MAX_SECTION, MAX_STUDENT_ID, Member, is_email};
use crate::text::plain_char;

static ROUNDED_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]([.,][0-9]+)?[eE]\+[0-9]+$"));
static CELL_ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#([A-Z/0]+[!?]|#+)$"));
static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(#|//)|:( |$)|^(grand total|totals?|count|overall average|average|end of \w+)$|^(total|page|generated|exported|printed)\b.*[0-9]|^[0-9]+ (students|learners|rows|records)$",
    )
});
static STAFF_ROLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)teacher|instructor|assistant|observer|designer|manager|^ta(enrollment)?$"));
static NAME_SUFFIX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?i:jr|sr|ii|iii|iv|ph\.?d)\.?$"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern is valid")
}

/// A text is empty where the file has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    #[serde(skip)]
    pub line: usize,
    pub name: String,
    /// In lower case.
    #[serde(serialize_with = "null_if_empty")]
    pub email: String,
    #[serde(serialize_with = "null_if_empty")]
    pub student_id: String,
    #[serde(serialize_with = "null_if_empty")]
    pub section: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub canvas_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub login: String,
    #[serde(skip)]
    pub moodle_email: String,
}

/// A field that no two people in a class share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    CanvasId,
    StudentId,
    Email,
    MoodleEmail,
    Login,
}

impl Key {
    /// In the order in which they decide who a row is.
    pub const ALL: [Self; 5] = [Self::CanvasId, Self::StudentId, Self::Email, Self::MoodleEmail, Self::Login];

    pub fn label(self) -> &'static str {
        let field = match self {
            Self::CanvasId => Field::CanvasId,
            Self::StudentId => Field::StudentId,
            Self::Email => Field::Email,
            Self::MoodleEmail => Field::MoodleEmail,
            Self::Login => Field::Login,
        };
        field.label()
    }
}

fn null_if_empty<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    Some(text).filter(|text| !text.is_empty()).serialize(serializer)
}

impl Entry {
    pub(super) fn read(row: &Row, header: &Row, layout: &Layout) -> Result<Self, String> {
        if let Some(reason) = why_no_learner(row, header, layout) {
            return Err(reason.into());
        }
        let value = |field| Some(layout.value(row, field)).filter(|cell| !is_placeholder(cell)).unwrap_or_default();
        let tidy = |text: &str, what, limit| tidy_line(text, what, limit).map_err(|error| error.to_string());
        let name = tidy(&full_name(row, layout), "A name", MAX_FULL_NAME)?;
        if !name.chars().any(char::is_alphabetic) || name.starts_with('#') {
            return Err("It has no name.".into());
        }
        let email_in = |field| match identifier(value(field)).as_str() {
            "" => Ok(String::new()),
            typed => address(typed).ok_or("Its email is not one address, such as learner-1@example.edu."),
        };
        let number_in = |field: Field| {
            let number = identifier(value(field));
            if ROUNDED_NUMBER.is_match(&number) || CELL_ERROR.is_match(value(field)) {
                return Err(format!(
                    "A spreadsheet has rounded or lost its {}. Format that column as text and fill it again.",
                    field.label()
                ));
            }
            Ok(without_zero_fraction(&number).to_owned())
        };
        let login = number_in(Field::Login)?;
        let moodle_email = email_in(Field::MoodleEmail)?;
        let emails = [email_in(Field::Email)?, moodle_email.clone(), address(&login).unwrap_or_default()];
        let email = emails.into_iter().find(|email| !email.is_empty()).unwrap_or_default();
        Ok(Self {
            line: row.line,
            name,
            email: tidy(&email, "An email", MAX_EMAIL)?,
            student_id: tidy(&number_in(Field::StudentId)?, "A student ID", MAX_STUDENT_ID)?,
            section: tidy(value(Field::Section), "A section", MAX_SECTION)?,
            canvas_id: tidy(&number_in(Field::CanvasId)?, "A Canvas ID", MAX_STUDENT_ID)?,
            login: tidy(&login, "A login", MAX_EMAIL)?,
            moodle_email: tidy(&moodle_email, "An email", MAX_EMAIL)?,
        })
    }

    /// A class's record, which is on no line.
    pub fn of(member: &Member) -> Self {
        let Member { full_name, email, student_id, section, canvas_id, login, moodle_email, .. } = member.clone();
        Self { line: 0, name: full_name, email, student_id, section, canvas_id, login, moodle_email }
    }

    pub fn get(&self, key: Key) -> &str {
        match key {
            Key::CanvasId => &self.canvas_id,
            Key::StudentId => &self.student_id,
            Key::Email => &self.email,
            Key::MoodleEmail => &self.moodle_email,
            Key::Login => &self.login,
        }
    }

    pub fn get_mut(&mut self, key: Key) -> &mut String {
        match key {
            Key::CanvasId => &mut self.canvas_id,
            Key::StudentId => &mut self.student_id,
            Key::Email => &mut self.email,
            Key::MoodleEmail => &mut self.moodle_email,
            Key::Login => &mut self.login,
        }
    }

    /// In the form in which two are compared.
    pub fn identifier(&self, key: Key) -> String {
        self.get(key).trim_start_matches('#').to_lowercase()
    }

    /// Those that it has.
    pub fn identifiers(&self) -> impl Iterator<Item = (Key, String)> {
        Key::ALL.into_iter().map(|key| (key, self.identifier(key))).filter(|(_, value)| !value.is_empty())
    }

    pub fn is_identified(&self) -> bool {
        self.identifiers().next().is_some()
    }

    /// The first of what would tell it from a namesake, if anything would.
    pub fn mark(&self) -> &str {
        let marks = [&self.student_id, &self.email, &self.login, &self.canvas_id];
        marks.into_iter().find(|mark| !mark.is_empty()).map_or("", String::as_str)
    }
}

fn why_no_learner(row: &Row, header: &Row, layout: &Layout) -> Option<&'static str> {
    let (last_column, _) = row.cells.last()?;
    let (_, first) = row.cells.first()?;
    let value = |field| layout.value(row, field);
    let has_no_email = !row.cells.iter().any(|(_, cell)| cell.contains('@'));
    let is_test_student = value(Field::Name).eq_ignore_ascii_case("student, test")
        || full_name(row, layout).eq_ignore_ascii_case("test student")
            && has_no_email
            && value(Field::StudentId).is_empty();
    // Brightspace starts its IDs with `#`, and ends each line with one.
    let is_id = |field| !value(field).is_empty() && !value(field).contains(' ');
    let starts_with_a_mark =
        first.starts_with('#') && !first.contains(' ') && (is_id(Field::StudentId) || is_id(Field::Login));
    let has_no_id = [Field::CanvasId, Field::StudentId, Field::Login].map(value) == ["", "", ""];
    if is_points_possible(row) {
        Some("It is Canvas's “Points Possible” row.")
    } else if layout.has(Field::CanvasId) && has_no_id && has_no_email {
        Some("It has no ID, as every learner in a file of Canvas's has.")
    } else if is_test_student {
        Some("It is Canvas's test student.")
    } else if layout.iter().all(|(_, column)| row.cell(column) == header.cell(column)) || is_name_heading(row) {
        Some("It repeats the header.")
    } else if has_no_email && REMARK.is_match(first) && !starts_with_a_mark {
        Some("It is a remark or a total.")
    } else if header.width.is_some_and(|width| *last_column >= width) {
        Some("It has more cells than the header. Put quotation marks around a name that holds a comma.")
    } else if STAFF_ROLE.is_match(value(Field::Role)) {
        Some("Its role is not a learner's. Add staff on the People page.")
    } else {
        None
    }
}

/// An email or a student ID in plain characters, so that every way of typing it names the same learner.
fn identifier(typed: &str) -> String {
    let plain: String = typed.nfc().map(plain_char).collect();
    Some(bare(&plain)).filter(|bare| !is_placeholder(bare)).unwrap_or_default().to_owned()
}

/// Without quotation marks, or the mark that tells a spreadsheet to keep the zeros: an apostrophe, or Brightspace's `#`.
fn bare(mut text: &str) -> &str {
    loop {
        let inner = unwrapped(text.trim_start_matches(['\'', '#']));
        if inner.len() == text.len() {
            return text;
        }
        text = inner;
    }
}

/// A program that takes IDs for numbers writes `1001.0`.
fn without_zero_fraction(id: &str) -> &str {
    id.strip_suffix(".0").filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(id)
}

/// What people and programs write for “none”.
fn is_placeholder(cell: &str) -> bool {
    ["-", "--", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan", "no groups"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

/// Given name first.
fn full_name(row: &Row, layout: &Layout) -> String {
    let [whole, first, last] = [Field::Name, Field::FirstName, Field::LastName].map(|field| layout.value(row, field));
    let whole = given_name_first(whole);
    let includes = |part: &str| format!(" {whole} ").contains(&format!(" {part} "));
    // Beside only “Surname” or only “First name”, a column called “Name” may hold just the other half.
    match (first, last) {
        ("", "") => whole,
        (part, "") | ("", part) if includes(part) => whole,
        (first, "") => format!("{first} {whole}"),
        ("", last) => format!("{whole} {last}"),
        (first, last) => format!("{first} {last}"),
    }
}

/// Turns `Last, First` round. A suffix such as `Jr.` stays at the end.
fn given_name_first(name: &str) -> String {
    let parts = name.split([',', '，', '،']).map(str::trim).filter(|part| !part.is_empty());
    let (suffixes, parts): (Vec<_>, Vec<_>) = parts.partition(|part| NAME_SUFFIX.is_match(part));
    match parts[..] {
        [last, first] => [&[first, last], &suffixes[..]].concat().join(", ").replacen(", ", " ", 1),
        _ => name.to_owned(),
    }
}

/// Also from `Name <address>` and `mailto:address`.
fn address(typed: &str) -> Option<String> {
    let plain = typed.to_lowercase();
    let inner = plain.strip_suffix('>').and_then(|rest| rest.split_once('<')).map_or(&*plain, |(_, inner)| inner);
    let address = inner.trim_start_matches("mailto:").trim_end_matches([';', ',']);
    (is_email(address) && bare(address) == address).then(|| address.to_owned())
}
