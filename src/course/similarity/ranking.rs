//! Weighs each run of tokens by how few programs have it, and ranks pairs by the weight that they share.
//!
//! An index from runs to programs finds the pairs, so the cost follows what is shared and not the number of pairs.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::judge::code::Code;
use crate::judge::code::fingerprint::{Fingerprint, RUN};

pub const MOST_PAIRS: usize = 50;
const LEAST_EVIDENCE: u8 = 25;
/// Added to every program's weight, so that two one-liners are weak evidence however alike they are.
const SMOOTHING: f64 = 20.0;
/// So few never make code common, however small the class.
const SMALL_GROUP: usize = 3;
/// Fewer programs do not show what is usual in a language. So that a ring cannot set the standard by which it is
/// measured, classmates who chose another language make up the number.
const LEAST_POPULATION: usize = 16;

pub struct Corpus {
    programs: Vec<Program>,
    /// The programs in which each run counts, in order.
    index: HashMap<u64, Vec<usize>>,
}

struct Program {
    fingerprint: Fingerprint,
    /// Where the runs that count start.
    starts: Vec<usize>,
    /// Those runs, each once and in order of hash, with their weights.
    weights: Vec<(u64, f64)>,
    total: f64,
}

#[derive(Debug, PartialEq)]
pub struct RankedPair {
    pub first: usize,
    pub second: usize,
    pub evidence: u8,
}

impl Corpus {
    /// `given` is the code that everyone was handed. `class_size` counts the programs in all languages.
    pub fn new<'a>(programs: impl Iterator<Item = &'a Code>, given: &[Code], class_size: usize) -> Self {
        let fingerprints: Vec<_> = programs.map(Fingerprint::of).collect();
        let population = fingerprints.len().max(class_size.min(LEAST_POPULATION));
        let frequencies = frequencies(fingerprints.iter().map(|fingerprint| &fingerprint.runs));
        let mut common: HashSet<u64> = given.iter().flat_map(|code| Fingerprint::of(code).runs).collect();
        common.extend(idioms(&fingerprints, population));
        // 1 for a run that at most two programs have, and less the more have it.
        let rarity = |count: usize| ((population.max(2) + 1) as f64 / count.max(2) as f64).ln();
        let weight = |run: u64| rarity(frequencies[&run]) / rarity(2);
        let programs: Vec<_> = fingerprints.into_iter().map(|it| Program::new(it, &common, weight)).collect();
        let mut index: HashMap<u64, Vec<usize>> = HashMap::new();
        for (i, program) in programs.iter().enumerate() {
            program.weights.iter().for_each(|(run, _)| index.entry(*run).or_default().push(i));
        }
        Self { programs, index }
    }

    /// The strongest pairs, strongest first.
    pub fn ranked(&self) -> Vec<RankedPair> {
        let mut found = Vec::new();
        for (second, program) in self.programs.iter().enumerate() {
            let mut shared = vec![0.0; second];
            for (run, weight) in &program.weights {
                self.index[run].iter().take_while(|&&first| first < second).for_each(|&first| shared[first] += weight);
            }
            let pairs = shared.into_iter().enumerate().map(|(first, weight)| RankedPair {
                first,
                second,
                evidence: evidence(weight, &self.programs[first], program),
            });
            found.extend(pairs.filter(|pair| pair.evidence >= LEAST_EVIDENCE));
            found.sort_by_key(|pair| Reverse(pair.evidence));
            found.truncate(MOST_PAIRS);
        }
        found
    }

    pub fn evidence(&self, first: usize, second: usize) -> u8 {
        let first = &self.programs[first];
        let second = &self.programs[second];
        let shared = second.weights.iter().filter(|(run, _)| first.has(*run)).map(|(_, weight)| weight).sum();
        evidence(shared, first, second)
    }

    /// The stretches of one program's source that count as shared with another.
    pub fn shared(&self, own: usize, other: usize) -> Vec<Range<usize>> {
        let Program { fingerprint, starts, .. } = &self.programs[own];
        let other = &self.programs[other];
        let covered = fingerprint.covered(starts.iter().copied().filter(|&start| other.has(fingerprint.runs[start])));
        let tokens: Vec<_> = covered.into_iter().zip(&fingerprint.tokens).collect();
        let stretches = tokens.chunk_by(|left, right| left.0 == right.0).filter(|stretch| stretch[0].0);
        stretches.map(|stretch| stretch[0].1.start..stretch[stretch.len() - 1].1.end).collect()
    }
}

impl Program {
    fn new(fingerprint: Fingerprint, common: &HashSet<u64>, weight: impl Fn(u64) -> f64) -> Self {
        let all = 0..fingerprint.runs.len();
        let is_common = fingerprint.covered(all.clone().filter(|&start| common.contains(&fingerprint.runs[start])));
        // A run that is common code but for a token or two is no more telling than the code itself.
        let is_own = |&start: &usize| is_common[start..start + RUN].iter().filter(|&&common| !common).count() > 2;
        let starts: Vec<_> = all.filter(is_own).collect();
        let runs = distinct(starts.iter().map(|&start| fingerprint.runs[start]));
        let weights: Vec<_> = runs.into_iter().map(|run| (run, weight(run))).collect();
        Self { fingerprint, starts, total: weights.iter().map(|(_, weight)| weight).sum(), weights }
    }

    fn has(&self, run: u64) -> bool {
        self.weights.binary_search_by_key(&run, |(run, _)| *run).is_ok()
    }
}

/// How many of the programs have each run.
fn frequencies<'a>(programs: impl Iterator<Item = &'a Vec<u64>>) -> HashMap<u64, usize> {
    let mut frequencies = HashMap::new();
    for run in programs.flat_map(|runs| distinct(runs.iter().copied())) {
        *frequencies.entry(run).or_default() += 1;
    }
    frequencies
}

/// The runs that most of the population has. Identical programs count as one, since copying makes no idiom.
fn idioms(fingerprints: &[Fingerprint], population: usize) -> Vec<u64> {
    let different: HashSet<_> = fingerprints.iter().map(|fingerprint| &fingerprint.runs).collect();
    let copies = fingerprints.len() - different.len();
    let most = SMALL_GROUP.max((population - copies) / 2);
    frequencies(different.into_iter()).into_iter().filter(|(_, count)| *count > most).map(|(run, _)| run).collect()
}

/// Measured against the lighter program, so that padding a copy does not hide it.
fn evidence(shared: f64, first: &Program, second: &Program) -> u8 {
    (100.0 * shared / (first.total.min(second.total) + SMOOTHING)).round() as u8
}

fn distinct(runs: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut runs: Vec<_> = runs.collect();
    runs.sort_unstable();
    runs.dedup();
    runs
}
