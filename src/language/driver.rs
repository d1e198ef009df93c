//! Function drivers: what lets a language take a bare function in place of a whole program.
//!
//! The fixed parts of the drivers' own code are in `templates/drivers`.

pub mod c;
pub mod cpp;
pub mod java;
pub mod javascript;
pub mod python;
pub mod rust;
#[cfg(test)]
mod tests;

use super::tokens::Tokens;
use super::tool::Tool;
use crate::problem::signature::{Scalar, Signature, Structure, Type};

pub struct Driver {
    /// Token sequences, of which a whole program has at least one unless it `is_script`.
    pub entry_points: &'static [&'static str],
    /// Whether top-level statements make a program.
    pub is_script: bool,
    /// Token sequences that read standard input.
    pub reads_input: &'static [&'static str],
    /// An empty function.
    pub starter: fn(&Signature) -> String,
    /// Adds what starts the source, whichever it is. The error tells the learner why this tool cannot build it.
    pub wrap: fn(&Source, &mut Build) -> Result<(), String>,
}

/// What a driver is told of a source.
pub struct Source<'a> {
    pub tool: &'a Tool,
    pub tokens: &'a Tokens<'a>,
    /// The function to call, unless the source is a whole program.
    pub function: Option<Function<'a>>,
    pub has_other_files: bool,
}

/// The asked-for function, as the learner wrote it.
pub struct Function<'a> {
    pub signature: &'a Signature,
    pub name: &'a str,
    /// What it lies inside, outermost first.
    pub owners: Vec<&'a str>,
    /// Each one's tokens.
    pub parameters: Vec<Vec<&'a str>>,
}

/// What is compiled. It starts as the source alone, under the toolchain's name for it.
#[derive(Default)]
pub struct Build {
    pub name: String,
    pub text: String,
    pub is_function: bool,
    /// More files, by name.
    pub files: Vec<(String, String)>,
    /// The compiler's `{source}`, if that is more than the name.
    pub inputs: Option<String>,
    /// The `{entry}` of the command that runs it.
    pub entry: String,
    /// Text put into one of the learner's lines, which messages must not quote.
    pub inserted: String,
    /// If the compiler fails, it is tried with each of these added in turn. They get round a clash between the
    /// learner's names and those that the driver supplies.
    pub retries: &'static [&'static str],
    /// A `{source}` that checks the source with no driver after it, for the messages once every try has failed. A
    /// bracket that is left open would otherwise be blamed on the driver.
    pub check_alone: Option<&'static str>,
}

impl Build {
    pub fn add(&mut self, name: &str, text: &str) {
        self.files.push((name.to_owned(), text.to_owned()));
    }
}

/// A language's names for the types.
struct TypeNames {
    /// `Bool`, `Int`, `Long`, `Double`, `Char` and `String`.
    scalars: [&'static str; 6],
    /// With `{}` for its elements' type.
    array: &'static str,
    list: &'static str,
    tree: &'static str,
    void: &'static str,
}

impl TypeNames {
    fn of(&self, kind: Type) -> String {
        match kind.structure() {
            Structure::List => self.list.to_owned(),
            Structure::Tree => self.tree.to_owned(),
            _ => (0..kind.depth())
                .fold(self.scalar(kind.scalar()).to_owned(), |inner, _| self.array.replace("{}", &inner)),
        }
    }

    fn scalar(&self, scalar: Scalar) -> &'static str {
        self.scalars[scalar as usize]
    }

    fn returned(&self, signature: &Signature) -> String {
        if signature.in_place.is_some() { self.void.to_owned() } else { self.of(signature.returns) }
    }
}

/// The node types that a function uses.
fn nodes(signature: &Signature) -> impl Iterator<Item = Type> {
    [Type::ListNode, Type::TreeNode].into_iter().filter(|kind| signature.uses(*kind))
}

/// Whether the source has its own definition of a node, which one of `keywords` starts.
fn defines(tokens: &Tokens, node: Type, keywords: &[&str]) -> bool {
    tokens.find(&node.to_string()).any(|i| keywords.contains(&tokens.before(i)))
}

/// What starter code cannot show: each node's fields, and the parameter that is to be changed.
fn starter_comments(signature: &Signature, mark: &str, field: impl Fn(&str, Type) -> String) -> String {
    let comment = |node| {
        let links = links(node).iter().map(|link| field(link, node));
        let fields: Vec<_> = [field("val", Type::Int)].into_iter().chain(links).collect();
        format!("{mark} {node} is defined for you, with {}.\n", fields.join(", "))
    };
    let in_place =
        signature.in_place.iter().map(|name| format!("{mark} Change {name} in place, and return nothing.\n"));
    nodes(signature).map(comment).chain(in_place).collect()
}

fn links(node: Type) -> &'static [&'static str] {
    if node == Type::ListNode { &["next"] } else { &["left", "right"] }
}

/// How a driver prints the result's scalars. Two types have their text as it is, where the others quote it.
fn printed_scalar(signature: &Signature) -> String {
    match signature.returns {
        Type::String => "Line".into(),
        Type::StringArray => "Bare".into(),
        kind => format!("{:?}", kind.scalar()),
    }
}

/// The result's type and then the parameters', as drivers that find the function by reflection take them.
fn kinds(signature: &Signature) -> Vec<String> {
    let changed = signature.changed().map_or_else(String::new, |position| format!("{position}:"));
    let result = changed + &format!("{:?}", signature.returns);
    let result = result.replace(&format!("{:?}", signature.returns.scalar()), &printed_scalar(signature));
    [result].into_iter().chain(signature.parameters.iter().map(|parameter| format!("{:?}", parameter.kind))).collect()
}

fn parameter_list(signature: &Signature, write: impl Fn(&str, Type) -> String) -> String {
    signature.parameters.iter().map(|parameter| write(&parameter.name, parameter.kind)).collect::<Vec<_>>().join(", ")
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(character.to_lowercase());
    }
    snake
}
