//! A learner's source with the edits made so far, kept by the lines that they wrote.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::edits::{Edit, Origin};
use super::hint::{self, Hint};
use crate::judge::{EditedLine, Suspect};
use crate::language::{Change, Patch};

const MAX_LINES: usize = 3;

#[derive(Clone)]
pub struct Draft {
    original: Vec<String>,
    /// What stands in place of each original line. One may have become several.
    lines: Vec<String>,
    /// Where each of those starts in the text.
    starts: Vec<usize>,
    /// By line, from 0.
    hints: BTreeMap<usize, Hint>,
    origin: Origin,
}

impl Draft {
    pub fn new(source: &str) -> Self {
        let original: Vec<_> = source.split('\n').map(String::from).collect();
        Self { lines: original.clone(), original, starts: Vec::new(), hints: BTreeMap::new(), origin: Origin::Own }
            .settled()
    }

    fn settled(mut self) -> Self {
        let lengths = self.lines.iter().map(|line| line.len() + 1);
        self.starts = lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect();
        self.hints.retain(|line, _| self.lines[*line] != self.original[*line]);
        self
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Counted from 0.
    pub fn edited_lines(&self) -> Vec<usize> {
        self.hints.keys().copied().collect()
    }

    fn lines_of(&self, patch: &Patch) -> RangeInclusive<usize> {
        let line_at = |offset| self.starts.partition_point(|start| *start <= offset) - 1;
        line_at(patch.range.start)..=line_at(patch.range.end)
    }

    /// Whether few enough lines would have been edited.
    pub fn has_room_for(&self, change: &Change) -> bool {
        let mut lines: Vec<_> = change.patches().iter().flat_map(|patch| self.lines_of(patch)).collect();
        lines.dedup();
        self.hints.len() + lines.iter().filter(|line| !self.hints.contains_key(line)).count() <= MAX_LINES
    }

    /// For an edit of its text. A patch across lines leaves their breaks, so that each line keeps its number.
    pub fn with(&self, edit: &Edit) -> Self {
        let mut next = Self { origin: self.origin.max(edit.origin), ..self.clone() };
        for patch in edit.change.patches().iter().rev() {
            let mut text = patch.text.as_str();
            for line in self.lines_of(patch) {
                let within = |offset: usize| offset.saturating_sub(self.starts[line]).min(self.lines[line].len());
                next.lines[line].replace_range(within(patch.range.start)..within(patch.range.end), text);
                next.hints.entry(line).or_insert(edit.hint);
                text = "";
            }
        }
        next.settled()
    }

    pub fn without_edit_of(&self, line: usize) -> Self {
        let mut next = self.clone();
        next.lines[line].clone_from(&self.original[line]);
        next.settled()
    }

    pub fn suspect(&self) -> Suspect {
        let numbered: Vec<_> = self.hints.iter().map(|(line, hint)| (*line as u32 + 1, *hint)).collect();
        let edited = |line: &usize| EditedLine { line: *line as u32 + 1, text: self.lines[*line].clone() };
        Suspect {
            lines: numbered.iter().map(|(line, _)| *line).collect(),
            hint: hint::in_words(&numbered),
            edit: (self.origin != Origin::Learner).then(|| self.hints.keys().map(edited).collect()),
            borrowed: self.origin != Origin::Own,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_reported_edit_of_the_original_lines_is_the_text_that_was_judged(
            source in "[ab \n]{1,30}",
            patches in prop::collection::vec((0..40usize, 0..4usize, "[xy\n]{0,3}"), 1..5),
        ) {
            let mut draft = Draft::new(&source);
            for (start, length, text) in patches {
                let now = draft.text();
                let range = start.min(now.len())..(start + length).min(now.len());
                let Some(change) = Change::new(&now, [(range, text)]).filter(|it| draft.has_room_for(it)) else { continue };
                let wanted = change.applied(&now, 0..now.len());
                draft = draft.with(&Edit { change, hint: Hint::Value, cost: 0, origin: Origin::Own });
                prop_assert_eq!(draft.text().replace('\n', ""), wanted.replace('\n', ""));
            }
            let suspect = draft.suspect();
            let mut lines: Vec<_> = source.split('\n').map(String::from).collect();
            for edited in suspect.edit.unwrap() {
                prop_assert_ne!(&lines[edited.line as usize - 1], &edited.text);
                lines[edited.line as usize - 1] = edited.text;
            }
            prop_assert_eq!(lines.join("\n"), draft.text());
            prop_assert!(suspect.lines.len() <= MAX_LINES);
        }
    }
}
