//! Recurrences in `counterplay judge` and `counterplay submit`.

use super::{EVERY_OTHER, ROBBER};
use crate::submit::submit;
use crate::support::{Site, counterplay, run};

#[test]
fn judge_takes_a_recurrence_with_no_sandbox() {
    let folder = tempfile::tempdir().unwrap();
    let judge = |source: &str, flags: &[&str]| {
        let file = folder.path().join("mine.rec");
        std::fs::write(&file, source).unwrap();
        run(counterplay().args(["judge", "house-robber", "--sandbox", "none"]).arg(file).args(flags), "")
    };
    let right: serde_json::Value = serde_json::from_str(&judge(ROBBER, &["--json"]).success()).unwrap();
    assert_eq!([&right["kind"], &right["verdict"]], ["recurrence", "accepted"]);
    let wrong = judge(EVERY_OTHER, &[]);
    assert_eq!(wrong.status.code(), Some(1));
    for part in ["Wrong answer\n", "nums = [1, 0, 0, 1]", "  run(0) = 1\n", "fits the constraints", "Likely mistake"] {
        assert!(wrong.stdout.contains(part), "{part} is not in {wrong:?}");
    }
    assert!(judge("answer = (", &[]).failure().contains("Line 1"));
}

#[test]
fn submit_sends_one_when_it_is_told_to() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let token = site.command(&["token", "create", "learner-1"]).success();
    let send = |source| submit(&site.url(""), &token, "house-robber", source, &["--recurrence"]);
    assert!(send(ROBBER).success().contains("102 states"));
    let faulty = send("f(i) = f(i) + 1\nanswer = f(0)").stdout;
    assert!(faulty.contains("nums = [0]") && faulty.contains("f(0) needs its own value"), "{faulty}");
    assert!(!faulty.contains("program"), "{faulty}");
}
