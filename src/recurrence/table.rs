//! A recurrence's tables on one input, with how each cell comes about.
//!
//! The cells are solved first. Each is then worked out once more with a trace, when all that it reads is known.

use std::collections::{BTreeSet, HashSet};
use std::ops::{Range, RangeBounds};

use super::fault::{Fault, Outcome};
use super::input::{Argument, Place};
use super::machine::{Limits, Machine, OPEN};
use super::program::{Expr, Recurrence, Type, Words};
use super::syntax::{Operator, Piece};
use super::{number, order};

/// Finding where an element stands takes time in the size of the input.
const MAX_PLACED_ELEMENTS: usize = 500;

#[derive(Clone, Debug)]
pub struct Tabulation {
    pub tables: Vec<Heading>,
    /// Of all tables, in an order in which a program might fill them. Each comes after those that it reads.
    pub cells: Vec<Cell>,
    /// None after a fault. The cells are then those that were finished.
    pub answer: Option<Derivation>,
    /// Beside an answer, it kept the rest of the whole table from being filled.
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// A table that the answer does not lead to has none.
    pub indices: Vec<(String, Type)>,
    pub holds: Type,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub table: usize,
    /// A node is its number from 1 in level order, and null is 0.
    pub index: Vec<i128>,
    pub shown_index: Vec<String>,
    /// Such as `d(2, 3)`.
    pub name: String,
    /// The table's `means` at this index, or nothing.
    pub meaning: String,
    /// Whether the answer reads it, at any remove.
    pub is_needed: bool,
    pub derivation: Derivation,
}

/// Cells are named by their place in [`Tabulation::cells`].
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// True is 1, and see [`super::INFINITY`].
    pub value: i128,
    pub shown: String,
    /// Such as `max(best(3), 9 + best(4)) = max(1, 9 + 0)`. Empty for a base case.
    pub working: String,
    /// Whether its case mentions no cell.
    pub is_base: bool,
    /// In order, and as often as it reads them.
    pub reads: Vec<usize>,
    /// Those that its value rests on: the first best choice, or all the terms of a sum.
    pub chosen: Vec<usize>,
    /// What it would come to by each item of its outermost min or max, and the cells that that item rests on.
    pub options: Vec<(i128, Vec<usize>)>,
    pub labels: Vec<Label>,
    /// The parts of the input that it reads, if the input is small enough to show.
    pub places: Vec<Place>,
}

/// What a winning choice does, from its `as`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub text: String,
    pub places: Vec<Place>,
}

#[derive(Default)]
pub(super) struct Trace {
    reads: Vec<usize>,
    /// What the values so far rest on.
    grounds: Vec<Ground>,
    /// The result of the latest min or max to end, and its items as in [`Derivation::options`].
    pub options: (i128, Vec<(i128, Vec<usize>)>),
    /// What has been read of the input.
    pub elements: Vec<Range<usize>>,
    pub nodes: Vec<usize>,
    /// The local of each open loop over a list, and where its element is.
    pub looping: Vec<(usize, usize)>,
}

enum Ground {
    Cell(usize),
    Label(Label),
}

impl Trace {
    pub fn read(&mut self, cell: usize) {
        self.reads.push(cell);
        self.grounds.push(Ground::Cell(cell));
    }

    pub fn cells_since(&self, mark: usize) -> Vec<usize> {
        self.grounds[mark..]
            .iter()
            .filter_map(|it| if let Ground::Cell(cell) = it { Some(*cell) } else { None })
            .collect()
    }
}

impl Tabulation {
    /// The cells that the answer rests on, from the answer down, each once.
    pub fn traceback(&self) -> Vec<usize> {
        let mut waiting: Vec<_> = self.answer.iter().flat_map(|answer| answer.chosen.iter().rev().copied()).collect();
        let mut is_seen = vec![false; self.cells.len()];
        let mut all = Vec::new();
        while let Some(cell) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[cell], true) {
                all.push(cell);
                waiting.extend(self.cells[cell].derivation.chosen.iter().rev());
            }
        }
        all
    }
}

impl Recurrence {
    /// Whether any table says what its cells mean.
    pub fn has_meanings(&self) -> bool {
        self.tables.iter().any(|table| !table.meaning.is_empty())
    }

