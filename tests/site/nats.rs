//! Judging by `counterplay worker`, through a real NATS server.

mod parties;

use std::fs;

use futures_util::StreamExt;
use serde_json::{Value, json};

use self::parties::{IN_TOUCH, MAX_PAYLOAD, Nats, PASSWORD};
use crate::code::{ALWAYS_TRUE, RIGHT, judged, submit};
use crate::crashes::{Dice, Load, rounds};
use crate::hacks::{allow_hacks, flawed, hack, solve};
use crate::rejudge::finished;
use crate::support::{Api, Class, PATIENCE, Site, counterplay, run, wait_until};
use crate::suspect_lines::{SLIP, search};
use crate::written_recurrences;

const TOOK: &str = "took a job";
/// Both end as a runtime error on the first test, which needs little explaining.
const QUICK: &str = "input()\nraise SystemExit(1)\n";
const SLOW: &str = "import time\ntime.sleep(0.5)\ninput()\nraise SystemExit(1)\n";

fn queue(api: &Api, language: &str, source: &str) -> String {
    submit(api, language, source).expect(201).location().to_owned()
}

#[track_caller]
fn assert_one_result_each(site: &Site, api: &Api, locations: &[String]) {
    for location in locations {
        assert_eq!(judged(api, location)["verdict"], "runtime_error");
    }
    assert_eq!(site.sql("SELECT count(*) FROM judgings"), [locations.len().to_string()]);
    assert_eq!(site.sql("SELECT count(*) FROM jobs"), ["0"]);
}

#[test]
fn a_job_waits_for_a_worker_with_its_language_and_holds_up_no_other() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let api = site.api("learner-1");
    let in_c = [RIGHT, RIGHT].map(|source| queue(&api, "c", source));
    let python = nats.worker("python");
    assert_eq!(judged(&api, &queue(&api, "python", QUICK))["verdict"], "runtime_error");
    assert_eq!((python.count(TOOK), &api.get(&in_c[0]).json()["verdict"]), (1, &Value::Null));
    assert!(submit(&api, "rust", "fn main() {}").expect(422).text.contains("Rust is not installed on any worker"));

    let _c = nats.worker("c");
    assert_eq!(in_c.map(|location| judged(&api, &location)["verdict"].clone()), ["accepted", "accepted"]);
    let offered = api.get("/problems/stone-game/languages").json();
    let offered: Vec<_> = offered["items"].as_array().unwrap().iter().map(|language| &language["id"]).collect();
    assert_eq!(offered, ["c", "python"]);
}

#[test]
fn a_suite_waits_for_the_worker_that_can_build_every_wrong_solution() {
    let nats = Nats::start();
    let site = Site::builder().args(&["--nats", &nats.url(), "--worker-timeout", "3"]).start();
    let wrong = [
        ("submissions/wrong_answer/last.py", "print(input().split()[-1])"),
        ("submissions/wrong_answer/two.c", "#include <stdio.h>\nint main() { puts(\"2\"); }"),
    ];
    crate::general::import_largest(&site, &wrong);
    let mut both = nats.worker("c,python");
    let python = nats.worker("python");
    both.kill();
    wait_until("the worker is missed", || site.log().contains("a silent worker is given up for dead"));

    let api = site.api("learner-1");
    let sent = crate::suites::submit(&api, "largest", &[("2 1", "2")]).expect(201).location().to_owned();
    wait_until("the suite waits", || site.log().contains("a job waits for a worker that has its languages"));
    both.revive(IN_TOUCH);
    assert_eq!((&judged(&api, &sent)["score"], python.count(TOOK)), (&json!(50), 0));
}

#[test]
fn a_worker_explains_only_once_no_verdict_waits() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let api = site.api("learner-1");
    let locations = [ALWAYS_TRUE; 3].map(|source| queue(&api, "python", source));
    let worker = nats.worker("python");
    for location in locations {
        assert_eq!(judged(&api, &location)["diagnosis"]["id"], "always-true");
    }
    let log = worker.log();
    let taken: Vec<_> = log.lines().filter(|line| line.contains("took a")).map(|line| line.contains(TOOK)).collect();
    assert_eq!(taken, [true, true, true, false, false, false]);
}

