//! Just enough lexing to tell what a source defines: words and marks, without comments and strings.
//!
//! It runs in the server on what learners send, so nothing that reads tokens may recurse or take quadratic time. A
//! parser's error recovery does both, and loses the structure of the broken or macro-laden source that we must take.

use std::mem::take;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// C, C++ and Java.
    Braces,
    Javascript,
    Python,
    Rust,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub end: usize,
    /// Whether it is the first of its line. A backslash joins two lines.
    pub starts_line: bool,
    /// How many braces are open around it.
    pub depth: usize,
    /// For a `(`, the index of its `)`.
    partner: Option<usize>,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_character)
    }
}

pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    pub syntax: Syntax,
    /// Whether something runs on to the very end. In a cleaned source, that is a comment or literal left open.
    is_cut_off: bool,
}

#[cfg(test)]
thread_local! {
    /// How often a token was looked at: a measure of work that does not depend on the machine.
    pub static LOOKUPS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        let mut all = Vec::<Token>::new();
        let mut offset = 0;
        let mut starts_line = true;
        let mut is_cut_off = false;
        while let Some(first) = source[offset..].chars().next() {
            let rest = &source[offset..];
            is_cut_off = !first.is_whitespace();
            let (length, text) = if first.is_whitespace() {
                starts_line |= first == '\n' && !source[..offset].ends_with('\\');
                (first.len_utf8(), None)
            } else if let Some(length) = comment_length(rest, syntax) {
                (length, None)
            } else if let Some(length) = literal_length(rest, syntax, all.last().map_or("(", |token| token.text)) {
                // The one string that matters: it is how scripts often open their input.
                (length, Some(if rest[..length].contains("/dev/stdin") { "stdin" } else { "\"" }))
            } else {
                let length = rest.find(|it| !is_word_character(it)).unwrap_or(rest.len()).max(first.len_utf8());
                (length, Some(&rest[..length]))
            };
            let end = offset + length;
            if let Some(text) = text {
                all.push(Token { text, offset, end, starts_line: take(&mut starts_line), depth: 0, partner: None });
            }
            offset = end;
        }
        Self { all: Vec::new(), syntax, is_cut_off }.with(all)
    }

    /// These tokens of the same source, with their brackets matched.
    pub(super) fn with(self, mut all: Vec<Token<'a>>) -> Self {
        let mut depth = 0usize;
        let mut open = Vec::new();
        for i in 0..all.len() {
            let text = all[i].text;
            depth = depth.saturating_sub((text == "}").into());
            all[i] = Token { depth, partner: None, ..all[i] };
            match text {
                "{" => depth += 1,
                "(" => open.push(i),
                ")" => open.pop().into_iter().for_each(|start| all[start].partner = Some(i)),
                _ => {}
            }
        }
        Self { all, ..self }
    }

    /// Whether a bracket, comment or literal is unmatched, so that what the source defines may have been missed.
    pub fn is_malformed(&self) -> bool {
        let count = |mark| self.find(mark).count();
        self.is_cut_off || count("{") != count("}") || count("(") != count(")")
    }

    /// Empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
        #[cfg(test)]
        LOOKUPS.set(LOOKUPS.get() + 1);
        self.all.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    /// Where each run of the space-separated tokens in `pattern` starts.
    pub fn find(&self, pattern: &str) -> impl Iterator<Item = usize> {
        let wanted: Vec<&str> = pattern.split(' ').collect();
        (0..self.all.len()).filter(move |start| wanted.iter().enumerate().all(|(i, it)| self.text(start + i) == *it))
    }

    pub fn has_any(&self, patterns: &[&str]) -> bool {
        patterns.iter().any(|pattern| self.find(pattern).next().is_some())
    }

    /// The names of the classes, namespaces and `impl` blocks around a token, outermost first.
    pub fn owners(&self, index: usize) -> Vec<&'a str> {
        let mut open = Vec::new();
        let mut pending = None;
        for i in 0..index {
            match self.text(i) {
                "class" | "struct" | "impl" | "enum" | "interface" | "record" | "namespace" | "mod"
                    if self.all[i + 1].is_word() && self.before(i) != "." =>
                {
                    pending = Some(self.text(i + 1));
                }
                ";" => pending = None,
                "{" => open.push(pending.take()),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        open.into_iter().flatten().collect()
    }

    /// What follows the parentheses that open at `open`. Empty if there are none.
    pub fn after_list(&self, open: usize) -> &'a str {
        self.all.get(open).and_then(|token| token.partner).map_or("", |close| self.text(close + 1))
    }

    /// The comma-separated items in the parentheses that open at `open`.
    pub fn list(&self, open: usize) -> Vec<Vec<&'a str>> {
        let close = self.all.get(open).and_then(|token| token.partner).unwrap_or(0);
        let inside: Vec<_> = (open + 1..close).map(|i| self.text(i)).collect();
        let mut nesting = 0usize;
        let items = inside.split(|&text| {
            nesting += usize::from(["(", "[", "<", "{"].contains(&text));
            nesting = nesting.saturating_sub([")", "]", ">", "}"].contains(&text).into());
            text == "," && nesting == 0
        });
        items.filter(|item| !item.is_empty() && *item != ["void"]).map(<[_]>::to_vec).collect()
    }
}

