//! The right programs that edits are borrowed from, and which of their variables are like the learner's.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::MAX_SOURCE_BYTES;
use super::edits::Origin;
use crate::db::FileStore;
use crate::judge::code::Code;
use crate::judge::code::edits::{Case, EditJudge};
use crate::judge::code::fingerprint::Fingerprint;
use crate::language::Language;
use crate::language::syntax::Tree;
use crate::language::trace::Trace;
use crate::problem::Spec;

const MAX_REFERENCES: usize = 2;
const MAX_ACCEPTED: usize = 3;
/// A longer input is not traced to its end.
const MAX_TRACED_BYTES: usize = 60;

/// For each variable, the hashes of the values that it takes in one run.
type Values = HashMap<String, HashSet<u64>>;

pub struct Lender {
    pub tree: Tree,
    pub origin: Origin,
    /// By the lender's name and then the learner's, the share of their values that both take.
    pub likeness: HashMap<String, HashMap<String, f64>>,
}

pub struct Lenders {
    own: Code,
    unread: Vec<(Code, Origin)>,
    read: Vec<Lender>,
}

impl Lenders {
    pub fn new(spec: &Spec, files: &FileStore, own: &Code, accepted: &[Code]) -> std::io::Result<Self> {
        let references = references(spec, files, own.language)?.into_iter().map(|code| (code, Origin::Problem));
        let accepted = most_alike(own, accepted).into_iter().map(|code| (code.clone(), Origin::Learner));
        Ok(Self { own: own.clone(), unread: references.chain(accepted).collect(), read: Vec::new() })
    }

    /// Parsed and traced at the first call, which most searches never make.
    pub fn read(&mut self, judge: &mut EditJudge, cases: &[Case]) -> anyhow::Result<&[Lender]> {
        let short = cases.iter().filter(|case| case.input.len() <= MAX_TRACED_BYTES);
        let input = short.map(|case| &case.input).max_by_key(|input| input.len()).filter(|_| !self.unread.is_empty());
        let values_of = |judge: &mut EditJudge, code: &Code| {
            let trace = input.map(|input| judge.trace(code, input)).transpose()?.flatten();
            anyhow::Ok(trace.as_ref().map(values).unwrap_or_default())
        };
        let own = values_of(judge, &self.own)?;
        for (code, origin) in std::mem::take(&mut self.unread) {
            let Some(tree) = judge.parse(code.language, &code.language.clean(&code.source))? else { continue };
            let theirs = if own.is_empty() { Values::new() } else { values_of(judge, &code)? };
            self.read.push(Lender { tree, origin, likeness: likeness(&theirs, &own) });
        }
        Ok(&self.read)
    }
}

/// Whether one language can take the other's expressions as they are.
fn is_akin(one: Language, other: Language) -> bool {
    other.has_grammar() && (other == Language::Python) == (one == Language::Python)
}

fn references(spec: &Spec, files: &FileStore, language: Language) -> std::io::Result<Vec<Code>> {
    let sources = spec.solutions.iter().filter(|solution| solution.is_reference()).flat_map(|it| &it.sources.files);
    let known = sources.filter_map(|(name, content)| Some((Language::of_file(name)?, content)));
    let mut akin: Vec<_> = known.filter(|(other, _)| is_akin(language, *other)).collect();
    akin.sort_by_key(|(other, _)| *other != language);
    let mut references = Vec::new();
    for (language, content) in akin.into_iter().take(MAX_REFERENCES) {
        if let (source, true) = content.excerpt(files, MAX_SOURCE_BYTES)? {
            references.push(Code { language, source });
        }
    }
    Ok(references)
}

fn most_alike<'a>(own: &Code, accepted: &'a [Code]) -> Vec<&'a Code> {
    let runs = |code: &Code| HashSet::from_iter(Fingerprint::of(code).runs);
    let own_runs = runs(own);
    let usable = accepted.iter().filter(|it| is_akin(own.language, it.language) && it.source.len() <= MAX_SOURCE_BYTES);
    let mut ranked: Vec<_> = usable.map(|code| (shared(&own_runs, &runs(code)), code)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().map(|(_, code)| code).take(MAX_ACCEPTED).collect()
}

fn values(trace: &Trace) -> Values {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut values = Values::new();
    for binding in trace.steps.iter().flat_map(|step| &step.variables) {
        values.entry(binding.name.clone()).or_default().insert(hasher.hash_one(&binding.value));
    }
    values
}

fn likeness(theirs: &Values, own: &Values) -> HashMap<String, HashMap<String, f64>> {
    let to_each = |taken| own.iter().map(|(name, values)| (name.clone(), shared(taken, values))).collect();
    theirs.iter().map(|(name, taken)| (name.clone(), to_each(taken))).collect()
}

/// Jaccard's measure.
fn shared(one: &HashSet<u64>, other: &HashSet<u64>) -> f64 {
    one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64
}
