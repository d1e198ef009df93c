//! Starting, logging and stopping.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use reqwest::Method;
use serde_json::Value;

use crate::support::{BEFORE_START, Contest, PATIENCE, Site, counterplay, run};

#[test]
fn a_clean_stop_leaves_one_database_file() {
    let mut site = Site::start();
    assert_eq!(site.visitor().get("/healthz").expect(200).text, "ok\n");
    site.learner("learner-1");
    assert!(site.stop().success());
    let mut files = std::fs::read_dir(site.data_dir()).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!files.any(|name| name.to_string_lossy().ends_with("-wal")));
}

#[test]
fn head_gets_the_status_and_headers_of_get() {
    let site = Site::start();
    let visitor = site.visitor();
    for path in ["/healthz", "/", "/static/site.css", "/account", "/api/v1/submissions", "/nowhere", "/logout"] {
        let get = visitor.get(path);
        let head = visitor.send(visitor.request(Method::HEAD, path));
        assert_eq!(head.status, get.status, "{path}");
        for name in ["content-type", "content-length", "location"] {
            assert_eq!(head.header(name), get.header(name), "{name} of {path}");
        }
    }
    let refused = visitor.send(visitor.request(Method::DELETE, "/healthz")).expect(405);
    assert_eq!(refused.header("allow"), Some("GET, HEAD"));
}

#[test]
fn head_sends_no_body_and_does_not_wait_for_a_live_stream_to_end() {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("instructor-1"), &[]);
    for path in ["/healthz".to_owned(), contest.path("/events")] {
        let mut connection = TcpStream::connect(site.url("").trim_start_matches("http://")).unwrap();
        // The deadline only turns a hang into a failure.
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("HEAD {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
        connection.write_all(request.as_bytes()).unwrap();
        let reply = std::io::read_to_string(connection).unwrap();
        assert!(reply.starts_with("HTTP/1.1 200") && reply.split_once("\r\n\r\n").unwrap().1.is_empty(), "{reply}");
    }
}

#[test]
fn a_misspelt_log_level_is_refused() {
    let message = Site::builder().stopped().command(&["serve", "--log", "warning", "--listen", "nowhere"]).failure();
    assert!(message.contains("\"warning\" is not one of"), "{message}");
}

#[test]
fn every_flag_has_a_variable() {
    let mut commands = vec![Vec::<String>::new()];
    while let Some(command) = commands.pop() {
        let help = run(counterplay().args(&command).arg("-h"), "").success();
        let flags = help.lines().filter(|line| line.starts_with("      --")).count();
        assert_eq!(help.matches("[env: COUNTERPLAY_").count(), flags, "{help}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
        commands.extend(names.map(|name| [command.clone(), vec![name.to_owned()]].concat()));
    }
}

#[test]
fn logs_are_structured_and_hold_no_secret() {
    let mut site = Site::builder().env("COUNTERPLAY_LOG_FORMAT", "json").start();
    let setup = site.setup_path().unwrap();
    site.visitor().get(&setup).expect(200);
    site.stop();
    let lines: Vec<Value> = site.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["route"] == "/setup/{token}" && line["status"] == 200));
    assert!(!site.log().contains(&setup));
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let folder = tempfile::tempdir().unwrap();
    let message = run(counterplay().args(["--listen", &address, "--data"]).arg(folder.path()), "").failure();
    assert!(message.contains(&format!("cannot listen on {address}")), "{message}");
}

#[test]
fn static_files_are_kept_by_browsers_until_they_change() {
    let site = Site::start();
    let visitor = site.visitor();
    let href = visitor.get("/").first("link[rel=stylesheet]").attr("href").unwrap().to_string();
    let styles = visitor.get(&href).expect(200);
    assert!(styles.header("cache-control").unwrap().contains("immutable") && styles.text.contains(".coin"));
    visitor.with_header("if-none-match", styles.header("etag").unwrap()).get("/static/site.css").expect(304);
}
