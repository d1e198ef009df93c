//! Which rows are certainly people whom the class knows. What is only likely is left to `questions.rs`.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::{Entry, Key};
use crate::account::name;
use crate::course::{ClassRole, Member};

/// One that an earlier roster made or listed.
#[derive(Clone, Debug)]
pub struct Account {
    pub user_id: i64,
    pub name: String,
    /// Otherwise its owner must accept, since a class's instructor can reset its learners' passwords.
    pub joins_at_once: bool,
}

/// A member of the class, or a learner who was removed from it.
#[derive(Clone, Debug)]
pub struct Person {
    pub member: Member,
    pub record: Entry,
    pub removed: bool,
}

impl Person {
    pub(super) fn new(member: Member, removed: bool) -> Self {
        Self { record: Entry::of(&member), member, removed }
    }

    fn name_key(&self) -> String {
        name::key(self.member.plain_name())
    }
}

pub struct Matching<'a> {
    pub rows: &'a [Entry],
    pub people: &'a [Person],
    /// For each row: its person, the reason to skip it, or nothing.
    pub found: Vec<Option<Result<&'a Person, String>>>,
    /// The row that each person is, by user id.
    pub claimed: HashMap<i64, &'a Entry>,
    row_names: HashSet<String>,
    people_names: HashSet<String>,
    people_emails: HashSet<String>,
}

impl<'a> Matching<'a> {
    /// `accounts` are by email.
    pub fn of(rows: &'a [Entry], people: &'a [Person], accounts: &HashMap<String, Account>) -> Self {
        let mut matching = Self {
            rows,
            people,
            found: vec![None; rows.len()],
            claimed: HashMap::new(),
            row_names: rows.iter().map(|row| name::key(&row.name)).collect(),
            people_names: people.iter().map(Person::name_key).collect(),
            people_emails: people.iter().map(|person| person.record.identifier(Key::Email)).collect(),
        };
        for removed in [false, true] {
            Key::ALL.into_iter().for_each(|key| matching.by_key(key, removed));
        }
        matching.by_account(accounts);
        matching.by_name();
        matching
    }

    fn by_key(&mut self, key: Key, removed: bool) {
        let people = self.people.iter().filter(|person| person.removed == removed);
        // Someone whom the file gives another value no longer holds the old one.
        let holders = grouped_by(people, |person| match self.claimed.get(&person.member.user_id) {
            Some(row) if !row.get(key).is_empty() => row.identifier(key),
            _ => person.record.identifier(key),
        });
        for (index, row) in self.unmatched() {
            let holders = holders.get(&row.identifier(key)).into_iter().flatten().copied();
            let trusted: Vec<_> = holders.filter(|person| !self.belies(row, person, key)).collect();
            self.settle(index, &trusted, key.label());
        }
    }

    /// By the email that an account was made with, whatever the class's record says now.
    fn by_account(&mut self, accounts: &HashMap<String, Account>) {
        let by_user: HashMap<_, _> = self.people.iter().map(|person| (person.member.user_id, person)).collect();
        for (index, row) in self.unmatched() {
            let person = accounts.get(&row.email).and_then(|account| by_user.get(&account.user_id)).copied();
            if let Some(person) = person.filter(|person| !self.belies(row, person, Key::Email)) {
                self.settle(index, &[person], "account");
            }
        }
    }

    /// A name decides only beside an ID in another form, or where rosters have never given more than that name.
    fn by_name(&mut self) {
        let unclaimed = self.people.iter().filter(|person| !self.claimed.contains_key(&person.member.user_id));
        let namesakes = grouped_by(unclaimed, Person::name_key);
        for (index, row) in self.unmatched() {
            let fits = |person: &&Person| {
                let stored_id = &person.record.student_id;
                if row.is_identified() {
                    !stored_id.is_empty() && (lost_zeros(row, &person.record) || *stored_id == row.canvas_id)
                } else {
                    person.member.listed && !person.removed
                }
            };
            let fitting: Vec<_> =
                namesakes.get(&name::key(&row.name)).into_iter().flatten().copied().filter(fits).collect();
            if fitting.len() == 1 {
                self.settle(index, &fitting, "name");
            }
        }
    }

