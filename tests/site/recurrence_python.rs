//! `counterplay solve --python`: a recurrence as a solution that the judge takes.

use serde_json::Value;

use crate::support::{counterplay, run};

fn judged(slug: &str, flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution.py");
    std::fs::write(&path, run(counterplay().args(["solve", slug, "--python"]).args(flags), "").success()).unwrap();
    let finished = run(counterplay().args(["judge", slug, "--json"]).arg(path), "");
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{}", finished.stderr))
}

#[test]
fn the_memoised_form_is_accepted_and_the_plain_recursion_and_a_mistake_are_not() {
    // The second recurses 10,000 deep.
    for slug in ["house-robber", "coin-change"] {
        assert_eq!(judged(slug, &[])["verdict"], "accepted", "{slug}");
    }
    assert_eq!(judged("house-robber", &["--no-memo"])["verdict"], "time_limit");
    assert_eq!(judged("house-robber", &["--mistake", "1"])["verdict"], "wrong_answer");
}

#[test]
fn what_cannot_be_printed_is_refused() {
    for (args, cause) in [
        (&["stone-game", "--python"][..], "has no recurrence"),
        (&["house-robber", "--python", "--mistake", "0"], "there is no mistake 0"),
        (&["house-robber", "--python", "--mistake", "11"], "there is no mistake 11"),
        (&["house-robber", "--no-memo"], "--python"),
    ] {
        let message = run(counterplay().arg("solve").args(args), "").failure();
        assert!(message.contains(cause), "{message}");
    }
}
