//! The parts that many pages share. Askama copies a layout's or a macro's code into each page that uses it, so the
//! large ones are templates of their own, and are compiled once.

use askama::Template;

use super::visitor::Visitor;
use crate::contest::ContestAccess;
use crate::course::ClassAccess;

#[derive(Template)]
#[template(path = "layout/head.html")]
pub struct Head;

#[derive(Template)]
#[template(path = "layout/masthead.html")]
pub struct Masthead<'a> {
    pub visitor: &'a Visitor,
}

#[derive(Template)]
#[template(path = "layout/notices.html")]
pub struct Notices<'a> {
    pub visitor: &'a Visitor,
}

#[derive(Template)]
#[template(path = "layout/form_start.html")]
pub struct FormStart<'a> {
    pub visitor: &'a Visitor,
}

#[derive(Template)]
#[template(path = "layout/teaching_tabs.html")]
pub struct TeachingTabs<'a> {
    pub visitor: &'a Visitor,
}

#[derive(Template)]
#[template(path = "layout/class_tabs.html")]
pub struct ClassTabs<'a> {
    pub visitor: &'a Visitor,
    pub access: &'a ClassAccess,
}

#[derive(Template)]
#[template(path = "layout/contest_tabs.html")]
pub struct ContestTabs<'a> {
    pub visitor: &'a Visitor,
    pub access: &'a ContestAccess,
}

#[derive(Template)]
#[template(path = "layout/contest_bar.html")]
pub struct ContestBar<'a> {
    pub visitor: &'a Visitor,
    pub access: &'a ContestAccess,
}
