//! `counterplay solve`: one row, by a problem's game, free of its constraints; or one call, by its recurrence.

mod recurrence;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::builder::BoolishValueParser;
use serde::Serialize;

use super::problem::print;
use crate::game::solver::{Solution, Solver};
use crate::game::{Move, Rules, Winner, reader};
use crate::problem::builtin;
use crate::text::{self, grouped};

/// Room for the longest row of the longest values.
const MAX_INPUT_GIB: u64 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem, such as stone-game or house-robber, or the path of a package with a recurrence
    problem: String,
    /// A file that holds the row or the function's arguments, such as [1, 2, 4]; standard input if left out or -
    file: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, env = "COUNTERPLAY_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// Use this reference solver instead of the fastest
    #[arg(long, env = "COUNTERPLAY_SOLVER")]
    solver: Option<Solver>,
    /// Solve nothing, and print the problem's recurrence as a solution in Python
    #[arg(long, env = "COUNTERPLAY_PYTHON", value_parser = BoolishValueParser::new())]
    python: bool,
    /// With --python, print its named mistake of this number instead, counted from 1
    #[arg(long, env = "COUNTERPLAY_MISTAKE", value_name = "N", requires = "python")]
    mistake: Option<usize>,
    /// With --python, remember no cell: the plain recursion
    #[arg(long, env = "COUNTERPLAY_NO_MEMO", value_parser = BoolishValueParser::new(), requires = "python")]
    no_memo: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.python {
        ensure!(args.file.is_none(), "--python reads no input");
        let opened = super::judge::open(&args.problem)?;
        let solver = opened.package.problem.spec.recurrence_solver();
        let solver = solver.with_context(|| format!("{} has no recurrence to print as Python", args.problem))?;
        return print(recurrence::python(solver, args.mistake, !args.no_memo)?.trim_end(), "program");
    }
    let is_known = builtin::find(&args.problem).is_some() || Path::new(&args.problem).exists();
    let opened = is_known.then(|| super::judge::open(&args.problem)).transpose()?;
    if let Some(solver) = opened.as_ref().and_then(|opened| opened.package.problem.spec.recurrence_solver()) {
        ensure!(args.solver.is_none(), "--solver is only for games");
        let mut bytes = Vec::new();
        match args.file.filter(|path| path != Path::new("-")) {
            Some(path) => bytes = std::fs::read(&path).with_context(|| path.display().to_string())?,
            None => drop(io::stdin().read_to_end(&mut bytes)?),
        }
        return print(&recurrence::solved(solver, &text::decode(&bytes)?, args.json)?, "result");
    }
    let rules = rules_of(&args.problem)?;
    let solver = args.solver.unwrap_or_else(|| Solver::fastest(rules));
    if !solver.suits(rules) {
        let suitable: Vec<_> = Solver::suitable(rules).map(|other| other.to_string()).collect();
        bail!("the {solver} solver cannot play {}. Choose from: {}", args.problem, suitable.join(", "));
    }
    let row = match args.file.filter(|path| path != Path::new("-")) {
        Some(path) => row_in_file(&path, solver).with_context(|| path.display().to_string())?,
        None => row_in_standard_input(solver)?,
    };
    ensure!(
        row.len() <= solver.max_len(),
        "the row has {} values, but the {solver} solver takes at most {}",
        grouped(row.len() as i128),
        grouped(solver.max_len() as i128)
    );
    let solution = solver.solve(rules, &row);
    print(&if args.json { as_json(&solution)? } else { as_text(&solution) }, "result")
}

fn rules_of(slug: &str) -> anyhow::Result<&'static Rules> {
    let task = builtin::find(slug).and_then(|problem| problem.spec.row_game().ok());
    task.map(|task| &task.rules).with_context(|| {
        let games = builtin::all().filter(|problem| problem.spec.row_game().is_ok());
        let slugs: Vec<_> = games.map(|problem| problem.slug.as_str()).collect();
        format!("there is no built-in game called {slug:?}. Choose from: {}", slugs.join(", "))
    })
}

