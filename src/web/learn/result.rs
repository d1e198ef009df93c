//! One submission's result, and why.

use actix_web::web::{Data, Path};
use askama::Template;

use super::fault::Fault;
use super::growth_plot::GrowthPlot;
use super::marked_source::marked;
use super::problem::form_address;
use super::recurrence::Sent;
use super::sheet::Sheet;
use crate::catalog::StoredProblem;
use crate::contest::{Contest, ContestAccess};
use crate::db::PublicId;
use crate::error::Error;
use crate::judge::evidence::{self, CellSite, CrashSite, FailingCase, SuspectSite};
use crate::judge::suite::Case;
use crate::judge::table::{CellMark, CellReport};
use crate::judge::{Speaker, SuiteReport, Verdict, WrongSolutionReport};
use crate::policy::{AssignmentOption, Locked, SubmitOptions, may_edit};
use crate::problem::abilities::table::CellLabel;
use crate::problem::abilities::{Answer, Entry};
use crate::problem::{Spec, typed};
use crate::submission::bug::note;
use crate::submission::live::Status;
use crate::submission::notice::Notice;
use crate::submission::progress::{ANSWERS_IN_A_ROW, KindProgress, Progress};
use crate::submission::rejudge::{self, PastJudging};
use crate::submission::trace::require_traceable;
use crate::submission::{SubmitTo, Summary, Work};
use crate::web::App;
use crate::web::course::bugs;
use crate::web::course::comments::Comments;
use crate::web::explore::{self, LONGEST_QUERY};
use crate::web::page::{Reply, link, page};
use crate::web::play::{BestPlay, Working};
use crate::web::visitor::{SignedIn, Visitor};

#[derive(Template)]
#[template(path = "learn/result.html")]
struct ResultPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    /// The version that judged it, or else the current one.
    spec: &'a Spec,
    summary: &'a Summary,
    work: &'a Work,
    is_own: bool,
    may_promote: bool,
    locked: Locked,
    /// Where the reader's next work of this kind would go, if the submission is theirs.
    options: SubmitOptions,
    /// For a team's work, so that the page has its contest's clock and announcements.
    contest_access: Option<ContestAccess>,
    fault: Option<Fault>,
    judgings: Vec<PastJudging>,
    /// What the reader was told of them.
    notices: Vec<Notice>,
    may_rejudge: bool,
    comments: Comments,
    /// Of its group of wrong programs, for staff.
    group_address: Option<String>,
    status: Status,
    so_far: KindProgress,
    /// Of the row that matters most: the one dealt, or the one that shows a mistake.
    best_play: Option<BestPlay>,
    /// A marked table, and its first wrong cell.
    sheet: Option<Sheet>,
    working: Option<Working>,
    source_html: String,
    sent: Sent,
}

impl ResultPage<'_> {
    /// The assignment that gives this submission points, while that is open.
    fn assignment_option(&self) -> Option<&AssignmentOption> {
        let id = self.summary.assignment.as_ref()?.id;
        self.options.open().into_iter().find(|open| open.id() == id && open.next_attempt.is_some())
    }

    /// The form for more work of this kind, for the same assignment while that has points to give.
    fn again(&self) -> String {
        let same = self.assignment_option().filter(|same| same.gains()).map(|same| SubmitTo::Assignment(same.id()));
        form_address(&self.summary.problem_slug, self.summary.kind, same)
    }

    /// Without scripts the page loads itself again while more is coming, which would empty a form. The search for lines
    /// can be long, so a reader who has a form is left to ask.
    fn has_form(&self) -> bool {
        self.comments.may_write
    }

    fn whose_output(&self) -> &'static str {
        if self.is_own { "Your output" } else { "The program's output" }
    }

    /// Whether the failing input is the one that was shown last time.
    fn shows_same_input(&self) -> bool {
        let inputs = self.summary.report().and_then(|report| report.failing_input.as_ref().zip(report.retest.as_ref()));
        inputs.is_some_and(|(failing, retest)| failing.input == retest.input)
    }

    fn offers_trace(&self) -> bool {
        self.summary.language.is_some_and(|language| require_traceable(self.spec, language).is_ok())
    }

    fn offers_editorial(&self) -> bool {
        self.so_far.solved && !self.problem.description.editorial.trim().is_empty() && self.locked.editorial.is_none()
    }

    /// A link carries its row, so a long row gets none.
    fn links_to(&self, row: &[i64]) -> bool {
        self.locked.explorer.is_none()
            && row.len() <= LONGEST_QUERY
            && link("", [("row", format!("{row:?}"))]).len() <= LONGEST_QUERY
    }

    /// For the input of a function, whether typed or as a program reads it.
    fn explorer_link(&self, input: &str) -> Option<String> {
        explore::address_of_call(self.problem, input).filter(|_| self.locked.explorer.is_none())
    }

    fn linked_row(&self, case: &Case) -> Option<Vec<i64>> {
        // Spares reading megabytes only to find them too long.
        let input =
            Some(&case.input).filter(|input| self.problem.spec.has_engine() && input.len() <= 4 * LONGEST_QUERY)?;
        typed::row(input).filter(|row| self.links_to(row))
    }

    fn first_wrong_cell(&self) -> Option<(&CellReport, &Entry)> {
        first_wrong_cell(self.summary, self.work)
    }

    fn caught(suite: &SuiteReport) -> usize {
        suite.wrong_solutions.iter().filter(|wrong| wrong.caught_by.is_some()).count()
    }

    fn survivors_first(suite: &SuiteReport) -> Vec<&WrongSolutionReport> {
        let mut solutions: Vec<_> = suite.wrong_solutions.iter().collect();
        solutions.sort_by_key(|wrong| wrong.caught_by);
        solutions
    }
}

