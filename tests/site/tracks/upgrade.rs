//! A released site whose own problem has the slug of a built-in one.

use std::path::Path;

use super::{STEPS, listed, slugs};
use crate::upgrade::site_from;

/// Makes the fixture's first problem of its own take `slug`, and checks both problems after the upgrade.
fn keeps_its_problem_and_gains_the_built_in_one(slug: &str, before: &str) {
    let mut site = site_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-0008"));
    site.sql(before);
    site.sql(&format!(
        "UPDATE problems SET slug = '{slug}', title = 'Our own', published = 1 WHERE id = (
             SELECT min(id) FROM problems WHERE id NOT IN (SELECT problem_id FROM shipped_problems)
               AND id NOT IN (SELECT problem_id FROM contest_problems));
         UPDATE problems SET statement = 'Our words.', guide = json_set(guide, '$.summary', 'Our summary.')
         WHERE slug = 'stone-game'"
    ));
    let moved = format!("{slug}-builtin");
    let fresh = listed(&crate::support::Site::start().anonymous_api());
    let expected = serde_json::to_string(&fresh).unwrap().replace(&format!("\"{slug}\""), &format!("\"{moved}\""));
    for _ in 0..2 {
        site.restart();
        assert_eq!(serde_json::to_string(&listed(&site.anonymous_api())).unwrap(), expected);
        let own = site.visitor().get(&format!("/problems/{slug}")).expect(200);
        assert!(own.text_of("h1") == "Our own" && !own.has(".track-place"));
        let track = site.visitor().get(&format!("/problems/{moved}")).first(".track-place a");
        assert!(slugs(&site.visitor().get(track.attr("href").unwrap()), STEPS).contains(&moved));
        let edited = site.anonymous_api().get("/problems/stone-game").json();
        assert_eq!([&edited["statement"], &edited["summary"]], ["Our words.", "Our summary."]);
        assert_ne!(edited["teaches"], "");
    }
    let instructor = site.instructor("newcomer");
    for taken in [slug, &moved] {
        let fields = [("general", "true"), ("slug", taken), ("title", "Mine"), ("statement", "Add.")];
        let refusal = instructor.post("/admin/problems/new", &fields).expect(409).alert();
        assert!(refusal.contains(&format!("slug “{taken}” already")), "{refusal}");
    }
}

#[test]
fn a_built_in_problem_whose_slug_is_taken_is_installed_under_another_and_joins_its_track() {
    // As if the release had not had this one.
    let unshipped = "DELETE FROM shipped_problems WHERE problem_id = (SELECT id FROM problems WHERE slug = 'two-ends')";
    keeps_its_problem_and_gains_the_built_in_one("two-ends", unshipped);
}
