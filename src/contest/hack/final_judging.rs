//! Successful hacks join the tests, and the contest's work is judged on them.

use sqlx::SqliteExecutor;
use tokio::sync::Mutex;

use crate::account::User;
use crate::account::audit::{Change, Topic};
use crate::catalog::{Catalog, EditProblem, Editor};
use crate::contest::backlog::Backlog;
use crate::contest::{Contest, ContestPhase, ManageContest};
use crate::db::{Db, PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::submission::Dispatcher;
use crate::submission::rejudge::{self, StartRejudge};

/// What became of a contest's successful cases.
#[derive(Default)]
pub struct Additions {
    pub added: usize,
    /// For each case that its problem would not take, why.
    pub refusals: Vec<String>,
}

/// Where a contest stands with its final judging.
pub enum State {
    /// With the reason why it cannot start now.
    Waiting(&'static str),
    Ready,
    /// Its rejudge is running, or waits to be applied.
    Open(PublicId),
    Applied(PublicId),
}

/// Gives the rejudge, which changes nothing until the jury applies it. There are no additions if it had been started
/// already. `rejudge` is for all of the contest's work, and is asked for only once the cases have joined the tests.
pub async fn start(
    db: &Db,
    problems: &[Editor],
    dispatcher: &Dispatcher,
    jury: &Permit<ManageContest>,
    rejudge: impl Future<Output = Result<Permit<StartRejudge>>>,
) -> Result<(Option<Additions>, PublicId)> {
    // So that two jurors start one final judging.
    static STARTING: Mutex<()> = Mutex::const_new(());
    let _turn = STARTING.lock().await;
    match state(db, &jury.contest, jury.now).await? {
        State::Waiting(why) => return Err(Error::Conflict(why.into())),
        State::Open(id) | State::Applied(id) => return Ok((None, id)),
        State::Ready => {}
    }
    let additions = add_cases(db, problems, dispatcher, jury).await?;
    let scope = format!("Final judging of “{}”", jury.contest.title);
    let reason = "The final judging, in which the successful hacks join the tests.";
    let id =
        rejudge::start(dispatcher, &rejudge.await?, &scope, reason).await?.pop().ok_or(Error::NotFound("rejudge"))?;
    let mut tx = db.write().await?;
    sqlx::query!("UPDATE rejudges SET is_final_judging = 1 WHERE public_id = ?", id).execute(&mut *tx).await?;
    tx.commit().await?;
    Ok((Some(additions), id))
}

pub async fn state(db: &Db, contest: &Contest, now: Time) -> Result<State> {
    if contest.phase(now) < ContestPhase::Over {
        return Ok(State::Waiting("The final judging can start once the hacking phase is over."));
    }
    if contest.finalized_at.is_some() {
        return Ok(State::Waiting("The standings are final, so they no longer change."));
    }
    let latest = sqlx::query!(
        r#"SELECT public_id AS "id!: PublicId", state = 'open' AS "is_open!: bool" FROM rejudges
           WHERE contest_id = ? AND is_final_judging AND state != 'discarded'
           ORDER BY state = 'open' DESC, rejudges.id DESC"#,
        contest.id,
    );
    match latest.fetch_optional(db.read()).await? {
        Some(rejudge) if rejudge.is_open => return Ok(State::Open(rejudge.id)),
        Some(rejudge) if !is_due(db.read(), contest).await? => return Ok(State::Applied(rejudge.id)),
        _ => {}
    }
    let backlog = Backlog::of(db.read(), contest).await?;
    Ok(if backlog.has_open_rejudge {
        State::Waiting("A rejudge of this contest is open. Apply or discard it first.")
    } else if backlog.queued > 0 {
        State::Waiting("Some of the contest's work is still being judged. Open this page again in a moment.")
    } else if backlog.failed > 0 {
        State::Waiting("Some submissions have a judge error. Teach, Overview lists them with their causes.")
    } else {
        State::Ready
    })
}

/// Whether a successful hack has yet to join the tests, or a ranked program with points has yet to be judged on one.
pub async fn is_due(executor: impl SqliteExecutor<'_>, contest: &Contest) -> Result<bool> {
    let query = sqlx::query_scalar!(
        r#"SELECT EXISTS (
               SELECT 1 FROM teams t JOIN hacks h ON h.team_id = t.id
               WHERE t.contest_id = ?1 AND h.outcome = 'successful' AND h.id NOT IN (SELECT hack_id FROM hack_tests)
           ) OR EXISTS (
               SELECT 1 FROM teams t JOIN submissions s ON s.team_id = t.id
               JOIN judgings j ON j.submission_id = s.id AND j.current
               JOIN (SELECT v.problem_id, max(v.id) AS version_id FROM hack_tests
                     JOIN problem_versions v ON v.id = hack_tests.version_id GROUP BY v.problem_id) hacked
                   ON hacked.problem_id = s.problem_id
               WHERE t.contest_id = ?1 AND t.virtual_start IS NULL AND NOT t.disqualified AND NOT s.erased
                 AND j.score > 0 AND j.version_id < hacked.version_id
           ) AS "is_due!: bool""#,
        contest.id,
    );
    Ok(query.fetch_one(executor).await?)
}

/// Refuses while a final judging needs the user's programs, since one with no source would stay accepted.
pub async fn require_done_with(db: &Db, user: &User) -> Result<()> {
    let unfinished = sqlx::query_scalar!(
        r#"SELECT DISTINCT c.id AS "id!" FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
           JOIN teams t ON t.id = s.team_id JOIN contests c ON c.id = t.contest_id
           WHERE s.user_id = ? AND j.score > 0 AND t.virtual_start IS NULL AND NOT t.disqualified
             AND c.finalized_at IS NULL"#,
        user.id,
    );
    for contest_id in unfinished.fetch_all(db.read()).await? {
        let contest = Contest::get(db, contest_id).await?;
        if contest.phase(Time::now()) == ContestPhase::Hacking || is_due(db.read(), &contest).await? {
            return Err(Error::Conflict(format!(
                "The final judging of “{}” needs this user's programs. Erase them once it is applied, or once their \
                 team is disqualified. Until then you can disable the account.",
                contest.title
            )));
        }
    }
    Ok(())
}

/// A case that is among the tests already is passed over, so this may be done again.
async fn add_cases(db: &Db, problems: &[Editor], dispatcher: &Dispatcher, jury: &ManageContest) -> Result<Additions> {
    let mut additions = Additions::default();
    for editor in problems {
        additions.add_to(db, editor, dispatcher).await?;
    }
    if additions.added > 0 {
        let mut tx = db.write().await?;
        let text = format!("Added successful hacks to the tests of “{}”: {}.", jury.contest.title, additions.added);
        Change::by(&jury.user, Topic::Grades, &text).record(&mut tx).await?;
        tx.commit().await?;
    }
    Ok(additions)
}

impl Additions {
    async fn add_to(&mut self, db: &Db, editor: &Editor, dispatcher: &Dispatcher) -> Result<()> {
        let problem = editor.problem().await?;
        let successful = sqlx::query_scalar!(
            r#"SELECT h.id AS "id!" FROM hacks h JOIN submissions s ON s.id = h.target_id
               WHERE s.problem_id = ? AND h.team_id IS NOT NULL AND h.outcome = 'successful'
                 AND h.id NOT IN (SELECT hack_id FROM hack_tests WHERE version_id IS NOT NULL) ORDER BY h.id"#,
            problem.id,
        );
        let mut tests = Vec::new();
        let mut dealt_with = Vec::new();
        for hack_id in successful.fetch_all(db.read()).await? {
            // One at a time, since each may be megabytes long.
            let case =
                sqlx::query_scalar!("SELECT input FROM hacks WHERE id = ?", hack_id).fetch_one(db.read()).await?;
            let taken = match problem.spec.local_oracle().map(|oracle| oracle.make_test(&case)) {
                // Such a test is stored in the spec, so one version must take them all.
                Some(made) => made.map(|test| tests.push(test)),
                None => add_case(editor, dispatcher, &case).await.map(|is_new| self.added += usize::from(is_new)),
            };
            dealt_with.push((hack_id, taken.is_ok()));
            match taken {
                Ok(()) => {}
                // The problem's constraints have changed since the hack was judged.
                Err(Error::Invalid(why)) => self.refusals.push(why),
                Err(error) => return Err(error),
            }
        }
        if !tests.is_empty() {
            self.added += editor.add_hack_tests(tests).await?;
        }
        let version_id = editor.problem().await?.version_id;
        let mut tx = db.write().await?;
        for (hack_id, is_test) in dealt_with {
            let version_id = is_test.then_some(version_id);
            let noted =
                sqlx::query!("REPLACE INTO hack_tests (hack_id, version_id) VALUES (?, ?)", hack_id, version_id);
            noted.execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}

/// Adding a practice hack's case to its problem's tests.
pub struct AddHack {
    pub edit: Permit<EditProblem>,
    pub case: String,
}

/// False if the case was among the tests already.
pub async fn add_hack(catalog: &Catalog, dispatcher: &Dispatcher, permit: Permit<AddHack>) -> Result<bool> {
    add_case(&catalog.editor(&permit.edit), dispatcher, &permit.case).await
}

/// Makes the case a hidden test, in the last group that earns points if there are groups. False if it was one already.
async fn add_case(editor: &Editor, dispatcher: &Dispatcher, case: &str) -> Result<bool> {
    let version = editor.problem().await?.version;
    let added = editor.promote(dispatcher.require_judge(), case).await;
    // The only other conflict is with someone's edit, which makes a new version.
    if matches!(added, Err(Error::Conflict(_))) && editor.problem().await?.version == version {
        return Ok(false);
    }
    added.map(|()| true)
}
