//! The gradebook as a table for a spreadsheet, or for Canvas's or Moodle's grade import.

use std::collections::HashSet;

use serde::Deserialize;

use super::sheet::{Row, Sheet};
use crate::course::grade::Grade;
use crate::course::{Member, Phase};
use crate::db::Time;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Plain,
    Canvas,
    Moodle,
}

/// The first row holds the headings.
pub type Table = Vec<Vec<String>>;

impl Format {
    pub fn table(self, sheet: &Sheet, now: Time) -> Table {
        match self {
            Self::Plain => plain(sheet),
            Self::Canvas => canvas(sheet, now),
            Self::Moodle => moodle(sheet, now),
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Plain => "gradebook.csv",
            Self::Canvas => "gradebook-canvas.csv",
            Self::Moodle => "gradebook-moodle.csv",
        }
    }
}

fn plain(sheet: &Sheet) -> Table {
    let mut headings = headings(&["Total", "Name", "Email", "Student ID", "Section"], titles(sheet));
    headings.rotate_left(1);
    let rows = sheet.rows.iter().map(|row| {
        let learner = &row.learner;
        let points = row.cells.iter().map(|cell| cell.grade.points).chain([row.total()]);
        line(
            &[learner.name(), &learner.email, &learner.student_id, &learner.section],
            points.map(|points| points.to_string()),
        )
    });
    [headings].into_iter().chain(rows).collect()
}

/// `ID` is Canvas's own number for a user. With it empty, Canvas matches by SIS ID, then login, then name.
fn canvas(sheet: &Sheet, now: Time) -> Table {
    let titles = titles(sheet).map(|title| lower_cased(&title, &CANVAS_TOTALS));
    let headings = headings(&["Student", "ID", "SIS User ID", "SIS Login ID", "Section"], titles);
    let maximums = sheet.assignments.iter().map(|assignment| assignment.points().to_string());
    let rows = sheet.rows.iter().map(|row| {
        let learner = &row.learner;
        let name = lower_cased(learner.name(), &[CANVAS_POINTS_ROW]);
        line(&[&name, "", &learner.student_id, &learner.email, &learner.section], grades(row, now, ""))
    });
    [headings, line(&[CANVAS_POINTS_ROW, "", "", "", ""], maximums)].into_iter().chain(rows).collect()
}

/// Moodle gives a row whose identifier is empty to the learner on the row above, so no such cell is ever written.
fn moodle(sheet: &Sheet, now: Time) -> Table {
    let key = MoodleKey::covering_most(sheet.rows.iter().map(|row| &row.learner));
    let rows: Vec<_> = sheet.rows.iter().filter(|row| !key.of(&row.learner).is_empty()).collect();
    let is_complete = |key: &MoodleKey| rows.iter().all(|row| !key.of(&row.learner).is_empty());
    let keys: Vec<_> = MoodleKey::ALL.into_iter().filter(is_complete).collect();
    let leading: Vec<_> = keys.iter().map(|key| key.heading()).chain(["Full name"]).collect();
    let rows = rows.iter().map(|row| {
        let leading: Vec<_> = keys.iter().map(|key| key.of(&row.learner)).chain([row.learner.name()]).collect();
        line(&leading, grades(row, now, "-"))
    });
    [headings(&leading, titles(sheet))].into_iter().chain(rows).collect()
}

/// A column by which Moodle can find a user.
#[derive(Clone, Copy, Debug)]
pub enum MoodleKey {
    Email,
    StudentId,
    UserName,
}

impl MoodleKey {
    const ALL: [Self; 3] = [Self::Email, Self::StudentId, Self::UserName];

    /// A user name here need not be the one in Moodle, so it is the last resort.
    pub fn covering_most<'a>(learners: impl Iterator<Item = &'a Member> + Clone) -> Self {
        let covered = |key: Self| learners.clone().filter(|learner| !key.of(learner).is_empty()).count();
        match (covered(Self::Email), covered(Self::StudentId)) {
            (0, 0) => Self::UserName,
            (emails, ids) if emails >= ids => Self::Email,
            _ => Self::StudentId,
        }
    }

    pub fn of(self, learner: &Member) -> &str {
        match self {
            Self::Email => &learner.email,
            Self::StudentId => &learner.student_id,
            Self::UserName => &learner.user_name,
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Email => "Email address",
            Self::StudentId => "ID number",
            Self::UserName => "Username",
        }
    }
}

/// A zero for work that may yet come would pull down the learner's running total in the other system.
fn grades<'a>(row: &'a Row, now: Time, ungraded: &'a str) -> impl Iterator<Item = String> + 'a {
    let is_over = move |grade: &Grade| matches!(grade.schedule.phase(now), Phase::TimeUp | Phase::Closed);
    row.cells.iter().map(|cell| &cell.grade).map(move |grade| {
        let is_known = grade.is_given() || is_over(grade) && !grade.is_waiting();
        if is_known { grade.points.to_string() } else { ungraded.into() }
    })
}

fn titles(sheet: &Sheet) -> impl Iterator<Item = String> {
    sheet.assignments.iter().map(|assignment| assignment.title.clone())
}

/// Importers find a column by its heading, so a repeated one is numbered. Canvas would read `(2)` as an id.
fn headings(leading: &[&str], titles: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut headings = line(leading, titles);
    for heading in &mut headings {
        let (title, mut number) = (heading.clone(), 1);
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
