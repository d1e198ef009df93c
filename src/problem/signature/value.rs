//! An argument or a result.

use std::fmt;

/// A list or a tree is an array, and only a tree has `Null`, where its level order lacks a child.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Double(f64),
    Char(char),
    String(String),
    Null,
    Array(Vec<Value>),
}

impl Value {
    /// A scalar has none.
    pub fn elements(&self) -> &[Self] {
        match self {
            Self::Array(elements) => elements,
            _ => &[],
        }
    }
}

/// In LeetCode's notation.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(value) => write!(out, "{value}"),
            Self::Double(value) => write!(out, "{value:?}"),
            Self::Char(value) => write!(out, "{}", serde_json::Value::from(value.to_string())),
            Self::String(value) => write!(out, "{}", serde_json::Value::from(value.as_str())),
            Self::Null => out.write_str("null"),
            Self::Array(elements) => {
                out.write_str("[")?;
                for (i, element) in elements.iter().enumerate() {
                    write!(out, "{}{element}", if i == 0 { "" } else { ", " })?;
                }
                out.write_str("]")
            }
        }
    }
}

/// Drops the nulls that end a level order. None if a value in it has no parent.
pub(super) fn tree(mut level_order: Vec<Value>) -> Option<Value> {
    while level_order.pop_if(|last| *last == Value::Null).is_some() {}
    let mut places = 1usize;
    for node in &level_order {
        places = places.checked_sub(1)? + if *node == Value::Null { 0 } else { 2 };
    }
    Some(Value::Array(level_order))
}

/// Whether every language reads this character alike. Some split at other white space, and a C string ends at NUL.
pub(super) fn is_portable(symbol: char) -> bool {
    match symbol {
        '\0' | char::REPLACEMENT_CHARACTER => false,
        _ => symbol.is_ascii() || !(symbol.is_whitespace() || symbol.is_control()),
    }
}
