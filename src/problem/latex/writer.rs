//! Running text: paragraphs, quotes, dashes, groups and styles.

use std::collections::HashMap;

use super::maths;
use super::scanner::Scanner;

/// Each level reads its text again, so this bounds the time as well as the stack.
const MAX_DEPTH: usize = 24;
const MAX_WARNINGS: usize = 20;
/// Stands around a label's name until every label is known. It is dropped from the source.
pub const REFERENCE: char = '\u{1}';

#[derive(Default)]
pub struct Writer<'a> {
    pub assets: &'a [String],
    pub title: Option<String>,
    pub warnings: Vec<String>,
    pub footnotes: Vec<String>,
    /// The number that each label stands for.
    pub labels: HashMap<String, usize>,
    pub figures: usize,
    pub tables: usize,
    /// The figure or table being written.
    pub float: Option<(&'static str, usize)>,
    mode: Mode,
    depth: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Markdown,
    /// Without markup, for a title.
    Plain,
    /// Without markup or ligatures.
    Code,
}

impl<'a> Writer<'a> {
    pub fn new(assets: &'a [String]) -> Self {
        Self { assets, ..Self::default() }
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn convert(&mut self, source: &str) -> String {
        let mut out = String::new();
        self.write(source, &mut out);
        out
    }

    pub fn one_line(&mut self, source: &str, mode: Mode) -> String {
        let outer = self.mode;
        if outer == Mode::Markdown {
            self.mode = mode;
        }
        let text = self.convert(source).replace("\\\n", " ");
        self.mode = outer;
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn write(&mut self, source: &str, out: &mut String) {
        if self.depth == MAX_DEPTH {
            self.warn(format!("The statement nests more than {MAX_DEPTH} deep; what is deeper is shown as typed."));
            return self.text(source, out);
        }
        self.depth += 1;
        let mut scanner = Scanner::new(source);
        while !scanner.rest.is_empty() {
            self.step(&mut scanner, out);
        }
        self.depth -= 1;
    }

    fn step(&mut self, scanner: &mut Scanner, out: &mut String) {
        let spaces = scanner.take_while(|letter| letter.is_ascii_whitespace());
        match spaces.matches('\n').count() {
            _ if spaces.is_empty() => {}
            0 | 1 => space(out),
            _ => end_paragraph(out),
        }
        let ligatures = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘"), ("'", "’")];
        if self.mode != Mode::Code
            && let Some((_, sign)) = ligatures.iter().find(|(typed, _)| scanner.eat(typed))
        {
            return out.push_str(sign);
        }
        match scanner.token() {
            "{" => self.write(scanner.balanced_until("}"), out),
            "}" => {}
            "~" => out.push('\u{a0}'),
            "$" if scanner.eat("$") => block(&maths::display(scanner.until("$$")), out),
            "$" => self.formula(scanner.balanced_until("$"), out),
            token => match token.strip_prefix('\\') {
                Some(name) => self.command(name, scanner, out),
                None => self.text(token, out),
            },
        }
    }

    /// Writes text so that Markdown reads none of it as markup.
    pub fn text(&self, text: &str, out: &mut String) {
        for letter in text.chars().filter(|letter| *letter != REFERENCE) {
            let digits = out.bytes().rev().take(10).take_while(u8::is_ascii_digit).count();
            let begins_line = |text: &str| text.is_empty() || text.ends_with('\n');
            let is_markup = match letter {
                '-' | '+' | '=' => begins_line(out),
                '.' | ')' => digits > 0 && begins_line(&out[..out.len() - digits]),
                _ => r"\`*_[]<>$#&~".contains(letter),
            };
            if is_markup && self.mode == Mode::Markdown {
                out.push('\\');
            }
            out.push(letter);
        }
    }

    pub fn formula(&mut self, source: &str, out: &mut String) {
        if self.mode != Mode::Markdown {
            // Signs such as `\le` have no plain form; their names read better than nothing.
            return out.push_str(&source.replace(r"\ldots", "…").replace(r"\dots", "…").replace(['\\', '{', '}'], ""));
        }
        keep_apart('$', out);
        *out += &maths::inline(source);
    }

    pub fn code(&self, code: &str, out: &mut String) {
        if self.mode != Mode::Markdown || code.is_empty() {
            return out.push_str(code);
        }
        let fence = fence(code, 1);
        let padding = if code.contains('`') { " " } else { "" };
        keep_apart('`', out);
        *out += &format!("{fence}{padding}{}{padding}{fence}", code.replace('\n', " "));
    }

    /// Markdown's emphasis can neither span paragraphs nor begin or end with a space.
    pub fn styled(&mut self, marker: &str, source: &str, out: &mut String) {
        if source.starts_with(char::is_whitespace) {
            space(out);
        }
        if marker == "`" {
            let code = self.one_line(source, Mode::Code);
            match code.strip_prefix('`').and_then(|inner| inner.strip_suffix('\'')) {
                Some(quoted) if !quoted.is_empty() && !quoted.contains('`') => {
                    out.push('‘');
                    self.code(quoted, out);
                    out.push('’');
                }
                _ => self.code(&code, out),
            }
        } else {
            for (index, paragraph) in self.convert(source).split("\n\n").map(str::trim).enumerate() {
                if index > 0 {
                    end_paragraph(out);
                }
                let is_block = ["#", "- ", "1. ", "|", "```", ">"].iter().any(|start| paragraph.starts_with(start));
                let marker = if is_block || paragraph.is_empty() || self.mode != Mode::Markdown { "" } else { marker };
                *out += &format!("{marker}{}{marker}", paragraph.trim_end_matches('\n'));
            }
        }
        if source.ends_with(char::is_whitespace) {
            space(out);
        }
    }

    pub fn resolve_references(&mut self, markdown: &str) -> String {
        let mut resolved = String::new();
        for (index, part) in markdown.split(REFERENCE).enumerate() {
            match self.labels.get(part) {
                _ if index % 2 == 0 => resolved += part,
                Some(number) => resolved += &number.to_string(),
                None => {
                    self.warn(format!("The statement refers to “{part}”, which is no figure or table."));
                    resolved.push('?');
                }
            }
        }
        resolved
    }
}

/// Backticks that nothing in `code` closes.
pub fn fence(code: &str, at_least: usize) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

/// Two spans side by side would read as one doubled delimiter, so an invisible joiner goes between them.
fn keep_apart(delimiter: char, out: &mut String) {
    if out.ends_with(delimiter) {
        out.push('\u{2060}');
    }
}

pub fn space(out: &mut String) {
    if !out.is_empty() && !out.ends_with([' ', '\n']) {
        out.push(' ');
    }
}

pub fn end_paragraph(out: &mut String) {
    // A line break at a paragraph's end would show as a backslash.
    let kept = out.strip_suffix("\\\n").unwrap_or(out).trim_end_matches([' ', '\n']).len();
    out.truncate(kept);
    if !out.is_empty() {
        out.push_str("\n\n");
    }
}

pub fn block(markdown: &str, out: &mut String) {
    end_paragraph(out);
    out.push_str(markdown.trim_start());
    end_paragraph(out);
}
