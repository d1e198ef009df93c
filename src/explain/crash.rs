//! The line on which a program goes wrong, from a run with checks on.

use std::io::{Read, Seek};

use super::search::Found;
use crate::judge::code::Grader;
use crate::judge::code::checked::Checked;
use crate::judge::{Exchange, Speaker, Verdict};
use crate::language::{Crash, CrashKind};
use crate::problem::Test;
use crate::problem::oracle::Input;
use crate::sandbox::input_file;

/// With nothing larger in it, an input gives no honest method much to do.
const TINY: usize = 12;
const TINY_BYTES: usize = 40;

/// Whether a program that passes a limit on this input is stuck, and not merely slow. A minimal input is one step from
/// a quick run.
pub fn never_ends(found: &Found) -> bool {
    passes_a_limit(found.confirmed.verdict) && (found.is_minimal || is_tiny(&found.confirmed.input))
}

fn is_tiny(input: &Input) -> bool {
    input.size() <= TINY && input.text().len() <= TINY_BYTES && input.largest_number() <= TINY as f64
}

pub fn passes_a_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
}

/// On an input that is shown.
pub fn on_input(checked: &mut Checked, found: &Found) -> anyhow::Result<Option<Crash>> {
    let input = || input_file(&*found.confirmed.input.text());
    let looping = |checked: &mut Checked| if never_ends(found) { checked.endless_loop(&input()?) } else { Ok(None) };
    Ok(match found.confirmed.verdict {
        Verdict::TimeLimit | Verdict::OutputLimit => looping(checked)?,
        Verdict::MemoryLimit => {
            checked.fault(&input()?, true)?.map_or_else(|| looping(checked), |crash| Ok(Some(crash)))?
        }
        _ => checked.fault(&input()?, true)?,
    })
}

/// A hidden test gives the kind and the line, and nothing else.
pub fn on_test(checked: &mut Checked, grader: &Grader, test: &Test) -> anyhow::Result<Option<Crash>> {
    let mut input = grader.input_of(test)?;
    input.rewind()?;
    Ok(checked.fault(&input, test.sample)?.map(|crash| Crash { on_test: true, ..crash }))
}

/// For a program whose failing input shows another fault. On a larger test it may have been merely slow.
pub fn loop_on_test(checked: &mut Checked, grader: &Grader, test: &Test) -> anyhow::Result<Option<Crash>> {
    let mut input = grader.input_of(test)?;
    let mut start = Vec::new();
    input.rewind()?;
    (&input).take(TINY_BYTES as u64 + 1).read_to_end(&mut start)?;
    if !is_tiny(&Input::Text(String::from_utf8_lossy(&start).into())) {
        return Ok(None);
    }
    Ok(checked.endless_loop(&input)?.map(|crash| Crash { values: Vec::new(), on_test: true, ..crash }))
}

/// The judge's side of an exchange is played again. A program that then reads past its end has gone another way.
pub fn in_exchange(checked: &mut Checked, exchange: &Exchange) -> anyhow::Result<Option<Crash>> {
    let heard = || exchange.lines.iter().filter(|line| line.from == Speaker::Judge);
    if exchange.lines.iter().any(|line| line.skipped > 0) || heard().any(|line| line.text.contains('…')) {
        return Ok(None);
    }
    let input = input_file(heard().map(|line| line.text.as_str()).collect::<String>())?;
    let crash = checked.fault(&input, true)?.filter(|crash| crash.kind != CrashKind::EndOfInput);
    Ok(crash.map(|crash| Crash { on_test: true, ..crash }))
}
