//! A problem that states its recurrence: the text that it stores, and the solver that is made from that.

mod draw;
mod drawer;
mod examiner;
mod exploration;
mod oracle;
mod wrong;

use std::sync::{Arc, LazyLock, OnceLock};

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::draw::{Draw, Values};
pub use self::examiner::Examiner;
use super::abilities::Survey;
use super::oracle::{Input, Mistake};
use super::shape::Shape;
use super::signature::constraints::{Constraints, Domain};
use super::signature::{Scalar, Signature, Structure, Type, Value};
use super::{MistakeText, Spec};
use crate::error::{Error, Result};
use crate::recurrence::{self, Argument, Limits, Recurrence, SourceError};

pub const MAX_MISTAKES: usize = 10;
/// Typed tests are kept in the problem's record, which is read whole: this much for one, and for all.
pub const MAX_WRITTEN_TEST_BYTES: usize = 256 << 10;
pub const MAX_WRITTEN_BYTES: usize = 8 << 20;
const CACHED_SOLVERS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecurrenceText {
    pub source: String,
    #[serde(default)]
    pub mistakes: Vec<WrongRecurrence>,
    #[serde(skip)]
    solver: Made,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrongRecurrence {
    pub name: String,
    pub explanation: String,
    pub source: String,
}

/// A copy starts empty, since a spec is copied in order to be edited.
#[derive(Default)]
struct Made(OnceLock<Option<Arc<Solver>>>);

impl Clone for Made {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Made {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Made {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("..")
    }
}

impl RecurrenceText {
    pub fn new(source: String, mistakes: Vec<WrongRecurrence>) -> Self {
        Self { source, mistakes, solver: Made::default() }
    }

    /// Its layout, its comments and what it has in quotation marks make no difference.
    pub(super) fn family_key(&self) -> String {
        let bare = self.source.lines().flat_map(|line| {
            let unquoted = line.split('"').step_by(2).flat_map(str::chars);
            unquoted.take_while(|symbol| *symbol != '#').filter(|symbol| !symbol.is_whitespace())
        });
        format!("recurrence:{}", hex::encode(Sha256::digest(String::from_iter(bare))))
    }
}

/// Each of its inputs is one call of the function.
pub struct Solver {
    pub signature: Signature,
    pub recurrence: Recurrence,
    pub mistakes: Vec<(Mistake, Recurrence)>,
    pub(super) survey: Survey,
    source: String,
    constraints: Constraints,
    domains: Vec<Domain>,
    shape: OnceLock<Shape>,
    small_inputs: OnceLock<Vec<Vec<Input>>>,
    wrong: OnceLock<wrong::Findings>,
}

impl Spec {
    /// The solver of a problem that states its recurrence.
    pub fn recurrence_solver(&self) -> Option<&Solver> {
        // Specs are read and copied often, and a solver's small inputs and mutants take a moment to find.
        static SOLVERS: LazyLock<Cache<String, Arc<Solver>>> = LazyLock::new(|| Cache::new(CACHED_SOLVERS));
        let text = self.recurrence.as_ref()?;
        let made = text.solver.0.get_or_init(|| {
            let signature = self.signature.as_ref()?;
            let key = serde_json::to_string(&(signature, text)).ok()?;
            SOLVERS.get_or_insert_with(&key, || Solver::new(signature, text).map(Arc::new)).ok()
        });
        made.as_deref()
    }

    pub fn require_recurrence(&self) -> Result<&Solver> {
        self.recurrence_solver().ok_or(Error::NotFound("recurrence"))
    }

    /// Refuses a recurrence that does not fit the function. It runs nothing.
    pub fn set_recurrence(&mut self, text: &RecurrenceText) -> Result<()> {
        let signature = self.signature.as_ref().ok_or_else(|| Error::invalid("A recurrence needs a function."))?;
        Solver::new(signature, text)?;
        self.recurrence = Some(text.clone());
        Ok(())
    }
}

impl Signature {
    /// A recurrence over this function's parameters.
    pub fn read_recurrence(&self, source: &str) -> Result<Recurrence, SourceError> {
        let refusal = |message: &str| SourceError { line: None, message: message.into() };
        let returns = match self.returns {
            Type::Int | Type::Long => recurrence::Type::Int,
            Type::Bool => recurrence::Type::Bool,
            _ => return Err(refusal("A recurrence's function returns int, long or bool.")),
        };
        let parameters = self.parameters.iter().map(|it| Some((it.name.clone(), type_in_recurrence(it.kind)?)));
        let unfit = || refusal("A recurrence's function takes no double and no ListNode.");
        let recurrence = Recurrence::read(source, &parameters.collect::<Option<Vec<_>>>().ok_or_else(unfit)?, returns)?;
        let is_char_array = |at: &usize| matches!(self.parameters[*at].kind, Type::CharArray | Type::CharGrid);
        Ok(recurrence.with_char_arrays((0..self.parameters.len()).filter(is_char_array).collect()))
    }

    /// Whether a recurrence sees the same types in both. It does not tell `int` from `long`.
    pub fn has_types_of(&self, other: &Self) -> bool {
        let types = |signature: &Self| {
            let kinds = signature.parameters.iter().map(|it| it.kind).chain([signature.returns]);
            kinds.map(type_in_recurrence).collect::<Vec<_>>()
        };
        types(self) == types(other)
    }

    pub fn arguments_of(&self, values: &[Value]) -> Vec<Argument> {
        let node = |value: &Value| if let Value::Int(value) = value { Some(*value) } else { None };
        let each = self.parameters.iter().zip(values).map(|(parameter, value)| match parameter.kind {
            Type::TreeNode => Argument::Tree(value.elements().iter().map(node).collect()),
            _ => argument(value),
        });
        each.collect()
    }
}

fn type_in_recurrence(kind: Type) -> Option<recurrence::Type> {
    let scalar = match (kind.structure(), kind.scalar()) {
        (Structure::Tree, _) => return Some(recurrence::Type::Node),
        (Structure::List, _) | (_, Scalar::Double) => return None,
        (_, Scalar::Bool) => recurrence::Type::Bool,
        (_, Scalar::Int | Scalar::Long) => recurrence::Type::Int,
        (_, Scalar::Char) => recurrence::Type::Char,
        (_, Scalar::String) => recurrence::Type::Char.list(),
    };
    Some((0..kind.depth()).fold(scalar, |element, _| element.list()))
}

fn argument(value: &Value) -> Argument {
    let code = |symbol: char| Argument::Int(u32::from(symbol).into());
    match value {
        Value::Bool(truth) => Argument::Int((*truth).into()),
        Value::Int(number) => Argument::Int(*number),
        Value::Char(symbol) => code(*symbol),
        Value::String(text) => Argument::List(text.chars().map(code).collect()),
        Value::Double(_) | Value::Null | Value::Array(_) => {
            Argument::List(value.elements().iter().map(argument).collect())
        }
    }
}

impl Solver {
    pub fn new(signature: &Signature, text: &RecurrenceText) -> Result<Self> {
        let recurrence = signature.read_recurrence(&text.source).map_err(Error::invalid)?;
        if text.mistakes.len() > MAX_MISTAKES {
            return Err(Error::Invalid(format!("A recurrence may have at most {MAX_MISTAKES} mistakes.")));
        }
        let mistake = |WrongRecurrence { name, explanation, source }: &WrongRecurrence| {
            let words =
                MistakeText::new(name, explanation)?.ok_or_else(|| Error::invalid("A mistake needs a name."))?;
            let refusal = |error| Error::Invalid(format!("The mistake “{}” cannot be read. {error}", words.name));
            Ok((Mistake::from(&words), signature.read_recurrence(source).map_err(refusal)?))
        };
        let constraints = signature.parsed_constraints().map_err(Error::Invalid)?;
        let domains = constraints.domains(signature);
        draw::check_bounded(signature, &domains).map_err(Error::Invalid)?;
        Ok(Self {
            signature: signature.clone(),
            recurrence,
            mistakes: text.mistakes.iter().map(mistake).collect::<Result<_>>()?,
            survey: Survey::default(),
            source: text.source.clone(),
            constraints,
            domains,
            shape: OnceLock::new(),
            small_inputs: OnceLock::new(),
            wrong: OnceLock::new(),
        })
    }

    pub fn input_of(&self, values: Vec<Value>) -> Input {
        Input::Text(self.signature.write(&[values]))
    }

    /// The arguments of its one call. The error is a sentence.
    pub fn values_of(&self, input: &Input) -> Result<Vec<Value>, String> {
        let cases = self.signature.read(&input.text()).map_err(|cause| format!("This cannot be read: {cause}."))?;
        <[_; 1]>::try_from(cases).map(|[values]| values).map_err(|_| "Give one call of the function.".into())
    }

    pub fn arguments_of(&self, input: &Input) -> Result<Vec<Argument>, String> {
        Ok(self.signature.arguments_of(&self.values_of(input)?))
    }

    /// The calls in a test's input.
    pub fn calls_in(&self, input: &str) -> Result<Vec<Input>, String> {
        Ok(self.signature.read(input)?.into_iter().map(|values| self.input_of(values)).collect())
    }

    /// A recurrence's answer, as a program prints it.
    pub fn printed(&self, answer: i64) -> String {
        if self.signature.returns == Type::Bool { format!("{}\n", answer != 0) } else { format!("{answer}\n") }
    }

    /// What any recurrence over the function prints. The error is a sentence.
    pub fn output_of(&self, recurrence: &Recurrence, input: &Input, limits: Limits) -> Result<String, String> {
        let solved = recurrence.solve(&self.arguments_of(input)?, limits).map_err(|fault| fault.message)?;
        Ok(self.printed(solved.answer))
    }
}
