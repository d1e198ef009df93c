//! Refusing a form that was opened before someone else's change. It carries a fingerprint of what it showed.

use std::fmt::Debug;

use serde::Serialize;

use crate::account::secret;
use crate::error::{Error, Result};

const FINGERPRINT_CHARACTERS: usize = 16;

pub fn fingerprint(shown: &impl Debug) -> String {
    secret::digest(&format!("{shown:?}")).chars().take(FINGERPRINT_CHARACTERS).collect()
}

/// `seen` holds the fingerprints that the form carried, with spaces between. A post with none is never stale.
pub fn is_stale(seen: &str, stored: &impl Debug) -> bool {
    let stored = fingerprint(stored);
    !seen.is_empty() && !seen.split(' ').any(|shown| shown == stored)
}

/// Read `stored` while no one else can write. `what` starts a sentence.
pub fn check(seen: &str, stored: &impl Debug, what: &str) -> Result<()> {
    if is_stale(seen, stored) {
        return Err(Error::Conflict(format!(
            "{what} was changed while you were editing it. Save again to replace that change with yours."
        )));
    }
    Ok(())
}

/// As [`check`], for a form of text fields whose page shows only what was typed. The refusal says what is stored instead.
pub fn check_fields<T: Debug + Serialize>(seen: &str, stored: &T, typed: &T, what: &str) -> Result<()> {
    let Err(refusal) = check(seen, stored, what) else { return Ok(()) };
    let typed = serde_json::to_value(typed)?;
    let stored = serde_json::to_value(stored)?;
    let differing = stored.as_object().into_iter().flatten().filter(|(name, value)| typed[name] != **value);
    let lines = differing.map(|(name, value)| match value.as_str().unwrap_or_default() {
        "" => format!("\nThe saved {} is empty.", name.replace('_', " ")),
        text => format!("\nThe saved {} is “{text}”.", name.replace('_', " ")),
    });
    Err(Error::Conflict(format!("{refusal} First copy over what should stay.{}", lines.collect::<String>())))
}
