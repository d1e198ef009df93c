//! Editing a package's groups in a running contest.

use super::points::{RIGHT, SMALL, groups, round, send};
use super::table;
use crate::rejudge::finished;
use crate::support::{Client, Reply};

/// Sends the Groups form as it is shown, but for each edit: a field's name, which of that name, and its new value.
pub fn save(editor: &Client, slug: &str, edits: &[(&str, usize, &str)]) -> Reply {
    let address = format!("/admin/problems/{slug}/groups");
    let form = editor.get(&address).expect(200);
    let mut fields = vec![("seen", form.field("seen"))];
    for name in ["name", "points", "test", "member"] {
        let css = match name {
            "member" => "option[selected], select:not(:has([selected])) option:first-child".to_owned(),
            _ => format!("main input[name={name}]"),
        };
        for (index, field) in form.select(&css).iter().enumerate() {
            let edit = edits.iter().find(|edit| (edit.0, edit.1) == (name, index));
            fields.push((name, edit.map_or(field.attr("value").unwrap(), |edit| edit.2).to_owned()));
        }
    }
    editor.post(&address, &fields.iter().map(|(name, value)| (*name, value.as_str())).collect::<Vec<_>>())
}

#[test]
fn an_edit_keeps_the_rest_of_a_packages_rules() {
    let all_of_both = "All tests Only for passing all of easy, group2|100";
    let cases = [
        ("scoreavg", "easy|50|group2|50", "easy|75|group2|50", 60),
        (
            "scoremax",
            "All tests The best of easy (60), group2 (100)|100",
            "All tests The best of easy (150), group2 (100)|150",
            100,
        ),
        ("scoreungrouped", "easy|60|group2|40", "easy|150|group2|40", 79),
        ("scoremin", all_of_both, all_of_both, 0),
        ("scorepassfail", all_of_both, all_of_both, 0),
    ];
    let (site, contest, slugs) = round(&cases.map(|case| case.0));
    let learner = contest.contestant(&site, "learner-1");
    let versions = || site.sql("SELECT count(*) FROM problem_versions");
    for (slug, (name, renamed, repriced, score)) in slugs.iter().zip(cases) {
        let statement = || groups(&learner, &format!("/problems/{slug}"));
        let before = versions();
        assert_eq!(save(&contest.juror, slug, &[]).expect(303).follow().field("name"), "group1");
        assert_eq!(versions(), before, "{name}");
        save(&contest.juror, slug, &[("name", 0, "easy")]).expect(303);
        assert_eq!(statement(), renamed, "{name}");
        save(&contest.juror, slug, &[("points", 0, "150")]).expect(303);
        assert_eq!(statement(), repriced, "{name}");
        assert_eq!(send(&site, "learner-1", slug, SMALL)["score"], score, "{name}");
    }

    // With their tests swapped, the small program passes the second group of the average.
    let average = &slugs[0];
    save(&contest.juror, average, &[("member", 1, "1"), ("member", 2, "0")]).expect(303);
    assert_eq!(send(&site, "learner-1", average, SMALL)["score"], 40);
    let removal = [("name", 1, ""), ("points", 1, ""), ("member", 1, "0")];
    assert!(save(&contest.juror, average, &removal).expect(422).alert().contains("plain sum"));

    let address = format!("/admin/problems/{}/groups", slugs[1]);
    let form = contest.juror.get(&address);
    assert!(form.text_of("#flatten details.confirm").contains("add up to 250 points"));
    let flat = contest.juror.post(&address, &[("seen", &form.field("seen")), ("flatten", "yes")]).expect(303).follow();
    assert!(!flat.has("#flatten"));
    assert_eq!(groups(&learner, &format!("/problems/{}", slugs[1])), "easy|150|group2|100");
}

#[test]
fn a_rejudge_lists_points_that_change_under_the_same_score() {
    let (site, contest, slugs) = round(&["scoreungrouped"]);
    let juror = &contest.juror;
    let small = contest.contestant(&site, "small-1");
    contest.contestant(&site, "double-1");
    send(&site, "small-1", &slugs[0], SMALL);
    send(&site, "double-1", &slugs[0], RIGHT);
    assert_eq!(small.get(&contest.path("")).text_of("#problems td:last-child"), "1 sent, 60 points");
    let rejudge = || juror.post("/admin/rejudges", &[("contest", &contest.id)]).expect(303).location().to_owned();

    save(juror, &slugs[0], &[("name", 0, "easy")]).expect(303);
    assert!(!finished(juror, &rejudge()).has("#changes"));

    save(juror, &slugs[0], &[("points", 0, "30"), ("points", 1, "20")]).expect(303);
    let halved = rejudge();
    let check = |page: Reply| {
        assert_eq!(page.text_of("#tally"), "2 of 2 judged, 2 with a different verdict or points.");
        assert!(page.text_of("#changes a").starts_with("A. "));
        let figures: Vec<_> = page.select("#changes td.number").into_iter().map(|cell| cell.text).collect();
        assert_eq!(figures, ["100 (60 + 40)", "50 (30 + 20)", "60 (60 + 0)", "30 (30 + 0)"]);
    };
    let preview = finished(juror, &halved);
    assert!(preview.has("form[action$=discard] details.confirm button"));
    check(preview);
    check(juror.post(&format!("{halved}/apply"), &[]).expect(303).follow());
    assert_eq!(table(&small, &contest.path(""))[1], "2,small-1,30,30,1,0");
}
