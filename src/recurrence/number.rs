//! Exact arithmetic with infinities. An error's words follow the name of a cell.

use super::syntax::{Operator, Relation, Unary};

/// Its negative is the other infinity.
pub const INFINITY: i128 = i128::MAX;
pub const LARGEST: i128 = 10i128.pow(36);
/// A shift by this much passes [`LARGEST`].
const WIDEST_SHIFT: i128 = 120;

const TOO_LARGE: &str = "makes a number above 10^36. Does it need a modulus?";
const UNDEFINED: &str = "does arithmetic on infinity that has no result, such as inf - inf";

pub fn shown(number: i128) -> String {
    let size = if is_infinite(number) { "∞".into() } else { number.abs().to_string() };
    if number < 0 { format!("−{size}") } else { size }
}

pub fn is_infinite(number: i128) -> bool {
    number == INFINITY || number == -INFINITY
}

pub fn unary(unary: Unary, operand: i128) -> Result<i128, &'static str> {
    match unary {
        Unary::Negate => Ok(-operand),
        Unary::Not => Ok((operand == 0).into()),
        Unary::Abs => Ok(operand.abs()),
        _ if is_infinite(operand) => Err(UNDEFINED),
        Unary::Complement => Ok(!operand),
        Unary::SquareRoot => operand.checked_isqrt().ok_or("takes the square root of a negative number"),
        Unary::Popcount if operand < 0 => Err("counts the bits of a negative number"),
        Unary::Popcount => Ok(operand.count_ones().into()),
    }
}

pub fn binary(operator: Operator, left: i128, right: i128) -> Result<i128, &'static str> {
    if is_infinite(left) || is_infinite(right) {
        return infinite(operator, left, right);
    }
    let exact = match operator {
        Operator::Add => Some(left + right),
        Operator::Subtract => Some(left - right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide | Operator::Remainder if right == 0 => return Err("divides by zero"),
        Operator::Divide => Some((left - remainder(left, right)) / right),
        Operator::Remainder => Some(remainder(left, right)),
        Operator::Or => Some((left != 0 || right != 0).into()),
        Operator::And => Some((left != 0 && right != 0).into()),
        Operator::BitOr => Some(left | right),
        Operator::Xor => Some(left ^ right),
        Operator::BitAnd => Some(left & right),
        Operator::ShiftLeft | Operator::ShiftRight if right < 0 => return Err("shifts by a negative number"),
        Operator::ShiftLeft => left.checked_mul(1 << right.min(WIDEST_SHIFT)),
        Operator::ShiftRight => Some(left >> right.min(WIDEST_SHIFT)),
        Operator::Power if right < 0 => return Err("raises a number to a negative power"),
        Operator::Power => u32::try_from(right).ok().and_then(|right| left.checked_pow(right)),
    };
    match exact {
        Some(number) if number.unsigned_abs() <= LARGEST as u128 => Ok(number),
        _ => Err(TOO_LARGE),
    }
}

/// It has the sign of the divisor.
fn remainder(left: i128, right: i128) -> i128 {
    let rest = left % right;
    if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest }
}

fn infinite(operator: Operator, left: i128, right: i128) -> Result<i128, &'static str> {
    match operator {
        Operator::Subtract => infinite(Operator::Add, left, -right),
        Operator::Add if left != -right => Ok(if is_infinite(left) { left } else { right }),
        Operator::Multiply if left != 0 && right != 0 => Ok(left.signum() * right.signum() * INFINITY),
        Operator::Divide if !is_infinite(right) && right != 0 => Ok(left * right.signum()),
        _ => Err(UNDEFINED),
    }
}

pub fn holds(relation: Relation, left: i128, right: i128) -> bool {
    match relation {
        Relation::Equal => left == right,
        Relation::Unequal => left != right,
        Relation::Below => left < right,
        Relation::AtMost => left <= right,
        Relation::Above => left > right,
        Relation::AtLeast => left >= right,
    }
}
