//! Values and operators.

use super::{DIVIDE, Variable, Writer};
use crate::recurrence::input::Span;
use crate::recurrence::number::{INFINITY, is_infinite};
use crate::recurrence::program::{Expr, Field, Type};
use crate::recurrence::syntax::{Operator, Relation, Unary};

// How tightly a term binds, on the scale of `Operator::strength`.
pub const CHOICE: u8 = 0;
const NOT: u8 = 3;
pub const COMPARISON: u8 = 4;
const SIGN: u8 = 13;
pub const ATOM: u8 = 15;

pub struct Code {
    pub text: String,
    pub strength: u8,
    pub kind: Type,
    /// Whether it is sure to be no infinity.
    pub is_finite: bool,
}

impl Code {
    pub fn new(text: String, strength: u8, kind: Type) -> Self {
        Self { text, strength, kind, is_finite: true }
    }

    pub fn finite_if(self, is_finite: bool) -> Self {
        Self { is_finite, ..self }
    }

    /// In brackets, unless it binds at least this tightly.
    pub fn at(&self, strength: u8) -> String {
        if self.strength < strength { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn element_kind(&self) -> Type {
        if let Type::List(element) = &self.kind { (**element).clone() } else { Type::Int }
    }

    /// A truth value that stands for a number becomes one, since Python would print it as a word.
    pub fn into_kind(self, kind: &Type) -> Self {
        match (&self.kind, kind, self.text.as_str()) {
            (Type::Bool, Type::Int, text) => Self::new(format!("int({text})"), ATOM, Type::Int),
            (Type::Int, Type::Bool, "0") => Self::new("False".into(), ATOM, Type::Bool),
            (Type::Int, Type::Bool, "1") => Self::new("True".into(), ATOM, Type::Bool),
            _ => self,
        }
    }

    /// With an operator that groups from the left. There must be a part.
    pub fn chain(mut parts: Vec<Self>, operator: Operator, kind: Type) -> Self {
        if parts.len() == 1 {
            return parts.remove(0).into_kind(&kind);
        }
        let strength = operator.strength();
        let texts = parts.iter().enumerate().map(|(at, part)| part.at(strength + u8::from(at > 0)));
        let text = Vec::from_iter(texts).join(&format!(" {} ", operator.mark()));
        Self::new(text, strength, kind).finite_if(parts.iter().all(|part| part.is_finite))
    }

    pub fn negated(&self) -> Self {
        Self::new(format!("not {}", self.at(NOT)), NOT, Type::Bool)
    }
}

impl From<&Variable> for Code {
    fn from(Variable { name, kind, is_finite }: &Variable) -> Self {
        Self::new(name.clone(), ATOM, kind.clone()).finite_if(*is_finite)
    }
}

impl Writer<'_> {
    pub(super) fn value(&mut self, expr: &Expr, kind: &Type) -> Code {
        self.term(expr).into_kind(kind)
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Code {
        let code = self.value(expr, &Type::Bool);
        let test = match code.kind {
            Type::Bool => return code,
            Type::Node => "is not None",
            _ => "!= 0",
        };
        Code::new(format!("{} {test}", code.at(COMPARISON + 1)), COMPARISON, Type::Bool)
    }

    pub(super) fn all_of<'e>(&mut self, conditions: impl IntoIterator<Item = &'e Expr>) -> Code {
        Code::chain(conditions.into_iter().map(|it| self.truth(it)).collect(), Operator::And, Type::Bool)
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Code {
        match expr {
            Expr::Number(number) => self.literal(*number, &Type::Int),
            Expr::Literal(value, kind) => self.literal(*value, kind),
            Expr::Local(slot) => (&self.locals[*slot]).into(),
            Expr::Global(slot) => (&self.globals[*slot]).into(),
            Expr::Labelled(value, _) => self.term(value),
            Expr::Cell(place, index) => self.cell(*place, index),
            Expr::Element(parts, _) => {
                let list = self.term(&parts[0]);
                Code::new(format!("{}[{}]", list.at(ATOM), self.term(&parts[1]).text), ATOM, list.element_kind())
                    .finite_if(list.is_finite)
            }
            Expr::Slice(parts, _) => {
                let [list, from, to] = &**parts;
                let list = self.term(list);
                let from = self.term(from).text;
                let to = match Some(to).filter(|to| !matches!(to, Expr::Number(INFINITY))).map(|to| self.term(to)) {
                    Some(to) if to.is_finite => to.text,
                    Some(to) => format!("min({}, len({}))", to.text, list.text),
                    None => String::new(),
                };
                Code { text: format!("{}[{from}:{to}]", list.at(ATOM)), strength: ATOM, ..list }
            }
            Expr::Length(list) => Code::new(format!("len({})", self.term(list).text), ATOM, Type::Int),
            Expr::Decimal(text) => Code::new(format!("int({} or 0)", self.term(text).at(NOT)), ATOM, Type::Int),
            Expr::Field(node, field) => {
                let kind = if *field == Field::Val { Type::Int } else { Type::Node };
                Code::new(format!("{}.{field}", self.term(node).at(ATOM)), ATOM, kind)
            }
            Expr::Unary(unary, operand) => self.unary(*unary, operand),
            Expr::Binary(operator, parts) => self.binary(*operator, parts),
            Expr::Compare(first, others) => self.comparison(first, others.iter().map(|(relation, it)| (*relation, it))),
            Expr::SameList(lists) => self.comparison(&lists[0], [(Relation::Equal, &lists[1])]),
            Expr::Choice(parts) => {
                let [condition, yes, no] = &**parts;
                let [yes, no] = [self.term(yes), self.term(no)];
                let kind = if yes.kind == no.kind { yes.kind.clone() } else { Type::Int };
                choice(&yes.into_kind(&kind), &self.truth(condition), &no.into_kind(&kind))
            }
            Expr::Fold(fold, items) => self.fold(*fold, items),
        }
    }

    /// A list counts as finite if its elements are.
    pub(super) fn literal(&mut self, value: i128, kind: &Type) -> Code {
        let letter = |code: &i128| u32::try_from(*code).ok().and_then(char::from_u32);
        // Python reads a JSON string as it is.
        let quoted = |codes: &[i128]| serde_json::Value::from(String::from_iter(codes.iter().filter_map(letter)));
        let text = match kind {
            Type::Node => "None".into(),
            Type::Char => quoted(&[value]).to_string(),
            Type::List(element) => {
                let Span { start, len } = value.into();
                let elements = &self.recurrence.literals[start..start + len];
                if **element == Type::Char {
                    quoted(elements).to_string()
                } else {
                    let all: Vec<_> = elements.iter().map(|it| self.literal(*it, element)).collect();
                    return Code::new(format!("[{}]", listed(&all)), ATOM, kind.clone())
                        .finite_if(all.iter().all(|it| it.is_finite));
                }
            }
            Type::Int | Type::Bool | Type::Set => {
                self.needs.infinity |= is_infinite(value);
                let size = if is_infinite(value) { "inf".into() } else { value.abs().to_string() };
                let (sign, strength) = if value < 0 { ("-", SIGN) } else { ("", ATOM) };
                return Code::new(format!("{sign}{size}"), strength, Type::Int).finite_if(!is_infinite(value));
            }
        };
        Code::new(text, ATOM, kind.clone())
    }

    fn cell(&mut self, place: usize, index: &[Expr]) -> Code {
        let table = &self.recurrence.tables[place];
        let index: Vec<_> = index.iter().zip(&table.indices).map(|(part, (_, kind))| self.value(part, kind)).collect();
        self.needs.infinite_indices |= index.iter().any(|part| !part.is_finite);
        Code::new(format!("{}({})", self.tables[place], listed(&index)), ATOM, table.holds.clone())
            .finite_if(!self.needs.infinity || table.holds == Type::Bool)
    }

    fn unary(&mut self, unary: Unary, operand: &Expr) -> Code {
        let number = match (unary, operand) {
            (Unary::Not, Expr::Compare(first, others)) if matches!(others[..], [(Relation::Equal, _)]) => {
                return self.comparison(first, [(Relation::Unequal, &others[0].1)]);
            }
            (Unary::Not, _) => return self.truth(operand).negated(),
            _ => self.value(operand, &Type::Int),
        };
        let (text, strength) = match unary {
            Unary::Abs => (format!("abs({})", number.text), ATOM),
            Unary::SquareRoot => {
                self.needs.square_root = true;
                (format!("isqrt({})", number.text), ATOM)
            }
            Unary::Popcount => (format!("bin({}).count(\"1\")", number.text), ATOM),
            Unary::Complement => (format!("~{}", number.at(SIGN)), SIGN),
            Unary::Negate | Unary::Not => (format!("-{}", number.at(SIGN)), SIGN),
        };
        Code { text, strength, ..number }
    }

    fn binary(&mut self, operator: Operator, parts: &[Expr; 2]) -> Code {
        if matches!(operator, Operator::And | Operator::Or) {
            return Code::chain(parts.iter().map(|part| self.truth(part)).collect(), operator, Type::Bool);
        }
        let [left, right] = parts.each_ref().map(|part| match self.term(part) {
            Code { text, kind: Type::Char, .. } => Code::new(format!("ord({text})"), ATOM, Type::Int),
            number => number,
        });
        let strength = operator.strength();
        let (mark, [on_left, on_right]) = match operator {
            Operator::Divide if !left.is_finite => {
                self.needs.helpers.insert(DIVIDE);
                return Code::new(format!("divide({}, {})", left.text, right.text), ATOM, Type::Int).finite_if(false);
            }
            Operator::Divide => ("//", [strength, strength + 1]),
            Operator::Xor => ("^", [strength, strength + 1]),
            Operator::Power => ("**", [ATOM, SIGN]),
            _ => (operator.mark(), [strength, strength + 1]),
        };
        let is_logic = matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::Xor)
            && left.kind == Type::Bool
            && right.kind == Type::Bool;
        let keeps_infinity = matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply);
        let text = format!("{} {mark} {}", left.at(on_left), right.at(on_right));
        Code::new(text, strength, if is_logic { Type::Bool } else { Type::Int })
            .finite_if(!keeps_infinity || left.is_finite && right.is_finite)
    }

