//! Tries the likeliest edits first, and builds on those that bring the program closer to passing.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Instant;

use super::draft::Draft;
use super::edits::{self, Edit, Tier};
use super::hint::Hint;
use super::lenders::Lenders;
use super::screen::{Candidate, Marks, Screen};
use crate::judge::code::edits::{Case, EditJudge};
use crate::language::Language;
use crate::language::sweep::Unset;
use crate::language::syntax::Tree;

/// After this many edits, the search looks for one that passes.
const CHUNK: usize = 300;
const MAX_PROOFS: usize = 4;
/// Of the edits that do better on one case, how many are run on all, and how many are built on.
const COMPLETED: usize = 40;
const BUILT_ON: usize = 3;
/// How many edits get a build of their own.
const BUILT_ALONE: usize = 6;
/// What a step's score is multiplied by for each edit, and for each tier. An edit of the text is seldom right by chance.
const EDIT_DOUBT: f64 = 1.5;
const TEXT_DOUBT: f64 = 1.1;
const TIER_DOUBT: f64 = 1.2;
const MAX_DOUBT: f64 = 6.0;

/// One tier of edits to try on one draft.
struct Step {
    draft: Draft,
    tier: Tier,
    /// None until the draft has been run.
    score: Option<f64>,
    doubt: f64,
}

pub struct Search<'a> {
    judge: EditJudge<'a>,
    language: Language,
    cases: Vec<Case>,
    lenders: Lenders,
    /// The distances of the learner's own program.
    original: Vec<Option<f64>>,
    marks: Marks,
    /// What unset variables may hold in a sweep, with the present choice last. Junk keeps an edit from passing by the
    /// luck of a zero, unless the learner's own program has that luck.
    unset: Vec<Unset>,
    /// What the learner's program printed on the first case, if it ended.
    printed: Option<String>,
    waiting: Vec<Step>,
    seen: HashSet<String>,
}

/// What came of a step.
enum Finding {
    Repaired(Draft),
    /// The draft's own score, and edits to build on.
    Scored(f64, Vec<Candidate>),
    /// It passes every case.
    NoFailure,
    /// It behaves otherwise than when it is built as usual, which may be down to a variable that is never set.
    Unfaithful,
}

impl<'a> Search<'a> {
    pub fn new(
        judge: EditJudge<'a>,
        language: Language,
        cases: Vec<Case>,
        lenders: Lenders,
        printed: Option<String>,
    ) -> Self {
        let unset = match language {
            Language::C | Language::Cpp => vec![Unset::Junk, Unset::Zero, Unset::Junk],
            _ => vec![Unset::Zero],
        };
        Self {
            judge,
            language,
            cases,
            lenders,
            original: Vec::new(),
            marks: Marks::default(),
            unset,
            printed,
            waiting: Vec::new(),
            seen: HashSet::new(),
        }
    }

    pub fn run(mut self, original: Draft) -> anyhow::Result<Option<Draft>> {
        self.seen.insert(original.text());
        self.waiting.push(Step { draft: original, tier: Tier::Slips, score: None, doubt: 1.0 });
        while !self.judge.is_spent() {
            let rank = |step: &Step| step.score.unwrap_or(0.0) * step.doubt;
            self.waiting.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
            let Some(step) = self.waiting.pop() else { break };
            if let Some(repaired) = self.take(step)? {
                return self.smallest(repaired).map(Some);
            }
        }
        Ok(None)
    }

