//! Loops, and min, max, sum, any and all over them.

use super::term::{ATOM, CHOICE, COMPARISON, Code, choice, listed};
use super::{BETWEEN, CHILDREN, Writer};
use crate::recurrence::number::INFINITY;
use crate::recurrence::program::{Clause, Expr, Fold, Item, Type};
use crate::recurrence::syntax::Operator;

impl Writer<'_> {
    pub(super) fn fold(&mut self, fold: Fold, items: &[Item]) -> Code {
        let mut parts: Vec<_> = items.iter().map(|item| self.item(fold, item)).collect();
        if parts.is_empty() {
            return self.of_nothing(fold);
        }
        match fold {
            Fold::Sum => Code::chain(parts, Operator::Add, Type::Int),
            Fold::Any => Code::chain(parts, Operator::Or, Type::Bool),
            Fold::All => Code::chain(parts, Operator::And, Type::Bool),
            Fold::Min | Fold::Max if parts.len() == 1 => parts.remove(0),
            Fold::Min | Fold::Max => Code::new(format!("{fold}({})", listed(&parts)), ATOM, Type::Int)
                .finite_if(parts.iter().all(|part| part.is_finite)),
        }
    }

    fn of_nothing(&mut self, fold: Fold) -> Code {
        match fold {
            Fold::Min => self.literal(INFINITY, &Type::Int),
            Fold::Max => self.literal(-INFINITY, &Type::Int),
            Fold::Sum => self.literal(0, &Type::Int),
            Fold::Any | Fold::All => self.literal((fold == Fold::All).into(), &Type::Int).into_kind(&Type::Bool),
        }
    }

    fn folded(&mut self, fold: Fold, value: &Expr) -> Code {
        if stops_early(fold) { self.truth(value) } else { self.value(value, &Type::Int) }
    }

    /// The fold of this item alone.
    fn item(&mut self, fold: Fold, item: &Item) -> Code {
        let conditions = item.clauses.iter().map(|it| if let Clause::If(it) = it { Some(it) } else { None });
        let Some(conditions) = conditions.collect::<Option<Vec<_>>>() else {
            return self.membership(fold, item).unwrap_or_else(|| self.comprehension(fold, item));
        };
        let value = self.folded(fold, &item.value);
        if conditions.is_empty() {
            return value;
        }
        let condition = self.all_of(conditions);
        match fold {
            Fold::Any => Code::chain(vec![condition, value], Operator::And, Type::Bool),
            Fold::All => Code::chain(vec![condition.negated(), value], Operator::Or, Type::Bool),
            Fold::Min | Fold::Max | Fold::Sum => choice(&value, &condition, &self.of_nothing(fold)),
        }
    }

    /// `x in list`, which the checker has spelt out as two loops with no names.
    fn membership(&mut self, fold: Fold, item: &Item) -> Option<Code> {
        let [Clause::Each(_, sought), among] = &item.clauses[..] else { return None };
        let is_spelt_out = fold == Fold::Any && matches!(item.value, Expr::Compare(..) | Expr::SameList(_));
        if !is_spelt_out || item.names.iter().any(|name| !name.is_empty()) {
            return None;
        }
        let among = self.turns(among, fold).1;
        let text = format!("{} in {}", self.term(sought.first()?).at(COMPARISON + 1), among.at(COMPARISON + 1));
        Some(Code::new(text, COMPARISON, Type::Bool))
    }

    fn comprehension(&mut self, fold: Fold, item: &Item) -> Code {
        let outer = self.locals.len();
        let mut names = item.names.iter().map(String::as_str);
        let mut loops = String::new();
        for clause in &item.clauses {
            let (slot, code) = self.turns(clause, fold);
            loops += &match slot {
                Some(slot) => {
                    let name =
                        self.declare(slot, names.next().unwrap_or_default(), code.element_kind(), code.is_finite);
                    format!(" for {name} in {}", code.at(CHOICE + 1))
                }
                None => format!(" if {}", code.at(CHOICE + 1)),
            };
        }
        let value = self.folded(fold, &item.value);
        self.locals.truncate(outer);
        let each = format!("{}{loops}", value.at(CHOICE + 1));
        // A list is filled with no call through C, whose depth some versions of Python limit.
        match fold {
            Fold::Any | Fold::All => Code::new(format!("{fold}({each})"), ATOM, Type::Bool),
            Fold::Sum => Code::new(format!("sum([{each}])"), ATOM, Type::Int).finite_if(value.is_finite),
            Fold::Min | Fold::Max => {
                let text = format!("{fold}([{each}], default={})", self.of_nothing(fold).text);
                Code::new(text, ATOM, Type::Int).finite_if(false)
            }
        }
    }

    /// A loop's slot and what it runs over, or a condition.
    fn turns(&mut self, clause: &Clause, fold: Fold) -> (Option<usize>, Code) {
        let list = |text, element: Type| Code::new(text, ATOM, element.list());
        match clause {
            Clause::If(condition) => (None, self.truth(condition)),
            Clause::Range(slot, [from, to]) => (Some(*slot), list(self.range(from, to), Type::Int)),
            Clause::Elements(slot, elements) => (Some(*slot), self.term(elements)),
            Clause::Children(slot, node) => {
                self.needs.helpers.insert(CHILDREN);
                (Some(*slot), list(format!("children({})", self.term(node).text), Type::Node))
            }
            Clause::Each(slot, values) => {
                let all: Vec<_> = values.iter().map(|value| self.term(value)).collect();
                let first = all.first().map(|first| first.kind.clone());
                let kind = first.filter(|first| all.iter().all(|it| it.kind == *first)).unwrap_or(Type::Int);
                let all: Vec<_> = all.into_iter().map(|it| it.into_kind(&kind)).collect();
                // The machine never works out those after the one that settles it.
                let text = if stops_early(fold) && !values.iter().skip(1).all(is_harmless) {
                    let later = Vec::from_iter(all.iter().map(|it| format!("lambda: {}", it.text))).join(", ");
                    format!("(_() for _ in [{later}])")
                } else {
                    format!("[{}]", listed(&all))
                };
                (Some(*slot), list(text, kind).finite_if(all.iter().all(|it| it.is_finite)))
            }
        }
    }

    fn range(&mut self, from: &Expr, to: &Expr) -> String {
        let [first, last] = [self.term(from), self.term(to)];
        if !(first.is_finite && last.is_finite) {
            self.needs.helpers.insert(BETWEEN);
            return format!("between({}, {})", first.text, last.text);
        }
        let end = match to {
            Expr::Binary(Operator::Subtract, parts) if matches!(parts[1], Expr::Number(1)) => self.term(&parts[0]).text,
            Expr::Number(last) => (last + 1).to_string(),
            _ => format!("{} + 1", last.at(Operator::Add.strength())),
        };
        if first.text == "0" { format!("range({end})") } else { format!("range({}, {end})", first.text) }
    }
}

fn stops_early(fold: Fold) -> bool {
    matches!(fold, Fold::Any | Fold::All)
}

/// Whether it can be worked out at any time, with no fault and no cell read.
fn is_harmless(expr: &Expr) -> bool {
    match expr {
        Expr::Number(_) | Expr::Literal(..) | Expr::Local(_) | Expr::Global(_) => true,
        Expr::Binary(Operator::Add | Operator::Subtract | Operator::Multiply, parts) => parts.iter().all(is_harmless),
        _ => false,
    }
}
