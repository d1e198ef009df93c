//! The words of `as` and `means` with their values filled in, and the parts of the input that they name.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::fault::Outcome;
use super::input::Place;
use super::machine::Machine;
use super::program::{Expr, Type, Words};
use super::syntax::Piece;
use super::table::Label;
use super::trace::{Ground, Trace};

impl Machine<'_> {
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

    pub(super) fn places(&self, elements: Vec<Range<usize>>, nodes: Vec<usize>) -> Vec<Place> {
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
    pub(super) fn said(&mut self, words: &Words) -> String {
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
