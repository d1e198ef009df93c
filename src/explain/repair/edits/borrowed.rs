//! Conditions, values and statements of a right program, with the program's variables in place of its own.
//!
//! Variables that take the same values are matched first. A fault changes values too, so other matchings follow.

use super::{Editor, distinct, one_line};
use crate::explain::repair::hint::{self, Hint};
use crate::explain::repair::lenders::Lender;
use crate::language::syntax::{Class, Kind, Node, Variables};

const MAX_PIECES: usize = 40;
const MAX_MATCHINGS: usize = 16;
/// What sharing no value counts for, beside up to 3 for the order of use and 1 for the name.
const UNLIKE_VALUES: f64 = 4.0;

/// Part of the reference, cut at its variables.
struct Piece<'a> {
    node: Node<'a>,
    /// What comes before each use of a variable and which variable that is, and what follows the last.
    uses: Vec<(String, usize)>,
    ending: String,
    variables: Vec<(&'a str, Class)>,
}

impl<'a> Piece<'a> {
    fn of(node: Node<'a>, known: &Variables, program: &str) -> Option<Self> {
        one_line(node)?;
        let source = &node.tree.source;
        let mut piece = Self { node, uses: Vec::new(), ending: String::new(), variables: Vec::new() };
        let mut copied = node.start();
        for name in node.descendants().filter(|it| it.kind() == Kind::Name) {
            piece.ending += source.get(copied..name.start())?;
            copied = name.end();
            match known.class_of(name) {
                Some(Class::Constant) => piece.ending += value_of(name)?,
                Some(class) => {
                    let variable = (name.text(), class.clone());
                    let number = piece.variables.iter().position(|it| *it == variable).unwrap_or(piece.variables.len());
                    piece.variables.extend((number == piece.variables.len()).then_some(variable));
                    piece.uses.push((std::mem::take(&mut piece.ending), number));
                }
                // The program does not have the reference's functions.
                None if node.tree.all(Kind::Function).any(|it| is_named(it, name.text())) => return None,
                None if name.field() == "function" || name.text() == "EOF" || program.contains(name.text()) => {
                    piece.ending += name.text()
                }
                None => return None,
            }
        }
        piece.ending += source.get(copied..node.end())?;
        Some(piece).filter(|piece| piece.variables.len() <= 5)
    }

    fn with(&self, names: &[&str]) -> String {
        let text: String = self.uses.iter().flat_map(|(before, number)| [before, names[*number]]).collect();
        (text + &self.ending).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}

fn is_named(function: Node, name: &str) -> bool {
    function.text().split('(').next().is_some_and(|head| head.trim_end().rsplit([' ', '*']).next() == Some(name))
}

fn value_of(constant: Node<'_>) -> Option<&str> {
    let is_it =
        |it: &Node| it.child("name").or(it.child("declarator")).is_some_and(|name| name.text() == constant.text());
    let definitions = constant.tree.nodes().filter(|it| matches!(it.kind(), Kind::Constant | Kind::Declarator));
    definitions.filter(is_it).find_map(|it| it.child("value")).map(|value| value.text().trim())
}

fn value_in(node: Node) -> Option<Node> {
    match node.kind() {
        Kind::Assign => node.child("right"),
        Kind::Declarator => node.child("value"),
        Kind::Return => node.parts().next(),
        _ => None,
    }
}

pub(super) fn propose(editor: &mut Editor, lender: &Lender) {
    let reference = &lender.tree;
    editor.origin = lender.origin;
    let known = Variables::of(reference);
    let conditions: Vec<_> = reference
        .nodes()
        .filter_map(Node::condition)
        .take(MAX_PIECES)
        .filter_map(|it| Piece::of(it, &known, &editor.tree.source))
        .collect();
    let values = reference.nodes().filter_map(value_in).filter(|it| it.parts().count() > 0);
    let values: Vec<_> = values.take(MAX_PIECES).filter_map(|it| Piece::of(it, &known, &editor.tree.source)).collect();
    let statements =
        reference.nodes().filter(|it| matches!(it.kind(), Kind::Simple | Kind::If) && !it.parent_is(Kind::Else));
    let statements: Vec<_> =
        statements.take(MAX_PIECES).filter_map(|it| Piece::of(it, &known, &editor.tree.source)).collect();

    let is_loop_test = |node: Node| Hint::at(node) == Hint::LoopStop;
    let role = |node: Node| (hint::prints(node), hint::reads(node));
    editor.each(editor.tree.nodes(), |editor, node| {
        let mut offer = |old: Node, pieces: &mut dyn Iterator<Item = &Piece>, hint| {
            for piece in pieces {
                for (rank, text) in editor.matchings(lender, piece, old).into_iter().enumerate() {
                    editor.patch([(old.range(), text)], hint, rank as u8);
                }
            }
        };
        if let Some(old) = node.condition() {
            offer(old, &mut conditions.iter().filter(|it| is_loop_test(it.node) == is_loop_test(old)), Hint::at(old));
        }
        if let Some(old) = value_in(node) {
            offer(old, &mut values.iter(), Hint::at(old));
        }
        if node.kind() == Kind::Simple {
            let hint = node.parts().next().map_or(Hint::Value, Hint::at);
            offer(node, &mut statements.iter().filter(|it| role(it.node) == role(node)), hint);
        }
    });
    for gap in editor.gaps() {
        for piece in &statements {
            let texts = if editor.is_full() { Vec::new() } else { editor.matchings(lender, piece, gap.beside) };
            for (rank, text) in texts.into_iter().enumerate() {
                let at_end = gap.is_after || gap.beside.kind() == Kind::Return;
                editor.insert(gap, &text, Hint::Missing, rank as u8 * 2 + if at_end { 0 } else { 3 });
            }
        }
    }
}

impl Editor<'_> {
    /// The piece with different variables of the program. Like values count most, and then use in the old code.
    fn matchings(&self, lender: &Lender, piece: &Piece, old: Node) -> Vec<String> {
        let used = distinct(old.descendants().take(200).filter(|it| it.kind() == Kind::Name).map(Node::text), 20);
        let mut matchings: Vec<(usize, Vec<&str>)> = vec![(0, Vec::new())];
        for (position, (own, class)) in piece.variables.iter().enumerate() {
            let is_alike = |other: &Class| std::mem::discriminant(other) == std::mem::discriminant(class);
            let names: Vec<_> = self.variables.at(old.start()).filter(|it| is_alike(&it.class)).take(12).collect();
            let unlikeliness = |name: &str| {
                let by_use = used.iter().position(|it| *it == name).map_or(3, |at| usize::from(at != position));
                let likeness = lender.likeness.get(*own).and_then(|to| to.get(name)).unwrap_or(&0.0);
                by_use + usize::from(name != *own) + (UNLIKE_VALUES * (1.0 - likeness)).round() as usize
            };
            let longer = matchings.iter().flat_map(|(sum, chosen)| {
                let free = names.iter().map(|it| it.name).filter(|name| !chosen.contains(name));
                free.map(move |name| (sum + unlikeliness(name), [chosen.as_slice(), &[name]].concat()))
            });
            matchings = longer.collect();
            matchings.sort_by_key(|(sum, _)| *sum);
            matchings.truncate(MAX_MATCHINGS);
        }
        matchings.iter().map(|(_, names)| piece.with(names)).collect()
    }
}
