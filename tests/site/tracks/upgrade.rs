//! A released site whose own problem has the slug of a built-in one.

use std::path::Path;

use super::{STEPS, listed, slugs};
use crate::support::Site;
use crate::upgrade::site_from;

const SLUG: &str = "house-robber";

/// It has its own problem at [`SLUG`], and has edited Stone Game.
fn released_site() -> Site {
    let site = site_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-0008"));
    site.sql(&format!(
        "INSERT INTO problems (id, slug, title, statement, editorial, published, created_at)
         VALUES (100, '{SLUG}', 'Our own', 'Play.', '', 1, 0);
         INSERT INTO problem_versions (problem_id, number, spec, created_at)
         SELECT 100, 1, spec, 0 FROM problem_versions WHERE id = 1;
         UPDATE problems SET statement = 'Our words.', guide = json_set(guide, '$.summary', 'Our summary.')
         WHERE slug = 'stone-game'"
    ));
    site
}

#[test]
fn a_built_in_problem_whose_slug_is_taken_is_installed_under_another_and_joins_its_track() {
    let mut site = released_site();
    let moved = format!("{SLUG}-builtin");
    let fresh = listed(&Site::start().anonymous_api());
    let expected = serde_json::to_string(&fresh).unwrap().replace(&format!("\"{SLUG}\""), &format!("\"{moved}\""));
    for _ in 0..2 {
        site.restart();
        assert_eq!(serde_json::to_string(&listed(&site.anonymous_api())).unwrap(), expected);
        let own = site.visitor().get(&format!("/problems/{SLUG}")).expect(200);
        assert!(own.text_of("h1") == "Our own" && !own.has(".track-place"));
        let track = site.visitor().get(&format!("/problems/{moved}")).first(".track-place a");
        assert!(slugs(&site.visitor().get(track.attr("href").unwrap()), STEPS).contains(&moved));
        let edited = site.anonymous_api().get("/problems/stone-game").json();
        assert_eq!([&edited["statement"], &edited["summary"]], ["Our words.", "Our summary."]);
        assert_ne!(edited["teaches"], "");
    }
    let instructor = site.instructor("newcomer");
    for taken in [SLUG, &moved] {
        let fields = [("general", "true"), ("slug", taken), ("title", "Mine"), ("statement", "Add.")];
        let refusal = instructor.post("/admin/problems/new", &fields).expect(409).alert();
        assert!(refusal.contains(&format!("slug “{taken}” already")), "{refusal}");
    }
}
