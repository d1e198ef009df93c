//! People whom a roster may list under another guise. Only the instructor can say, so the preview asks.

use std::collections::{HashMap, HashSet};

use super::matching::{Matching, Person, differ, is_alike_only_by_id, words};
use super::{Entry, Key};
use crate::course::ClassRole;
use crate::db::PublicId;
use crate::error::{Error, Result};

/// Bounds the work for a file full of namesakes.
const MOST_LIKELY_ROWS: usize = 20;

/// Which row is this person?
#[derive(Debug)]
pub struct Question {
    pub person: Person,
    /// The lines of the rows that look like them: those of the same name first.
    pub likely: Vec<usize>,
    /// Its one likely row is like nobody else, and like them in more than an ID, so it can be accepted in bulk.
    pub is_clear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Line(usize),
    NotListed,
}

#[derive(Default)]
pub struct Answers {
    pub given: HashMap<PublicId, Answer>,
    /// Answers the other questions, where one person and one row look like each other and like nobody else.
    pub accepts_likely: bool,
}

/// About everyone who looks like an unmatched row, and every learner of whom the class knows too little to tell.
pub fn ask(matching: &Matching) -> Vec<Question> {
    let open = matching.unmatched();
    let mut by_trait = HashMap::<_, Vec<_>>::new();
    for (_, row) in &open {
        for mark in traits(row, &row.name) {
            by_trait.entry(mark).or_default().push(*row);
        }
    }
    let unclaimed = matching.people.iter().filter(|person| !matching.claimed.contains_key(&person.member.user_id));
    let question = |person: &Person| {
        let mut marks = traits(&person.record, person.member.plain_name());
        if person.member.accepted {
            marks.insert(words(&person.member.user_name).concat());
        }
        let alike =
            marks.iter().filter_map(|mark| by_trait.get(mark)).flat_map(|rows| rows.iter().take(MOST_LIKELY_ROWS));
        let name = sorted_words(person.member.plain_name());
        let mut rows: Vec<&Entry> = alike.copied().filter(|row| could_be(row, person)).collect();
        rows.sort_by_cached_key(|row| (sorted_words(&row.name) != name, row.line));
        rows.dedup_by_key(|row| row.line);
        let is_clear = matches!(rows[..], [row] if !is_alike_only_by_id(row, person));
        let is_stranger = person.member.role == ClassRole::Learner
            && !(person.removed || person.member.listed || person.record.is_identified());
        (!rows.is_empty() || is_stranger && !open.is_empty()).then(|| Question {
            person: person.clone(),
            likely: rows.iter().map(|row| row.line).collect(),
            is_clear,
        })
    };
    let mut questions: Vec<_> = unclaimed.filter_map(question).collect();
    let mut rivals = HashMap::<_, usize>::new();
    for line in questions.iter().flat_map(|question| &question.likely) {
        *rivals.entry(*line).or_default() += 1;
    }
    for question in &mut questions {
        question.is_clear &= question.likely.iter().all(|line| rivals[line] == 1);
    }
    questions
}

/// Matches the rows that the answers name. Returns the lines that must wait, since a question about them is open.
pub fn answer(matching: &mut Matching, questions: &[Question], answers: &Answers) -> Result<HashSet<usize>> {
    let people = matching.people;
    let by_user: HashMap<_, _> = people.iter().map(|person| (person.member.user_id, person)).collect();
    let mut open: HashMap<_, _> = matching.unmatched().into_iter().map(|(index, row)| (row.line, index)).collect();
    let mut unanswered = Vec::new();
    for question in questions {
        match answers.given.get(&question.person.member.public_id) {
            Some(Answer::Line(line)) => {
                let index = open.remove(line).ok_or_else(|| {
                    Error::Invalid(format!(
                        "Line {line} can be only one person. If they have two accounts, choose one here, and merge \
                         them afterwards on the People page."
                    ))
                })?;
                matching.claim(index, by_user[&question.person.member.user_id]);
            }
            Some(Answer::NotListed) => {}
            None => unanswered.push(question),
        }
    }
    let mut waiting = HashSet::new();
    for question in unanswered {
        let left: Vec<_> = question.likely.iter().copied().filter(|line| open.contains_key(line)).collect();
        match left[..] {
            [line] if answers.accepts_likely && question.is_clear => {
                matching.claim(open[&line], by_user[&question.person.member.user_id]);
            }
            _ => waiting.extend(left),
        }
    }
    Ok(waiting)
}

/// Two different IDs are two people, unless one is so small that it may be a place in a list.
fn could_be(row: &Entry, person: &Person) -> bool {
    let is_small = |id: &str| id.len() <= 3 && !id.starts_with('0') && id.parse::<u16>().is_ok();
    let record = &person.record;
    let has_other_id =
        differ(row, record, Key::StudentId) && !is_small(&row.student_id) && !is_small(&record.student_id);
    let shares_something = row.identifiers().any(|(key, value)| value == record.identifier(key));
    shares_something || !has_other_id && !differ(row, record, Key::CanvasId)
}

/// What two mentions of one person are likely to have in common, and what they would choose as a user name.
fn traits(record: &Entry, full_name: &str) -> HashSet<String> {
    let name = words(full_name);
    let sorted = sorted_words(full_name);
    let without_middle = name.first().into_iter().chain(name.last()).cloned().collect();
    let mailbox = record.email.split('@').next().unwrap_or_default();
    let identifiers = record.identifiers().map(|(_, value)| words(&value).concat());
    let mut traits: HashSet<_> = [name.concat(), sorted.concat(), without_middle, words(mailbox).concat()].into();
    traits.extend(identifiers);
    traits.remove("");
    traits
}

fn sorted_words(name: &str) -> Vec<String> {
    let mut sorted = words(name);
    sorted.sort();
    sorted
}
