//! A function's signature as one line of text, such as `long sum(int[] values)`.

use crate::error::{Error, Result};
use crate::problem::signature::{Parameter, Signature, Type};

const MAX_PARAMETERS: usize = 8;
const MAX_NAME_CHARS: usize = 40;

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

/// Words that would break the starter code in one of the languages.
const RESERVED: &str = "and as assert async auto await bool boolean break byte case catch char class const continue \
    crate def default del delete do double dyn elif else enum except export extends extern false final finally float \
    fn for from function global goto if impl import in int interface is lambda let long loop main match mod move mut \
    namespace new not null operator or package pass private pub public raise ref return self short signed sizeof \
    static struct super switch template this throw trait true try type typeof union unsigned use using var void \
    where while with yield";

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
    if parameters.len() > MAX_PARAMETERS {
        return Err(Error::Invalid(format!("A function may have at most {MAX_PARAMETERS} parameters.")));
    }
    for (i, parameter) in parameters.iter().enumerate() {
        if parameters[..i].iter().any(|earlier| earlier.name == parameter.name) {
            return Err(Error::Invalid(format!("Two parameters are named “{}”.", parameter.name)));
        }
    }
    Ok(Some(Signature { name, parameters, returns }))
}

fn typed_name(text: &str) -> Result<Parameter> {
    let (kind, name) = text.trim().rsplit_once(char::is_whitespace).ok_or_else(misshapen)?;
    let spelled = kind.split_whitespace().collect::<String>().to_lowercase();
    let Some(&(_, kind)) = TYPES.iter().find(|(known, _)| *known == spelled) else {
        let known = TYPES[..TYPES.len() - 1].iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        return Err(Error::Invalid(format!("“{}” is not a type. Use one of {known}.", kind.trim())));
    };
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

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("sum(values)", "a type before each name"),
            ("float sum(int n)", "“float” is not a type"),
            ("int sum(int from)", "reserved"),
            ("int sum(int n, int n)", "Two parameters"),
            ("int sum(int n;exit)", "cannot be a name"),
        ] {
            assert!(read(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
