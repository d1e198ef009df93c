//! A problem's name in addresses and file names.

use crate::error::{Error, Result};

pub const MAX_CHARS: usize = 60;
/// `/admin/problems/new` is the form for a new problem.
const RESERVED: &str = "new";

pub fn check(slug: &str) -> Result<()> {
    let is_plain = slug.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    if is_plain && (1..=MAX_CHARS).contains(&slug.len()) && !slug.starts_with('-') && slug != RESERVED {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "“{slug}” cannot be a problem's slug. Use up to {MAX_CHARS} lower-case letters, digits and hyphens, other \
         than “{RESERVED}”."
    )))
}

/// A valid slug for a title or a package's name. Other scripts are spelt in Latin letters. None if it has no letter or
/// digit.
pub fn of(name: &str) -> Option<String> {
    let plain = deunicode::deunicode_with_tofu(name, " ").replace('\'', "");
    let words = plain.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(MAX_CHARS);
    match slug.trim_end_matches('-') {
        "" => None,
        RESERVED => Some(format!("{RESERVED}-problem")),
        slug => Some(slug.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_a_slug_that_passes_the_check() {
        let fills_it = "a".repeat(MAX_CHARS - 1);
        let too_long = format!("{fills_it} b");
        for (name, slug) in
            [("Émile's  Coins, II!", "emiles-coins-ii"), ("New", "new-problem"), (too_long.as_str(), fills_it.as_str())]
        {
            assert_eq!(of(name).as_deref(), Some(slug));
            check(slug).unwrap();
        }
        assert_eq!(["硬币", "Сумма", "Größe"].map(|name| of(name).unwrap()), ["ying-bi", "summa", "grosse"]);
        assert_eq!(of("?!"), None);
    }
}
