//! A call's arguments, cut into the items that the explorer can mark.

use std::ops::Range;

use crate::problem::abilities::exploration::{Exhibit, Form};
use crate::problem::signature::{Signature, Type, Value};
use crate::recurrence::{Place, Tabulation};

#[derive(Default)]
pub struct Arguments {
    pub items: Vec<String>,
    pub exhibits: Vec<Exhibit>,
    pub trees: Vec<Tree>,
    /// Of each parameter.
    pub names: Vec<String>,
    /// Of each item.
    places: Vec<Place>,
}

pub struct Tree {
    pub name: String,
    /// In level order, each node's item and where its children are in this list.
    pub nodes: Vec<(usize, [Option<usize>; 2])>,
}

/// How much there is to draw of it.
pub fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.chars().count().max(1),
        Value::Array(all) => all.iter().map(size).sum::<usize>().max(1),
        _ => 1,
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Char(' ') => "␣".into(),
        Value::Char(symbol) => symbol.to_string(),
        Value::String(text) => text.clone(),
        _ => value.to_string().replace('-', "−"),
    }
}

/// None for a single value.
fn parts(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::String(text) => Some(text.chars().map(Value::Char).collect()),
        Value::Array(all) => Some(all.clone()),
        _ => None,
    }
}

impl Arguments {
    pub fn new(signature: &Signature, values: &[Value], table: &Tabulation) -> Self {
        let mut all = Self::default();
        for (parameter, (declared, value)) in signature.parameters.iter().zip(values).enumerate() {
            let name = declared.name.clone();
            all.names.push(name.clone());
            if declared.kind == Type::TreeNode && !value.elements().is_empty() {
                all.add_tree(name, parameter, value.elements());
                continue;
            }
            // Strings make a grid only if the recurrence reads their letters.
            let mut read = table.cells.iter().flat_map(|cell| &cell.derivation.places);
            let is_matrix =
                declared.kind.depth() > 1 || read.any(|place| place.parameter == parameter && place.path.len() > 1);
            let (form, rows) = match parts(value).filter(|parts| !parts.is_empty()) {
                Some(rows) if is_matrix => {
                    let row = |(at, row)| all.add_row(parameter, &[at], &parts(row).unwrap_or_default());
                    (Form::Matrix, rows.iter().enumerate().map(row).collect())
                }
                Some(list) => (Form::List, vec![all.add_row(parameter, &[], &list)]),
                None => {
                    let item = all.add(value.to_string().replace('-', "−"), parameter, Vec::new());
                    (Form::Single, Vec::from_iter(Some(item..item + 1)))
                }
            };
            all.exhibits.push(Exhibit { name, form, rows });
        }
        all
    }

    fn add(&mut self, text: String, parameter: usize, path: Vec<usize>) -> usize {
        self.items.push(text);
        self.places.push(Place { parameter, path });
        self.items.len() - 1
    }

    fn add_row(&mut self, parameter: usize, path: &[usize], row: &[Value]) -> Range<usize> {
        let start = self.items.len();
        for (at, value) in row.iter().enumerate() {
            self.add(shown(value), parameter, [path, &[at]].concat());
        }
        start..self.items.len()
    }

    fn add_tree(&mut self, name: String, parameter: usize, level_order: &[Value]) {
        let mut nodes: Vec<(usize, [Option<usize>; 2])> = Vec::new();
        for (at, value) in level_order.iter().enumerate().filter(|(_, value)| **value != Value::Null) {
            let node = nodes.len();
            if let Some(at) = at.checked_sub(1) {
                nodes[at / 2].1[at % 2] = Some(node);
            }
            nodes.push((self.add(shown(value), parameter, vec![node]), [None; 2]));
        }
        self.trees.push(Tree { name, nodes });
    }

    /// The items that these are, hold or are part of.
    pub fn at(&self, places: &[Place]) -> Vec<usize> {
        let overlap = |one: &Place, other: &Place| {
            one.parameter == other.parameter && one.path.iter().zip(&other.path).all(|(one, other)| one == other)
        };
        (0..self.items.len()).filter(|item| places.iter().any(|place| overlap(place, &self.places[*item]))).collect()
    }

    /// The items of a flat list or a string.
    pub fn listed(&self, parameter: usize) -> Vec<usize> {
        let is_own = |place: &Place| place.parameter == parameter && place.path.len() == 1;
        (0..self.items.len()).filter(|item| is_own(&self.places[*item])).collect()
    }
}
