//! From source to verdict through a real server: beside DMOJ's judge, and a wrong answer beside an accepted one.

use anyhow::ensure;
use serde_json::{Value, json};

use crate::dmoj::Dmoj;
use crate::measure::{Report, Timing, time_rounds};
use crate::support::{Api, Site, counterplay, run, wait_for};

const PROBLEM: &str = "coins-margin";
const FEW: usize = 50;
const MANY: usize = 150;
const VALUES_PER_TEST: i64 = 100;

struct Program {
    language: &'static str,
    executor: &'static str,
    comment: &'static str,
    source: &'static str,
    /// Narrows the sums to 32 bits, in a language that has such sums.
    overflow: Option<(&'static str, &'static str)>,
}

const PROGRAMS: [Program; 3] = [
    Program {
        language: "cpp",
        executor: "CPP17",
        comment: "//",
        source: include_str!("programs/margin.cpp"),
        overflow: Some(("long long", "int")),
    },
    Program {
        language: "java",
        executor: "JAVA",
        comment: "//",
        source: include_str!("programs/Margin.java"),
        overflow: Some(("long", "int")),
    },
    Program {
        language: "python",
        executor: "PY3",
        comment: "#",
        source: include_str!("programs/margin.py"),
        overflow: None,
    },
];

impl Program {
    /// Never the same text twice, so that no judge can reuse what it compiled.
    fn fresh(&self, source: &str) -> String {
        format!("{source}{} {}\n", self.comment, uuid::Uuid::new_v4())
    }
}

pub fn beside_dmoj(report: &mut Report) -> anyhow::Result<()> {
    let rows: Vec<_> = (0..MANY as i64).map(row).collect();
    let tests = rows.iter().map(|row| Ok((format!("1\n{VALUES_PER_TEST}\n{row}\n"), margin(row)?)));
    let mut dmoj = Dmoj::start(&tests.collect::<anyhow::Result<Vec<_>>>()?, &[FEW, MANY])?;
    let sites = [FEW, MANY].map(|count| site_with_tests(&rows[..count]));
    for program in &PROGRAMS {
        let Program { language, executor, source, .. } = *program;
        let dmoj_fault = dmoj.judge(executor, source, FEW).err();
        let [ours_few, ours_many, theirs_few, theirs_many] = time_rounds(|turn| {
            let source = program.fresh(source);
            let count = [FEW, MANY][turn % 2];
            if turn < 2 {
                let judged = submit(&sites[turn].1, language, &source, "accepted")?;
                ensure!(judged["code"]["tests"].as_array().map(Vec::len) == Some(count), "other tests ran: {judged}");
            } else if dmoj_fault.is_none() {
                dmoj.judge(executor, &source, count)?;
            }
            Ok(String::new())
        })?;
        let ours_each = each_further(&ours_few, &ours_many);
        let theirs_each = each_further(&theirs_few, &theirs_many);
        let labels = [format!("{language}, {FEW} tests / DMOJ"), format!("{language}, each further test / DMOJ")];
        match dmoj_fault {
            Some(fault) if language == "cpp" => return Err(fault),
            Some(fault) => {
                let few = ours_few.median;
                let each = ours_each.median;
                println!("  {language}: {FEW} tests {few:.1?}, each further test {each:.1?}. No baseline: {fault}");
            }
            None if language == "cpp" => {
                report.at_most(&labels[0], &ours_few, &theirs_few, 0.25);
                report.at_most(&labels[1], &ours_each, &theirs_each, 0.25);
            }
            None => {
                report.compare(&labels[0], &ours_few, &theirs_few);
                report.compare(&labels[1], &ours_each, &theirs_each);
            }
        }
    }
    Ok(())
}

pub fn wrong_answers(report: &mut Report) -> anyhow::Result<()> {
    let (_site, api) = start_site();
    for program in &PROGRAMS {
        let mistakes = [("wrong recurrence", Some(("max(", "min("))), ("32-bit sums", program.overflow)];
        for (mistake, (right, wrong)) in mistakes.into_iter().filter_map(|(name, edit)| Some((name, edit?))) {
            let turns =
                [(program.source.to_owned(), "accepted"), (program.source.replace(right, wrong), "wrong_answer")];
            let [accepted, explained] = time_rounds(|turn| {
                let (source, verdict) = &turns[turn];
                let judged = submit(&api, program.language, &program.fresh(source), verdict)?;
                ensure!(judged["counterexample"].is_null() == (turn == 0), "no counterexample: {judged}");
                Ok(String::new())
            })?;
            report.at_most(&format!("{}, {mistake} / accepted", program.language), &explained, &accepted, 2.0);
        }
    }
    Ok(())
}

fn row(test: i64) -> String {
    let value = |i: i64| ((test * VALUES_PER_TEST + i).pow(2) * 7_919 % 2_000_000_001 - 1_000_000_000).to_string();
    (0..VALUES_PER_TEST).map(value).collect::<Vec<_>>().join(" ")
}

fn margin(row: &str) -> anyhow::Result<String> {
    let solved: Value = serde_json::from_str(&run(counterplay().args(["solve", PROBLEM, "--json"]), row).success())?;
    Ok(format!("{}\n", solved["margin"]))
}

fn start_site() -> (Site, Api) {
    let site = Site::builder().args(&["--submissions-per-minute", "0"]).start();
    site.add_user("learner-1", "learner");
    let api = site.api("learner-1");
    (site, api)
}

/// Replaces the problem's tests as an instructor would.
fn site_with_tests(rows: &[String]) -> (Site, Api) {
    let (site, api) = start_site();
    let instructor = site.admin("instructor-1");
    let page = format!("/admin/problems/{PROBLEM}/tests");
    let shipped = instructor.get(&page).select("#tests [name=name]");
    // The new ones come first, since a published problem must always have a test.
    for row in rows {
        instructor.post(&page, &[("row", row)]).expect(303);
    }
    for name in shipped.iter().filter_map(|field| field.attr("value")) {
        instructor.post(&format!("{page}/remove"), &[("name", name)]).expect(303);
    }
    (site, api)
}

fn submit(api: &Api, language: &str, source: &str, verdict: &str) -> anyhow::Result<Value> {
    let body = json!({"problem": PROBLEM, "kind": "code", "language": language, "source": source});
    let path = format!("{}?wait=30", api.post("/submissions", body).expect(201).location());
    let read = || Some(api.get(&path).expect(200).json()).filter(|submission| !submission["verdict"].is_null());
    let submission = wait_for("the program is judged", read);
    ensure!(submission["verdict"] == verdict, "expected {verdict}: {submission}");
    Ok(submission)
}

fn each_further(few: &Timing, many: &Timing) -> Timing {
    Timing { median: many.median.saturating_sub(few.median) / (MANY - FEW) as u32, output: String::new() }
}
