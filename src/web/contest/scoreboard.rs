//! The scoreboard: its page, the projector view, the download and the reveal.

mod download;
mod table;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::{Deserialize, Serialize};

use crate::contest::board::Board;
use crate::contest::board::reveal::{self, Extent};
use crate::contest::{ContestAccess, ContestPhase, Team};
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, link, page_or_refusal, redirect};
use crate::web::paging::Pager;
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};
use table::Table;

const PAGE_SIZE: usize = 50;
/// Few enough to fit on a screen, since nobody scrolls a projector during the reveal.
const ROWS_IN_REVEAL: usize = 8;

pub fn routes(router: &mut Routes) {
    router
        .route("/contests/{id}/scoreboard", get().to(show))
        .route("/contests/{id}/projector", get().to(project))
        .route("/contests/{id}/standings.csv", get().to(download::standings))
        .route("/contests/{id}/reveal", post().to(advance_reveal));
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct BoardQuery {
    /// Without one, the page on which the reveal stands, or else the first.
    page: Option<usize>,
    view: Option<RequestedView>,
}

/// For jurors and virtual teams, who otherwise see a board of their own.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RequestedView {
    Public,
}

/// What the page and the projector view share.
struct BoardView<'a> {
    access: &'a ContestAccess,
    board: &'a Board,
    choice: BoardQuery,
    path: &'a str,
    pager: Pager,
}

impl<'a> BoardView<'a> {
    fn table(&self, own: Option<&Team>) -> Result<Table<'a>> {
        let first = (self.pager.number - 1) * PAGE_SIZE;
        Table::new(&self.access.contest, self.board, first..first + PAGE_SIZE, own)
    }

    fn address(&self) -> String {
        link(self.path, self.choice)
    }

    fn frozen_since(&self) -> Option<Time> {
        self.access.contest.frozen_since(self.access.now)
    }

    fn is_jury_view(&self) -> bool {
        self.choice.view.is_none() && self.access.is_juror
    }

    fn offers_reveal(&self) -> bool {
        self.access.is_juror && self.frozen_since().is_some() && self.access.phase() == ContestPhase::Over
    }

    /// The latest step of the reveal, in words.
    fn opened(&self) -> Option<String> {
        let (index, column) = self.board.progress.opened?;
        let row = &self.board.standings.rows[index];
        let label = self.board.standings.problems[column].label;
        Some(format!("Just opened: problem {label} of {}, now at rank {}.", row.team.name, row.rank))
    }
}

#[derive(Template)]
#[template(path = "contest/scoreboard/page.html")]
struct ScoreboardPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    shown: &'a BoardView<'a>,
    table: Table<'a>,
    error: Option<String>,
}

impl ScoreboardPage<'_> {
    fn download(&self) -> String {
        link(&format!("{}/standings.csv", self.access.contest.path()), BoardQuery { page: None, ..self.shown.choice })
    }

    fn is_virtual(&self) -> bool {
        self.access.team.as_ref().is_some_and(|team| team.virtual_start.is_some())
    }

    /// How far a virtual team has come, while it competes.
    fn virtual_minute(&self) -> Option<i64> {
        let contest = &self.access.contest;
        let now = self.access.now;
        let team = self.access.team.as_ref().filter(|_| self.is_virtual() && self.shown.choice.view.is_none());
        let team = team.filter(|team| team.is_competing(contest, now))?;
        Some(now.0.duration_since(team.starts_at(contest).0).as_mins())
    }
}

#[derive(Template)]
#[template(path = "contest/scoreboard/projector.html")]
struct ProjectorPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    shown: &'a BoardView<'a>,
    table: Table<'a>,
    error: Option<String>,
}

async fn show(app: Data<App>, visitor: Visitor, id: Path<PublicId>, choice: Query<BoardQuery>) -> Reply {
    let access = app.policy.contest(visitor.user(), *id).await?;
    render(&app, &visitor, &access, *choice, false, None).await
}

/// Always the public view: it is often a juror's browser that faces the room.
async fn project(app: Data<App>, visitor: Visitor, id: Path<PublicId>, choice: Query<BoardQuery>) -> Reply {
    let access = app.policy.contest(visitor.user(), *id).await?;
    render(&app, &visitor, &access, BoardQuery { view: Some(RequestedView::Public), ..*choice }, true, None).await
}

async fn render(
    app: &App,
    visitor: &Visitor,
    access: &Permit<ContestAccess>,
    choice: BoardQuery,
    is_projector: bool,
    refusal: Option<Error>,
) -> Reply {
    let board = app.boards.seen_by(access, choice.view.is_some()).await?;
    let path = format!("{}/{}", access.contest.path(), if is_projector { "projector" } else { "scoreboard" });
    let count = board.standings.rows.len().div_ceil(PAGE_SIZE).max(1);
    let of_reveal = board.progress.opened.map(|(row, _)| row / PAGE_SIZE + 1);
    let number = choice.page.or(of_reveal).unwrap_or(1).clamp(1, count);
    let pager = Pager { address: link(&path, BoardQuery { page: None, ..choice }), number, count };
    let shown = &BoardView { access, board: &board, choice, path: &path, pager };
    if !is_projector {
        let table = shown.table(access.team.as_ref())?;
        return page_or_refusal(refusal, |error| ScoreboardPage { visitor, access, shown, table, error });
    }
    let table = match board.progress.opened.filter(|_| choice.page.is_none()) {
        Some((row, _)) => {
            let end = (row + ROWS_IN_REVEAL / 2).max(ROWS_IN_REVEAL).min(board.standings.rows.len());
            Table::new(&access.contest, &board, end.saturating_sub(ROWS_IN_REVEAL)..end, None)?
        }
        None => shown.table(None)?,
    };
    page_or_refusal(refusal, |error| ProjectorPage { visitor, access, shown, table, error })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RevealForm {
    /// How many cells were open when the form was shown.
    step: i64,
    all: Option<String>,
    projector: Option<String>,
}

async fn advance_reveal(app: Data<App>, who: SignedIn, id: Path<PublicId>, form: Form<RevealForm>) -> Reply {
    let access = app.policy.contest_as_juror(&who.user, *id).await?;
    let extent = if form.all.is_some() { Extent::All } else { Extent::CellAfter(form.step) };
    if let Err(error) = reveal::advance(&app.db, &access, extent).await {
        let public = BoardQuery { page: None, view: Some(RequestedView::Public) };
        return render(&app, &who.visitor, &access, public, form.projector.is_some(), Some(error)).await;
    }
    let back = if form.projector.is_some() { "projector" } else { "scoreboard?view=public" };
    Ok(redirect(&format!("{}/{back}", access.contest.path())))
}
