//! What a table's indices stand for, as far as the way in which its cases use them shows.

use super::program::{Clause, Expr, Recurrence, Table, Type};
use super::syntax::{Operator, Piece, Unary};

impl Recurrence {
    /// The parameters along which an index runs, each with how far behind the index it is read: 1 for `s[i-1]`.
    pub fn along(&self, table: usize, at: usize) -> Vec<(usize, i128)> {
        let lag = |index: &Expr| match index {
            Expr::Binary(Operator::Subtract, parts) => {
                (is_local(&parts[0], at) && matches!(parts[1], Expr::Number(1))).then_some(1)
            }
            _ => is_local(index, at).then_some(0),
        };
        let read = |expr: &Expr| {
            let (list, lag) = match expr {
                Expr::Element(parts, _) => (&parts[0], lag(&parts[1])?),
                Expr::Slice(parts, _) if is_local(&parts[1], at) => (&parts[0], 0),
                Expr::Slice(parts, _) if is_local(&parts[2], at) => (&parts[0], 1),
                _ => return None,
            };
            let Expr::Global(parameter) = *list else { return None };
            (parameter < self.parameters.len()).then_some((parameter, lag))
        };
        let mut found: Vec<_> = self.tables[table].parts().into_iter().filter_map(read).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The same recurrence, in whose names and meanings a bit mask reads as a set.
    pub fn with_sets(&self) -> Self {
        let mut shown = self.clone();
        for table in &mut shown.tables {
            for at in 0..table.indices.len() {
                if table.indices[at].1 != Type::Int || !table.parts().iter().any(|expr| tests_bits(expr, at)) {
                    continue;
                }
                table.indices[at].1 = Type::Set;
                for piece in &mut table.meaning {
                    if let Piece::Value((expr, kind)) = piece
                        && is_local(expr, at)
                    {
                        *kind = Type::Set;
                    }
                }
            }
        }
        shown
    }
}

fn is_local(expr: &Expr, slot: usize) -> bool {
    matches!(expr, Expr::Local(own) if *own == slot)
}

/// `i >> 1` and `i & 1` are arithmetic, so a fixed number does not count.
fn tests_bits(expr: &Expr, at: usize) -> bool {
    match expr {
        Expr::Unary(Unary::Popcount, operand) => is_local(operand, at),
        Expr::Binary(Operator::ShiftRight | Operator::BitAnd, parts) => {
            is_local(&parts[0], at) && !matches!(parts[1], Expr::Number(_))
        }
        _ => false,
    }
}

impl Table {
    /// Every term of its cases, at any depth.
    fn parts(&self) -> Vec<&Expr> {
        let mut all: Vec<_> = self.cases.iter().flat_map(|case| case.conditions.iter().chain([&case.value])).collect();
        let mut next = 0;
        while let Some(&expr) = all.get(next) {
            all.extend(expr.operands());
            next += 1;
        }
        all
    }
}

impl Expr {
    fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Literal(..) | Self::Local(_) | Self::Global(_) => Vec::new(),
            Self::Cell(_, index) => index.iter().collect(),
            Self::Length(one)
            | Self::Decimal(one)
            | Self::Field(one, _)
            | Self::Unary(_, one)
            | Self::Labelled(one, _) => vec![&**one],
            Self::Element(two, _) | Self::Binary(_, two) | Self::SameList(two) => two.iter().collect(),
            Self::Slice(three, _) | Self::Choice(three) => three.iter().collect(),
            Self::Compare(first, others) => others.iter().map(|(_, it)| it).chain([&**first]).collect(),
            Self::Fold(_, items) => {
                items.iter().flat_map(|it| it.clauses.iter().flat_map(Clause::terms).chain([&it.value])).collect()
            }
        }
    }
}

impl Clause {
    fn terms(&self) -> &[Expr] {
        match self {
            Self::If(one) | Self::Elements(_, one) | Self::Children(_, one) => std::slice::from_ref(one),
            Self::Range(_, ends) => ends,
            Self::Each(_, all) => all,
        }
    }
}
