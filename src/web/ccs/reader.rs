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
use crate::web::client::{bearer_token, header_text};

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
        Ok(Feed { db: &app.db, catalog: &app.catalog, access })
    }
}

impl FromRequest for Reader {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let token = bearer_token(request).map(str::to_owned).or_else(|| basic_password(request));
        let is_unreadable = token.is_none() && request.headers().contains_key(AUTHORIZATION);
        ready(if is_unreadable { Err(Error::SignInRequired) } else { Ok(Self { token }) })
    }
}

/// The spec requires HTTP Basic, whose password is then the token.
fn basic_password(request: &HttpRequest) -> Option<String> {
    let (scheme, encoded) = header_text(request, AUTHORIZATION.as_str())?.split_once(' ')?;
    let credentials = BASE64_STANDARD.decode(encoded.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    Some(String::from_utf8_lossy(&credentials).split_once(':')?.1.to_owned())
}
