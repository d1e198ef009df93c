//! Input past each stated limit is refused with the limit named, by a process that has too little memory to hold it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Class, Client, PASSWORD, PATIENCE, Reply, Site, counterplay, run};

const MIB: usize = 1 << 20;
/// Counts the heap and threads' stacks, touched or not.
const CAP: &str = "--data=402653184";
const CODE: &str = "/problems/stone-game/code";
const TESTS: &str = "/problems/stone-game/tests";

pub fn capped_site(args: &[&str]) -> Site {
    let site = Site::builder().args(args).args(&["--slots", "1"]).env("MALLOC_ARENA_MAX", "2").start();
    let data = site.data_dir().display().to_string();
    let mut processes = fs::read_dir("/proc").unwrap().flatten();
    let server = processes
        .find(|process| fs::read_to_string(process.path().join("cmdline")).is_ok_and(|line| line.contains(&data)));
    run(Command::new("prlimit").args([CAP, "--pid"]).arg(server.unwrap().file_name()), "").success();
    site
}

/// `script` starts with the binary as `$0`, in `folder`.
#[track_caller]
fn command_refuses(folder: &Path, script: &str, limit: &str) {
    let mut command = Command::new("prlimit");
    command.args([CAP, "sh", "-c", script]).arg(counterplay().get_program()).current_dir(folder);
    let complaint = run(&mut command, "").failure();
    assert!(complaint.contains(limit), "`{script}` did not name {limit}: {complaint}");
}

#[track_caller]
fn assert_names(reply: Reply, limit: &str) {
    let is_refusal = [409, 413, 422, 429].contains(&reply.status);
    assert!(is_refusal && reply.text.contains(limit), "expected a refusal that names {limit}, got {reply:?}");
}

/// Takes no room on disk.
fn hollow_file(path: &Path, bytes: u64) {
    File::create(path).unwrap().set_len(bytes).unwrap();
}

fn zip_of_empty_files(count: usize) -> Vec<u8> {
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..count).for_each(|index| zip.start_file(format!("data/{index}.in"), stored).unwrap());
    zip.finish().unwrap().into_inner()
}

/// One member, which the directory says unpacks to 3 GiB.
fn zip_bomb() -> Vec<u8> {
    let mut zip = zip_of_empty_files(1);
    let entry = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    zip
}

fn roster_of(rows: usize) -> String {
    (0..rows).fold("name,email\n".to_owned(), |roster, index| roster + &format!("learner-{index},l{index}@a.invalid\n"))
}