#[test]
fn files_tasks_and_results_larger_than_a_message_arrive_whole_and_files_are_fetched_once() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let numbers: Vec<_> = (0..MAX_PAYLOAD).map(|number| number.to_string()).collect();
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 5}\n".to_owned()),
        ("statement/problem.en.md", "Print the sum.".into()),
        ("data/sample/1.in", "1 2\n".into()),
        ("data/sample/1.ans", "3\n".into()),
        ("data/secret/1.in", numbers.join(" ") + "\n"),
        ("data/secret/1.ans", format!("{}\n", (0..MAX_PAYLOAD).sum::<usize>())),
        ("input_validators/validate.py", "raise SystemExit(42)".into()),
        ("submissions/accepted/sum.py", "print(sum(map(int, input().split())))".into()),
    ] {
        let path = folder.path().join("sum").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    site.command(&["problem", "import", folder.path().join("sum").to_str().unwrap(), "--publish"]).success();
    let worker = nats.worker("python");
    let api = site.api("learner-1");
    let source = format!("# {}\nprint(sum(map(int, input().split())))", "x".repeat(3 * MAX_PAYLOAD));
    let fetched = [(); 2].map(|()| {
        let body = json!({"problem": "sum", "kind": "code", "language": "python", "source": source});
        assert_eq!(judged(&api, api.post("/submissions", body).expect(201).location())["verdict"], "accepted");
        worker.count("fetched a file")
    });
    assert!(fetched[0] > 0 && fetched[1] == fetched[0], "{fetched:?}");

    // JSON takes six bytes for each of these characters.
    let noisy = "import sys\nprint('\\1' * 9000)\nprint('\\1' * 9000, file=sys.stderr)";
    let trial = api.post("/problems/sum/trials", json!({"language": "python", "source": noisy, "input": "20 22"}));
    let report = api.get(&format!("{}?wait=100", trial.expect(201).location())).json()["report"].clone();
    assert_eq!((&report["verdict"], &report["expected"]), (&json!("wrong_answer"), &json!("42")));
    assert!(report.to_string().len() > MAX_PAYLOAD);
}

#[test]
fn a_worker_fetches_a_damaged_file_again_and_reports_one_that_the_server_has_lost() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    crate::general::import_largest(&site, &[]);
    let worker = nats.worker("python");
    let api = site.api("learner-1");
    let body =
        json!({"problem": "largest", "kind": "code", "language": "python", "source": "print(input().split()[-1])"});
    let send = || api.post("/submissions", body.clone()).expect(201).location().to_owned();
    assert_eq!(judged(&api, &send())["verdict"], "accepted");

    let answer = crate::faults::stored(&site, "2\n");
    fs::write(worker.cache().join("files").join(answer.file_name().unwrap()), "1\n").unwrap();
    fs::write(&answer, "").unwrap();
    let sent = send();
    assert_eq!(judged(&api, &sent)["verdict"], "judge_error");
    let admin = site.admin("admin-1");
    assert!(admin.get("/admin/status").text_of("#faults").contains("is damaged"));
    fs::write(&answer, "2\n").unwrap();
    admin.post("/admin/status/retry", &[]).expect(303);
    wait_until("it is judged again", || judged(&api, &sent)["verdict"] == "accepted");
}

#[test]
fn a_worker_judges_a_hack_and_the_rejudge_with_its_case() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let worker = nats.worker("c");
    let class = Class::new(site.admin("admin-1"), "UTC");
    let author = class.learner(&site, "learner-1");
    let hacker = class.learner(&site, "learner-2");
    allow_hacks(&class);
    let hacked = solve(&author, "stone-game", "c", &flawed());
    solve(&hacker, "stone-game", "c", RIGHT);

    let (successful, page) = hack(&hacker, &class.path(&format!("/hacks/{hacked}")), "5 3 713 713 9 1");
    assert_eq!(page.text_of("h1"), "Successful");
    assert_eq!(author.get(&successful).text_of("#counterexample pre"), "[713, 713]");

    let staff = &class.instructor;
    staff.post(&format!("{successful}/test"), &[]).expect(303);
    let rejudge = staff.post("/admin/rejudges", &[("submission", &hacked)]).expect(303);
    finished(staff, rejudge.location());
    staff.post(&format!("{}/apply", rejudge.location()), &[]).expect(303);
    assert_eq!(author.get(&format!("/submissions/{hacked}")).text_of("h1"), "Wrong answer");
    assert_eq!(worker.count(TOOK), 4);
}

#[test]
fn any_worker_judges_a_recurrence() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let worker = nats.worker("c");
    let result = written_recurrences::judged(&site.api("learner-1"), "house-robber", written_recurrences::ROBBER);
    assert_eq!((&result["verdict"], worker.count(TOOK)), (&json!("accepted"), 1));
}

#[test]
fn a_job_delivered_twice_is_done_once() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let api = site.api("learner-1");
    let workers = [nats.worker("python"), nats.worker("python")];
    let first = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let options = async_nats::ConnectOptions::with_user_and_password("judge".into(), PASSWORD.into());
        let client = options.connect(&nats.address).await.unwrap();
        let mut offers = client.subscribe("counterplay.jobs.python").await.unwrap();
        // Its reply shows that NATS has the subscription.
        client.request("$JS.API.INFO", "".into()).await.unwrap();
        let jetstream = async_nats::jetstream::new(client);
        let first = tokio::task::block_in_place(|| queue(&api, "python", SLOW));
        let offer = tokio::time::timeout(PATIENCE, offers.next()).await.unwrap().unwrap();
        jetstream.publish(offer.subject, offer.payload).await.unwrap().await.unwrap();
        first
    });
    assert_one_result_each(&site, &api, &[first, queue(&api, "python", QUICK)]);
    let count = |words| workers.iter().map(|worker| worker.count(words)).sum::<usize>();
    assert_eq!((count(TOOK), count("an offer is dropped")), (2, 1));
}

