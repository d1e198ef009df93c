//! What kind of thing an edit changes, in fixed words that do not say how.

use crate::language::syntax::{Kind, Node};

const PRINTERS: &str = "printf puts putchar fputs fprintf putc fputc print println write cout";
const READERS: &str = "scanf getchar fgets gets getline input readline cin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Hint {
    #[strum(to_string = "look at where this loop starts")]
    LoopStart,
    #[strum(to_string = "look at where this loop stops")]
    LoopStop,
    #[strum(to_string = "look at how this loop moves on")]
    LoopStep,
    #[strum(to_string = "look at when this condition holds")]
    Condition,
    #[strum(to_string = "look at which element is used")]
    Index,
    #[strum(to_string = "look at the value that this starts with")]
    Start,
    #[strum(to_string = "look at how this value is worked out")]
    Value,
    #[strum(to_string = "look at what is returned")]
    Returned,
    #[strum(to_string = "look at exactly what is printed")]
    Printed,
    #[strum(to_string = "look at how the input is read")]
    Read,
    #[strum(to_string = "look at what this variable can hold")]
    Capacity,
    #[strum(to_string = "look at how many elements this has room for")]
    Size,
    #[strum(to_string = "look at whether this step is needed, and is in the right block and order")]
    Placement,
    #[strum(to_string = "look for a step or a case that is missing near here")]
    Missing,
}

impl Hint {
    /// For an edit of this node.
    pub fn at(node: Node) -> Self {
        let hints = node.ancestors().filter_map(|inner| Self::of_role(inner, inner.parent()?));
        hints.into_iter().next().unwrap_or(Self::Value)
    }

    fn of_role(inner: Node, outer: Node) -> Option<Self> {
        let is_condition = outer.condition().is_some_and(|it| it == inner || it.parent() == Some(inner));
        Some(match outer.kind() {
            Kind::Subscript if inner.start() > outer.start() => Self::Index,
            Kind::While | Kind::For if is_condition => Self::LoopStop,
            _ if is_condition => Self::Condition,
            Kind::For if inner.field() == "update" => Self::LoopStep,
            Kind::For if inner.field().starts_with("init") => Self::LoopStart,
            Kind::Arguments if outer.parent()?.callee().is_some_and(|name| name.text() == "range") => {
                match outer.parts().position(|it| it == inner)? {
                    0 if outer.parts().count() > 1 => Self::LoopStart,
                    2 => Self::LoopStep,
                    _ => Self::LoopStop,
                }
            }
            Kind::ForEach if inner.field() == "left" => Self::LoopStep,
            Kind::ForEach if inner.field() != "body" => Self::LoopStop,
            Kind::Binary if inner.field() == "right" && outer.child("left")?.kind() == Kind::List => Self::Size,
            Kind::Arguments if outer.parent_is(Kind::Declarator) && outer.parts().next() == Some(inner) => Self::Size,
            _ if outer.field() == "dimensions" => Self::Size,
            Kind::Declarator if outer.parent()?.parent_is(Kind::For) => Self::LoopStart,
            Kind::Declarator | Kind::Assign if is_literal(inner) && outer.operator().is_none_or(|it| it == "=") => {
                if outer.parent_is(Kind::For) {
                    Self::LoopStart
                } else {
                    Self::Start
                }
            }
            Kind::Return => Self::Returned,
            Kind::Simple if prints(outer) => Self::Printed,
            Kind::Simple if reads(outer) => Self::Read,
            Kind::Block | Kind::Root => Self::Value,
            _ => return None,
        })
    }
}

fn is_literal(node: Node) -> bool {
    matches!(node.kind(), Kind::Number | Kind::Truth | Kind::Char)
}

fn mentions(node: Node, words: &str) -> bool {
    let mut names = node.descendants().filter(|it| matches!(it.kind(), Kind::Name | Kind::Field));
    names.any(|name| words.split(' ').any(|word| word == name.text()))
}

pub fn prints(node: Node) -> bool {
    mentions(node, PRINTERS)
}

pub fn reads(node: Node) -> bool {
    mentions(node, READERS)
}

/// For lines in order, each with its hint.
pub fn in_words(lines: &[(u32, Hint)]) -> String {
    let groups: Vec<_> = lines.chunk_by(|one, next| one.1 == next.1).collect();
    if let [only] = groups[..] {
        let sentence = format!("{}.", only[0].1);
        return sentence[..1].to_uppercase() + &sentence[1..];
    }
    let sentence = |group: &[(u32, Hint)]| {
        let numbers: Vec<_> = group.iter().map(|(line, _)| line.to_string()).collect();
        format!("On line{} {}, {}.", if group.len() > 1 { "s" } else { "" }, numbers.join(" and "), group[0].1)
    };
    groups.into_iter().map(sentence).collect::<Vec<_>>().join(" ")
}
