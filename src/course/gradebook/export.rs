//! The gradebook as a table for a spreadsheet, or for Canvas's or Moodle's grade import.

use std::collections::HashSet;

use serde::Deserialize;

use super::sheet::{Cell, Row, Sheet};
use crate::course::{Member, Phase, Points};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};

/// Canvas takes a row whose name contains this for the assignments' maximums.
const CANVAS_POINTS_ROW: &str = "Points Possible";
/// Canvas drops a column whose heading contains one of these.
const CANVAS_TOTALS: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    #[default]
    Plain,
    Canvas,
    Moodle,
}

/// The first row holds the headings.
pub type Table = Vec<Vec<String>>;

impl Format {
    /// With `only`, one assignment for the learners who have a grade at it.
    pub fn table(self, sheet: &Sheet, only: Option<PublicId>, now: Time) -> Result<Table> {
        let position = |id| sheet.assignments.iter().position(|assignment| assignment.public_id == id);
        let only = only.map(|id| position(id).ok_or(Error::NotFound("assignment"))).transpose()?;
        let mut rows = self.rows(sheet);
        let columns = match only {
            Some(column) => {
                rows.retain(|row| is_graded(&row.cells[column], now));
                vec![column]
            }
            // Both importers take a cell without a grade as an order to erase the grade that they have.
            None => (0..sheet.assignments.len())
                .filter(|&column| self == Self::Plain || ungraded(&rows, column, now) == 0)
                .collect(),
        };
        let selection = Selection { sheet, rows, columns };
        Ok(match self {
            Self::Plain => plain(&selection),
            Self::Canvas => canvas(&selection),
            Self::Moodle => moodle(&selection),
        })
    }

    /// Moodle stops at a learner whom it does not know, and gives a row with no identifier to the learner above it.
    pub fn rows(self, sheet: &Sheet) -> Vec<&Row> {
        let key = MoodleKey::of_sheet(sheet);
        sheet.rows.iter().filter(|row| self != Self::Moodle || !key.of(&row.learner).is_empty()).collect()
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Plain => "gradebook.csv",
            Self::Canvas => "gradebook-canvas.csv",
            Self::Moodle => "gradebook-moodle.csv",
        }
    }
}

/// A zero for work that may yet come would pull down the learner's running total in the other system.
fn is_graded(cell: &Cell, now: Time) -> bool {
    let grade = &cell.grade;
    let is_over = matches!(grade.schedule.phase(now), Phase::TimeUp | Phase::Closed) && !grade.is_waiting();
    (grade.is_given() || is_over) && !grade.waits_for_repair()
}

/// How many of these learners have no grade yet at one of the sheet's assignments.
pub fn ungraded(rows: &[&Row], column: usize, now: Time) -> usize {
    rows.iter().filter(|row| !is_graded(&row.cells[column], now)).count()
}

/// The part of a sheet that goes into one file.
struct Selection<'a> {
    sheet: &'a Sheet,
    rows: Vec<&'a Row>,
    columns: Vec<usize>,
}

impl Selection<'_> {
    /// Repeated titles are numbered over the whole sheet, so that an assignment has one heading in every file.
    fn headings(&self, leading: &[&str], spelled: fn(&str) -> String) -> Vec<String> {
        let all = headings(leading, self.sheet.assignments.iter().map(|assignment| spelled(&assignment.title)));
        line(leading, self.columns.iter().map(|column| all[leading.len() + column].clone()))
    }

    fn line(&self, leading: &[&str], row: &Row) -> Vec<String> {
        line(leading, self.columns.iter().map(|&column| row.cells[column].grade.points.to_string()))
    }
}

fn plain(selection: &Selection) -> Table {
    let mut headings = selection.headings(&["Total", "Name", "Email", "Student ID", "Section"], str::to_owned);
    headings.rotate_left(1);
    let rows = selection.rows.iter().map(|row| {
        let learner = &row.learner;
        let is_identified = !learner.email.is_empty() || !learner.student_id.is_empty();
        let name = if is_identified { learner.plain_name() } else { learner.name() };
        let grades = selection.columns.iter().map(|&column| &row.cells[column].grade);
        let points: Vec<_> = grades.map(|grade| (!grade.waits_for_repair()).then_some(grade.points)).collect();
        let total = points.iter().copied().sum::<Option<Points>>();
        let cells = points.into_iter().chain([total]).map(|points| points.map(|it| it.to_string()).unwrap_or_default());
        line(&[name, &learner.email, &learner.student_id, &learner.section], cells)
    });
    [headings].into_iter().chain(rows).collect()
}

