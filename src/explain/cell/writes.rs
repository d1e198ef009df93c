//! What a traced run wrote into its arrays and memos, and what its functions returned.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::language::trace::{Binding, Event, Trace, TraceEnding, Value};
use crate::recurrence::INFINITY;

const MAX_DIMENSIONS: usize = 2;
/// No cell on a probe comes near this.
const INFINITE: u128 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Array {
    pub name: String,
    /// A function is an array with no index, which each call writes under its arguments.
    pub is_function: bool,
}

/// The variables that hold whole numbers.
pub type Numbers = Arc<BTreeMap<String, i64>>;

#[derive(Clone)]
pub struct Write {
    pub index: Vec<i64>,
    /// None for anything but a whole number, an infinity or a truth value.
    pub value: Option<i128>,
    pub line: u32,
    pub call: usize,
    /// The step that wrote it, and the one at which it shows.
    by: usize,
    pub seen: usize,
    pub numbers: Numbers,
}

impl Write {
    /// Whether it is what programs put in a table before they fill it in.
    pub fn is_filler(&self) -> bool {
        self.value.is_none_or(|value| matches!(value, 0 | -1) || value.unsigned_abs() >= INFINITE)
    }
}

struct Moment {
    line: u32,
    call: usize,
    numbers: Numbers,
    /// The next step of the same call.
    next: Option<usize>,
}

#[derive(Default)]
pub struct Run {
    pub output: String,
    moments: Vec<Moment>,
    /// In the order in which they show.
    pub writes: BTreeMap<Array, Vec<Write>>,
}

impl Run {
    /// Empty unless the run finished, as a cell may be written more than once.
    pub fn of(trace: &Trace) -> Self {
        let mut run = Self { output: trace.output.clone(), ..Self::default() };
        let mut held = HashMap::new();
        let mut first_steps = HashMap::new();
        let mut last_steps = HashMap::new();
        let replay = trace.replay().filter(|_| trace.ending == TraceEnding::Finished);
        for (seen, (step, scope)) in replay.enumerate() {
            run.moments.push(Moment { line: step.line, call: step.call, numbers: numbers(&scope), next: None });
            let first = *first_steps.entry(step.call).or_insert(seen);
            let previous = last_steps.insert(step.call, seen);
            previous.inspect(|previous| run.moments[*previous].next = Some(seen));
            // What is new at the start of a call is the work of its caller.
            let by = previous.unwrap_or(seen.saturating_sub(1));
            for Binding { name, value } in &step.variables {
                for (index, value) in cells(value, Vec::new()).into_iter().filter(|(index, _)| !index.is_empty()) {
                    if held.insert((name, index.clone()), value) != Some(value) {
                        let write = run.write(index, value, by, seen);
                        run.writes.entry(Array { name: name.clone(), is_function: false }).or_default().push(write);
                    }
                }
            }
            let call = &trace.calls[step.call];
            if let Some(value) = call.returned.as_ref().filter(|_| step.event == Event::Return).and_then(whole) {
                let mut arguments = BTreeMap::clone(&run.moments[first].numbers);
                arguments.retain(|name, _| call.parameters.contains(name));
                let write = Write { numbers: arguments.into(), ..run.write(Vec::new(), Some(value), seen, seen) };
                run.writes.entry(Array { name: call.function.clone(), is_function: true }).or_default().push(write);
            }
        }
        run
    }

    fn write(&self, index: Vec<i64>, value: Option<i128>, by: usize, seen: usize) -> Write {
        let Moment { line, call, numbers, .. } = &self.moments[by];
        Write { index, value, line: *line, call: *call, by, seen, numbers: Arc::clone(numbers) }
    }

    /// Those that are written at more than one step, which the input is not.
    pub fn growing_arrays(&self) -> impl Iterator<Item = (&Array, &[Write])> {
        let arrays = self.writes.iter().map(|(array, writes)| (array, writes.as_slice()));
        arrays.filter(|(_, writes)| writes.iter().any(|write| write.seen != writes[0].seen))
    }

    /// A write of the value that a cell has already leaves no mark in a trace, and among small numbers that is common.
    /// A run on other values of the same size shows it, wherever a line runs as often in both.
    pub fn add_unseen_writes(&mut self, twin: &Self) {
        let own_passes = self.passes();
        let twin_passes = twin.passes();
        let same_step = |write: &Write| {
            let [own, theirs] = [own_passes.get(&write.line)?, twin_passes.get(&write.line)?];
            let pass = theirs.iter().position(|step| *step == write.by)?;
            (own.len() == theirs.len()).then(|| own[pass])
        };
        for (array, theirs) in twin.writes.iter().filter(|(array, _)| !array.is_function) {
            let Some(mut own) = self.writes.remove(array) else { continue };
            let unseen = |write: &Write| {
                let by = same_step(write)?;
                let seen = self.moments[by].next?;
                let last = own.iter().rfind(|it| it.index == write.index && it.seen <= seen)?;
                (last.seen <= by).then(|| self.write(write.index.clone(), last.value, by, seen))
            };
            let added: Vec<_> = theirs.iter().filter(|write| !write.is_filler()).filter_map(unseen).collect();
            own.extend(added);
            own.sort_by_key(|write| write.seen);
            self.writes.insert(array.clone(), own);
        }
    }

    /// The steps on each line.
    fn passes(&self) -> HashMap<u32, Vec<usize>> {
        let mut passes: HashMap<_, Vec<_>> = HashMap::new();
        self.moments.iter().enumerate().for_each(|(step, moment)| passes.entry(moment.line).or_default().push(step));
        passes
    }
}

fn whole(value: &Value) -> Option<i128> {
    let Value::Plain(text) = value else { return None };
    match &*text.to_ascii_lowercase() {
        truth @ ("true" | "false") => Some((truth == "true").into()),
        "inf" | "infinity" => Some(INFINITY),
        "-inf" | "-infinity" => Some(-INFINITY),
        number => number.strip_suffix(".0").unwrap_or(number).parse().ok(),
    }
}

fn numbers(scope: &[&Binding]) -> Numbers {
    let number = |it: &&Binding| Some((it.name.clone(), i64::from(i32::try_from(whole(&it.value)?).ok()?)));
    Arc::new(scope.iter().filter_map(number).collect())
}

/// A key counts by the numbers in it, so `(0, 2)` and `"0,2"` are the same index.
fn cells(value: &Value, index: Vec<i64>) -> Vec<(Vec<i64>, Option<i128>)> {
    let within = |more: &[i64], value| cells(value, [&index, more].concat());
    let entry = |(key, value): &'_ (String, Value)| {
        let words = key.split(|it: char| !it.is_ascii_digit()).filter(|word| !word.is_empty());
        let numbers: Option<Vec<i64>> = words.map(|word| word.parse().ok()).collect();
        numbers.filter(|it| !it.is_empty()).map(|it| cells(value, [index.as_slice(), &it].concat()))
    };
    match value {
        _ if index.len() > MAX_DIMENSIONS => Vec::new(),
        Value::Plain(_) => vec![(index, whole(value))],
        Value::List { items, .. } => (0..).zip(items).flat_map(|(place, item)| within(&[place], item)).collect(),
        Value::Map { entries, .. } => entries.iter().filter_map(entry).flatten().collect(),
    }
}
