//! What the words in one place of an input look like. It keeps their alphabet and their pattern, and not the words,
//! unless they are a few keywords that test after test repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::game::rng::Rng;

const MOST_KEYWORDS: usize = 12;
/// Past this, a word's start says enough about its pattern.
const LONGEST_STUDIED: usize = 400;
const LONGEST_FIXED: usize = 24;
/// Stands for the start and the end of a word.
const EDGE: char = '\n';

#[derive(Clone, Debug, Default)]
pub struct Letters {
    pub alphabet: BTreeSet<char>,
    /// Each run of three classes of letter.
    pattern: BTreeSet<[char; 3]>,
    /// The letters at each place, which tell something where all words have one length.
    places: Vec<BTreeSet<char>>,
    /// With the number of tests that hold each, while they are few.
    words: BTreeMap<Vec<char>, BTreeSet<usize>>,
    lengths_differ: bool,
    seen: usize,
    /// The least and the most of each letter in a grid, or in a word that is in no list.
    totals: Option<BTreeMap<char, (usize, usize)>>,
}

/// How the letters of one case's words are chosen.
#[derive(Clone, Default)]
pub struct Taste {
    /// A few, so that letters repeat.
    pub favourites: Vec<char>,
    /// Whether a space or a quotation mark is as likely as any letter at all.
    pub mixes_classes: bool,
}

/// Unless that would leave none.
fn narrow(choices: &mut Vec<char>, keeps: impl Fn(char) -> bool) {
    if choices.iter().any(|letter| keeps(*letter)) {
        choices.retain(|letter| keeps(*letter));
    }
}

fn class(letter: char) -> char {
    match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '1'..='9' => '1',
        other => other,
    }
}

fn triples(word: &[char]) -> Vec<[char; 3]> {
    let end = (word.len() <= LONGEST_STUDIED).then_some(EDGE);
    let classes: Vec<_> =
        [EDGE; 2].into_iter().chain(word.iter().take(LONGEST_STUDIED).map(|it| class(*it))).chain(end).collect();
    classes.windows(3).map(|run| [run[0], run[1], run[2]]).collect()
}

/// Small letters, digits, capitals and then the rest: the order in which a person would pick them.
pub fn rank(letter: char) -> (u8, char) {
    let group = match letter {
        'a'..='z' => 0,
        '0'..='9' => 1,
        'A'..='Z' => 2,
        '.' => 3,
        _ => 4,
    };
    (group, letter)
}

impl Letters {
    pub fn from_alphabet(alphabet: impl IntoIterator<Item = char>) -> Self {
        Self { alphabet: alphabet.into_iter().collect(), ..Self::default() }
    }

    /// `tests` names the test that holds the word. A sample goes by two names, since its words are public.
    pub fn observe(&mut self, word: &[char], tests: &[usize]) {
        self.lengths_differ |= self.seen > 0 && word.len() != self.places.len();
        self.seen += 1;
        self.alphabet.extend(word);
        self.pattern.extend(triples(word));
        if word.len() <= LONGEST_FIXED {
            self.places.resize(self.places.len().max(word.len()), BTreeSet::new());
            self.places.iter_mut().zip(word).for_each(|(place, letter)| place.extend([letter]));
        }
        if self.words.len() <= MOST_KEYWORDS {
            self.words.entry(word.to_vec()).or_default().extend(tests);
        }
    }

    pub fn observe_totals<'a>(&mut self, words: impl Iterator<Item = &'a [char]>) {
        let mut counts = BTreeMap::new();
        words.flatten().for_each(|letter| *counts.entry(*letter).or_insert(0) += 1);
        let is_first = self.totals.is_none();
        let totals = self.totals.get_or_insert_default();
        for (letter, count) in &counts {
            totals.entry(*letter).or_insert((if is_first { *count } else { 0 }, *count));
        }
        for (letter, (least, most)) in totals {
            let count = counts.get(letter).copied().unwrap_or(0);
            (*least, *most) = (count.min(*least), count.max(*most));
        }
    }

    /// Letters that always occur just so often, such as a maze's start.
    pub fn markers(&self) -> Vec<(char, usize)> {
        let totals = self.totals.iter().flatten().filter(|_| self.alphabet.len() > 1 && self.keywords().is_none());
        totals
            .filter(|(_, (least, most))| least == most && *most <= 2)
            .map(|(letter, (count, _))| (*letter, *count))
            .collect()
    }

    pub fn keywords(&self) -> Option<Vec<&[char]>> {
        let is_known = (1..=MOST_KEYWORDS.min(self.seen / 3)).contains(&self.words.len())
            && self.words.values().all(|tests| tests.len() > 1);
        is_known.then(|| self.words.keys().map(Vec::as_slice).collect())
    }

    /// Keeps only the alphabet.
    pub fn forget_pattern(&mut self) {
        *self = Self::from_alphabet(std::mem::take(&mut self.alphabet));
    }

    pub fn covers(&self, other: &Self) -> bool {
        let has_markers = |totals: &BTreeMap<_, _>| {
            self.markers().iter().all(|(it, count)| totals.get(it) == Some(&(*count, *count)))
        };
        other.alphabet.is_subset(&self.alphabet)
            && (self.pattern.is_empty() || other.pattern.is_subset(&self.pattern))
            && other.totals.as_ref().is_none_or(has_markers)
            && self.keywords().is_none_or(|keywords| other.words.keys().all(|word| keywords.contains(&word.as_slice())))
    }

    /// A word in the pattern, of the least of these lengths at which the pattern can end.
    pub fn word(&self, lens: RangeInclusive<usize>, taste: &Taste, rng: &mut Rng) -> Vec<char> {
        let markers = self.markers();
        let by_place = self.words.len() > MOST_KEYWORDS && !self.lengths_differ && *lens.end() == self.places.len();
        let mut word: Vec<char> = Vec::with_capacity(*lens.start());
        let mut before = [EDGE; 2];
        for index in 0..*lens.end() {
            if index >= *lens.start()
                && (self.pattern.is_empty() || self.pattern.contains(&[before[0], before[1], EDGE]))
            {
                break;
            }
            let all = if by_place { &self.places[index] } else { &self.alphabet };
            let mut choices: Vec<_> = all.iter().copied().collect();
            narrow(&mut choices, |letter| by_place || markers.iter().all(|(marker, _)| *marker != letter));
            if index < LONGEST_STUDIED {
                narrow(&mut choices, |letter| self.pattern.contains(&[before[0], before[1], class(letter)]));
            }
            if index + 1 >= *lens.start() {
                narrow(&mut choices, |letter| self.pattern.contains(&[before[1], class(letter), EDGE]));
            }
            if taste.mixes_classes && !choices.is_empty() {
                let classes = Vec::from_iter(choices.iter().map(|letter| class(*letter)).collect::<BTreeSet<_>>());
                let chosen = classes[rng.below(classes.len())];
                narrow(&mut choices, |letter| class(letter) == chosen);
            }
            narrow(&mut choices, |letter| taste.favourites.contains(&letter));
            let letter = choices.get(rng.below(choices.len().max(1))).copied().unwrap_or('a');
            before = [before[1], class(letter)];
            word.push(letter);
        }
        word
    }
}
