//! Other learners' accepted programs, from which a search for suspect lines may borrow.
//!
//! Work for an open assignment lends too, since nothing of it is stored or shown: only the borrower's own line numbers.

use sqlx::types::Json;

use super::Work;
use crate::db::{Db, PublicId};
use crate::error::Result;
use crate::judge::code::Code;

const MAX_LENDERS: i64 = 40;
const MAX_WORK_BYTES: i64 = 6 << 10;
/// How far back to look, so that a long history costs no more than a short one.
const SUBMISSIONS_READ: i64 = 2000;

/// Each learner's latest, in the borrower's language.
pub(super) async fn load(db: &Db, borrower: PublicId) -> Result<Vec<Code>> {
    let query = sqlx::query_scalar!(
        r#"SELECT work AS "work!: Json<Work>" FROM submissions WHERE id IN (
               SELECT max(s.id) FROM submissions this
               CROSS JOIN (SELECT id FROM submissions
                           WHERE problem_id = (SELECT problem_id FROM submissions WHERE public_id = ?1)
                           ORDER BY id DESC LIMIT ?2) newest
               CROSS JOIN submissions s ON s.id = newest.id
               CROSS JOIN judgings j ON j.submission_id = s.id AND j.current
               WHERE this.public_id = ?1 AND s.user_id != this.user_id AND s.language = this.language
                     AND j.verdict = 'accepted' AND NOT s.erased AND octet_length(s.work) <= ?3
               GROUP BY s.user_id ORDER BY 1 DESC LIMIT ?4)"#,
        borrower,
        SUBMISSIONS_READ,
        MAX_WORK_BYTES,
        MAX_LENDERS,
    );
    let code = |work: Json<Work>| if let Work::Code(code) = work.0 { Some(code) } else { None };
    Ok(query.fetch_all(db.read()).await?.into_iter().filter_map(code).collect())
}