/// Of a table, with what was entered there.
fn first_wrong_cell<'a>(summary: &'a Summary, work: &'a Work) -> Option<(&'a CellReport, &'a Entry)> {
    let Work::Table { cells, .. } = work else { return None };
    summary.report()?.table.as_ref()?.cells.iter().zip(cells).find(|(cell, _)| cell.mark == CellMark::Wrong)
}

pub async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let channel = app.dispatcher.status(*id);
    let submission = app.submission(&who.user, *id).await?;
    let summary = &submission.summary;
    let mut best_play = None;
    let mut sheet = None;
    let mut working = None;
    let problem = app.catalog.get(summary.problem_id).await?;
    let locked = app.policy.locked(Some(&who.user), &problem).await?;
    let is_own = summary.user_id == who.user.id;
    let mut options = SubmitOptions::default();
    if is_own && summary.contest.is_none() {
        options = app.policy.submit_options(&who.user, &problem, summary.kind).await?;
    }
    let spec = app.catalog.version(summary.judging.as_ref().map_or(problem.version_id, |it| it.version_id)).await?;
    if let Some(judging) = &summary.judging {
        let row = match &submission.work {
            Work::Answer { dealt, .. } | Work::Table { dealt, .. } => dealt.row(),
            Work::Play { row, .. } => Some(&row[..]),
            Work::Tests { .. } | Work::Recurrence { .. } | Work::Code(_) => {
                judging.report.counterexample.as_ref().map(|it| &it.row[..])
            }
        };
        if summary.withheld.is_none() {
            best_play = row.and_then(|row| BestPlay::of(&spec, row));
            if let (Work::Table { dealt, cells, .. }, Some(table)) = (&submission.work, &judging.report.table) {
                sheet = Sheet::marked(&spec, dealt, table, cells);
            }
            if let Some((cell, &Entry::Number(claimed))) = first_wrong_cell(summary, &submission.work) {
                working = cell
                    .label
                    .row()
                    .filter(|_| !locked.hides_recurrence)
                    .and_then(|part| Working::of(&spec, part, claimed));
            }
        }
    }
    let source_html = match &submission.work {
        Work::Code(code) => {
            let code = code.clone();
            let lines = summary.report().and_then(|report| Some(report.suspect.as_ref()?.lines.clone()));
            app.limits.compute(who.visitor.sender, move || marked(&code, &lines.unwrap_or_default())).await?
        }
        _ => String::new(),
    };
    let mut sent = Sent::default();
    if let Work::Recurrence { source } = &submission.work {
        let spec = spec.clone();
        let source = source.clone();
        let report = summary.report().cloned();
        sent = app.limits.compute(who.visitor.sender, move || Sent::of(&spec, &source, report.as_ref())).await?;
    }
    let judgings = rejudge::history(&app.db, summary.id).await?;
    let notices = match judgings.len() {
        0 | 1 => Vec::new(),
        count => app.policy.notices(&who.user, Some(summary.id), None, count as i64).await?,
    };
    let progress = Progress::on_problem(&app.db, summary.user_id, summary.problem_id).await?;
    if is_own {
        match note::mark_read(&app.db, who.user.id, &summary.staff_notes).await {
            // A result can be read without a write.
            Err(Error::DiskFull) => {}
            marked => marked?,
        }
    }
    let mut group_address = None;
    if let Some(bug) = summary.bug.as_ref().filter(|_| !is_own)
        && app.policy.may_review_bugs(&who.user, &problem).await?
    {
        group_address = Some(bugs::address(&problem.slug, bug));
    }
    // Copied out, since the borrow holds a lock that the worker needs.
    let status = channel.borrow().shown(summary.withheld.is_some());
    page(ResultPage {
        source_html,
        sent,
        visitor: &who.visitor,
        summary,
        work: &submission.work,
        status,
        contest_access: match &summary.contest {
            Some(contest) => {
                app.policy.contest_access(Some(&who.user), Contest::get(&app.db, contest.row_id).await?).await?
            }
            None => None,
        },
        fault: Fault::load(&app, &who.user, summary).await?,
        judgings,
        notices,
        may_rejudge: app.policy.may_rejudge(&who.user, summary).await?,
        comments: Comments::load(&app, &who, summary).await?,
        group_address,
        problem: &problem,
        spec: &spec,
        may_promote: may_edit(&who.user, &problem),
        locked,
        options,
        is_own,
        so_far: progress.get(summary.problem_id, summary.kind),
        best_play,
        sheet,
        working,
    })
}
