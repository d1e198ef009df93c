//! A large contest's scoreboard beside a statement page, and one update on its way to many open scoreboards.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use serde_json::json;

use crate::load::{session_cookie, time_per_request};
use crate::measure::Report;
use crate::site::{NEW_ID, numbers, seed};
use crate::support::{Contest, Site};

const CONTESTANTS: usize = 2_000;
const SUBMISSIONS: usize = 50_000;
const PROBLEMS: usize = 10;
const STREAMS: usize = 1_000;
/// At least half the rate.
const MOST_TIMES: f64 = 2.0;
const PATIENCE: Duration = Duration::from_secs(60);
/// Enough for whatever a stream sends on opening to have arrived.
const SETTLING: Duration = Duration::from_secs(3);
const READER: &str = "reader-1";

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let (site, contest, slug) = large_contest()?;
    let cookie = session_cookie(&site, READER)?;
    let [board, statement] = time_per_request(&site, &cookie, [&contest.path("/scoreboard"), "/problems/stone-game"])?;
    let is_whole = board.output.contains(&format!("Page 1 of {}", CONTESTANTS / 50));
    let own_row = format!("<th scope=\"row\">{READER} ");
    ensure!(is_whole && board.output.contains("Solved\">") && board.output.contains(&own_row), "the board is wrong");
    report.at_most("time per request, scoreboard / statement", &board, &statement, MOST_TIMES);

    let mut streams = (0..STREAMS).map(|_| open(&site, &contest, &cookie)).collect::<anyhow::Result<Vec<_>>>()?;
    std::thread::sleep(SETTLING);
    streams.iter_mut().try_for_each(drain)?;
    let api = site.api(READER);
    let code = json!({"problem": slug, "kind": "code", "language": "python", "source": "print('true')"});
    let start = Instant::now();
    api.post("/submissions", code).expect(201);
    for (index, stream) in streams.iter_mut().enumerate() {
        await_board(stream, start).with_context(|| format!("only {index} of {STREAMS} scoreboards saw the update"))?;
    }
    println!("  all {STREAMS} open scoreboards saw an update within {:.1?}", start.elapsed());
    Ok(())
}

/// Running, with a reader who has sent nothing and so is on the last page. Also gives one problem's slug.
fn large_contest() -> anyhow::Result<(Site, Contest, String)> {
    let mut site = Site::start();
    let contest = Contest::new(site.instructor("juror-1"), &[("starts_at", "2099-01-01T10:00"), ("minutes", "300")]);
    let add_copy = |number| {
        contest.juror.post("/admin/problems/stone-game/copy", &[]).expect(303);
        contest.add_problem(&if number == 1 {
            "stone-game-copy".to_owned()
        } else {
            format!("stone-game-copy-{number}")
        })
    };
    let slugs: Vec<_> = (1..=PROBLEMS).map(add_copy).collect();
    contest.contestant(&site, READER);
    let others = CONTESTANTS - 1;
    let learners = numbers(others);
    let sent = numbers(SUBMISSIONS);
    let script = format!(
        r#"UPDATE contests SET starts_at = (unixepoch() - 4 * 3600) * 1000, ends_at = (unixepoch() + 3600) * 1000;

           INSERT INTO users (id, public_id, name, name_key, role, created_at)
           SELECT 100 + number, {NEW_ID}, 'learner-' || number, 'learner-' || number, 'learner', 0 FROM {learners};
           INSERT INTO teams (id, public_id, contest_id, name, created_at)
           SELECT u.id, {NEW_ID}, c.id, u.name, 0 FROM users u, contests c WHERE u.id > 100;
           INSERT INTO team_members SELECT id, contest_id, id FROM teams WHERE id > 100;

           INSERT INTO submissions (public_id, user_id, team_id, problem_id, kind, language, created_at, work)
           SELECT {NEW_ID}, 101 + number % {others}, 101 + number % {others},
                  (SELECT min(problem_id) FROM contest_problems) + abs(random() % {PROBLEMS}), 'code', 'python',
                  (SELECT starts_at FROM contests) + number * (4 * 3600000 / {SUBMISSIONS}),
                  json_object('kind', 'code', 'language', 'python', 'source', hex(randomblob(500)))
           FROM {sent};

           INSERT INTO judgings (submission_id, version_id, current, verdict, score, created_at, report)
           SELECT id, version_id, 1, verdict, score, created_at, json_object('verdict', verdict, 'score', score)
           FROM (SELECT id, created_at, iif(id % 3 = 0, 'accepted', 'wrong_answer') AS verdict,
                        100 * (id % 3 = 0) AS score,
                        (SELECT max(id) FROM problem_versions WHERE problem_id = s.problem_id) AS version_id
                 FROM submissions s)"#
    );
    seed(&mut site, &script)?;
    Ok((site, contest, slugs[0].clone()))
}

type Stream = BufReader<TcpStream>;

fn open(site: &Site, contest: &Contest, cookie: &str) -> anyhow::Result<Stream> {
    let origin = site.url("");
    let host = origin.trim_start_matches("http://");
    let path = contest.path("/events");
    let mut socket = TcpStream::connect(host).context("cannot open another stream. Is `ulimit -n` above 2048?")?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.write_all(format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nCookie: {cookie}\r\n\r\n").as_bytes())?;
    let mut stream = BufReader::new(socket);
    let mut status = String::new();
    stream.read_line(&mut status)?;
    ensure!(status.contains(" 200 "), "a stream was refused: {status}");
    Ok(stream)
}

/// Drops what has arrived so far, so that only a later event counts.
fn drain(stream: &mut Stream) -> anyhow::Result<()> {
    stream.get_ref().set_nonblocking(true)?;
    match std::io::copy(stream, &mut Vec::new()) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(stream.get_ref().set_nonblocking(false)?),
        ending => bail!("a stream ended early: {ending:?}"),
    }
}

fn await_board(stream: &mut Stream, start: Instant) -> anyhow::Result<()> {
    for line in stream.lines() {
        if line? == "event: board" {
            return Ok(());
        }
        ensure!(start.elapsed() < PATIENCE, "nothing came in {PATIENCE:?}");
    }
    bail!("the stream ended")
}
