//! Forms of a recurrence with one slip each. Some give the right answers all the same.

use super::program::{Clause, Expr, Fold, Recurrence, Type};
use super::syntax::{Operator, Relation, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    BaseCase,
    MissingChoice,
    /// Max for min, all for any, or the other way round.
    Opposite,
    ShortRange,
    /// `<` for `<=`, or the like.
    Boundary,
}

impl Recurrence {
    /// At most `most`, in the order of the text.
    pub fn mutants(&self, most: usize) -> Vec<(Slip, Self)> {
        let mutant = |mut skipped: usize| {
            let mut mutant = self.clone();
            let mut is_chosen = || skipped.checked_sub(1).inspect(|left| skipped = *left).is_none();
            let mut cases = mutant.tables.iter_mut().flat_map(|table| {
                let holds = &table.holds;
                table.cases.iter_mut().map(move |case| (holds, case))
            });
            let slip = cases.find_map(|(holds, case)| {
                if !case.value.reads_cells() && is_chosen() {
                    let value = case.value.clone();
                    case.value = match holds {
                        Type::Bool => Expr::Unary(Unary::Not, value.into()),
                        _ => Expr::binary(Operator::Add, value, Expr::Number(1)),
                    };
                    return Some(Slip::BaseCase);
                }
                case.conditions.iter_mut().chain([&mut case.value]).find_map(|expr| mutate(expr, &mut is_chosen))
            })?;
            Some((slip, mutant))
        };
        (0..most).map_while(mutant).collect()
    }
}

/// Asks `is_chosen` at each place where a slip could be, and makes the first that is.
fn mutate(expr: &mut Expr, is_chosen: &mut dyn FnMut() -> bool) -> Option<Slip> {
    match expr {
        Expr::Labelled(inner, _) | Expr::Unary(_, inner) => mutate(inner, is_chosen),
        Expr::Choice(parts) => parts.iter_mut().find_map(|part| mutate(part, is_chosen)),
        Expr::Binary(operator, parts) => {
            let has_choices = matches!(operator, Operator::Add | Operator::Or) && parts.iter().all(Expr::reads_cells);
            if let Some(kept) = parts.iter().find(|_| has_choices && is_chosen()) {
                *expr = kept.clone();
                return Some(Slip::MissingChoice);
            }
            parts.iter_mut().find_map(|part| mutate(part, is_chosen))
        }
        Expr::Compare(_, links) => links.iter_mut().find_map(|(relation, _)| {
            let other = match relation {
                Relation::Below => Relation::AtMost,
                Relation::AtMost => Relation::Below,
                Relation::Above => Relation::AtLeast,
                Relation::AtLeast => Relation::Above,
                Relation::Equal | Relation::Unequal => return None,
            };
            is_chosen().then(|| *relation = other).map(|()| Slip::Boundary)
        }),
        Expr::Fold(fold, items) => {
            let opposite = match fold {
                Fold::Min => Some(Fold::Max),
                Fold::Max => Some(Fold::Min),
                Fold::Any => Some(Fold::All),
                Fold::All => Some(Fold::Any),
                Fold::Sum => None,
            };
            if let Some(opposite) = opposite.filter(|_| is_chosen()) {
                *fold = opposite;
                return Some(Slip::Opposite);
            }
            if let Some(dropped) = (0..items.len()).find(|_| items.len() > 1 && is_chosen()) {
                items.remove(dropped);
                return Some(Slip::MissingChoice);
            }
            items.iter_mut().find_map(|item| {
                let in_clauses = item.clauses.iter_mut().find_map(|clause| mutate_clause(clause, is_chosen));
                in_clauses.or_else(|| mutate(&mut item.value, is_chosen))
            })
        }
        _ => None,
    }
}

fn mutate_clause(clause: &mut Clause, is_chosen: &mut dyn FnMut() -> bool) -> Option<Slip> {
    match clause {
        Clause::If(condition) => mutate(condition, is_chosen),
        Clause::Range(_, ends) => {
            let (end, inwards) = ends.iter_mut().zip([Operator::Add, Operator::Subtract]).find(|_| is_chosen())?;
            *end = Expr::binary(inwards, end.clone(), Expr::Number(1));
            Some(Slip::ShortRange)
        }
        _ => None,
    }
}