#[test]
fn the_late_result_of_a_worker_given_up_for_dead_is_turned_down() {
    let nats = Nats::start();
    let site = nats.site(&["--worker-timeout", "2"]);
    let api = site.api("learner-1");
    let frozen = nats.worker("python");
    let locations = [queue(&api, "python", SLOW)];
    let learner = site.sign_in("learner-1");
    let page = locations[0].trim_start_matches("/api/v1");
    wait_until("the worker's progress shows", || learner.get(page).text_of("#stage") != "Waiting in the queue");
    frozen.signal("STOP");
    let _other = nats.worker("python");
    assert_one_result_each(&site, &api, &locations);
    frozen.signal("CONT");
    frozen.wait_for("the job is no longer open", 1);
    assert_one_result_each(&site, &api, &locations);
}

#[test]
fn restarts_of_nats_of_the_server_and_of_a_worker_leave_one_result_each() {
    let mut nats = Nats::start();
    // So long that no job here is saved by the timeout.
    let mut site = nats.site(&["--worker-timeout", "3600"]);
    let api = site.api("learner-1");
    let worker = nats.worker("python");
    let mut locations = vec![queue(&api, "python", SLOW)];
    worker.wait_for(TOOK, 1);
    nats.server.kill();
    site.kill();
    site.restart();
    locations.push(queue(&api, "python", QUICK));
    nats.server.revive(Nats::READY);
    assert_one_result_each(&site, &api, &locations);

    let taken = worker.count(TOOK);
    locations.push(queue(&api, "python", SLOW));
    worker.wait_for(TOOK, taken + 1);
    nats.server.kill();
    nats.server.revive(Nats::READY);
    assert_one_result_each(&site, &api, &locations);
    assert_eq!(worker.count(TOOK), taken + 1, "a restart of NATS alone repeats no work");

    locations.push(queue(&api, "python", SLOW));
    worker.wait_for(TOOK, taken + 2);
    worker.signal("TERM");
    let _next = nats.worker("python");
    assert_one_result_each(&site, &api, &locations);
}

#[test]
fn a_job_travels_over_tls_with_a_token() {
    let nats = Nats::start_with_tls();
    let site = nats.site(&[]);
    let api = site.api("learner-1");
    let _worker = nats.worker("python");
    assert_one_result_each(&site, &api, &[queue(&api, "python", QUICK)]);
}

#[test]
fn wrong_credentials_are_refused_and_no_secret_is_printed() {
    let nats = Nats::start();
    let mut site = nats.site(&["--log", "debug"]);
    site.stop();
    for secret in ["judge:s3cret-but-wrong@", "s3cret-token@", ""] {
        let url = format!("nats://{secret}{}", nats.address);
        let worker = run(counterplay().args(["worker", "--languages", "python", "--log", "debug", "--nats", &url]), "");
        for said in [worker.failure(), site.command(&["serve", "--listen", "127.0.0.1:0", "--nats", &url]).failure()] {
            assert!(said.contains("refused the credentials") && !said.contains("s3cret"), "{said}");
        }
    }
    let help = run(counterplay().args(["worker", "--help"]).env("COUNTERPLAY_NATS", nats.url()), "").success();
    assert!(!help.contains("s3cret") && !site.log().contains("s3cret"));
}

#[test]
fn every_acknowledged_submission_outlives_crashes_of_three_workers_nats_and_the_server() {
    let mut nats = Nats::start();
    let mut site = nats.site(&["--worker-timeout", "3"]);
    let mut workers = [(); 3].map(|()| nats.worker("python"));
    let mut load = Load::new(&site);
    let mut dice = Dice::seeded();
    for round in 0..rounds(5) as usize {
        load.during(|| {
            dice.pause(800);
            match round % 5 {
                3 => {
                    nats.server.kill();
                    dice.pause(300);
                    nats.server.revive(Nats::READY);
                }
                4 => site.kill(),
                turn => {
                    let traces = workers[turn].traces();
                    workers[turn].kill();
                    let traces = traces.with_folders_now();
                    workers[turn].revive(IN_TOUCH);
                    traces.assert_gone();
                }
            }
        });
        if round % 5 == 4 {
            site.restart();
        }
    }
    load.assert_each_judged_once(&site);
}

#[test]
fn suspect_lines_come_from_a_worker_that_searches_and_its_one_slot_stays_free() {
    let nats = Nats::start();
    let site = nats.site(&[]);
    let mut plain = nats.worker("python");
    let _searching = nats.worker_with("python", &["--repair-seconds", "60"]);
    let api = site.api("learner-3");
    let location = queue(&api, "python", SLIP);
    assert_eq!(search::complete(&api, &location)["suspect"]["lines"], json!([7]));
    assert_eq!(crate::stepper::traced(&api, &location).expect(200).json()["output"], "true\n");
    assert_eq!(plain.count("took a side job"), 0);
    plain.kill();
    search::assert_nothing_waits_for_a_search(&site);
}
