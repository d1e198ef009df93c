//! POSIX extended regular expressions, which take the longest match.

use std::fmt::Write;

use regex_automata::nfa::thompson::{self, NFA, State, WhichCaptures};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

use super::Stop;
use super::budget::Budget;
use super::value::Value;

/// For one expression, and for all of a script's.
pub const MAX_BYTES: usize = 16 << 20;
const MAX_SOURCE_BYTES: usize = 16 << 10;

#[derive(Debug)]
pub struct Pattern {
    pub tree: Hir,
    automaton: NFA,
}

/// When each state was last visited. It is kept between matches, since most are far shorter than an automaton is large.
#[derive(Default)]
pub struct Visits {
    now: u64,
    last: Vec<u64>,
}

impl Pattern {
    pub fn new(source: &[u8]) -> Result<Self, String> {
        let unusable = || format!("the regular expression {} is malformed or too large", Value::text(source));
        let translated = translated(source).filter(|_| source.len() <= MAX_SOURCE_BYTES).ok_or_else(unusable)?;
        let mut parser =
            ParserBuilder::new().unicode(false).utf8(false).dot_matches_new_line(true).nest_limit(50).build();
        let tree = parser.parse(&translated).map_err(|_| unusable())?;
        let config = NFA::config().utf8(false).which_captures(WhichCaptures::None).nfa_size_limit(Some(MAX_BYTES));
        let automaton = thompson::Compiler::new().configure(config).build_from_hir(&tree).map_err(|_| unusable())?;
        Ok(Self { tree, automaton })
    }

    pub fn bytes(&self) -> usize {
        self.automaton.memory_usage()
    }

    /// The length of the longest start of `text` that matches. The library's own searches cannot count their steps.
    pub fn longest(&self, text: &[u8], visits: &mut Visits, budget: &mut Budget) -> Result<Option<usize>, Stop> {
        visits.last.resize(visits.last.len().max(self.automaton.states().len()), 0);
        let mut longest = None;
        let mut present = vec![self.automaton.start_anchored()];
        let mut following = Vec::new();
        let mut at = 0;
        while !present.is_empty() {
            visits.now += 1;
            while let Some(id) = present.pop() {
                budget.spend(1)?;
                if std::mem::replace(&mut visits.last[id.as_usize()], visits.now) == visits.now {
                    continue;
                }
                match self.automaton.state(id) {
                    State::ByteRange { trans } => following.extend(trans.matches(text, at).then_some(trans.next)),
                    State::Sparse(transitions) => following.extend(transitions.matches(text, at)),
                    State::Dense(transitions) => following.extend(transitions.matches(text, at)),
                    State::Look { look, next } => {
                        present.extend(self.automaton.look_matcher().matches(*look, text, at).then_some(next));
                    }
                    State::Union { alternates } => present.extend(alternates),
                    State::BinaryUnion { alt1, alt2 } => present.extend([alt1, alt2]),
                    State::Capture { next, .. } => present.push(*next),
                    State::Match { .. } => longest = Some(at),
                    State::Fail => {}
                }
            }
            std::mem::swap(&mut present, &mut following);
            at += 1;
        }
        Ok(longest)
    }
}

/// In the `regex` crate's notation. None for what means something else there, such as `\d` and `+?`.
fn translated(mut rest: &[u8]) -> Option<String> {
    let mut out = String::new();
    loop {
        rest = match rest {
            [] => return Some(out),
            [b'\\'] | [b'(' | b'+' | b'}', b'?', ..] => return None,
            [b'\\', escaped, ..] if escaped.is_ascii_alphanumeric() => return None,
            [b'\\', escaped, rest @ ..] => {
                push_literal(&mut out, *escaped);
                rest
            }
            [b'[', rest @ ..] => push_class(&mut out, rest)?,
            [byte, rest @ ..] => {
                if byte.is_ascii_graphic() {
                    out.push(char::from(*byte))
                } else {
                    push_literal(&mut out, *byte)
                }
                rest
            }
        };
    }
}

/// Gives what follows the class. Within one a backslash is itself, and so is a `]` that comes first.
fn push_class<'a>(out: &mut String, inside: &'a [u8]) -> Option<&'a [u8]> {
    let members = inside.strip_prefix(b"^").unwrap_or(inside);
    out.push_str(if members.len() < inside.len() { "[^" } else { "[" });
    let mut rest = members;
    loop {
        rest = match rest {
            [] | [b'[', b'.' | b'=', ..] => return None,
            [b']', after @ ..] if rest.len() < members.len() => {
                out.push(']');
                return Some(after);
            }
            [b'[', b':', ..] => {
                let (named, after) = rest.split_at(rest.windows(2).position(|pair| pair == b":]")? + 2);
                out.push_str(str::from_utf8(named).ok()?);
                after
            }
            [from, b'-', to, after @ ..] if *to != b']' => {
                push_literal(out, *from);
                out.push('-');
                push_literal(out, *to);
                after
            }
            [byte, after @ ..] => {
                push_literal(out, *byte);
                after
            }
        };
    }
}

fn push_literal(out: &mut String, byte: u8) {
    write!(out, "\\x{byte:02x}").expect("a string takes any text");
}
