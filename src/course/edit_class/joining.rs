//! How learners come into a class by their own act: with its code, or by accepting an invitation.

use std::num::NonZeroU32;
use std::sync::LazyLock;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::former;
use crate::account::User;
use crate::account::audit::Topic;
use crate::account::name::tidy_line;
use crate::account::secret::random_bytes;
use crate::course::member::MAX_FULL_NAME;
use crate::course::{ChangeClass, Class, Member};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::text::plain_char;

/// Crockford's base 32, which has no two symbols that look alike.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 10;
const TRIES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(15).unwrap();

/// By user and not by address, since a whole lecture hall joins from one address at once.
static TRIES: LazyLock<DefaultKeyedRateLimiter<i64>> =
    LazyLock::new(|| RateLimiter::keyed(Quota::per_minute(TRIES_PER_MINUTE)));

pub fn random_code() -> String {
    random_bytes::<CODE_LENGTH>().iter().map(|byte| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()])).collect()
}

/// A stored code in two halves, for reading aloud.
pub fn shown(code: &str) -> String {
    let (first, second) = code.split_at(code.len() / 2);
    format!("{first}-{second}")
}

/// The stored form of a typed code, or of a pasted link.
pub fn stored(typed: &str) -> String {
    let code = typed.rsplit("code=").next().unwrap_or(typed).split('&').next().unwrap_or_default();
    let symbols = code.chars().map(plain_char).filter(|symbol| symbol.is_alphanumeric()).take(CODE_LENGTH + 1);
    let meant = |symbol: char| match symbol.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    symbols.map(meant).collect()
}

/// Makes a new code, or closes joining. Either way the old code stops working.
pub async fn set_open(db: &Db, permit: &Permit<ChangeClass>, open: bool) -> Result<()> {
    let code = open.then(random_code);
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE classes SET join_code = ? WHERE id = ?", code, permit.class.id).execute(&mut *tx).await?;
    let text = if open { "Made a new code for joining." } else { "Closed joining." };
    permit.log(&mut tx, Topic::Roles, None, text).await?;
    Ok(tx.commit().await?)
}

/// The class that a code leads to.
pub async fn look_up(db: &Db, user: &User, typed: &str) -> Result<Class> {
    TRIES.check_key(&user.id).map_err(|refusal| Error::Throttled {
        reason: format!("You may try {TRIES_PER_MINUTE} codes a minute."),
        wait: refusal.wait_time_from(TRIES.clock().now()),
    })?;
    let code = stored(typed);
    if code.chars().count() != CODE_LENGTH {
        return Err(Error::Invalid(format!("A code has {CODE_LENGTH} letters and digits, as in 7GK2M-X94TB.")));
    }
    Class::with_join_code(db, &code).await?.ok_or_else(|| {
        Error::invalid("No class is open with this code. Check it, or ask your instructor for the present one.")
    })
}

/// Someone who is in the class already keeps their role and record. Someone who was invited accepts, and someone
/// who was removed has their record again.
pub async fn join(db: &Db, user: &User, typed: &str, full_name: &str) -> Result<Class> {
    let class = look_up(db, user, typed).await?;
    let full_name = tidy_line(full_name, "A full name", MAX_FULL_NAME)?;
    let mut tx = db.write().await?;
    let record = former::record_of(&mut tx, &class, user.id).await?;
    let joined = sqlx::query!(
        "INSERT INTO members (class_id, user_id, role, full_name, created_at) VALUES (?, ?, 'learner', ?, ?)
         ON CONFLICT DO UPDATE SET accepted = 1 WHERE NOT accepted",
        class.id,
        user.id,
        full_name,
        Time::now(),
    );
    if joined.execute(&mut *tx).await?.rows_affected() > 0 {
        class.log(&mut tx, user, Topic::Roles, Some(user.id), "Joined with the code, as a learner.").await?;
    }
    if let Some(record) = record {
        let full_name = if record.listed || full_name.is_empty() { record.full_name.clone() } else { full_name };
        Member { full_name, ..record }.store_record(&mut tx, &class).await?;
    }
    tx.commit().await?;
    Ok(class)
}

/// A class that asks for a learner, with who runs it, so that the learner knows whom they would trust.
pub struct Invitation {
    pub class: Class,
    pub instructors: String,
}

impl Invitation {
    pub async fn to(db: &Db, class: Class) -> Result<Self> {
        let names = sqlx::query_scalar!(
            "SELECT u.name FROM members m JOIN users u ON u.id = m.user_id
             WHERE m.class_id = ? AND m.role = 'instructor' ORDER BY u.name",
            class.id,
        );
        let instructors = names.fetch_all(db.read()).await?.join(", ");
        Ok(Self { class, instructors })
    }
}

/// Those that the user has yet to answer.
pub async fn invitations(db: &Db, user: &User) -> Result<Vec<Invitation>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT m.class_id AS "id!" FROM members m JOIN classes c ON c.id = m.class_id
         WHERE m.user_id = ? AND NOT m.accepted AND NOT c.archived ORDER BY c.id DESC"#,
        user.id,
    );
    let mut invitations = Vec::new();
    for id in ids.fetch_all(db.read()).await? {
        invitations.push(Invitation::to(db, Class::get(db, id).await?).await?);
    }
    Ok(invitations)
}

pub async fn answer_invitation(db: &Db, user: &User, id: PublicId, accept: bool) -> Result<Class> {
    let class = Class::find(db, id).await?;
    let mut tx = db.write().await?;
    let answer = if accept {
        sqlx::query!(
            "UPDATE members SET accepted = 1 WHERE class_id = ? AND user_id = ? AND NOT accepted",
            class.id,
            user.id
        )
    } else {
        sqlx::query!("DELETE FROM members WHERE class_id = ? AND user_id = ? AND NOT accepted", class.id, user.id)
    };
    if answer.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::NotFound("invitation"));
    }
    if accept && class.archived {
        return Err(Error::Conflict("This class is archived, and takes no new learners.".into()));
    }
    // Someone who declines stays unknown to the class: the roster gave only an email address.
    if accept {
        class.log(&mut tx, user, Topic::Roles, Some(user.id), "Accepted the invitation, as a learner.").await?;
    }
    tx.commit().await?;
    Ok(class)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        let link = "https://judge.example.edu/join?code=10K2M-X94TB&utm_source=mail";
        for typed in ["10K2M-X94TB", " lok2m x94tb\n", "IOK2M–X94TB.", link] {
            assert_eq!(stored(typed), "10K2MX94TB", "{typed}");
        }
    }

    #[test]
    fn every_code_survives_being_shown() {
        for symbol in ALPHABET {
            let code = char::from(*symbol).to_string().repeat(CODE_LENGTH);
            assert_eq!(stored(&shown(&code)), code);
        }
    }
}
