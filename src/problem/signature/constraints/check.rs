//! Holds a case to the rules. An error's words follow a name for the case.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{HashSet, VecDeque};

use super::expression::{Expression, Index, Number, Path, Positions};
use super::{Constraints, Order, Rule};
use crate::problem::signature::{Signature, Value};
use crate::text::clipped;

const MAX_SHOWN_CHARS: usize = 40;

impl Constraints {
    pub fn check(&self, signature: &Signature, arguments: &[Value]) -> Result<(), String> {
        let case = Case { signature, arguments };
        self.first_breach(signature, |rule| case.breach(rule))
    }

    pub fn check_count(&self, signature: &Signature, cases: u32) -> Result<(), String> {
        let count = |term: &Expression| (*term == Expression::Cases).then_some(Number::Whole(cases.into()));
        self.first_breach(signature, |rule| {
            let Rule::Compare(left, relation, right) = rule else { return None };
            (!relation.holds(left.evaluate(&count)?, right.evaluate(&count)?)).then(|| format!("cases is {cases}"))
        })
    }

    /// Whether a line says how many cases an input may hold.
    pub fn limits_cases(&self) -> bool {
        self.rules
            .iter()
            .any(|(_, rule)| matches!(rule, Rule::Compare(left, ..) if left.terms().contains(&&Expression::Cases)))
    }

    fn first_breach(&self, signature: &Signature, breach: impl Fn(&Rule) -> Option<String>) -> Result<(), String> {
        match self.rules.iter().find_map(|(line, rule)| Some((&signature.constraints[*line], breach(rule)?))) {
            Some((line, cause)) => Err(format!("breaks “{line}”, as {cause}")),
            None => Ok(()),
        }
    }
}

struct Case<'a> {
    signature: &'a Signature,
    arguments: &'a [Value],
}