fn row_in_file(path: &Path, solver: Solver) -> anyhow::Result<Vec<i64>> {
    let file = File::open(path).context("cannot open the file")?;
    let size = file.metadata()?.len();
    row_in(file, size, solver)
}

fn row_in_standard_input(solver: Solver) -> anyhow::Result<Vec<i64>> {
    if io::stdin().is_terminal() {
        eprintln!("Type a row such as [1, 2, 4], then Enter and Ctrl-D.");
    }
    row_in(io::stdin().lock(), 0, solver)
}

/// `known_size` is 0 for a pipe, whose size shows only by reading it.
fn row_in(mut input: impl Read, known_size: u64, solver: Solver) -> anyhow::Result<Vec<i64>> {
    const MAX_BYTES: u64 = MAX_INPUT_GIB << 30;
    let check_size = |size| {
        ensure!(size <= MAX_BYTES, "the input is larger than the limit of {MAX_INPUT_GIB} GiB");
        Ok(())
    };
    check_size(known_size)?;
    // Read in doubling stages, so that a row far past the limit is refused before it fills the memory.
    let max_len = solver.max_len().min(reader::MAX_VALUES);
    let mut bytes = Vec::new();
    let mut stage_end = (2 * max_len as u64).next_power_of_two().max(1 << 20);
    loop {
        let wanted = stage_end.min(MAX_BYTES + 1) - bytes.len() as u64;
        bytes.try_reserve_exact(wanted.min(known_size) as usize).context("cannot read the input")?;
        let read = input.by_ref().take(wanted).read_to_end(&mut bytes).context("cannot read the input")?;
        check_size(bytes.len() as u64)?;
        if (read as u64) < wanted {
            return Ok(reader::read_row(&text::decode(&bytes)?)?);
        }
        ensure!(
            !surely_has_more_values(&bytes, max_len),
            "the row has too many values: the {solver} solver takes at most {}",
            grouped(max_len as i128)
        );
        stage_end *= 2;
    }
}

/// Counts the numbers that follow a plain separator, which is far cheaper than reading them.
fn surely_has_more_values(start: &[u8], max_len: usize) -> bool {
    // A label such as `Row 1:` may hold a few numbers that are not values, and a comment any number of them.
    const IN_LABELS: usize = 1000;
    let mut numbers = 0;
    let mut after_separator = true;
    for &byte in start {
        match byte {
            b'#' | b'/' => return false,
            b'-' => {}
            b' ' | b',' | b';' | b'\t' | b'\n' | b'\r' => after_separator = true,
            b'0'..=b'9' if after_separator => (numbers, after_separator) = (numbers + 1, false),
            _ => after_separator = false,
        }
    }
    numbers > max_len + IN_LABELS
}

/// Written straight from a struct, because `serde_json::Value` cannot hold a number past 64 bits.
fn as_json(solution: &Solution) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Report<'a> {
        first_wins: bool,
        #[serde(flatten)]
        solution: &'a Solution,
    }
    serde_json::to_string(&Report { first_wins: solution.first_wins(), solution })
}

fn as_text(solution: &Solution) -> String {
    let Solution { margin, first_total, second_total, best_moves } = solution;
    let result = match Winner::of(*margin) {
        Winner::First => "The first player wins.",
        Winner::Second => "The second player wins.",
        Winner::Tie => "A tie: the first player does not win.",
    };
    let moves: Vec<_> = best_moves.iter().map(|Move { end, count }| format!("take {count} from the {end}")).collect();
    let moves = if moves.is_empty() { "none".to_owned() } else { moves.join(", or ") };
    format!(
        "{result}\nMargin: {margin}\nTotals: {first_total} for the first player, {second_total} for the second\n\
         Best first move: {moves}"
    )
}
