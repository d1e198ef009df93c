//! What each step of a trace has changed that its reader has not seen change already.
//!
//! A trace does not say which variables are one and the same. A callee's is taken for its caller's if the two are equal
//! when the call begins. So a memo's cell is marked where it is written, and not again at each return.

use std::collections::HashMap;

use crate::language::trace::{Binding, Trace, Value};

/// With more changed cells than this, a variable counts as replaced.
const MAX_CELLS: usize = 64;
/// Each is looked for among all that the map held before, so a forged map must not bring thousands.
const MAX_COMPARED_ENTRIES: usize = 128;

pub struct Change<'a> {
    pub name: &'a str,
    /// The position within each list or map on the way to the cell. Empty for the variable itself.
    pub path: Vec<usize>,
    /// The index or key at each of those positions. None stands for an index.
    pub keys: Vec<Option<&'a str>>,
    /// None if it is new.
    pub before: Option<&'a Value>,
    pub after: &'a Value,
}

#[derive(Default)]
struct Frame<'a> {
    has_begun: bool,
    /// As of the call's own last step.
    values: HashMap<&'a str, &'a Value>,
    /// As last shown, here or in a callee.
    shown: HashMap<&'a str, &'a Value>,
    /// The caller's name for each variable that is shared with it.
    shared: HashMap<&'a str, &'a str>,
}

pub struct Changes<'a> {
    /// A call's first step changes nothing.
    pub by_step: Vec<Vec<Change<'a>>>,
    /// For each call, the variables that it shares with its caller under the same name.
    pub passed_on: Vec<Vec<&'a str>>,
}

pub fn of(trace: &Trace) -> Changes<'_> {
    let mut frames: Vec<Frame> = trace.calls.iter().map(|_| Frame::default()).collect();
    let mut by_step = Vec::new();
    for step in &trace.steps {
        let call = &trace.calls[step.call];
        let is_first = !std::mem::replace(&mut frames[step.call].has_begun, true);
        if let Some(caller) = call.parent.filter(|_| is_first) {
            let share = |binding| callers_name(&frames[caller], binding, &call.parameters);
            let shared = step.variables.iter().filter_map(|it| Some((it.name.as_str(), share(it)?))).collect();
            frames[step.call].shared = shared;
        }
        let mut changes = Vec::new();
        for name in &step.gone {
            frames[step.call].values.remove(name.as_str());
        }
        for Binding { name, value } in &step.variables {
            let frame = &mut frames[step.call];
            let before = frame.values.insert(name, value);
            if !is_first {
                changes.extend(unseen(name, before, frame.shown.get(name.as_str()).copied(), value));
            }
            show(trace, &mut frames, step.call, name, value);
        }
        let frame = &mut frames[step.call];
        frame.shown.clone_from(&frame.values);
        by_step.push(changes);
    }
    let passed_on = frames
        .into_iter()
        .map(|frame| frame.shared.into_iter().filter(|(own, callers)| own == callers).map(|(name, _)| name).collect());
    Changes { by_step, passed_on: passed_on.collect() }
}

/// A number is shared only as a global is: under the same name, and not as a parameter.
fn callers_name<'a>(caller: &Frame<'a>, binding: &Binding, parameters: &[String]) -> Option<&'a str> {
    let is_plain = matches!(binding.value, Value::Plain(_));
    let is_parameter = parameters.contains(&binding.name);
    let namesake = caller.shown.get_key_value(binding.name.as_str()).filter(|(_, value)| ***value == binding.value);
    let equals = caller.shown.iter().filter(|(_, value)| ***value == binding.value).map(|(name, _)| *name);
    match (is_plain, is_parameter) {
        (true, true) => None,
        (false, true) => namesake.map(|(name, _)| *name).or_else(|| equals.min()),
        (_, false) => namesake.map(|(name, _)| *name),
    }
}

/// Notes the value in this call, and in each caller that shares the variable.
fn show<'a>(trace: &Trace, frames: &mut [Frame<'a>], mut call: usize, mut name: &'a str, value: &'a Value) {
    loop {
        frames[call].shown.insert(name, value);
        let caller = trace.calls[call].parent.filter(|&caller| caller < call);
        let Some(next) = caller.zip(frames[call].shared.get(name).copied()) else { return };
        (call, name) = next;
    }
}

fn unseen<'a>(name: &'a str, before: Option<&'a Value>, shown: Option<&'a Value>, after: &'a Value) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    compare(Change { name, path: Vec::new(), keys: Vec::new(), before, after }, shown, &mut changes);
    if changes.len() > MAX_CELLS {
        return vec![Change { name, path: Vec::new(), keys: Vec::new(), before, after }];
    }
    changes
}

/// Narrows a change down to its cells. A list or map that has lost some is a change as a whole.
fn compare<'a>(change: Change<'a>, shown: Option<&'a Value>, found: &mut Vec<Change<'a>>) {
    let Change { before, after, .. } = change;
    if before == Some(after) || shown == Some(after) || found.len() > MAX_CELLS {
        return;
    }
    let cells: Vec<_> = match (before, after) {
        (Some(Value::List { length: was, .. }), Value::List { items, length }) if was <= length => {
            items.iter().map(|item| (None, item)).collect()
        }
        (Some(Value::Map { length: was, .. }), Value::Map { entries, length }) if was <= length => {
            entries.iter().take(MAX_COMPARED_ENTRIES).map(|(key, value)| (Some(key.as_str()), value)).collect()
        }
        _ => Vec::new(),
    };
    let count = found.len();
    for (position, (key, after)) in cells.into_iter().enumerate() {
        let path = [&change.path[..], &[position]].concat();
        let keys = [&change.keys[..], &[key]].concat();
        let before = cell(before, position, key);
        compare(Change { name: change.name, path, keys, before, after }, cell(shown, position, key), found);
    }
    if found.len() == count {
        found.push(change);
    }
}

fn cell<'a>(whole: Option<&'a Value>, position: usize, key: Option<&str>) -> Option<&'a Value> {
    match whole? {
        Value::Plain(_) => None,
        Value::List { items, .. } => items.get(position),
        Value::Map { entries, .. } => entries.iter().find(|(other, _)| Some(other.as_str()) == key).map(|(_, it)| it),
    }
}
