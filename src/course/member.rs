//! A person in a class, and the ways to look through a list of them.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::account::name;
use crate::db::PublicId;

// In characters, whether a record is typed or comes from a roster.
pub(super) const MAX_FULL_NAME: usize = 200;
pub(super) const MAX_EMAIL: usize = 254;
pub(super) const MAX_STUDENT_ID: usize = 100;
pub(super) const MAX_SECTION: usize = 200;

/// Each role may see all that the ones before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum ClassRole {
    Learner,
    Assistant,
    Instructor,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub user_id: i64,
    pub public_id: PublicId,
    pub user_name: String,
    pub role: ClassRole,
    pub full_name: String,
    pub email: String,
    pub student_id: String,
    pub section: String,
    pub canvas_id: String,
    /// With which they sign in to the school's platform.
    pub login: String,
    /// The address that Moodle's own list gave.
    pub moodle_email: String,
    /// A roster has given this record.
    pub listed: bool,
    pub accepted: bool,
    /// Set by [`tell_namesakes_apart`].
    pub distinct_name: Option<String>,
}

impl Member {
    /// As staff are shown it: with something that tells it from a namesake's, if the class has one.
    pub fn name(&self) -> &str {
        self.distinct_name.as_deref().unwrap_or(self.plain_name())
    }

    pub fn plain_name(&self) -> &str {
        if self.full_name.is_empty() { &self.user_name } else { &self.full_name }
    }

    /// The first of what the class knows that no other member has.
    pub fn mark(&self) -> &str {
        let known = [&self.student_id, &self.email, &self.login].into_iter().find(|mark| !mark.is_empty());
        // An account that has not accepted keeps its name to itself.
        known.map_or(if self.accepted { &self.user_name } else { "invited" }, String::as_str)
    }

    /// The log does not tie an account to a class that it has not accepted.
    pub(super) fn log_subject(&self) -> Option<i64> {
        self.accepted.then_some(self.user_id)
    }

    /// Drops each identifier that the other has too.
    pub fn give_way_to(&mut self, other: &Self) {
        let pairs = [
            (&mut self.email, &other.email),
            (&mut self.student_id, &other.student_id),
            (&mut self.canvas_id, &other.canvas_id),
            (&mut self.login, &other.login),
            (&mut self.moodle_email, &other.moodle_email),
        ];
        for (ours, _) in pairs.into_iter().filter(|(ours, theirs)| ours.to_lowercase() == theirs.to_lowercase()) {
            ours.clear();
        }
    }
}

pub fn tell_namesakes_apart(members: &mut [Member]) {
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for member in members {
        // Names are stored with their spaces and accents in one form.
        namesakes.entry(member.plain_name().to_lowercase()).or_default().push(member);
    }
    for member in namesakes.into_values().filter(|group| group.len() > 1).flatten() {
        member.distinct_name = Some(format!("{} ({})", member.plain_name(), member.mark()));
    }
}

/// One address, and not a list of them or one with a name.
pub(super) fn is_email(text: &str) -> bool {
    let is_side =
        |side: &str| !side.is_empty() && !side.contains(|it: char| it.is_whitespace() || "@,;<>".contains(it));
    text.split_once('@').is_some_and(|(mailbox, host)| is_side(mailbox) && is_side(host))
}

pub fn sections(members: &[Member]) -> BTreeSet<String> {
    members.iter().map(|member| &member.section).filter(|section| !section.is_empty()).cloned().collect()
}

/// An empty `section` keeps all.
pub fn in_section(mut members: Vec<Member>, section: &str) -> Vec<Member> {
    members.retain(|member| section.is_empty() || member.section == section);
    members
}

/// Those with every word of `search` somewhere in their record, whatever its letter case.
pub fn matching(mut members: Vec<Member>, search: &str) -> Vec<Member> {
    let words: Vec<_> = search.replace(',', " ").split_whitespace().map(name::key).collect();
    if !words.is_empty() {
        members.retain(|member| {
            // An account that has not accepted is found only by what the roster said.
            let user_name = if member.accepted { member.user_name.as_str() } else { "" };
            let texts = [&member.full_name, user_name, &member.email, &member.student_id, &member.login].map(name::key);
            words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
        });
    }
    members
}
