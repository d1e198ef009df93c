//! What a sweep's server reads and writes. A number is 32 bits, lowest byte first, and bytes follow their count.
//!
//! A request is, for each try: whether its input is new, the input if it is, the steps, the microseconds and the bytes
//! of output that it may take, and the choice of a change, which is empty for none. A reply is, for each: whether it
//! ended normally, its steps, its microseconds, its coverage if it made no change, and its output.

use std::time::Duration;

pub struct Try<'a> {
    pub input: &'a str,
    /// Its position among the sweeper's changes.
    pub change: Option<usize>,
    pub allowance: Allowance,
}

/// A step is a visit to a place that has changes. Counting them stops most endless loops long before a timer could.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: u32,
    pub time: Duration,
    pub output_bytes: u32,
}

#[derive(Clone, Default)]
pub struct Outcome {
    /// None unless it ended normally.
    pub output: Option<Vec<u8>>,
    pub steps: u32,
    pub time: Duration,
    /// A byte for each place.
    pub(super) coverage: Vec<u8>,
}

impl Outcome {
    /// Of a run that no change could alter.
    pub fn unreached(output: Vec<u8>) -> Self {
        Self { output: Some(output), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Request<'a> {
    pub bytes: Vec<u8>,
    input: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn add(&mut self, one: &Try<'a>, choice: &[u8]) {
        let is_new = self.input.replace(one.input) != Some(one.input);
        self.number(is_new.into());
        if is_new {
            self.counted(one.input.as_bytes());
        }
        let Allowance { steps, time, output_bytes } = one.allowance;
        [steps, time.as_micros() as u32, output_bytes].into_iter().for_each(|number| self.number(number));
        self.counted(choice);
    }

    fn number(&mut self, number: u32) {
        self.bytes.extend(number.to_le_bytes());
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.bytes.extend(bytes);
    }
}

/// As many as are whole.
pub fn outcomes(mut reply: &[u8]) -> impl Iterator<Item = Outcome> {
    fn number(rest: &mut &[u8]) -> Option<u32> {
        Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?))
    }
    fn counted(rest: &mut &[u8]) -> Option<Vec<u8>> {
        let count = number(rest)? as usize;
        rest.split_off(..count).map(<[u8]>::to_vec)
    }
    std::iter::from_fn(move || {
        let has_ended = number(&mut reply)? == 1;
        let steps = number(&mut reply)?;
        let time = Duration::from_micros(number(&mut reply)?.into());
        let coverage = counted(&mut reply)?;
        Some(Outcome { output: Some(counted(&mut reply)?).filter(|_| has_ended), steps, time, coverage })
    })
}
