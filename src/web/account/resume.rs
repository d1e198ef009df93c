//! Signing in again to send a form that arrived after its session had ended.

use actix_web::web::Data;

use super::{Credentials, switch_session};
use crate::account::password::{self, Login};
use crate::account::session;
use crate::web::App;
use crate::web::form::Form;
use crate::web::page::{Reply, page, refused};
use crate::web::unsent::{ResendPage, Unsent};
use crate::web::visitor::Visitor;

pub(super) async fn resume(app: Data<App>, visitor: Visitor, form: Form<Credentials>) -> Reply {
    let Credentials { name, password, next } = &form.fields;
    let unsent = Unsent::held_in(&form.posted, next.path());
    let form_for = |visitor, error| ResendPage { visitor, unsent: &unsent, unsaved: Vec::new(), name, error };
    let typed = Login { name, password, address: visitor.address };
    let secret = match password::sign_in(&app.db, &app.sign_in_throttle, typed).await {
        Ok(secret) => secret,
        Err(error) => return refused(error, |error| form_for(&visitor, error)),
    };
    let returned = visitor.in_session(&secret, session::user(&app.db, &secret).await?);
    let response = if unsent.key().is_some_and(|key| key.belongs_to(&returned)) {
        page(form_for(&returned, None))?
    } else {
        visitor.redirect_with_notice("/problems", "That form was filled in under another account, so it was not sent.")
    };
    switch_session(&app, &visitor, &secret, response).await
}
