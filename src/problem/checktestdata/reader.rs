//! Holds an input to what a script asks for.

use super::Stop;
use super::budget::Budget;
use super::machine::{FloatFormat, Tape, Target};
use super::pattern::{Pattern, Visits};
use super::syntax::Notation;
use super::value::Value;

pub struct Reader<'a> {
    input: &'a [u8],
    at: usize,
    visits: Visits,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0, visits: Visits::default() }
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    fn expected(&self, wanted: &str) -> Stop {
        let rest = self.rest();
        let word = rest.iter().take(20).take_while(|byte| !byte.is_ascii_whitespace()).count();
        let found = rest.get(..word.max(1)).map_or("the end of the input".into(), described);
        Stop::Refused(format!("expected {wanted}, but found {found}"))
    }

    /// Takes the number that is spelled in the next `length` bytes.
    fn number(&mut self, length: usize, is_float: bool, [low, high]: &[Value; 2]) -> Result<Value, Stop> {
        let number = Value::number(&String::from_utf8_lossy(&self.rest()[..length]), is_float)?;
        if number.compare(low)?.is_lt() || number.compare(high)?.is_gt() {
            return Err(Stop::Refused(format!("{number} is not from {low} to {high}")));
        }
        self.at += length;
        Ok(number)
    }
}

impl Tape for Reader<'_> {
    const RETRIES: usize = 0;

    fn text(&mut self, text: &[u8]) -> Result<(), Stop> {
        if !self.rest().starts_with(text) {
            return Err(self.expected(&described(text)));
        }
        self.at += text.len();
        Ok(())
    }

    fn int(&mut self, range: &[Value; 2], _: Option<Target>) -> Result<Value, Stop> {
        let rest = self.rest();
        let sign = usize::from(rest.starts_with(b"-"));
        let digits = whole_digits(&rest[sign..]).filter(|_| !rest.starts_with(b"-0"));
        self.number(sign + digits.ok_or_else(|| self.expected("an integer"))?, false, range)
    }

    fn float(&mut self, range: &[Value; 2], format: FloatFormat, _: Option<Target>) -> Result<Value, Stop> {
        let wanted = || {
            let notation = if format.notation == Notation::Scientific { " in scientific notation" } else { "" };
            let decimals = format.decimals.map(|[least, most]| format!(" with {least} to {most} decimals"));
            self.expected(&format!("a number{notation}{}", decimals.unwrap_or_default()))
        };
        self.number(float_length(self.rest(), &format).ok_or_else(wanted)?, true, range)
    }

    fn regex(&mut self, pattern: &Pattern, budget: &mut Budget) -> Result<Option<Value>, Stop> {
        let rest = self.rest();
        let length = pattern.longest(rest, &mut self.visits, budget)?;
        self.at += length.unwrap_or(0);
        Ok(length.map(|length| Value::text(&rest[..length])))
    }

    fn end(&mut self) -> Result<(), Stop> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the input")) }
    }

    fn is_at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    fn is_at_one_of(&mut self, bytes: &[u8]) -> bool {
        self.rest().first().is_some_and(|next| bytes.contains(next))
    }

    fn position(&self) -> usize {
        self.at
    }

    fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    fn place(&self) -> String {
        let lines = self.input[..self.at].split(|byte| *byte == b'\n');
        format!("line {}, column {}", lines.clone().count(), lines.clone().next_back().map_or(0, <[u8]>::len) + 1)
    }
}

fn described(text: &[u8]) -> String {
    match text {
        b" " => "a space".into(),
        b"\n" => "a line break".into(),
        _ => Value::text(text).to_string(),
    }
}

fn digits(text: &[u8]) -> Option<usize> {
    Some(text.iter().take_while(|byte| byte.is_ascii_digit()).count()).filter(|count| *count > 0)
}

/// With no leading zero.
fn whole_digits(text: &[u8]) -> Option<usize> {
    digits(text).filter(|count| *count == 1 || text[0] != b'0')
}

fn float_length(text: &[u8], format: &FloatFormat) -> Option<usize> {
    let sign = usize::from(text.starts_with(b"-"));
    let whole = whole_digits(&text[sign..])?;
    let mut length = sign + whole;
    let mut decimals = 0;
    if text.get(length) == Some(&b'.') {
        decimals = digits(&text[length + 1..])?;
        length += 1 + decimals;
    }
    let has_exponent = format.notation != Notation::Fixed && matches!(text.get(length), Some(b'e' | b'E'));
    if has_exponent {
        length += 1 + usize::from(matches!(text.get(length + 1), Some(b'+' | b'-')));
        length += whole_digits(&text[length..])?;
    }
    let is_normalised = whole == 1 && text[sign] != b'0' && decimals > 0;
    let fits = |[least, most]: [usize; 2]| (least..=most).contains(&decimals) && (is_normalised || !has_exponent);
    ((has_exponent || format.notation != Notation::Scientific) && format.decimals.is_none_or(fits)).then_some(length)
}
