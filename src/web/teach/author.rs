//! The extractor for every page that changes the problem named in its address.

use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use anyhow::Context;
use futures_util::future::LocalBoxFuture;

use crate::catalog::{Editor, StoredProblem};
use crate::error::{Error, Result};
use crate::web::App;
use crate::web::visitor::{Instructor, Visitor};

/// Someone who may edit the problem `{slug}`.
pub struct Author {
    pub visitor: Visitor,
    pub problem: Arc<StoredProblem>,
    pub editor: Editor,
}

impl Author {
    pub async fn of(app: &App, instructor: Instructor, slug: &str) -> Result<Self> {
        let permit = app.policy.edit_problem(&instructor.user, slug).await?;
        let editor = app.catalog.editor(&permit);
        Ok(Self { visitor: instructor.visitor, problem: permit.into_inner().problem, editor })
    }
}

impl FromRequest for Author {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move {
            let instructor = Instructor::extract(&request).await?;
            let app = request.app_data::<Data<App>>().context("the server has no app")?;
            Self::of(app, instructor, request.match_info().query("slug")).await
        })
    }
}
