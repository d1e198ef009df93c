//! `counterplay submit`: sends a source file to a server and waits for the verdict.

mod server;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::builder::BoolishValueParser;
use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use self::server::Server;
use super::judge::report;
use super::judge::source::Source;
use super::problem::printable;
use crate::judge::Report;
use crate::problem::{Checker, Spec, slug};
use crate::submission::SubmitTo;
use crate::web::PublicUrl;

const RETRIES: u32 = 15;
/// The server holds each for up to 20 s, and then the verdict is printed alone.
const WAITS_FOR_EXPLANATION: u32 = 3;
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = "COUNTERPLAY_TOKEN must hold an API token, which you make on your account page.")]
pub struct Args {
    /// The problem's slug: the last part of its address
    problem: String,
    #[command(flatten)]
    source: Source,
    /// The site's address, such as https://judge.example.edu
    #[arg(long, env = "COUNTERPLAY_SERVER", value_name = "URL")]
    server: PublicUrl,
    /// The assignment that the work is for, or `practice` [default: your open one in which it earns most]
    #[arg(long, env = "COUNTERPLAY_ASSIGNMENT", value_name = "ID")]
    assignment: Option<SubmitTo>,
    /// The contest that the work is for; it is refused, and not taken as practice, once your time is over
    #[arg(long, env = "COUNTERPLAY_CONTEST", value_name = "ID", conflicts_with = "assignment")]
    contest: Option<Uuid>,
    /// Print the submission as JSON
    #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (kind, language, source) = match args.source.recurrence()? {
        Some(source) => ("recurrence", None, source),
        None => args.source.read().map(|code| ("code", Some(code.language), code.source))?,
    };
    let site = args.server.as_str();
    let server = Server::new(site, &token(site)?);
    let assignment = args.assignment.map(|submit_to| submit_to.to_string());
    if args.contest.is_none() {
        describe_choices(&server, &args.problem, kind, assignment.as_deref())?;
    }
    let sent = server.post(
        "/submissions",
        &json!({
            "problem": args.problem,
            "assignment": assignment,
            "contest": args.contest,
            "kind": kind,
            "language": language,
            "source": source,
        }),
    )?;
    let id = Uuid::deserialize(&sent["id"]).context("the server's reply names no submission")?;
    let page = format!("{site}/submissions/{id}");
    eprintln!("Received {}: {page}", purpose(&sent));

    // Draws nothing unless standard error is a terminal.
    let spinner = ProgressBar::new_spinner().with_message("Waiting for the verdict");
    spinner.enable_steady_tick(Duration::from_millis(100));
    let judged = wait_for_verdict(&server, id).map(|judged| wait_for_explanation(&server, id, judged, &spinner));
    spinner.finish_and_clear();
    let judged = judged.with_context(|| format!("the submission is stored, and its verdict will be at {page}"))?;

    let report = Report::deserialize(&judged).context("cannot read the server's report")?;
    if report.explaining {
        eprintln!("The explanation is still to come, at {page}");
    }
    if args.json {
        return report::conclude(&judged.to_string(), report.verdict);
    }
    let shows_input = report.counterexample.is_some() || report.failing_input.is_some() || report.retest.is_some();
    let spec = shows_input.then(|| public_spec(&server, &judged)).flatten();
    let mut text = report::as_text(&spec.unwrap_or_default(), &report, &source)?;
    if let Some(reason) = judged["withheld"].as_str() {
        text = format!("{}\n\n{}", text.trim_end(), printable(reason));
    }
    report::conclude(&text, report.verdict)
}

/// Says where the work is about to go and what that costs, and how to send it elsewhere.
fn describe_choices(server: &Server, slug: &str, kind: &str, named: Option<&str>) -> anyhow::Result<()> {
    // What is no slug must not become part of an address. The submission itself is refused for it.
    if slug::check(slug).is_err() {
        return Ok(());
    }
    let problem = server.get(&format!("/problems/{slug}"))?;
    let of_kind = |list: &str| problem[list].as_array().into_iter().flatten().filter(|place| place["kind"] == kind);
    let chosen = named.or_else(|| of_kind("assignments").next()?["assignment"].as_str());
    for place in of_kind("assignment_choices") {
        let text = |field: &str| printable(place[field].as_str().unwrap_or_default());
        let line = if place["assignment"].as_str() == chosen {
            format!("Sending to “{}”. {}", text("title"), text("warning"))
        } else {
            format!("Also open: “{}”, with --assignment {}. {}", text("title"), text("assignment"), text("warning"))
        };
        eprintln!("{}", line.trim_end());
    }
    Ok(())
}

/// So that nobody takes practice for work that counts.
fn purpose(submission: &Value) -> &'static str {
    if !submission["contest"].is_null() {
        "for a contest"
    } else if !submission["assignment"].is_null() {
        "for an assignment"
    } else {
        "as practice"
    }
}

/// Never a flag, which other users of the machine could read in the list of processes.
fn token(site: &str) -> anyhow::Result<String> {
    let token = std::env::var("COUNTERPLAY_TOKEN").unwrap_or_default().trim().to_owned();
    ensure!(!token.is_empty(), "set COUNTERPLAY_TOKEN to an API token. Make one at {site}/account");
    ensure!(
        token.chars().all(|symbol| symbol.is_ascii_graphic()),
        "COUNTERPLAY_TOKEN holds a space or another character that no token has. Copy the token again"
    );
    Ok(token)
}

/// Outlasts a restart of the server, which keeps its queue.
fn wait_for_verdict(server: &Server, id: Uuid) -> anyhow::Result<Value> {
    let mut failures = 0;
    loop {
        match server.get(&format!("/submissions/{id}?wait=25")) {
            Ok(submission) if !submission["verdict"].is_null() => return Ok(submission),
            Ok(_) => failures = 0,
            Err(failure) if failure.may_pass() && failures < RETRIES => failures += 1,
            Err(failure) => return Err(failure.into()),
        }
        std::thread::sleep(RETRY_AFTER);
    }
}

/// The verdict is in hand, so a failure here loses only the explanation.
fn wait_for_explanation(server: &Server, id: Uuid, mut judged: Value, spinner: &ProgressBar) -> Value {
    spinner.set_message("Waiting for the explanation");
    for _ in 0..WAITS_FOR_EXPLANATION {
        if judged["explaining"] == true {
            judged = server.get(&format!("/submissions/{id}?wait=25")).unwrap_or(judged);
        }
    }
    judged
}

/// As much of it as it takes to show a failing input. A verdict is printed even if this fails.
fn public_spec(server: &Server, submission: &Value) -> Option<Spec> {
    let mut problem = server.get(&format!("/problems/{}", submission["problem"].as_str()?)).ok()?;
    let spec = json!({ "game": problem["game"].take(), "signature": problem["signature"].take() });
    let spec = serde_json::from_value(spec).ok()?;
    Some(match serde_json::from_value(problem["checker_flags"].take()).ok()? {
        Some(flags) => Spec { args_without_tests: Some((Vec::new(), flags)), ..spec },
        None => Spec { checker: Checker::Programs(Vec::new()), ..spec },
    })
}
