//! How much one user may store. The database keeps the count, in triggers.

use crate::db::Db;
use crate::error::{Error, Result};

/// Larger work may fill only a quarter of the room, so that a few huge suites cost nobody their assignments.
const USUAL_BYTES: i64 = 64 << 10;

/// Refuses work of this size if its sender has no room left. A `limit_mib` of 0 lifts the limit.
pub(super) async fn require_room(db: &Db, user_id: i64, bytes: usize, limit_mib: u32) -> Result<()> {
    if limit_mib == 0 {
        return Ok(());
    }
    let stored = sqlx::query_scalar!("SELECT stored_bytes FROM users WHERE id = ?", user_id);
    let stored = stored.fetch_one(db.read()).await?;
    let limit = i64::from(limit_mib) << 20;
    let largest = (limit / 4 - stored).max(USUAL_BYTES.min(limit - stored)).max(0);
    if bytes as i64 <= largest {
        return Ok(());
    }
    let what_fits = match largest {
        0 => "nothing more fits".to_owned(),
        _ => format!("the largest piece of work that still fits is {}", size(largest)),
    };
    let why = if stored + bytes as i64 <= limit {
        format!(" Work of more than {} is taken only within the first quarter of your room.", size(USUAL_BYTES))
    } else {
        String::new()
    };
    Err(Error::TooLarge(format!(
        "This was not taken: your programs, recurrences, test suites and hacks use {} of your {limit_mib} MiB on this site, and \
         {what_fits}.{why} Your earlier work is kept. The site's admin can raise the limit.",
        size(stored)
    )))
}

/// Rounded down, so that work of the size that is said to fit does fit.
fn size(bytes: i64) -> String {
    match bytes {
        ..1024 => format!("{bytes} bytes"),
        1024..1_048_576 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", ((bytes * 10) >> 20) as f64 / 10.0),
    }
}
