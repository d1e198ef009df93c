//! A script's values, and exact arithmetic on them.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, One, ToPrimitive, Zero};

use super::Stop;
use super::budget::Budget;

const MAX_DIGITS: usize = 20_000;
const TOO_LONG: Stop = Stop::OverLimit("needs a number of more than 20,000 digits");

#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    /// An integer that no `Int` can hold.
    Big(Arc<BigInt>),
    Float(Arc<BigDecimal>),
    Text(Arc<Vec<u8>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Value {
    pub fn text(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Text(Arc::new(bytes.into()))
    }

    /// From what is known to be a number's spelling.
    pub fn number(spelling: &str, is_float: bool) -> Result<Self, Stop> {
        if spelling.len() > MAX_DIGITS {
            return Err(TOO_LONG);
        }
        match spelling.parse() {
            Ok(small) if !is_float => Ok(Self::Int(small)),
            _ if is_float => Self::float(spelling.parse().map_err(|_| TOO_LONG)?),
            _ => Self::integer(spelling.parse().map_err(|_| TOO_LONG)?),
        }
    }

    pub fn integer(number: BigInt) -> Result<Self, Stop> {
        number.to_i64().map_or_else(|| Self::Big(Arc::new(number)), Self::Int).within_limit()
    }

    fn float(number: BigDecimal) -> Result<Self, Stop> {
        Self::Float(Arc::new(number)).within_limit()
    }

    fn within_limit(self) -> Result<Self, Stop> {
        if self.size() > MAX_DIGITS { Err(TOO_LONG) } else { Ok(self) }
    }

    /// About how many digits or bytes it holds outside itself.
    pub fn size(&self) -> usize {
        let digits = |number: &BigInt| number.bits() as usize * 3 / 10 + 1;
        match self {
            Self::Int(_) => 0,
            Self::Big(number) => digits(number),
            Self::Float(number) => {
                let (significand, scale) = number.as_bigint_and_scale();
                digits(&significand).max(scale.unsigned_abs() as usize)
            }
            Self::Text(bytes) => bytes.len(),
        }
    }

    /// The steps for one operation on it.
    pub fn cost(&self) -> usize {
        match self {
            Self::Int(_) => 1,
            Self::Text(bytes) => 1 + bytes.len() / 64,
            _ => 8 + (self.size() / 50).pow(2),
        }
    }

    pub fn as_text(&self) -> Result<&[u8], Stop> {
        match self {
            Self::Text(bytes) => Ok(bytes),
            _ => Err(Stop::Refused(format!("the script has {self} where it needs a string"))),
        }
    }

    pub fn as_integer(&self) -> Result<BigInt, Stop> {
        match self {
            Self::Int(number) => Ok((*number).into()),
            Self::Big(number) => Ok((**number).clone()),
            _ => Err(Stop::Refused(format!("the script has {self} where it needs an integer"))),
        }
    }

    pub fn as_small(&self) -> Result<i64, Stop> {
        match self {
            Self::Int(number) => Ok(*number),
            _ => self.as_integer().and(Err(Stop::OverLimit("needs a count or an index of more than 64 bits"))),
        }
    }

    pub fn as_count(&self) -> Result<usize, Stop> {
        let negative = |_| Stop::Refused(format!("the script has {self} where it needs a count"));
        self.as_small()?.try_into().map_err(negative)
    }

    pub fn as_decimal(&self) -> Result<BigDecimal, Stop> {
        match self {
            Self::Float(number) => Ok((**number).clone()),
            Self::Text(_) => Err(Stop::Refused(format!("the script has {self} where it needs a number"))),
            _ => self.as_integer().map(Into::into),
        }
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, Stop> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Ok(left.cmp(right)),
            (Self::Text(left), Self::Text(right)) => Ok(left.cmp(right)),
            _ => Ok(self.as_decimal()?.cmp(&other.as_decimal()?)),
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self, budget: &mut Budget) -> Result<Self, Stop> {
        if let (Self::Int(left), Self::Int(right)) = (self, other)
            && let Some(result) = small(*left, operator, *right)
        {
            return Ok(Self::Int(result));
        }
        budget.spend(self.cost() + other.cost())?;
        let is_float = matches!(self, Self::Float(_)) || matches!(other, Self::Float(_));
        match operator {
            Operator::Divide | Operator::Remainder if other.as_decimal()?.is_zero() => {
                Err(Stop::Refused("the script divides by zero".into()))
            }
            Operator::Power => self.power(other.as_count()?, budget),
            Operator::Remainder => Self::integer(self.as_integer()? % other.as_integer()?),
            Operator::Add if is_float => Self::float(self.as_decimal()? + other.as_decimal()?),
            Operator::Subtract if is_float => Self::float(self.as_decimal()? - other.as_decimal()?),
            Operator::Multiply if is_float => Self::float(self.as_decimal()? * other.as_decimal()?),
            Operator::Divide if is_float => {
                // It finds a hundred digits one by one, after shifting by as many as the divisor has.
                budget.spend((100 + other.size()) * (10 + other.size() / 50))?;
                Self::float(self.as_decimal()? / other.as_decimal()?)
            }
            Operator::Add => Self::integer(self.as_integer()? + other.as_integer()?),
            Operator::Subtract => Self::integer(self.as_integer()? - other.as_integer()?),
            Operator::Multiply => Self::integer(self.as_integer()? * other.as_integer()?),
            Operator::Divide => Self::integer(self.as_integer()? / other.as_integer()?),
        }
    }

    /// By squaring, so that the limit on digits stops it early.
    fn power(&self, exponent: usize, budget: &mut Budget) -> Result<Self, Stop> {
        let mut result = if matches!(self, Self::Float(_)) { Self::float(BigDecimal::one())? } else { Self::Int(1) };
        for bit in (0..usize::BITS - exponent.leading_zeros()).rev() {
            result = result.apply(Operator::Multiply, &result, budget)?;
            if exponent >> bit & 1 == 1 {
                result = result.apply(Operator::Multiply, self, budget)?;
            }
        }
        Ok(result)
    }
}

fn small(left: i64, operator: Operator, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::Power => left.checked_pow(right.try_into().ok()?),
    }
}

/// For sorting. Numbers come before strings.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let is_text = |value: &Self| matches!(value, Self::Text(_));
        is_text(self).cmp(&is_text(other)).then_with(|| self.compare(other).unwrap_or(Ordering::Equal))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// For messages, so it is short.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 40;
        match self {
            Self::Text(bytes) if bytes.len() > SHOWN => write!(out, "\"{}…\"", bytes[..SHOWN].escape_ascii()),
            Self::Text(bytes) => write!(out, "\"{}\"", bytes.escape_ascii()),
            _ if self.size() > SHOWN => out.write_str("a long number"),
            Self::Int(number) => number.fmt(out),
            Self::Big(number) => number.fmt(out),
            Self::Float(number) => number.fmt(out),
        }
    }
}
