//! Removing a user for good. No foreign key cascades, so a table that is forgotten here stops the erasure whole.

mod standings;

use crate::account::audit::{Change, Topic};
use crate::account::{Administer, User, manage, name};
use crate::course::edit_class::merged;
use crate::db::{Db, Transaction, run_each};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::leaderboard;

pub enum Erased {
    Wholly,
    /// The rows are gone, but the database's files may hold old copies of them until the next erasure.
    WithTraces,
}

/// `typed_name` is the admin's confirmation. Unused accounts that were merged into this one go with it.
pub async fn erase(db: &Db, permit: &Permit<Administer>, user: &User, typed_name: &str) -> Result<Erased> {
    let admin = &permit.0;
    if user.id == admin.id {
        return Err(Error::Conflict("You cannot erase your own account. Ask another admin.".into()));
    }
    if name::key(typed_name) != name::key(&user.name) {
        return Err(Error::Invalid(format!("Nothing was erased. Type “{}” to confirm.", user.name)));
    }
    let mut transaction = db.write().await?;
    // Row ids are reused, so a repeated request must not meet a newcomer's.
    let present = sqlx::query!("SELECT id FROM users WHERE public_id = ?", user.public_id);
    present.fetch_optional(&mut *transaction).await?.ok_or(Error::NotFound("user"))?;
    sqlx::query("PRAGMA secure_delete = ON").execute(&mut *transaction).await?;
    let mut accounts = vec![user.clone()];
    let merged = merged::into_account(&mut *transaction, user.id).await?;
    for account in merged.into_iter().filter(|account| account.is_unused) {
        accounts.extend(User::named(db, &account.name).await?);
    }
    for account in &accounts {
        disown(&mut transaction, account.id).await?;
        delete_work(&mut transaction, account).await?;
        leave_contests(&mut transaction, account).await?;
        delete_account(&mut transaction, account.id).await?;
        let text = format!("Erased an account with the role {}.", account.role);
        Change::by(admin, Topic::Roles, &text).record(&mut transaction).await?;
    }
    manage::commit_if_an_admin_remains(transaction).await?;
    tracing::info!(by = %admin.public_id, user = %user.public_id, "user erased");
    let is_scrubbed = db.scrub().await.unwrap_or_else(|error| {
        tracing::error!(%error, "the database could not be rewritten after an erasure");
        false
    });
    Ok(if is_scrubbed { Erased::Wholly } else { Erased::WithTraces })
}

/// What they made for others stays, without their name.
async fn disown(tx: &mut Transaction, user_id: i64) -> Result<()> {
    let nobody = User::stand_in_for_erased(tx).await?;
    run_each!(
        tx,
        (nobody, user_id),
        "UPDATE comments SET author_id = ? WHERE author_id = ?",
        "UPDATE rejudges SET user_id = ? WHERE user_id = ?",
        "UPDATE jobs SET user_id = ? WHERE user_id = ? AND batch IS NOT NULL",
        "UPDATE audit_log SET actor_id = ? WHERE actor_id = ?",
    );
    run_each!(
        tx,
        (user_id),
        "UPDATE problems SET owner_id = NULL, revision = revision + 1 WHERE owner_id = ?",
        "UPDATE problems SET revision = revision + 1
         WHERE id IN (SELECT problem_id FROM problem_shares WHERE user_id = ?)",
        "DELETE FROM problem_shares WHERE user_id = ?",
        "UPDATE tracks SET owner_id = NULL WHERE owner_id = ?",
    );
    Ok(())
}

