//! Making one learner of two accounts.
//!
//! Only what belongs to the class moves. Neither account is changed otherwise, so a merge opens nothing to the
//! instructor that was not open before: no password, no practice, and no other class or contest.

mod grades;

use std::collections::HashMap;

pub use self::grades::GradePair;
use self::grades::release_needless_overrides;
use super::{former, merged};
use crate::account::audit::Topic;
use crate::course::grade::Grade;
use crate::course::{ChangeClass, Class, Member};
use crate::db::{Db, PublicId, Transaction, run_each};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::leaderboard;
use crate::text::counted;

/// One of the two accounts, with what tells which the learner uses.
pub struct Side {
    pub member: Member,
    pub removed: bool,
    pub has_signed_in: bool,
    /// In this class.
    pub submissions: i64,
}

impl Side {
    /// Work is handed only to an account whose owner is in the class.
    pub fn may_stay(&self) -> bool {
        self.member.accepted && !self.removed
    }
}

/// The class's learners, and then those who were removed, each with whether they were.
pub async fn candidates(db: &Db, permit: &Permit<ChangeClass>) -> Result<Vec<(Member, bool)>> {
    let learners = permit.class.learners(db).await?.into_iter().map(|learner| (learner, false));
    Ok(learners.chain(former::all(db.read(), &permit.class).await?.into_iter().map(|former| (former, true))).collect())
}

pub async fn sides(db: &Db, permit: &Permit<ChangeClass>, ids: [PublicId; 2]) -> Result<[Side; 2]> {
    if ids[0] == ids[1] {
        return Err(Error::invalid("Choose two different accounts."));
    }
    let candidates = candidates(db, permit).await?;
    Ok([side(db, &permit.class, &candidates, ids[0]).await?, side(db, &permit.class, &candidates, ids[1]).await?])
}

async fn side(db: &Db, class: &Class, candidates: &[(Member, bool)], id: PublicId) -> Result<Side> {
    let found = candidates.iter().find(|(member, _)| member.public_id == id);
    let (member, removed) = found.cloned().ok_or(Error::NotFound("learner of this class"))?;
    let facts = sqlx::query!(
        r#"SELECT EXISTS (SELECT 1 FROM passwords WHERE user_id = ?1) AS "has_password!: bool",
                  (SELECT count(*) FROM submissions s JOIN assignments a ON a.id = s.assignment_id
                   WHERE s.user_id = ?1 AND a.class_id = ?2) AS "submissions!: i64""#,
        member.user_id,
        class.id,
    );
    let facts = facts.fetch_one(db.read()).await?;
    Ok(Side { has_signed_in: member.accepted && facts.has_password, submissions: facts.submissions, member, removed })
}

pub struct Choice<'a> {
    pub stays: PublicId,
    pub leaves: PublicId,
    /// Whose record wins where both say something.
    pub record: PublicId,
    /// By [`GradePair::question`].
    pub answers: &'a HashMap<String, String>,
}

/// Returns whether, at some assignment, an override now keeps the better of the two grades.
pub async fn merge(db: &Db, permit: &Permit<ChangeClass>, choice: &Choice<'_>) -> Result<bool> {
    // Nothing else is written meanwhile, so what is read below still holds at the commit.
    let mut tx = db.write().await?;
    let [stays, leaves] = sides(db, permit, [choice.stays, choice.leaves]).await?;
    if !stays.may_stay() {
        return Err(Error::invalid("The account that stays must be in the class now, and not only invited."));
    }
    let pairs = GradePair::all(db, permit, [&stays.member, &leaves.member]).await?;
    if pairs.iter().flat_map(|pair| &pair.grades).any(Grade::is_waiting) {
        return Err(Error::Conflict("Some of this work is still being judged. Try again in a moment.".into()));
    }
    let kept = pairs.iter().map(|pair| pair.kept(choice.answers)).collect::<Result<Vec<_>>>()?;
    let learner =
        with_both_records(&stays.member, &leaves.member, choice.record, &permit.class.members(&mut *tx).await?);
    move_work(&mut tx, &permit.class, leaves.member.user_id, learner.user_id).await?;
    move_terms(&mut tx, &permit.class, leaves.member.user_id, learner.user_id).await?;
    learner.store_record(&mut tx, &permit.class).await?;
    for (pair, kept) in pairs.iter().zip(kept) {
        pair.store(&mut tx, permit, learner.user_id, kept).await?;
    }
    // A class has no say over an account that it has only invited.
    if leaves.member.accepted {
        merged::note(&mut tx, leaves.member.user_id, learner.user_id).await?;
    }
    let text = format!("Merged another account into this one, with {}.", counted(leaves.submissions, "submission"));
    permit.log(&mut tx, Topic::Roles, Some(learner.user_id), &text).await?;
    let text = "Merged into another account, which now has its work in the class.";
    permit.log(&mut tx, Topic::Roles, leaves.member.log_subject(), text).await?;
    tx.commit().await?;
    release_needless_overrides(db, permit, &learner).await
}

