//! Every form takes effect once, however often it is sent. No handler has a part in this.
//!
//! Each rendered form carries a random key. The same key, address and fields again are a repeat: it waits for the
//! first to end and gets its reply. Whole replies may hold secrets, so they stay briefly in memory, for one sign-in.
//! After that the database knows only that the form took effect, and where it led.
//! A refusal is not remembered, so a form can be mended or tried again.

mod recent;

use actix_web::body::{BoxBody, MessageBody};
use actix_web::cookie::{Cookie, SameSite, time};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::web::{Data, Path, get};
use actix_web::{HttpRequest, HttpResponse};
use askama::Template;
use derive_more::Display;

pub use self::recent::RecentReplies;
use self::recent::StoredReply;
use super::App;
use super::client::header_text;
use super::form::Posted;
use super::page::{Reply, page, redirect};
use super::router::Routes;
use super::visitor::{SignedIn, Visitor};
use crate::account::secret;
use crate::account::sent_form::SentForm;
use crate::db::PublicId;
use crate::error::{Error, Result};

/// Tells `drafts.js` which form has taken effect.
const SENT_COOKIE: &str = "counterplay_sent";

/// The field `once`: the id of the user who was shown the form, a dot, and a random part.
#[derive(Clone, Display)]
pub struct FormKey(String);

impl FormKey {
    pub fn new(visitor: &Visitor) -> Self {
        let owner = visitor.user().map(|user| user.public_id.to_string());
        Self(format!("{}.{}", owner.unwrap_or_default(), PublicId::random()))
    }

    pub fn of(posted: &Posted) -> Option<Self> {
        Self::parse(posted.value("once"))
    }

    pub fn parse(key: &str) -> Option<Self> {
        let is_plain = key.chars().all(|symbol| symbol.is_ascii_hexdigit() || "-.".contains(symbol));
        (is_plain && (1..80).contains(&key.len())).then(|| Self(key.to_owned()))
    }

    /// False for a form that was shown to a signed-out visitor.
    pub fn has_owner(&self) -> bool {
        !self.0.starts_with('.')
    }

    /// Whether someone other than its owner is signed in.
    pub fn is_anothers(&self, visitor: &Visitor) -> bool {
        self.has_owner() && visitor.user().is_some() && !self.belongs_to(visitor)
    }

    pub fn belongs_to(&self, visitor: &Visitor) -> bool {
        visitor.user().is_some_and(|user| self.0.starts_with(&format!("{}.", user.public_id)))
    }
}

struct Unchanged;

/// Marks the reply to a form that changed nothing, such as a preview. A repeat is worked out afresh.
pub fn unchanged(reply: Reply) -> Reply {
    let mut response = reply?;
    response.extensions_mut().insert(Unchanged);
    Ok(response)
}

#[derive(Template)]
#[template(path = "sent_before.html")]
struct SentBeforePage<'a> {
    visitor: &'a Visitor,
}

pub fn routes(router: &mut Routes) {
    router.route("/sent/{digest}", get().to(show_reply));
}

async fn show_reply(app: Data<App>, who: SignedIn, digest: Path<String>) -> Reply {
    app.recent_replies.page(&digest, &who.visitor).map_or_else(|| page(SentBeforePage { visitor: &who.visitor }), Ok)
}

/// A form as one request carried it.
struct ReceivedForm {
    app: Data<App>,
    visitor: Visitor,
    key: FormKey,
    digest: String,
    content_digest: String,
}