/// Undoes what editors and web pages do to a source. No-break spaces come from copying indented code off a page, but
/// one inside a literal is the program's data.
pub(super) fn clean(source: &str, syntax: Syntax) -> String {
    let source = crate::text::normalize(source) + "\n";
    if !source.contains('\u{a0}') {
        return source;
    }
    let mut cleaned = String::new();
    let mut copied = 0;
    for token in Tokens::new(&source, syntax).all {
        cleaned += &source[copied..token.offset].replace('\u{a0}', " ");
        cleaned += &source[token.offset..token.end];
        copied = token.end;
    }
    cleaned + &source[copied..].replace('\u{a0}', " ")
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn comment_length(rest: &str, syntax: Syntax) -> Option<usize> {
    if rest.starts_with(if syntax == Syntax::Python { "#" } else { "//" }) {
        Some(rest.find('\n').unwrap_or(rest.len()))
    } else if syntax != Syntax::Python && rest.starts_with("/*") {
        Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
    } else {
        None
    }
}

fn literal_length(rest: &str, syntax: Syntax, previous: &str) -> Option<usize> {
    let raw = |end: &str| Some(rest.find(end).map_or(rest.len(), |at| at + end.len()));
    let (quote, spans_lines) = match (rest.as_bytes(), syntax) {
        ([b'R', b'"', b'(', ..], Syntax::Braces) => return raw(")\""),
        ([b'r', b'#', b'"', ..], Syntax::Rust) => return raw("\"#"),
        ([b'"', b'"', b'"', ..], Syntax::Python | Syntax::Braces) => ("\"\"\"", true),
        ([b'\'', b'\'', b'\'', ..], Syntax::Python) => ("'''", true),
        ([b'`', ..], Syntax::Javascript) => ("`", true),
        ([b'/', ..], Syntax::Javascript) if ["(", ",", "=", ":", "return"].contains(&previous) => ("/", false),
        ([b'"', ..], _) => ("\"", syntax == Syntax::Rust),
        // A lifetime.
        ([b'\'', second, ..], Syntax::Rust) if *second != b'\\' && rest.chars().nth(2) != Some('\'') => return None,
        // A separator of digits.
        ([b'\'', ..], Syntax::Braces) if previous.starts_with(|it: char| it.is_ascii_digit()) => return None,
        ([b'\'', ..], _) => ("'", false),
        _ => return None,
    };
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if rest[at..].starts_with(quote) {
            return Some(at + quote.len());
        } else if character == '\n' && !spans_lines {
            return Some(at);
        }
    }
    Some(rest.len())
}
