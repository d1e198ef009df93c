//! Finds the simplest layout that reads all of a problem's tests.
//!
//! A layout grows from the top, a line or a list at a time, and the cheapest unfinished one is grown first. Whatever
//! leaves a length unexplained costs most, so counts are found wherever there are any.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{Count, Id, Kind, Layout, Node, Part, each};
use super::line_forms::{self, Seen, counts};
use super::read::{Lines, Stop};

/// The search reads only the shortest tests, and adds any other that its layout does not fit.
const FIRST_TOKENS: usize = 4_000;
const MAX_RESTARTS: usize = 3;
const MAX_DRAFTS: usize = 2_500;
const MAX_DEPTH: usize = 2;
const MAX_IDS: usize = 60;
const FREE_LIST: u32 = 24;

#[derive(Clone)]
struct Draft {
    /// What is laid out so far, and then the body of each list that is still open.
    open: Vec<(Id, Count, Vec<Part>)>,
    ids: Id,
    cost: u32,
}

/// Where a test stands at a draft's hole.
struct Cursor<'a> {
    test: &'a Lines<'a>,
    line: usize,
    measures: Vec<Option<i64>>,
}

/// The tests come shortest first.
pub fn layout(tests: &[Lines]) -> Layout {
    let mut tokens = 0;
    let is_short = |test: &&Lines| {
        let has_room = tokens < FIRST_TOKENS;
        tokens += test.lines.iter().map(|line| line.tokens.len() + 1).sum::<usize>();
        has_room
    };
    let mut studied: Vec<_> = tests.iter().filter(|test| !test.is_cut).take_while(is_short).collect();
    let cut: Vec<_> = tests.iter().filter(|test| test.is_cut).collect();
    for _ in 0..=MAX_RESTARTS {
        let Some(found) = cheapest(&studied, &cut) else { break };
        match tests.iter().find(|test| found.read(test).is_err()) {
            Some(misfit) => studied.push(misfit),
            None => return with_kinds(found, tests),
        }
    }
    with_kinds(loose(), tests)
}

/// Any lines of any tokens.
pub fn loose() -> Layout {
    let tokens = Part::List { id: 2, count: Count::Free, body: vec![Part::Token(4)] };
    let lines = Part::List { id: 0, count: Count::Free, body: vec![tokens, Part::Newline] };
    Layout { parts: vec![lines], kinds: vec![Kind::Unknown; 5] }
}

fn cheapest(tests: &[&Lines], cut: &[&Lines]) -> Option<Layout> {
    let mut drafts = vec![Draft { open: vec![(0, Count::Free, Vec::new())], ids: 0, cost: 0 }];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let mut best: Option<(u32, Layout)> = None;
    while let Some(Reverse((cost, index))) = queue.pop() {
        if drafts.len() > MAX_DRAFTS || best.as_ref().is_some_and(|(least, _)| cost >= *least) {
            break;
        }
        let Some(cursors) = drafts[index].cursors(tests) else { continue };
        for draft in drafts[index].grown(&cursors) {
            if best.as_ref().is_some_and(|(least, _)| draft.cost >= *least) || draft.ids > MAX_IDS {
                continue;
            }
            let finished = Layout { parts: draft.open[0].2.clone(), kinds: vec![Kind::Unknown; draft.ids] };
            if draft.open.len() == 1 && tests.iter().chain(cut).all(|test| finished.read(test).is_ok()) {
                best = Some((draft.cost, finished));
            } else {
                queue.push(Reverse((draft.cost, drafts.len())));
                drafts.push(draft);
            }
        }
    }
    best.map(|(_, layout)| layout)
}

impl Draft {
    /// None if it does not fit some test.
    fn cursors<'a>(&self, tests: &[&'a Lines<'a>]) -> Option<Vec<Cursor<'a>>> {
        let mut holed = self.with(vec![Part::Hole], self.ids, 0);
        while holed.open.len() > 1 {
            holed.close();
        }
        let layout = Layout { parts: holed.open.remove(0).2, kinds: vec![Kind::Unknown; self.ids] };
        let mut cursors = Vec::new();
        for test in tests {
            match layout.read(test) {
                Err(Stop::Hole(line, measures)) => cursors.push(Cursor { test, line, measures }),
                // An open list has no rows in this test.
                _ if self.open.len() > 1 => {}
                _ => return None,
            }
        }
        Some(cursors).filter(|cursors| 2 * cursors.len() > tests.len())
    }

    fn with(&self, parts: Vec<Part>, ids: Id, cost: u32) -> Self {
        let mut grown = Self { open: self.open.clone(), ids, cost: self.cost + cost };
        grown.open.last_mut().into_iter().for_each(|(_, _, body)| body.extend(parts.clone()));
        grown
    }

    fn close(&mut self) {
        if let Some((id, count, body)) = self.open.pop() {
            *self = self.with(vec![Part::List { id, count, body }], self.ids, 0);
        }
    }

    /// The tokens that could count something here, and the positions in the open lists.
    fn visible(&self) -> Vec<Id> {
        let tokens = self.open.iter().flat_map(|(_, _, body)| body);
        tokens.filter_map(|part| if let Part::Token(id) = part { Some(*id) } else { None }).collect()
    }

