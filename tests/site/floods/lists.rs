//! Lists that grow with the site.

use crate::support::{Client, Site};

/// The texts of `css` on each page, from `path` on.
fn pages(client: &Client, path: &str, css: &str) -> Vec<Vec<String>> {
    let mut pages = Vec::new();
    let mut next = Some(path.to_owned());
    while let Some(path) = next {
        let page = client.get(&path).expect(200);
        pages.push(page.select(css).into_iter().map(|item| item.text).collect());
        next = page.select("a[rel=next]").first().and_then(|link| link.attr("href").map(String::from));
    }
    pages
}

#[test]
fn many_problems_are_shown_a_page_at_a_time_and_none_is_left_out() {
    let site = Site::builder().args(&["--sandbox", "none"]).start();
    site.sql(
        "WITH RECURSIVE copies (number) AS (SELECT 101 UNION ALL SELECT number + 1 FROM copies WHERE number < 220)
         INSERT INTO problems (id, family, slug, title, statement, editorial, published, created_at)
         SELECT number, number, 'copy-' || number, 'Xerox ' || number, '', '', 1, 0 FROM copies;
         INSERT INTO problem_versions (problem_id, number, spec, created_at)
         SELECT copy.id, 1, spec, 0 FROM problems copy, problem_versions
         WHERE copy.id > 100 AND problem_id = (SELECT id FROM problems WHERE slug = 'stone-game')",
    );
    let learner = site.learner("learner-1");
    let copies: Vec<_> = (101..=220).map(|number| format!("Xerox {number}")).collect();
    let found = pages(&learner, "/problems?search=xerox", ".problem-list li > a");
    assert_eq!(found.iter().map(Vec::len).collect::<Vec<_>>(), [50, 50, 20]);
    assert_eq!(found.concat(), copies);
    let last = learner.get("/problems?search=xerox&page=99");
    assert!(last.text_of("#count").starts_with("Showing 120 of") && last.text.contains("Page 3 of 3"));

    for number in 211..=220 {
        learner.post(&format!("/problems/copy-{number}/tests"), &[("cases", "1 => true")]).expect(303);
    }
    let progress = pages(&learner, "/", "table.progress tbody th a");
    assert_eq!(progress[0][..3], ["Coins in a Line II", "Stone Game", "Xerox 220"]);
    assert_eq!(progress[1..], [["Xerox 212", "Xerox 211"]]);

    let instructor = site.instructor("instructor-1");
    instructor.post("/admin/problems/stone-game/copy", &[]).expect(303);
    let editable = pages(&instructor, "/admin/problems", "#editable tbody th a");
    assert_eq!(editable.iter().map(Vec::len).collect::<Vec<_>>()[..3], [1, 0, 0]);
    assert!(pages(&instructor, "/admin/problems", "#copyable tbody th a").concat().ends_with(&copies));
}
