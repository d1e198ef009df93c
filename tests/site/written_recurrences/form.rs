//! The form for a recurrence, and its preview.

use super::{EVERY_OTHER, ROBBER};
use crate::support::{Client, Reply, Site, texts, wait_for};

const FORM: &str = "/problems/house-robber/recurrence";

fn preview(learner: &Client, source: &str, input: &str) -> Reply {
    learner.post(&format!("{FORM}/preview"), &[("source", source), ("input", input)]).expect(200)
}

#[test]
fn a_refused_recurrence_keeps_its_text_and_a_sent_one_can_be_edited() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let blank = learner.get("/problems/house-robber?kind=recurrence").expect(200);
    assert_eq!(blank.text_of("#source-help code"), "nums");
    let example = blank.first("#recurrence-example pre").text;
    assert!(example.contains("answer"), "{example}");

    let broken = "f(i) = 1\r\nanswer = f(</textarea>";
    let refused = learner.post(FORM, &[("source", broken), ("input", "[7]")]).expect(422);
    assert!(refused.alert().starts_with("Line 2"), "{}", refused.alert());
    assert!(refused.field("source").ends_with("f(</textarea>") && refused.field("input").contains("[7]"));

    let sent = learner.post(FORM, &[("source", &EVERY_OTHER.replace('\n', "\r\n"))]).expect(303);
    let result = wait_for("it is judged", || Some(sent.follow()).filter(|page| page.has("#report")));
    assert_eq!(result.text_of("h1"), "Wrong answer");
    let again = learner.get(result.first("#report .actions a").attr("href").unwrap()).expect(200);
    assert!(again.field("source").contains("run(i+2)") && again.has("#preview .own-table"));
}

#[test]
fn the_preview_shows_the_learners_own_table_and_no_right_result_but_a_samples() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let right = preview(&learner, ROBBER, "");
    assert!(right.has("#preview-maths math") && right.has("#preview-samples .is-right"));
    assert!(!right.has("#preview-samples .is-wrong"));
    assert_eq!(right.text_of(".own-table caption"), "most(i)");

    // The right answer would be 733.
    let own = preview(&learner, EVERY_OTHER, "nums = [400, 1, 2, 333]");
    assert_eq!(texts(&own, ".own-table td"), ["402", "334", "2", "333", "0", "0"]);
    assert_eq!(own.text_of(".own-answer"), "402");
    assert!(!own.text_of("#solve").contains("733"));
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), ["0"]);

    let alone = learner.post(&format!("{FORM}/preview"), &[("source", ROBBER), ("alone", "1")]).expect(200);
    assert!(alone.has("#preview-maths math") && !alone.has("form"));
}

#[test]
fn the_preview_says_what_is_amiss_and_keeps_to_its_limits() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let long_input = "1 ".repeat(9_000);
    for (source, input, words, has_maths) in [
        ("f(i) = 1\nanswer = f(0) +", "", "Line 2", false),
        ("f(i) = i + 1", "", "answer", true),
        (ROBBER, "nums = [401]", "outside the problem's constraints", true),
        (ROBBER, &long_input, "16 KiB", true),
    ] {
        let page = preview(&learner, source, input);
        assert!(page.text_of(".trouble").contains(words), "{}", page.text_of(".trouble"));
        assert_eq!((page.has("#preview math"), page.has(".own-table")), (has_maths, false), "{source}");
    }
    assert!(
        preview(&learner, "f(i) = f(i) + 1\nanswer = f(0)", "").text_of(".own-table").contains("f(0) needs its own")
    );
    let costly = preview(&learner, "answer = sum(i % 2 for i in 0..10^12)", "");
    assert!(costly.text_of(".own-table").contains("too large to show"));

    let name = "f".repeat(2_000);
    let wordy = preview(&learner, &format!("{name}(i, j, k) = 1\nanswer = sum({name}(i, i, i) for i in 0..900)"), "");
    assert!(wordy.text.len() < 200_000, "{} bytes", wordy.text.len());
    let marked_up = format!("most(i) means \"<script>x</script> [a](javascript:x)\"\n{ROBBER}");
    let page = preview(&learner, &marked_up, "");
    assert!(page.text_of("#preview-maths").contains("<script>") && !page.has("#preview script, #preview a"));
}
