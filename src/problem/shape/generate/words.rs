//! Draws words and keywords.

use super::Generator;
use crate::problem::shape::layout::{Id, Node};
use crate::problem::shape::letters::Taste;

/// A word may go on this far to end as the tests' words do.
const SPARE_LETTERS: usize = 8;

impl Generator<'_> {
    pub(super) fn keyword(&mut self, id: Id, count: usize) -> usize {
        let (common, percent) = self.styles[id].bias;
        if self.slack == 0 && self.rng.below(100) < percent { common % count } else { self.rng.below(count) }
    }

    /// A hinted text in this place's alphabet: alone or inside the word, and perhaps with a letter dropped or doubled.
    fn with_hint(&mut self, id: Id, word: &[char]) -> Option<Vec<char>> {
        let alphabet = &self.facts[id].letters.alphabet;
        let texts: Vec<_> =
            self.hints?.texts.iter().filter(|text| text.iter().all(|it| alphabet.contains(it))).collect();
        let mut text = (*texts.get(self.rng.below(texts.len().max(1)))?).clone();
        let at = self.rng.below(text.len());
        match self.rng.below(8) {
            0 => drop(text.drain(at..=at)),
            1 => text.insert(at, word.first().copied().unwrap_or(text[at])),
            2 => text.extend_from_within(..),
            _ => {}
        }
        let Some(room) = word.len().checked_sub(text.len()).filter(|_| self.rng.flip()) else { return Some(text) };
        let start = self.rng.below(room + 1);
        Some([&word[..start], &text, &word[start + text.len()..]].concat())
    }

    pub(super) fn word(&mut self, id: Id, old: Option<&Node>) -> Option<Vec<char>> {
        if let Some(count) = self.facts[id].letters.keywords().map(|keywords| keywords.len()) {
            let index = self.keyword(id, count);
            return Some(self.facts[id].letters.keywords()?[index].to_vec());
        }
        let (low, high) = self.range(id)?;
        let alphabet = &self.facts[id].letters.alphabet;
        let fits = |word: &&Vec<char>| {
            (low..=high).contains(&(word.len() as i64)) && word.iter().all(|it| alphabet.contains(it))
        };
        let earlier: Vec<_> = self.words.iter().filter(fits).collect();
        let echoes = !earlier.is_empty() && self.slack == 0 && self.rng.below(100) < self.styles[id].echo;
        let model = match old {
            Some(Node::Word(_, word)) if fits(&word) => Some(word.clone()),
            _ => echoes.then(|| earlier[self.rng.below(earlier.len())].clone()),
        };
        let len = match &model {
            Some(word) => word.len(),
            None => self.measure(id, None)?.try_into().ok()?,
        };
        self.room = self.room.checked_sub(if self.is_scaled { len } else { len / 4 })?;
        let taste = if self.slack > 2 { &Taste::default() } else { &self.styles[id].taste };
        let longest = if model.is_some() { len } else { (len + SPARE_LETTERS).min(high as usize) };
        let mut word = self.facts[id].letters.word(len..=longest, taste, self.rng);
        let len = word.len();
        if let Some(model) = model {
            let changed = self.rng.below(3 * len + 1);
            word = model
                .iter()
                .zip(word)
                .enumerate()
                .map(|(at, (old, new))| if at == changed { new } else { *old })
                .collect();
        } else if self.rng.below(12) == 0 {
            (0..len / 2).for_each(|at| word[len - 1 - at] = word[at]);
        }
        if self.hints.is_some() && self.rng.below(3) > 0 {
            word = self.with_hint(id, &word).filter(|it| (low..=high).contains(&(it.len() as i64))).unwrap_or(word);
        }
        if self.words.len() < 50 {
            self.words.push(word.clone());
        }
        Some(word)
    }

    pub(super) fn place_markers(&mut self, words: &mut [&mut Node]) {
        let Some(first) = words.first() else { return };
        let markers = self.facts[first.id()].letters.markers();
        let mut cells: Vec<&mut char> = Vec::new();
        for node in words.iter_mut().filter(|_| !markers.is_empty()) {
            if let Node::Word(_, letters) = node {
                cells.extend(letters);
            }
        }
        let missing = |&(letter, count): &(char, usize)| {
            vec![letter; count.saturating_sub(cells.iter().filter(|it| ***it == letter).count())]
        };
        let missing: Vec<_> = markers.iter().flat_map(missing).collect();
        cells.retain(|cell| markers.iter().all(|(letter, _)| **cell != *letter));
        self.rng.shuffle(&mut cells);
        cells.into_iter().zip(missing).for_each(|(cell, letter)| *cell = letter);
    }
}
