//! A contest's changes, as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use actix_web::web::{Bytes, Data, Path, get};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;

use crate::account::session;
use crate::contest::ContestAccess;
use crate::contest::clarification::News;
use crate::contest::live::{Clock, Snapshot};
use crate::db::PublicId;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, unbuffered};
use crate::web::router::Routes;
use crate::web::visitor::Visitor;

/// Saying the time again corrects countdowns, keeps proxies from closing the stream, and finds readers who have gone.
const CLOCK_EVERY: Duration = Duration::from_secs(15);

pub fn routes(router: &mut Routes) {
    router.route("/contests/{id}/events", get().to(events));
}

#[derive(Deserialize)]
struct Options {
    /// `false` ends the reply after its opening.
    stream: Option<bool>,
    /// For whom the page was made.
    user: Option<PublicId>,
}

async fn events(app: Data<App>, visitor: Visitor, id: Path<PublicId>, options: Query<Options>) -> Reply {
    let mut response = unbuffered("text/event-stream");
    if options.user.is_some() && options.user != visitor.user().map(|user| user.public_id) {
        // The browser keeps asking, and so notices a sign-in from another tab.
        return Ok(response.body(format!("retry: 10000\n{}", event("signed_out", "{}"))));
    }
    let access = app.policy.contest(visitor.user(), *id).await?;
    let mut snapshots = app.watchers.watch(&access).await?;
    let snapshot = snapshots.borrow_and_update().clone();
    let listener = Listener {
        board: snapshot.board_version(access.team.as_ref()),
        news: access.news(&snapshot.clarifications),
        clock: Clock::of(&access.contest, access.team.as_ref(), access.now),
        clock_sent: Instant::now(),
        app,
        visitor,
        access: access.into_inner(),
        snapshots,
        snapshot,
    };
    let opening = listener.opening();
    if options.stream == Some(false) {
        return Ok(response.body(opening));
    }
    let changes = stream::unfold(listener, |mut listener| async move { Some((listener.next().await?, listener)) });
    Ok(response.streaming(stream::iter([opening]).chain(changes).map(|text| Ok::<_, Infallible>(Bytes::from(text)))))
}

/// One open page, and what it was last told. A snapshot that changes none of that sends no byte, so not even the timing of
/// events gives a hidden verdict away.
struct Listener {
    app: Data<App>,
    visitor: Visitor,
    access: ContestAccess,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    snapshot: Arc<Snapshot>,
    board: String,
    news: News,
    clock: Clock,
    clock_sent: Instant,
}

impl Listener {
    /// The whole state, by which a page that comes back can tell what it has missed.
    fn opening(&self) -> String {
        let ready = json!({ "board": self.board, "news": self.news });
        format!("retry: 2000\n{}{}", self.clock_event(), event("ready", ready))
    }

    fn clock_event(&self) -> String {
        let mut clock = json!(self.clock);
        clock["now"] = json!(self.access.now);
        event("clock", clock)
    }

    /// The next events, or none if the stream is to end.
    async fn next(&mut self) -> Option<String> {
        loop {
            tokio::select! {
                changed = self.snapshots.changed() => changed.ok()?,
                () = self.app.dispatcher.queue.stopped() => return None,
            }
            let snapshot = self.snapshots.borrow_and_update().clone();
            let events = self.catch_up(snapshot);
            if !events.is_empty() {
                return self.keeps_part().await.then_some(events);
            }
        }
    }

    /// The events that `snapshot` calls for.
    fn catch_up(&mut self, snapshot: Arc<Snapshot>) -> String {
        let read_problems_before = self.access.reads_problems();
        // The first snapshot may have been read before the access was.
        if snapshot.contest.revision > self.access.contest.revision {
            self.access.contest = snapshot.contest.clone();
        }
        self.access.now = self.access.now.max(snapshot.now);
        let mut events = String::new();

        let clock = Clock::of(&self.access.contest, self.access.team.as_ref(), self.access.now);
        if clock != self.clock || self.clock_sent.elapsed() >= CLOCK_EVERY {
            self.clock = clock;
            self.clock_sent = Instant::now();
            events += &self.clock_event();
        }
        let board = snapshot.board_version(self.access.team.as_ref());
        if board != self.board {
            events += &event("board", &board);
            self.board = board;
        }
        let has_new_clarifications = !Arc::ptr_eq(&snapshot.clarifications, &self.snapshot.clarifications);
        if has_new_clarifications || self.access.reads_problems() != read_problems_before {
            let news = self.access.news(&snapshot.clarifications);
            if news != self.news {
                events += &event("news", json!(news));
                self.news = news;
            }
        }
        self.snapshot = snapshot;
        events
    }

    /// Someone whose session has ended, or who has left the jury or their team, must connect anew as what they are now.
    async fn keeps_part(&self) -> bool {
        let mut user = None;
        if self.visitor.user().is_some() {
            let Ok(Some(present)) = session::user(&self.app.db, &self.visitor.session_secret).await else {
                return false;
            };
            user = Some(present);
        }
        let present = self.app.policy.contest(user.as_ref(), self.access.contest.public_id).await;
        let part = |access: &ContestAccess| (access.is_juror, access.team.as_ref().map(|team| team.id));
        present.is_ok_and(|access| part(&access) == part(&self.access))
    }
}

fn event(name: &str, data: impl std::fmt::Display) -> String {
    format!("event: {name}\ndata: {data}\n\n")
}
