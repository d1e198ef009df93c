//! Drops the unused ends of an array that was declared for the largest input.

use super::Value;
use super::records::MAX_DEPTH;

/// A dimension up to this long is shown whole.
const SHORT: usize = 24;
const FEWEST: usize = 8;
const MARGIN: usize = 2;

/// Cuts all the values that one variable held to the same shape.
pub fn trim(values: &mut [Value]) {
    let mut used = [0; MAX_DEPTH];
    for value in values.iter() {
        mark(value, last_cell(value), &mut used);
    }
    values.iter_mut().for_each(|value| cut(value, &used));
}

/// Each value has its own filler, since a `memset` changes it.
fn last_cell(value: &Value) -> &Value {
    match value {
        Value::List { items, .. } => items.last().map_or(value, last_cell),
        _ => value,
    }
}

/// Raises each dimension's count to cover the cells that are not filler, and says whether there is any.
fn mark(value: &Value, filler: &Value, used: &mut [usize]) -> bool {
    let (Value::List { items, .. }, [count, deeper @ ..]) = (value, used) else { return value != filler };
    let mut is_used = false;
    for (index, item) in items.iter().enumerate() {
        if mark(item, filler, deeper) {
            *count = (index + 1).max(*count);
            is_used = true;
        }
    }
    is_used
}

fn cut(value: &mut Value, used: &[usize]) {
    let (Value::List { items, length }, [count, deeper @ ..]) = (value, used) else { return };
    if *length > SHORT {
        items.truncate((count + MARGIN).max(FEWEST));
    }
    items.iter_mut().for_each(|item| cut(item, deeper));
}
