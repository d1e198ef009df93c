//! From the answer back through the winning choices, as far as they have labels.

use std::collections::BTreeSet;

use super::arguments::Arguments;
use super::{LONGEST_WORDS, actions, distinct};
use crate::problem::abilities::exploration::{Footprint, Mark, Scene};
use crate::recurrence::{Derivation, Tabulation};
use crate::text::{clipped, in_short};

const MAX_LABELS_OF_CELL: usize = 30;

#[derive(Default)]
pub struct Traceback {
    /// The first is the answer's.
    pub scenes: Vec<Scene>,
    pub trail: Vec<Footprint>,
    pub choices: Vec<(usize, String)>,
}

impl Traceback {
    pub fn of(table: &Tabulation, answer: &Derivation, arguments: &Arguments) -> Self {
        let visited = telling(table);
        let times = times_used(table, answer);
        let is_told = |cell: &usize| visited.iter().any(|it| table.cells[*it].table == table.cells[*cell].table);
        let mut all = Self::default();
        let mut chosen = BTreeSet::new();
        let mut note = |all: &mut Self, title: String, text: String, derivation: &Derivation, times: u64| {
            for label in derivation.labels.iter().take(MAX_LABELS_OF_CELL) {
                chosen.extend(arguments.at(&label.places));
                let repeats = if times > 1 { format!(" ({times} times)") } else { String::new() };
                let step = table.cells.len() + 1 + all.scenes.len();
                all.choices.push((step, clipped(&label.text, LONGEST_WORDS) + &repeats));
            }
            all.scenes.push(Scene { title, text, marks: chosen.iter().map(|item| (*item, Mark::Chosen)).collect() });
        };

        let ending = if visited.is_empty() { "" } else { " Step on to trace the choices that give it." };
        note(&mut all, "The answer.".into(), format!("It is {}.{ending}", answer.shown), answer, 1);
        for (number, &cell) in (1..).zip(&visited) {
            let derivation = &table.cells[cell].derivation;
            let leads_to = Vec::from_iter(distinct(&derivation.chosen).into_iter().filter(is_told));
            let sources = in_short(&Vec::from_iter(leads_to.iter().map(|it| table.cells[*it].name.clone())));
            let name = &table.cells[cell].name;
            let mut text = match (actions(derivation).as_str(), sources.as_str()) {
                ("", "") => format!("{name} adds no choice."),
                ("", _) => format!("{name} comes from {sources}."),
                (done, "") => format!("At {name}: {done}."),
                (done, _) => format!("At {name}: {done}. It comes from {sources}."),
            };
            if number == visited.len() {
                text += " That completes the solution.";
            }
            all.trail.push(Footprint { step: table.cells.len() + 1 + number, cell, leads_to, mark: Mark::Chosen });
            note(&mut all, format!("Traceback, step {number} of {}.", visited.len()), text, derivation, times[cell]);
        }
        // A table of prefixes is traced from the end of the solution to its start.
        if let [first, .., last] = visited[..]
            && table.cells[first].index > table.cells[last].index
        {
            all.choices.sort_by_key(|(step, _)| std::cmp::Reverse(*step));
        }
        all
    }
}

/// The cells of the traceback that are worth a step: those on the way to a label, and the rest of a path that has one.
fn telling(table: &Tabulation) -> Vec<usize> {
    let traced = table.traceback();
    let mut leads_to_label = Vec::new();
    for cell in &table.cells {
        let is_led = cell.derivation.chosen.iter().any(|it| leads_to_label.get(*it) == Some(&true));
        leads_to_label.push(is_led || !cell.derivation.labels.is_empty());
    }
    let labelled = traced.iter().map(|it| &table.cells[*it]).filter(|cell| !cell.derivation.labels.is_empty());
    let labelled: BTreeSet<_> = labelled.map(|cell| cell.table).collect();
    let goes_on = |it: usize| {
        let cell = &table.cells[it];
        let stays = |next: &usize| table.cells[*next].table == cell.table;
        labelled.contains(&cell.table) && matches!(&cell.derivation.chosen[..], [next] if stays(next))
    };
    traced.into_iter().filter(|it| leads_to_label[*it] || goes_on(*it)).collect()
}

/// A solution may use one cell's choices several times, as when a rod is cut into equal halves.
fn times_used(table: &Tabulation, answer: &Derivation) -> Vec<u64> {
    let mut times = vec![0u64; table.cells.len()];
    answer.chosen.iter().for_each(|cell| times[*cell] += 1);
    for (number, cell) in table.cells.iter().enumerate().rev() {
        for &source in &cell.derivation.chosen {
            times[source] = times[source].saturating_add(times[number]);
        }
    }
    times
}
