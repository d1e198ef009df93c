//! Gives a chosen file's text back to the code editor, so that only the server ever decodes a file.

use actix_web::HttpResponse;
use actix_web::http::header::ContentType;
use actix_web::web::post;
use serde::de::IgnoredAny;

use super::form::Form;
use super::once::unchanged;
use super::page::Reply;
use super::router::Routes;
use super::visitor::SignedIn;

pub fn routes(router: &mut Routes) {
    router.route("/file-text", post().to(read));
}

async fn read(_: SignedIn, form: Form<IgnoredAny>) -> Reply {
    let text = match form.posted.file("file") {
        Some(file) => file.text().await?,
        None => String::new(),
    };
    unchanged(Ok(HttpResponse::Ok().content_type(ContentType::plaintext()).body(text)))
}
