//! What a roster would change in a class.

use std::collections::{HashMap, HashSet};

use super::matching::{Account, Matching, Person, lost_zeros};
use super::questions::{self, Answers, Question};
use super::{Entry, Key, Roster, Skipped};
use crate::account::secret;
use crate::course::{ClassRole, Member};
use crate::error::Result;

#[derive(Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub unchanged: usize,
    pub skipped: Vec<Skipped>,
    pub questions: Vec<Question>,
    /// The rows that match nobody for certain, in order.
    pub unmatched: Vec<Entry>,
    /// How many rows are left out while a question about them has no answer.
    pub undecided: usize,
    /// How many of the class's learners the file does not list. They stay.
    pub unlisted: usize,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Step {
    /// The class's record as it will be. It is on no line if it only gives up what the file gives to someone else.
    pub entry: Entry,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Create,
    Enrol(Account),
    /// Takes back a learner who was removed.
    Return(Member),
    Update(Member),
}

impl Step {
    /// Each changed field's label, with its value before and after.
    pub fn differences(&self) -> Vec<(&'static str, &str, &str)> {
        let Action::Update(member) = &self.action else { return Vec::new() };
        let fields = [
            ("Name", &member.full_name, &self.entry.name),
            ("Email", &member.email, &self.entry.email),
            ("Student ID", &member.student_id, &self.entry.student_id),
            ("Section", &member.section, &self.entry.section),
            ("Canvas ID", &member.canvas_id, &self.entry.canvas_id),
            ("Login", &member.login, &self.entry.login),
            ("Email in Moodle", &member.moodle_email, &self.entry.moodle_email),
        ];
        let changed = fields.into_iter().filter(|(_, before, after)| before != after);
        changed.map(|(label, before, after)| (label, before.as_str(), after.as_str())).collect()
    }

    pub fn is_from_a_row(&self) -> bool {
        self.entry.line > 0
    }
}

type Identifiers = HashSet<(Key, String)>;

impl Plan {
    /// `accounts` are by email.
    pub(super) fn new(
        roster: &Roster,
        people: &[Person],
        accounts: &HashMap<String, Account>,
        answers: &Answers,
    ) -> Result<Self> {
        let rows = with_sections_spelled_alike(&roster.learners, people);
        let mut matching = Matching::of(&rows, people, accounts);
        let mut plan = Self {
            skipped: roster.skipped.clone(),
            questions: questions::ask(&matching),
            unmatched: matching.unmatched().into_iter().map(|(_, row)| row.clone()).collect(),
            notes: roster.notes.clone(),
            ..Self::default()
        };
        let waiting = questions::answer(&mut matching, &plan.questions, answers)?;
        plan.undecided = waiting.len();
        let mut taken = Vec::new();
        for (row, found) in rows.iter().zip(&matching.found).filter(|(row, _)| !waiting.contains(&row.line)) {
            match found.clone().transpose() {
                Ok(person) => taken.push((row, person)),
                Err(reason) => plan.skipped.push(Skipped { line: row.line, text: row.name.clone(), reason }),
            }
        }
        plan.skipped.sort_by_key(|skipped| skipped.line);
        let given: Identifiers = taken.iter().flat_map(|(row, _)| row.identifiers()).collect();
        plan.add_rows(&taken, people, accounts, &given);
        let is_unlisted = |person: &&Person| !person.removed && !matching.claimed.contains_key(&person.member.user_id);
        for person in people.iter().filter(is_unlisted) {
            plan.unlisted += usize::from(person.member.role == ClassRole::Learner);
            let entry = without(&person.record, &given);
            if entry != person.record {
                plan.steps.push(Step { entry, action: Action::Update(person.member.clone()) });
            }
        }
        Ok(plan)
    }

    fn add_rows(
        &mut self,
        rows: &[(&Entry, Option<&Person>)],
        people: &[Person],
        accounts: &HashMap<String, Account>,
        given: &Identifiers,
    ) {
        let members = people.iter().filter(|person| !person.removed);
        let held: Identifiers = members.flat_map(|person| person.record.identifiers()).collect();
        let mut used: HashSet<_> = people.iter().map(|person| person.member.user_id).collect();
        for &(row, person) in rows {
            let Some(Person { member, record, removed }) = person else {
                let account = accounts.get(&row.email).filter(|account| used.insert(account.user_id));
                let action = account.cloned().map_or(Action::Create, Action::Enrol);
                self.steps.push(Step { entry: row.clone(), action });
                continue;
            };
            let kept = without(record, given);
            let step = if *removed {
                Step { entry: merged(row, &without(&kept, &held)), action: Action::Return(member.clone()) }
            } else {
                Step { entry: merged(row, &kept), action: Action::Update(member.clone()) }
            };
            // Storing even an equal name notes that a roster has given it, so that it is not asked about again.
            let is_known = member.listed || record.is_identified();
            if !removed && is_known && step.differences().is_empty() {
                self.unchanged += 1;
            } else {
                self.steps.push(step);
            }
        }
    }

    pub fn added(&self) -> Vec<&Step> {
        self.steps.iter().filter(|step| !matches!(step.action, Action::Update(_))).collect()
    }

    pub fn changed(&self) -> Vec<&Step> {
        self.steps.iter().filter(|step| matches!(step.action, Action::Update(_))).collect()
    }

    /// Equal for two plans that do the same and ask the same.
    pub fn fingerprint(&self) -> String {
        secret::digest(&format!("{:?}", (&self.steps, &self.questions, &self.unmatched)))
    }
}

/// So that “lab a” does not become a second “Lab A”, and miss that section's extensions.
fn with_sections_spelled_alike(rows: &[Entry], people: &[Person]) -> Vec<Entry> {
    let known = people.iter().filter(|person| !person.removed).map(|person| &person.record.section);
    let mut spellings: HashMap<_, _> = known.map(|section| (section.to_lowercase(), section.clone())).collect();
    let mut rows = rows.to_vec();
    for Entry { section, .. } in &mut rows {
        *section = spellings.entry(section.to_lowercase()).or_insert_with(|| section.clone()).clone();
    }
    rows
}

/// An empty cell erases nothing, and an ID keeps the zeros that a spreadsheet has dropped.
fn merged(row: &Entry, record: &Entry) -> Entry {
    let mut entry = row.clone();
    for key in Key::ALL {
        if row.get(key).is_empty() || key == Key::StudentId && lost_zeros(row, record) {
            *entry.get_mut(key) = record.get(key).into();
        }
    }
    if row.section.is_empty() {
        entry.section.clone_from(&record.section);
    }
    entry
}

/// No two members share an identifier, so one that the file gives to somebody leaves whoever had it.
fn without(record: &Entry, taken: &Identifiers) -> Entry {
    let mut entry = record.clone();
    for (key, _) in record.identifiers().filter(|identifier| taken.contains(identifier)) {
        entry.get_mut(key).clear();
    }
    entry
}
