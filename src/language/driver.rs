//! Function drivers: what lets a language take a bare function in place of a whole program.
//!
//! The fixed parts of the drivers' own code are in `templates/drivers`.

pub mod c;
pub mod cpp;
pub mod java;
pub mod javascript;
pub mod python;
pub mod rust;

use super::tokens::Tokens;
use super::tool::Tool;
use crate::problem::signature::{Signature, Type};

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

/// A language's names for `Bool`, `Int`, `Long`, `Double` and `String`, and for an array of `{}`.
struct TypeNames([&'static str; 5], &'static str);

impl TypeNames {
    fn of(&self, kind: Type) -> String {
        let Self([bool, int, long, double, string], array) = *self;
        let name = match kind {
            Type::Bool => bool,
            Type::Int | Type::IntArray => int,
            Type::Long | Type::LongArray => long,
            Type::Double => double,
            Type::String | Type::StringArray => string,
        };
        if kind.element().1 { array.replace("{}", name) } else { name.to_owned() }
    }
}

/// The result's type and then the parameters', as drivers that find the function by reflection take them.
fn kinds(signature: &Signature) -> Vec<String> {
    let kinds = [signature.returns].into_iter().chain(signature.parameters.iter().map(|parameter| parameter.kind));
    kinds.map(|kind| format!("{kind:?}")).collect()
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
