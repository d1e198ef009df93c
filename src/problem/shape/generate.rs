//! Makes one input of a shape: afresh, or by changing a sample.

mod rows;
mod words;

use super::facts::Facts;
use super::layout::{Id, Kind, Node, Part, Row, find};
use super::letters::Taste;
use super::spread::Spread;
use super::{Hints, Shape};
use crate::game::rng::Rng;

const TRIES: i64 = 24;
const MOST_CASES: usize = 12;

pub struct Generator<'a> {
    shape: &'a Shape,
    /// The shape's, less those that are doubted this time.
    facts: Vec<Facts>,
    styles: Vec<Style>,
    size: usize,
    /// How many more tokens and letters there may be.
    room: usize,
    /// Every length is as near to the size as it may be.
    is_scaled: bool,
    measures: Vec<Option<i64>>,
    /// Those that later ones may echo.
    numbers: Vec<i64>,
    words: Vec<Vec<char>>,
    hints: Option<&'a Hints>,
    /// Grows while a row is drawn again for being like an earlier one.
    slack: i64,
    rng: &'a mut Rng,
}

/// How the values at one place are drawn throughout one case.
#[derive(Clone)]
struct Style {
    spread: Spread,
    is_length: bool,
    is_index: bool,
    counts_cases: bool,
    /// The chance in a hundred of a value like an earlier one.
    echo: usize,
    /// A decimal is a multiple of this.
    grain: i64,
    /// A length is up to this many halves of the size, so that graphs come both sparse and dense.
    halves: usize,
    /// Which keyword is the most common, and the chance in a hundred that it is taken outright.
    bias: (usize, usize),
    taste: Taste,
}

impl<'a> Generator<'a> {
    pub fn new(shape: &'a Shape, size: usize, doubt: usize, room: usize, rng: &'a mut Rng) -> Self {
        let mut facts = shape.facts.clone();
        for (facts, kind) in facts.iter_mut().zip(&shape.layout.kinds) {
            (facts.low, facts.high) = facts.blurred();
            facts.doubt(doubt, kind.unit(), rng);
        }
        let style = |id| Style {
            spread: Spread::Uniform,
            is_length: !shape.is_number(id) || shape.is_count(id) || shape.has_indices(id),
            is_index: shape.index_into(id).is_some(),
            counts_cases: shape.counts_cases(id),
            echo: 0,
            grain: 1,
            halves: 2,
            bias: (0, 0),
            taste: Taste::default(),
        };
        let styles = (0..facts.len()).map(style).collect();
        let measures = vec![None; facts.len()];
        Self {
            shape,
            facts,
            styles,
            size,
            room,
            is_scaled: false,
            measures,
            numbers: Vec::new(),
            words: Vec::new(),
            hints: None,
            slack: 0,
            rng,
        }
    }

    pub fn input(mut self, sample: Option<&Row>, hints: &'a Hints) -> Option<Row> {
        self.hints = Some(hints).filter(|hints| !hints.is_empty());
        self.restyle();
        self.whole(sample)
    }

    pub fn scaled(mut self) -> Option<Row> {
        self.is_scaled = true;
        let sizes = self.shape.size_ids();
        self.styles
            .iter_mut()
            .enumerate()
            .for_each(|(id, style)| style.is_length = sizes.contains(&id) || style.is_length);
        self.whole(None)
    }

    fn whole(mut self, sample: Option<&Row>) -> Option<Row> {
        let mut row = Vec::new();
        self.row(&self.shape.layout.parts, sample.map(|row| &row[..]), &mut row)?;
        row.iter_mut().for_each(|node| self.place_markers(&mut [node]));
        Some(row)
    }

    fn restyle(&mut self) {
        let rng = &mut *self.rng;
        let usual = Spread::pick(self.size as i64, rng);
        let letters = [1, 2, 2, 3, 3, 5, 99, 99][rng.below(8)];
        let letters_seed = rng.next_u64();
        for (id, style) in self.styles.iter_mut().enumerate() {
            style.spread = if rng.below(3) == 0 { Spread::pick(self.size as i64, rng) } else { usual };
            style.echo = [0, 0, 20, 50, 100][rng.below(if self.shape.is_number(id) { 4 } else { 5 })];
            let unit = self.shape.layout.kinds[id].unit();
            style.grain = [unit, unit / 2, unit / 10, 1][rng.below(4)].max(1);
            style.halves = [1, 2, 2, 2, 3, 4][rng.below(6)];
            style.bias = (rng.below(1 << 16), [0, 0, 50, 80][rng.below(4)]);
            // Places with one alphabet favour the same letters, so that their words match.
            let mut favourites: Vec<_> = self.facts[id].letters.alphabet.iter().copied().collect();
            Rng::new(letters_seed).shuffle(&mut favourites);
            favourites.truncate(letters);
            style.taste = Taste { favourites, mixes_classes: letters_seed.is_multiple_of(2) };
        }
        self.numbers.clear();
        self.words.clear();
    }

