//! Commands that stand for a letter or a sign.

use unicode_normalization::UnicodeNormalization;

/// Pairs of a name and its text.
const SYMBOLS: &str = "ldots … dots … textellipsis … LaTeX LaTeX TeX TeX ss ß ae æ AE Æ oe œ OE Œ aa å AA Å o ø O Ø \
    l ł L Ł i i j j th þ TH Þ dh ð DH Ð S § P ¶ dag † copyright © textcopyright © textregistered ® texttrademark ™ \
    pounds £ euro € texteuro € textdegree ° degree ° textbackslash \\ textasciitilde ~ textasciicircum ^ textbar | \
    textless < textgreater > textunderscore _ textendash – textemdash — textbullet • textquotesingle ' lq ‘ rq ’ \
    textquotedbl \" textquoteleft ‘ textquoteright ’ textquotedblleft “ textquotedblright ” textvisiblespace ␣ \
    textdollar $ texttimes × slash / checkmark ✓ # # $ $ % % & & _ _ { { } }";

pub fn symbol(name: &str) -> Option<&'static str> {
    let mut words = SYMBOLS.split(' ');
    std::iter::from_fn(|| words.next().zip(words.next())).find(|(known, _)| *known == name).map(|(_, text)| text)
}

/// The combining mark of an accent command.
pub fn accent(name: &str) -> Option<char> {
    Some(match name {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

pub fn accented(base: &str, mark: char) -> String {
    base.chars().chain([mark]).nfc().collect()
}

pub fn superscript(number: usize) -> String {
    number.to_string().bytes().filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'))).collect()
}
