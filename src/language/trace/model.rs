//! The steps of one run, as they are stored and served.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// In the order in which they began.
    pub calls: Vec<Call>,
    /// The start of what the program printed.
    pub output: String,
    pub ending: TraceEnding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    /// In the learner's own source, counted from 1.
    pub line: u32,
    pub event: Event,
    /// An index into `calls`.
    pub call: usize,
    /// Those that are new, or differ from the previous step of the same call. Globals and fields are among them.
    pub variables: Vec<Binding>,
    /// The names that have gone out of scope since that step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<String>,
    /// How many characters of `output` had been printed.
    pub printed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = StepEvent)]
pub enum Event {
    /// The line is about to run.
    Line,
    /// The line has run, and the call ends.
    Return,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Call {
    /// Empty for the statements of a script.
    pub function: String,
    /// The call that made this one.
    pub parent: Option<usize>,
    /// The names of its parameters, which are among the variables of its first step.
    pub parameters: Vec<String>,
    /// Null if it gave no value, or never returned.
    pub returned: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Binding {
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(no_recursion, as = TracedValue)]
pub enum Value {
    /// As the language would write it, such as `-3`, `true` or `"ab"`.
    Plain(String),
    /// An array, list, tuple or set: its first items, and how many it has.
    List { items: Vec<Value>, length: usize },
    /// A map, or the fields of an object: its first entries, and how many it has.
    Map { entries: Vec<(String, Value)>, length: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TraceEnding {
    Finished,
    /// It crashed on the line of the last step.
    Crashed,
    /// It had more steps, or larger values, than a trace holds.
    CutShort,
    /// It passed a limit of time, memory or output.
    Stopped,
}

impl Trace {
    /// Each step, with all the variables that it has in scope, in the order in which they appeared.
    pub fn replay(&self) -> impl Iterator<Item = (&Step, Vec<&Binding>)> {
        let mut scopes: Vec<Vec<&Binding>> = vec![Vec::new(); self.calls.len()];
        self.steps.iter().map(move |step| {
            let scope = &mut scopes[step.call];
            scope.retain(|known| !step.gone.contains(&known.name));
            for binding in &step.variables {
                match scope.iter_mut().find(|known| known.name == binding.name) {
                    Some(known) => *known = binding,
                    None => scope.push(binding),
                }
            }
            (step, scope.clone())
        })
    }
}
