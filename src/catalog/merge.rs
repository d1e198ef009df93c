//! A new version from a package is a three-way merge of the last package, the problem on the site and this package.
//!
//! Each part follows the side that changed it. Where both did, an import is refused, since either choice would lose
//! someone's work. A built-in problem's upgrade has nobody to ask, so there the site's side stays.

mod function;

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::error::{Error, Result};
use crate::problem::package::Package;
use crate::problem::{Assets, Description, Guide, Problem, Solution, Sources, Spec, Test};
use crate::text::in_short;

pub struct Merged {
    pub problem: Problem,
    /// The parts in which the site's side was taken.
    pub kept: Vec<String>,
    /// The package's tests, programs and files that the site no longer has.
    pub left_out: Vec<String>,
}

/// With `overwrite`, the site keeps only what the package has none of.
pub fn merge(last_import: Option<&Problem>, site: &Problem, package: &Package, overwrite: bool) -> Result<Merged> {
    let new = &package.problem;
    let mut base = match last_import {
        _ if overwrite => gaps_filled_by_site(site, new),
        Some(last_import) => last_import.clone(),
        None => likely_last_import(site, new),
    };
    // A derived limit differs from one import to the next, which is no edit of the package's.
    if !package.time_limit.is_given && base.spec.limits.time_ms != site.spec.limits.time_ms {
        base.spec.limits.time_ms = new.spec.limits.time_ms;
    }
    let mut merger = Merger::default();
    let problem = merger.problem(Sides { base: &base, site, new });
    if !overwrite {
        merger.conflicts.extend(lost_rules(&site.spec, &problem.spec).map(String::from));
    }
    if !merger.conflicts.is_empty() {
        return Err(Error::Conflict(format!(
            "Nothing was imported, because the package would replace what the site has of its own: {}. Bring the \
             package into line, or choose to overwrite the site's changes.",
            in_short(&merger.conflicts)
        )));
    }
    problem.guide.check()?;
    Ok(Merged { problem, kept: merger.kept, left_out: merger.left_out })
}

/// `shipped` is the built-in problem as the last release had it. No edit is lost, not even one that a package made.
pub fn upgrade(shipped: &Problem, site: &Problem, new: &Problem) -> Problem {
    let sides = Sides { base: shipped, site, new };
    let mut merger = Merger::default();
    let mut problem = merger.problem(Sides { ..sides });
    problem.spec.definition = merger.part("the definition", sides.at(|problem| &problem.spec.definition));
    problem.spec.limits = merger.part("the limits", sides.at(|problem| &problem.spec.limits));
    problem.spec.args_without_tests.clone_from(&site.spec.args_without_tests);
    problem.guide.tags = merger.part("the tags", sides.at(|problem| &problem.guide.tags));
    problem
}

/// A base against which the package wins wherever it has anything.
fn gaps_filled_by_site(site: &Problem, new: &Problem) -> Problem {
    let mut base = site.clone();
    base.guide.tags.clear();
    base.assets.retain(|name, _| new.assets.contains_key(name));
    if new.spec.signature.is_none() && !new.spec.is_interactive() {
        base.spec.signature = None;
    }
    base
}

/// For a problem with no import on record. A package's tests are named by their paths, so the others were added
/// here, unless the package is an export that knows them.
fn likely_last_import(site: &Problem, new: &Problem) -> Problem {
    let mut base = gaps_filled_by_site(site, new);
    let is_path = |test: &Test| test.name.contains('/');
    if site.spec.tests.iter().any(is_path) && new.spec.tests.iter().all(is_path) {
        base.spec.tests.retain(is_path);
    }
    base
}

/// What makes it another kind of problem for those who have solved it.
fn lost_rules(site: &Spec, merged: &Spec) -> Option<&'static str> {
    if site.is_interactive() != merged.is_interactive() {
        Some("whether it is interactive")
    } else if site.scoring.is_some() && merged.scoring.is_none() {
        Some("its groups")
    } else if merged.is_interactive() && merged.signature.is_some() {
        Some("the signature")
    } else {
        None
    }
}

/// One part, as each of the three has it.
struct Sides<'a, T> {
    base: &'a T,
    site: &'a T,
    new: &'a T,
}

impl<'a, T> Sides<'a, T> {
    fn at<Part>(&self, part: impl Fn(&'a T) -> &'a Part) -> Sides<'a, Part> {
        Sides { base: part(self.base), site: part(self.site), new: part(self.new) }
    }
}

#[derive(Default)]
struct Merger {
    kept: Vec<String>,
    left_out: Vec<String>,
    conflicts: Vec<String>,
}

impl Merger {
    fn problem(&mut self, sides: Sides<Problem>) -> Problem {
        let description = Description {
            title: self.part("the title", sides.at(|problem| &problem.description.title)),
            statement: self.part("the statement", sides.at(|problem| &problem.description.statement)),
            editorial: self.optional("the editorial", sides.at(|problem| &problem.description.editorial)),
        };
        let guide = self.guide(sides.at(|problem| &problem.guide));
        let assets = self.assets(sides.at(|problem| &problem.assets), &description, &guide);
        let spec = self.spec(sides.at(|problem| &problem.spec));
        Problem { slug: sides.site.slug.clone(), description, guide, assets, spec }
    }

    fn part<T: PartialEq + Clone>(&mut self, label: &str, Sides { base, site, new }: Sides<T>) -> T {
        if site == base || site == new {
            return new.clone();
        }
        if new == base { &mut self.kept } else { &mut self.conflicts }.push(label.to_owned());
        site.clone()
    }

