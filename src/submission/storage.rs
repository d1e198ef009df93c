//! How much one user may store. The database keeps the count, in triggers.

use crate::db::Db;
use crate::error::{Error, Result};

/// Larger work may fill only a quarter of the room, so that a few huge suites cost nobody their assignments.
const USUAL_BYTES: usize = 64 << 10;

/// Refuses work of this size if its sender has no room left. A `limit_mib` of 0 lifts the limit.
pub async fn require_room(db: &Db, user_id: i64, bytes: usize, limit_mib: u32) -> Result<()> {
    if limit_mib == 0 {
        return Ok(());
    }
    let stored = sqlx::query_scalar!("SELECT stored_bytes FROM users WHERE id = ?", user_id);
    let wanted = stored.fetch_one(db.read()).await? + bytes as i64;
    let limit = i64::from(limit_mib) << 20;
    if bytes > USUAL_BYTES && wanted > limit / 4 {
        return Err(Error::TooLarge(format!(
            "This was not taken: work of more than {} KiB may fill only a quarter of your {limit_mib} MiB on this \
             site. Your earlier work is kept, and you can send something shorter.",
            USUAL_BYTES >> 10
        )));
    }
    if wanted > limit {
        return Err(Error::TooLarge(format!(
            "This was not taken: your programs, test suites and hacks fill your {limit_mib} MiB on this site. Your \
             earlier work is kept. Ask an admin to raise the limit."
        )));
    }
    Ok(())
}
