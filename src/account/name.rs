//! User names: any script, and unique up to case, width and spacing.

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

const MAX_CHARACTERS: usize = 64;

pub struct Name {
    /// As it was typed, with its spaces tidied.
    pub shown: String,
    pub key: String,
}

impl Name {
    pub fn parse(typed: &str) -> Result<Self> {
        let shown = tidy_line(typed, "A name", MAX_CHARACTERS)?;
        let key = key(&shown);
        if !key.chars().any(char::is_alphanumeric) {
            return Err(Error::invalid("A name needs at least one letter or digit."));
        }
        Ok(Self { shown, key })
    }
}

/// What two spellings of one name have in common.
pub fn key(name: &str) -> String {
    // No name is this long, so a huge input need not be folded whole.
    let typed = name.trim().chars().take(MAX_CHARACTERS * 32);
    let visible = typed.filter(|&character| !is_invisible(character) && !only_shapes_its_neighbours(character));
    // Going through upper case joins what lower case alone leaves apart, such as ß and ss, or σ and ς.
    let folded = visible.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    single_spaced(&folded.nfkc().collect::<String>())
}

/// Whether `text` has the name in it as whole words, in any spelling.
pub fn is_in(name: &str, text: &str) -> bool {
    let name = key(name);
    let text = key(text);
    let runs_on = |left: &str, right: &str| {
        left.chars().next_back().is_some_and(continues_word) && right.chars().next().is_some_and(continues_word)
    };
    text.char_indices().any(|(start, _)| {
        let (before, rest) = text.split_at(start);
        rest.strip_prefix(&name).is_some_and(|after| !runs_on(before, &name) && !runs_on(&name, after))
    })
}

/// Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean set no space after a name, so a word may end anywhere.
fn continues_word(character: char) -> bool {
    character.is_alphanumeric()
        && !matches!(character,
            '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}' | '\u{20000}'..='\u{3FFFF}')
}

/// One short line of visible text. `what` starts the sentence of a refusal.
pub fn tidy_line(typed: &str, what: &str, max_characters: usize) -> Result<String> {
    // Pasted text and a workbook's cells never pass through `text::decode`, and may bring a file's byte-order mark.
    let typed = typed.trim_start_matches('\u{FEFF}').trim();
    let too_long = || Error::Invalid(format!("{what} may have at most {max_characters} characters."));
    if typed.len() > max_characters * 16 {
        return Err(too_long());
    }
    if let Some(hidden) = typed.chars().find(|&character| character.is_control() || is_invisible(character)) {
        let code = u32::from(hidden);
        return Err(Error::Invalid(format!("{what} cannot hold a control or invisible character (U+{code:04X}).")));
    }
    let line: String = single_spaced(typed).nfc().collect();
    if line.chars().count() > max_characters { Err(too_long()) } else { Ok(line) }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Blanks and direction marks, with which one name could pass for another.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{AD}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{200B}' | '\u{200E}' | '\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{2800}' | '\u{3164}' | '\u{FEFF}' | '\u{FFA0}'
        | '\u{FFF0}'..='\u{FFFB}' | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}'
        | '\u{E0000}'..='\u{E00FF}' | '\u{E01F0}'..='\u{E0FFF}')
}

/// Joiners and variation selectors. Persian, Indic and Japanese names need them, but they make no new name.
fn only_shapes_its_neighbours(character: char) -> bool {
    matches!(character,
        '\u{34F}' | '\u{180B}'..='\u{180F}' | '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}'
        | '\u{E0100}'..='\u{E01EF}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for (one, other) in [
            ("Learner 1", " learner\u{A0} 1 "),
            ("ｌｅａｒｎｅｒ１", "LEARNER1"),
            ("\u{FEFF}Pasted", "pasted"),
            ("Straße", "STRASSE"),
            ("ΟΔΟΣ", "οδοσ"),
            ("élève", "e\u{301}le\u{300}ve"),
            ("admin", "ad\u{200D}min"),
        ] {
            assert_eq!(Name::parse(one).unwrap().key, Name::parse(other).unwrap().key, "{one} and {other}");
        }
        assert_ne!(key("élève"), key("eleve"));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("  ", "letter or digit"),
            ("\u{200D}", "letter or digit"),
            ("a\nb", "U+000A"),
            ("a\u{202E}b", "U+202E"),
            ("\u{3164}", "U+3164"),
            (&"学".repeat(65), "at most 64"),
        ] {
            let message = Name::parse(typed).err().unwrap().to_string();
            assert!(message.contains(cause), "{typed:?}: {message}");
        }
        assert!(Name::parse(&"学".repeat(64)).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_name_is_found_as_typed_as_shown_and_in_capitals(typed in "[a-zÀ-ɏΆ-ώА-я０-ｚ学 ]{0,20}a") {
            let name = Name::parse(&typed).unwrap();
            prop_assert_eq!(&key(&typed), &name.key);
            prop_assert_eq!(&key(&name.shown.to_uppercase()), &name.key);
        }
    }
}