    fn grown(&self, cursors: &[Cursor]) -> Vec<Self> {
        let mut grown = Vec::new();
        let visible = self.visible();
        let body = &self.open[self.open.len() - 1].2;
        let is_nested = self.open.len() > 1;
        // A list of single lines is made in one step, from all of its lines.
        if is_nested
            && (body.last() != Some(&Part::Newline) || body.iter().filter(|it| **it == Part::Newline).count() > 1)
            && !body.is_empty()
        {
            let mut closed = self.clone();
            closed.close();
            grown.push(closed);
        }
        let left = |cursor: &Cursor| cursor.test.lines.len().saturating_sub(cursor.line);
        let total: usize = cursors.iter().map(|cursor| cursor.test.lines.len()).sum();
        if cursors.iter().all(|cursor| left(cursor) == 0) && !body.is_empty() {
            return grown;
        }

        let next: Vec<_> = cursors
            .iter()
            .map(|it| Seen { line: it.test.line(it.line), measures: &it.measures, position: 0 })
            .collect();
        for form in line_forms::of(&next, &visible, None, self.ids, total) {
            grown.push(self.with(form.parts, form.ids, form.cost));
        }
        let id = self.ids;
        for (count, cost) in self.list_counts(cursors, &visible) {
            let rows = |cursor: &Cursor| match count {
                Count::Free => Some(left(cursor)),
                Count::Until(_) => left(cursor).checked_sub(1),
                _ => count.value(&cursor.measures).filter(|rows| *rows <= left(cursor) + 1),
            };
            let Some(rows) = cursors.iter().map(rows).collect::<Option<Vec<_>>>() else { continue };
            if rows.iter().all(|rows| *rows <= 1) {
                continue;
            }
            let lines = cursors.iter().zip(rows).flat_map(|(cursor, rows)| {
                (0..rows).map(|row| Seen {
                    line: cursor.test.line(cursor.line + row),
                    measures: &cursor.measures,
                    position: row as i64 + 1,
                })
            });
            for form in line_forms::of(&lines.collect::<Vec<_>>(), &visible, Some(id + 1), id + 2, total) {
                let list = Part::List { id, count: count.clone(), body: form.parts };
                grown.push(self.with(vec![list], form.ids, cost + form.cost));
            }
            if self.open.len() <= MAX_DEPTH && (count.is_free() || cost <= 1) {
                let mut opened = self.with(Vec::new(), id + 2, cost + 2);
                opened.open.push((id, count, Vec::new()));
                grown.push(opened);
            }
        }
        grown
    }

    fn list_counts(&self, cursors: &[Cursor], visible: &[Id]) -> Vec<(Count, u32)> {
        let mut counts = counts(visible);
        let Some(first) = cursors.first().filter(|_| self.open.len() == 1) else { return counts };
        let left = |cursor: &Cursor| cursor.test.lines.len().saturating_sub(cursor.line);
        if left(first) > 1 && cursors.len() > 1 && cursors.iter().all(|cursor| left(cursor) == left(first)) {
            counts.push((Count::Fixed(left(first) as i64), 5));
        }
        let last = |cursor: &Cursor| cursor.test.lines.last().map_or(String::new(), |line| line.text.trim().to_owned());
        let ending = last(first);
        if (1..=12).contains(&ending.len()) && cursors.len() > 1 && cursors.iter().all(|it| last(it) == ending) {
            counts.push((Count::Until(ending), 8));
        }
        counts.push((Count::Free, FREE_LIST));
        counts
    }
}

/// Settles which tokens are integers, decimals and words.
pub fn with_kinds(mut layout: Layout, tests: &[Lines]) -> Layout {
    #[derive(Clone, Default)]
    struct Tally {
        is_word: bool,
        places: Option<(u32, u32)>,
        largest: f64,
        /// One bit for each id whose value has once not been this token's length.
        not_lengths: u64,
    }
    let mut tallies = vec![Tally::default(); layout.kinds.len()];
    let mut measures = vec![0; layout.kinds.len()];
    for row in tests.iter().filter_map(|test| layout.read(test).ok()) {
        each(&row, &mut |node| {
            let tally = &mut tallies[node.id()];
            let (value, places) = match node {
                Node::Number(id, value) => {
                    let digits = i64::from(value.checked_ilog10().unwrap_or(0)) + 1;
                    let others =
                        measures.iter().take(64).enumerate().filter(|(other, it)| **it != digits || other >= id);
                    tally.not_lengths |= others.fold(0, |bits, (other, _)| bits | 1 << other);
                    measures[*id] = *value;
                    (*value as f64, 0)
                }
                Node::Word(_, letters) if !tally.is_word => decimal(&String::from_iter(letters)).unwrap_or_else(|| {
                    tally.is_word = true;
                    (0.0, 0)
                }),
                _ => return,
            };
            tally.largest = tally.largest.max(value.abs());
            tally.places =
                Some(tally.places.map_or((places, places), |(least, most)| (least.min(places), most.max(places))));
        });
    }
    let ids = layout.kinds.len().min(64) as u32;
    for (kind, tally) in layout.kinds.iter_mut().zip(tallies) {
        let (least_places, most_places) = tally.places.unwrap_or_default();
        let is_digit_string = most_places == 0 && tally.largest >= 100.0 && tally.not_lengths.count_ones() < ids;
        let room = 15u32.saturating_sub(tally.largest.max(1.0).log10() as u32);
        let places = most_places.min(room).min(9);
        *kind = if tally.is_word || is_digit_string { Kind::Word } else { Kind::Number { places, least_places } };
    }
    layout
}

/// Its value and its places.
fn decimal(token: &str) -> Option<(f64, u32)> {
    let (whole, fraction) = token.split_once('.')?;
    let is_plain = whole.len() < 15 && fraction.starts_with(|first: char| first.is_ascii_digit());
    Some((token.parse().ok().filter(|_| is_plain)?, fraction.len() as u32))
}
