//! An author's edit does what it says.

mod cases;
mod disputes;
mod groups;
mod imports;
mod programs;
mod publishing;

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::code::judged;
use crate::support::{Client, Finished, Reply, Site};

const DOUBLES: &str = "print(2 * int(input()))\n";
const SQUARES: &str = "print(int(input()) ** 2)\n";
const PACKAGE: [(&str, &str); 7] = [
    ("problem.yaml", "problem_format_version: 2025-09\nname: Double\nlimits: {time_limit: 2}\n"),
    ("statement/problem.en.md", "Print twice the number."),
    ("data/sample/1.in", "2\n"),
    ("data/sample/1.ans", "4\n"),
    ("data/secret/1.in", "3\n"),
    ("data/secret/1.ans", "6\n"),
    ("submissions/accepted/doubles.py", DOUBLES),
];

fn at(part: &str) -> String {
    format!("/admin/problems/double/{part}")
}

/// An empty general problem, and the admin who wrote it.
fn draft() -> (Site, Client) {
    let site = Site::start();
    let author = site.admin("admin-1");
    let fields = [("general", "true"), ("title", "Double"), ("statement", "Print twice the number.")];
    author.post("/admin/problems/new", &fields).expect(303);
    (site, author)
}

fn archive(changes: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let usual = PACKAGE.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    for (name, text) in usual.chain(changes) {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn import(site: &Site, changes: &[(&str, &str)], flags: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("double.zip");
    fs::write(&path, archive(changes)).unwrap();
    site.command(&[&["problem", "import", path.to_str().unwrap()], flags].concat())
}

fn upload(author: &Client, tab: &str, fields: &[(&str, &str)], files: &[(&str, &str)]) -> Reply {
    let files: Vec<_> = files.iter().map(|(name, text)| ("file", *name, text.as_bytes())).collect();
    author.upload(&at(tab), fields, &files)
}

fn add_program(author: &Client, role: &str, name: &str, source: &str) -> Reply {
    author.post(&at("programs"), &[("role", role), ("name", name), ("source", source)])
}

fn set_limits(author: &Client, seconds: &str, more: &[(&str, &str)]) -> Reply {
    let seen = author.get(&at("limits")).field("seen");
    let limits = [("seconds", seconds), ("memory_mib", "256"), ("output_mib", "8"), ("seen", &seen)];
    author.post(&at("limits"), &[&limits, more].concat())
}

/// Each test as `NAME INPUT ANSWER`.
fn tests(author: &Client) -> Vec<String> {
    let page = author.get(&at("tests")).expect(200);
    let texts = page.select("#tests pre");
    let names = page.select("#tests input[name=name]");
    let line = |index: usize, name| format!("{name} {} {}", texts[2 * index].text, texts[2 * index + 1].text);
    names.iter().enumerate().map(|(index, name)| line(index, name.attr("value").unwrap())).collect()
}

fn notice(reply: Reply) -> String {
    reply.expect(303).follow().text_of(".notice")
}

fn submit(site: &Site, source: &str) -> Value {
    let api = site.api("admin-1");
    let body = json!({"problem": "double", "kind": "code", "language": "python", "source": source});
    judged(&api, api.post("/submissions", body).expect(201).location())
}

fn stored_path(site: &Site, text: &str) -> PathBuf {
    site.data_dir().join("files").join(hex::encode(Sha256::digest(text)))
}
