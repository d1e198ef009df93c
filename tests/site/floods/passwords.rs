//! Wrong passwords under made-up names.

use super::at_once;
use crate::support::{PASSWORD, Site};

#[test]
fn made_up_names_are_throttled_like_real_ones_and_right_passwords_still_pass() {
    let site = Site::builder().args(&["--sandbox", "none", "--trusted-proxy", "127.0.0.1"]).start();
    site.add_user("learner-1", "learner");
    let guesser = site.visitor();
    let csrf = guesser.csrf();
    let guess = |name: &str| guesser.post_raw("/login", &[("csrf", &csrf), ("name", name), ("password", "a guess")]);
    let statuses = at_once(120, |index| guess(&format!("made-up-{index}")).status);
    assert!(statuses.iter().filter(|&&status| status == 429).count() >= 20, "{statuses:?}");

    let replies = at_once(2, |index| guess(["learner-1", "learner-2"][index]).expect(429));
    assert_eq!(replies[0].steady_text().replace("learner-1", "learner-2"), replies[1].steady_text());
    assert!(replies[0].alert().contains("from your network address") && replies[0].header("retry-after").is_some());
    site.visitor().post("/login", &[("name", "learner-1"), ("password", PASSWORD)]).expect(303);
    let elsewhere = site.visitor().with_header("x-forwarded-for", "192.0.2.1");
    elsewhere.post("/login", &[("name", "learner-2"), ("password", "a slip")]).expect(422);
}