    /// A part that most packages leave out, which takes nothing away.
    fn optional<T: PartialEq + Clone + Default>(&mut self, label: &str, sides: Sides<T>) -> T {
        let base = if *sides.new == T::default() { sides.new } else { sides.base };
        self.part(label, Sides { base, ..sides })
    }

    fn member<T: PartialEq + Clone>(&mut self, label: &str, sides: Sides<Option<&T>>) -> Option<T> {
        if sides.site.is_none() && sides.new.is_some() && sides.new == sides.base {
            self.left_out.push(label.to_owned());
            return None;
        }
        self.part(label, sides).cloned()
    }

    /// Members are matched by name, and an absent one merges like any other value. The package's come first.
    fn list<T: PartialEq + Clone>(&mut self, noun: &str, sides: Sides<Vec<T>>, name: fn(&T) -> String) -> Vec<T> {
        // Untouched, it follows the package even where that uses a name twice.
        if sides.site == sides.base {
            return sides.new.clone();
        }
        let [base, site, new] = [sides.base, sides.site, sides.new]
            .map(|members| members.iter().map(|member| (name(member), member)).collect::<HashMap<_, _>>());
        let mut seen = HashSet::new();
        let names = sides.new.iter().chain(sides.site).map(name).filter(|name| seen.insert(name.clone()));
        let merged = |name: String| {
            let sides = Sides { base: &base.get(&name), site: &site.get(&name), new: &new.get(&name) };
            self.member(&format!("the {noun} {name}"), sides).cloned()
        };
        names.filter_map(merged).collect()
    }

    fn guide(&mut self, sides: Sides<Guide>) -> Guide {
        let Sides { base, site, new } = sides.at(|guide| &guide.tags);
        let from_package = new.iter().filter(|tag| site.contains(tag) || !base.contains(tag));
        let from_site = site.iter().filter(|tag| !base.contains(tag) && !new.contains(tag));
        Guide {
            summary: self.optional("the summary", sides.at(|guide| &guide.summary)),
            teaches: self.optional("what it teaches", sides.at(|guide| &guide.teaches)),
            difficulty: self.optional("the difficulty", sides.at(|guide| &guide.difficulty)),
            hints: self.optional("the hints", sides.at(|guide| &guide.hints)),
            tags: from_package.chain(from_site).cloned().collect(),
        }
    }

    /// A file that the package drops stays while the text shows it.
    fn assets(&mut self, Sides { base, site, new }: Sides<Assets>, description: &Description, guide: &Guide) -> Assets {
        let texts = || [&description.statement, &description.editorial].into_iter().chain(&guide.hints);
        let merged = |name: &String| {
            let is_shown = texts().any(|text| text.contains(&format!("]({name}")));
            let base = base.get(name).filter(|_| new.contains_key(name) || !is_shown);
            let sides = Sides { base: &base, site: &site.get(name), new: &new.get(name) };
            Some((name.clone(), self.member(&format!("the file {name}"), sides)?))
        };
        new.keys().chain(site.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(merged).collect()
    }

    fn spec(&mut self, sides: Sides<Spec>) -> Spec {
        let mut spec = sides.new.clone();
        let limits = sides.at(|spec| &spec.limits);
        spec.limits.time_ms = self.part("the time limit", limits.at(|limits| &limits.time_ms));
        spec.limits.memory_mib = self.part("the memory limit", limits.at(|limits| &limits.memory_mib));
        spec.limits.output_mib = self.part("the output limit", limits.at(|limits| &limits.output_mib));
        spec.limits.scale_by_language =
            self.part("slow languages' time", limits.at(|limits| &limits.scale_by_language));
        self.function(&sides, &mut spec);
        spec.checker = self.part("the checker", sides.at(|spec| &spec.checker));
        spec.validators = self.list("validator", sides.at(|spec| &spec.validators), |one: &Sources| one.name.clone());
        spec.solutions = self.list("solution", sides.at(|spec| &spec.solutions), Solution::path);
        if sides.site.scoring.is_none() && sides.new.scoring.is_none() {
            self.ungrouped_tests(&sides, &mut spec);
        } else {
            // A group's points depend on its tests, so they go together.
            let [base, site, new] = [sides.base, sides.site, sides.new].map(|spec| (&spec.tests, &spec.scoring));
            let (tests, scoring) = self.part("the tests and groups", Sides { base: &base, site: &site, new: &new });
            spec.tests.clone_from(tests);
            spec.scoring.clone_from(scoring);
        }
        self.fit_to_recurrence(&sides, &mut spec);
        spec
    }

    /// The checker's flags are one setting on the site, though each test holds them.
    fn ungrouped_tests(&mut self, sides: &Sides<Spec>, spec: &mut Spec) {
        let all = [sides.base, sides.site, sides.new];
        let is_uniform = |spec: &&Spec| spec.tests.iter().all(|test| test.checker_args == spec.usual_args().1);
        let flags = all.iter().all(is_uniform).then(|| {
            let [base, site, new] = all.map(|spec| spec.usual_args().1.to_vec());
            self.part("the checker's flags", Sides { base: &base, site: &site, new: &new })
        });
        let with_flags =
            |test: &Test| Test { checker_args: flags.as_ref().unwrap_or(&test.checker_args).clone(), ..test.clone() };
        let [base, site, new] = all.map(|spec| spec.tests.iter().map(with_flags).collect::<Vec<_>>());
        spec.tests = self.list("test", Sides { base: &base, site: &site, new: &new }, |test| test.name.clone());
        if spec.tests.is_empty() {
            self.conflicts.push("the tests".into());
        }
    }
}
