//! A submission's progress, as server-sent events.

use std::convert::Infallible;
use std::time::Duration;

use actix_web::web::{Bytes, Data, Path};
use futures_util::stream;

use crate::account::session;
use crate::db::PublicId;
use crate::submission::live::Status;
use crate::web::App;
use crate::web::page::{Reply, unbuffered};
use crate::web::visitor::SignedIn;

/// Saying the status again keeps proxies from closing the stream, and finds readers who have gone.
const REPEAT_EVERY: Duration = Duration::from_secs(15);

/// Sends `stage` events until the verdict, `explaining` events until the explanation, `repairing` events while suspect
/// lines may still come, and then one `done`. It ends without one if the reader may no longer see the submission.
pub async fn stream(app: Data<App>, who: SignedIn, id: Path<PublicId>) -> Reply {
    let id = id.into_inner();
    let channel = app.dispatcher.status(id);
    let withheld = app.policy.summary(&who.user, id).await?.withheld.is_some();

    let events = stream::unfold(Some((app, who.visitor, channel, withheld, None)), move |state| async move {
        let (app, visitor, channel, withheld, last) = state?;
        let mut receiver = channel.subscribe();
        tokio::select! {
            _ = tokio::time::timeout(REPEAT_EVERY, receiver.wait_for(|status| Some(status.shown(withheld)) != last)) => {}
            () = app.dispatcher.queue.stopped() => return None,
        }
        let _slot = app.limits.slot(visitor.sender).await;
        // Before the database, so that no result can land unnoticed in between.
        let status = *receiver.borrow();
        let user = session::user(&app.db, &visitor.session_secret).await.ok()??;
        let summary = app.policy.summary(&user, id).await.ok()?;
        let withheld = summary.withheld.is_some();
        let status = status.shown(withheld);
        let name = match (summary.is_repairing(), summary.is_explaining()) {
            (true, _) => "repairing",
            (false, true) => "explaining",
            (false, false) => "stage",
        };
        let (event, next) = if summary.judging.is_some() && !summary.is_explaining() {
            (format!("event: done\ndata: {}\n\n", Status::Done), None)
        } else {
            (format!("event: {name}\ndata: {status}\n\n"), Some((app, visitor, channel, withheld, Some(status))))
        };
        Some((Ok::<_, Infallible>(Bytes::from(event)), next))
    });
    Ok(unbuffered("text/event-stream").streaming(events))
}