/// Declares a body and sends none of it, so only a refusal made at once can come back.
fn reply_to_declared(site: &Site, path: &str, headers: &str, bytes: usize) -> String {
    let mut stream = TcpStream::connect(site.url("").trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let head =
        format!("POST {path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\n{headers}\r\ncontent-length: {bytes}\r\n\r\n");
    stream.write_all(head.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

pub fn session_header(site: &Site, name: &str, role: &str) -> String {
    site.add_user(name, role);
    let signed_in = site.visitor().post("/login", &[("name", name), ("password", PASSWORD)]).expect(303);
    let cookies: Vec<_> = signed_in.cookies().iter().map(|cookie| cookie.split(';').next().unwrap()).collect();
    format!("cookie: {}", cookies.join("; "))
}

#[test]
fn solve_refuses_endless_and_oversized_rows() {
    let folder = TempDir::new().unwrap();
    hollow_file(&folder.path().join("huge"), 3 << 30);
    for (script, limit) in [
        ("echo 1000000000000000001 | \"$0\" solve stone-game", "±10^18"),
        ("yes 1 | \"$0\" solve stone-game", "50,000,000"),
        ("yes 1 | \"$0\" solve stone-game --solver one-row", "at most 50,000"),
        ("\"$0\" solve stone-game huge", "2 GiB"),
    ] {
        command_refuses(folder.path(), script, limit);
    }
}

#[test]
fn commands_refuse_oversized_sources_rosters_packages_and_passwords() {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    hollow_file(&path("huge.py"), 1 << 30);
    hollow_file(&path("huge.csv"), 1 << 30);
    hollow_file(&path("huge.zip"), (512 << 20) + 1);
    fs::write(path("long.csv"), roster_of(20_001)).unwrap();
    fs::write(path("bomb.zip"), zip_bomb()).unwrap();
    fs::write(path("many.zip"), zip_of_empty_files(20_001)).unwrap();
    for (script, limit) in [
        ("\"$0\" judge stone-game huge.py", "256 KiB"),
        ("\"$0\" roster check huge.csv", "5 MiB"),
        ("\"$0\" roster check long.csv", "20,000 rows"),
        ("\"$0\" problem import huge.zip --data data", "512 MiB"),
        ("\"$0\" problem import bomb.zip --data data", "2 GiB"),
        ("\"$0\" problem import many.zip --data data", "20,000 files"),
        ("yes | \"$0\" user add learner-1 --password-stdin --data data", "256"),
    ] {
        command_refuses(folder.path(), script, limit);
    }
}

#[test]
fn oversized_bodies_are_refused_before_they_are_sent() {
    let site = capped_site(&["--sandbox", "none"]);
    let multipart = "content-type: multipart/form-data; boundary=b";
    let learner = format!("{}\r\n{multipart}", session_header(&site, "learner-1", "learner"));
    let staff = format!("{}\r\n{multipart}", session_header(&site, "instructor-1", "instructor"));
    let token = site.command(&["token", "create", "learner-1"]).success();
    let api = format!("authorization: Bearer {}\r\ncontent-type: application/json", token.trim());
    for (path, headers, mib) in [
        ("/register", multipart, 1),
        (TESTS, learner.as_str(), 13),
        ("/admin/import", staff.as_str(), 513),
        ("/api/v1/submissions", api.as_str(), 8),
    ] {
        let reply = reply_to_declared(&site, path, headers, mib * MIB + 1);
        assert!(reply.starts_with("HTTP/1.1 413") && reply.contains(&format!("at most {mib} MiB")), "{reply}");
    }
}

#[test]
fn work_past_a_limit_is_refused() {
    let site = capped_site(&[]);
    let learner = site.learner("learner-1");
    let api = site.api("learner-1");
    let source = "#".repeat(256 * 1024 + 1);
    assert_names(learner.post(CODE, &[("language", "python"), ("source", &source)]), "256 KiB");
    let code = json!({"problem": "stone-game", "kind": "code", "language": "python", "source": source});
    assert_names(api.post("/submissions", code), "256 KiB");
    let trial = [("language", "python"), ("source", "pass"), ("input", &"1".repeat(MIB + 1))];
    assert_names(learner.post("/problems/stone-game/trials", &trial), "1 MiB");

    assert_names(learner.post(TESTS, &[("cases", &"1 => true\n".repeat(101))]), "limit is 100");
    assert_names(learner.upload(TESTS, &[], &[("file", "suite.txt", &vec![b'1'; 4 * MIB + 1])]), "4 MiB");
    assert_names(learner.post(TESTS, &[("cases", &format!("{}=> true", "1 ".repeat(1001)))]), "1,000");
    assert_names(learner.get("/problems/stone-game/explore?row=1000000000000000001"), "±10^18");

    let large = vec![b'#'; 13 * MIB + 1];
    assert_names(site.instructor("instructor-1").upload(CODE, &[], &[("file", "large.py", &large)]), "256 KiB");
}

#[test]
fn a_suite_of_millions_of_json_numbers_is_refused() {
    let site = capped_site(&["--sandbox", "none"]);
    let row = "1,".repeat(4_000_000);
    let body = format!(r#"{{"problem":"stone-game","kind":"tests","cases":[{{"expected":true,"input":[{row}1]}}]}}"#);
    assert_names(site.api("learner-1").post_raw("/submissions", "application/json", body), "4 MiB");
}

#[test]
fn a_form_of_too_many_parts_is_refused() {
    let site = capped_site(&["--sandbox", "none"]);
    let learner = site.learner("learner-1");
    let fields = learner.request(reqwest::Method::POST, TESTS).body("a&".repeat(6 * MIB));
    assert_names(learner.send(fields), "100,000 fields");
    assert_names(learner.upload(TESTS, &[], &[("file", "suite.txt", b"1".as_slice()); 201]), "200 files");
}

#[test]
fn rosters_and_packages_past_a_limit_are_refused() {
    let site = capped_site(&["--sandbox", "none"]);
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let roster =
        |bytes: &[u8]| class.instructor.upload(&class.path("/roster"), &[], &[("roster", "roster.csv", bytes)]);
    assert_names(roster(&vec![b'a'; 5 * MIB + 1]), "5 MiB");
    assert_names(roster(roster_of(20_001).as_bytes()), "20,000 rows");
    assert_names(class.instructor.upload("/admin/import", &[], &[("package", "bomb.zip", &zip_bomb())]), "2 GiB");
}

#[test]
fn accounts_are_held_to_their_limits() {
    let site = capped_site(&["--sandbox", "none"]);
    let register =
        |name: &str, password: &str| site.visitor().post("/register", &[("name", name), ("password", password)]);
    assert_names(register(&"n".repeat(65), PASSWORD), "64 characters");
    assert_names(register("learner-1", &"p".repeat(257)), "256 characters");
    assert_names(register("learner-1", "7 chars"), "at least 8");

    let learner = site.learner("learner-1");
    assert_names(learner.post("/account/tokens", &[("label", &"l".repeat(65))]), "64 characters");
    assert_names(first_refusal(&learner, "/account/tokens", ("label", "script"), 100), "100 tokens");
    assert_names(first_refusal(&learner, TESTS, ("cases", "1 => true"), 60), "60 submissions a minute");
}

/// Posts a form until it is refused, which must not be within the first `allowed` times.
fn first_refusal(client: &Client, path: &str, field: (&str, &str), allowed: usize) -> Reply {
    let csrf = client.csrf();
    let mut replies = (0..10 * allowed).map(|sent| (sent, client.post_raw(path, &[("csrf", &csrf), field])));
    let (accepted, refusal) = replies.find(|(_, reply)| reply.status >= 400).expect("a refusal");
    assert!(accepted >= allowed, "refused after {accepted}: {refusal:?}");
    refusal
}
