//! The cached board, fed through SQLite, against a naive recomputation from the rules.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;
use sqlx::AssertSqlSafe;

use super::*;
use crate::contest::Scoring;
use crate::contest::standings::{Cell, CellId, Row};
use crate::judge::Verdict;

const TEAMS: usize = 4;
/// The first is pass-fail, and the second has two groups.
const PROBLEMS: usize = 2;
const FREEZE_SECOND: i64 = 180;
const PENALTY: i64 = 2;
const HACK_POINTS: i64 = 3;

type Judged = (Verdict, [u8; 2]);

#[derive(Clone, Debug)]
struct Sent {
    team: usize,
    problem: usize,
    second: i64,
    result: Option<Judged>,
}

#[derive(Clone, Debug)]
enum Event {
    Send(Sent),
    /// Judges, or judges again, any submission so far.
    Judge(prop::sample::Index, Judged),
    Hack(usize),
    ToggleDisqualified(usize),
}

fn any_event() -> impl Strategy<Value = Event> {
    let verdict = prop_oneof![Just(Verdict::Accepted), prop::sample::select(Verdict::ALL.to_vec())];
    // Few instants, so that ties and the very instant of the freeze come up.
    let sent = (0..TEAMS, 0..PROBLEMS, 0..10i64)
        .prop_map(|(team, problem, slot)| Event::Send(Sent { team, problem, second: slot * 30, result: None }));
    prop_oneof![
        8 => sent,
        16 => (any::<prop::sample::Index>(), (verdict, [0..3u8, 0..3u8])).prop_map(|(index, result)| Event::Judge(index, result)),
        1 => (0..TEAMS).prop_map(Event::Hack),
        1 => (0..TEAMS).prop_map(Event::ToggleDisqualified),
    ]
}

#[derive(Default)]
struct Model {
    sent: Vec<Sent>,
    hacks: [u32; TEAMS],
    disqualified: [bool; TEAMS],
}

/// Team and problem.
type Cells = BTreeSet<(usize, usize)>;

impl Model {
    /// Applies the event, and returns the SQL that does the same. A submission's id is its index.
    fn apply(&mut self, event: &Event) -> String {
        match *event {
            Event::Send(ref sent) => {
                let id = self.sent.len();
                let Sent { team, problem, second, .. } = sent;
                self.sent.push(sent.clone());
                format!(
                    "INSERT INTO submissions (id, public_id, user_id, problem_id, kind, created_at, team_id, work)
                     VALUES ({id}, {id}, 1, {problem}, 'code', {second} * 1000, {team}, '')"
                )
            }
            Event::ToggleDisqualified(team) => {
                self.disqualified[team] ^= true;
                format!("UPDATE teams SET disqualified = NOT disqualified WHERE id = {team}")
            }
            _ if self.sent.is_empty() => "SELECT 1".into(),
            Event::Hack(team) => {
                self.hacks[team] += 1;
                format!(
                    "INSERT INTO hacks (public_id, user_id, team_id, target_id, created_at, input)
                     VALUES (hex(randomblob(16)), 1, {team}, 0, 0, '');
                     UPDATE hacks SET outcome = 'successful'"
                )
            }
            Event::Judge(index, (verdict, points)) => {
                let id = index.index(self.sent.len());
                self.sent[id].result = Some((verdict, points));
                let group = |name: usize| json!({"name": name.to_string(), "points": points[name], "max_points": 2});
                let groups = if self.sent[id].problem == 0 { vec![] } else { vec![group(0), group(1)] };
                format!(
                    "UPDATE judgings SET current = 0 WHERE submission_id = {id};
                     INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
                     VALUES ({id}, 1, 1, '{}', 0, 0, '{}')",
                    verdict.id(),
                    json!({"code": {"groups": groups}}),
                )
            }
        }
    }

