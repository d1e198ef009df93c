//! A client of the JSON API.

use reqwest::Method;
use serde::Serialize;

use super::{Client, Reply};

const ROOT: &str = "/api/v1";

/// Takes paths with or without `/api/v1`, and the URLs in `next` and `Location`.
#[derive(Clone)]
pub struct Api {
    client: Client,
}

impl Api {
    pub(super) fn new(client: Client) -> Self {
        Self { client }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.client.get(&under_root(path))
    }

    pub fn post(&self, path: &str, body: impl Serialize) -> Reply {
        self.client.send(self.client.request(Method::POST, &under_root(path)).json(&body))
    }

    /// Posts exactly these bytes.
    pub fn post_raw(&self, path: &str, content_type: &str, body: impl Into<Vec<u8>>) -> Reply {
        let request = self.client.request(Method::POST, &under_root(path));
        self.client.send(request.header("content-type", content_type).body(body.into()))
    }

    /// The client that carries the token, for any other request.
    pub fn client(&self) -> &Client {
        &self.client
    }
}

fn under_root(path: &str) -> String {
    if path.starts_with(ROOT) || path.starts_with("http") { path.to_string() } else { format!("{ROOT}{path}") }
}
