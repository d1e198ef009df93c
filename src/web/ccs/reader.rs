//! Who is reading the Contest API.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header::AUTHORIZATION;
use actix_web::{FromRequest, HttpRequest};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::account::{User, token};
use crate::contest::feed::Feed;
use crate::db::PublicId;
use crate::error::{Error, Result};
use crate::web::App;

/// Keeps the token and not the user, so that an open feed notices when it is revoked.
pub struct Reader {
    token: Option<String>,
}

impl Reader {
    /// A token that is sent must be valid, even for what is public.
    pub async fn user(&self, app: &App) -> Result<Option<User>> {
        let Some(secret) = &self.token else { return Ok(None) };
        token::user(&app.db, secret).await?.map(Some).ok_or(Error::SignInRequired)
    }

    pub async fn feed<'a>(&self, app: &'a App, id: PublicId) -> Result<Feed<'a>> {
        let access = app.policy.contest(self.user(app).await?.as_ref(), id).await?;
        Ok(Feed::new(&app.db, &app.catalog, access))
    }
}

impl FromRequest for Reader {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let header = request.headers().get(AUTHORIZATION);
        let token = header.map(|header| header.to_str().ok().and_then(token_in).ok_or(Error::SignInRequired));
        ready(token.transpose().map(|token| Self { token }))
    }
}

/// A bearer token, or the password of HTTP Basic, which the spec requires.
fn token_in(header: &str) -> Option<String> {
    let (scheme, credentials) = header.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(credentials.trim().to_owned()),
        "basic" => Some(
            String::from_utf8_lossy(&BASE64_STANDARD.decode(credentials.trim()).ok()?).split_once(':')?.1.to_owned(),
        ),
        _ => None,
    }
}