impl Case<'_> {
    fn breach(&self, rule: &Rule) -> Option<String> {
        match rule {
            Rule::Compare(left, relation, right) => {
                let terms = [left.terms(), right.terms()].concat();
                let paths: Vec<_> = terms.iter().filter_map(|term| term.path()).collect();
                self.positions(&paths).find_map(|at| {
                    let term = |term: &Expression| self.number(term, at);
                    let holds = relation.holds(left.evaluate(&term)?, right.evaluate(&term)?);
                    (!holds)
                        .then(|| terms.iter().filter_map(|term| self.told(term, at)).collect::<Vec<_>>().join(" and "))
                })
            }
            Rule::OneOf(path, choices) => self.find(path, |value| match value {
                Value::Int(value) if !choices.contains(value) => Some(format!("is {value}")),
                _ => None,
            }),
            Rule::Alphabet(path, alphabet) => {
                self.find(path, |value| Some(format!("has {}", Value::Char(stranger(value, alphabet)?))))
            }
            Rule::Sorted(path, order) => self.find(path, |value| {
                let items = items(value);
                let pair = items.windows(2).find(|pair| !order.allows(&pair[0], &pair[1]))?;
                Some(format!("has {} before {}", shown(&pair[0]), shown(&pair[1])))
            }),
            Rule::Distinct(path) => {
                let characters;
                let values: Vec<_> = match &self.arguments[path.parameter] {
                    text @ Value::String(_) => {
                        characters = items(text);
                        characters.iter().collect()
                    }
                    _ => self.positions(&[path]).filter_map(|at| path.value(self.arguments, at)).collect(),
                };
                let mut seen = HashSet::new();
                let repeated = values.into_iter().find(|value| !seen.insert(value.to_string()))?;
                Some(format!("{} has {} twice", self.signature.parameters[path.parameter].name, shown(repeated)))
            }
            Rule::SearchTree(parameter) => self
                .find(&Path::of(*parameter), |tree| Some(format!("has {} out of order", misplaced(tree.elements())?))),
        }
    }

    /// Where all of these paths have a value.
    fn positions<'a>(&'a self, paths: &'a [&Path]) -> impl Iterator<Item = Positions> + 'a {
        let count = move |depth: usize, at: Positions| {
            let running = paths.iter().filter(|path| matches!(path.indices.get(depth), Some(Index::Each(_))));
            running
                .map(|path| path.follow(self.arguments, at, depth).map_or(0, |it| it.elements().len()))
                .min()
                .unwrap_or(1)
        };
        (0..count(0, [0, 0])).flat_map(move |i| (0..count(1, [i, 0])).map(move |j| [i, j]))
    }

    fn find(&self, path: &Path, fault: impl Fn(&Value) -> Option<String>) -> Option<String> {
        self.positions(&[path]).find_map(|at| {
            fault(path.value(self.arguments, at)?).map(|fault| format!("{} {fault}", self.name(path, at)))
        })
    }

    fn number(&self, term: &Expression, at: Positions) -> Option<Number> {
        let length = match (term, term.path()?.value(self.arguments, at)?) {
            (Expression::Value(_), Value::Int(whole)) => return Some(Number::Whole((*whole).into())),
            (Expression::Value(_), Value::Double(real)) => return Some(Number::Real(*real)),
            (_, Value::String(text)) => text.chars().count(),
            (_, Value::Array(nodes)) if self.has_nodes(term.path()?) => {
                nodes.iter().filter(|it| **it != Value::Null).count()
            }
            (_, array) => array.elements().len(),
        };
        Some(Number::Whole(length as i128))
    }

    fn has_nodes(&self, path: &Path) -> bool {
        self.signature.parameters[path.parameter].kind.has_nodes()
    }

    fn told(&self, term: &Expression, at: Positions) -> Option<String> {
        let path = term.path()?;
        let number = self.number(term, at)?;
        let name = self.name(path, at);
        Some(match term {
            Expression::Length(_) if self.has_nodes(path) => format!("the number of nodes in {name} is {number}"),
            Expression::Length(_) => format!("{name}.length is {number}"),
            _ => format!("{name} is {number}"),
        })
    }

    fn name(&self, path: &Path, at: Positions) -> String {
        let name = &self.signature.parameters[path.parameter].name;
        if self.has_nodes(path) && !path.indices.is_empty() {
            return format!("a value in {name}");
        }
        let index = |(index, position): (&Index, usize)| match index {
            Index::At(fixed) => format!("[{fixed}]"),
            Index::Each(_) => format!("[{position}]"),
        };
        name.clone() + &path.indices.iter().zip(at).map(index).collect::<String>()
    }
}

impl Order {
    fn allows(self, earlier: &Value, later: &Value) -> bool {
        match earlier.partial_cmp(later) {
            Some(Ordering::Equal) => !self.strict,
            ordering => (ordering == Some(Ordering::Greater)) == self.descending,
        }
    }
}

fn shown(value: &Value) -> String {
    clipped(&value.to_string(), MAX_SHOWN_CHARS)
}

fn items(value: &Value) -> Cow<'_, [Value]> {
    match value {
        Value::String(text) => text.chars().map(Value::Char).collect(),
        _ => value.elements().into(),
    }
}

fn stranger(value: &Value, alphabet: &[char]) -> Option<char> {
    let is_strange = |symbol: &char| alphabet.binary_search(symbol).is_err();
    match value {
        Value::Char(symbol) => Some(*symbol).filter(is_strange),
        Value::String(text) => text.chars().find(is_strange),
        _ => value.elements().iter().find_map(|element| stranger(element, alphabet)),
    }
}

/// The first value that a search for it would not reach.
fn misplaced(level_order: &[Value]) -> Option<i64> {
    let mut places = VecDeque::from([(i64::MIN, i64::MAX)]);
    for node in level_order {
        let (above, below) = places.pop_front()?;
        let Value::Int(value) = *node else { continue };
        if value <= above || value >= below {
            return Some(value);
        }
        places.extend([(above, value), (value, below)]);
    }
    None
}