    /// Most of what `old` has is kept.
    fn row(&mut self, parts: &[Part], old: Option<&[Node]>, row: &mut Row) -> Option<()> {
        for part in parts {
            let (Part::Token(id) | Part::Text(id) | Part::List { id, .. } | Part::Choice { id, .. }) = *part else {
                continue;
            };
            let old_node = old.and_then(|old| find(old, id));
            let kept = old_node.filter(|_| self.rng.below(4) > 0);
            self.room = self.room.checked_sub(1)?;
            let node = match part {
                Part::Choice { arms, .. } => {
                    let arm = kept.map_or_else(|| self.keyword(id, arms.len()), |node| node.measure() as usize);
                    row.push(Node::Arm(id, arm));
                    self.row(&arms[arm].1, old, row)?;
                    continue;
                }
                Part::List { count, body, .. } => {
                    let len = if count.is_free() {
                        self.measure(id, kept)?.try_into().ok()?
                    } else {
                        count.value(&self.measures)?
                    };
                    self.measures[id] = Some(len as i64);
                    let old_rows = if let Some(Node::List(_, rows)) = old_node { &rows[..] } else { &[] };
                    Node::List(id, self.rows(id, len, body, old_rows)?)
                }
                _ if self.shape.layout.kinds[id] == Kind::Word => Node::Word(id, self.word(id, old_node)?),
                _ => Node::Number(id, self.measure(id, kept)?),
            };
            self.measures[id] = Some(node.measure());
            row.push(node);
        }
        Some(())
    }

    /// The range that is left by the measures before it.
    fn range(&self, id: Id) -> Option<(i64, i64)> {
        let Facts { mut low, mut high, ref gaps, parent, rises, falls, seen, .. } = self.facts[id];
        let is_later_row = parent.is_some_and(|list| self.measures[list + 1] > Some(1));
        if let Some(same) = self.measures[id].filter(|_| is_later_row && !rises && !falls && seen > 2) {
            (low, high) = (same, same);
        }
        for gap in gaps {
            let Some(other) = self.measures[gap.to] else { continue };
            let (least, most) = gap.bounds();
            if gap.is_constant() && low < high {
                return Some((other.saturating_add(gap.least), other.saturating_add(gap.least)));
            }
            low = least.map_or(low, |least| low.max(other.saturating_add(least)));
            high = most.map_or(high, |most| high.min(other.saturating_add(most)));
        }
        (low <= high).then_some((low, high))
    }

    /// A number, or the length of a word or a free list.
    fn measure(&mut self, id: Id, kept: Option<&Node>) -> Option<i64> {
        let (low, high) = self.range(id)?;
        let kept = kept.map(Node::measure);
        let mut draws = (0..TRIES).map(|tries| kept.filter(|_| tries == 0).ok_or(tries));
        let value = draws.find_map(|kept| {
            let value = kept.unwrap_or_else(|tries| self.draw(id, low, high, tries));
            let facts = &self.facts[id];
            let has_parity = low == high || if value % 2 == 0 { facts.is_even } else { facts.is_odd };
            let clashes = facts.gaps.iter().any(|gap| gap.is_never_zero() && self.measures[gap.to] == Some(value));
            ((low..=high).contains(&value) && has_parity && !clashes).then_some(value)
        })?;
        self.numbers.push(value);
        Some(value)
    }

    fn draw(&mut self, id: Id, low: i64, high: i64, tries: i64) -> i64 {
        let Style { spread, is_length, is_index, counts_cases, echo, grain, halves, .. } = self.styles[id];
        let slack = self.slack + tries / 2;
        let rng = &mut *self.rng;
        // A length is seldom hinted, since most of those are too long to show.
        if let Some(Hints { numbers, .. }) =
            self.hints.filter(|_| tries == 0 && rng.below(if is_length { 8 } else { 3 }) == 0)
            && !numbers.is_empty()
        {
            return numbers[rng.below(numbers.len())]
                .saturating_add(rng.between(-1, 2))
                .saturating_mul(self.shape.layout.kinds[id].unit());
        }
        if is_length && self.is_scaled {
            let size = if counts_cases { 1 } else { self.size as i64 };
            return (size.clamp(low, high) + rng.between(-slack, slack)).clamp(low, high);
        }
        // A number that only bounds others, such as the length of a road, may be large in a small input.
        if is_length && (self.shape.is_count(id) || !self.shape.is_number(id) || spread != Spread::Extreme) {
            let size = if counts_cases {
                MOST_CASES.min(100 / self.size) * rng.below(2)
            } else {
                (self.size * halves).div_ceil(2)
            } as i64;
            let top = high.min(size.max(low.saturating_add(size / 2)).saturating_add(slack)).max(low.max(1).min(high));
            return rng.between(low, top).max(rng.between(low, top));
        }
        if is_index && (spread != Spread::Edges || slack > 0) {
            return rng.between(low, high);
        }
        if rng.below(100) < echo && !self.numbers.is_empty() && tries == 0 {
            let [one, other] =
                [(); 2].map(|()| self.numbers[self.numbers.len() - 1 - rng.below(self.numbers.len().min(12))]);
            let likes = [
                one,
                one,
                one.saturating_add(1),
                one.saturating_sub(1),
                one.saturating_add(other),
                one.saturating_mul(2),
            ];
            return likes[rng.below(likes.len())];
        }
        let grain = if high.abs_diff(low) / 4 > grain as u64 { grain } else { 1 };
        spread.draw(low / grain, high / grain, slack, rng) * grain
    }
}
