//! Text as people save it, and numbers as people read them.

use std::borrow::Cow;
use std::fmt::Display;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use thousands::Separable;

/// The detector is slow, so it sees no more than the largest roster.
const MOST_BYTES_DETECTED: usize = 5 << 20;

#[derive(Debug, thiserror::Error)]
#[error("The file is not text, or is saved as UTF-32 or as UTF-16 with no byte-order mark. Save it as UTF-8.")]
pub struct NotText;

/// A file's text, without a byte-order mark. UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    Ok(decode_with_encoding(bytes)?.0)
}

pub fn decode_with_encoding(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding), NotText> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(MOST_BYTES_DETECTED)], bytes.len() <= MOST_BYTES_DETECTED);
    // Told of no Western domain, it takes a roster whose one accent is in “Anaïs” for Latvian.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') { Err(NotText) } else { Ok((text, encoding)) }
}

/// For formats that are always UTF-8, such as JSON.
pub fn without_mark(bytes: &[u8]) -> &[u8] {
    Encoding::for_bom(bytes).map_or(bytes, |(_, length)| &bytes[length..])
}

/// Pasted text as a file would hold it here: Unix line ends, and no byte-order mark.
pub fn normalize(pasted: &str) -> String {
    pasted.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The ASCII character that a full-width, typographic or Arabic-script one stands for. Unicode's own folding would
/// go too far: it turns 10² into 102.
pub fn plain_char(symbol: char) -> char {
    let counted_from = |first: char, ascii: u8| char::from(ascii + (u32::from(symbol) - u32::from(first)) as u8);
    match symbol {
        '\0'..='\x7f' => symbol,
        '！'..='～' => counted_from('！', b'!'),
        '\u{660}'..='\u{669}' => counted_from('\u{660}', b'0'),
        '\u{6f0}'..='\u{6f9}' => counted_from('\u{6f0}', b'0'),
        '\u{2010}'..='\u{2014}' | '\u{2212}' | '\u{fe63}' => '-',
        '、' | '､' | '\u{60c}' => ',',
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '【' => '[',
        '】' => ']',
        _ if symbol.is_whitespace() => ' ',
        _ => symbol,
    }
}

/// Digits with a decimal point or comma, and no sign or exponent, so that a slip such as `1e3` is no number.
/// Nor is `1,000`, which is one to some and a thousand to others.
pub fn decimal(typed: &str, most_decimals: usize) -> Option<f64> {
    let plain: String = typed.trim().chars().map(plain_char).collect();
    let (whole, decimals) = plain.split_once(['.', ',']).unwrap_or((&plain, ""));
    let is_digits = whole.chars().chain(decimals.chars()).all(|symbol| symbol.is_ascii_digit());
    let may_be_thousands = plain.contains(',') && decimals.len() == 3 && !matches!(whole, "" | "0");
    if !is_digits || may_be_thousands || decimals.len() > most_decimals {
        return None;
    }
    format!("{whole}.{decimals}").parse().ok()
}

/// Marks that come along unseen with pasted text: byte-order marks, zero-width spaces, direction marks, Ctrl-Z.
pub fn is_invisible(symbol: char) -> bool {
    matches!(symbol, '\u{1a}' | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

pub fn is_line_break(symbol: char) -> bool {
    matches!(symbol, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines of a text from any system. After a final line break comes one empty line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(is_line_break))
}

/// A number with its digits in groups of three: `1,000,000`.
pub fn grouped(number: i128) -> String {
    number.separate_with_commas()
}

/// Such as `1 point` or `0.5 points`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// Its start, with an ellipsis if there is more.
pub fn clipped(text: &str, max_chars: usize) -> String {
    text.char_indices().nth(max_chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first few of a list, and how many more there are.
pub fn in_short(items: &[String]) -> String {
    const MAX_LISTED: usize = 6;
    match items.split_at_checked(MAX_LISTED) {
        Some((listed, others @ [_, ..])) => format!("{} and {} more", listed.join(", "), others.len()),
        _ => items.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf_8_and_whatever_has_a_mark_is_read_and_other_unicode_is_refused() {
        for text in ["7", "[1, −2, 4]\r\n", "# Привет\n１，２，４"] {
            let marked = format!("\u{feff}{text}");
            assert_eq!(decode(text.as_bytes()).unwrap(), text);
            assert_eq!(decode(marked.as_bytes()).unwrap(), text);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(decode(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>()).unwrap(), text);
                assert!(decode(&text.encode_utf16().flat_map(order).collect::<Vec<_>>()).is_err());
            }
        }
        assert!(decode(b"\xff\xfe\0\x007\0\0\0").is_err());
    }

    #[test]
    fn one_western_word_is_enough_and_other_scripts_are_still_told_apart() {
        let western = ["João", "Anaïs", "Ñu", "Læ", "Conceição O’Um", "Þórður", "Müller;Søren", "1\u{a0}–2\u{a0}4"];
        let others = [(encoding_rs::WINDOWS_1251, "# Первый игрок проигрывает\n1 2 4")];
        for (encoding, text) in western.map(|text| (encoding_rs::WINDOWS_1252, text)).into_iter().chain(others) {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn only_one_is_singular() {
        assert_eq!([0.0, 1.0, 1.5].map(|number| counted(number, "point")), ["0 points", "1 point", "1.5 points"]);
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, -1000, 1_000_000].map(grouped), ["0", "999", "-1,000", "1,000,000"]);
    }
}
