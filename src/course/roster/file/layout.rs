//! What a roster's columns can hold, and which holds what.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::row::Row;
use crate::error::{Error, Result};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Field {
    Name,
    FirstName,
    LastName,
    Email,
    /// An email that Moodle is sure to know, since the file is Moodle's.
    MoodleEmail,
    /// Also stands in for a missing email, if it is one.
    Login,
    StudentId,
    CanvasId,
    Section,
    Role,
}

impl Field {
    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::FirstName => "first name",
            Self::LastName => "last name",
            Self::Email => "email",
            Self::MoodleEmail => "email in Moodle",
            Self::Login => "login",
            Self::StudentId => "student ID",
            Self::CanvasId => "Canvas ID",
            Self::Section => "section",
            Self::Role => "role",
        }
    }
}

/// The column of each field, counted from 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout(BTreeMap<Field, usize>);

impl Layout {
    /// As a person has said it.
    pub fn chosen(columns: impl IntoIterator<Item = (usize, Field)>) -> Result<Self> {
        let mut layout = Self::default();
        for (column, field) in columns {
            if let Some(other) = layout.0.insert(field, column) {
                return Err(Error::Invalid(format!(
                    "Columns {} and {} cannot both hold the {}. Choose one.",
                    other + 1,
                    column + 1,
                    field.label()
                )));
            }
        }
        if !layout.names_people() {
            return Err(Error::invalid("Say which column holds the name, or the first and the last name."));
        }
        Ok(layout)
    }

    /// In place of whatever the column held.
    pub(super) fn set(&mut self, field: Field, column: usize) {
        self.0.retain(|_, other| *other != column);
        self.0.insert(field, column);
    }

    pub(super) fn remove(&mut self, field: Field) {
        self.0.remove(&field);
    }

    pub(super) fn column(&self, field: Field) -> Option<usize> {
        self.0.get(&field).copied()
    }

    pub fn by_column(&self) -> BTreeMap<usize, Field> {
        self.iter().map(|(field, column)| (column, field)).collect()
    }

    pub(super) fn field(&self, column: usize) -> Option<Field> {
        self.iter().find(|(_, other)| *other == column).map(|(field, _)| field)
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.0.contains_key(&field)
    }

    pub(super) fn names_people(&self) -> bool {
        [Field::Name, Field::FirstName, Field::LastName].into_iter().any(|field| self.has(field))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Field, usize)> {
        self.0.iter().map(|(field, column)| (*field, *column))
    }

    /// How many columns there are up to the last that is read.
    pub fn width(&self) -> usize {
        self.0.values().max().map_or(0, |last| last + 1)
    }

    /// Empty if there is no such column.
    pub(super) fn value<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        self.column(field).map_or("", |column| row.cell(column))
    }
}
