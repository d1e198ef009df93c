//! What is known of a package's small inputs: their shape, which are legal, and their answers.
//!
//! Every search on a problem tries the same inputs first, so most run only the learner's program. The rulings are
//! also kept on disk, beside the generated tests, where no program can read them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::db::FileStore;
use crate::problem::shape::{Example, Shape};
use crate::problem::{Spec, TestData};

const STUDIES_IN_MEMORY: usize = 32;
const STUDIES_ON_DISK: usize = 500;
const MAX_RULING_BYTES: usize = 4 << 20;
/// Of a longer test, only this much is read.
const EXAMPLE_BYTES: usize = 16 << 10;
const FUNCTION_BYTES: usize = 3 << 20;
const MAX_EXAMPLES: usize = 120;
/// A search may well reach an input of this many short or round tokens by itself.
const FEW_TOKENS: usize = 8;
const SHORT_TOKEN: usize = 5;

pub struct Studies {
    folder: PathBuf,
    recent: quick_cache::sync::Cache<String, Arc<Study>>,
}

pub struct Study {
    pub shape: Shape,
    /// The hash of each hidden test's tokens.
    hidden: HashSet<u64>,
    rulings: Mutex<Rulings>,
    file: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Rulings {
    /// False if no validator works here.
    pub is_validated: bool,
    /// The position of the solution that gives answers: the quickest that is known to work.
    pub reference: Option<usize>,
    /// How long the validators and that solution may take on a small input.
    pub patience: Duration,
    #[serde(serialize_with = "impersonal")]
    inputs: HashMap<String, Ruled>,
    bytes: usize,
    #[serde(skip)]
    is_changed: bool,
}

/// Each is None until it has been asked.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruled {
    pub is_legal: Option<bool>,
    pub answer: Option<Result<String, ()>>,
    /// Every accepted solution passes on it.
    pub is_agreed: bool,
    /// It owes nothing to any learner's work.
    pub is_generated: bool,
    /// It came from earlier work, and may be a learner's test case.
    #[serde(skip)]
    pub is_lead: bool,
}

/// Erasing a user cannot reach the disk's copy, so it holds no text that could be theirs.
fn impersonal<S: Serializer>(inputs: &HashMap<String, Ruled>, serializer: S) -> Result<S::Ok, S::Error> {
    let is_bare = |input: &str| input.len() < 40 && input.split_ascii_whitespace().all(|token| token.len() <= 2);
    serializer
        .collect_map(inputs.iter().filter(|(input, ruled)| ruled.is_generated || !ruled.is_lead && is_bare(input)))
}

impl Rulings {
    pub fn new(is_validated: bool, reference: Option<usize>, patience: Duration) -> Self {
        Self { is_validated, reference, patience, ..Self::default() }
    }

    pub fn of(&self, input: &str) -> Ruled {
        self.inputs.get(input).cloned().unwrap_or_default()
    }

    pub fn note(&mut self, input: &str, change: impl FnOnce(&mut Ruled)) {
        if self.bytes > MAX_RULING_BYTES {
            *self = Self::new(self.is_validated, self.reference, self.patience);
        }
        let ruled = self.inputs.entry(input.to_owned()).or_default();
        let before = ruled.clone();
        change(ruled);
        if *ruled != before {
            self.bytes += input.len() + ruled.answer.iter().flatten().map(String::len).sum::<usize>() + 30;
            self.is_changed = true;
        }
    }
}

impl Studies {
    pub fn new(hidden_folder: &Path) -> Self {
        Self { folder: hidden_folder.join("rulings"), recent: quick_cache::sync::Cache::new(STUDIES_IN_MEMORY) }
    }

