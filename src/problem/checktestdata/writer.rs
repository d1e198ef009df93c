//! Makes up what a script asks for, favouring the values that break programs.

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Zero};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::Stop;
use super::budget::Budget;
use super::machine::{FloatFormat, Tape, Target};
use super::pattern::Pattern;
use super::syntax::Notation;
use super::value::Value;
use crate::game::rng::Rng;

const MAX_DECIMALS: usize = 100;
const DRAWS_FOR_A_NEW_VALUE: usize = 12;

/// Chosen once for an input, since a mistake often needs all its values to be of one kind.
struct Style {
    /// How far from zero a small value goes, and how many of a class's letters are used.
    spread: usize,
    /// Out of 8, the values that are at a bound, and those that are anywhere.
    at_bounds: usize,
    anywhere: usize,
    /// Whether an array in `UNIQUE` gets no value twice. A tuple's parts may repeat, so not always.
    avoids_repeats: bool,
}

pub struct Writer<'a> {
    pub text: Vec<u8>,
    rng: &'a mut Rng,
    size: usize,
    style: Style,
    /// How many more times `ISEOF` is false.
    until_end: usize,
    drawn: Vec<BigInt>,
}

impl<'a> Writer<'a> {
    pub fn new(rng: &'a mut Rng, size: usize) -> Self {
        let size = size.clamp(1, 1 << 30);
        let (at_bounds, anywhere) = [(0, 0), (0, 0), (0, 0), (1, 1), (1, 6), (7, 0)][rng.below(6)];
        let spread = [1, 2, size + 1, 2 * size + 8, 100][rng.below(5)];
        let style = Style { spread, at_bounds, anywhere, avoids_repeats: rng.flip() };
        let until_end = 1 + rng.below(size);
        Self { text: Vec::new(), rng, size, style, until_end, drawn: Vec::new() }
    }

    /// `unit` is what stands for 1, in a number that has decimals.
    fn choose(&mut self, [low, high]: &[BigInt; 2], unit: &BigInt, target: Option<Target>) -> Result<BigInt, Stop> {
        if low > high {
            return Err(Stop::Refused("the range is empty".into()));
        }
        if target.as_ref().is_some_and(|target| target.usage.is_count) {
            let most = BigInt::from(self.size.max(2));
            let top: BigInt = if *low >= most { low + 1 } else { self.size.into() };
            let top = top.clamp(low.clone(), high.clone());
            let bottom = low.clone().max(-most).min(top.clone());
            // The larger of two, since the caller also asks for the smaller sizes.
            return Ok(self.uniform(&bottom, &top).max(self.uniform(&bottom, &top)));
        }
        let mut number = self.draw(low, high, unit * self.style.spread);
        if let Some(target) = target.filter(|target| target.usage.is_in_unique && self.style.avoids_repeats) {
            for _ in 0..DRAWS_FOR_A_NEW_VALUE {
                if !(target.holds)(&Value::integer(number.clone())?) {
                    break;
                }
                number = self.draw(low, high, unit * (self.style.spread + 2 * self.size));
            }
        }
        self.drawn.push(number.clone());
        Ok(number)
    }

    fn draw(&mut self, low: &BigInt, high: &BigInt, spread: BigInt) -> BigInt {
        let within = |number: BigInt| number.clamp(low.clone(), high.clone());
        if !self.drawn.is_empty() && self.rng.below(8) == 0 {
            let earlier = &self.drawn[self.rng.below(self.drawn.len())];
            return within(earlier + [0, 0, -1, 1][self.rng.below(4)]);
        }
        let kind = self.rng.below(8);
        if kind < self.style.at_bounds {
            within([high, high, &(high - 1), low, &(low + 1)][self.rng.below(5)].clone())
        } else if kind < self.style.at_bounds + self.style.anywhere {
            self.uniform(low, high)
        } else {
            let least = within(BigInt::zero());
            self.uniform(&within(&least - &spread), &within(&least + &spread))
        }
    }

    fn uniform(&mut self, low: &BigInt, high: &BigInt) -> BigInt {
        let choices: BigInt = high - low + 1;
        let bits = (0..choices.bits() / 64 + 2).fold(BigInt::zero(), |bits, _| (bits << 64) + self.rng.next_u64());
        low + bits % choices
    }

