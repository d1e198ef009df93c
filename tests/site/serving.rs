//! Starting, logging and stopping.

use serde_json::Value;

use crate::support::{Site, counterplay, run};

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
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, folder) = (taken.local_addr().unwrap().to_string(), tempfile::tempdir().unwrap());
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
