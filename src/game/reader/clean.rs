//! The fast path: a long row as a program writes it, read eight bytes at a time.
//!
//! It takes only plain ASCII numbers with the same separator between all of them, where nothing can be ambiguous.
//! It gives up on anything else, errors included, and the forgiving path then starts over.

use super::MAX_MAGNITUDE;
use super::grouping::MAX_GROUPS;

/// Longer ones first, so that `, ` is not taken for `,`.
const SEPARATORS: [&[u8]; 8] = [b", ", b",\n", b"\r\n", b",", b" ", b"\n", b"\t", b";"];
const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

pub fn read(text: &[u8], max_values: usize) -> Option<Vec<i64>> {
    let text = match text.trim_ascii() {
        [b'[', inside @ .., b']'] => inside.trim_ascii(),
        text => text,
    };
    let text = text.strip_suffix(b",").unwrap_or(text);
    let (_, first_end) = number_at(text, 0)?;
    let values = match **SEPARATORS.iter().find(|separator| text[first_end..].starts_with(separator))? {
        [only] => read_separated(text, [only], max_values),
        [first, second] => read_separated(text, [first, second], max_values),
        _ => None,
    };
    // A shorter row might be one number in groups of thousands.
    values.filter(|values| values.len() > MAX_GROUPS)
}

fn read_separated<const LEN: usize>(text: &[u8], separator: [u8; LEN], max_values: usize) -> Option<Vec<i64>> {
    let mut values = Vec::new();
    let mut at = 0;
    while values.len() < max_values {
        let (value, end) = number_at(text, at)?;
        values.push(value);
        if text[end..].first_chunk() != Some(&separator) {
            return (end == text.len()).then_some(values);
        }
        at = end + LEN;
    }
    None
}

/// The number that starts at byte `start`, and where it ends.
#[inline(always)]
fn number_at(text: &[u8], start: usize) -> Option<(i64, usize)> {
    let negative = *text.get(start)? == b'-';
    let first_digit = start + usize::from(negative);
    let (mut magnitude, mut digits) = leading_digits(&text[first_digit..]);
    let mut end = first_digit + digits;
    while digits == 8 {
        let more;
        (more, digits) = leading_digits(&text[end..]);
        magnitude = magnitude.checked_mul(POWERS_OF_TEN[digits])?.checked_add(more)?;
        end += digits;
    }
    let is_plain = end > first_digit && (text[first_digit] != b'0' || end == first_digit + 1);
    let magnitude = i64::try_from(magnitude).ok().filter(|magnitude| is_plain && *magnitude <= MAX_MAGNITUDE)?;
    Some((if negative { -magnitude } else { magnitude }, end))
}

/// The value and the count of the digits that `text` starts with, up to eight. It has no branch on the count, which
/// in a row of random values would be mispredicted again and again.
#[inline(always)]
fn leading_digits(text: &[u8]) -> (u64, usize) {
    let bytes = text.first_chunk().copied().unwrap_or_else(|| padded(text));
    // Digits become the bytes 0 to 9. Every other byte has its top bit set, at once or after adding 0x76.
    let lanes = u64::from_le_bytes(bytes) ^ (EACH_BYTE * 0x30);
    let others = (lanes | lanes.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let count = others.trailing_zeros() / 8;
    // Shifting the rest out leaves leading zeros. Neighbours then merge into twos, fours and all eight.
    let ones = lanes.unbounded_shl(64 - 8 * count);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff, count as usize)
}

#[cold]
fn padded(tail: &[u8]) -> [u8; 8] {
    std::array::from_fn(|index| tail.get(index).copied().unwrap_or(0))
}
