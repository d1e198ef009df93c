//! An assignment's similar programs, as a list and side by side.

use actix_web::web::{Data, Path, get};
use askama::Template;

use crate::course::similarity::{self, Comparison, Entry, MOST_PAIRS, ProblemPairs};
use crate::course::{Assignment, AssistClass, OnAssignment};
use crate::db::PublicId;
use crate::policy::permit::Permit;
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
    access: Permit<AssistClass>,
    assignment: Assignment,
    report: Vec<ProblemPairs>,
}

#[derive(Template)]
#[template(path = "course/similarity_pair.html")]
struct PairPage<'a> {
    visitor: &'a Visitor,
    access: Permit<AssistClass>,
    assignment: Assignment,
    comparison: Comparison,
}

/// Source that is not shared, and the shared stretch after it, if any.
struct Piece {
    own: String,
    shared: String,
}

async fn list(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let OnAssignment { access, assignment } = app.policy.assignment::<AssistClass>(&who.user, *id).await?.into_inner();
    let learners = access.learners(&app.db).await?;
    let report = similarity::report(&app.db, &app.catalog, &assignment, &learners).await?;
    page(ListPage { visitor: &who.visitor, access, assignment, report })
}

async fn compare(app: Data<App>, who: SignedIn, path: Path<(PublicId, String, PublicId, PublicId)>) -> Reply {
    let (id, slug, first, second) = path.into_inner();
    let OnAssignment { access, assignment } = app.policy.assignment::<AssistClass>(&who.user, id).await?.into_inner();
    let learners = access.learners(&app.db).await?;
    let comparison = similarity::compare(&app.db, &app.catalog, &assignment, &learners, &slug, [first, second]).await?;
    page(PairPage { visitor: &who.visitor, access, assignment, comparison })
}

impl PairPage<'_> {
    fn sides(&self) -> Vec<(&Entry, Vec<Piece>)> {
        let sides = self.comparison.pair.entries.iter().zip(&self.comparison.shared).map(|(entry, stretches)| {
            let source = &entry.code.source;
            let mut pieces = Vec::new();
            let mut done = 0;
            for stretch in stretches {
                let own = shown(&source[done..stretch.start]);
                pieces.push(Piece { own, shared: shown(&source[stretch.clone()]) });
                done = stretch.end;
            }
            pieces.push(Piece { own: shown(&source[done..]), shared: String::new() });
            (entry, pieces)
        });
        sides.collect()
    }
}

/// Direction controls would make the code read differently from how it runs.
fn shown(source: &str) -> String {
    source.replace(|symbol| matches!(symbol, '\0' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "\u{fffd}")
}
