//! Hacks, in a contest's hacking phase and in a class's practice.

mod attempt;
mod list;

use actix_web::web::{Data, Path, get, post};

use crate::contest::hack::final_judging;
use crate::db::PublicId;
use crate::submission::search::Filter;
use crate::web::App;
use crate::web::page::Reply;
use crate::web::router::Routes;
use crate::web::visitor::SignedIn;

pub fn routes(router: &mut Routes) {
    router
        .route("/contests/{id}/hacks", get().to(list::of_contest))
        .route("/contests/{id}/hacks/{target}", get().to(attempt::target))
        .route("/contests/{id}/hacks/{target}", post().to(attempt::send))
        .route("/contests/{id}/final-judging", post().to(start_final_judging))
        .route("/classes/{id}/hacks", get().to(list::of_class))
        .route("/classes/{id}/hacks/{target}", get().to(attempt::target))
        .route("/classes/{id}/hacks/{target}", post().to(attempt::send))
        .route("/hacks/{id}", get().to(attempt::result))
        .route("/hacks/{id}/test", post().to(add_to_tests));
}

async fn start_final_judging(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let jury = app.policy.contest_as_juror(&who.user, *id).await?;
    let rejudge = app.policy.start_rejudges(&who.user, Filter { contest: Some(*id), ..Filter::default() });
    let problems: Vec<_> =
        app.policy.edit_contest_problems(&jury).await?.iter().map(|it| app.catalog.editor(it)).collect();
    let (additions, rejudge) = final_judging::start(&app.db, &problems, &app.dispatcher, &jury, rejudge).await?;
    let next = format!("/admin/rejudges/{rejudge}");
    let Some(additions) = additions else {
        return Ok(who.visitor.redirect_with_notice(&next, "The final judging had been started already. This is it."));
    };
    let mut notice = format!("The final judging has started. New tests from hacks: {}.", additions.added);
    if let Some(why) = additions.refusals.first() {
        notice += &format!(" Cases that could not be added: {}. {why}", additions.refusals.len());
    }
    Ok(who.visitor.redirect_with_notice(&next, &notice))
}

async fn add_to_tests(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let permit = app.policy.permit_adding_hack(&who.user, *id).await?;
    let notice = match final_judging::add_hack(&app.catalog, &app.dispatcher, permit).await? {
        true => "The case is now a hidden test. Earlier verdicts stand until you rejudge.",
        false => "The case is among the problem's tests already.",
    };
    Ok(who.visitor.redirect_with_notice(&format!("/hacks/{}", *id), notice))
}
