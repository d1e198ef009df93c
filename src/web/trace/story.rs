//! A trace with its steps put into words, for the stepper's script and for the table that stands in for it.

use serde::Serialize;

use super::changes::{self, Change, Changes};
use crate::judge::evidence::visible;
use crate::language::trace::{Binding, Call, Event, Trace, TraceEnding, Value};

const MAX_TOLD_CHANGES: usize = 4;
const MAX_VALUE_CHARS: usize = 40;
const MAX_ARGUMENT_CHARS: usize = 20;
const MAX_ARGUMENTS: usize = 6;

/// `static/js/stepper.js` has the same types.
#[derive(Serialize)]
pub struct Story {
    pub steps: Vec<ToldStep>,
    pub calls: Vec<ToldCall>,
    pub output: String,
    pub ending: String,
}

#[derive(Serialize)]
pub struct ToldStep {
    pub line: u32,
    pub call: usize,
    pub returns: bool,
    variables: Vec<Binding>,
    gone: Vec<String>,
    printed: usize,
    /// Each changed variable or cell: its place in `variables`, and its path of positions.
    marks: Vec<(usize, Vec<usize>)>,
    /// What has happened since the step before, in sentences.
    pub news: String,
}

#[derive(Serialize)]
pub struct ToldCall {
    /// Such as `best(0, 3)`.
    pub label: String,
    parent: Option<usize>,
    returned: Option<String>,
}

impl Story {
    pub fn of(trace: &Trace) -> Self {
        let mut calls: Vec<_> = trace.calls.iter().map(|call| ToldCall::of(call, &[], &[])).collect();
        let mut has_begun = vec![false; calls.len()];
        let output: Vec<char> = trace.output.chars().collect();
        let mut printed = 0;
        let mut steps = Vec::new();
        let Changes { by_step, passed_on } = changes::of(trace);
        for (step, changes) in trace.steps.iter().zip(by_step) {
            let call = &trace.calls[step.call];
            let mut news = Vec::new();
            if let Some(text) = output.get(printed..step.printed).filter(|text| !text.is_empty()) {
                news.push(format!(
                    "Printed “{}”.",
                    cut(String::from_iter(text).trim_end_matches('\n'), MAX_VALUE_CHARS)
                ));
            }
            let has_printed = !news.is_empty();
            printed = step.printed;
            if !std::mem::replace(&mut has_begun[step.call], true) {
                calls[step.call] = ToldCall::of(call, &step.variables, &passed_on[step.call]);
                news.extend((!call.function.is_empty()).then(|| format!("{} is called.", calls[step.call].label)));
            }
            news.extend(changes.iter().take(MAX_TOLD_CHANGES).map(told));
            if changes.len() > MAX_TOLD_CHANGES {
                // With no count, as a trace holds only the start of a long array.
                news.push("And more.".into());
            }
            let returns = step.event == Event::Return;
            if returns && !call.function.is_empty() {
                let ToldCall { label, returned, .. } = &calls[step.call];
                news.push(
                    returned.as_ref().map_or_else(|| format!("{label} ends."), |it| format!("{label} returns {it}.")),
                );
            }
            let place_of = |name| step.variables.iter().position(|binding| binding.name == name);
            // A function's result is printed once it has returned.
            if returns && has_printed && steps.len() + 1 == trace.steps.len() {
                news.rotate_left(1);
            }
            steps.push(ToldStep {
                line: step.line,
                call: step.call,
                returns,
                variables: step.variables.clone(),
                gone: step.gone.clone(),
                printed,
                marks: changes.into_iter().filter_map(|change| Some((place_of(change.name)?, change.path))).collect(),
                news: news.join(" "),
            });
        }
        Self { steps, calls, output: trace.output.clone(), ending: ending(trace) }
    }
}

impl ToldCall {
    /// `variables` are those of its first step. An argument that is long, or only passed on, goes by its name.
    fn of(call: &Call, variables: &[Binding], passed_on: &[&str]) -> Self {
        let argument = |name: &String| {
            let value = variables.iter().find(|binding| binding.name == *name).map(|binding| &binding.value);
            let text = value
                .filter(|value| !matches!(value, Value::Map { .. }) && !passed_on.contains(&name.as_str()))
                .map(written);
            cut(
                &text.filter(|text| text.chars().count() <= MAX_ARGUMENT_CHARS).unwrap_or_else(|| name.clone()),
                MAX_ARGUMENT_CHARS,
            )
        };
        let mut arguments: Vec<_> = call.parameters.iter().take(MAX_ARGUMENTS).map(argument).collect();
        arguments.extend((call.parameters.len() > MAX_ARGUMENTS).then(|| "…".into()));
        let label = match call.function.as_str() {
            "" => "the script".into(),
            function => format!("{}({})", cut(function, MAX_VALUE_CHARS), arguments.join(", ")),
        };
        Self { label, parent: call.parent, returned: call.returned.as_ref().map(brief) }
    }
}

