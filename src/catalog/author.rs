//! Writing a problem in the browser. Each edit changes only its own part, and one that would overwrite what its
//! author has not seen is refused.

pub(super) mod answers;
mod assets;
mod calls;
mod cases;
mod dispute;
mod game;
mod groups;
mod hacks;
pub mod names;
pub(super) mod placing;
mod programs;
pub(super) mod recurrence;
pub(super) mod rows;
mod settings;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use assets::MAX_ASSET_MIB;
pub use cases::{MAX_EDITED_BYTES, Tally, TestEdit, TestPart, TestText, TypedCase, UploadedCase};
pub use dispute::{Choice, Dispute};
pub use game::{GameDraft, GameKind};
pub use groups::Grouping;
pub use placing::Placing;
pub use programs::{ListedProgram, NewProgram, Role, Unconfirmed};
pub use recurrence::{RecurrenceDraft, RecurrenceEdit, example_of};
use serde::Serialize;
pub use settings::Settings;
use sha2::{Digest, Sha256};

use super::{Catalog, StoredProblem};
use crate::account::Teach;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::problem::{Assets, Description, Guide, Problem, Spec, slug};
use crate::text::grouped;

const MAX_NAME_CHARS: usize = 80;

/// A file that an instructor sent, where it waits on disk.
#[derive(Clone)]
pub struct SentFile {
    pub name: String,
    pub path: std::path::PathBuf,
}

impl SentFile {
    /// Blocks.
    fn read(&self, max_kib: u64) -> Result<Vec<u8>> {
        if std::fs::metadata(&self.path)?.len() > max_kib << 10 {
            let limit = if max_kib < 1024 { format!("{max_kib} KiB") } else { format!("{} MiB", max_kib >> 10) };
            return Err(Error::TooLarge(format!("{} is too large: the limit is {limit}.", self.name)));
        }
        Ok(std::fs::read(&self.path)?)
    }
}

impl Catalog {
    /// Adds a hidden problem. Without a slug, it gets one from its title.
    pub async fn create_draft(
        &self,
        permit: &Permit<Teach>,
        typed_slug: &str,
        description: Description,
        spec: Spec,
    ) -> Result<Arc<StoredProblem>> {
        super::check_description(&description)?;
        let slug = match typed_slug.trim() {
            "" => slug::of(&description.title).ok_or_else(|| {
                Error::invalid("The title has no letters or digits to make a slug from. Type a slug.")
            })?,
            typed => typed.to_owned(),
        };
        let problem = Problem { slug, description, guide: Guide::default(), assets: Assets::new(), spec };
        self.by(permit.0.id).add(&problem, None).await
    }
}

/// Stands for one part of a problem as its editor saw it.
pub fn fingerprint(part: &impl Serialize) -> String {
    let json = serde_json::to_vec(part).expect("a problem's parts are plain data");
    hex::encode(&Sha256::digest(json)[..12])
}

fn overtaken(what: &str) -> Error {
    Error::Conflict(format!(
        "Someone changed {what} after you opened this page, so nothing was saved. What you typed is still in the \
         form, beside what is saved now. Saving again replaces it."
    ))
}

/// What a number in a command may be.
pub struct Allowed<T> {
    range: RangeInclusive<T>,
    /// The range as the start of a sentence.
    rule: String,
}

impl Allowed<i64> {
    fn whole(what: &str, least: i64, most: i64) -> Self {
        let rule = format!("{what} must be a whole number from {} to {}", grouped(least.into()), grouped(most.into()));
        Self { range: least..=most, rule }
    }
}

impl<T: Copy + Display + PartialOrd> Allowed<T> {
    fn check(&self, number: T) -> Result<T> {
        self.check_typed(Some(number), &number.to_string())
    }

    /// `number` is what could be read from `typed`, which a refusal quotes.
    pub fn check_typed(&self, number: Option<T>, typed: &str) -> Result<T> {
        let refusal = || Error::Invalid(format!("{}, not “{}”.", self.rule, typed.trim()));
        number.filter(|number| self.range.contains(number)).ok_or_else(refusal)
    }
}

/// A name that is safe in an address, a package and a compiler's command line.
fn plain_name(typed: &str) -> Result<String> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join("-");
    let is_plain = name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "._-".contains(symbol));
    if is_plain && name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.len() <= MAX_NAME_CHARS {
        return Ok(name);
    }
    Err(Error::Invalid(format!(
        "“{typed}” cannot be a name here. Use up to {MAX_NAME_CHARS} Latin letters, digits, dots, hyphens and \
         underscores, starting with a letter or a digit."
    )))
}

/// The plain name of an uploaded test or program, which a browser may have called `sum (1).py`.
fn file_name(sent: &str) -> Result<String> {
    let latin = deunicode::deunicode_with_tofu(sent, " ");
    let words = latin.split(|symbol: char| !symbol.is_ascii_alphanumeric() && !"._-".contains(symbol));
    plain_name(&words.collect::<Vec<_>>().join(" ").replace(" .", "."))
}
