//! Who is asking. A handler names the least role it serves by taking [`Visitor`], [`SignedIn`],
//! [`Instructor`] or [`Admin`].

use std::future::{Ready, ready};
use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use actix_web::cookie::{Cookie, SameSite, time};
use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest, HttpResponse};

use super::limits::Sender;
use super::page::link;
use super::{App, sent_from};
use crate::account::{Role, User, registration, secret, session};
use crate::error::{Error, Result};
use crate::submission::bug::note::Unread;
use crate::submission::notice::Waiting;

const SESSION_COOKIE: &str = "session";
const NOTICE_COOKIE: &str = "notice";

/// Anyone who opens a page. Every template takes one as `visitor`.
#[derive(Clone)]
pub struct Visitor(Rc<Browser>);

#[derive(Clone)]
pub struct Browser {
    pub user: Option<User>,
    /// Every browser holds one; it names a stored session only while a user is signed in.
    pub session_secret: String,
    /// What the previous request wanted the user to be told.
    pub notice: Option<String>,
    pub waiting: Waiting,
    pub unread_notes: Vec<Unread>,
    pub path: String,
    pub address: IpAddr,
    /// The start of a link that will be copied out of the site.
    pub base_url: String,
    pub sender: Sender,
    /// Nobody is signed in, and registration is open.
    pub may_register: bool,
    /// The path and query to come back to after signing in. Empty if there is none.
    pub sent_from: String,
    is_new: bool,
    https: bool,
}

impl Deref for Visitor {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.0
    }
}

impl Visitor {
    pub(super) async fn recognise(app: &App, request: &HttpRequest) -> Result<Self> {
        let https = app.deployment.is_https(request);
        let cookie = |name| request.cookie(&cookie_name(name, https)).map(|cookie| cookie.value().to_owned());
        let held = cookie(SESSION_COOKIE).filter(|secret| !secret.is_empty());
        let user = match &held {
            Some(secret) => session::user(&app.db, secret).await?,
            None => None,
        };
        let waiting = match &user {
            Some(user) => Waiting::of(&app.db, user.id).await?,
            None => Waiting::default(),
        };
        let unread_notes = match &user {
            Some(user) => app.policy.unread_notes(user).await?,
            None => Vec::new(),
        };
        let address = app.deployment.client_address(request);
        let base_url = app.deployment.base_url(request);
        Ok(Self(Rc::new(Browser {
            waiting,
            unread_notes,
            may_register: user.is_none() && registration::is_open(&app.db).await?,
            sent_from: sent_from::page(&base_url, request).unwrap_or_default(),
            sender: Sender::new(user.as_ref(), address),
            address,
            base_url,
            user,
            is_new: held.is_none(),
            session_secret: held.unwrap_or_else(secret::generate),
            notice: cookie(NOTICE_COOKIE).filter(|notice| !notice.is_empty()),
            path: request.path().to_owned(),
            https,
        })))
    }

    /// The same browser once it holds another session's secret.
    pub fn in_session(&self, secret: &str, user: Option<User>) -> Self {
        Self(Rc::new(Browser {
            user,
            session_secret: secret.to_owned(),
            waiting: Waiting::default(),
            unread_notes: Vec::new(),
            ..Browser::clone(self)
        }))
    }

    pub fn user(&self) -> Option<&User> {
        self.user.as_ref()
    }

    /// The address of `/login` or `/register` that leads back here.
    pub fn back_by(&self, form: &str) -> String {
        link(form, [("next", Some(&self.sent_from).filter(|page| !page.is_empty()))])
    }

    /// Derived from the cookie, which another site can neither read nor guess.
    pub fn csrf_token(&self) -> String {
        secret::digest(&format!("csrf {}", self.session_secret))
    }

    /// A redirect whose target shows `notice` once.
    pub fn redirect_with_notice(&self, location: &str, notice: &str) -> HttpResponse {
        let mut response = super::page::redirect(location);
        self.set_cookie(&mut response, NOTICE_COOKIE, notice, time::Duration::minutes(1));
        response
    }

    /// Makes the browser hold this session's secret in place of its old one.
    pub fn set_session(&self, response: &mut HttpResponse, secret: &str) {
        self.set_cookie(response, SESSION_COOKIE, secret, time::Duration::seconds(session::LIFETIME.as_secs()));
    }

    /// Gives a new browser its cookie and takes back a notice, once a page has been shown.
    pub(super) fn after_page(&self, response: &mut HttpResponse) {
        if self.is_new {
            self.set_session(response, &self.session_secret);
        }
        if self.notice.is_some() {
            self.set_cookie(response, NOTICE_COOKIE, "", time::Duration::ZERO);
        }
    }

    fn set_cookie(&self, response: &mut HttpResponse, name: &str, value: &str, lifetime: time::Duration) {
        let cookie = Cookie::build(cookie_name(name, self.https), value)
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.https)
            .max_age(lifetime)
            .finish();
        // Percent-encoding leaves only characters that a header may hold.
        if let Ok(header) = cookie.encoded().to_string().try_into() {
            response.headers_mut().append(actix_web::http::header::SET_COOKIE, header);
        }
    }
}

/// The secret that this reply makes the browser hold, if it changes it.
pub(super) fn session_set_by<B>(response: &HttpResponse<B>) -> Option<String> {
    let session = response.cookies().find(|cookie| cookie.name().ends_with(SESSION_COOKIE))?;
    Some(session.value().to_owned())
}

/// Browsers let no other host, not even a sibling, set a `__Host-` cookie; the prefix needs HTTPS.
fn cookie_name(name: &str, https: bool) -> String {
    format!("{}counterplay_{name}", if https { "__Host-" } else { "" })
}

fn visitor_of(request: &HttpRequest) -> Result<Visitor> {
    let visitor = request.extensions().get::<Visitor>().cloned();
    Ok(visitor.ok_or_else(|| anyhow::anyhow!("{} is not a page, so it has no visitor", request.path()))?)
}

impl FromRequest for Visitor {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(visitor_of(request))
    }
}

/// A signed-in user whose role is at least `Role`'s variant number `LEAST`.
pub struct AtLeast<const LEAST: u8> {
    pub user: User,
    pub visitor: Visitor,
}

pub type SignedIn = AtLeast<{ Role::Learner as u8 }>;
pub type Instructor = AtLeast<{ Role::Instructor as u8 }>;
pub type Admin = AtLeast<{ Role::Admin as u8 }>;

impl<const LEAST: u8> FromRequest for AtLeast<LEAST> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(visitor_of(request).and_then(|visitor| match visitor.user.clone() {
            None => Err(Error::SignInRequired),
            Some(user) if user.role as u8 >= LEAST => Ok(Self { user, visitor }),
            Some(_) if LEAST == Role::Admin as u8 => Err(Error::forbidden("Only an admin can do this.")),
            Some(_) => Err(Error::forbidden("Only an instructor can do this.")),
        }))
    }
}
