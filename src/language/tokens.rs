//! Just enough lexing to tell what a source defines: words and marks, without comments and strings.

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
    end: usize,
    /// Whether it is the first of its line. A backslash joins two lines.
    pub starts_line: bool,
    /// How many braces are open around it.
    pub depth: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_character)
    }
}

pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        let mut all = Vec::<Token>::new();
        let mut offset = 0;
        let mut depth = 0usize;
        let mut starts_line = true;
        while let Some(first) = source[offset..].chars().next() {
            let rest = &source[offset..];
            let length = if first.is_whitespace() {
                starts_line |= first == '\n' && !source[..offset].ends_with('\\');
                first.len_utf8()
            } else if let Some(length) = comment_length(rest, syntax) {
                length
            } else if let Some(length) = literal_length(rest, syntax, all.last().map_or("(", |token| token.text)) {
                // The one string that matters: it is how scripts often open their input.
                let text = if rest[..length].contains("/dev/stdin") { "stdin" } else { "\"" };
                all.push(Token { text, offset, end: offset + length, starts_line: take(&mut starts_line), depth });
                length
            } else {
                let word = rest.find(|it| !is_word_character(it)).unwrap_or(rest.len());
                let text = &rest[..word.max(first.len_utf8())];
                depth = depth.saturating_sub((text == "}").into());
                all.push(Token { text, offset, end: offset + text.len(), starts_line: take(&mut starts_line), depth });
                depth += usize::from(text == "{");
                text.len()
            };
            offset += length;
        }
        Self { all }
    }

    /// Empty past either end.
    pub fn text(&self, index: usize) -> &'a str {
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

    /// The comma-separated items between the parenthesis at `open` and its partner, and the index after that.
    pub fn list(&self, open: usize) -> (Vec<Vec<&'a str>>, usize) {
        const LONGEST: usize = 500;
        let mut items = vec![Vec::new()];
        let mut nesting = 0usize;
        for i in open + 1..self.all.len().min(open + LONGEST) {
            let text = self.text(i);
            match text {
                ")" if nesting == 0 => {
                    items.retain(|item| !item.is_empty() && item[..] != ["void"]);
                    return (items, i + 1);
                }
                "," if nesting == 0 => {
                    items.push(Vec::new());
                    continue;
                }
                "(" | "[" | "<" | "{" => nesting += 1,
                ")" | "]" | ">" | "}" => nesting = nesting.saturating_sub(1),
                _ => {}
            }
            if let Some(item) = items.last_mut() {
                item.push(text);
            }
        }
        (Vec::new(), self.all.len())
    }
}

/// Undoes what editors and web pages do to a source. No-break spaces come from copying indented code off a page, but
/// one inside a literal is the program's data.
pub(super) fn clean(source: &str, syntax: Syntax) -> String {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") + "\n";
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
