//! The types of a function's parameters and results.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Bool,
    /// 32 bits.
    Int,
    /// 64 bits.
    Long,
    Double,
    /// One ASCII character.
    Char,
    String,
    BoolArray,
    IntArray,
    LongArray,
    DoubleArray,
    CharArray,
    StringArray,
    /// A grid is an array of arrays, whose lengths may differ.
    BoolGrid,
    IntGrid,
    LongGrid,
    DoubleGrid,
    CharGrid,
    StringGrid,
    /// A singly linked list of ints.
    ListNode,
    /// A binary tree of ints.
    TreeNode,
}

/// What a type is made of. Drivers list their names for these in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Long,
    Double,
    Char,
    String,
}

/// How a type holds its scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Scalar,
    Array,
    Grid,
    List,
    Tree,
}

impl Type {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bool | Self::BoolArray | Self::BoolGrid => Scalar::Bool,
            Self::Int | Self::IntArray | Self::IntGrid | Self::ListNode | Self::TreeNode => Scalar::Int,
            Self::Long | Self::LongArray | Self::LongGrid => Scalar::Long,
            Self::Double | Self::DoubleArray | Self::DoubleGrid => Scalar::Double,
            Self::Char | Self::CharArray | Self::CharGrid => Scalar::Char,
            Self::String | Self::StringArray | Self::StringGrid => Scalar::String,
        }
    }

    pub fn structure(self) -> Structure {
        match self {
            Self::Bool | Self::Int | Self::Long | Self::Double | Self::Char | Self::String => Structure::Scalar,
            Self::BoolArray
            | Self::IntArray
            | Self::LongArray
            | Self::DoubleArray
            | Self::CharArray
            | Self::StringArray => Structure::Array,
            Self::BoolGrid | Self::IntGrid | Self::LongGrid | Self::DoubleGrid | Self::CharGrid | Self::StringGrid => {
                Structure::Grid
            }
            Self::ListNode => Structure::List,
            Self::TreeNode => Structure::Tree,
        }
    }

    /// How many [`super::Value::Array`]s lie around a scalar.
    pub fn depth(self) -> usize {
        match self.structure() {
            Structure::Scalar => 0,
            Structure::Array | Structure::List | Structure::Tree => 1,
            Structure::Grid => 2,
        }
    }

    pub fn has_nodes(self) -> bool {
        matches!(self, Self::ListNode | Self::TreeNode)
    }
}

/// As an author writes it, such as `int[][]`.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.has_nodes() {
            return write!(out, "{self:?}");
        }
        write!(out, "{}{}", format!("{:?}", self.scalar()).to_lowercase(), "[]".repeat(self.depth()))
    }
}
