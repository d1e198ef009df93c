//! Who is calling the API.

use actix_web::dev::Payload;
use actix_web::http::header::AUTHORIZATION;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use anyhow::Context;
use futures_util::future::LocalBoxFuture;

use crate::account::{User, token};
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::client::bearer_token;

/// A user with a valid token.
pub struct Caller(pub User);

/// For what is public. A token that is sent must still be valid.
pub struct Anyone(pub Option<User>);

pub async fn identify(request: HttpRequest) -> Result<Option<User>> {
    if !request.headers().contains_key(AUTHORIZATION) {
        return Ok(None);
    }
    let secret = bearer_token(&request).ok_or(Error::SignInRequired)?;
    let app = request.app_data::<Data<App>>().context("the app is not registered")?;
    token::user(&app.db, secret).await?.map(Some).ok_or(Error::SignInRequired)
}

impl FromRequest for Caller {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let identity = identify(request.clone());
        Box::pin(async { identity.await?.map(Self).ok_or(Error::SignInRequired) })
    }
}

impl FromRequest for Anyone {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let identity = identify(request.clone());
        Box::pin(async { identity.await.map(Self) })
    }
}
