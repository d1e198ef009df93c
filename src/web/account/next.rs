//! Where to go after signing in.

use serde::Deserialize;

use crate::web::page::link;

const HOME: &str = "/problems";

/// A path on this site. Anything else is dropped, so that a link to our form cannot lead to another site.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "String")]
pub struct Next(Option<String>);

impl From<String> for Next {
    fn from(target: String) -> Self {
        // Browsers read `//host` as another site, and also treat `\` as `/` and skip tabs and line breaks.
        let is_plain = target.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        Self((is_plain && target.starts_with('/') && !target.starts_with("//")).then_some(target))
    }
}

impl Next {
    pub fn path(&self) -> &str {
        self.0.as_deref().unwrap_or(HOME)
    }

    /// A link to another form that leads to the same place.
    pub fn via(&self, form: &str) -> String {
        link(form, [("next", &self.0)])
    }
}
