//! Finding learners in a large class, a page at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::course::{Member, member};
use crate::web::page::link;
use crate::web::paging::Pager;

const PAGE_SIZE: usize = 100;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Search {
    pub search: String,
    pub section: String,
    pub page: usize,
}

/// What the search form and the links between pages show.
pub struct Finder {
    pub path: String,
    pub asked: Search,
    pub sections: BTreeSet<String>,
    pub total: usize,
    pub found: usize,
    pub pager: Pager,
}

impl Finder {
    /// Also returns the learners on the page that was asked for, or on the nearest that there is.
    pub fn new(path: String, learners: Vec<Member>, mut asked: Search) -> (Self, Vec<Member>) {
        let sections = member::sections(&learners);
        let total = learners.len();
        let found = member::matching(member::in_section(learners, &asked.section), &asked.search);
        let count = found.len();
        let address = link(&path, [("search", &asked.search), ("section", &asked.section)]);
        let (pager, shown) = Pager::cut(found, PAGE_SIZE, asked.page, address);
        asked.page = pager.number;
        (Self { path, asked, sections, total, found: count, pager }, shown)
    }
}
