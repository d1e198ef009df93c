//! Inputs drawn from a function's constraints. A stored test names a draw, so the same draw must always give the same
//! inputs: the search's generator, which is tuned freely, would not do.

use serde::{Deserialize, Serialize};

use super::Solver;
use super::drawer::Drawer;
use crate::game::rng::Rng;
use crate::problem::oracle::Input;
use crate::problem::signature::constraints::{Bound, Domain};
use crate::problem::signature::{Parameter, Scalar, Signature};
use crate::problem::{Test, TestData};
use crate::text::{counted, grouped};

const MAX_CASES: usize = 250;
pub const MAX_ELEMENTS: i64 = 1_000_000;
const MAX_DRAWN_BYTES: usize = 64 << 20;
const MAX_ATTEMPTS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draw {
    /// The longest length. With none, all is as large as the constraints allow.
    pub size: Option<usize>,
    pub cases: usize,
    pub values: Values,
    /// Beside the function's own.
    pub constraints: Vec<String>,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// From the whole range in a case of the largest size, and otherwise from ranges of several widths.
    #[default]
    Mixed,
    /// Only those nearest to zero.
    Small,
    /// At the ends of the range, where sums overflow.
    Extreme,
    Rising,
}

impl Default for Draw {
    fn default() -> Self {
        Self { size: None, cases: 1, values: Values::Mixed, constraints: Vec::new(), seed: 0 }
    }
}

impl Draw {
    pub fn of(size: usize, cases: usize, values: Values, seed: u64) -> Self {
        Self { size: Some(size), cases, values, constraints: Vec::new(), seed }
    }

    /// The hidden tests that every recurrence gets, in two parts: an author's own go between them.
    pub fn standard() -> [Vec<Test>; 2] {
        let small = [("tiny", 3, 40), ("small", 6, 40), ("short", 10, 40), ("medium", 25, 20)];
        let small = small.map(|(name, size, cases)| Self::of(size, cases, Values::Mixed, size as u64).test(name));
        let largest = [
            ("largest-random", Values::Mixed),
            ("largest-small-values", Values::Small),
            ("largest-extreme-values", Values::Extreme),
            ("largest-rising", Values::Rising),
        ];
        let largest = largest.map(|(name, values)| Self { values, seed: values as u64, ..Self::default() }.test(name));
        [small.into(), largest.into()]
    }

    pub fn test(self, name: &str) -> Test {
        Test::hidden(name, TestData::Drawn(self))
    }

    pub fn description(&self) -> String {
        let size = self.size.map_or("the largest size".into(), |size| format!("size {size} at most"));
        let further = self.constraints.iter().map(|line| format!(", {line}")).collect::<String>();
        format!("{} of {size}{further}.", counted(self.cases, "case"))
    }

    /// The function with this draw's constraints too. The error is a sentence.
    pub fn narrowed(&self, signature: &Signature) -> Result<Signature, String> {
        if !(1..=MAX_CASES).contains(&self.cases) || self.size.is_none() && self.cases > 10 {
            return Err(format!("A draw has 1 to {MAX_CASES} cases, or up to 10 of the largest size."));
        }
        let constraints = [&signature.constraints[..], &self.constraints].concat();
        let narrowed = Signature { constraints, ..signature.clone() };
        narrowed.parsed_constraints().map(|_| narrowed)
    }
}

pub fn check_bounded(signature: &Signature, domains: &[Domain]) -> Result<(), String> {
    for (Parameter { name, kind }, domain) in signature.parameters.iter().zip(domains) {
        let longest = domain.lengths.iter().map(|bounds| fixed(&bounds.most).min());
        let Some(elements) = longest.into_iter().try_fold(1i64, |all, most| Some(all.saturating_mul(most?.max(1))))
        else {
            return Err(format!(
                "The constraints must bound each length in “{name}”, as in “1 <= {name}.length <= 100”."
            ));
        };
        let is_bounded = fixed(&domain.values.least).next().is_some() && fixed(&domain.values.most).next().is_some();
        if elements > MAX_ELEMENTS {
            return Err(format!("“{name}” may hold at most {} values.", grouped(MAX_ELEMENTS.into())));
        } else if matches!(kind.scalar(), Scalar::Int | Scalar::Long) && !is_bounded && domain.columns.is_empty() {
            return Err(format!("The constraints must bound the values of “{name}” from below and above."));
        } else if matches!(kind.scalar(), Scalar::Char | Scalar::String)
            && domain.alphabet.as_ref().is_none_or(Vec::is_empty)
        {
            return Err(format!(
                "The constraints must give an alphabet, as in “{name} consists of lowercase letters”."
            ));
        }
    }
    Ok(())
}

fn fixed(bounds: &[Bound]) -> impl Iterator<Item = i64> {
    bounds.iter().filter_map(|bound| if let Bound::Int(number) = bound { Some(*number) } else { None })
}

impl Solver {
    /// The error is a sentence.
    pub fn draw(&self, draw: &Draw) -> Result<Vec<Input>, String> {
        let signature = draw.narrowed(&self.signature)?;
        let constraints = signature.parsed_constraints()?;
        let domains = constraints.domains(&signature);
        let rng = &mut Rng::new(draw.seed);
        let mut case = || {
            let mut breach = String::new();
            for attempt in 0..MAX_ATTEMPTS {
                let values = Drawer::new(draw, attempt, rng).call(&signature, &domains);
                match constraints.check(&signature, &values) {
                    Ok(()) => return Ok(self.input_of(values)),
                    Err(cause) => breach = cause,
                }
            }
            Err(format!("No input could be drawn from the constraints. The last {breach}."))
        };
        let mut room = MAX_DRAWN_BYTES;
        let within_room = |_| {
            let input = case()?;
            let too_large = || format!("A draw may give at most {} MiB of input.", MAX_DRAWN_BYTES >> 20);
            room = room.checked_sub(input.text().len()).ok_or_else(too_large)?;
            Ok(input)
        };
        (0..draw.cases).map(within_room).collect()
    }
}
