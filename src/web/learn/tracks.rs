//! The list of tracks and one track, with the reader's progress.

use actix_web::web::{Data, Path};
use askama::Template;

use crate::catalog::{StoredProblem, Track};
use crate::course::Class;
use crate::error::Result;
use crate::policy::{Policy, ReadableProblem, may_edit};
use crate::submission::Kind;
use crate::submission::progress::Progress;
use crate::web::App;
use crate::web::page::{Reply, page};
use crate::web::visitor::Visitor;

/// Of those that a problem is in, its page names this many.
const TRACKS_ON_A_PROBLEM: usize = 3;

#[derive(Template)]
#[template(path = "learn/track_cards.html")]
pub struct TrackCards<'a> {
    pub tracks: &'a [Track],
    /// None for a visitor.
    pub progress: Option<&'a Progress>,
}

impl askama::filters::HtmlSafe for TrackCards<'_> {}

/// Where a problem stands in its tracks, instructors' first.
#[derive(Template)]
#[template(path = "learn/track_places.html")]
pub struct TrackPlaces {
    places: Vec<(Track, usize)>,
}

impl askama::filters::HtmlSafe for TrackPlaces {}

impl TrackPlaces {
    pub async fn load(app: &App, visitor: &Visitor, problem: &ReadableProblem) -> Result<Self> {
        let mut tracks = app.policy.tracks_with(visitor.user(), problem).await?;
        tracks.sort_by_key(|track| track.is_builtin);
        let numbered = tracks.into_iter().filter_map(|track| track.place_of(problem.id).map(|at| (track, at + 1)));
        Ok(Self { places: numbered.take(TRACKS_ON_A_PROBLEM).collect() })
    }
}

#[derive(Template)]
#[template(path = "learn/tracks.html")]
struct ListPage<'a> {
    visitor: &'a Visitor,
    cards: TrackCards<'a>,
}

#[derive(Template)]
#[template(path = "learn/track.html")]
struct TrackPage<'a> {
    visitor: &'a Visitor,
    track: &'a Track,
    progress: &'a Progress,
    solved: usize,
    next: Option<&'a StoredProblem>,
    /// Those that the reader may set work for.
    classes: Vec<Class>,
    may_change: bool,
}

impl TrackPage<'_> {
    fn ways_solved(&self, problem: &StoredProblem) -> Vec<&'static str> {
        let solved = Kind::ALL.into_iter().filter(|&kind| self.progress.get(problem.id, kind).solved);
        solved.map(Kind::label).collect()
    }

    fn is_next(&self, problem: &StoredProblem) -> bool {
        self.next.is_some_and(|next| next.id == problem.id)
    }

    fn is_begun(&self) -> bool {
        self.track.problems.iter().any(|problem| self.progress.has_tried(problem.id))
    }

    fn may_edit(&self, problem: &StoredProblem) -> bool {
        self.visitor.user().is_some_and(|user| may_edit(user, problem))
    }
}

pub async fn list(app: Data<App>, visitor: Visitor) -> Reply {
    let tracks = app.policy.tracks(visitor.user()).await?;
    let progress = progress_of(&app, &visitor).await?;
    page(ListPage { visitor: &visitor, cards: TrackCards { tracks: &tracks, progress: progress.as_ref() } })
}

pub async fn show(app: Data<App>, visitor: Visitor, id: Path<String>) -> Reply {
    let track = app.policy.track(visitor.user(), &id).await?;
    let progress = progress_of(&app, &visitor).await?.unwrap_or_default();
    let mut classes = Vec::new();
    if let Some(user) = visitor.user().filter(|user| user.is_staff()) {
        for class in Class::taught_by(&app.db, user.id).await? {
            let access = app.policy.class_access(user, class).await?;
            classes.extend(access.filter(|access| access.may_change()).map(|access| access.class));
        }
    }
    page(TrackPage {
        visitor: &visitor,
        track: &track,
        progress: &progress,
        solved: progress.solved_in(&track),
        next: progress.ahead_in(&track).first().copied(),
        classes,
        may_change: visitor.user().is_some_and(|user| Policy::may_change_track(user, &track)),
    })
}

async fn progress_of(app: &App, visitor: &Visitor) -> Result<Option<Progress>> {
    match visitor.user() {
        Some(user) => Progress::of(&app.db, user.id).await.map(Some),
        None => Ok(None),
    }
}
