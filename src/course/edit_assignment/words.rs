//! A change to an assignment, in words for the audit log.

use crate::account::audit::Topic;
use crate::course::{Assignment, Class, Feedback, SuspectLines};
use crate::text::counted;

/// Such as `1 h 30 min`.
pub fn duration(minutes: &u32) -> String {
    match (minutes / 60, minutes % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// One sentence for each topic under which something changed.
pub(super) fn changes(class: &Class, before: &Assignment, after: &Assignment) -> Vec<(Topic, String)> {
    let old = settings(class, before);
    let new = settings(class, after);
    let mut differences: Vec<(Topic, String)> = Vec::new();
    for ((topic, name, was), (_, _, is)) in old.iter().zip(&new).filter(|(old, new)| old != new) {
        differences.push((*topic, format!("{name} from {was} to {is}")));
    }
    if before.description != after.description {
        differences.push((Topic::Problems, "the description".into()));
    }
    differences.extend(changed_parts(before, after).into_iter().map(|text| (Topic::Grades, text)));
    let sentence = |topic: Topic| {
        let texts: Vec<_> = differences.iter().filter(|(of, _)| *of == topic).map(|(_, text)| text.as_str()).collect();
        (!texts.is_empty()).then(|| (topic, format!("Changed “{}”: {}.", after.title, texts.join("; "))))
    };
    [Topic::Deadlines, Topic::Grades, Topic::Problems].into_iter().filter_map(sentence).collect()
}

fn changed_parts(before: &Assignment, after: &Assignment) -> Vec<String> {
    let points_in = |assignment: &Assignment, problem_id, kind| {
        assignment.parts.iter().find(|part| (part.problem_id, part.kind) == (problem_id, kind)).map(|part| part.points)
    };
    let mut texts = Vec::new();
    for part in &after.parts {
        let name = part.name();
        match points_in(before, part.problem_id, part.kind) {
            None => texts.push(format!("added {name} for {}", counted(part.points, "point"))),
            Some(was) if was != part.points => {
                texts.push(format!("{name} from {was} to {}", counted(part.points, "point")))
            }
            Some(_) => {}
        }
    }
    let removed = before.parts.iter().filter(|part| points_in(after, part.problem_id, part.kind).is_none());
    texts.extend(removed.map(|part| format!("removed {}", part.name())));
    texts
}

fn settings(class: &Class, assignment: &Assignment) -> [(Topic, &'static str, String); 14] {
    let terms = &assignment.terms;
    let switch = |on: bool| if on { "on" } else { "off" }.to_owned();
    let feedback = match terms.feedback {
        Feedback::Verdict => "verdict only",
        Feedback::Samples => "samples only",
        Feedback::Full => "full",
    };
    let suspect_lines = match terms.suspect_lines {
        SuspectLines::None => "none",
        SuspectLines::Lines => "lines and hint",
        SuspectLines::Edit => "lines, hint and edit",
    };
    [
        (Topic::Deadlines, "opening time", class.local(&terms.opens_at)),
        (Topic::Deadlines, "due time", class.local(&terms.due_at)),
        (Topic::Deadlines, "cut-off", class.local(&terms.closes_at)),
        (Topic::Deadlines, "timed window", terms.window_minutes.as_ref().map_or("none".into(), duration)),
        (Topic::Grades, "title", format!("“{}”", assignment.title)),
        (Topic::Grades, "late penalty", format!("{}% a day", terms.late_percent_per_day)),
        (Topic::Grades, "counted attempt", terms.counting.to_string()),
        (Topic::Grades, "attempt limit", terms.attempt_limit.map_or("none".into(), |limit| limit.to_string())),
        (Topic::Problems, "feedback", feedback.into()),
        (Topic::Problems, "suspect lines", suspect_lines.into()),
        (Topic::Problems, "editorials", switch(terms.editorials)),
        (Topic::Problems, "hints", switch(terms.hints)),
        (Topic::Problems, "explorer", switch(terms.explorer)),
        (Topic::Problems, "help with recurrences", switch(terms.recurrence_help)),
    ]
}