    fn comparison<'e>(&mut self, first: &Expr, others: impl IntoIterator<Item = (Relation, &'e Expr)>) -> Code {
        let first = self.term(first);
        let mut text = first.at(COMPARISON + 1);
        for (relation, other) in others {
            let mark = match (relation, &first.kind) {
                (Relation::Equal, Type::Node) => "is",
                (Relation::Unequal, Type::Node) => "is not",
                (Relation::Equal, _) => "==",
                (Relation::Unequal, _) => "!=",
                (Relation::Below, _) => "<",
                (Relation::AtMost, _) => "<=",
                (Relation::Above, _) => ">",
                (Relation::AtLeast, _) => ">=",
            };
            text += &format!(" {mark} {}", self.term(other).at(COMPARISON + 1));
        }
        Code::new(text, COMPARISON, Type::Bool)
    }
}

pub fn choice(yes: &Code, condition: &Code, no: &Code) -> Code {
    let text = format!("{} if {} else {}", yes.at(CHOICE + 1), condition.at(CHOICE + 1), no.text);
    Code::new(text, CHOICE, yes.kind.clone()).finite_if(yes.is_finite && no.is_finite)
}

pub fn listed(parts: &[Code]) -> String {
    Vec::from_iter(parts.iter().map(|part| part.text.as_str())).join(", ")
}
