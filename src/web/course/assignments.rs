//! A class's assignments: the list, one assignment, and the form that sets it.

mod fields;
mod form;
mod overview;

use actix_web::web::{get, post};

use crate::web::router::Routes;

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}", get().to(overview::list))
        .route("/assignments/{id}", get().to(overview::show))
        .route("/assignments/{id}/start", post().to(overview::start))
        .route("/classes/{id}/assignments/new", get().to(form::show_new))
        .route("/classes/{id}/assignments/new", post().to(form::create))
        .route("/assignments/{id}/edit", get().to(form::show_edit))
        .route("/assignments/{id}/edit", post().to(form::update))
        .route("/assignments/{id}/delete", post().to(form::delete));
}
