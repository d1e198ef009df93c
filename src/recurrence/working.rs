//! How a cell is worked out, first with the cells that it reads and then with their values.

use super::fault::Outcome;
use super::machine::Machine;
use super::program::{Expr, Fold, Item, Type};
use super::syntax::{Operator, Unary};

const MAX_SHOWN_ITEMS: usize = 8;
const TIGHTEST: u8 = u8::MAX;

struct Written {
    /// With names of cells, and with their values.
    forms: [String; 2],
    strength: u8,
}

impl Written {
    fn bracketed_below(self, strength: u8) -> [String; 2] {
        let is_loose = |form: &String| self.strength < strength || strength > 0 && form.starts_with('−');
        self.forms.each_ref().map(|form| if is_loose(form) { format!("({form})") } else { form.clone() })
    }
}

impl Machine<'_> {
    /// Without the result, which is `shown`.
    pub(super) fn working(&mut self, expr: &Expr, kind: &Type, shown: &str) -> Outcome<String> {
        let mut forms = Vec::from(self.written(expr, kind)?.forms);
        forms.dedup();
        forms.retain(|form| form != shown);
        Ok(forms.join(" = "))
    }

    fn written(&mut self, expr: &Expr, kind: &Type) -> Outcome<Written> {
        let whole = |forms| Ok(Written { forms, strength: TIGHTEST });
        match expr {
            _ if !expr.reads_cells() => {}
            Expr::Labelled(value, _) => return self.written(value, kind),
            Expr::Choice(parts) => {
                let chosen = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                return self.written(chosen, kind);
            }
            Expr::Cell(table, index) => {
                let index = index.iter().map(|part| self.eval(part)).collect::<Outcome<Vec<_>>>()?;
                let value = self.eval(expr)?;
                return whole([
                    self.cell_name(*table, &index),
                    self.store.shown(value, &self.recurrence.tables[*table].holds),
                ]);
            }
            Expr::Binary(operator, parts) => return self.written_binary(*operator, parts),
            Expr::Unary(unary @ (Unary::Not | Unary::Negate), operand) => {
                let (sign, kind) = if *unary == Unary::Not { ("not ", Type::Bool) } else { ("−", Type::Int) };
                return whole(
                    self.written(operand, &kind)?.bracketed_below(TIGHTEST).map(|form| format!("{sign}{form}")),
                );
            }
            Expr::Fold(fold, items) => return self.written_fold(*fold, items),
            _ => {}
        }
        let value = self.eval(expr)?;
        whole([(); 2].map(|()| self.store.shown(value, kind)))
    }

    fn written_binary(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Outcome<Written> {
        let is_connective = matches!(operator, Operator::And | Operator::Or);
        let kind = if is_connective { Type::Bool } else { Type::Int };
        let first = self.written(left, &kind)?;
        // The other side was not read, and may be outside the input.
        if is_connective && self.holds(left)? == (operator == Operator::Or) {
            return Ok(first);
        }
        let mark = match operator {
            Operator::Subtract => "−",
            Operator::Multiply => "×",
            Operator::Remainder => "mod",
            _ => operator.mark(),
        };
        let strength = operator.strength();
        let first = if first.strength < strength { first.bracketed_below(strength) } else { first.forms };
        let second = self.written(right, &kind)?.bracketed_below(strength + 1);
        Ok(Written { forms: [0, 1].map(|form| format!("{} {mark} {}", first[form], second[form])), strength })
    }

    fn written_fold(&mut self, fold: Fold, items: &[Item]) -> Outcome<Written> {
        let is_logical = matches!(fold, Fold::Any | Fold::All);
        let kind = if is_logical { Type::Bool } else { Type::Int };
        let mut parts = Vec::new();
        for item in items {
            let mut turn = |machine: &mut Self| {
                if parts.len() == MAX_SHOWN_ITEMS {
                    parts.push(Written { forms: ["…", "…"].map(String::from), strength: TIGHTEST });
                    return Ok(false);
                }
                parts.push(machine.written(&item.value, &kind)?);
                Ok(!is_logical || machine.holds(&item.value)? == (fold == Fold::All))
            };
            if !self.turns(&item.clauses, &mut turn)? {
                break;
            }
        }
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0));
        }
        let form = |form: usize| match Vec::from_iter(parts.iter().map(|part| part.forms[form].as_str())) {
            none if none.is_empty() => format!("{fold} of nothing"),
            all => format!("{fold}({})", all.join(", ")),
        };
        Ok(Written { forms: [0, 1].map(form), strength: TIGHTEST })
    }
}
