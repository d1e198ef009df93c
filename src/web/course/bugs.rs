//! A problem's common bugs, for staff: the groups, their notes, and making a test of one.

mod card;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use self::card::{Card, Context, Draft};
pub use self::card::{Example, address};
use crate::catalog::StoredProblem;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::Policy;
use crate::policy::permit::Permit;
use crate::submission::bug::Bug;
use crate::submission::bug::groups::{self, ReviewBugs};
use crate::submission::bug::note::{self, ListedNote};
use crate::submission::search::Page;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::learn::history::PAGE_SIZE;
use crate::web::page::{Reply, page, page_or_refusal};
use crate::web::paging::{PageNumber, Pager};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

const GROUPS_PER_PAGE: usize = 10;

pub fn routes(router: &mut Routes) {
    router
        .route("/problems/{slug}/bugs", get().to(list))
        .route("/problems/{slug}/bugs/{bug}", get().to(show))
        .route("/problems/{slug}/bugs/{bug}/note", post().to(write_note))
        .route("/problems/{slug}/bugs/{bug}/test", post().to(make_test))
        .route("/problems/{slug}/notes/{note}/delete", post().to(delete_note));
}

async fn review(app: &App, who: &SignedIn, slug: &str) -> Result<Permit<ReviewBugs>> {
    app.policy.review_bugs(&who.user, &app.policy.problem(Some(&who.user), slug).await?).await
}

#[derive(Template)]
#[template(path = "bugs/list.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    total: usize,
    cards: Vec<Card<'a>>,
    pager: Pager,
    /// Notes that the reader may remove, on groups in which they can see no program now.
    stranded: Vec<&'a ListedNote>,
}

async fn list(app: Data<App>, who: SignedIn, slug: Path<String>, asked: Query<PageNumber>) -> Reply {
    let permit = review(&app, &who, &slug).await?;
    let context = Context::load(&app, &who.visitor, &permit).await?;
    let groups = groups::list(&app.db, &permit).await?;
    let total = groups.len();
    let removable = context.notes.iter().filter(|note| Policy::may_delete_note(&who.user, note));
    let stranded = removable.filter(|note| groups.iter().all(|group| group.bug != note.bug)).collect();
    let (pager, groups) = Pager::cut(groups, GROUPS_PER_PAGE, asked.page, format!("/problems/{slug}/bugs"));
    let mut cards = Vec::new();
    for group in groups {
        cards.push(Card::load(&app, &context, group).await?);
    }
    page(ListPage { visitor: &who.visitor, problem: &permit.problem, total, cards, pager, stranded })
}

#[derive(Template)]
#[template(path = "bugs/group.html")]
struct GroupPage<'a> {
    visitor: &'a Visitor,
    problem: &'a StoredProblem,
    card: Card<'a>,
    found: Page,
    is_newest: bool,
    error: Option<String>,
}

#[derive(Default)]
struct View {
    before: Option<PublicId>,
    draft: Option<Draft>,
    refusal: Option<Error>,
}

async fn group_page(app: &App, who: &SignedIn, permit: &Permit<ReviewBugs>, bug: &Bug, view: View) -> Reply {
    let context = Context::load(app, &who.visitor, permit).await?;
    let card = Card::load(app, &context, groups::find(&app.db, permit, bug).await?).await?.alone(view.draft);
    let found = app.policy.submissions(&who.user, permit.filter(bug), view.before, PAGE_SIZE).await?;
    let is_newest = view.before.is_none();
    let visitor = &who.visitor;
    page_or_refusal(view.refusal, |error| GroupPage {
        visitor,
        problem: &permit.problem,
        card,
        found,
        is_newest,
        error,
    })
}

#[derive(Deserialize)]
struct Position {
    before: Option<PublicId>,
}

async fn show(app: Data<App>, who: SignedIn, path: Path<(String, Bug)>, position: Query<Position>) -> Reply {
    let (slug, bug) = &*path;
    let permit = review(&app, &who, slug).await?;
    group_page(&app, &who, &permit, bug, View { before: position.before, ..View::default() }).await
}

async fn write_note(app: Data<App>, who: SignedIn, path: Path<(String, Bug)>, form: Form<Draft>) -> Reply {
    let (slug, bug) = &*path;
    let permit = review(&app, &who, slug).await?;
    let writing =
        async { note::write(&app.db, &app.policy.write_note(&permit, bug, form.everyone).await?, &form.text).await };
    if let Err(refusal) = writing.await {
        let view = View { before: None, draft: Some(form.fields), refusal: Some(refusal) };
        return group_page(&app, &who, &permit, bug, view).await;
    }
    let readers = if form.everyone { "everyone" } else { "everyone in your classes" };
    let notice = format!("The note is saved. It reaches {readers} who has this bug, now or later.");
    Ok(who.visitor.redirect_with_notice(&address(slug, bug), &notice))
}

async fn delete_note(app: Data<App>, who: SignedIn, path: Path<(String, PublicId)>) -> Reply {
    let (slug, id) = &*path;
    let permit = review(&app, &who, slug).await?;
    note::delete(&app.db, &app.policy.delete_note(&permit, *id).await?).await?;
    Ok(who.visitor.redirect_with_notice(&format!("/problems/{slug}/bugs"), "The note is removed."))
}

#[derive(Deserialize)]
struct Shown {
    /// The submission whose input the page showed.
    example: Option<PublicId>,
}

async fn make_test(app: Data<App>, who: SignedIn, path: Path<(String, Bug)>, form: Form<Shown>) -> Reply {
    let (slug, bug) = &*path;
    let permit = review(&app, &who, slug).await?;
    let group = groups::find(&app.db, &permit, bug).await?;
    let editor = app.catalog.editor(&app.policy.edit_problem(&who.user, slug).await?);
    let example = Example::load(&app, &who.user, bug, form.example.unwrap_or(group.example)).await?;
    let adding = async {
        let is_member = example.summary.problem_id == permit.problem.id && example.summary.bug.as_ref() == Some(bug);
        let input = example.typed_input().filter(|_| is_member).ok_or_else(|| {
            Error::Conflict("That example shows no failing input of this group now, so no test was added.".into())
        })?;
        if let Some(name) = card::test_named(&permit.problem.spec, &input) {
            return Ok(format!("This input is already the test {name}."));
        }
        editor.add_hidden_test(app.dispatcher.require_judge(), &input, "From a common bug.").await?;
        Result::<String>::Ok("The input is now a hidden test. Rejudge to hold earlier programs to it.".into())
    };
    match adding.await {
        Ok(notice) => Ok(who.visitor.redirect_with_notice(&address(slug, bug), &notice)),
        Err(refusal) => group_page(&app, &who, &permit, bug, View { refusal: Some(refusal), ..View::default() }).await,
    }
}
