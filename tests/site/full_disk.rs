//! A server whose data folder is a small file system that fills up.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::answers::{answer, deal};
use crate::code::{ALWAYS_TRUE, judged, submit};
use crate::support::{Site, counterplay, run, wait_until};

/// The working directory stays on the covered folder, so its files can be copied up. The last step gives up being root.
const ON_A_SMALL_DISK: &str = r#"cd "$0" && mount -t tmpfs -o size=16m tmpfs "$0" && cp -R . "$0" && cd / &&
    exec unshare --map-user=1000 --map-group=1000 "$@""#;
const SLOW: &str = "import time\ntime.sleep(3)\ninput()\nraise SystemExit(1)\n";

/// Takes all the room that is left, and returns the file to remove.
fn fill_disk(site: &Site) -> PathBuf {
    let ballast = PathBuf::from(format!("/proc/{}/root{}/ballast", site.process_id(), site.data_dir().display()));
    let filling = io::copy(&mut io::repeat(0).take(17 << 20), &mut File::create(&ballast).unwrap());
    assert_eq!(filling.unwrap_err().kind(), ErrorKind::StorageFull);
    ballast
}

#[test]
fn a_full_disk_refuses_work_clearly_loses_none_and_needs_no_restart() {
    let mut site = Site::builder().args(&["--slots", "1"]).start();
    let browser = site.learner("learner-1");
    let api = site.api("learner-1");
    let folder = site.data_dir();
    site.restart_under(&[
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        ON_A_SMALL_DISK,
        folder.to_str().unwrap(),
    ]);
    let (question, _) = deal(&api);
    let queued = [SLOW, ALWAYS_TRUE].map(|source| submit(&api, "python", source).expect(201).location().to_owned());

    let ballast = fill_disk(&site);
    wait_until("the judge meets the full disk", || site.log().contains("the disk is full"));
    for refusal in [answer(&api, &question, 1), submit(&api, "python", ALWAYS_TRUE)] {
        assert!(refusal.expect(503).json()["detail"].as_str().unwrap().contains("disk is full"));
    }
    let form =
        browser.post("/problems/stone-game/code", &[("language", "python"), ("source", ALWAYS_TRUE)]).expect(503);
    assert!(form.alert().contains("disk is full"));
    assert_eq!(form.field("source"), ALWAYS_TRUE);
    for page in ["/", "/problems", "/problems/stone-game", "/problems/coins-margin", "/submissions"] {
        browser.get(page).expect(200);
    }
    assert_eq!(api.get(&queued[1]).expect(200).json()["verdict"], Value::Null);

    fs::remove_file(ballast).unwrap();
    answer(&api, &question, 1).expect(201);
    let later = submit(&api, "python", ALWAYS_TRUE).expect(201);
    assert_eq!(queued.map(|location| judged(&api, &location)["verdict"].clone()), ["runtime_error", "wrong_answer"]);
    assert_eq!(judged(&api, later.location())["verdict"], "wrong_answer");
    assert_eq!(api.get("/submissions").json()["items"].as_array().unwrap().len(), 4);
}

#[test]
fn a_start_on_a_full_disk_says_so() {
    let site = Site::builder().stopped();
    site.add_user("learner-1", "learner");
    let script = r#"cd "$0" && mount -t tmpfs -o size=4m tmpfs "$0" && cp -R . "$0" && cd / &&
        { cat /dev/zero > "$0/ballast"; exec "$1" serve --listen 127.0.0.1:0 --data "$0"; }"#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(site.data_dir());
    let message = run(command.arg(counterplay().get_program()), "").failure();
    assert!(message.contains("is full. Make room"), "{message}");
}
