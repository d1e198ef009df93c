//! The typed function that a problem asks for. Drivers and starter code are generated from it.
//!
//! Programs read and print its values as tokens (`stream`), and people as LeetCode writes them (`notation`).

pub mod constraints;
mod fit;
mod format;
mod kind;
mod notation;
mod stream;
#[cfg(test)]
mod tests;
mod typed;
mod value;
mod written;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::kind::{Scalar, Structure, Type};
pub use self::value::Value;
pub use self::written::WrittenSignature;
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
    /// The type of the result, even where that is a parameter.
    pub returns: Type,
    /// The parameter that holds the result after the call, where the function returns nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_place: Option<String>,
    /// As the author wrote them, such as `1 <= nums.length <= 10^5`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
}

impl Signature {
    pub fn new(name: &str, parameters: Vec<Parameter>, returns: Type) -> Self {
        Self { name: name.to_owned(), parameters, returns, in_place: None, constraints: Vec::new() }
    }

    /// The position of the parameter that is changed in place.
    pub fn changed(&self) -> Option<usize> {
        self.position(self.in_place.as_ref()?)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// Whether a parameter or the result has this type.
    pub fn uses(&self, kind: Type) -> bool {
        self.returns == kind || self.parameters.iter().any(|parameter| parameter.kind == kind)
    }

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
        if let Some(name) = &self.in_place {
            let kind = self.changed().map(|position| self.parameters[position].kind);
            if kind != Some(self.returns) || self.returns.structure() == Structure::Scalar {
                return Err(Error::Invalid(format!(
                    "“{name}” cannot be changed in place. Name a parameter that is an array, a list or a tree."
                )));
            }
        }
        self.parsed_constraints().map(drop).map_err(Error::Invalid)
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
