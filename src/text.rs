//! Text as people save it, and numbers as people read them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, MACINTOSH, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file is looked at to guess its encoding.
const SAMPLE_BYTES: usize = 64 * 1024;
/// With no more bytes outside ASCII than this, the detector has too little to go on: it takes “Anaïs” for Latvian.
const FEW_ACCENTS: usize = 64;

/// A file's text, whatever its encoding, without a byte-order mark. UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_or_guess(bytes).0
}

/// Also gives the encoding, if it is a legacy one and so only a guess.
pub fn decode_or_guess(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static Encoding>) {
    if let Some(text) = decode_unicode(bytes) {
        return (text, None);
    }
    let guess = legacy_encoding(bytes);
    (guess.decode_without_bom_handling(bytes).0, Some(guess))
}

fn decode_unicode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    // UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
    if let Some(body) = bytes.strip_prefix(b"\xff\xfe\0\0") {
        return Some(decode_utf32(body, u32::from_le_bytes));
    }
    if let Some(body) = bytes.strip_prefix(b"\0\0\xfe\xff") {
        return Some(decode_utf32(body, u32::from_be_bytes));
    }
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    match marked.or_else(|| unmarked_utf16(bytes)) {
        Some(encoding) => Some(encoding.decode_with_bom_removal(bytes).0),
        None => str::from_utf8(bytes).ok().map(Cow::Borrowed),
    }
}

fn decode_utf32(body: &[u8], code_of: fn([u8; 4]) -> u32) -> Cow<'static, str> {
    let symbol = |unit: &[u8]| char::from_u32(code_of(unit.try_into().ok()?));
    body.chunks(4).map(|unit| symbol(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// In UTF-16, every other byte of Latin text is 0x00, and of full-width text 0xFF. Other encodings have next to none.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let high_bytes = |side: usize| units.iter().filter(|unit| matches!(unit[side], 0x00 | 0xff)).count();
    let big = high_bytes(0);
    let little = high_bytes(1);
    (big.max(little) * 4 > units.len()).then_some(if big > little { UTF_16BE } else { UTF_16LE })
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let sample = &bytes[start..bytes.len().min(start + SAMPLE_BYTES)];
    if has_few_western_accents(sample) {
        return WINDOWS_1252;
    }
    // The detector needs words. Among bare numbers, the right encoding is the one that yields only punctuation.
    let yields_punctuation = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling(sample).0.chars().all(|symbol| plain_char(symbol).is_ascii())
    };
    [WINDOWS_1252, GB18030, SHIFT_JIS, BIG5, EUC_KR, MACINTOSH].into_iter().find(yields_punctuation).unwrap_or_else(
        || {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, start + sample.len() == bytes.len());
            detector.guess(None, Utf8Detection::Deny)
        },
    )
}

/// Whether Windows-1252 gives words with a few accents. Other scripts give long runs or stray symbols, and the
/// punctuation of other encodings gives letters among digits.
fn has_few_western_accents(sample: &[u8]) -> bool {
    let text = WINDOWS_1252.decode_without_bom_handling(sample).0;
    let is_usual = |symbol: char| symbol.is_alphabetic() || "’‘“”–—…°´·\u{a0}".contains(symbol);
    let is_accents = |run: &str| run.chars().count() <= 3 && run.chars().all(is_usual);
    let is_accented = |word: &str| !word.is_ascii() && word.contains(|symbol: char| symbol.is_ascii_alphabetic());
    sample.iter().filter(|byte| !byte.is_ascii()).count() <= FEW_ACCENTS
        && text.split(|symbol: char| symbol.is_ascii()).all(is_accents)
        && text.split(|symbol: char| !symbol.is_alphabetic()).any(is_accented)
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
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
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
    fn unicode_is_decoded_with_or_without_a_mark() {
        for text in ["7", "[1, −2, 4]\r\n", "１，２，４"] {
            for saved in [text.to_owned(), format!("\u{feff}{text}")] {
                assert_eq!(decode(saved.as_bytes()), text);
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    assert_eq!(decode(&saved.encode_utf16().flat_map(order).collect::<Vec<_>>()), text);
                }
            }
        }
        assert_eq!(decode(b"\xff\xfe\0\x007\0\0\0"), "7");
    }

    #[test]
    fn legacy_encodings_are_recognised_among_numbers_and_in_prose() {
        let files = [
            (WINDOWS_1252, "1\u{a0}–2\u{a0}4"),
            (GB18030, "1，2，４"),
            (SHIFT_JIS, "１、２、４"),
            (WINDOWS_1252, "# Le deuxième joueur a déjà gagné\n1 2 4"),
            (encoding_rs::WINDOWS_1251, "# Первый игрок проигрывает\n1 2 4"),
        ];
        for (encoding, text) in files {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn one_western_word_is_enough_and_longer_text_is_still_told_apart() {
        let western = ["João", "Anaïs", "Ñu", "Læ", "Conceição O’Um", "Þórður", "\\problemname{Maçã}"];
        let czech = "Hráči střídavě berou mince z řady a každý chce získat větší součet. ".repeat(6);
        let many_names = "João,1\nAnaïs,2\nMüller,3\nNúñez,4\nSøren,5\nRenée,6\n".repeat(20);
        let others = [(MACINTOSH, "1 –2 4"), (encoding_rs::WINDOWS_1250, &*czech), (WINDOWS_1252, &*many_names)];
        for (encoding, text) in western.map(|text| (WINDOWS_1252, text)).into_iter().chain(others) {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, -1000, 1_000_000].map(grouped), ["0", "999", "-1,000", "1,000,000"]);
    }
}
