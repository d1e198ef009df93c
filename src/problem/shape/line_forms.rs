//! The layouts that could have written some lines, and what each costs as an explanation.

use std::collections::BTreeMap;

use super::layout::{Count, Id, Part};
use super::read::{Line, plain_integer};

/// More tokens than this in a line are taken to be of one sort.
const MOST_FIELDS: usize = 8;
const MOST_KEYWORDS: usize = 10;
const LINE: u32 = 2;
/// For a column that holds numbers and words.
const MIXED: u32 = 8;

/// A line of a test, with what was read before it.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub line: &'a Line<'a>,
    pub measures: &'a [Option<i64>],
    /// In its list, from 1.
    pub position: i64,
}

pub struct Form {
    pub parts: Vec<Part>,
    /// The first id that it leaves unused.
    pub ids: Id,
    pub cost: u32,
}

/// The counts that these numbers could give, each with its cost.
pub fn counts(visible: &[Id]) -> Vec<(Count, u32)> {
    let near = &visible[visible.len().saturating_sub(7)..];
    let mut counts = Vec::new();
    for (index, &of) in near.iter().enumerate().rev() {
        let linear =
            [(1, 0, 1), (1, -1, 3), (1, 1, 4), (2, 0, 6), (3, 0, 8), (2, 1, 8), (2, -1, 8), (1, -2, 8), (1, 2, 8)];
        counts.extend(linear.map(|(times, plus, cost)| (Count::Linear { of, times, plus }, cost)));
        counts.extend([(Count::Pairs(of), 8), (Count::PowerOfTwo(of), 8), (Count::Product(of, of), 8)]);
        for &other in &near[..index] {
            counts.extend([(Count::Product(other, of), 8), (Count::Sum(other, of), 9)]);
        }
    }
    counts
}

/// `position` names the position in the list whose rows these lines are. `total` is the number of lines in all tests.
pub fn of(lines: &[Seen], visible: &[Id], position: Option<Id>, ids: Id, total: usize) -> Vec<Form> {
    let study = Study { lines, visible, position, skipped: 0 };
    let mut forms = Vec::from_iter(study.counted(ids));
    let fixed = study.fixed(ids);
    let chosen = position.and_then(|_| study.chosen(ids, fixed.is_some()));
    forms.extend(chosen.or(fixed));
    if forms.iter().all(|form| form.cost > LINE + MIXED) || position.is_none() {
        let share = (24 * lines.len() / total.max(1)) as u32;
        let free = study.free(ids);
        forms.push(Form { cost: free.cost + 12 + share, ..free });
    }
    forms.iter_mut().for_each(|form| form.parts.push(Part::Newline));
    forms
}

#[derive(Clone, Copy)]
struct Study<'a> {
    lines: &'a [Seen<'a>],
    visible: &'a [Id],
    position: Option<Id>,
    /// How many tokens of each line are laid out already.
    skipped: usize,
}

