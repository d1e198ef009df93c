//! The misconceptions that a class showed on a problem, and its other wrong programs by their bugs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Record, Sent};
use crate::catalog::StoredProblem;
use crate::course::{Member, Part};
use crate::db::PublicId;
use crate::problem::abilities::{Example, Refutation};
use crate::problem::oracle::Mistake;
use crate::submission::bug::{Bug, Evidence};

/// In both lists, what holds the most learners comes first.
pub struct ProblemMistakes {
    pub slug: String,
    pub title: String,
    pub misconceptions: Vec<NamedMistake>,
    pub bugs: Vec<BugHolders>,
}

pub struct NamedMistake {
    pub misconception: Mistake,
    pub learners: Holders,
    pub smallest: Option<Refutation>,
    /// Its group, if any program showed it.
    pub bug: Option<Bug>,
}

/// A group of wrong programs that no misconception explains.
pub struct BugHolders {
    pub bug: Bug,
    pub learners: Holders,
}

/// Each learner once.
#[derive(Default)]
pub struct Holders(pub Vec<Holder>);

pub struct Holder {
    pub learner: Member,
    /// One that shows the mistake.
    pub submission: PublicId,
    /// Whether each part on which they made it was accepted afterwards.
    pub mended: bool,
}

impl Holders {
    pub fn unmended(&self) -> usize {
        self.0.iter().filter(|holder| !holder.mended).count()
    }

    /// One learner's submissions must come together.
    fn add(&mut self, learner: &Member, submission: PublicId, mended: bool) {
        match self.0.last_mut().filter(|last| last.learner.user_id == learner.user_id) {
            Some(known) if known.mended || !mended => (known.submission, known.mended) = (submission, mended),
            Some(_) => {}
            None => self.0.push(Holder { learner: learner.clone(), submission, mended }),
        }
    }

    fn rank(&self) -> Reverse<(usize, usize)> {
        Reverse((self.0.len(), self.unmended()))
    }
}

impl ProblemMistakes {
    pub(super) fn of(problem: &StoredProblem, parts: &[Part], records: &[Record]) -> Option<Self> {
        let mut named: BTreeMap<&str, (Holders, Vec<Example>)> = BTreeMap::new();
        let mut unnamed: BTreeMap<&Bug, Holders> = BTreeMap::new();
        let mut in_programs: BTreeSet<&Bug> = BTreeSet::new();
        for record in records {
            for (_, submissions) in parts.iter().zip(&record.parts).filter(|(part, _)| part.problem_id == problem.id) {
                let last_accepted = submissions.iter().rposition(Sent::is_accepted);
                for (i, sent) in submissions.iter().enumerate().filter(|(_, sent)| sent.is_failure()) {
                    let mended = last_accepted.is_some_and(|accepted| accepted > i);
                    if let Some(bug) = sent.bug.as_ref().filter(|bug| bug.evidence() != Evidence::Named) {
                        unnamed.entry(bug).or_default().add(&record.learner, sent.id, mended);
                    } else if let Some(id) = &sent.misconception {
                        let (holders, examples) = named.entry(id.as_str()).or_default();
                        holders.add(&record.learner, sent.id, mended);
                        examples.extend(sent.example.clone());
                        in_programs.extend(&sent.bug);
                    }
                }
            }
        }
        let known = named.into_iter().filter_map(|(id, (learners, examples))| {
            let misconception = problem.spec.mistake(id)?;
            let smallest =
                problem.spec.questions().ok().and_then(|questions| questions.refute(&misconception, examples));
            let bug = Some(Bug::named(id)).filter(|bug| in_programs.contains(bug));
            Some(NamedMistake { misconception, learners, smallest, bug })
        });
        let mut misconceptions: Vec<_> = known.collect();
        let mut bugs: Vec<_> =
            unnamed.into_iter().map(|(bug, learners)| BugHolders { bug: bug.clone(), learners }).collect();
        misconceptions.sort_by_key(|mistake| mistake.learners.rank());
        bugs.sort_by_key(|group| group.learners.rank());
        let slug = problem.slug.clone();
        let title = problem.description.title.clone();
        (!misconceptions.is_empty() || !bugs.is_empty()).then_some(Self { slug, title, misconceptions, bugs })
    }
}
