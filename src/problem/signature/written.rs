//! A signature as an author writes it: in `problem.toml`, or on one line such as `long sum(int[] values)`.

use std::fmt;

use serde::Deserialize;

use super::{Parameter, Signature, Type};
use crate::error::{Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenSignature {
    name: String,
    parameters: Vec<WrittenParameter>,
    /// A type, or `void`.
    returns: String,
    in_place: Option<String>,
    #[serde(default)]
    constraints: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenParameter {
    name: String,
    #[serde(rename = "type")]
    kind: String,
}

impl WrittenSignature {
    /// `-> name` at the end of the line names the parameter that is changed in place. There is a constraint a line.
    pub fn from_line(line: &str, constraints: &str) -> Result<Self> {
        let (line, in_place) = line.split_once("->").map_or((line, None), |(line, name)| (line, Some(name.trim())));
        let line = line.trim().trim_end_matches(';').trim_end();
        let (head, list) = line.strip_suffix(')').and_then(|line| line.split_once('(')).ok_or_else(misshapen)?;
        let WrittenParameter { name, kind: returns } = typed_name(head)?;
        Ok(Self {
            name,
            parameters: list.split(',').map(typed_name).collect::<Result<_>>()?,
            returns,
            in_place: in_place.map(str::to_owned),
            constraints: constraints.lines().map(str::to_owned).collect(),
        })
    }

    pub fn read(&self) -> Result<Signature> {
        let parameter = |it: &WrittenParameter| Ok(Parameter { name: it.name.clone(), kind: read_type(&it.kind)? });
        let parameters = self.parameters.iter().map(parameter).collect::<Result<Vec<_>>>()?;
        let (returns, in_place) = match (self.returns.trim() == "void", &self.in_place) {
            (false, None) => (read_type(&self.returns)?, None),
            (false, Some(name)) => {
                return Err(Error::Invalid(format!("A function that changes “{name}” must be void.")));
            }
            (true, Some(name)) => {
                let named = parameters.iter().find(|parameter| parameter.name == *name);
                (named.ok_or_else(|| Error::Invalid(format!("“{name}” is not a parameter.")))?.kind, Some(name.clone()))
            }
            (true, None) => {
                let none = || Error::invalid("A void function needs an array, a list or a tree to change in place.");
                let Parameter { name, kind } = first_changeable(&parameters).ok_or_else(none)?;
                (*kind, Some(name.clone()))
            }
        };
        let constraints = self.constraints.iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty());
        let signature = Signature {
            in_place,
            constraints: constraints.collect(),
            ..Signature::new(&self.name, parameters, returns)
        };
        signature.check()?;
        Ok(signature)
    }
}

/// On one line, without its constraints.
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> =
            self.parameters.iter().map(|Parameter { name, kind }| format!("{kind} {name}")).collect();
        let call = format!("{}({})", self.name, parameters.join(", "));
        match &self.in_place {
            None => write!(out, "{} {call}", self.returns),
            Some(name) if first_changeable(&self.parameters).is_some_and(|first| first.name == *name) => {
                write!(out, "void {call}")
            }
            Some(name) => write!(out, "void {call} -> {name}"),
        }
    }
}

fn first_changeable(parameters: &[Parameter]) -> Option<&Parameter> {
    parameters.iter().find(|parameter| parameter.kind.depth() > 0)
}

fn typed_name(text: &str) -> Result<WrittenParameter> {
    let (kind, name) = text.trim().rsplit_once(char::is_whitespace).ok_or_else(misshapen)?;
    Ok(WrittenParameter { name: name.to_owned(), kind: kind.to_owned() })
}

/// Takes the stored names too, such as `int_array`.
fn read_type(text: &str) -> Result<Type> {
    let spelled = text.split_whitespace().collect::<String>().to_lowercase().replace("boolean", "bool");
    let written = Type::ALL.iter().copied().find(|kind| kind.to_string().eq_ignore_ascii_case(&spelled));
    written.or_else(|| serde_json::from_value(spelled.into()).ok()).ok_or_else(|| {
        Error::Invalid(format!(
            "“{}” is not a type. Use bool, int, long, double, char or string, any of them with [] or [][], ListNode \
             or TreeNode.",
            text.trim()
        ))
    })
}

fn misshapen() -> Error {
    Error::invalid("Write the signature with a type before each name, like this: long sum(int[] values, int count)")
}
