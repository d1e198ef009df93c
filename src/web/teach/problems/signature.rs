//! A function's signature as one line of text, such as `long sum(int[] values)`.

use crate::error::{Error, Result};
use crate::problem::signature::{Parameter, Signature, Type};

/// The first name of each type is the one that is written.
const TYPES: [(&str, Type); 9] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("long", Type::Long),
    ("double", Type::Double),
    ("string", Type::String),
    ("int[]", Type::IntArray),
    ("long[]", Type::LongArray),
    ("string[]", Type::StringArray),
    ("boolean", Type::Bool),
];

pub fn write(signature: &Signature) -> String {
    let name_of = |kind| TYPES.iter().find(|(_, known)| *known == kind).map_or("", |(name, _)| name);
    let parameters = signature.parameters.iter().map(|each| format!("{} {}", name_of(each.kind), each.name));
    format!("{} {}({})", name_of(signature.returns), signature.name, parameters.collect::<Vec<_>>().join(", "))
}

/// Blank text is no signature.
pub fn read(typed: &str) -> Result<Option<Signature>> {
    let text = typed.trim().trim_end_matches(';').trim_end();
    if text.is_empty() {
        return Ok(None);
    }
    let (head, list) = text.strip_suffix(')').and_then(|text| text.split_once('(')).ok_or_else(misshapen)?;
    let Parameter { name, kind: returns } = typed_name(head)?;
    let parameters = list.split(',').map(typed_name).collect::<Result<Vec<_>>>()?;
    Ok(Some(Signature { name, parameters, returns }))
}

fn typed_name(text: &str) -> Result<Parameter> {
    let (kind, name) = text.trim().rsplit_once(char::is_whitespace).ok_or_else(misshapen)?;
    let spelled = kind.split_whitespace().collect::<String>().to_lowercase();
    let Some(&(_, kind)) = TYPES.iter().find(|(known, _)| *known == spelled) else {
        let known = TYPES[..TYPES.len() - 1].iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        return Err(Error::Invalid(format!("“{}” is not a type. Use one of {known}.", kind.trim())));
    };
    Ok(Parameter { name: name.to_owned(), kind })
}

fn misshapen() -> Error {
    Error::invalid("Write the signature with a type before each name, like this: long sum(int[] values, int count)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_is_read_loosely_and_written_plainly() {
        let signature = read(" boolean isIn (String [] words,long k); ").unwrap().unwrap();
        assert_eq!(write(&signature), "bool isIn(string[] words, long k)");
    }
}
