//! Names the mistake behind a program's wrong results. A wrong diagnosis is worse than none.

mod batches;
mod one_by_one;
mod source;

use self::source::Source;
use super::probe::{Confirmed, Prober};
use crate::judge::code::Code;
use crate::problem::oracle::Mistake;
use crate::problem::signature::Signature;

pub fn diagnose(
    prober: &mut Prober,
    failing: &Confirmed,
    code: &Code,
    signature: Option<&Signature>,
) -> anyhow::Result<Option<Mistake>> {
    if !prober.takes_batches() {
        return one_by_one::name(prober, failing);
    }
    let mut named = if prober.broke_down { None } else { batches::name(prober, &Source::new(code, signature))? };
    if named.is_none() {
        let others: Vec<_> = prober.observations.iter().filter(|seen| !seen.right).map(|seen| &seen.input).collect();
        if let Some((mistake, must_pass)) = prober.oracle.suspect(&failing.input, &others) {
            named = (prober.passes(&must_pass)? == Some(true)).then_some(mistake);
        }
    }
    Ok(named)
}