    /// The rows, and the cells that the freeze still hides. `opened` is None where nothing is frozen.
    fn naive(&self, teams: &[Team], scoring: Scoring, opened: Option<&Cells>) -> (Vec<Row>, Cells) {
        let is_icpc = scoring == Scoring::Icpc;
        let is_hidden = |sent: &Sent| {
            sent.second >= FREEZE_SECOND && opened.is_some_and(|opened| !opened.contains(&(sent.team, sent.problem)))
        };
        let mut shown: Vec<_> = self.sent.iter().filter(|sent| !self.disqualified[sent.team]).cloned().collect();
        shown.sort_by_key(|sent| sent.second);
        shown.iter_mut().filter(|sent| is_hidden(sent)).for_each(|sent| sent.result = None);
        shown.retain(|sent| !matches!(sent.result, Some((Verdict::CompileError | Verdict::JudgeError, _))));
        let is_solve = |sent: &Sent| matches!(sent.result, Some((Verdict::Accepted, _)));

        let mut hidden = Cells::new();
        let mut rows = Vec::new();
        for team in (0..TEAMS).filter(|&team| !self.disqualified[team]) {
            let mut cells = Vec::new();
            for problem in 0..PROBLEMS {
                let own: Vec<_> = shown.iter().filter(|sent| (sent.team, sent.problem) == (team, problem)).collect();
                let solve = own.iter().position(|sent| is_solve(sent));
                let up_to_solve = &own[..solve.map_or(own.len(), |index| index + 1)];
                let counted = if is_icpc { up_to_solve } else { &own[..] };
                hidden.extend(counted.iter().any(|sent| is_hidden(sent)).then_some((team, problem)));
                let first =
                    shown.iter().find(|sent| sent.problem == problem && (is_solve(sent) || sent.result.is_none()));
                let best = |group: usize| own.iter().filter_map(|sent| Some(sent.result?.1[group])).max().unwrap_or(0);
                let points = if problem == 0 { 100 * u8::from(solve.is_some()) } else { best(0) + best(1) };
                cells.push(Cell {
                    judged: up_to_solve.iter().filter(|sent| sent.result.is_some()).count() as u32,
                    pending: counted.iter().filter(|sent| sent.result.is_none()).count() as u32,
                    solved_at: solve.map(|index| own[index].second / 60),
                    first_to_solve: first.is_some_and(|sent| sent.team == team && is_solve(sent)),
                    points: if is_icpc { 0.0 } else { points.into() },
                });
            }
            let hacks = self.hacks[team];
            let bonus = i64::from(hacks) * HACK_POINTS;
            let solved: Vec<_> =
                cells.iter().filter_map(|cell| Some((cell.solved_at?, i64::from(cell.judged)))).collect();
            let minutes: i64 = solved.iter().map(|(minute, tries)| minute + (tries - 1) * PENALTY).sum();
            rows.push(Row {
                rank: 0,
                team: Team { disqualified: false, ..teams[team].clone() },
                solved: solved.len() as u32,
                penalty: if is_icpc { minutes - bonus } else { 0 },
                last_solve: solved.iter().map(|(minute, _)| *minute).max(),
                points: if is_icpc { 0.0 } else { cells[0].points + cells[1].points + bonus as f64 },
                hacks,
                cells,
            });
        }
        let beats = |one: &Row, other: &Row| match scoring {
            Scoring::Icpc => {
                (other.solved, one.penalty, one.last_solve) < (one.solved, other.penalty, other.last_solve)
            }
            Scoring::Ioi => one.points > other.points,
        };
        for index in 0..rows.len() {
            rows[index].rank = 1 + rows.iter().filter(|other| beats(other, &rows[index])).count();
        }
        rows.sort_by_key(|row| row.rank);
        (rows, hidden)
    }
}

async fn run(db: &Db, script: String) {
    let mut tx = db.write().await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
}

