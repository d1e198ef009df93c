//! An instructor's own tracks: their list, and the form that makes or changes one.

use std::collections::BTreeMap;
use std::sync::Arc;

use actix_web::web::{Data, Path, get, post};
use askama::Template;
use serde::Deserialize;

use crate::catalog::{Audience, StoredProblem, Track};
use crate::course::edit_track::{self, ChangeTrack, MakeTrack, Settings};
use crate::course::stale;
use crate::error::{Error, Result};
use crate::text::{clipped, decimal};
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::router::Routes;
use crate::web::shelves::{Shelf, shelves};
use crate::web::visitor::{Instructor, Visitor};
use crate::web::{App, input};

const STEP_FIELD: &str = "step.";
const LONGEST_QUOTE: usize = 40;

pub fn routes(router: &mut Routes) {
    router
        .route("/admin/tracks", get().to(list))
        .route("/admin/tracks/new", get().to(show_new))
        .route("/admin/tracks/new", post().to(create))
        .route("/admin/tracks/{id}", get().to(show_edit))
        .route("/admin/tracks/{id}", post().to(update))
        .route("/admin/tracks/{id}/delete", post().to(delete));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TrackForm {
    title: String,
    description: String,
    audience: Audience,
    /// Those named `step.SLUG` give the problems, and their numbers give the order.
    #[serde(flatten)]
    other_fields: BTreeMap<String, String>,
}

impl TrackForm {
    /// With those of its problems that the maker can read.
    fn of(track: &Track, maker: &MakeTrack) -> Self {
        let readable = track.problems.iter().filter(|problem| maker.problems.iter().any(|it| it.id == problem.id));
        let steps =
            readable.zip(1..).map(|(it, number): (_, u32)| (format!("{STEP_FIELD}{}", it.slug), number.to_string()));
        Self {
            title: track.title.clone(),
            description: track.description.clone(),
            audience: track.audience,
            other_fields: steps.collect(),
        }
    }

    fn step(&self, problem: &StoredProblem) -> &str {
        self.other_fields.get(&format!("{STEP_FIELD}{}", problem.slug)).map_or("", |typed| typed.trim())
    }

    /// Each slug with what was typed for it, in order. What is no number comes first.
    fn steps(&self) -> Vec<(&str, &str)> {
        let named = self.other_fields.iter();
        let mut steps: Vec<_> =
            named.filter_map(|(field, typed)| Some((field.strip_prefix(STEP_FIELD)?, typed.trim()))).collect();
        steps.retain(|(_, typed)| !typed.is_empty());
        steps.sort_by_cached_key(|(_, typed)| hundredths(typed));
        steps
    }

    fn parse(&self, problems: &[Arc<StoredProblem>]) -> Result<Settings> {
        let steps = self.steps();
        if let Some(&(slug, typed)) = steps.first().filter(|(_, typed)| hundredths(typed).is_none()) {
            let title = problems.iter().find(|it| it.slug == slug).map_or(slug, |it| &it.description.title);
            let typed = clipped(typed, LONGEST_QUOTE);
            return Err(Error::Invalid(format!("{title}: a step is a number such as 3 or 2.5, and “{typed}” is not.")));
        }
        Ok(Settings {
            title: self.title.clone(),
            description: self.description.clone(),
            audience: self.audience,
            slugs: steps.into_iter().map(|(slug, _)| slug.to_owned()).collect(),
        })
    }
}

fn hundredths(typed: &str) -> Option<u64> {
    decimal(typed, 2).map(|number| (number * 100.0).round() as u64)
}

#[derive(Template)]
#[template(path = "teach/tracks.html")]
struct ListPage {
    visitor: Visitor,
    tracks: Vec<Track>,
}

#[derive(Template)]
#[template(path = "teach/track.html")]
struct FormPage {
    visitor: Visitor,
    /// None for a new track.
    id: Option<String>,
    shelves: Vec<Shelf>,
    draft: TrackForm,
    seen: String,
    error: Option<String>,
}

impl FormPage {
    fn new(visitor: Visitor, maker: &MakeTrack, draft: TrackForm) -> Self {
        let chosen: Vec<_> = draft.steps().into_iter().map(|(slug, _)| slug).collect();
        let shelves = shelves(&maker.problems, &chosen);
        Self { visitor, id: None, shelves, draft, seen: String::new(), error: None }
    }

    fn editing(visitor: Visitor, ChangeTrack { maker, track }: &ChangeTrack, draft: TrackForm) -> Self {
        let seen = stale::fingerprint(&edit_track::shown(track));
        Self { id: Some(track.id.clone()), seen, ..Self::new(visitor, maker, draft) }
    }
}

#[derive(Deserialize)]
struct Start {
    /// The id of a track to start from.
    from: Option<String>,
}

async fn list(app: Data<App>, who: Instructor) -> Reply {
    page(ListPage { tracks: app.policy.tracks_to_change(&who.user).await?, visitor: who.visitor })
}

async fn show_new(app: Data<App>, who: Instructor, start: Query<Start>) -> Reply {
    let maker = app.policy.make_track(&who.user).await?;
    let draft = match &start.from {
        Some(id) => TrackForm::of(&app.policy.track(Some(&who.user), id).await?, &maker),
        None => TrackForm::default(),
    };
    page(FormPage::new(who.visitor, &maker, TrackForm { audience: Audience::default(), ..draft }))
}

async fn create(app: Data<App>, who: Instructor, form: Form<TrackForm>) -> Reply {
    let maker = app.policy.make_track(&who.user).await?;
    let settings = form.parse(&maker.problems);
    match async { edit_track::create(&app.db, &maker, settings?).await }.await {
        Ok(id) => Ok(who.visitor.redirect_with_notice(&format!("/tracks/{id}"), "The track is made.")),
        Err(error) => refused(error, |error| FormPage { error, ..FormPage::new(who.visitor, &maker, form.fields) }),
    }
}

async fn show_edit(app: Data<App>, who: Instructor, id: Path<String>) -> Reply {
    let permit = app.policy.change_track(&who.user, &id).await?;
    page(FormPage::editing(who.visitor, &permit, TrackForm::of(&permit.track, &permit.maker)))
}

async fn update(app: Data<App>, who: Instructor, id: Path<String>, form: Form<TrackForm>) -> Reply {
    let permit = app.policy.change_track(&who.user, &id).await?;
    let settings = form.parse(&permit.maker.problems);
    let saving = async { edit_track::update(&app.db, &app.catalog, &permit, settings?, form.posted.seen()).await };
    let Err(error) = saving.await else {
        return Ok(who.visitor.redirect_with_notice(&permit.track.path(), "The track is saved."));
    };
    let mut editor = FormPage::editing(who.visitor, &permit, form.fields);
    input::keep_seen(&mut editor.seen, &form.posted, &error);
    refused(error, |error| FormPage { error, ..editor })
}

async fn delete(app: Data<App>, who: Instructor, id: Path<String>) -> Reply {
    edit_track::delete(&app.db, &app.policy.change_track(&who.user, &id).await?).await?;
    Ok(who.visitor.redirect_with_notice("/admin/tracks", "The track is deleted."))
}