    /// `start` finds out which of the problem's programs work, unless that is on disk.
    pub fn of(
        &self,
        spec: &Spec,
        files: &FileStore,
        start: impl FnOnce() -> anyhow::Result<Rulings>,
    ) -> anyhow::Result<Arc<Study>> {
        let key = hex::encode(Sha256::digest(serde_json::to_vec(spec)?));
        self.recent.get_or_insert_with(&key, || {
            let file = self.folder.join(&key);
            let saved = fs::read(&file).ok().and_then(|json| serde_json::from_slice::<Rulings>(&json).ok());
            // A missing language may have been installed since.
            let saved = saved.filter(|saved| saved.is_validated == spec.has_validation() && saved.reference.is_some());
            let rulings = saved.map_or_else(start, Ok)?;
            let (examples, hidden) = examples(spec, files)?;
            let shape = match &spec.signature {
                Some(signature) => Shape::of_function(signature, examples, rulings.is_validated),
                None => Shape::learn(examples, rulings.is_validated),
            };
            Ok(Arc::new(Study { shape, hidden, rulings: rulings.into(), file }))
        })
    }
}

/// The samples and an even choice of the other tests, and the hashes of all hidden ones.
fn examples(spec: &Spec, files: &FileStore) -> io::Result<(Vec<Example>, HashSet<u64>)> {
    let mut examples = Vec::new();
    let mut hidden = HashSet::new();
    // A function's input can only be read whole.
    let mut spare = if spec.signature.is_some() { FUNCTION_BYTES } else { 0 };
    let step = spec.tests.len().div_ceil(MAX_EXAMPLES);
    for (index, test) in spec.tests.iter().enumerate() {
        let TestData::Files { input, .. } = &test.data else { continue };
        let (text, is_whole) = input.excerpt(files, EXAMPLE_BYTES.max(spare))?;
        spare = spare.saturating_sub(text.len());
        if is_whole && !test.sample {
            hidden.insert(hash(&text));
        }
        if test.sample || index % step == 0 {
            examples.push(Example { text, is_cut: !is_whole, is_sample: test.sample });
        }
    }
    Ok((examples, hidden))
}

fn hash(input: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.split_ascii_whitespace().for_each(|token| token.hash(&mut hasher));
    hasher.finish()
}

impl Study {
    pub fn rulings(&self) -> MutexGuard<'_, Rulings> {
        self.rulings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether showing this input would give a hidden test away.
    pub fn is_secret(&self, input: &str) -> bool {
        let tokens = || input.split_ascii_whitespace();
        let is_round = |token: &str| token.trim_end_matches(['0', '9']).len() <= SHORT_TOKEN;
        !(tokens().count() <= FEW_TOKENS && tokens().all(is_round)) && self.hidden.contains(&hash(input))
    }

    pub fn save(&self) -> io::Result<()> {
        let mut rulings = self.rulings();
        let Some(folder) = self.file.parent().filter(|_| std::mem::take(&mut rulings.is_changed)) else {
            return Ok(());
        };
        let json = serde_json::to_vec(&*rulings)?;
        drop(rulings);
        fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&draft, json)?;
        draft.persist(&self.file)?;
        let dated =
            |entry: io::Result<fs::DirEntry>| entry.and_then(|it| Ok((it.metadata()?.modified()?, it.path()))).ok();
        let mut saved: Vec<_> = fs::read_dir(folder)?.filter_map(dated).collect();
        saved.sort();
        saved.iter().rev().skip(STUDIES_ON_DISK).try_for_each(|(_, oldest)| fs::remove_file(oldest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_learners_case_is_not_kept_on_disk_however_short_it_is() {
        let mut rulings = Rulings::default();
        for input in ["1 2\n", "3 4\n", "5 6\n", "1234 5\n"] {
            rulings.note(input, |ruled| ruled.is_legal = Some(true));
        }
        rulings.note("3 4\n", |ruled| ruled.is_lead = true);
        rulings.note("5 6\n", |ruled| (ruled.is_lead, ruled.is_generated) = (true, true));
        let saved: Rulings = serde_json::from_slice(&serde_json::to_vec(&rulings).unwrap()).unwrap();
        assert_eq!(saved.inputs.keys().map(String::as_str).collect::<HashSet<_>>(), ["1 2\n", "5 6\n"].into());
    }
}
