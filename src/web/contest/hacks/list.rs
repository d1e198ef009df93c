//! The programs that there are to hack, and the hacks so far.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use askama::Template;
use serde::Deserialize;

use crate::catalog::StoredProblem;
use crate::contest::hack::final_judging::{self, State};
use crate::contest::hack::{HackContext, HackPage, Target};
use crate::contest::{ContestAccess, Letters};
use crate::course::ClassAccess;
use crate::db::PublicId;
use crate::error::Result;
use crate::policy::Policy;
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, page};
use crate::web::visitor::{SignedIn, Visitor};

const TARGETS_SHOWN: usize = 50;

#[derive(Deserialize)]
pub struct PageQuery {
    problem: Option<String>,
    /// How many targets to pass over.
    #[serde(default)]
    skip: usize,
    before: Option<PublicId>,
}

struct Listing {
    context: Permit<HackContext>,
    problems: Vec<Arc<StoredProblem>>,
    chosen: Option<Chosen>,
    hacks: HackPage,
    letters: Letters,
}

struct Chosen {
    problem: Arc<StoredProblem>,
    kept_back: Option<&'static str>,
    targets: Vec<Target>,
    next_skip: Option<usize>,
}

impl Listing {
    async fn load(app: &App, context: Permit<HackContext>, query: &PageQuery) -> Result<Self> {
        let problems = app.policy.problems_to_hack(&context).await?;
        let named = problems.iter().find(|(problem, _)| Some(&problem.slug) == query.problem.as_ref());
        let first_open = problems.iter().min_by_key(|(_, kept_back)| kept_back.is_some());
        let mut chosen = None;
        if let Some((problem, kept_back)) = named.or(first_open).cloned() {
            let all = if kept_back.is_none() { context.targets(&app.db, problem.id).await? } else { Vec::new() };
            let next_skip = Some(query.skip.saturating_add(TARGETS_SHOWN)).filter(|&next| next < all.len());
            let targets = all.into_iter().skip(query.skip).take(TARGETS_SHOWN).collect();
            chosen = Some(Chosen { problem, kept_back, targets, next_skip });
        }
        let hacks = context.hacks(&app.db, query.before).await?;
        let letters = Letters::of(&app.db, context.scope.contest_id()).await?;
        let problems = problems.into_iter().map(|(problem, _)| problem).collect();
        Ok(Self { context, problems, chosen, hacks, letters })
    }
}

#[derive(Template)]
#[template(path = "contest/hacks/of_contest.html")]
struct ContestPage<'a> {
    visitor: &'a Visitor,
    access: Permit<ContestAccess>,
    listing: Listing,
    /// Only the jury is told.
    final_judging: Option<State>,
}

#[derive(Template)]
#[template(path = "contest/hacks/of_class.html")]
struct ClassPage<'a> {
    visitor: &'a Visitor,
    access: Permit<ClassAccess>,
    listing: Listing,
}

pub async fn of_contest(app: Data<App>, who: SignedIn, id: Path<PublicId>, query: Query<PageQuery>) -> Reply {
    let access = app.policy.contest(Some(&who.user), *id).await?;
    let listing = Listing::load(&app, Policy::contest_context(&who.user, &access)?, &query).await?;
    let final_judging =
        if access.is_juror { Some(final_judging::state(&app.db, &access.contest, access.now).await?) } else { None };
    page(ContestPage { visitor: &who.visitor, access, listing, final_judging })
}

pub async fn of_class(app: Data<App>, who: SignedIn, id: Path<PublicId>, query: Query<PageQuery>) -> Reply {
    let access = app.policy.class::<ClassAccess>(&who.user, *id).await?;
    let listing = Listing::load(&app, Policy::class_context(&access), &query).await?;
    page(ClassPage { visitor: &who.visitor, access, listing })
}
