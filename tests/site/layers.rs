//! Holds the source to the layers that `docs/architecture.md` describes.

use std::collections::BTreeSet;
use std::fs;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, Macro, UseTree};

use crate::routes::source::files_under;

/// Each may import only those after it.
const LAYERS: [&str; 22] = [
    "cli",
    "web",
    "policy",
    "contest",
    "course",
    "play",
    "submission",
    "catalog",
    "account",
    "policy::permit",
    "queue",
    "explain",
    "judge",
    "language",
    "problem",
    "sandbox",
    "recurrence",
    "game",
    "db",
    "budget",
    "error",
    "text",
];

/// Collects every path that a module names, with `super` and `self` resolved and groups spread out.
struct Paths {
    module: Vec<String>,
    found: BTreeSet<String>,
}

impl Paths {
    fn add(&mut self, mut segments: &[String]) {
        let mut path = Vec::new();
        if matches!(segments[0].as_str(), "self" | "super") {
            path.clone_from(&self.module);
        }
        while let [first, rest @ ..] = segments
            && matches!(first.as_str(), "self" | "super")
        {
            path.truncate(path.len() - usize::from(first == "super"));
            segments = rest;
        }
        path.extend_from_slice(segments);
        self.found.insert(path.join("::"));
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let and = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&and(&path.ident), &path.tree),
            UseTree::Name(name) => self.add(&and(&name.ident)),
            UseTree::Rename(rename) => self.add(&and(&rename.ident)),
            UseTree::Glob(_) => self.add(prefix),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(prefix, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    /// A macro's arguments are only tokens.
    fn visit_macro(&mut self, call: &Macro) {
        let tokens = call.tokens.to_string().replace(" :: ", "::");
        let words = tokens.split(|symbol: char| !symbol.is_alphanumeric() && !"_:".contains(symbol));
        for path in words.filter(|word| word.contains("::")) {
            self.add(&path.split("::").map(str::to_owned).collect::<Vec<_>>());
        }
        visit::visit_macro(self, call);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn paths_in(module: &str, source: &str) -> BTreeSet<String> {
    let mut paths = Paths { module: module.split("::").map(str::to_owned).collect(), found: BTreeSet::new() };
    paths.visit_file(&syn::parse_file(source).unwrap_or_else(|error| panic!("{module}: {error}")));
    paths.found
}

/// Each module of the crate, with the paths that it names.
fn modules() -> Vec<(String, BTreeSet<String>)> {
    let files = files_under("src").into_iter().filter(|file| !file.ends_with("src/main.rs"));
    let module = |file: std::path::PathBuf| {
        let inner = file.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().with_extension("");
        let name = inner.to_str().unwrap().replacen("src", "crate", 1).replace('/', "::");
        let paths = paths_in(&name, &fs::read_to_string(&file).unwrap());
        (name, paths)
    };
    files.map(module).collect()
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn layer_of(path: &str) -> Option<usize> {
    LAYERS.iter().rposition(|layer| is_within(path, &format!("crate::{layer}")))
}

#[test]
fn paths_are_found_however_they_are_written() {
    let source = "use crate::{db::Db, web::{self as site, form::*}}; use super::super::cli;
                  fn run() { format!(\"{}\", crate::policy::why()); }";
    let found = paths_in("crate::judge::code", source);
    for path in ["crate::db::Db", "crate::web::self", "crate::web::form", "crate::cli", "crate::policy::why"] {
        assert!(found.contains(path), "{path} is not in {found:?}");
    }
}

#[test]
fn imports_point_down() {
    for (module, paths) in modules() {
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let upward: Vec<_> = paths.iter().filter(|path| layer_of(path).is_some_and(|layer| layer < own)).collect();
        assert!(upward.is_empty(), "{module} uses {upward:?}");
    }
}

#[test]
fn each_layer_keeps_to_its_own_means() {
    let without_sql = ["cli", "web", "policy", "explain", "judge", "language", "problem", "sandbox", "game"];
    let forbidden: [(&[&str], &[&str]); 5] = [
        (&without_sql, &["sqlx"]),
        (&LAYERS[2..], &["actix_web"]),
        (&["game"], &["std::fs", "tokio"]),
        // It only decides, so it hands in no work, and waits for none.
        (&["policy"], &["crate::submission::Dispatcher", "crate::db::Transaction", "crate::budget", "tokio"]),
        // Whoever runs a command has the data folder, and so needs no permission. A request does.
        (&LAYERS[1..2], &["crate::policy::operator"]),
    ];
    for (module, paths) in modules() {
        let layer = LAYERS[layer_of(&module).unwrap()];
        for means in forbidden.iter().filter(|(layers, _)| layers.contains(&layer)).flat_map(|(_, means)| *means) {
            assert!(!paths.iter().any(|path| is_within(path, means)), "{module} uses {means}");
        }
    }
}
