//! Every built-in recurrence's questions and tables, dealt from seeds and marked.

use std::collections::BTreeSet;

use super::table::CellMark;
use super::{Report, Verdict, answer, table};
use crate::db::FileStore;
use crate::problem::abilities::{Answer, Deal, Entry, Example, History, Holds};
use crate::problem::signature::WrittenSignature;
use crate::problem::solver::RecurrenceText;
use crate::problem::{Problem, Sample, Spec, builtin};

fn recurrences() -> impl Iterator<Item = &'static Problem> {
    builtin::all().filter(|problem| problem.spec.recurrence.is_some())
}

/// One learner's, in order. Each is legal and short, and neither a sample nor the one before.
fn deals(problem: &Problem, is_table: bool, count: u64) -> Vec<Deal> {
    let Problem { slug, spec, .. } = problem;
    // Their samples are text, so no file is read.
    let samples = spec.shown_samples(slug, &FileStore::new("unused".into()));
    let samples = samples.iter().flat_map(Sample::rows).map(|call| Example::Input(call.input)).collect();
    let mut history = History { samples, is_table, ..History::default() };
    let deal = |seed| {
        let deal = spec.questions().unwrap().deal(&history, seed).unwrap();
        let example = &deal.example;
        assert_eq!(spec.read_example(&example.to_string()).as_ref(), Some(example), "{slug}");
        assert!(example.size() <= 110 && !history.samples.contains(example), "{slug}: {example}");
        assert_ne!(history.examples.first(), Some(example), "{slug}");
        history.examples.insert(0, example.clone());
        history.targets.splice(0..0, deal.target.clone());
        deal
    };
    (0..count).map(deal).collect()
}

fn mark_answer(spec: &Spec, example: &Example, result: &str) -> Report {
    let result = spec.asked_result().unwrap().read(result).unwrap();
    answer::mark(spec.questions().unwrap(), example, Answer::Result { result }).unwrap()
}

fn mark_table(spec: &Spec, example: &Example, values: &[i128]) -> Report {
    let tables = spec.tables().unwrap();
    let cells = tables.table(example).unwrap().asked.into_iter().zip(values);
    let entries: Vec<Entry> = cells.map(|(cell, value)| cell.holds.read(&cell.holds.text(*value)).unwrap()).collect();
    table::mark(tables, example, &entries).unwrap()
}

#[test]
fn a_right_answer_is_accepted_and_a_mistakes_is_mostly_named_and_never_misnamed() {
    let mut aimed = 0;
    let mut named = 0;
    for problem @ Problem { slug, spec, .. } in recurrences() {
        let questions = spec.questions().unwrap();
        let mut results = BTreeSet::new();
        for Deal { example, target } in deals(problem, false, 10) {
            let right = spec.solve(&spec.read_case(&example.to_string()).unwrap()).unwrap();
            println!("{slug}: {example} => {right}, against {target:?}");
            assert_eq!(mark_answer(spec, &example, &right).verdict, Verdict::Accepted, "{slug}: {example}");
            for (mistake, parts) in questions.mistaken_answers(&example) {
                let report = mark_answer(spec, &example, &parts[0]);
                assert!(report.diagnosis.as_ref().is_none_or(|diagnosis| *diagnosis == mistake), "{slug}: {example}");
                if target.as_ref() == Some(&mistake.id) {
                    assert_eq!((report.verdict, report.reference.as_ref()), (Verdict::WrongAnswer, Some(&right)));
                    aimed += 1;
                    named += usize::from(report.diagnosis.is_some());
                }
            }
            results.insert(right);
        }
        assert!(results.len() > 1, "{slug} always asks for {results:?}");
    }
    println!("named {named} of {aimed}");
    assert!(aimed > 5 * recurrences().count() && 10 * named >= 8 * aimed, "named {named} of {aimed}");
}

