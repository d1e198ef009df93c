//! Writing a problem in the browser. Each edit changes only its own part, and one that would overwrite what its
//! author has not seen is refused.

pub(super) mod answers;
mod assets;
mod cases;
mod dispute;
mod game;
mod groups;
mod hacks;
pub mod names;
pub(super) mod placing;
mod programs;
pub(super) mod rows;
mod settings;
mod signature;

use std::sync::Arc;

pub use assets::MAX_ASSET_MIB;
pub use cases::{MAX_EDITED_BYTES, Tally, TestEdit, TestPart, TestText, TypedCase, UploadedCase};
pub use dispute::{Choice, Dispute};
pub use game::GameDraft;
pub use groups::Grouping;
pub use placing::{Placing, test_fingerprint};
pub use programs::{ListedProgram, NewProgram, Role, Saving};
use serde::Serialize;
pub use settings::Settings;
use sha2::{Digest, Sha256};

use super::{Catalog, StoredProblem};
use crate::account::Teach;
use crate::error::{Error, Result};
use crate::policy::permit::Permit;
use crate::problem::{Assets, Description, Guide, Problem, Spec, slug};
use crate::text::{self, grouped};

const MAX_NAME_CHARS: usize = 80;

/// A file that an instructor sent, where it waits on disk.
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
fn fingerprint(part: &impl Serialize) -> String {
    let json = serde_json::to_vec(part).expect("a problem's parts are plain data");
    hex::encode(&Sha256::digest(json)[..12])
}

fn overtaken(what: &str) -> Error {
    Error::Conflict(format!(
        "Someone changed {what} after you opened this page, so nothing was saved. What you typed is still in the \
         form, beside what is saved now. Saving again replaces it."
    ))
}

/// A number as people type it, with or without marks between the thousands.
fn whole_number(what: &str, typed: &str, least: i64, most: i64) -> Result<i64> {
    let plain: String = typed.chars().map(text::plain_char).collect();
    let mut parts = plain.trim().split([',', ' ', '_']);
    let first = parts.next().unwrap_or_default();
    let rest = parts.collect::<Vec<_>>();
    let number = format!("{first}{}", rest.concat()).parse().ok().filter(|_| rest.iter().all(|part| part.len() == 3));
    number.filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let least = grouped(least.into());
        let most = grouped(most.into());
        Error::Invalid(format!("{what} must be a whole number from {least} to {most}, not “{}”.", typed.trim()))
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them_but_a_decimal_comma_is_no_thousands_mark() {
        let read = |typed| whole_number("It", typed, -5000, 5000).ok();
        assert_eq!([" 1,000 ", "−1 000", "１２"].map(read), [Some(1000), Some(-1000), Some(12)]);
        assert_eq!(["1,5", "1.5", "", "5001"].map(read), [None; 4]);
    }
}
