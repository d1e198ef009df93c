//! What a roster would change in a class. Rows find members by student ID, then by email, then by name.

use std::collections::HashMap;

use super::{Entry, Roster, Skipped};
use crate::account::{name, secret};
use crate::course::{ClassRole, Member};

#[derive(Debug)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub unchanged: usize,
    pub skipped: Vec<Skipped>,
    /// How many of the class's learners the file does not list. They stay.
    pub unlisted: usize,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Step {
    /// The class's record as it will be.
    pub entry: Entry,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Create,
    Enrol(Account),
    Update(Member),
}

/// One that an earlier roster made.
#[derive(Debug)]
pub struct Account {
    pub user_id: i64,
    pub name: String,
    /// Otherwise its owner must accept, since a class's instructor can reset its learners' passwords.
    pub joins_at_once: bool,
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
        ];
        let changed = fields.into_iter().filter(|(_, before, after)| before != after);
        changed.map(|(label, before, after)| (label, before.as_str(), after.as_str())).collect()
    }
}

impl Plan {
    /// `accounts` are by the email that they were made with.
    pub(super) fn new(mut roster: Roster, members: &[Member], mut accounts: HashMap<String, Account>) -> Self {
        spell_sections_alike(&mut roster.learners, members);
        let mut matching = Matching::new(&roster.learners, members);
        matching.by_student_id();
        matching.by_email(&accounts);
        matching.by_name();
        let Matching { found, claimed, .. } = matching;
        let is_unlisted =
            |member: &&Member| member.role == ClassRole::Learner && !claimed.contains_key(&member.user_id);
        let unlisted = members.iter().filter(is_unlisted).count();
        let mut plan = Self { steps: Vec::new(), unchanged: 0, skipped: roster.skipped, unlisted, notes: roster.notes };
        for (entry, found) in roster.learners.iter().cloned().zip(found) {
            match found {
                None => {
                    let action = accounts.remove(&entry.email).map_or(Action::Create, Action::Enrol);
                    plan.steps.push(Step { entry, action });
                }
                Some(Ok(member)) => {
                    let step = Step { entry: merged(entry, member), action: Action::Update(member.clone()) };
                    if step.differences().is_empty() { plan.unchanged += 1 } else { plan.steps.push(step) }
                }
                Some(Err(reason)) => plan.skipped.push(Skipped { line: entry.line, text: entry.name, reason }),
            }
        }
        plan.skipped.sort_by_key(|skipped| skipped.line);
        plan
    }

    pub fn added(&self) -> Vec<&Step> {
        self.steps.iter().filter(|step| !matches!(step.action, Action::Update(_))).collect()
    }

    pub fn changed(&self) -> Vec<&Step> {
        self.steps.iter().filter(|step| matches!(step.action, Action::Update(_))).collect()
    }

    /// Equal for two plans that do the same.
    pub fn fingerprint(&self) -> String {
        secret::digest(&format!("{:?}", self.steps))
    }
}

/// So that “lab a” does not become a second “Lab A”, and miss that section's extensions.
fn spell_sections_alike(entries: &mut [Entry], members: &[Member]) {
    let known = members.iter().map(|member| (member.section.to_lowercase(), member.section.clone()));
    let mut spellings: HashMap<_, _> = known.collect();
    for Entry { section, .. } in entries {
        *section = spellings.entry(section.to_lowercase()).or_insert_with(|| section.clone()).clone();
    }
}

/// An empty cell erases nothing, and an ID keeps the zeros that a spreadsheet has dropped.
fn merged(entry: Entry, member: &Member) -> Entry {
    let or_stored = |new: String, stored: &String| if new.is_empty() { stored.clone() } else { new };
    let keeps_id = lost_zeros(&entry, member);
    Entry {
        email: or_stored(entry.email, &member.email),
        student_id: if keeps_id { member.student_id.clone() } else { or_stored(entry.student_id, &member.student_id) },
        section: or_stored(entry.section, &member.section),
        ..entry
    }
}

fn lost_zeros(entry: &Entry, member: &Member) -> bool {
    member.student_id.trim_start_matches('0') == entry.student_id
}

struct Matching<'a> {
    entries: &'a [Entry],
    members: &'a [Member],
    /// For each entry: its member, the reason to skip it, or nothing yet.
    found: Vec<Option<Result<&'a Member, String>>>,
    /// The entry that each member is, by user id.
    claimed: HashMap<i64, &'a Entry>,
}

impl<'a> Matching<'a> {
    fn new(entries: &'a [Entry], members: &'a [Member]) -> Self {
        Self { entries, members, found: vec![None; entries.len()], claimed: HashMap::new() }
    }

    fn by_student_id(&mut self) {
        let holders = grouped_by(self.members, |member| member.student_id.to_lowercase());
        for (index, entry) in self.unmatched() {
            if let Some(members) = holders.get(&entry.student_id.to_lowercase()) {
                self.settle(index, members, "student ID");
            }
        }
    }

    fn by_email(&mut self, accounts: &HashMap<String, Account>) {
        // A member whom the file gives another email no longer holds the old one.
        let holders = grouped_by(self.members, |member| match self.claimed.get(&member.user_id) {
            Some(entry) if !entry.email.is_empty() => entry.email.clone(),
            _ => member.email.to_lowercase(),
        });
        let by_user: HashMap<_, _> = self.members.iter().map(|member| (member.user_id, member)).collect();
        for (index, entry) in self.unmatched() {
            if let Some(members) = holders.get(&entry.email) {
                self.settle(index, members, "email");
            } else if let Some(member) = accounts.get(&entry.email).and_then(|account| by_user.get(&account.user_id)) {
                self.settle(index, &[*member], "account");
            }
        }
    }

    /// A name decides only where no email or student ID says otherwise.
    fn by_name(&mut self) {
        let unclaimed = self.members.iter().filter(|member| !self.claimed.contains_key(&member.user_id));
        let holders = grouped_by(unclaimed, |member| name::key(member.name()));
        let unmatched = self.unmatched();
        let namesakes = grouped_by(&unmatched, |(_, entry)| name::key(&entry.name));
        for (key, rows) in namesakes {
            let (&[&(index, entry)], Some(members)) = (&rows[..], holders.get(&key)) else { continue };
            let agrees = |member: &&Member| {
                (entry.email.is_empty() || member.email.is_empty())
                    && (entry.student_id.is_empty() || member.student_id.is_empty() || lost_zeros(entry, member))
            };
            let members: Vec<_> = members.iter().copied().filter(agrees).collect();
            if !members.is_empty() {
                self.settle(index, &members, "name");
            }
        }
    }

    fn unmatched(&self) -> Vec<(usize, &'a Entry)> {
        self.entries.iter().enumerate().filter(|(index, _)| self.found[*index].is_none()).collect()
    }

    fn settle(&mut self, index: usize, members: &[&'a Member], what: &str) {
        let found = match *members {
            [member] if member.role != ClassRole::Learner => Err("This person is on the class's staff.".into()),
            [member] => match self.claimed.get(&member.user_id) {
                Some(other) => Err(format!("Its {what} belongs to the learner on line {}.", other.line)),
                None => {
                    self.claimed.insert(member.user_id, &self.entries[index]);
                    Ok(member)
                }
            },
            _ => Err(format!("Several people in the class have this {what}. Tell them apart on the People page.")),
        };
        self.found[index] = Some(found);
    }
}

/// Leaves out the items whose key is empty.
fn grouped_by<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&T) -> String,
) -> HashMap<String, Vec<&'a T>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(key(item)).or_default().push(item);
    }
    groups.remove("");
    groups
}
