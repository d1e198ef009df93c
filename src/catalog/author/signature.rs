//! Which signatures an author may give a function.

use crate::error::{Error, Result};
use crate::problem::signature::Signature;

const MAX_PARAMETERS: usize = 8;
const MAX_NAME_CHARS: usize = 40;

/// Words that would break the starter code in one of the languages.
const RESERVED: &str = "and as assert async auto await bool boolean break byte case catch char class const continue \
    crate def default del delete do double dyn elif else enum except export extends extern false final finally float \
    fn for from function global goto if impl import in int interface is lambda let long loop main match mod move mut \
    namespace new not null operator or package pass private pub public raise ref return self short signed sizeof \
    static struct super switch template this throw trait true try type typeof union unsigned use using var void \
    where while with yield";

pub fn check(Signature { name, parameters, .. }: &Signature) -> Result<()> {
    check_name(name)?;
    parameters.iter().try_for_each(|parameter| check_name(&parameter.name))?;
    if parameters.len() > MAX_PARAMETERS {
        return Err(Error::Invalid(format!("A function may have at most {MAX_PARAMETERS} parameters.")));
    }
    for (i, parameter) in parameters.iter().enumerate() {
        if parameters[..i].iter().any(|earlier| earlier.name == parameter.name) {
            return Err(Error::Invalid(format!("Two parameters are named “{}”.", parameter.name)));
        }
    }
    Ok(())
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
