//! Stored results, as learners and instructors see them.

use crate::suites::submit;
use crate::support::Site;

#[test]
fn an_acknowledged_result_survives_a_crash() {
    let mut site = Site::start();
    let api = site.api("learner-1");
    let created = submit(&api, "stone-game", &[("[5,3,4,5]", "true")]).expect(201);
    site.kill();
    site.restart();
    assert_eq!(created.follow().expect(200).json(), created.json());
    assert_eq!(site.sign_in("learner-1").get("/submissions").select(".submissions tbody tr").len(), 1);
}

#[test]
fn an_admin_filters_everyones_results() {
    let site = Site::start();
    submit(&site.api("Learner-Ä"), "stone-game", &[("[1,1]", "true")]).expect(201);
    submit(&site.api("learner-2"), "coins-margin", &[("[1,1]", "2")]).expect(201);
    let admin = site.admin("admin-1");
    for (query, count) in [
        ("user=&problem=&kind=&verdict=&from=&to=", 2),
        ("user=LEARNER-ä", 1),
        ("user=%25", 0),
        ("user=learner", 0),
        ("problem=coins-margin", 1),
        ("verdict=wrong_answer", 1),
        ("kind=answer", 0),
        ("from=2000-01-01&to=2000-01-02", 0),
        ("from=2000-01-01", 2),
    ] {
        let page = admin.get(&format!("/admin/results?{query}")).expect(200);
        assert_eq!(page.select(".submissions tbody tr").len(), count, "{query}");
        let download = admin.get(&format!("/admin/results.csv?{query}")).expect(200);
        assert_eq!(download.text.lines().count(), count + 1, "{query}");
    }
    assert!(admin.get("/admin/results?from=yesterday").expect(422).alert().contains("yesterday"));
}

#[test]
fn a_name_stays_text_in_pages_and_spreadsheets() {
    let site = Site::start();
    let name = r#"=1+1;<b>"x""#;
    submit(&site.api(name), "stone-game", &[("[1,1]", "true")]).expect(201);
    let admin = site.admin("admin-1");
    assert_eq!(admin.get("/admin/results").text_of(".submissions bdi"), name);

    let download = admin.get("/admin/results.csv").text;
    assert!(download.starts_with('\u{feff}'));
    let record = csv::Reader::from_reader(download.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!(
        record.iter().skip(2).take(5).collect::<Vec<_>>(),
        [&format!("'{name}"), "stone-game", "tests", "wrong_answer", "0"]
    );
}
