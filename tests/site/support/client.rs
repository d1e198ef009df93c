//! A browser without the rendering: it keeps cookies, fills in CSRF tokens and leaves redirects to the test.

use reqwest::Method;
use reqwest::blocking::{RequestBuilder, multipart};
use reqwest::header::{HeaderMap, HeaderName};

use super::site::Origin;
use super::{PATIENCE, Reply};

/// Clones share their cookies, like two tabs, and may be used from several threads.
#[derive(Clone)]
pub struct Client {
    http: reqwest::blocking::Client,
    origin: Origin,
    headers: HeaderMap,
}

impl Client {
    pub(super) fn new(origin: Origin) -> Self {
        let http = reqwest::blocking::Client::builder()
            .no_proxy()
            .cookie_store(true)
            .redirect(reqwest::redirect::Policy::none())
            // An idle connection would hold up the server's clean shutdown.
            .pool_max_idle_per_host(0)
            .timeout(PATIENCE)
            .build()
            .expect("an HTTP client");
        Self { http, origin, headers: HeaderMap::new() }
    }

    /// The same browser, sending one more header with each request.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        let name: HeaderName = name.parse().expect("a header name");
        client.headers.insert(name, value.parse().expect("a header value"));
        client
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(self.request(Method::GET, path))
    }

    /// Posts a form with this browser's CSRF token.
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let token = self.csrf();
        self.post_raw(path, &[&[("csrf", token.as_str())], fields].concat())
    }

    /// Posts exactly these fields.
    pub fn post_raw(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.send(self.request(Method::POST, path).form(fields))
    }

    /// Posts a multipart form with this browser's CSRF token. A file is its field, its name and its bytes.
    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &str, &[u8])]) -> Reply {
        let token = self.csrf();
        self.upload_raw(path, &[&[("csrf", token.as_str())], fields].concat(), files)
    }

    /// Posts a multipart form of exactly these fields and files.
    pub fn upload_raw(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &str, &[u8])]) -> Reply {
        let mut form = multipart::Form::new();
        for &(field, value) in fields {
            form = form.text(field.to_string(), value.to_string());
        }
        for &(field, file_name, bytes) in files {
            let part = multipart::Part::bytes(bytes.to_vec()).file_name(file_name.to_string());
            form = form.part(field.to_string(), part);
        }
        self.send(self.request(Method::POST, path).multipart(form))
    }

    /// The token in this browser's forms.
    pub fn csrf(&self) -> String {
        self.page_with_form().field("csrf")
    }

    /// That token and a new form's key, with which a repeat is known as one.
    pub fn form_fields(&self) -> Vec<(String, String)> {
        let page = self.page_with_form();
        ["csrf", "once"].map(|name| (name.to_owned(), page.field(name))).into()
    }

    /// The sign-in form, or the sign-out form once signed in.
    fn page_with_form(&self) -> Reply {
        let page = self.get("/login");
        // A missing page is the cheapest that has the form.
        if page.header("location").is_some() { self.get("/no-such-page") } else { page }
    }

    /// Starts any other request; finish it with [`Client::send`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, self.origin.url(path)).headers(self.headers.clone())
    }

    pub fn send(&self, request: RequestBuilder) -> Reply {
        Reply::read(request.send().expect("the server replies"), self.clone())
    }
}