    fn take(&mut self, step: Step) -> anyhow::Result<Option<Draft>> {
        let Some(tree) = self.judge.parse(self.language, &step.draft.text())? else { return Ok(None) };
        let lenders = if step.tier == Tier::Borrowed { self.lenders.read(&mut self.judge, &self.cases)? } else { &[] };
        let started = Instant::now();
        let mut edits = edits::propose(&tree, step.tier, &self.cases, lenders);
        self.judge.spend(started.elapsed());
        edits.retain(|edit| step.draft.has_room_for(&edit.change));
        let finding = match step.tier {
            _ if edits.is_empty() => Finding::Scored(step.score.unwrap_or(1.0), Vec::new()),
            Tier::Declarations => self.build_each(&step, &edits)?,
            _ => self.sweep(&step.draft, &tree, &edits)?,
        };
        let (score, closer) = match finding {
            Finding::Repaired(draft) => return Ok(Some(draft)),
            Finding::Scored(score, closer) => (score, closer),
            Finding::Unfaithful => {
                self.unset.pop();
                self.waiting.push(step);
                return Ok(None);
            }
            // What fails only on large tests is most often an overflow.
            Finding::NoFailure => return self.widen(&step.draft, &edits),
        };
        tracing::debug!(tier = ?step.tier, edits = edits.len(), score, "tried edits of {:?}", step.draft.suspect().edit);
        self.build_on(&step, score, closer, &edits);
        let doubt = step.doubt * TIER_DOUBT;
        self.waiting.extend(step.tier.next().map(|tier| Step { tier, score: Some(score), doubt, ..step }));
        Ok(None)
    }

    fn sweep(&mut self, draft: &Draft, tree: &Tree, edits: &[Edit]) -> anyhow::Result<Finding> {
        let Some((&unset, others)) = self.unset.split_last() else { return Ok(Finding::NoFailure) };
        let changes = edits.iter().map(|edit| &edit.change).collect();
        let Some(sweeper) = self.judge.sweeper(tree, changes, unset)? else {
            return Ok(Finding::Scored(1.0, Vec::new()));
        };
        let cases = &self.cases;
        let mut screen = Screen::new(&mut self.judge, &mut self.marks, &sweeper, cases)?;
        if draft.edited_lines().is_empty() {
            self.original.clone_from(&screen.unedited.distances);
        }
        let is_faithful = match unset {
            Unset::Junk => {
                !draft.edited_lines().is_empty() || self.printed.as_ref().is_none_or(|it| screen.prints_first(it))
            }
            Unset::Zero => !screen.unedited.passes_required(cases),
        };
        if !is_faithful && !others.is_empty() {
            return Ok(Finding::Unfaithful);
        }
        let Some(target) = screen.target() else { return Ok(Finding::NoFailure) };
        let mut ranked: Vec<_> = (0..edits.len()).filter_map(|edit| Some((edit, screen.suspicion(edit)?))).collect();
        ranked.sort_by(|one, other| edits[one.0].cost.cmp(&edits[other.0].cost).then(other.1.total_cmp(&one.1)));
        let ranked: Vec<_> = ranked.into_iter().map(|(edit, _)| edit).collect();

        let mut candidates = Vec::new();
        let mut refused = HashSet::new();
        for (number, chunk) in ranked.chunks(CHUNK).enumerate() {
            candidates.extend(screen.improving(chunk)?);
            // One that fails an input beyond the tests waits, in case a better one comes.
            let is_last = (number + 1) * CHUNK >= ranked.len() || screen.judge().is_spent();
            let is_ready =
                |it: &&Candidate| it.is_credible(cases, &self.original) && (is_last || it.passed() == cases.len());
            let mut ready: Vec<_> = candidates.iter().filter(is_ready).collect();
            ready.sort_by_key(|candidate| Reverse(candidate.passed()));
            for candidate in ready {
                if refused.len() < MAX_PROOFS && refused.insert(candidate.edit) {
                    let edited = draft.with(&edits[candidate.edit]);
                    let judge = screen.judge();
                    if !edited.edited_lines().is_empty()
                        && let Some(program) = judge.build(&edited.text())?
                        && judge.proves(&program, cases)?
                    {
                        return Ok(Finding::Repaired(edited));
                    }
                }
            }
            if is_last {
                break;
            }
        }
        let nearness = |it: &Candidate| (Reverse(it.passed()), (it.distances[target].unwrap_or(1.0) * 1e3) as u32);
        candidates.sort_by_key(nearness);
        candidates.truncate(COMPLETED);
        screen.complete(&mut candidates)?;
        Ok(Finding::Scored(screen.unedited.score(cases), candidates))
    }

