//! The temporary folder, the compiler's own files and the server's descriptors.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{CHECKER, RIGHT, healed, retry_now, send, verdict};
use crate::general::import_largest;
use crate::support::{Site, run, wait_until};

const RIGHT_IN_C: &str = r#"#include <stdio.h>
char padding[400000] = {1};
int main(void) { int best = -9, n; while (scanf("%d", &n) == 1) best = n > best ? n : best; printf("%d\n", best); }"#;

/// Runs `setup` as root of a mount namespace of its own, with `$0` set, and then the server as an ordinary user.
fn restart_after(site: &mut Site, setup: &str, argument: &Path) {
    let script = format!(r#"{setup}; exec unshare --map-user=1000 --map-group=1000 "$@""#);
    site.restart_under(&["unshare", "--map-root-user", "--mount", "sh", "-c", &script, argument.to_str().unwrap()]);
}

#[test]
fn a_full_temporary_folder_turns_no_language_off_and_gives_no_compile_error() {
    let scratch = TempDir::new().unwrap();
    let cache = TempDir::new().unwrap();
    let mut site = Site::builder()
        .args(&["--cache", cache.path().to_str().unwrap()])
        .env("TMPDIR", scratch.path().to_str().unwrap())
        .stopped();
    import_largest(&site, &[]);
    restart_after(&mut site, r#"mount -t tmpfs -o size=16m tmpfs "$0"; cat /dev/zero > "$0/ballast""#, scratch.path());
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let ballast = PathBuf::from(format!("/proc/{}/root{}/ballast", site.process_id(), scratch.path().display()));
    let mut sent = Vec::new();
    for free_kib in [0, 20, 200, 600] {
        let mut file = File::create(&ballast).unwrap();
        io::copy(&mut io::repeat(0).take(17 << 20), &mut file).unwrap_err();
        file.set_len(file.metadata().unwrap().len() - (free_kib << 10)).unwrap();
        let location = send(&api, "largest", "c", &format!("// {free_kib}\n{RIGHT_IN_C}"));
        assert_eq!(verdict(&api, &location), "judge_error", "{free_kib} KiB");
        sent.push(location);
    }
    assert!(admin.get("/admin/status").text_of("#faults").contains("TMPDIR"));

    fs::remove_file(ballast).unwrap();
    retry_now(&admin);
    for location in sent {
        assert_eq!(healed(&api, &location), "accepted");
    }
}

#[test]
fn a_compiler_that_has_lost_a_header_gives_a_judge_error_and_a_source_cannot_feign_a_full_disk() {
    let folder = TempDir::new().unwrap();
    let header = folder.path().join("stdio.h");
    let whole = fs::read("/usr/include/stdio.h").unwrap();
    fs::write(&header, &whole).unwrap();
    let mut site = Site::builder().args(&["--cache", folder.path().join("cache").to_str().unwrap()]).stopped();
    import_largest(&site, &[]);
    restart_after(&mut site, r#"mount --bind "$0" /usr/include/stdio.h"#, &header);
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let feigned = send(&api, "largest", "c", "#error No space left on device\nint main(void) {}");
    assert_eq!(verdict(&api, &feigned), "compile_error");

    fs::write(&header, &whole[..whole.len() / 2]).unwrap();
    let sent = send(&api, "largest", "c", RIGHT_IN_C);
    assert_eq!(verdict(&api, &sent), "judge_error");
    assert!(admin.get("/admin/status").text_of("#faults").contains("failed its self-test"));
    fs::write(&header, &whole).unwrap();
    retry_now(&admin);
    assert_eq!(healed(&api, &sent), "accepted");
}

/// The built programs' own files.
fn built_files(scratch: &Path) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    inside(scratch.to_owned()).flat_map(|folder| inside(folder.join("build"))).filter(|path| path.is_file()).collect()
}

#[test]
fn programs_that_a_cleaner_removes_are_built_again() {
    let scratch = TempDir::new().unwrap();
    let site = Site::builder().env("TMPDIR", scratch.path().to_str().unwrap()).start();
    import_largest(&site, &[("output_validator/check.py", CHECKER)]);
    let api = site.api("learner-1");
    let holding = |text: &str| {
        let holds = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|held| held.contains(text));
        built_files(scratch.path()).into_iter().find(holds)
    };
    assert_eq!(verdict(&api, &send(&api, "largest", "python", RIGHT)), "accepted");
    fs::remove_file(holding("sys.argv[2]").unwrap()).unwrap();
    assert_eq!(verdict(&api, &send(&api, "largest", "python", RIGHT)), "accepted");

    let sent = send(&api, "largest", "python", &format!("import time\ntime.sleep(1)\n{RIGHT}"));
    wait_until("the program is being judged", || {
        holding("time.sleep(1)").is_some_and(|file| fs::remove_file(file).is_ok())
    });
    assert_eq!(healed(&api, &sent), "accepted");
}

#[test]
fn a_server_that_runs_out_of_descriptors_judges_its_queue_once_it_has_some() {
    let site = Site::start();
    import_largest(&site, &[]);
    let api = site.api("learner-1");
    assert_eq!(verdict(&api, &send(&api, "largest", "python", RIGHT)), "accepted");
    let id = site.process_id().to_string();
    let limit =
        |most: usize| run(Command::new("prlimit").args(["--pid", &id, &format!("--nofile={most}:")]), "").success();
    let open = fs::read_dir(format!("/proc/{id}/fd")).unwrap().count();
    // Sent first, since a request needs descriptors too. They are slow, so that some are running and some waiting.
    let slow = format!("import time\ntime.sleep(1)\n{RIGHT}");
    let sent: Vec<_> = (0..5).map(|number| send(&api, "largest", "python", &format!("# {number}\n{slow}"))).collect();
    limit(open);
    wait_until("the judge has failed", || site.log().contains("Too many open files"));
    limit(1024);
    for location in sent {
        assert_eq!(healed(&api, &location), "accepted");
    }
    assert_eq!(site.sql("SELECT id FROM judgings WHERE verdict NOT IN ('accepted', 'judge_error')"), [""; 0]);
}
