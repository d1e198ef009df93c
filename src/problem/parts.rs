//! The programs, files and groups that a general problem is judged with.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIs, EnumString, VariantArray};

use super::MistakeText;
use crate::db::{FileId, FileStore};

/// A file's bytes: in the file store, or in place where they are short text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Stored(FileId),
    Text(String),
}

impl Content {
    pub fn open<'a>(&'a self, files: &FileStore) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Stored(id) => Box::new(files.open(id)?),
            Self::Text(text) => Box::new(text.as_bytes()),
        })
    }

    pub fn bytes(&self, files: &FileStore) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(files)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Its start as text, and whether that is all of it.
    pub fn excerpt(&self, files: &FileStore, max_bytes: usize) -> io::Result<(String, bool)> {
        let mut bytes = Vec::new();
        // A page may show the starts of many long files, so those are not read through for their hashes.
        let is_long = |id| files.path(id).metadata().is_ok_and(|file| file.len() > 1 << 20);
        let reader = match self {
            Self::Stored(id) if is_long(id) => Box::new(File::open(files.path(id))?),
            short => short.open(files)?,
        };
        reader.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        let is_whole = bytes.len() <= max_bytes;
        bytes.truncate(max_bytes);
        Ok((String::from_utf8_lossy(&bytes).into_owned(), is_whole))
    }
}

/// A program that comes with a problem: one source file, or a folder that may have `build` and `run` scripts.
/// Its files' endings tell its language.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources {
    /// The name of its file or folder.
    pub name: String,
    /// By path within the program. No path leaves it.
    pub files: BTreeMap<String, Content>,
}

impl Sources {
    pub fn single(file_name: &str, content: Content) -> Self {
        Self { name: file_name.to_owned(), files: [(file_name.to_owned(), content)].into() }
    }
}

/// What decides whether an output is right. Programs follow the problem package format: 42 accepts and 43 rejects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checker {
    /// Compares with the answer token by token, as each test's `checker_args` say.
    #[default]
    Tokens,
    /// All of them must accept.
    Programs(Vec<Sources>),
    /// Talks to the submission while it runs.
    Interactor(Sources),
}

impl Checker {
    pub fn programs(&self) -> &[Sources] {
        match self {
            Self::Tokens => &[],
            Self::Programs(programs) => programs,
            Self::Interactor(program) => std::slice::from_ref(program),
        }
    }
}

/// A test's result, as coarsely as the package format tells them apart. It displays as that format's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum CoarseVerdict {
    #[strum(to_string = "AC")]
    Accepted,
    #[strum(to_string = "WA")]
    WrongAnswer,
    #[strum(to_string = "TLE")]
    TimeLimit,
    #[strum(to_string = "RTE")]
    RuntimeError,
}

/// A solution, right or wrong, and how it should fare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    /// Its folder under `submissions/`, such as `accepted`.
    pub folder: String,
    pub sources: Sources,
    /// Every test must end in one of these.
    pub permitted: Vec<CoarseVerdict>,
    /// Unless it is empty, some test must end in one of these.
    pub required: Vec<CoarseVerdict>,
    /// Only for one that [`Self::is_known_wrong`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<MistakeText>,
}

impl Solution {
    /// With the format's defaults for this folder. None for a folder that has none.
    pub fn in_folder(folder: &str, sources: Sources) -> Option<Self> {
        use CoarseVerdict::{Accepted, RuntimeError, TimeLimit, WrongAnswer};
        let any = vec![Accepted, WrongAnswer, TimeLimit, RuntimeError];
        let (permitted, required) = match folder {
            "accepted" => (vec![Accepted], vec![]),
            "partially_accepted" => (any, vec![]),
            "rejected" => (any, vec![WrongAnswer, TimeLimit, RuntimeError]),
            "wrong_answer" => (vec![Accepted, WrongAnswer], vec![WrongAnswer]),
            "time_limit_exceeded" => (vec![Accepted, TimeLimit], vec![TimeLimit]),
            "run_time_error" => (vec![Accepted, RuntimeError], vec![RuntimeError]),
            "brute_force" => (vec![Accepted, TimeLimit, RuntimeError], vec![TimeLimit, RuntimeError]),
            _ => return None,
        };
        Some(Self { folder: folder.to_owned(), sources, permitted, required, mistake: None })
    }