impl<'a> Study<'a> {
    fn tokens(&self) -> impl Iterator<Item = &'a [&'a str]> {
        self.lines.iter().map(|seen| &seen.line.tokens[self.skipped..])
    }

    /// The same number of tokens in each line.
    fn fixed(&self, ids: Id) -> Option<Form> {
        let width = self.tokens().next()?.len();
        self.tokens().all(|tokens| tokens.len() == width).then(|| match width {
            ..=MOST_FIELDS => self.form(width, None, 0, ids, LINE),
            _ => self.form(0, Some((Count::Fixed(width as i64), 1)), 0, ids, LINE + 2),
        })
    }

    /// A few tokens, then groups of tokens that an earlier number counts, and perhaps one more.
    fn counted(&self, ids: Id) -> Option<Form> {
        let shortest = self.tokens().map(<[_]>::len).min()?;
        let longest = self.tokens().map(<[_]>::len).max()?;
        let mut best: Option<Form> = None;
        let mut measures = vec![None; ids + 4];
        for (before, after) in [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1), (0, 1), (2, 1), (4, 0)] {
            let Some(most) = longest.checked_sub(before + after).filter(|_| shortest >= before + after) else {
                continue;
            };
            let visible: Vec<_> = self.visible.iter().copied().chain(ids..ids + before).collect();
            let mut counts = counts(&visible);
            counts.retain(|(count, _)| !matches!(count, Count::Linear { times: 2.., plus: 0, .. }));
            if let Some(position) = self.position {
                counts.extend([0, 1, -1].map(|plus| (Count::Linear { of: position, times: 1, plus }, 4)));
                counts.extend(
                    self.visible.iter().flat_map(|&of| [0, 1].map(|plus| (Count::Difference(of, position, plus), 6))),
                );
            }
            for (width, (count, cost)) in (1..=4).flat_map(|width| counts.iter().map(move |count| (width, count))) {
                let cost = LINE + cost - 1 + (width as u32 - 1) + 2 * after as u32;
                // Lines of one length are more simply fixed, unless a plain count says just that length.
                if most < 2 * width
                    || shortest == longest && cost > LINE
                    || best.as_ref().is_some_and(|best| best.cost <= cost)
                {
                    continue;
                }
                let fits = self.lines.iter().zip(self.tokens()).all(|(seen, tokens)| {
                    measures[..seen.measures.len()].copy_from_slice(seen.measures);
                    self.position.into_iter().for_each(|id| measures[id] = Some(seen.position));
                    (0..before).for_each(|index| measures[ids + index] = plain_integer(tokens[index]));
                    count.value(&measures).and_then(|rows| rows.checked_mul(width))
                        == Some(tokens.len() - before - after)
                });
                if fits {
                    best = Some(self.form(before, Some((count.clone(), width)), after, ids, cost));
                }
            }
        }
        best
    }

    /// A keyword that says what follows, as in a list of queries.
    fn chosen(&self, ids: Id, is_fixed: bool) -> Option<Form> {
        let mut groups: BTreeMap<&str, Vec<Seen>> = BTreeMap::new();
        for seen in self.lines {
            groups.entry(seen.line.tokens.first()?).or_default().push(*seen);
            if groups.len() > MOST_KEYWORDS {
                return None;
            }
        }
        let is_small = |word: &&str| plain_integer(word).is_none_or(|number| (0..=4).contains(&number));
        let is_plain_row =
            is_fixed && (self.lines.len() < 30 || self.tokens().any(|it| it.len() < 2) || !groups.keys().all(is_small));
        if groups.len() < 2 || self.lines.len() < 3 * groups.len() || is_plain_row {
            return None;
        }
        let mut arms = Vec::new();
        let mut next = ids + 1;
        let mut cost = if is_fixed { LINE } else { LINE + 4 };
        for (keyword, lines) in &groups {
            let arm = Study { lines, skipped: 1, ..*self };
            let form = arm.fixed(next).or_else(|| arm.counted(next))?;
            next = form.ids;
            cost += (form.cost - LINE).min(1);
            arms.push(((*keyword).to_owned(), form.parts));
        }
        Some(Form { parts: vec![Part::Choice { id: ids, arms }], ids: next, cost })
    }

    /// Any number of tokens, or else any text.
    fn free(&self, ids: Id) -> Form {
        let is_plain = |token: &&str| is_number(token) || token.chars().all(char::is_alphanumeric);
        let is_spaced = |seen: &Seen| seen.line.text.trim_end() == seen.line.tokens.join(" ");
        let are_numbers = self.tokens().flatten().all(|token| is_number(token));
        let are_words = self.tokens().flatten().all(is_plain) && self.lines.iter().all(is_spaced);
        let has_numbers = self.tokens().flatten().any(|token| is_number(token));
        for (before, width) in [(0, 1), (1, 1), (0, 2), (1, 2)] {
            let fits = self.tokens().all(|it| it.len() >= before && (it.len() - before) % width == 0);
            if fits && (are_numbers || are_words || has_numbers) {
                let form = self.form(before, Some((Count::Free, width)), 0, ids, LINE);
                if form.cost == LINE {
                    return form;
                }
            }
        }
        Form { parts: vec![Part::Text(ids)], ids: ids + 1, cost: LINE + 2 }
    }

    /// Tokens before and after a list whose rows have a width.
    fn form(&self, before: usize, list: Option<(Count, usize)>, after: usize, ids: Id, cost: u32) -> Form {
        let width = list.as_ref().map_or(0, |(_, width)| *width);
        let mut sorts = vec![[false; 2]; before + width + after];
        for tokens in self.tokens() {
            for (index, token) in tokens.iter().enumerate() {
                let column = match (index.checked_sub(before), (index + after).checked_sub(tokens.len())) {
                    (None, _) => index,
                    (_, Some(last)) => before + width + last,
                    (Some(inner), None) => before + inner % width,
                };
                sorts[column][usize::from(is_number(token))] = true;
            }
        }
        let mut parts: Vec<_> = (ids..ids + before).map(Part::Token).collect();
        let mut next = ids + before;
        if let Some((count, width)) = list {
            parts.push(Part::List { id: next, count, body: (next + 2..next + 2 + width).map(Part::Token).collect() });
            next += 2 + width;
        }
        parts.extend((next..next + after).map(Part::Token));
        Form { parts, ids: next + after, cost: cost + if sorts.contains(&[true; 2]) { MIXED } else { 0 } }
    }
}

fn is_number(token: &str) -> bool {
    token.ends_with(|last: char| last.is_ascii_digit()) && token.parse::<f64>().is_ok()
}