#[test]
fn a_right_table_is_accepted_a_slip_costs_one_cell_and_a_mistakes_table_is_never_misnamed() {
    let mut named = 0;
    for problem @ Problem { slug, spec, .. } in recurrences() {
        let tables = spec.tables().unwrap();
        for Deal { example, .. } in deals(problem, true, 4) {
            let asked = tables.table(&example).unwrap().asked;
            let right: Vec<_> = asked.iter().map(|cell| cell.value).collect();
            println!("{slug}: {example} => {:?}", Vec::from_iter(asked.iter().map(|cell| cell.text())));
            // A function of one number may have too few tables of six cells or more to avoid a repeat.
            assert!((5..=20).contains(&right.len()), "{slug}: {example}");
            assert_eq!(mark_table(spec, &example, &right).verdict, Verdict::Accepted, "{slug}: {example}");
            assert!(mark_table(spec, &example, &vec![0; right.len()]).score <= 70, "{slug}: {example}");

            // The first cell is wrong, and the others are worked out from it until they settle.
            let mut slipped = right.clone();
            slipped[0] = if asked[0].holds == Holds::Truth { 1 - right[0] } else { right[0].clamp(-9_999, 9_999) + 1 };
            for _ in 0..right.len() {
                for (index, value) in tables.follow(&example, &slipped).into_iter().enumerate().skip(1) {
                    slipped[index] = value.unwrap_or(right[index]);
                }
            }
            let report = mark_table(spec, &example, &slipped);
            if slipped.iter().any(|value| *value != slipped[0]) {
                assert_eq!(report.table.unwrap().count(CellMark::Wrong), 1, "{slug}: {example} {slipped:?}");
                assert_eq!(report.diagnosis, None);
            }

            for (mistake, values) in tables.mistaken_tables(&example) {
                let diagnosis = mark_table(spec, &example, &values).diagnosis;
                named += usize::from(diagnosis.is_some());
                assert!(diagnosis.is_none_or(|diagnosis| diagnosis == mistake), "{slug}: {example}");
            }
        }
    }
    println!("named {named}");
    assert!(named > recurrences().count(), "named {named}");
}

#[test]
fn true_and_false_are_dealt_about_equally_often() {
    for problem in recurrences().filter(|problem| problem.spec.asked_result() == Some(Holds::Truth)) {
        let is_true = |deal: &Deal| problem.spec.questions().unwrap().right_answer(&deal.example).unwrap() == ["true"];
        let trues = deals(problem, false, 30).into_iter().filter(is_true).count();
        assert!((8..=22).contains(&trues), "{}: {trues} of 30", problem.slug);
    }
}

#[test]
fn an_awkward_recurrence_deals_what_it_can_or_is_not_offered() {
    let running_sum = "f(i) = 0 if i == 0\n = f(i-1) + a[i-1]\nanswer = f(len(a))";
    let explained = &*format!("f(i) means \"the sum of {{i}} values\"\n{running_sum}");
    let costly = "f(i) means \"much\"\nf(i) = sum(k * a[0] for k in 0..100000)\nanswer = f(0)";
    let wide = "f(i) means \"some\"\nf(i) = 0 if i == 0\n = f(i-1) + a[0]\nanswer = f(100)";
    for (lengths, source, offered) in [
        ("1 <= a.length <= 50", running_sum, [true, false]),
        ("1 <= a.length <= 2", explained, [true, true]),
        ("5000 <= a.length <= 9000", explained, [false, false]),
        ("1 <= a.length <= 50", costly, [false, false]),
        ("1 <= a.length <= 50", wide, [true, false]),
    ] {
        let signature = WrittenSignature::from_line("long total(int[] a)", &format!("{lengths}\n0 <= a[i] <= 9"));
        let mut spec = Spec { signature: Some(signature.unwrap().read().unwrap()), ..Spec::default() };
        spec.set_recurrence(&RecurrenceText::new(source.into(), Vec::new())).unwrap();
        assert_eq!([spec.questions().is_ok(), spec.tables().is_ok()], offered, "{lengths}: {source}");
        for is_table in [false, true].into_iter().filter(|is_table| offered[usize::from(*is_table)]) {
            let deal = spec.questions().unwrap().deal(&History { is_table, ..History::default() }, 1).unwrap();
            assert!(spec.read_case(&deal.example.to_string()).is_ok());
        }
    }
}