    pub fn path(&self) -> String {
        format!("{}/{}", self.folder, self.sources.name)
    }

    /// The first of these that can be built gives the answers.
    pub fn is_reference(&self) -> bool {
        self.permitted == [CoarseVerdict::Accepted]
    }

    /// Learners' test cases are scored against these. One that is merely slow is not, since no typed case could catch it.
    pub fn is_known_wrong(&self) -> bool {
        !self.required.is_empty() && !matches!(self.folder.as_str(), "time_limit_exceeded" | "brute_force")
    }
}

/// Tests that earn points together. Its members are the tests that name it, and then its own groups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Such as `secret/small`. The root's is empty.
    pub name: String,
    pub max_points: f64,
    /// What an accepted test earns, unless the checker says otherwise.
    pub test_points: f64,
    pub combine: Combine,
    /// A group that does not pass earns nothing.
    pub passes: Passes,
    /// The members after the first that fails are not run.
    pub stop_at_failure: bool,
    /// Earlier groups that must pass for this one to be run.
    pub requires: Vec<String>,
    /// False for samples that are run but count neither for nor against.
    pub counts: bool,
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "CheckerScores::is_as_given")]
    pub checker_scores: CheckerScores,
}

/// What a group makes of the points that a checker gives its tests. The checker does not learn of edits to the group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, EnumIs)]
#[serde(rename_all = "snake_case")]
pub enum CheckerScores {
    /// More than the group is worth is then the checker's fault.
    #[default]
    AsGiven,
    /// Multiplied by this, up to what the group is worth.
    Scaled(f64),
    Ignored,
}

impl CheckerScores {
    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::AsGiven => Self::Scaled(factor),
            Self::Scaled(earlier) => Self::Scaled(earlier * factor),
            Self::Ignored => Self::Ignored,
        }
    }
}

/// It displays and parses as the package format's grader flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Combine {
    Sum,
    Min,
    Max,
    #[strum(serialize = "avg")]
    Average,
}

impl Combine {
    pub fn of(self, points: &[f64]) -> f64 {
        let each = points.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
            Self::Average => each.sum::<f64>() / points.len().max(1) as f64,
        }
    }
}

/// Which of a group's members must pass for it to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passes {
    All,
    Any,
    Always,
}

impl Group {
    /// Earns `points` if all of its tests pass, and otherwise nothing.
    pub fn all_or_nothing(name: &str, points: f64) -> Self {
        Self {
            name: name.to_owned(),
            max_points: points,
            test_points: points,
            combine: Combine::Min,
            passes: Passes::All,
            stop_at_failure: true,
            requires: Vec::new(),
            counts: true,
            groups: Vec::new(),
            checker_scores: CheckerScores::AsGiven,
        }
    }

    /// Itself and every group below it, each before its own groups.
    pub fn walk(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(std::iter::once(self).chain(self.groups.iter().flat_map(Self::walk)))
    }

    /// What it earns when all of its members pass, if it has `tests` tests that each earn `test_points`.
    pub fn best(&self, tests: usize, test_points: f64) -> f64 {
        let mut members = vec![test_points; tests];
        members.extend(self.groups.iter().filter(|inner| inner.counts).map(|inner| inner.max_points));
        self.combine.of(&members)
    }

    /// Adds up what its groups earn. Tests of its own are run and earn nothing.
    pub fn sum_of(name: &str, groups: Vec<Group>) -> Self {
        Self {
            max_points: groups.iter().filter(|group| group.counts).map(|group| group.max_points).sum(),
            combine: Combine::Sum,
            passes: Passes::Always,
            stop_at_failure: false,
            groups,
            ..Self::all_or_nothing(name, 0.0)
        }
    }
}
