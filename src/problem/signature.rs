//! The typed function that a problem asks for. Drivers and starter code are generated from it.
//!
//! An input is the number of cases, then each case's arguments in order: a scalar is one token, and an array is its
//! length followed by its elements. An output is one result a line, written the same way.

mod fit;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};

const MAX_PARAMETERS: usize = 8;
const MAX_NAME_CHARS: usize = 40;

/// Words that would break the starter code in one of the languages.
const RESERVED: &str = "and as assert async auto await bool boolean break byte case catch char class const continue \
    crate def default del delete do double dyn elif else enum except export extends extern false final finally float \
    fn for from function global goto if impl import in int interface is lambda let long loop main match mod move mut \
    namespace new not null operator or package pass private pub public raise ref return self short signed sizeof \
    static struct super switch template this throw trait true try type typeof union unsigned use using var void \
    where while with yield";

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

impl Type {
    /// The type of its elements, or itself, and whether it is an array.
    pub fn element(self) -> (Self, bool) {
        match self {
            Self::IntArray => (Self::Int, true),
            Self::LongArray => (Self::Long, true),
            Self::StringArray => (Self::String, true),
            scalar => (scalar, false),
        }
    }
}

impl Signature {
    /// The names are pasted into every language's driver and starter code.
    pub fn check(&self) -> Result<()> {
        check_name(&self.name)?;
        if !(1..=MAX_PARAMETERS).contains(&self.parameters.len()) {
            return Err(Error::Invalid(format!("A function must have 1 to {MAX_PARAMETERS} parameters.")));
        }
        for (i, Parameter { name, .. }) in self.parameters.iter().enumerate() {
            check_name(name)?;
            if self.parameters[..i].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::Invalid(format!("Two parameters are named “{name}”.")));
            }
        }
        Ok(())
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|symbol| symbol.is_ascii_alphanumeric());
    if !is_plain || name.len() > MAX_NAME_CHARS {
        return Err(Error::Invalid(format!(
            "“{name}” cannot be a name. Use camelCase, with up to {MAX_NAME_CHARS} letters and digits."
        )));
    }
    if RESERVED.split(' ').any(|word| word == name) {
        return Err(Error::Invalid(format!("“{name}” is a reserved word in one of the languages. Choose another.")));
    }
    Ok(())
}
