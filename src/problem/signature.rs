//! The typed function that a problem asks for. Drivers and starter code are generated from it.
//!
//! An input is the number of cases, then each case's arguments in order: a scalar is one token, and an array is its
//! length followed by its elements. An output is one result a line, written the same way.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Signature {
    /// In camelCase. Its snake_case form is accepted too.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Bool,
    /// 32 bits.
    Int,
    /// 64 bits.
    Long,
    Double,
    /// One token, with no white space.
    String,
    IntArray,
    LongArray,
    StringArray,
}