/// Checks the form's CSRF token and runs its handler, unless it is a repeat.
pub(super) async fn handle(
    app: Data<App>,
    visitor: Visitor,
    posted: &Posted,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let genuine = posted.check_csrf(&visitor);
    let Some(key) = FormKey::of(posted) else {
        return match genuine {
            Ok(()) => next.call(request).await,
            Err(error) => Ok(request.error_response(error)),
        };
    };
    let digest = secret::digest(&format!("{key} {}", request.uri()));
    let form = ReceivedForm { app, visitor, key, digest, content_digest: posted.digest() };
    let replies = &form.app.recent_replies;
    let _turn = replies.turns.take(form.digest.clone(), 0).await;
    let (request, mut response) = match form.earlier_reply(genuine).await {
        Err(error) => return Ok(request.error_response(error)),
        Ok(Some(response)) => (request.into_parts().0, response),
        Ok(None) => {
            let handled = next.call(request).await?;
            let is_refused = handled.status().is_client_error() || handled.status().is_server_error();
            if is_refused || handled.response().extensions().contains::<Unchanged>() {
                return Ok(handled);
            }
            let (request, response) = handled.into_parts();
            (request, form.remember(response).await)
        }
    };
    // Back does not return to the reply to a form, so a browser gets such a page from an address of its own.
    let is_browser = header_text(&request, "accept").is_some_and(|kinds| kinds.contains("text/html"));
    if is_browser && replies.page(&form.digest, &form.visitor).is_some() {
        response = redirect(&format!("/sent/{}", form.digest));
    }
    form.mark_as_sent(&request, &mut response);
    Ok(ServiceResponse::new(request, response))
}

impl ReceivedForm {
    async fn earlier_reply(&self, genuine: Result<()>) -> Result<Option<HttpResponse>> {
        let recent = self.app.recent_replies.find(&self.digest, &self.content_digest);
        if let Some(reply) = recent.filter(|reply| reply.is_for(&self.visitor, genuine.is_ok())) {
            return Ok(Some(reply.response()));
        }
        if genuine.is_err() && self.key.is_anothers(&self.visitor) {
            return Err(Error::forbidden(
                "This form was opened under another account, so it was not sent. Whoever filled it in can sign in \
                 again and open its page.",
            ));
        }
        genuine?;
        if !self.key.belongs_to(&self.visitor) {
            return Ok(None);
        }
        Ok(match SentForm::find(&self.app.db, &self.digest, &self.content_digest).await? {
            None => None,
            Some(SentForm { location: None, .. }) => Some(page(SentBeforePage { visitor: &self.visitor })?),
            Some(SentForm { location: Some(path), .. }) => {
                Some(self.visitor.redirect_with_notice(&path, "You had sent this already, so it was not done again."))
            }
        })
    }

    async fn remember(&self, response: HttpResponse) -> HttpResponse {
        let (head, body) = response.into_parts();
        let body = match body.try_into_bytes() {
            Ok(bytes) => bytes,
            Err(stream) => return head.set_body(stream),
        };
        let reply = StoredReply::new(&self.visitor, self.content_digest.clone(), &head, body.clone());
        let outlives_sign_in = self.key.belongs_to(&self.visitor) && !reply.switches_session();
        self.app.recent_replies.store(self.digest.clone(), reply);
        if outlives_sign_in {
            let location = head.headers().get(header::LOCATION).and_then(|location| location.to_str().ok());
            // A query may hold a name, which must not outlive its owner's erasure.
            let location = location.and_then(|location| location.split('?').next()).map(str::to_owned);
            let sent = SentForm { digest: self.digest.clone(), content_digest: self.content_digest.clone(), location };
            if let Err(error) = self.app.db.write_batched(sent).await {
                tracing::warn!(%error, "a form took effect, but only memory holds that");
            }
        }
        head.set_body(body).map_into_boxed_body()
    }

    fn mark_as_sent(&self, request: &HttpRequest, response: &mut HttpResponse) {
        let cookie = Cookie::build(SENT_COOKIE, self.key.to_string())
            .path("/")
            .same_site(SameSite::Lax)
            .secure(self.app.deployment.is_https(request))
            .max_age(time::Duration::days(1));
        // The key's characters all fit in a header.
        response.add_cookie(&cookie.finish()).ok();
    }
}
