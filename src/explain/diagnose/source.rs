//! What a program's text says that its results cannot. Each answer errs towards giving no name.
//!
//! This runs in the server on what learners send, so it is linear in the number of tokens.

use std::collections::HashSet;

use crate::judge::code::Code;
use crate::language::tokens::{Syntax, Tokens};
use crate::problem::signature::Signature;

/// Words with which a program branches, or turns values into a truth.
const DECIDING: &str = "if elif switch match and or not any all some every max min fmax cmp compare equals";
/// A condition that starts with one of these only asks whether there is input, or whether to run at all.
const GUARDS: [&str; 6] = ["scanf", "cin", "hasNext", "hasNextInt", "hasNextLine", "__name__"];
/// Ways to reach a parameter without naming it there.
const INDIRECT: [&str; 6] = ["arguments", "locals", "vars", "eval", "exec", "define"];
/// No search for the end of a type or of a header goes further than this many tokens.
const REACH: usize = 40;

pub struct Source<'a> {
    code: &'a Code,
    signature: Option<&'a Signature>,
    tokens: Tokens<'a>,
    /// For each round or square bracket, the index of its other half.
    partners: Vec<Option<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(code: &'a Code, signature: Option<&'a Signature>) -> Self {
        let tokens = code.language.tokens(&code.source);
        let mut partners = vec![None; tokens.all.len()];
        let mut open = Vec::new();
        for (i, token) in tokens.all.iter().enumerate() {
            if ["(", "["].contains(&token.text) {
                open.push(i);
            } else if [")", "]"].contains(&token.text)
                && let Some(start) = open.pop()
            {
                partners[start] = Some(i);
                partners[i] = Some(start);
            }
        }
        Self { code, signature, tokens, partners }
    }

    /// For a program that always prints `result`. A whole program has to read its input to count the cases, so there
    /// the sign is that it spells the result out and decides nothing.
    pub fn ignores_input(&self, result: &str) -> bool {
        self.has_unused_parameters() || self.indices().any(|i| self.spells(i, result)) && !self.decides()
    }

    /// Whether it takes a maximum, or fills a table that it reads at other places.
    pub fn weighs_moves(&self) -> bool {
        let mut filled = HashSet::new();
        let mut read_nearby = HashSet::new();
        for i in self.indices().filter(|&i| self.tokens.all[i].is_word()) {
            let word = self.text(i);
            if ["max", "fmax", "maximum"].contains(&&*word.to_ascii_lowercase()) && self.text(i + 1) == "(" {
                return true;
            }
            let Some(close) = self.partner(i + 1).filter(|_| self.text(i + 1) == "[") else { continue };
            let reads_input = || {
                let mut value = (close + 2..self.end_of_line(close)).map(|j| self.text(j));
                value.any(|word| ["next", "read", "parse"].iter().any(|start| word.starts_with(start)))
            };
            if self.text(close + 1) == "=" && self.text(close + 2) != "=" && !reads_input() {
                filled.insert(word);
            } else if ["+", "-"].contains(&self.text(i + 3)) {
                read_nearby.insert(word);
            }
        }
        !filled.is_disjoint(&read_nearby)
    }

    /// Whether our driver calls the function, and nothing after its header names a parameter.
    fn has_unused_parameters(&self) -> bool {
        let Some(signature) = self.signature else { return false };
        let plain = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let wanted = plain(&signature.name);
        let mentions: Vec<_> = self.indices().filter(|&i| plain(self.text(i)) == wanted).collect();
        let [name] = mentions[..] else { return false };
        let open = (name + 1..).find(|&i| !["=", "function"].contains(&self.text(i))).unwrap_or(name);
        let Some(close) = self.partner(open).filter(|_| self.text(open) == "(") else { return false };
        let parameters = self.tokens.list(open);
        let mut names: HashSet<_> = parameters.iter().filter_map(|words| self.parameter_name(words)).collect();
        names.remove("self");
        !names.is_empty()
            && !(close..self.tokens.all.len()).any(|i| names.contains(self.text(i)))
            && !self.tokens.has_any(&INDIRECT)
            && !self.code.language.is_program_with_function(&self.code.source, signature)
    }

    fn parameter_name(&self, parameter: &[&'a str]) -> Option<&'a str> {
        let mut words = parameter.iter().copied().filter(|word| is_name(word) && *word != "mut");
        // A pattern that takes the row apart has looked at it.
        let is_pattern = parameter.first().is_some_and(|first| ["[", "{"].contains(first));
        if self.tokens.syntax == Syntax::Braces { words.next_back() } else { words.next().filter(|_| !is_pattern) }
    }

    /// Whether the token is this word, or a string that holds only it and perhaps a line break.
    fn spells(&self, index: usize, word: &str) -> bool {
        let Some(token) = self.tokens.all.get(index) else { return false };
        let written = self.code.source[token.offset..token.end].trim_matches(['"', '\'', '`']);
        written.trim_end_matches("\\n").trim().eq_ignore_ascii_case(word)
    }

    /// Whether it branches or compares, other than to count, to read, or to put a constant function's result in words.
    fn decides(&self) -> bool {
        let returns = |word| self.indices().any(|i| self.text(i) == "return" && self.spells(i + 1, word));
        if returns("true") && returns("false") {
            return true;
        }
        let constants: HashSet<_> = self.indices().filter_map(|i| self.function_that_only_returns(i)).collect();
        let mut i = 0;
        while i < self.tokens.all.len() {
            match self.end_of_harmless(i, &constants) {
                Some(end) => i = end.max(i + 1),
                None if self.is_decision(i) => return true,
                None => i += 1,
            }
        }
        false
    }

    /// The name of the function whose body starts by returning the truth value at this index.
    fn function_that_only_returns(&self, index: usize) -> Option<&'a str> {
        let body = index.checked_sub(if self.tokens.before(index) == "return" { 2 } else { 1 })?;
        let is_alone = self.end_of_line(index) == index + 1 || self.text(index + 1) == "}";
        let is_truth = self.spells(index, "true") || self.spells(index, "false");
        if !is_truth || !is_alone || !["{", ":"].contains(&self.text(body)) {
            return None;
        }
        let close = (0..body).rev().find(|&i| !["-", ">", "bool", "const"].contains(&self.text(i)))?;
        Some(self.tokens.before(self.partner(close)?))
    }

    /// Where a stretch ends that starts here and decides nothing about the result, though it may look so.
    fn end_of_harmless(&self, i: usize, constants: &HashSet<&str>) -> Option<usize> {
        let is_bracketed = matches!(self.tokens.syntax, Syntax::Braces | Syntax::Javascript);
        let end_of_header = || match self.partner(i + 1) {
            Some(close) if is_bracketed => close + 1,
            _ => (i..self.end_of_line(i)).find(|&j| [":", "{"].contains(&self.text(j))).unwrap_or(i),
        };
        // The first name that is not an object's, a class's or a namespace's.
        let subject = || {
            let is_owner = |j: usize| self.text(j + 1) == "." || [self.text(j + 1), self.text(j + 2)] == [":", ":"];
            let is_passed = |j: usize| !is_name(self.text(j)) || ["new", "Solution"].contains(&self.text(j));
            (i + 1..i + REACH).find(|&j| !is_passed(j) && !is_owner(j)).map_or("", |j| self.text(j))
        };
        match self.text(i) {
            "while" => Some(end_of_header()),
            "for" if is_bracketed => Some(end_of_header()),
            "include" if self.tokens.before(i) == "#" => Some(self.end_of_line(i)),
            "if" if GUARDS.contains(&subject()) => Some(end_of_header()),
            "if" if constants.contains(subject()) => Some(i + 1),
            "?" => {
                let callee = self.tokens.before(self.partner(i.checked_sub(1)?).unwrap_or(0));
                (self.tokens.syntax == Syntax::Rust || constants.contains(callee)).then_some(i + 1)
            }
            _ if ["<<", ">>", "->", "=>"].contains(&self.pair(i)) => Some(i + 2),
            "<" if matches!(self.tokens.syntax, Syntax::Braces | Syntax::Rust) => self.end_of_type_arguments(i),
            _ => None,
        }
    }

    fn end_of_type_arguments(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        for i in open..open + REACH {
            match self.text(i) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(i + 1),
                ">" => depth -= 1,
                text if is_name(text) || [",", ":", "&"].contains(&text) => {}
                "(" | ")" if self.partner(i).is_some_and(|other| other.abs_diff(i) == 1) => {}
                _ => break,
            }
        }
        None
    }

    fn is_decision(&self, i: usize) -> bool {
        match self.text(i) {
            "<" | ">" | "?" => true,
            // After a name it calls a macro.
            "!" if self.pair(i) != "!=" => self.tokens.syntax != Syntax::Rust || !is_name(self.tokens.before(i)),
            "bool" | "Boolean" => ["(", ")"].contains(&self.text(i + 1)),
            word => {
                ["==", "!=", "&&", "||", "&=", "|=", "^="].contains(&self.pair(i))
                    || DECIDING.split(' ').any(|deciding| deciding.eq_ignore_ascii_case(word))
            }
        }
    }

    fn indices(&self) -> std::ops::Range<usize> {
        0..self.tokens.all.len()
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.text(index)
    }

    /// The two bytes from the start of a token, since each mark of an operator is a token of its own.
    fn pair(&self, index: usize) -> &'a str {
        let offset = self.tokens.all[index].offset;
        self.code.source.get(offset..offset + 2).unwrap_or_default()
    }

    fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    /// The index just past the line or the statement, whichever ends first.
    fn end_of_line(&self, index: usize) -> usize {
        let ends = |&i: &usize| self.tokens.all.get(i).is_none_or(|token| token.starts_line || token.text == ";");
        (index + 1..index + REACH).find(ends).unwrap_or(index + REACH)
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
}

#[cfg(test)]
mod tests;
