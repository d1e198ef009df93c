//! A binary tree as a list of nodes, each of which takes one of the places that those before it left free. Whatever
//! is taken out of such a list, it is still a tree.

use std::collections::VecDeque;

use crate::problem::signature::Value;

/// Each node's value, and the index of its place among the free ones.
pub fn placed(level_order: &[Value]) -> Vec<(i64, i64)> {
    let mut passed_over = 0;
    let mut nodes = Vec::new();
    for entry in level_order {
        match entry {
            Value::Int(value) => nodes.push((*value, passed_over)),
            _ => passed_over += 1,
        }
    }
    nodes
}

/// In a search tree, a node's value decides its place.
pub fn level_order(nodes: &[(i64, i64)], is_search_tree: bool) -> Vec<Value> {
    // The root's place is 0, and node i's children's are 2i + 1 and 2i + 2.
    let mut holders = vec![None; 2 * nodes.len() + 1];
    let mut free = VecDeque::from([0]);
    for (index, &(value, choice)) in nodes.iter().enumerate() {
        let mut place =
            if is_search_tree { 0 } else { free.remove(choice.unsigned_abs() as usize % free.len()).unwrap_or(0) };
        while let Some(holder) = holders[place] {
            let (held, _): (i64, i64) = nodes[holder];
            place = 2 * holder + if value < held { 1 } else { 2 };
        }
        holders[place] = Some(index);
        free.extend([2 * index + 1, 2 * index + 2]);
    }
    let mut order = Vec::new();
    let mut places = VecDeque::from([0]);
    while let Some(place) = places.pop_front() {
        order.push(holders[place].map_or(Value::Null, |holder| Value::Int(nodes[holder].0)));
        places.extend(holders[place].into_iter().flat_map(|holder| [2 * holder + 1, 2 * holder + 2]));
    }
    while order.pop_if(|last| *last == Value::Null).is_some() {}
    order
}

/// False too where the trees are too small to tell.
pub fn are_search_trees<'a>(mut trees: impl Iterator<Item = &'a Value> + Clone) -> bool {
    trees.clone().any(|tree| tree.elements().len() > 2)
        && trees.all(|tree| level_order(&placed(tree.elements()), true) == tree.elements())
}
