//! Edits of what is printed and of formats, guided by the right output.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Editor, Origin, distinct, one_line};
use crate::explain::repair::hint::{self, Hint};
use crate::judge::code::edits::Case;
use crate::language::Language;
use crate::language::syntax::{Kind, Node};

const MAX_PIECES: usize = 40;
const SPACES: [&str; 3] = [r"\n", " ", r"\t"];
const READING: [&str; 9] = ["%d", "%f", "%lf", "%lld", "%c", " %c", "%s", r"%[^\n]", r" %[^\n]"];
const PRINTING: [&str; 8] = ["%d", "%f", "%.2f", "%02d", "%lld", "%c", "%s", "%.0f"];

/// A conversion, an escape or a character.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[-+0#]*[0-9]*(\.[0-9]*)?[hlLz]*([diufegxcs]|\[[^\]]*\])|%%|\\.|(?s:.)").expect("a regex")
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?").expect("a regex"));

/// The text between the quotes, for a plain literal.
fn inside(literal: Node) -> Option<Range<usize>> {
    let text = literal.text().strip_prefix('f').unwrap_or(literal.text());
    let is_plain = literal.kind() == Kind::Text && (2..200).contains(&text.len()) && !text.contains('\n');
    let is_quoted = ['"', '\''].iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    (is_plain && is_quoted).then(|| literal.end() - text.len() + 1..literal.end() - 1)
}

fn is_conversion(piece: &str) -> bool {
    piece.len() > 1 && piece.starts_with('%') && piece != "%%"
}

/// Where each is in the source.
pub fn conversions(literal: Node) -> Vec<Range<usize>> {
    let Some(range) = inside(literal) else { return Vec::new() };
    let found = PIECE.find_iter(&literal.tree.source[range.clone()]).filter(|piece| is_conversion(piece.as_str()));
    found.map(|piece| range.start + piece.start()..range.start + piece.end()).collect()
}

/// A stretch of a right output, as a literal would have it.
#[derive(PartialEq)]
struct Template {
    /// What comes before, between and after its numbers.
    words: Vec<String>,
    /// For each number, the conversion that its zeros or its decimals call for.
    formats: Vec<Option<String>>,
}

impl Template {
    fn of(text: &str) -> Self {
        let format = |number: &str| match number.split_once('.') {
            Some((_, decimals)) => Some(format!("%.{}f", decimals.len())),
            None => (number.len() > 1 && number.starts_with('0')).then(|| format!("%0{}d", number.len())),
        };
        let escaped =
            |word: &str| word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t");
        Self {
            words: NUMBER.split(text).map(escaped).collect(),
            formats: NUMBER.find_iter(text).map(|it| format(it.as_str())).collect(),
        }
    }

    /// The whole answer, its lines, and the words between its numbers.
    fn all(cases: &[Case], is_shown: bool) -> Vec<Self> {
        let answers =
            cases.iter().filter(|case| case.is_shown == is_shown).filter_map(|case| str::from_utf8(&case.answer).ok());
        let stretches = answers.flat_map(|answer| {
            let lines = answer.split_inclusive('\n').take(4).flat_map(|line| [line, line.trim_end_matches('\n')]);
            [answer].into_iter().chain(lines).chain(NUMBER.split(answer).take(6))
        });
        let is_plain = |text: &&str| (1..=60).contains(&text.len()) && !text.contains(['%', '\r', '\0']);
        distinct(stretches.filter(is_plain).map(Self::of), 14)
    }

    fn filled(&self, own: &[&str]) -> Option<String> {
        let mut text = self.words.first().filter(|_| own.len() == self.formats.len())?.clone();
        for ((format, own), word) in self.formats.iter().zip(own).zip(&self.words[1..]) {
            text += format.as_deref().unwrap_or(own);
            text += word;
        }
        Some(text)
    }
}

pub(super) fn propose(editor: &mut Editor, cases: &[Case]) {
    let tree = editor.tree;
    let statement = |literal: Node<'_>| literal.ancestors().find(|it| it.kind().is_statement()).map(hint::reads);
    let literals: Vec<_> = tree.all(Kind::Text).filter(|it| inside(*it).is_some()).collect();
    let printed: Vec<_> = literals.iter().copied().filter(|it| statement(*it) != Some(true)).collect();
    editor.each(literals.iter().copied(), |editor, literal| editor.respell(literal, !printed.contains(&literal)));
    editor.end_lines(&printed);
    editor.each(printed.iter().copied(), Editor::separate);
    for is_shown in [true, false] {
        editor.origin = if is_shown { Origin::Own } else { Origin::Problem };
        let templates = Template::all(cases, is_shown);
        editor.each(printed.iter().copied(), |editor, literal| editor.reword_as(literal, &templates));
        editor.print_more(&templates);
    }
    editor.origin = Origin::Own;
}