/// Replaces whatever contest there was with one whose id is 1.
async fn new_contest(db: &Db, scoring: Scoring) -> Vec<Team> {
    let id = PublicId::random();
    let scoring = format!("{scoring:?}").to_lowercase();
    let mut script = format!(
        "DELETE FROM hacks; DELETE FROM judgings; DELETE FROM submissions; DELETE FROM teams;
         DELETE FROM contest_problems; DELETE FROM contests;
         INSERT INTO contests (id, public_id, title, entry, team_size, scoring, penalty_minutes, starts_at, ends_at,
                               freezes_at, hack_minutes, hack_points, created_at)
         VALUES (1, '{id}', 'Round', 'open', 1, '{scoring}', {PENALTY}, 0, 300000, {FREEZE_SECOND}000, 1, {HACK_POINTS}, 0);
         INSERT INTO contest_problems (problem_id, contest_id, position) SELECT id, 1, id FROM problems;"
    );
    for team in 0..TEAMS {
        let id = PublicId::random();
        script += &format!(
            "INSERT INTO teams (id, public_id, contest_id, name, created_at) VALUES ({team}, '{id}', 1, 'team-{team}', 0);"
        );
    }
    run(db, script).await;
    Team::all(db, &Contest::get(db, 1).await.unwrap()).await.unwrap()
}

async fn check(db: &Db, scoring: Scoring, events: &[Event]) {
    let teams = new_contest(db, scoring).await;
    let boards = Boards::new(db.clone());
    let board = async |view| boards.current(&Contest::get(db, 1).await.unwrap(), view).await.unwrap();
    let mut model = Model::default();
    let mut opened = Cells::new();
    let mut before = board(View::Public).await;
    assert!(Arc::ptr_eq(&before, &board(View::Public).await), "an unchanged board is computed once");
    for event in events {
        run(db, model.apply(event)).await;
        assert_eq!(board(View::Jury).await.standings.rows, model.naive(&teams, scoring, None).0);
        let public = board(View::Public).await;
        assert_eq!(public.standings.rows, model.naive(&teams, scoring, Some(&opened)).0);
        let looks_the_same = (&public.standings, public.progress) == (&before.standings, before.progress);
        assert_eq!(public.fingerprint == before.fingerprint, looks_the_same);
        if let Event::Judge(index, _) = event
            && !model.sent.is_empty()
            && index.get(&model.sent).second >= FREEZE_SECOND
        {
            assert!(looks_the_same, "a hidden verdict changed the public board");
        }
        before = public;
    }
    loop {
        let (rows, hidden) = model.naive(&teams, scoring, Some(&opened));
        let public = board(View::Public).await;
        assert_eq!((&public.standings.rows, public.progress.hidden_cells), (&rows, hidden.len()));
        let next = rows.iter().rev().find_map(|row| hidden.iter().find(|cell| cell.0 as i64 == row.team.id));
        let Some(&next) = next else { break };
        let (team, problem) = next;
        assert_eq!(public.progress.next, Some(CellId { team_id: team as i64, problem_id: problem as i64 }));
        opened.insert(next);
        let step = format!(
            "UPDATE contests SET revealed = revealed + 1;
             INSERT INTO revealed_cells SELECT {team}, {problem}, revealed FROM contests"
        );
        run(db, step).await;
    }
    assert_eq!(board(View::Public).await.standings, board(View::Jury).await.standings);
}

#[test]
fn the_board_equals_a_naive_recomputation_after_any_judgings_rejudges_and_reveal_steps() {
    let folder = tempfile::tempdir().unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let db = runtime.block_on(Db::open(folder.path())).unwrap();
    let script =
        "INSERT INTO users (id, public_id, name, name_key, role, created_at) VALUES (1, '', '', '', 'learner', 0);
         INSERT INTO problems (id, slug, title, statement, editorial, published, created_at)
         VALUES (0, 'a', 'A', '', '', 0, 0), (1, 'b', 'B', '', '', 0, 0);
         INSERT INTO problem_versions (id, problem_id, number, spec, created_at) VALUES (1, 0, 1, '', 0)";
    runtime.block_on(run(&db, script.into()));
    let config = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..ProptestConfig::default()
    };
    let scorings = prop::sample::select(vec![Scoring::Icpc, Scoring::Ioi]);
    let outcome =
        TestRunner::new(config).run(&(scorings, prop::collection::vec(any_event(), 0..60)), |(scoring, events)| {
            runtime.block_on(check(&db, scoring, &events));
            Ok(())
        });
    outcome.unwrap();
    runtime.block_on(db.close());
}