    /// For edits that no choice at run time can make.
    fn build_each(&mut self, step: &Step, edits: &[Edit]) -> anyhow::Result<Finding> {
        let mut candidates = Vec::new();
        for (number, edit) in edits.iter().enumerate().take(BUILT_ALONE) {
            if self.judge.is_spent() {
                break;
            }
            let edited = step.draft.with(edit);
            let (candidate, is_repaired) = self.try_alone(&edited)?;
            if is_repaired && !edited.edited_lines().is_empty() {
                return Ok(Finding::Repaired(edited));
            }
            candidates.push(Candidate { edit: number, ..candidate });
        }
        Ok(Finding::Scored(step.score.unwrap_or(1.0), candidates))
    }

    /// How a draft that no sweep has screened fares on the cases, and whether it meets all that a swept one must.
    fn try_alone(&mut self, draft: &Draft) -> anyhow::Result<(Candidate, bool)> {
        let mut candidate = Candidate { edit: 0, distances: vec![None; self.cases.len()] };
        let Some(program) = self.judge.build(&draft.text())? else { return Ok((candidate, false)) };
        for (case, output) in self.judge.outputs(&program, &self.cases)?.into_iter().enumerate() {
            candidate.distances[case] = Some(self.marks.distance(&mut self.judge, &self.cases, case, output)?);
        }
        let is_repaired =
            candidate.is_credible(&self.cases, &self.original) && self.judge.proves(&program, &self.cases)?;
        Ok((candidate, is_repaired))
    }

    fn widen(&mut self, draft: &Draft, edits: &[Edit]) -> anyhow::Result<Option<Draft>> {
        if !edits.iter().any(|edit| edit.hint == Hint::Capacity) {
            return Ok(None);
        }
        // One that fails only by chance would pass with any edit.
        if let Some(unedited) = self.judge.build(&draft.text())?
            && self.judge.proves(&unedited, &self.cases)?
        {
            return Ok(None);
        }
        for edit in edits.iter().filter(|edit| edit.hint == Hint::Capacity).take(BUILT_ALONE) {
            let edited = draft.with(edit);
            if !self.judge.is_spent() && self.try_alone(&edited)?.1 {
                return Ok(Some(edited).filter(|it| !it.edited_lines().is_empty()));
            }
        }
        Ok(None)
    }

    fn build_on(&mut self, step: &Step, score: f64, closer: Vec<Candidate>, edits: &[Edit]) {
        let doubt = |it: &Candidate| {
            let edit = &edits[it.edit];
            let by_kind = if matches!(edit.hint, Hint::Printed | Hint::Capacity) { TEXT_DOUBT } else { EDIT_DOUBT };
            step.doubt * (by_kind + 0.01 * f64::from(edit.cost))
        };
        let mut scored: Vec<_> = closer.iter().map(|it| (it.score(&self.cases), doubt(it), it)).collect();
        scored.retain(|(own, doubt, _)| *own < score * 0.98 && *doubt < MAX_DOUBT);
        scored.sort_by(|one, other| (one.0 * one.1).total_cmp(&(other.0 * other.1)));
        let mut behaviours = Vec::new();
        for (score, doubt, candidate) in scored {
            if behaviours.len() < BUILT_ON && !behaviours.contains(&&candidate.distances) {
                behaviours.push(&candidate.distances);
                let draft = step.draft.with(&edits[candidate.edit]);
                if self.seen.insert(draft.text()) {
                    self.waiting.push(Step { draft, tier: Tier::Slips, score: Some(score), doubt });
                }
            }
        }
    }

    /// An early edit may have helped only by chance, and then its line is not at fault.
    fn smallest(&mut self, mut repaired: Draft) -> anyhow::Result<Draft> {
        for line in repaired.edited_lines() {
            let fewer = repaired.without_edit_of(line);
            if !fewer.edited_lines().is_empty() && self.try_alone(&fewer)?.1 {
                repaired = fewer;
            }
        }
        Ok(repaired)
    }
}
