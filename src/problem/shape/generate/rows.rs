//! Draws the rows of a list: distinct, in order or as a graph's edges, where the tests' are.

use std::collections::HashSet;

use super::{Generator, TRIES};
use crate::problem::shape::graph;
use crate::problem::shape::layout::{Id, Node, Part, Row, find};

impl Generator<'_> {
    /// Fewer than `len` if no more rows differ from the others as they must.
    pub(super) fn rows(&mut self, id: Id, len: usize, body: &[Part], old: &[Row]) -> Option<Vec<Row>> {
        let edges = self.facts[id].edges;
        let columns: Vec<_> = (0..self.facts.len()).filter(|column| self.facts[*column].parent == Some(id)).collect();
        let is_distinct = |column: &Id| {
            !self.facts[*column].repeats && self.facts[*column].count.is_none() && self.facts[*column].seen > 2
        };
        let distinct: Vec<_> = columns.iter().copied().filter(is_distinct).collect();
        if len > self.room {
            return None;
        }
        let mut vertices = self.vertices(body, len).filter(|_| old.is_empty());
        let mut taken = HashSet::new();
        let mut rows = Vec::new();
        for position in 0..len {
            if self.styles[id].counts_cases && !self.is_scaled {
                self.restyle();
            }
            let mut tries = 0;
            let row = loop {
                self.measures[id + 1] = Some(position as i64 + 1);
                self.slack = tries * (1 + position as i64 / 4);
                let mut row = Vec::new();
                let room = self.room;
                let is_made =
                    self.row(body, old.get(position).filter(|_| tries == 0).map(|row| &row[..]), &mut row).is_some();
                if self.room == 0 {
                    return None;
                }
                if let Some(vertices) = vertices.as_mut().filter(|_| is_made) {
                    self.join(id, vertices, position, &mut row);
                }
                let pair = graph::pair(&row).filter(|_| !edges.repeats);
                let pair = pair
                    .map(|(one, other)| if edges.reverses { (one, other) } else { (one.min(other), one.max(other)) });
                let mut marks: Vec<_> =
                    distinct.iter().filter_map(|column| find(&row, *column)).cloned().map(Ok).collect();
                marks.extend(pair.map(Err));
                if is_made && marks.iter().all(|mark| !taken.contains(mark)) {
                    taken.extend(marks);
                    break Some(row);
                }
                self.room = room;
                tries += 1;
                if tries == TRIES || self.styles[id].counts_cases && tries == 4 {
                    break None;
                }
            };
            self.slack = 0;
            let Some(row) = row else { break };
            rows.push(row);
        }
        self.sort(&columns, &mut rows);
        graph::tidy_table(&edges, &mut rows);
        for column in columns {
            self.place_markers(&mut rows.iter_mut().flatten().filter(|node| node.id() == column).collect::<Vec<_>>());
        }
        Some(rows)
    }

    /// The vertices in the order in which they join, if these rows are the edges of a graph.
    fn vertices(&mut self, body: &[Part], len: usize) -> Option<Vec<i64>> {
        let [Part::Token(one), Part::Token(other), ..] = *body else { return None };
        let count = self.shape.index_into(other).or(self.shape.index_into(one))?;
        let first = self.shape.facts[one].low.min(self.shape.facts[other].low).min(1);
        let count = self.measures[count].filter(|count| *count <= 4 * len as i64 + 8)?;
        let mut vertices: Vec<_> = (first..first + count).collect();
        let is_ordered = self.facts[other].gaps.iter().any(|gap| gap.to == one && gap.bounds() != (None, None));
        if !is_ordered {
            self.rng.shuffle(&mut vertices);
        }
        Some(vertices)
    }

    /// Starts a connected graph with a spanning tree, and points the edges of one without cycles forwards.
    fn join(&mut self, list: Id, vertices: &[i64], position: usize, row: &mut Row) {
        let edges = self.facts[list].edges;
        let [Node::Number(one_id, one), Node::Number(other_id, other), ..] = &mut row[..] else { return };
        let (earlier, later) = if !edges.is_split && position + 1 < vertices.len() {
            (if self.rng.flip() { position } else { self.rng.below(position + 1) }, position + 1)
        } else if !edges.has_cycle && vertices.len() > 1 {
            let later = 1 + self.rng.below(vertices.len() - 1);
            (self.rng.below(later), later)
        } else {
            return;
        };
        let order = self.facts[*other_id].gaps.iter().find(|gap| gap.to == *one_id).map(|gap| gap.bounds());
        let is_reversed = match order {
            Some((_, Some(_))) => true,
            Some((Some(_), _)) => false,
            _ => edges.has_cycle && self.rng.flip() || !self.facts[*one_id].repeats,
        };
        (*one, *other) =
            if is_reversed { (vertices[later], vertices[earlier]) } else { (vertices[earlier], vertices[later]) };
    }

    /// Whole rows go by the first column that has an order, and any other such column goes by itself.
    fn sort(&self, columns: &[Id], rows: &mut [Row]) {
        let is_sorted = |id: &&Id| self.shape.is_number(**id) && self.facts[**id].rises != self.facts[**id].falls;
        for (index, &id) in columns.iter().filter(is_sorted).enumerate() {
            let key = |row: &Row| {
                find(row, id).map(|node| if self.facts[id].rises { node.measure() } else { !node.measure() })
            };
            if rows.iter().any(|row| key(row).is_none()) {
                continue;
            }
            let mut sorted = rows.to_vec();
            sorted.sort_by_key(key);
            for (row, sorted) in rows.iter_mut().zip(sorted) {
                let places = row.iter_mut().zip(&sorted).filter(|(node, _)| node.id() == id);
                if index == 0 { *row = sorted } else { places.for_each(|(node, sorted)| *node = sorted.clone()) }
            }
        }
    }
}
