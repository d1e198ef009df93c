//! The gradebook of a large class beside that of a class a tenth its size.

use anyhow::ensure;

use crate::measure::{Report, time_rounds};
use crate::site::{NEW_ID, numbers, seed};
use crate::support::{Class, Site};

const SIZES: [usize; 2] = [3_000, 300];
const ASSIGNMENTS: usize = 20;
const ATTEMPTS: usize = 3;
const MOST_TIMES: f64 = 12.0;
/// Each learner's last attempt at each assignment is accepted, but a day late.
const TOTAL: usize = ASSIGNMENTS * 9;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let classes = [class_of(SIZES[0])?, class_of(SIZES[1])?];
    for (label, page) in [("first page", "/gradebook"), ("whole class as CSV", "/gradebook.csv")] {
        let [large, small] = time_rounds(|turn| {
            let (_, class) = &classes[turn];
            Ok(class.instructor.get(&class.path(page)).expect(200).text)
        })?;
        for (timing, size) in [&large, &small].into_iter().zip(SIZES) {
            let is_right = if page.ends_with(".csv") {
                timing.output.matches(&format!(",\"{TOTAL}\"\r\n")).count() == size
            } else {
                timing.output.contains(&format!("{size} learners")) && timing.output.contains(&format!(">{TOTAL}<"))
            };
            ensure!(is_right, "{page} does not give {size} learners {TOTAL} points each");
        }
        report.at_most(&format!("{label}, {} learners / {}", SIZES[0], SIZES[1]), &large, &small, MOST_TIMES);
    }
    Ok(())
}

fn class_of(size: usize) -> anyhow::Result<(Site, Class)> {
    let mut site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "Europe/Berlin");
    for week in 1..=ASSIGNMENTS {
        class.assign(&[
            ("title", &format!("Week {week}")),
            ("due_at", &format!("2020-02-{week:02}T12:00")),
            ("closes_at", "2020-03-01T12:00"),
            ("late_percent_per_day", "10"),
            ("points.stone-game.answer", "10"),
        ]);
    }
    let learners = numbers(size);
    let attempts = numbers(ATTEMPTS);
    // Within a week the learners' submissions are shuffled, as they are when they really arrive.
    let script = format!(
        r#"INSERT INTO users (public_id, name, name_key, role, created_at)
           SELECT {NEW_ID}, 'learner-' || number, 'learner-' || number, 'learner', 0 FROM {learners};

           INSERT INTO members (class_id, user_id, role, email, student_id, section, created_at)
           SELECT c.id, u.id, 'learner', u.name || '@example.org', printf('%06d', u.id), 'Lab ' || (u.id % 10), 0
           FROM classes c, users u WHERE u.role = 'learner';

           INSERT INTO submissions (public_id, user_id, problem_id, kind, created_at, assignment_id, work)
           SELECT {NEW_ID}, m.user_id, p.problem_id, p.kind, a.due_at + (number - {ATTEMPTS}) * 60000 + 1, a.id,
                  json_object('kind', 'answer', 'question', {NEW_ID}, 'row', json_array(1, 2),
                              'first_wins', json('true'), 'margin', 1)
           FROM assignments a JOIN assignment_parts p ON p.assignment_id = a.id, {attempts}, members m
           WHERE m.role = 'learner' ORDER BY a.id, number, random();

           INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
           SELECT id, version_id, 1, verdict, score, created_at, json_object('verdict', verdict, 'score', score)
           FROM (SELECT s.id, s.created_at, iif(s.created_at > a.due_at, 'accepted', 'wrong_answer') AS verdict,
                        100 * (s.created_at > a.due_at) AS score,
                        (SELECT max(id) FROM problem_versions WHERE problem_id = s.problem_id) AS version_id
                 FROM submissions s JOIN assignments a ON a.id = s.assignment_id ORDER BY s.id)"#
    );
    seed(&mut site, &script)?;
    Ok((site, class))
}
