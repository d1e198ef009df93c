//! A response, read to its end, with ways to look inside it.

use std::collections::HashMap;
use std::fmt;

use reqwest::blocking::Response;
use reqwest::header::HeaderMap;
use scraper::{ElementRef, Html, Selector};

use super::Client;

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// The body, with any byte-order mark kept.
    pub text: String,
    /// The path that was asked for, without its query.
    pub path: String,
    client: Client,
}

impl Reply {
    pub(super) fn read(response: Response, client: Client) -> Self {
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let path = response.url().path().to_string();
        let text = String::from_utf8_lossy(&response.bytes().expect("a whole body")).into_owned();
        Self { status, headers, text, path, client }
    }

    /// Asserts the status, and shows the reply when it is another.
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert!(self.status == status, "expected status {status}, got {self:?}");
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }

    /// Every `Set-Cookie` line.
    pub fn cookies(&self) -> Vec<&str> {
        self.headers.get_all("set-cookie").iter().filter_map(|value| value.to_str().ok()).collect()
    }

    #[track_caller]
    pub fn location(&self) -> &str {
        let Some(location) = self.header("location") else { panic!("expected a Location header, got {self:?}") };
        location
    }

    /// Gets the page that this reply points to.
    #[track_caller]
    pub fn follow(&self) -> Reply {
        self.client.get(self.location())
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.text) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}), got {self:?}"),
        }
    }

    /// Every element that matches a CSS selector.
    pub fn select(&self, css: &str) -> Vec<Element> {
        let selector = Selector::parse(css).expect("a valid selector");
        Html::parse_document(&self.text).select(&selector).map(Element::new).collect()
    }

    /// The body without its forms' keys, which are new on every page.
    pub fn steady_text(&self) -> String {
        let mut parts = self.text.split(r#"name="once" value=""#);
        let start = parts.next().unwrap_or_default();
        parts.fold(start.to_owned(), |text, part| text + part.split_once('"').unwrap().1)
    }

    pub fn has(&self, css: &str) -> bool {
        !self.select(css).is_empty()
    }

    /// The first element that matches, which must exist.
    #[track_caller]
    pub fn first(&self, css: &str) -> Element {
        let Some(element) = self.select(css).into_iter().next() else { panic!("nothing matches {css} in {self:?}") };
        element
    }

    /// The text of the first element that matches.
    #[track_caller]
    pub fn text_of(&self, css: &str) -> String {
        self.first(css).text
    }

    /// The message of a refused form.
    #[track_caller]
    pub fn alert(&self) -> String {
        self.text_of("[role=alert]")
    }

    /// What the first input or text area of this name holds.
    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        let element = self.first(&format!("input[name='{name}'], textarea[name='{name}']"));
        element.attr("value").unwrap_or(&element.raw_text).to_string()
    }
}

/// The text of every element that matches.
pub fn texts(page: &Reply, css: &str) -> Vec<String> {
    page.select(css).into_iter().map(|element| element.text).collect()
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let body = self.select("main").pop().map_or_else(|| self.text.clone(), |main| main.text);
        write!(formatter, "{} from {}: {body:.2000}", self.status, self.path)
    }
}

/// A copy of one element of a page.
#[derive(Debug)]
pub struct Element {
    /// Its text as a reader sees it, with each run of white space as one space.
    pub text: String,
    pub raw_text: String,
    attributes: HashMap<String, String>,
}

impl Element {
    fn new(element: ElementRef) -> Self {
        let raw_text: String = element.text().collect();
        Self {
            text: raw_text.split_whitespace().collect::<Vec<_>>().join(" "),
            raw_text,
            attributes: element.value().attrs().map(|(name, value)| (name.into(), value.into())).collect(),
        }
    }

    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }
}
