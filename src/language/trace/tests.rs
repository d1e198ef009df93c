use super::reader::{MAX_STEPS, MAX_TRACE_BYTES, read};
use super::records::{MARK, MAX_DEPTH};
use super::{Event, Trace, TraceEnding, Value};
use crate::game::rng::Rng;

const LINES: usize = 3;

fn trace_of(records: impl IntoIterator<Item = String>) -> Trace {
    let reply: String = records.into_iter().map(|record| format!("{MARK}{}\n", record.replace(' ', "\t"))).collect();
    read(reply.as_bytes(), LINES, TraceEnding::Finished)
}

fn depth(value: &Value) -> usize {
    let (inner, length): (Vec<_>, _) = match value {
        Value::Plain(_) => return 0,
        Value::List { items, length } => (items.iter().collect(), length),
        Value::Map { entries, length } => (entries.iter().map(|(_, value)| value).collect(), length),
    };
    assert!(inner.len() <= *length);
    1 + inner.into_iter().map(depth).max().unwrap_or(0)
}

fn assert_sound(trace: &Trace) {
    let json = serde_json::to_vec(trace).unwrap();
    assert!(json.len() < MAX_TRACE_BYTES + 100 && trace.steps.len() <= MAX_STEPS + 1);
    assert_eq!(&serde_json::from_slice::<Trace>(&json).unwrap(), trace);
    let mut have_returned = Vec::new();
    let mut printed = 0;
    for (step, scope) in trace.replay() {
        let call = &trace.calls[step.call];
        if step.call == have_returned.len() {
            assert!(call.parent.is_none_or(|parent| parent < step.call));
            assert!(call.parameters.iter().all(|name| scope.iter().any(|it| it.name == *name)));
            have_returned.push(false);
        }
        assert!(!std::mem::replace(&mut have_returned[step.call], step.event == Event::Return));
        assert!((1..=LINES).contains(&(step.line as usize)));
        assert!((printed..=trace.output.chars().count()).contains(&step.printed));
        assert!(scope.iter().map(|it| &it.value).chain(&call.returned).all(|value| depth(value) <= MAX_DEPTH));
        printed = step.printed;
    }
    assert_eq!(have_returned.len(), trace.calls.len());
    assert!(trace.calls.iter().zip(have_returned).all(|(call, has)| has || call.returned.is_none()));
}

#[test]
fn any_bytes_make_a_sound_trace() {
    const RECORDS: &str = "call # # f a b|call # # g|line # # a =1 b ~|line # # b [0 =é [9 ] ] b =2|line # #|\
                           return # # - a ~|return # # {1 =k =2 } c =3|line # # a [1 [1 [1 [1 [1 [1 [1 ] ] ] ] ] ] ]";
    let records: Vec<_> = RECORDS.split('|').collect();
    let mut rng = Rng::new(18);
    let mut steps = 0;
    for _ in 0..2000 {
        let mut reply = Vec::new();
        for _ in 0..rng.below(40) {
            let record = if rng.below(60) == 0 { "crash" } else { records[rng.below(records.len())] };
            reply.extend(MARK.bytes());
            reply.extend(record.bytes().map(|byte| match byte {
                _ if rng.below(80) == 0 => rng.below(256) as u8,
                b'#' => b'0' + rng.below(5) as u8,
                b' ' => b'\t',
                byte => byte,
            }));
            reply.extend(&"\né\n".as_bytes()[..rng.below(5)]);
        }
        let trace = read(&reply, LINES, TraceEnding::Finished);
        assert_sound(&trace);
        steps += trace.steps.len();
    }
    assert!(steps > 2000, "{steps}");
}

#[test]
fn too_many_steps_or_bytes_cut_a_trace_short() {
    let row = format!("={} ", "x".repeat(100)).repeat(60);
    for (value, steps) in [("", MAX_STEPS..MAX_STEPS + 1), (row.as_str(), 100..200)] {
        let lines = (0..1200).map(|number| format!("line 1 2 a [61 {value}={number} ]"));
        let trace = trace_of(["call 1 0 f".to_owned()].into_iter().chain(lines));
        assert_sound(&trace);
        assert_eq!(trace.ending, TraceEnding::CutShort);
        assert!(steps.contains(&trace.steps.len()), "{}", trace.steps.len());
    }
}

#[test]
fn an_oversized_array_keeps_its_used_cells_and_a_margin_at_every_step() {
    let line = |filler: i32, used: usize| {
        let cells: String = (0..64).map(|index| format!("={} ", if index == used { 7 } else { filler })).collect();
        format!("line 1 1 a [505 {cells}]")
    };
    let trace = trace_of(["call 1 0 f".to_owned(), line(0, 99), line(-1, 99), line(-1, 10)]);
    let shape = |value: &Value| match value {
        Value::List { items, length } => (items.len(), *length),
        _ => panic!("{value:?}"),
    };
    assert_eq!(trace.steps.iter().map(|step| shape(&step.variables[0].value)).collect::<Vec<_>>(), [(13, 505); 3]);
}