async fn delete_work(tx: &mut Transaction, user: &User) -> Result<()> {
    let user_id = user.id;
    let rejudges = sqlx::query!(
        r#"SELECT id AS "id!", scope, reason FROM rejudges
           WHERE id IN (SELECT rejudge_id FROM rejudge_results JOIN submissions s ON s.id = submission_id
                        WHERE s.user_id = ?)"#,
        user_id,
    );
    for rejudge in rejudges.fetch_all(&mut **tx).await? {
        if name::is_in(&user.name, &rejudge.reason) {
            run_each!(
                tx,
                (rejudge.reason),
                "UPDATE rejudges SET reason = '' WHERE reason = ?",
                "UPDATE notices SET reason = '' WHERE reason = ?",
            );
        }
        if name::is_in(&user.name, &rejudge.scope) {
            let id = rejudge.id;
            run_each!(tx, (id), "UPDATE rejudges SET scope = 'A selection that named an erased user' WHERE id = ?",);
        }
    }
    run_each!(
        tx,
        (user_id),
        "DELETE FROM jobs WHERE user_id = ?1
            OR payload ->> '$.rejudge.submission' IN (SELECT public_id FROM submissions WHERE user_id = ?1)",
        "DELETE FROM jobs WHERE payload ->> '$.hack' IN
            (SELECT h.public_id FROM hacks h JOIN submissions s ON s.id = h.target_id WHERE s.user_id = ?)",
        "DELETE FROM rejudge_results WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ?)",
        "DELETE FROM notices WHERE user_id = ?",
        "DELETE FROM traces WHERE user_id = ?",
        "DELETE FROM traces WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ?)",
        "DELETE FROM failing_inputs WHERE judging_id IN
            (SELECT j.id FROM submissions s JOIN judgings j ON j.submission_id = s.id WHERE s.user_id = ?)",
        // The input may be one of their test cases. A later search finds the disagreement again.
        "DELETE FROM disagreements WHERE version_id IN (SELECT id FROM problem_versions WHERE problem_id IN
            (SELECT problem_id FROM submissions WHERE user_id = ? AND kind = 'tests'))",
        "DELETE FROM bug_members WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ?)",
        "DELETE FROM bug_note_reads WHERE user_id = ?",
        // A note reaches people through its writer's roles, so it cannot outlast them.
        "DELETE FROM bug_notes WHERE author_id = ?",
        "DELETE FROM comments WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ?)",
    );
    standings::keep(tx, user_id).await?;
    run_each!(
        tx,
        (user_id),
        "DELETE FROM hacks WHERE user_id = ?",
        "DELETE FROM hacks WHERE target_id IN (SELECT id FROM submissions WHERE user_id = ?)",
        "DELETE FROM judgings WHERE submission_id IN (SELECT id FROM submissions WHERE user_id = ?)",
        "DELETE FROM games WHERE user_id = ?",
        "DELETE FROM submissions WHERE user_id = ?",
        "DELETE FROM questions WHERE user_id = ?",
        "DELETE FROM trials WHERE user_id = ?",
        "DELETE FROM hint_openings WHERE user_id = ?",
        "DELETE FROM editorial_openings WHERE user_id = ?",
        "DELETE FROM leaderboard_points WHERE user_id = ?",
    );
    let emptied = sqlx::query!("DELETE FROM rejudges WHERE id NOT IN (SELECT rejudge_id FROM rejudge_results)");
    emptied.execute(&mut **tx).await?;
    leaderboard::rewind(tx, Some(user_id), None).await
}

/// A team with no place in finished standings goes with its last member. A question that was answered to everyone stays, without its asker.
async fn leave_contests(tx: &mut Transaction, user: &User) -> Result<()> {
    let teams = sqlx::query!(
        r#"SELECT t.id AS "id!", t.name, (SELECT count(*) FROM team_members WHERE team_id = t.id) AS "size!: i64"
           FROM team_members m JOIN teams t ON t.id = m.team_id WHERE m.user_id = ?"#,
        user.id
    );
    let teams = teams.fetch_all(&mut **tx).await?;
    run_each!(
        tx,
        (user.id),
        "DELETE FROM clarifications WHERE asker_id = ? AND NOT public",
        "UPDATE clarifications SET asker_id = NULL WHERE asker_id = ?",
        "DELETE FROM team_members WHERE user_id = ?",
        "DELETE FROM contest_invitations WHERE user_id = ?",
        "DELETE FROM jurors WHERE user_id = ?",
    );
    for team in teams {
        if team.size == 1 {
            run_each!(
                tx,
                (team.id),
                "DELETE FROM clarifications WHERE team_id = ? AND NOT public",
                "UPDATE clarifications SET team_id = NULL WHERE team_id = ?",
                "DELETE FROM teams WHERE id = ?",
            );
        } else if name::is_in(&user.name, &team.name) {
            run_each!(tx, (team.id), "UPDATE teams SET name = 'Team ' || substr(public_id, 1, 8) WHERE id = ?",);
        }
    }
    Ok(())
}

async fn delete_account(tx: &mut Transaction, user_id: i64) -> Result<()> {
    run_each!(
        tx,
        (user_id),
        "DELETE FROM audit_log WHERE subject_id = ?",
        "DELETE FROM grade_overrides WHERE user_id = ?",
        "DELETE FROM window_starts WHERE user_id = ?",
        "DELETE FROM extensions WHERE user_id = ?",
        "DELETE FROM members WHERE user_id = ?",
        "DELETE FROM former_members WHERE user_id = ?",
        "DELETE FROM merged_accounts WHERE user_id = ?",
        "DELETE FROM merged_accounts WHERE into_id = ?",
        "DELETE FROM roster_layouts WHERE user_id = ?",
        "DELETE FROM reset_links WHERE maker_id = ?",
        "DELETE FROM reset_links WHERE user_id = ?",
        "DELETE FROM api_tokens WHERE user_id = ?",
        "DELETE FROM sessions WHERE user_id = ?",
        "DELETE FROM passwords WHERE user_id = ?",
        "DELETE FROM users WHERE id = ?",
    );
    Ok(())
}