    pub fn tabulate(&self, arguments: &[Argument], limits: Limits) -> Tabulation {
        self.run(arguments, limits, |machine| machine.tabulate())
    }

    /// What each of these cells comes to if all of them hold the values given, and any other cell is worked out from
    /// those. None where that ends in a fault.
    pub fn follow(&self, arguments: &[Argument], given: &[(&Cell, i128)], limits: Limits) -> Vec<Option<i128>> {
        self.run(arguments, limits, |machine| {
            let _ = machine.answer();
            machine.memo = super::memo::Memo::new(self.tables.len(), limits.bytes);
            machine.values.clear();
            machine.steps = 0;
            for (cell, value) in given {
                if machine.memo.find_or_add(cell.table, &cell.index, machine.values.len()) == machine.values.len() {
                    machine.values.push(*value);
                }
            }
            let follow = |(cell, _): &(&Cell, i128)| {
                machine.enter(&cell.index);
                machine.case_of(cell.table).and_then(|value| machine.eval(value)).ok()
            };
            given.iter().map(follow).collect()
        })
    }
}

impl Machine<'_> {
    fn tabulate(&mut self) -> Tabulation {
        let recurrence = self.recurrence;
        self.keys = Some(Vec::new());
        let solved = self.answer();
        let needed = self.values.len();
        let has_answer = solved.is_ok();
        let mut wholes = recurrence.tables.iter().filter_map(|table| table.whole.as_ref());
        let fault = solved.and_then(|_| wholes.try_for_each(|whole| self.eval(whole).map(drop))).err();

        // Tracing and the working each go over it all again, and words cost steps too.
        self.limits.steps = self.steps + 4 * self.limits.steps;
        let keys = self.keys.take().unwrap_or_default();
        let cell = |(number, (table, index)): (usize, (usize, Vec<i128>))| {
            self.enter(&index);
            let derivation = (self.values[number] != OPEN).then(|| self.derive_cell(table))?.ok()?;
            let meaning = self.said(&recurrence.tables[table].meaning);
            Some(Cell {
                name: self.cell_name(table, &index),
                shown_index: self.shown_index(table, &index),
                table,
                index,
                meaning,
                is_needed: number < needed,
                derivation,
            })
        };
        let cells = keys.into_iter().enumerate().map(cell).collect();
        let mut answer = has_answer.then(|| self.derive_answer().ok()).flatten();
        let fault = fault.or_else(|| (has_answer && answer.is_none()).then(|| self.over_limit()));
        let tables = recurrence.tables.iter().map(|table| Heading {
            name: table.name.clone(),
            indices: table.indices.clone(),
            holds: table.holds.clone(),
        });
        let cells = order::in_filling_order(cells, answer.as_mut());
        Tabulation { tables: tables.collect(), cells, answer, fault: fault.map(|fault| *fault) }
    }

    pub(super) fn enter(&mut self, index: &[i128]) {
        self.open.clear();
        self.base = 0;
        self.locals = index.to_vec();
        self.locals.resize(self.recurrence.locals, 0);
    }

    fn derive_cell(&mut self, table: usize) -> Outcome<Derivation> {
        self.trace = Some(Trace::default());
        let expr = self.case_of(table)?;
        self.derive(expr, &self.recurrence.tables[table].holds)
    }

    fn derive_answer(&mut self) -> Outcome<Derivation> {
        let recurrence = self.recurrence;
        self.enter(&[]);
        self.trace = Some(Trace::default());
        let [others @ .., answer] = &recurrence.constants[..] else { return Ok(Derivation::default()) };
        for constant in others {
            self.eval(&constant.value)?;
        }
        self.derive(&answer.value, &recurrence.returns)
    }

    fn derive(&mut self, expr: &Expr, kind: &Type) -> Outcome<Derivation> {
        let value = self.eval(expr)?;
        let Trace { reads, grounds, elements, nodes, options: (best, mut options), .. } =
            self.trace.take().unwrap_or_default();
        let shown = self.store.shown(value, kind);
        let working = self.working(expr, kind, &shown)?;
        let added = number::binary(Operator::Subtract, value, best).unwrap_or(0);
        for (option, _) in &mut options {
            *option = number::binary(Operator::Add, *option, added).unwrap_or(*option);
        }
        let mut derivation = Derivation { value, shown, working, reads, options, ..Derivation::default() };
        derivation.is_base = !expr.reads_cells();
        if self.store.elements.len() + self.store.nodes.len() <= MAX_PLACED_ELEMENTS {
            derivation.places = self.places(elements, nodes);
        }
        for ground in grounds {
            match ground {
                Ground::Cell(cell) => derivation.chosen.push(cell),
                Ground::Label(label) => derivation.labels.push(label),
            }
        }
        Ok(derivation)
    }

    pub(super) fn mark(&self) -> usize {
        if let Some(trace) = &self.trace { trace.grounds.len() } else { 0 }
    }

    /// Drops what a losing choice or a condition rests on.
    pub(super) fn discard(&mut self, marks: impl RangeBounds<usize>) {
        if let Some(trace) = &mut self.trace {
            trace.grounds.drain(marks);
        }
    }

    pub(super) fn labelled(&mut self, value: &Expr, words: &Words) -> Outcome<i128> {
        let value = self.eval(value)?;
        let outer = self.trace.replace(self.named_in(words));
        let text = self.said(words);
        let Trace { elements, nodes, .. } = std::mem::replace(&mut self.trace, outer).unwrap_or_default();
        self.spend(text.len() / 8 + elements.iter().map(Range::len).sum::<usize>())?;
        let places = self.places(elements, nodes);
        if let Some(trace) = &mut self.trace {
            trace.grounds.push(Ground::Label(Label { text, places }));
        }
        Ok(value)
    }

    /// The parts of the input that words name without reading them: a node, or `c` in `for c in coins`.
    fn named_in(&self, words: &Words) -> Trace {
        let mut named = Trace::default();
        for piece in words {
            let Piece::Value((Expr::Local(slot), kind)) = piece else { continue };
            if *kind == Type::Node {
                named.nodes.push(self.locals[self.base + slot] as usize);
            }
            let looping = self.trace.iter().flat_map(|trace| &trace.looping).filter(|(local, _)| local == slot);
            named.elements.extend(looping.map(|(_, address)| *address..address + 1));
        }
        named
    }

    fn places(&self, elements: Vec<Range<usize>>, nodes: Vec<usize>) -> Vec<Place> {
        let mut seen = HashSet::new();
        let addresses = elements.into_iter().flatten().filter(|address| seen.insert(*address));
        let mut places: Vec<_> = addresses.filter_map(|address| self.place_of(address)).collect();
        // `grid[i][j]` reads a row on its way to a cell.
        let all = places.clone();
        let leads_to = |one: &Place, other: &Place| {
            one != other && one.parameter == other.parameter && other.path.starts_with(&one.path)
        };
        places.retain(|place| all.len() > 100 || !all.iter().any(|other| leads_to(place, other)));
        places.extend(BTreeSet::from_iter(nodes).into_iter().filter_map(|node| self.place_of_node(node)));
        places
    }

    /// A value that cannot be worked out is a question mark, since words never change a result.
    fn said(&mut self, words: &Words) -> String {
        let piece = |piece: &Piece<(Expr, Type)>| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Value((expr, kind)) => self.eval(expr).map_or("?".into(), |value| self.store.shown(value, kind)),
        };
        words.iter().map(piece).collect()
    }

    fn place_of(&self, address: usize) -> Option<Place> {
        let mut parameters = self.recurrence.parameters.iter().enumerate();
        parameters.find_map(|(parameter, (_, kind))| {
            Some(Place { parameter, path: self.store.path_to(address, self.globals[parameter], kind)? })
        })
    }

    fn place_of_node(&self, node: usize) -> Option<Place> {
        let mut roots = self.recurrence.parameters.iter().zip(&self.globals).enumerate();
        let is_its_tree = |kind: &Type, root: i128| *kind == Type::Node && (1..=node as i128).contains(&root);
        let (parameter, (_, root)) = roots.rfind(|(_, ((_, kind), root))| is_its_tree(kind, **root))?;
        Some(Place { parameter, path: vec![node - *root as usize] })
    }
}
