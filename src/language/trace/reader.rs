//! Makes a sound and bounded trace of any bytes.

use std::collections::HashMap;

use serde::Serialize;

use super::records::{Entered, Record, Snapshot, records};
use super::trim::trim;
use super::{Binding, Call, Event, Step, Trace, TraceEnding, Value};

/// The runtimes stop at the same number.
pub const MAX_STEPS: usize = 1000;
pub const MAX_TRACE_BYTES: usize = 1 << 20;
const MAX_OUTPUT_CHARS: usize = 4096;
/// Of all values, before they are trimmed.
const MAX_CELLS: usize = 600_000;

/// A step with all of its variables, each as a name and a place among the values of that name.
struct FullStep<'a> {
    step: Step,
    scope: Vec<(&'a str, usize)>,
    returned: Option<Value>,
}

#[derive(Default)]
struct Reader<'a> {
    /// By the runtime's number. A call joins the trace with its first step.
    entered: HashMap<u32, Entered<'a>>,
    running: HashMap<u32, usize>,
    calls: Vec<Call>,
    steps: Vec<FullStep<'a>>,
    values: HashMap<&'a str, Vec<Value>>,
    cells: usize,
    output: String,
    printed: usize,
}

/// `ending` is what the sandbox saw.
pub fn read(reply: &[u8], source_lines: usize, mut ending: TraceEnding) -> Trace {
    let reply = String::from_utf8_lossy(reply);
    let mut reader = Reader::default();
    for record in records(&reply) {
        let is_full = reader.steps.len() >= MAX_STEPS || reader.cells > MAX_CELLS;
        match record {
            Record::Output(text) => reader.print(text),
            Record::Call(call) if reader.entered.len() <= MAX_STEPS => drop(reader.entered.insert(call.call, call)),
            Record::Call(_) => {}
            Record::Step(snapshot) if !is_full => reader.add(snapshot, source_lines),
            Record::Step(_) | Record::Cut => {
                ending = TraceEnding::CutShort;
                break;
            }
            Record::Crash => {
                ending = if ending == TraceEnding::Stopped { ending } else { TraceEnding::Crashed };
                break;
            }
        }
    }
    if ending == TraceEnding::Crashed {
        reader.go_back_to_caller();
    }
    reader.finish(ending)
}

impl<'a> Reader<'a> {
    fn print(&mut self, text: &str) {
        for character in text.chars().take(MAX_OUTPUT_CHARS - self.printed) {
            self.output.push(character);
            self.printed += 1;
        }
    }

    fn add(&mut self, snapshot: Snapshot<'a>, source_lines: usize) {
        let Snapshot { call: number, line, event, returned, variables, cells } = snapshot;
        self.cells += cells;
        let mut scope: Vec<(&str, usize)> = Vec::new();
        for (name, value) in variables {
            if let Some(value) = value {
                self.values.entry(name).or_default().push(value);
            }
            if let Some(values) = self.values.get(name).filter(|_| scope.iter().all(|(known, _)| *known != name)) {
                scope.push((name, values.len() - 1));
            }
        }
        if !(1..=source_lines).contains(&(line as usize)) {
            return;
        }
        if let Some(Entered { parent, function, mut parameters, .. }) = self.entered.remove(&number) {
            parameters.retain(|parameter| scope.iter().any(|(name, _)| name == parameter));
            let parameters = parameters.into_iter().map(String::from).collect();
            let parent = self.running.get(&parent).copied();
            self.running.insert(number, self.calls.len());
            self.calls.push(Call { function: function.to_owned(), parent, parameters, returned: None });
        }
        let Some(&call) = self.running.get(&number) else { return };
        if event == Event::Return {
            self.running.remove(&number);
        }
        let step = Step { line, event, call, variables: Vec::new(), gone: Vec::new(), printed: self.printed };
        self.steps.push(FullStep { step, scope, returned });
    }

    /// A crash just after a return is on the caller's line.
    fn go_back_to_caller(&mut self) {
        let Some(last) = self.steps.last().filter(|last| last.step.event == Event::Return) else { return };
        let Call { parent, .. } = self.calls[last.step.call];
        let caller = self.steps.iter().rfind(|it| Some(it.step.call) == parent);
        let Some(caller) = caller.filter(|caller| caller.step.event == Event::Line) else { return };
        let step = Step { printed: self.printed, ..caller.step.clone() };
        self.steps.push(FullStep { step, scope: caller.scope.clone(), returned: None });
    }

    fn finish(self, mut ending: TraceEnding) -> Trace {
        let Self { mut calls, mut values, output, printed, .. } = self;
        values.values_mut().for_each(|values| trim(values));
        let mut scopes: Vec<Vec<(&str, usize)>> = Vec::new();
        let mut steps: Vec<Step> = Vec::new();
        let mut bytes = size(&output);
        for FullStep { mut step, scope, mut returned } in self.steps {
            let before = scopes.get(step.call).map_or(&[][..], Vec::as_slice);
            for &(name, place) in &scope {
                let history = &values[name];
                let is_same = |old: usize| old == place || history[old] == history[place];
                if !before.iter().any(|&(known, old)| known == name && is_same(old)) {
                    step.variables.push(Binding { name: name.to_owned(), value: history[place].clone() });
                }
            }
            let gone = before.iter().filter(|(known, _)| scope.iter().all(|(name, _)| name != known));
            step.gone = gone.map(|(name, _)| (*name).to_owned()).collect();
            trim(returned.as_mut_slice());
            let is_first = step.call == scopes.len();
            bytes += size(&step) + size(&returned) + if is_first { size(&calls[step.call]) } else { 0 };
            if bytes > MAX_TRACE_BYTES {
                ending = TraceEnding::CutShort;
                break;
            }
            if is_first {
                scopes.push(Vec::new());
            }
            scopes[step.call] = scope;
            calls[step.call].returned = returned;
            steps.push(step);
        }
        calls.truncate(scopes.len());
        // A driver prints the result, and a buffer is emptied, after the last step.
        if let Some(last) = steps.last_mut().filter(|_| ending == TraceEnding::Finished) {
            last.printed = printed;
        }
        Trace { steps, calls, output, ending }
    }
}

fn size(part: &impl Serialize) -> usize {
    serde_json::to_vec(part).map_or(0, |json| json.len())
}
