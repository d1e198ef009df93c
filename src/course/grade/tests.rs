use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::course::{Feedback, SuspectLines, Terms};

const HOUR: i64 = 3_600_000;
const DUE_HOUR: i64 = 24;
const CLOSING_HOUR: i64 = 120;

fn at_hour(hour: i64) -> Time {
    Time::from(hour * HOUR)
}

/// Its parts are the code of problems 0, 1 and so on.
pub fn assignment(points: &[i64], percent_per_day: u8, counting: Counting, attempt_limit: Option<u32>) -> Assignment {
    let part = |(problem_id, &points)| Part {
        problem_id,
        problem_slug: String::new(),
        problem_title: String::new(),
        kind: Kind::Code,
        points: Points(points),
    };
    let terms = Terms {
        opens_at: at_hour(0),
        due_at: at_hour(DUE_HOUR),
        closes_at: at_hour(CLOSING_HOUR),
        late_percent_per_day: percent_per_day,
        counting,
        attempt_limit,
        window_minutes: None,
        feedback: Feedback::Full,
        suspect_lines: SuspectLines::Lines,
        editorials: false,
        hints: false,
        explorer: false,
        recurrence_help: false,
    };
    let parts = (0..).zip(points).map(part).collect();
    Assignment {
        id: 1,
        public_id: PublicId::random(),
        class_id: 1,
        title: String::new(),
        description: String::new(),
        terms,
        parts,
    }
}

fn attempt(hour: i64, problem_id: i64, kind: Kind, result: Option<(Verdict, u8)>) -> Attempt {
    let received_at = at_hour(hour);
    Attempt { id: hour, public_id: PublicId::random(), problem_id, kind, received_at, result, is_free: false }
}

fn grade(assignment: &Assignment, attempts: &[Attempt]) -> Grade {
    let schedule = crate::course::Schedules::default().of(assignment, 1, "");
    Grade::work_out(assignment, schedule, &TimeZone::UTC, attempts, None)
}

/// The rules as the manual states them, one filter after another.
fn naive(assignment: &Assignment, attempts: &[Attempt]) -> Points {
    let terms = &assignment.terms;
    let of_part = |part: &Part| {
        let worths = (attempts.iter())
            .filter(|attempt| attempt.problem_id == part.problem_id && attempt.kind == part.kind)
            .filter(|attempt| attempt.received_at <= terms.closes_at)
            .filter(|attempt| !matches!(attempt.result, Some((Verdict::CompileError | Verdict::JudgeError, _))))
            .take(terms.attempt_limit.map_or(usize::MAX, |limit| limit as usize))
            .filter_map(|attempt| {
                let days = (0..).find(|days| attempt.received_at <= at_hour(DUE_HOUR + 24 * days))?;
                let kept = (100 - days * i64::from(terms.late_percent_per_day)).max(0);
                let exact = (part.points.0 * i64::from(attempt.result?.1) * kept) as f64 / 10_000.0;
                Some(Points(exact.round() as i64))
            });
        if terms.counting == Counting::Best { worths.max() } else { worths.reduce(|_, later| later) }
    };
    assignment.parts.iter().filter_map(of_part).sum()
}

fn any_attempt() -> impl Strategy<Value = Attempt> {
    let result = prop::option::weighted(0.9, (prop::sample::select(Verdict::ALL), 0..=100u8));
    let kind = prop_oneof![5 => Just(Kind::Code), 1 => Just(Kind::Answer)];
    (0..=12i64, 0..=1i64, 0..3i64, kind, result)
        .prop_map(|(half_days, hours, problem, kind, result)| attempt(12 * half_days + hours, problem, kind, result))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_grade_is_what_the_naive_rules_give(
        points in prop::collection::vec(0..5_000i64, 1..=3),
        percent in 0..=60u8,
        counting in prop_oneof![Just(Counting::Best), Just(Counting::Last)],
        limit in prop::option::of(1..4u32),
        mut attempts in prop::collection::vec(any_attempt(), 0..16),
    ) {
        attempts.sort_by_key(|attempt| attempt.received_at);
        let assignment = assignment(&points, percent, counting, limit);
        let grade = grade(&assignment, &attempts);
        prop_assert_eq!(grade.points, naive(&assignment, &attempts));
        prop_assert_eq!(grade.points, assignment.parts.iter().map(|part| grade.earned_at(part)).sum());
    }

    #[test]
    fn the_next_attempt_does_what_was_foretold(
        points in 0..5_000i64,
        percent in 0..=60u8,
        counting in prop_oneof![Just(Counting::Best), Just(Counting::Last)],
        hour in 0..=CLOSING_HOUR,
        mut attempts in prop::collection::vec(any_attempt(), 0..8),
    ) {
        attempts.retain(|attempt| attempt.received_at <= at_hour(hour));
        attempts.sort_by_key(|attempt| attempt.received_at);
        let assignment = assignment(&[points], percent, counting, None);
        let before = grade(&assignment, &attempts);
        let next_attempt = before.next_attempt(&assignment.parts[0], &assignment.terms, &TimeZone::UTC, at_hour(hour));
        let [right, wrong] = [(Verdict::Accepted, 100), (Verdict::WrongAnswer, 0)].map(|result| {
            let next = attempt(hour, 0, Kind::Code, Some(result));
            grade(&assignment, &[&attempts[..], &[next]].concat()).points
        });
        prop_assert_eq!(next_attempt.gain().0, (right.0 - before.points.0).max(0));
        prop_assert_eq!(next_attempt.can_lose(), wrong < before.points);
    }
}

#[test]
fn every_attempt_is_told_why_it_counts_or_does_not() {
    let code = |hour, result| attempt(hour, 0, Kind::Code, result);
    let (attempts, fates): (Vec<_>, Vec<_>) = [
        (code(1, Some((Verdict::CompileError, 0))), AttemptStatus::NoAttempt),
        (attempt(2, 0, Kind::Table, Some((Verdict::Accepted, 100))), AttemptStatus::NotAPart),
        (code(3, Some((Verdict::Partial, 40))), AttemptStatus::PassedOver),
        (code(DUE_HOUR + 1, Some((Verdict::Partial, 50))), AttemptStatus::Counted),
        (code(DUE_HOUR + 2, None), AttemptStatus::Waiting),
        (code(CLOSING_HOUR, Some((Verdict::Accepted, 100))), AttemptStatus::OverLimit),
        (code(CLOSING_HOUR + 1, Some((Verdict::Accepted, 100))), AttemptStatus::TooLate),
    ]
    .into_iter()
    .unzip();
    let grade = grade(&assignment(&[1_010], 10, Counting::Best, Some(3)), &attempts);
    assert_eq!(grade.attempts.iter().map(|graded| graded.status).collect::<Vec<_>>(), fates);
    assert_eq!(grade.points, Points(455), "10.10 × 50% × 90% is 4.545");
    assert!(grade.is_late() && grade.is_waiting());
}
