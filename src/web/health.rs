use actix_web::HttpResponse;
use actix_web::web::{Data, ServiceConfig, get};

use super::App;
use super::page::Reply;

pub fn routes(config: &mut ServiceConfig) {
    config.route("/healthz", get().to(health));
}

async fn health(app: Data<App>) -> Reply {
    app.db.check().await?;
    Ok(HttpResponse::Ok().content_type("text/plain").body("ok\n"))
}