impl<'a> Editor<'a> {
    fn pieces(&self, literal: Node) -> Vec<&'a str> {
        let text = inside(literal).map_or("", |range| &self.tree.source[range]);
        PIECE.find_iter(text).map(|piece| piece.as_str()).collect()
    }

    fn set_text(&mut self, literal: Node, text: String, hint: Hint, cost: u8) {
        self.patch(inside(literal).map(|range| (range, text)), hint, cost);
    }

    fn respell(&mut self, literal: Node, is_read: bool) {
        let pieces = self.pieces(literal);
        let hint = if is_read { Hint::Read } else { Hint::Printed };
        let with =
            |range: Range<usize>, new: &str| pieces[..range.start].concat() + new + &pieces[range.end..].concat();
        let end = pieces.len();
        self.set_text(literal, with(end..end, r"\n"), hint, u8::from(is_read) * 4);
        self.set_text(literal, with(0..end, ""), hint, 2);
        for (at, piece) in pieces.iter().enumerate().take(MAX_PIECES) {
            if is_conversion(piece) {
                let others = if is_read { &READING[..] } else { &PRINTING[..] };
                others.iter().for_each(|other| self.set_text(literal, with(at..at + 1, other), hint, 2));
                for space in SPACES.into_iter().filter(|_| !is_read) {
                    self.set_text(literal, with(at..at, space), hint, 2);
                    self.set_text(literal, with(at + 1..at + 1, space), hint, 2);
                }
            } else if !piece.starts_with(char::is_alphanumeric) {
                for other in SPACES.into_iter().chain([""]) {
                    self.set_text(literal, with(at..at + 1, other), hint, if other.is_empty() { 1 } else { 2 });
                }
            }
        }
        let own: Vec<_> = pieces.iter().copied().filter(|piece| is_conversion(piece)).collect();
        if own.is_empty() {
            self.set_text(literal, with(end..end, " "), hint, 2);
        } else {
            self.set_text(literal, own.join(" "), hint, 2);
        }
        if own.len() > 1 {
            for other in if is_read { &READING[..3] } else { &PRINTING[..4] } {
                let every = pieces.iter().map(|piece| if is_conversion(piece) { other } else { piece });
                self.set_text(literal, every.copied().collect(), hint, 2);
            }
        }
    }

    /// Each branch of a program tends to lack its line break.
    fn end_lines(&mut self, printed: &[Node]) {
        let open = printed
            .iter()
            .filter_map(|literal| inside(*literal))
            .filter(|it| !self.tree.source[it.clone()].ends_with(r"\n"));
        let patches: Vec<_> = open.map(|range| (range.end..range.end, r"\n".to_owned())).collect();
        for group in patches.windows(2).chain(patches.windows(3)) {
            self.patch(group.to_vec(), Hint::Printed, 1);
        }
    }

    /// A separator goes between the items of a loop, and not after the last.
    fn separate(&mut self, literal: Node) {
        let pieces = self.pieces(literal);
        let Some((last, rest)) = pieces.split_last().filter(|(last, _)| SPACES.contains(last)) else { return };
        let Some(around) = literal.ancestors().find(|outer| outer.kind().is_loop()) else { return };
        let mut conditions = Vec::new();
        let tested = around.condition().filter(|it| one_line(*it).is_some()).and_then(Node::operation);
        if let Some([left, operator, right]) = tested.map(|parts| parts.map(Node::text)) {
            conditions.extend(["+ 1", "- 1", "+ 2"].map(|step| format!("{left} {step} {operator} {right}")));
        }
        let names = self.numbers_at(literal.start());
        let pairs = names.iter().take(4).flat_map(|one| names.iter().chain(&["1"]).map(move |other| (one, other)));
        conditions.extend(pairs.filter(|(one, other)| one != other).map(|(one, other)| format!("{one} != {other}")));
        for (rank, condition) in conditions.iter().enumerate() {
            for ending in ["", r"\n"].into_iter().filter(|ending| ending != last) {
                let otherwise = format!("\"{}{ending}\"", rest.concat());
                let cost = if rank < 3 { 2 } else { 5 };
                self.patch(
                    [(literal.range(), self.choice(condition, literal.text(), &otherwise))],
                    Hint::Printed,
                    cost,
                );
            }
        }
    }

    fn reword_as(&mut self, literal: Node, templates: &[Template]) {
        let own: Vec<_> = self.pieces(literal).into_iter().filter(|piece| is_conversion(piece)).collect();
        for text in templates.iter().filter_map(|template| template.filled(&own)) {
            self.set_text(literal, text, Hint::Printed, 2);
        }
    }

    /// Prints a line break, or a short stretch of the answer, after a print or a loop, or at the end of a block.
    fn print_more(&mut self, templates: &[Template]) {
        let words = templates.iter().filter_map(|template| template.filled(&[])).filter(|text| text.len() <= 8);
        let own = (self.origin == Origin::Own).then(|| r"\n".to_owned());
        let words = distinct(own.into_iter().chain(words), 4);
        for gap in self.gaps() {
            let previous = gap.beside.parent().and_then(|block| block.parts().rfind(|it| it.end() <= gap.offset()));
            if !gap.is_after
                && !previous.is_some_and(|it| it.kind().is_loop() || hint::prints(it))
                && gap.beside.kind() != Kind::Return
            {
                continue;
            }
            for (rank, word) in words.iter().enumerate() {
                let print = match self.tree.language {
                    Language::Python => format!("print(\"{word}\", end=\"\")"),
                    Language::Java => format!("System.out.print(\"{word}\");"),
                    _ if self.tree.source.contains("cout") => format!("std::cout << \"{word}\";"),
                    _ => format!("printf(\"{word}\");"),
                };
                self.insert(gap, &print, Hint::Printed, if rank == 0 { 2 } else { 4 });
            }
        }
    }
}