    fn spell(&mut self, tree: &Hir, budget: &mut Budget) -> Result<(), Stop> {
        budget.spend(1)?;
        match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => {
                budget.spend(literal.0.len())?;
                self.text.extend(&literal.0);
            }
            HirKind::Class(class) => self.spell_one_of(class),
            HirKind::Repetition(repetition) => {
                let least = repetition.min as usize;
                let most = repetition.max.map_or(usize::MAX, |most| most as usize).min(self.size.max(least + 1));
                for _ in 0..least + self.rng.below(most - least + 1) {
                    self.spell(&repetition.sub, budget)?;
                }
            }
            HirKind::Capture(group) => self.spell(&group.sub, budget)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.spell(part, budget))?,
            HirKind::Alternation(choices) => {
                let chosen = self.rng.below(choices.len());
                self.spell(&choices[chosen], budget)?;
            }
        }
        Ok(())
    }

    fn spell_one_of(&mut self, class: &Class) {
        let class = match class {
            Class::Bytes(class) => Some(class.clone()),
            Class::Unicode(class) => class.to_byte_class(),
        };
        let ranges = class.iter().flat_map(|class| class.iter());
        let mut members: Vec<u8> = ranges.flat_map(|range| range.start()..=range.end()).collect();
        if members.iter().any(u8::is_ascii_graphic) {
            members.retain(|byte| (b' '..=b'~').contains(byte));
        }
        members.sort_by_key(|byte| (!byte.is_ascii_lowercase(), !byte.is_ascii_alphanumeric()));
        let used = if members.len() <= 4 { members.len() } else { members.len().min(self.style.spread + 1) };
        self.text.extend(members.get(self.rng.below(used.max(1))));
    }
}

impl Tape for Writer<'_> {
    const RETRIES: usize = 7;

    fn text(&mut self, text: &[u8]) -> Result<(), Stop> {
        self.text.extend(text);
        Ok(())
    }

    fn int(&mut self, [low, high]: &[Value; 2], target: Option<Target>) -> Result<Value, Stop> {
        let number = self.choose(&scaled_range(low, high, 0)?, &1.into(), target)?;
        self.text.extend(number.to_string().bytes());
        Value::integer(number)
    }

    fn float(&mut self, [low, high]: &[Value; 2], format: FloatFormat, target: Option<Target>) -> Result<Value, Stop> {
        let [least, most] = format.decimals.unwrap_or([0, 6]).map(|decimals| decimals.min(MAX_DECIMALS));
        let decimals = [least, least + 1, least + 2, most][self.rng.below(4)].min(most);
        let unit = BigInt::from(10).pow(decimals as u32);
        let scaled = self.choose(&scaled_range(low, high, decimals)?, &unit, target)?;
        let spelling = BigDecimal::new(scaled, decimals as i64).to_plain_string();
        self.text.extend(spelling.bytes());
        if format.notation == Notation::Scientific {
            self.text.extend(b"e0");
        }
        Value::number(&spelling, true)
    }

    fn regex(&mut self, pattern: &Pattern, budget: &mut Budget) -> Result<Option<Value>, Stop> {
        let start = self.text.len();
        self.spell(&pattern.tree, budget)?;
        Ok(Some(Value::text(&self.text[start..])))
    }

    fn end(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    fn is_at_end(&mut self) -> bool {
        let is_at_end = self.until_end == 0;
        self.until_end = self.until_end.saturating_sub(1);
        is_at_end
    }

    fn is_at_one_of(&mut self, _: &[u8]) -> bool {
        self.rng.flip()
    }

    fn position(&self) -> usize {
        self.text.len()
    }

    fn rewind(&mut self, position: usize) {
        self.text.truncate(position);
    }

    fn place(&self) -> String {
        format!("byte {}", self.text.len())
    }
}

/// The least and the greatest number in the range that have so many decimals, without their points.
fn scaled_range(low: &Value, high: &Value, decimals: usize) -> Result<[BigInt; 2], Stop> {
    let scaled = |bound: &Value, towards| {
        bound.as_decimal().map(|bound| bound.with_scale_round(decimals as i64, towards).into_bigint_and_scale().0)
    };
    Ok([scaled(low, RoundingMode::Ceiling)?, scaled(high, RoundingMode::Floor)?])
}
