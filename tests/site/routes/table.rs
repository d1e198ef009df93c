//! Reads the tables in `tables/`, which say what each route gives each kind of user. See `docs/testing.md`.

use std::fmt;
use std::fs;

use super::source::{Route, files_under};
use crate::support::Reply;

/// The columns of a table, in order. What a row refers to belongs to `Owner`, a learner in `Instructor`'s class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Visitor,
    Owner,
    OtherLearner,
    Instructor,
    Admin,
    /// A learner of the site who assists in the class.
    Assistant,
    /// The instructor of another class.
    Stranger,
}

impl Actor {
    pub const ALL: [Self; 7] = [
        Self::Visitor,
        Self::Owner,
        Self::OtherLearner,
        Self::Instructor,
        Self::Admin,
        Self::Assistant,
        Self::Stranger,
    ];
}

/// A cell of a table. A form's success and a demand to sign in are both 303, so the latter has its own word.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Status(u16),
    SentToLogin,
}

impl Outcome {
    pub fn of(reply: &Reply) -> Self {
        match reply.header("location") {
            Some(location) if reply.status == 303 && location.starts_with("/login") => Self::SentToLogin,
            _ => Self::Status(reply.status),
        }
    }

    fn parse(cell: &str) -> Option<Self> {
        if cell == "login" { Some(Self::SentToLogin) } else { cell.parse().ok().map(Self::Status) }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => status.fmt(formatter),
            Self::SentToLogin => formatter.write_str("login"),
        }
    }
}

pub struct Row {
    pub route: Route,
    /// One for each of [`Actor::ALL`].
    pub outcomes: Vec<Outcome>,
    /// Path parameters and body fields, as `name=value`. A value of `$name` is a fixture.
    pub arguments: Vec<(String, String)>,
    /// The file and line, for messages.
    pub place: String,
}

impl Row {
    fn parse(line: &str, place: String) -> Option<Self> {
        let mut words = line.split_whitespace();
        let route = Route::new(words.next()?, words.next()?);
        let outcomes = Actor::ALL.iter().map(|_| Outcome::parse(words.next()?)).collect::<Option<_>>()?;
        let arguments = words.map(|word| word.split_once('=').map(|(name, value)| (name.into(), value.into())));
        Some(Self { route, outcomes, arguments: arguments.collect::<Option<_>>()?, place })
    }
}

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for file in files_under("tests/site/routes/tables") {
        for (index, line) in fs::read_to_string(&file).unwrap().lines().enumerate() {
            if line.trim().is_empty() || line.starts_with('#') {
                continue;
            }
            let place = format!("{}:{}", file.file_name().unwrap().display(), index + 1);
            rows.push(Row::parse(line, place).unwrap_or_else(|| panic!("not a row of a route table: {line}")));
        }
    }
    rows
}
