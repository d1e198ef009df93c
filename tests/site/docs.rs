//! The manual, the README and the changelog name only files, headings and flags that exist.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::{counterplay, run};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([root.join("README.md"), root.join("CHANGELOG.md")]).collect()
}

#[derive(Default)]
struct Page {
    headings: Vec<String>,
    links: Vec<String>,
    /// Each code span, and each line of a code block.
    code: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let mut page = Self::default();
        let mut text = String::new();
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::End(TagEnd::CodeBlock) => page.code.extend(text.lines().map(String::from)),
                Event::Text(words) => text.push_str(&words),
                Event::Code(span) => {
                    text.push_str(&span);
                    page.code.push(span.to_string());
                }
                _ => {}
            }
        }
        page
    }

    /// Spells each heading as GitHub does.
    fn has_anchor(&self, anchor: &str) -> bool {
        let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
        self.headings.iter().any(|heading| heading.to_lowercase().replace(is_dropped, "").replace(' ', "-") == anchor)
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut checked = 0;
    let mut broken = Vec::new();
    for path in pages() {
        for link in Page::read(&path).links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let exists = target.exists() && (anchor.is_empty() || Page::read(&target).has_anchor(anchor));
            if !exists {
                broken.push(format!("{}: {link}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "no link was found");
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
}

fn help(command: &[&str]) -> String {
    run(counterplay().args(command).arg("--help"), "").success()
}

fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect()
}

fn flags_in(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words.filter(|word| word.starts_with("--") && !word.ends_with('-')).map(String::from).collect()
}

/// The flags of `command` and of every command below it.
fn flags_of(command: &[&str]) -> BTreeSet<String> {
    let text = help(command);
    let mut flags = BTreeSet::from_iter(flags_in(&text));
    for name in subcommands(&text) {
        let mut below = command.to_vec();
        below.push(name);
        flags.extend(flags_of(&below));
    }
    flags
}

/// The part of some code that is given to Counterplay, and not to another program such as Cargo or curl.
fn our_arguments<'a>(code: &'a str, commands: &[&str]) -> Option<&'a str> {
    let first = code.split_whitespace().next()?;
    if first.starts_with("--") || first == "counterplay" || commands.contains(&first) {
        return Some(code);
    }
    let (_, arguments) = code.split_once("| counterplay ").or_else(|| code.split_once("cargo run --release -- "))?;
    Some(arguments)
}

#[test]
fn every_flag_is_in_the_help_of_some_command() {
    let known = flags_of(&[]);
    let overview = help(&[]);
    let commands = subcommands(&overview);
    let mut checked = 0;
    let mut unknown = Vec::new();
    for path in pages() {
        let page = Page::read(&path);
        for flag in page.code.iter().filter_map(|code| our_arguments(code, &commands)).flat_map(flags_in) {
            if !known.contains(&flag) {
                unknown.push(format!("{}: {flag}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "no flag was found");
    assert!(unknown.is_empty(), "no command has these flags: {unknown:#?}");
}
