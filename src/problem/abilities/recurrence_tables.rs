//! A recurrence's tables, as those that a learner's program may be filling in.

use std::collections::HashSet;

use super::formulation::{Cell, Choice, Formulations, Table};
use crate::problem::oracle::{Input, Oracle};
use crate::problem::signature::{Scalar, Structure, Value};
use crate::problem::solver::{Draw, Solver, Values};
use crate::recurrence::{self, INFINITY, Limits, Tabulation, Type};

/// A larger table is too large to read, and to trace.
const MAX_CELLS: usize = 150;
const MAX_PROBE_CELLS: usize = 70;
/// Beyond this, a program's value would be taken for its infinity.
const MAX_PROBE_VALUE: u128 = 50_000;
const PROBE_SIZES: [usize; 2] = [6, 8];
const CANDIDATES: usize = 40;

impl Formulations for Solver {
    fn tables(&self, input: &Input) -> Option<Vec<Table>> {
        let whole = self.tabulation(input).filter(|whole| whole.cells.len() <= MAX_CELLS)?;
        let is_array = |table: &usize| {
            let indices = &whole.tables[*table].indices;
            (1..=2).contains(&indices.len()) && indices.iter().all(|(_, kind)| matches!(kind, Type::Int | Type::Bool))
        };
        let tables: Vec<_> = (0..whole.tables.len()).filter(is_array).map(|table| table_of(&whole, table)).collect();
        (!tables.is_empty()).then_some(tables)
    }

    fn probes(&self, like: &Input) -> Vec<Input> {
        let twins = Draw { constraints: self.sizes_of(like), ..Draw::of(1, CANDIDATES, Values::Mixed, 18) };
        let others = PROBE_SIZES.map(|size| Draw::of(size, CANDIDATES, Values::Mixed, size as u64));
        let twin = self.most_varied(&twins).unwrap_or_else(|| like.clone());
        [twin].into_iter().chain(others.iter().filter_map(|draw| self.most_varied(draw))).collect()
    }
}

impl Solver {
    fn tabulation(&self, input: &Input) -> Option<Tabulation> {
        let whole = self.recurrence.tabulate(&self.arguments_of(input).ok()?, Limits::SHOWN);
        whole.fault.is_none().then_some(whole)
    }

    fn most_varied(&self, draw: &Draw) -> Option<Input> {
        let variety = |input: Input| {
            let whole = self.tabulation(&input).filter(|whole| whole.cells.len() <= MAX_PROBE_CELLS)?;
            let values = whole.cells.iter().map(|cell| cell.derivation.value);
            let real: Vec<_> = values.filter(|value| ![0, INFINITY].contains(&value.abs())).collect();
            let is_fit = real.iter().all(|value| value.unsigned_abs() <= MAX_PROBE_VALUE);
            is_fit.then(|| (HashSet::<_>::from_iter(&real).len(), real.len(), input))
        };
        self.draw(draw).ok()?.into_iter().filter_map(variety).max().map(|(.., input)| input)
    }

    /// The constraints under which a loop runs as often as on this input.
    fn sizes_of(&self, input: &Input) -> Vec<String> {
        let values = self.values_of(input).ok().filter(|_| matches!(self.validate(input), Ok(Ok(()))));
        let mut lines = Vec::new();
        for (parameter, value) in self.signature.parameters.iter().zip(values.unwrap_or_default()) {
            let name = &parameter.name;
            match (&value, parameter.kind.structure()) {
                (Value::Int(number), _) => lines.push(format!("{name} == {number}")),
                (Value::String(text), _) => lines.push(format!("{name}.length == {}", text.chars().count())),
                (Value::Array(all), Structure::Array | Structure::Grid) => {
                    lines.push(format!("{name}.length == {}", all.len()));
                    let has_rows = parameter.kind.depth() == 2 && parameter.kind.scalar() != Scalar::String;
                    let width = all.first().filter(|_| has_rows).map(|row| row.elements().len());
                    lines.extend(width.map(|width| format!("{name}[i].length == {width}")));
                }
                _ => {}
            }
        }
        lines
    }
}

/// What a cell reads from other tables counts as part of its gain.
fn table_of(whole: &Tabulation, table: usize) -> Table {
    let is_own =
        |cell: &recurrence::Cell| cell.table == table && cell.index.iter().all(|it| i32::try_from(*it).is_ok());
    let own: Vec<_> = (0..whole.cells.len()).filter(|place| is_own(&whole.cells[*place])).collect();
    let choice = |(value, reads): (i128, &[usize])| {
        let sources: Vec<_> = reads.iter().filter_map(|read| own.binary_search(read).ok()).collect();
        let read = sources.iter().map(|source| whole.cells[own[*source]].derivation.value);
        Choice { gain: read.fold(value, i128::saturating_sub), factor: 1, sources }
    };
    let cell = |recurrence::Cell { index, meaning, name, derivation, .. }: &recurrence::Cell| {
        let index: Vec<_> = index.iter().map(|part| *part as i64).collect();
        let swapped = (index.len() == 2).then(|| vec![index[1], index[0]]);
        let mut options: Vec<_> = derivation.options.iter().map(|(value, reads)| (*value, &reads[..])).collect();
        if options.is_empty() && !derivation.reads.is_empty() {
            options.push((derivation.value, &derivation.reads));
        }
        Cell {
            indices: [index].into_iter().chain(swapped).collect(),
            value: derivation.value,
            is_truth: whole.tables[table].holds == Type::Bool,
            choices: options.into_iter().map(choice).collect(),
            meaning: if meaning.is_empty() { format!("{name} in the editorial") } else { meaning.clone() },
        }
    };
    Table(own.iter().map(|place| cell(&whole.cells[*place])).collect())
}
