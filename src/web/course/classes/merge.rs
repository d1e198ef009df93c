//! Merging a learner's two accounts.

use std::collections::HashMap;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::course::edit_class::merge::{self, Choice, GradePair, Side};
use crate::course::edit_class::people;
use crate::course::{ChangeClass, Member};
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}/people/{user}/merge", get().to(show))
        .route("/classes/{id}/people/{user}/merge", post().to(merge));
}

/// The class's id and the learner's.
type Ids = Path<(PublicId, PublicId)>;
/// By the name of each question's field.
type Answers = HashMap<String, String>;

#[derive(Deserialize)]
struct Chosen {
    other: Option<PublicId>,
}

#[derive(Deserialize)]
struct Fields {
    other: PublicId,
    stays: PublicId,
    record: PublicId,
}

#[derive(Template)]
#[template(path = "course/merge_choose.html")]
struct ChoosePage<'a> {
    visitor: &'a Visitor,
    access: Permit<ChangeClass>,
    member: Member,
    /// Each with whether they were removed.
    others: Vec<(Member, bool)>,
}

#[derive(Template)]
#[template(path = "course/merge.html")]
struct MergePage<'a> {
    visitor: &'a Visitor,
    access: Permit<ChangeClass>,
    sides: [Side; 2],
    stays: PublicId,
    record: PublicId,
    /// Where either account has a grade.
    pairs: Vec<GradePair>,
    answers: Answers,
    error: Option<String>,
}

impl<'a> MergePage<'a> {
    async fn load(app: &App, visitor: &'a Visitor, access: Permit<ChangeClass>, ids: [PublicId; 2]) -> Result<Self> {
        let sides = merge::sides(&app.db, &access, ids).await?;
        let mut pairs = GradePair::all(&app.db, &access, [&sides[0].member, &sides[1].member]).await?;
        pairs.retain(GradePair::has_a_grade);
        // The account that is in use, with the record that a roster gave.
        let in_use = sides.iter().rev().max_by_key(|side| (side.may_stay(), side.has_signed_in, side.submissions));
        let listed = sides.iter().rev().max_by_key(|side| (side.member.listed, !side.removed));
        let stays = in_use.map_or(ids[0], |side| side.member.public_id);
        let record = listed.map_or(ids[0], |side| side.member.public_id);
        Ok(Self { visitor, access, sides, stays, record, pairs, answers: HashMap::new(), error: None })
    }
}

async fn show(app: Data<App>, who: SignedIn, ids: Ids, chosen: Query<Chosen>) -> Reply {
    let (id, user) = *ids;
    let access = app.policy.class::<ChangeClass>(&who.user, id).await?;
    let Some(other) = chosen.other else {
        let member = people::find(&app.db, &access, user).await?;
        let mut others = merge::candidates(&app.db, &access).await?;
        others.retain(|(other, _)| other.public_id != user);
        return page(ChoosePage { visitor: &who.visitor, access, member, others });
    };
    page(MergePage::load(&app, &who.visitor, access, [user, other]).await?)
}

async fn merge(app: Data<App>, who: SignedIn, ids: Ids, form: Form<Fields>, all: Form<Answers>) -> Reply {
    let (id, user) = *ids;
    let access = app.policy.class::<ChangeClass>(&who.user, id).await?;
    let Fields { other, stays, record } = form.fields;
    if ![user, other].contains(&stays) {
        return Err(Error::invalid("Choose which of the two accounts stays."));
    }
    let answers = all.fields;
    let choice = Choice { stays, leaves: if stays == user { other } else { user }, record, answers: &answers };
    match merge::merge(&app.db, &access, &choice).await {
        Ok(is_overridden) => {
            let mut notice = String::from("The two are one learner now. Tell them to sign in with this account.");
            if is_overridden {
                notice += " Together the attempts earn less at some assignments, so an override keeps the better grade: see the audit log.";
            }
            Ok(who.visitor.redirect_with_notice(&format!("{}/people/{stays}", access.class.path()), &notice))
        }
        Err(error) => {
            let shown = MergePage::load(&app, &who.visitor, access, [user, other]).await?;
            refused(error, |error| MergePage { stays, record, answers, error, ..shown })
        }
    }
}
