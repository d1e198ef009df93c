//! The page that someone was on, to which signing in leads back.

use actix_web::HttpRequest;
use actix_web::http::{Uri, header};

use super::client::header_text;

/// The address is encoded once more in a link, and proxies refuse one of more than 8 KiB.
const MAX_BYTES: usize = 4096;

/// A fetched page's own path and query. A form's address cannot be fetched, so it gives those of the page it was on.
pub fn page(base_url: &str, request: &HttpRequest) -> Option<String> {
    if request.method().is_safe() {
        return worth_returning_to(request.uri());
    }
    let referrer: Uri = header_text(request, header::REFERER.as_str())?.parse().ok()?;
    let origin = format!("{}://{}", referrer.scheme_str()?, referrer.authority()?);
    let is_our_host = header_text(request, header::HOST.as_str()) == Some(referrer.authority()?.as_str());
    if is_our_host || origin == base_url { worth_returning_to(&referrer) } else { None }
}

fn worth_returning_to(address: &Uri) -> Option<String> {
    let path = address.path();
    // These forms lead on to where they were told to.
    if path == "/login" || path == "/register" {
        let query: Vec<(String, String)> = serde_urlencoded::from_str(address.query()?).ok()?;
        return query.into_iter().find(|(name, _)| name == "next").map(|(_, next)| next);
    }
    // A one-time link's secret must not spread to other addresses.
    if path.starts_with("/reset/") || path.starts_with("/setup/") {
        return None;
    }
    // Browsers leave a backslash in a query as it is, and the sign-in form takes none.
    let whole = address.path_and_query()?.as_str().replace('\\', "%5C");
    Some(if whole.len() <= MAX_BYTES { whole } else { path.to_owned() })
}