/// Canvas finds a learner by `ID`, its own number for them, then by SIS ID, then login, and last by name.
fn canvas(selection: &Selection) -> Table {
    let leading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
    let headings = selection.headings(&leading, |title| lower_cased(title, &CANVAS_TOTALS));
    let maximums = selection.columns.iter().map(|&column| selection.sheet.assignments[column].points().to_string());
    let rows = selection.rows.iter().map(|row| {
        let learner = &row.learner;
        let is_from_canvas = !learner.canvas_id.is_empty();
        // By name it would take the first of two namesakes for both. About a name that it does not know, it asks.
        let name = if is_from_canvas { learner.plain_name() } else { learner.name() };
        let name = lower_cased(name, &[CANVAS_POINTS_ROW]);
        let has_login = !learner.login.is_empty() && (is_from_canvas || learner.email.is_empty());
        let login = if has_login { &learner.login } else { &learner.email };
        selection.line(&[&name, &learner.canvas_id, &learner.student_id, login, &learner.section], row)
    });
    [headings, line(&[CANVAS_POINTS_ROW, "", "", "", ""], maximums)].into_iter().chain(rows).collect()
}

fn moodle(selection: &Selection) -> Table {
    let key = MoodleKey::of_sheet(selection.sheet);
    let email = if key == MoodleKey::ListedEmail { key } else { MoodleKey::Email };
    let user_name = if key == MoodleKey::Login { key } else { MoodleKey::UserName };
    let is_complete = |key: &MoodleKey| selection.rows.iter().all(|row| !key.of(&row.learner).is_empty());
    let keys: Vec<_> = [email, MoodleKey::StudentId, user_name].into_iter().filter(is_complete).collect();
    let leading: Vec<_> = keys.iter().map(|key| key.heading()).chain(["Full name"]).collect();
    let rows = selection.rows.iter().map(|row| {
        let leading: Vec<_> = keys.iter().map(|key| key.of(&row.learner)).chain([row.learner.name()]).collect();
        selection.line(&leading, row)
    });
    [selection.headings(&leading, str::to_owned)].into_iter().chain(rows).collect()
}

/// A column by which Moodle can find a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoodleKey {
    /// The only one that Moodle is sure to know, since its own list gave it.
    ListedEmail,
    Email,
    StudentId,
    Login,
    UserName,
}

impl MoodleKey {
    /// A user name here need not be the one in Moodle, so it is the last resort.
    pub fn best<'a>(learners: impl Iterator<Item = &'a Member> + Clone) -> Self {
        let covered = |key: Self| learners.clone().filter(|learner| !key.of(learner).is_empty()).count();
        match (covered(Self::Email), covered(Self::StudentId)) {
            _ if covered(Self::ListedEmail) > 0 => Self::ListedEmail,
            (0, 0) if learners.clone().any(|learner| !learner.login.is_empty()) => Self::Login,
            (0, 0) => Self::UserName,
            (emails, ids) if emails >= ids => Self::Email,
            _ => Self::StudentId,
        }
    }

    pub fn of_sheet(sheet: &Sheet) -> Self {
        Self::best(sheet.rows.iter().map(|row| &row.learner))
    }

    pub fn of(self, learner: &Member) -> &str {
        match self {
            Self::ListedEmail => &learner.moodle_email,
            Self::Email => &learner.email,
            Self::StudentId => &learner.student_id,
            Self::Login => &learner.login,
            Self::UserName => &learner.user_name,
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::ListedEmail | Self::Email => "Email address",
            Self::StudentId => "ID number",
            Self::Login | Self::UserName => "Username",
        }
    }
}

/// Importers find a column by its heading, so a repeated one is numbered. Canvas would read `(2)` as an id.
fn headings(leading: &[&str], titles: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut headings = line(leading, titles);
    for heading in &mut headings {
        let title = heading.clone();
        let mut number = 1;
        while !taken.insert(heading.clone()) {
            number += 1;
            *heading = format!("{title} #{number}");
        }
    }
    headings
}

fn line(leading: &[&str], rest: impl Iterator<Item = String>) -> Vec<String> {
    leading.iter().map(|cell| cell.to_string()).chain(rest).collect()
}

/// Canvas looks for its phrases in exactly their case.
fn lower_cased(text: &str, phrases: &[&str]) -> String {
    phrases.iter().fold(text.into(), |text: String, phrase| text.replace(phrase, &phrase.to_lowercase()))
}
