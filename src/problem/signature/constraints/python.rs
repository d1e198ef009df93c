//! The rules as conditions in Python, for `templates/export/recurrence_validator.py`, which has what they call.

use super::expression::{Expression, Index, Number, Operator, Path, Relation};
use super::{Constraints, Rule};
use crate::problem::signature::Signature;

pub struct Condition {
    /// The author's line, as a Python string.
    pub line: String,
    pub code: String,
}

impl Constraints {
    pub fn in_python(&self, signature: &Signature) -> Vec<Condition> {
        let condition = |(line, rule): &(usize, Rule)| {
            Some(Condition { line: quoted(&signature.constraints[*line]), code: code(rule)? })
        };
        self.rules.iter().filter_map(condition).collect()
    }
}

/// None for a rule that nothing can break.
fn code(rule: &Rule) -> Option<String> {
    let each = |test: String, at: &Path| format!("all({test} for (x,) in places({}))", path(at));
    Some(match rule {
        Rule::Compare(left, relation, right) => {
            let terms = [left.terms(), right.terms()].concat();
            let paths: Vec<_> = terms.iter().filter_map(|term| term.path()).map(path).collect();
            let mark = match relation {
                Relation::Below => "<",
                Relation::AtMost => "<=",
                Relation::Equal => "==",
                Relation::Unequal => "!=",
            };
            let place = &mut 0;
            let test = format!("{} {mark} {}", side(left, place), side(right, place));
            match paths.len() {
                0 => test,
                count if count < terms.len() => return None,
                _ => format!("all({test} for x in places({}))", paths.join(", ")),
            }
        }
        Rule::OneOf(at, choices) => each(format!("x in {choices:?}"), at),
        Rule::Alphabet(at, alphabet) => each(format!("is_spelt_with(x, {})", quoted(&String::from_iter(alphabet))), at),
        Rule::Sorted(at, order) => {
            let [descending, strict] = [order.descending, order.strict].map(|it| if it { "True" } else { "False" });
            each(format!("is_sorted(x, descending={descending}, strict={strict})"), at)
        }
        Rule::Distinct(at) => format!("is_distinct({})", path(at)),
        Rule::SearchTree(parameter) => format!("is_search_tree(arguments[{parameter}])"),
    })
}

/// `place` counts the terms that have a path.
fn side(expression: &Expression, place: &mut usize) -> String {
    let value = format!("x[{place}]");
    *place += usize::from(expression.path().is_some());
    match expression {
        Expression::Number(Number::Whole(whole)) => format!("({whole})"),
        Expression::Number(Number::Real(real)) => format!("float(\"{real}\")"),
        Expression::Value(_) => value,
        Expression::Length(_) => format!("size({value})"),
        Expression::Cases => "cases".into(),
        Expression::Apply(left, operator, right) => {
            let mark = match operator {
                Operator::Add => "+",
                Operator::Subtract => "-",
                Operator::Multiply => "*",
                Operator::Divide => "/",
                Operator::Power => "**",
            };
            format!("({} {mark} {})", side(left, place), side(right, place))
        }
    }
}

fn path(Path { parameter, indices }: &Path) -> String {
    let index = |index: &Index| if let Index::At(fixed) = index { format!(", {fixed}") } else { ", EACH".into() };
    format!("[arguments[{parameter}]{}]", indices.iter().map(index).collect::<String>())
}

/// Python reads a JSON string as it is.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
