//! A long list, shown a page at a time.

use askama::Template;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct PageNumber {
    #[serde(default)]
    pub page: usize,
}

/// The links between pages. It shows nothing where there is only one.
#[derive(Template)]
#[template(path = "pager.html")]
pub struct Pager {
    /// The list's address with no page number.
    pub address: String,
    pub number: usize,
    pub count: usize,
}

impl askama::filters::HtmlSafe for Pager {}

impl Pager {
    /// Also returns the items on the page that was asked for, or on the nearest that there is.
    pub fn cut<T>(items: Vec<T>, size: usize, asked: usize, address: String) -> (Self, Vec<T>) {
        let count = items.len().div_ceil(size);
        let number = asked.min(count).max(1);
        (Self { address, number, count }, items.into_iter().skip((number - 1) * size).take(size).collect())
    }

    /// The link to the page that lies `step` from this one, if there is such a page.
    fn neighbour(&self, step: isize) -> Option<String> {
        let number = self.number.checked_add_signed(step).filter(|number| (1..=self.count).contains(number))?;
        let (path, fragment) = self.address.split_at(self.address.find('#').unwrap_or(self.address.len()));
        Some(format!("{path}{}page={number}{fragment}", if path.contains('?') { '&' } else { '?' }))
    }
}