fn with_both_records(stays: &Member, leaves: &Member, winner: PublicId, members: &[Member]) -> Member {
    let mut leaves = leaves.clone();
    // A removed learner's identifiers may have passed to someone else.
    let ids = [stays.user_id, leaves.user_id];
    members.iter().filter(|member| !ids.contains(&member.user_id)).for_each(|member| leaves.give_way_to(member));
    let [first, second] = if winner == leaves.public_id { [&leaves, stays] } else { [stays, &leaves] };
    let either = |field: fn(&Member) -> &String| field(if field(first).is_empty() { second } else { first }).clone();
    Member {
        full_name: either(|member| &member.full_name),
        email: either(|member| &member.email),
        student_id: either(|member| &member.student_id),
        section: either(|member| &member.section),
        canvas_id: either(|member| &member.canvas_id),
        login: either(|member| &member.login),
        moodle_email: either(|member| &member.moodle_email),
        listed: first.listed || second.listed,
        ..stays.clone()
    }
}

/// Judgings and comments follow their submissions. ?1 is the account that leaves, ?2 the one that stays, ?3 the class.
async fn move_work(tx: &mut Transaction, class: &Class, from: i64, to: i64) -> Result<()> {
    run_each!(
        tx,
        (from, to, class.id),
        "UPDATE questions SET user_id = ?2 WHERE id IN (
             SELECT question_id FROM submissions s JOIN assignments a ON a.id = s.assignment_id
             WHERE s.user_id = ?1 AND a.class_id = ?3)",
        "UPDATE games SET user_id = ?2
         WHERE user_id = ?1 AND assignment_id IN (SELECT id FROM assignments WHERE class_id = ?3)",
        "UPDATE notices SET user_id = ?2 WHERE user_id = ?1 AND new_id IN (
             SELECT j.id FROM submissions s JOIN assignments a ON a.id = s.assignment_id
             JOIN judgings j ON j.submission_id = s.id WHERE s.user_id = ?1 AND a.class_id = ?3)",
        "UPDATE submissions SET user_id = ?2
         WHERE user_id = ?1 AND assignment_id IN (SELECT id FROM assignments WHERE class_id = ?3)",
        "UPDATE hacks SET user_id = ?2 WHERE user_id = ?1 AND class_id = ?3",
    );
    // The leaderboard's points are a copy of what the judgings say, and are counted again from the pair's first.
    sqlx::query!("DELETE FROM leaderboard_points WHERE user_id = ?", from).execute(&mut **tx).await?;
    leaderboard::rewind(tx, Some(from), None).await?;
    leaderboard::rewind(tx, Some(to), None).await
}

/// Of two extensions or two starts of a timed window, the later times hold, so that no work becomes late.
async fn move_terms(tx: &mut Transaction, class: &Class, from: i64, to: i64) -> Result<()> {
    run_each!(
        tx,
        (from, to, class.id),
        "INSERT INTO extensions (assignment_id, user_id, due_at, closes_at, extra_minutes)
         SELECT e.assignment_id, ?2, e.due_at, e.closes_at, e.extra_minutes
         FROM extensions e JOIN assignments a ON a.id = e.assignment_id WHERE e.user_id = ?1 AND a.class_id = ?3
         ON CONFLICT (assignment_id, user_id) DO UPDATE SET
             due_at = coalesce(max(due_at, excluded.due_at), due_at, excluded.due_at),
             closes_at = coalesce(max(closes_at, excluded.closes_at), closes_at, excluded.closes_at),
             extra_minutes = max(extra_minutes, excluded.extra_minutes)",
        "INSERT INTO window_starts (assignment_id, user_id, started_at)
         SELECT w.assignment_id, ?2, w.started_at
         FROM window_starts w JOIN assignments a ON a.id = w.assignment_id WHERE w.user_id = ?1 AND a.class_id = ?3
         ON CONFLICT DO UPDATE SET started_at = max(started_at, excluded.started_at)",
        "DELETE FROM extensions WHERE user_id = ?1 AND user_id != ?2
           AND assignment_id IN (SELECT id FROM assignments WHERE class_id = ?3)",
        "DELETE FROM window_starts WHERE user_id = ?1 AND user_id != ?2
           AND assignment_id IN (SELECT id FROM assignments WHERE class_id = ?3)",
        "DELETE FROM grade_overrides WHERE user_id IN (?1, ?2)
           AND assignment_id IN (SELECT id FROM assignments WHERE class_id = ?3)",
        "DELETE FROM members WHERE user_id = ?1 AND user_id != ?2 AND class_id = ?3",
        "DELETE FROM former_members WHERE user_id = ?1 AND user_id != ?2 AND class_id = ?3",
    );
    Ok(())
}
