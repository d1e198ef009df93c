//! Handing back a form that could not be taken, so that it can be copied or sent again.

use std::rc::Rc;

use actix_web::{HttpMessage, HttpRequest};
use askama::Template;

use super::form::Posted;
use super::once::FormKey;
use super::visitor::Visitor;

/// The sign-in form carries another form's fields with this before their names.
const HELD: &str = "held.";

/// A form's fields without its CSRF token and passwords.
pub struct Unsent {
    pub action: String,
    fields: Vec<(String, String)>,
    /// Its CSRF token is not this browser's.
    pub is_stale: bool,
    /// Whether the reader is known to be who typed it.
    pub may_show: bool,
    pub may_resend: bool,
}

/// Signs the user in again if need be, and then has one button that sends the form.
#[derive(Template)]
#[template(path = "resend.html")]
pub struct ResendPage<'a> {
    pub visitor: &'a Visitor,
    pub unsent: &'a Unsent,
    pub unsaved: Vec<(&'a str, String)>,
    pub name: &'a str,
    pub error: Option<String>,
}

impl Unsent {
    /// None where the form was another user's: Back can make a browser resend what its last user typed.
    pub fn of(request: &HttpRequest, visitor: &Visitor) -> Option<Self> {
        let posted = request.extensions().get::<Rc<Posted>>().cloned()?;
        let owned_key = Self::held_in(&posted, "").key().or(FormKey::of(&posted)).filter(FormKey::has_owner);
        let is_own = owned_key.as_ref().is_some_and(|key| key.belongs_to(visitor));
        if owned_key.as_ref().is_some_and(|key| key.is_anothers(visitor)) {
            return None;
        }
        let is_stale = posted.check_csrf(visitor).is_err();
        let sent = posted.fields.iter().filter(|(name, _)| name != "csrf");
        let (passwords, fields): (Vec<_>, _) = sent.cloned().partition(|(name, _)| name.contains("password"));
        let is_whole = passwords.is_empty() && !posted.has_files();
        // Sending another site's form with a good token would be forgery by one more click.
        let is_from_here = !visitor.sent_from.is_empty();
        Some(Self {
            action: request.uri().path_and_query()?.to_string(),
            fields,
            is_stale,
            may_show: owned_key.is_none() || is_own || !is_stale,
            may_resend: owned_key.is_some() && is_whole && is_from_here && request.path() != "/logout",
        })
    }

    /// As the sign-in form carried it.
    pub fn held_in(posted: &Posted, action: &str) -> Self {
        let held = |(name, value): &(String, String)| Some((name.strip_prefix(HELD)?.to_owned(), value.clone()));
        let fields = posted.fields.iter().filter_map(held).collect();
        Self { action: action.to_owned(), fields, is_stale: true, may_show: false, may_resend: true }
    }

    pub fn key(&self) -> Option<FormKey> {
        self.fields.iter().find(|(name, _)| name == "once").and_then(|(_, key)| FormKey::parse(key))
    }

    /// What is worth copying out, by field. The values of a repeated field, such as a table's cells, are joined.
    pub fn writing(&self) -> Vec<(&str, String)> {
        let runs = self.fields.chunk_by(|(one, _), (other, _)| one == other);
        let joined = runs.map(|run| {
            let values: Vec<_> = run.iter().map(|(_, value)| value.as_str()).collect();
            (run[0].0.as_str(), values.join(if values.iter().any(|value| value.contains(' ')) { "\n" } else { " " }))
        });
        // Forms also carry files, digests and links' secrets, all in hexadecimal.
        let is_encoded = |word: &str| word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_writing = |text: &str| {
            (text.len() > 40 || text.trim().contains([' ', '\n'])) && !text.split_whitespace().all(is_encoded)
        };
        joined.filter(|(name, text)| *name != "once" && is_writing(text)).collect()
    }
}
