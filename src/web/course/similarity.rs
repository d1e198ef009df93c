//! An assignment's similar programs, as a list and side by side.

use std::ops::Range;

use actix_web::web::{Data, Path, get};
use askama::Template;

use crate::course::similarity::{self, Comparison, MOST_PAIRS, ProblemPairs};
use crate::course::{Assignment, AssistClass, ClassAccess};
use crate::db::PublicId;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/assignments/{id}/similarity", get().to(list))
        .route("/assignments/{id}/similarity/{slug}/{first}/{second}", get().to(compare));
}

#[derive(Template)]
#[template(path = "course/similarity.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    assignment: &'a Assignment,
    report: Vec<ProblemPairs>,
}

#[derive(Template)]
#[template(path = "course/similarity_pair.html")]
struct PairPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    assignment: &'a Assignment,
    comparison: Comparison,
}

async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let permit = app.policy.assignment::<AssistClass>(&who.user, *id).await?;
    let report = similarity::report(&app.db, &app.catalog, &permit).await?;
    page(ListPage { visitor: &who.visitor, access: &permit, assignment: &permit.assignment, report })
}

async fn compare(app: Data<App>, who: SignedIn, path: Path<(PublicId, String, PublicId, PublicId)>) -> Reply {
    let (id, slug, first, second) = path.into_inner();
    let permit = app.policy.assignment::<AssistClass>(&who.user, id).await?;
    let comparison = similarity::compare(&app.db, &app.catalog, &permit, &slug, [first, second]).await?;
    page(PairPage { visitor: &who.visitor, access: &permit, assignment: &permit.assignment, comparison })
}

/// The source, cut at both ends of each shared stretch. So every second piece is shared.
fn pieces(source: &str, shared: &[Range<usize>]) -> Vec<String> {
    let ends = shared.iter().flat_map(|stretch| [stretch.start, stretch.end]);
    let cuts: Vec<_> = [0].into_iter().chain(ends).chain([source.len()]).collect();
    cuts.windows(2).map(|cut| shown(&source[cut[0]..cut[1]])).collect()
}

/// Direction controls would make the code read differently from how it runs.
fn shown(source: &str) -> String {
    source.replace(|symbol| matches!(symbol, '\0' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "\u{fffd}")
}
