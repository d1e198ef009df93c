//! The scoreboard: its page, the projector view, the download and the reveal.

mod download;
mod rows;

use std::borrow::Cow;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::{Deserialize, Serialize};

use crate::contest::board::Board;
use crate::contest::board::reveal::{self, Extent};
use crate::contest::{ContestAccess, ContestPhase, Scoring};
use crate::db::PublicId;
use crate::error::Error;
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, link, page_or_refusal, redirect};
use crate::web::paging::Pager;
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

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

/// The scoreboard's own page, or the projector view.
#[derive(Template)]
#[template(path = "contest/scoreboard.html")]
struct BoardPage<'a> {
    visitor: &'a Visitor,
    access: &'a ContestAccess,
    board: &'a Board,
    choice: BoardQuery,
    is_projector: bool,
    path: String,
    pager: Pager,
    rows: Vec<Cow<'a, str>>,
    error: Option<String>,
}

impl BoardPage<'_> {
    fn download(&self) -> String {
        link(&format!("{}/standings.csv", self.access.contest.path()), BoardQuery { page: None, ..self.choice })
    }

    fn is_virtual(&self) -> bool {
        self.access.team.as_ref().is_some_and(|team| team.virtual_start.is_some())
    }

    /// How far a virtual team has come, while it competes.
    fn virtual_minute(&self) -> Option<i64> {
        let start = self.access.competing_team()?.virtual_start?;
        self.choice.view.is_none().then(|| self.access.now.0.duration_since(start.0).as_mins())
    }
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
    let board = &app.boards.seen_by(access, choice.view.is_some()).await?;
    let path = format!("{}/{}", access.contest.path(), if is_projector { "projector" } else { "scoreboard" });
    let teams = board.standings.rows.len();
    let opened_row = board.progress.opened.map(|(row, _)| row);
    let count = teams.div_ceil(PAGE_SIZE).max(1);
    let number = choice.page.or(opened_row.map(|row| row / PAGE_SIZE + 1)).unwrap_or(1).clamp(1, count);
    let pager = Pager { address: link(&path, BoardQuery { page: None, ..choice }), number, count };
    let shown = match opened_row {
        Some(row) if is_projector && choice.page.is_none() => {
            let end = (row + ROWS_IN_REVEAL / 2).max(ROWS_IN_REVEAL).min(teams);
            end.saturating_sub(ROWS_IN_REVEAL)..end
        }
        _ => (number - 1) * PAGE_SIZE..teams.min(number * PAGE_SIZE),
    };
    let rows = rows::render(&access.contest, board, shown, access.team.as_ref().filter(|_| !is_projector))?;
    let page = |error| BoardPage { visitor, access, board, choice, is_projector, path, pager, rows, error };
    page_or_refusal(refusal, page)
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