    /// Whether the rest of a row says that it is someone else, though it has this person's `key`.
    fn belies(&self, row: &Entry, person: &Person, key: Key) -> bool {
        let record = &person.record;
        let others = || Key::ALL.into_iter().filter(move |&other| other != key && both_have(row, record, other));
        if others().any(|other| !differ(row, record, other)) {
            return false;
        }
        let row_name = name::key(&row.name);
        let is_renamed = row_name != person.name_key();
        // Numbers that a list gave out by position pass from one person to another when it is sorted or grows.
        let has_moved = is_renamed
            && (self.people_names.contains(&row_name) || self.row_names.contains(&person.name_key()))
            || differ(row, record, Key::Email) && self.people_emails.contains(&row.email);
        is_renamed && others().next().is_some()
            || key == Key::StudentId && has_moved
            || is_alike_only_by_id(row, person)
    }

    pub fn unmatched(&self) -> Vec<(usize, &'a Entry)> {
        self.rows.iter().enumerate().filter(|(index, _)| self.found[*index].is_none()).collect()
    }

    pub fn claim(&mut self, index: usize, person: &'a Person) {
        self.claimed.insert(person.member.user_id, &self.rows[index]);
        self.found[index] = Some(Ok(person));
    }

    fn settle(&mut self, index: usize, people: &[&'a Person], what: &str) {
        let refusal = match *people {
            [] => return,
            [person] if person.member.role != ClassRole::Learner => {
                self.claimed.entry(person.member.user_id).or_insert(&self.rows[index]);
                "This person is on the class's staff.".into()
            }
            [person] => match self.claimed.get(&person.member.user_id) {
                Some(other) => format!("Its {what} belongs to the learner on line {}.", other.line),
                None => return self.claim(index, person),
            },
            [person, ..] if person.removed => return,
            _ => format!("Several people in the class have this {what}. Tell them apart on the People page."),
        };
        self.found[index] = Some(Err(refusal));
    }
}

fn both_have(row: &Entry, record: &Entry, key: Key) -> bool {
    !row.get(key).is_empty() && !record.get(key).is_empty()
}

pub fn differ(row: &Entry, record: &Entry, key: Key) -> bool {
    let is_same = row.identifier(key) == record.identifier(key) || key == Key::StudentId && lost_zeros(row, record);
    both_have(row, record, key) && !is_same
}

/// Whether a spreadsheet has taken the record's ID for a number.
pub fn lost_zeros(row: &Entry, record: &Entry) -> bool {
    !row.student_id.is_empty() && record.student_id.trim_start_matches('0') == row.student_id
}

/// Leaves out the people whose key is empty.
fn grouped_by<'a>(
    people: impl Iterator<Item = &'a Person>,
    key: impl Fn(&Person) -> String,
) -> HashMap<String, Vec<&'a Person>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for person in people {
        groups.entry(key(person)).or_default().push(person);
    }
    groups.remove("");
    groups
}

/// Whether the row has the person's student ID or Canvas ID, and no word of their name. Initials do not count.
pub fn is_alike_only_by_id(row: &Entry, person: &Person) -> bool {
    let record = &person.record;
    let shares = |key| both_have(row, record, key) && !differ(row, record, key);
    let known = words(&person.member.full_name);
    let given = words(&row.name);
    let shares_a_name =
        given.concat() == known.concat() || given.iter().any(|word| word.len() > 1 && known.contains(word));
    (shares(Key::StudentId) || shares(Key::CanvasId)) && !known.is_empty() && !shares_a_name
}

/// In lower case, without accents or punctuation.
pub fn words(text: &str) -> Vec<String> {
    let key = name::key(text);
    let words = key.split([' ', ',', '.', '-', '_']).map(|word| word.nfkd().filter(|symbol| symbol.is_alphanumeric()));
    words.map(String::from_iter).filter(|word| !word.is_empty()).collect()
}
