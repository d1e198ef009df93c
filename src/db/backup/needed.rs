//! Finds which stored files are lost, of those without which a problem cannot be judged or shown.

use std::path::Path;

use anyhow::bail;

use crate::db::format::read_only;
use crate::db::{FileId, named};

const NAMED_IN_A_REFUSAL: usize = 5;

/// What to do about a file that is needed, but is missing or damaged.
#[derive(Clone, Copy, PartialEq)]
pub enum IfLost {
    Refuse,
    GoOn,
}

/// Describes each needed file that `is_there` does not find.
pub(super) async fn lost_files(
    database: &Path,
    if_lost: IfLost,
    is_there: impl Fn(&FileId) -> bool,
) -> anyhow::Result<Vec<String>> {
    let needed = read_only(database, async |connection| named::files(connection).await).await??;
    let lost: Vec<_> = needed
        .into_iter()
        .filter(|(id, _)| !FileId::try_from(id.clone()).is_ok_and(|id| is_there(&id)))
        .map(|(id, slugs)| format!("files/{} of {}", id.escape_debug(), slugs.replace(',', ", ").escape_debug()))
        .collect();
    if if_lost == IfLost::Refuse && !lost.is_empty() {
        bail!(
            "stored files are missing or damaged ({}):\n  {}\nCopy each from another backup, or import its problem again. \
             To go on without them, add --allow-missing-files",
            lost.len(),
            lost[..lost.len().min(NAMED_IN_A_REFUSAL)].join("\n  ")
        );
    }
    Ok(lost)
}
