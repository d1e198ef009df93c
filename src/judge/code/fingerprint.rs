//! A program as the hashes of its runs of tokens, unchanged by renaming, layout, comments and the text of strings.
//!
//! Within a run, a name stands for the place where it first appears. So `a = a + b` matches `x = x + y`, but not `x = y + y`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::judge::code::Code;
use crate::language::tokens::Token;

/// Tokens in a run: about one short statement.
pub const RUN: usize = 10;
/// Bounds the time and memory that one program can take.
const MOST_TOKENS: usize = 10_000;

/// The words that give a program its shape. Any other word could be a name in some language, and so be changed at will.
const KEYWORDS: [&str; 10] = ["if", "else", "for", "while", "do", "switch", "case", "return", "break", "continue"];
/// Formatters and hands add and drop these freely.
const LAYOUT: [&str; 4] = ["{", "}", ";", "\\"];

pub struct Fingerprint {
    /// Where each token lies in the source.
    pub tokens: Vec<Range<usize>>,
    /// The hash of the run that starts at each token.
    pub runs: Vec<u64>,
}

impl Fingerprint {
    pub fn of(code: &Code) -> Self {
        let all = code.language.tokens(&code.source).all;
        let is_trailing_comma =
            |i: usize| all[i].text == "," && all.get(i + 1).is_some_and(|next| [")", "]", "}"].contains(&next.text));
        let kept = (0..all.len()).filter(|&i| !LAYOUT.contains(&all[i].text) && !is_trailing_comma(i));
        let tokens: Vec<Token> = kept.map(|i| all[i]).take(MOST_TOKENS).collect();
        let words: Vec<_> = tokens.iter().map(|token| (token.text, is_name(token))).collect();
        Self {
            runs: words.windows(RUN).map(hash_run).collect(),
            tokens: tokens.iter().map(|token| token.offset..token.end).collect(),
        }
    }

    /// Which tokens lie in one of the runs that start at `starts`.
    pub fn covered(&self, starts: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut covered = vec![false; self.tokens.len()];
        starts.for_each(|start| covered[start..start + RUN].fill(true));
        covered
    }
}

fn is_name(token: &Token) -> bool {
    token.is_word() && !token.text.starts_with(|it: char| it.is_ascii_digit()) && !KEYWORDS.contains(&token.text)
}

fn hash_run(run: &[(&str, bool)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for word @ (text, is_name) in run {
        if *is_name {
            run.iter().position(|earlier| earlier == word).hash(&mut hasher);
        } else {
            text.hash(&mut hasher);
        }
    }
    hasher.finish()
}
