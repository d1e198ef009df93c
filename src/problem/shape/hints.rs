//! The numbers and the texts that a program's source spells out. Its special cases lie near them.

use crate::problem::tokens::number;

const MOST_OF_EACH: usize = 40;
const LONGEST_TEXT: usize = 24;

#[derive(Default)]
pub struct Hints {
    pub(super) numbers: Vec<i64>,
    pub(super) texts: Vec<Vec<char>>,
}

impl Hints {
    pub fn of(source: &str) -> Self {
        let words = source
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
        let mut numbers: Vec<_> =
            words.filter_map(|word| number(word.as_bytes())).map(|it| it as i64).filter(|it| *it > 3).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.truncate(MOST_OF_EACH);
        let quoted = source
            .lines()
            .flat_map(|line| ['"', '\''].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2)));
        let mut texts: Vec<Vec<_>> =
            quoted.filter(|it| (1..=LONGEST_TEXT).contains(&it.len())).map(|it| it.chars().collect()).collect();
        // Letters that are tested for one after another may make a word.
        let letters: Vec<_> = texts.iter().filter(|text| text.len() == 1).flatten().copied().collect();
        texts.extend(letters.windows(2).map(<[_]>::to_vec));
        texts.sort();
        texts.dedup();
        texts.truncate(MOST_OF_EACH);
        Self { numbers, texts }
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.texts.is_empty()
    }
}