fn ending(trace: &Trace) -> String {
    let last_line = trace.steps.last().map_or(1, |step| step.line);
    match trace.ending {
        TraceEnding::Finished => "The program ran to its end.".into(),
        TraceEnding::Crashed => format!("The program crashed on line {last_line}."),
        TraceEnding::CutShort => {
            "The run went on, but only its start is recorded. It is long, or it never ends.".into()
        }
        TraceEnding::Stopped => "The program passed a limit of time, memory or output, and was stopped.".into(),
    }
}

fn told(change: &Change) -> String {
    let mut place = cut(change.name, MAX_VALUE_CHARS);
    for (position, key) in change.path.iter().zip(&change.keys) {
        place += &format!("[{}]", key.map_or_else(|| position.to_string(), |key| cut(key, MAX_ARGUMENT_CHARS)));
    }
    match change.before {
        Some(before @ Value::Plain(_)) => format!("{place} = {} (was {}).", brief(change.after), brief(before)),
        _ => format!("{place} = {}.", brief(change.after)),
    }
}

fn brief(value: &Value) -> String {
    cut(&written(value), MAX_VALUE_CHARS)
}

fn written(value: &Value) -> String {
    let join = |mut parts: Vec<String>, length: usize| {
        parts.extend((length > parts.len()).then(|| "…".into()));
        parts.join(", ")
    };
    match value {
        Value::Plain(text) => text.clone(),
        Value::List { items, length } => format!("[{}]", join(items.iter().map(written).collect(), *length)),
        Value::Map { entries, length } => {
            let entries = entries.iter().map(|(key, value)| format!("{key}: {}", written(value)));
            format!("{{{}}}", join(entries.collect(), *length))
        }
    }
}

fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", visible(&text[..end])),
        None => visible(text),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn list(items: &[&str]) -> Json {
        json!({"items": items, "length": items.len()})
    }

    /// The news of steps in a script and in `f(n, memo)`, which it calls once.
    fn news(steps: &[(usize, Json)]) -> Vec<String> {
        let step = |(call, variables): &(usize, Json)| {
            let bindings =
                variables.as_object().unwrap().iter().map(|(name, value)| json!({"name": name, "value": value}));
            json!({"line": 1, "event": "line", "call": call, "variables": bindings.collect::<Vec<_>>(), "printed": 0})
        };
        let calls =
            json!([{"function": "", "parameters": []}, {"function": "f", "parent": 0, "parameters": ["n", "memo"]}]);
        let steps: Vec<_> = steps.iter().map(step).collect();
        let trace = json!({"steps": steps, "calls": calls, "output": "", "ending": "finished"});
        Story::of(&serde_json::from_value(trace).unwrap()).steps.into_iter().map(|step| step.news).collect()
    }

    #[test]
    fn what_a_callee_changed_is_not_told_again_but_its_own_numbers_hide_nothing() {
        let told = news(&[
            (0, json!({"n": "1", "calls": "0", "table": list(&["0", "0"])})),
            (1, json!({"n": "1", "calls": "0", "memo": list(&["0", "0"])})),
            (1, json!({"n": "2", "calls": "1", "memo": list(&["7", "0"])})),
            (0, json!({"n": "2", "calls": "1", "table": list(&["7", "8"])})),
        ]);
        assert_eq!(told[1], "f(1, [0, 0]) is called.");
        assert!(told[2].contains("memo[0] = 7 (was 0).") && told[2].contains("calls = 1 (was 0)."), "{}", told[2]);
        assert_eq!(told[3], "n = 2 (was 1). table[1] = 8 (was 0).");
    }

    #[test]
    fn a_list_that_is_only_passed_on_goes_by_its_name() {
        let told = news(&[(0, json!({"n": "1", "memo": list(&["0"])})), (1, json!({"n": "1", "memo": list(&["0"])}))]);
        assert_eq!(told[1], "f(1, memo) is called.");
    }

    #[test]
    fn a_change_is_narrowed_to_its_cell_unless_something_was_taken_out() {
        let grid = |last: &str| json!({"items": [list(&["0"]), list(&["0", last])], "length": 2});
        let map = |entries: Json| json!({"length": entries.as_array().unwrap().len(), "entries": entries});
        let told = news(&[
            (0, json!({"dp": grid("0"), "seen": map(json!([["5", "1"]])), "stack": list(&["1", "2"])})),
            (0, json!({"dp": grid("9")})),
            (0, json!({"seen": map(json!([["3", "4"], ["5", "1"]]))})),
            (0, json!({"stack": list(&["1"])})),
            (0, json!({"stack": list(&["1", "6"])})),
        ]);
        assert_eq!(told[1..], ["dp[1][1] = 9 (was 0).", "seen[3] = 4.", "stack = [1].", "stack[1] = 6."]);
    }
}
