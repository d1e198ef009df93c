//! `counterplay demo`.

use std::collections::BTreeSet;

use crate::support::Site;

#[test]
fn the_demo_fills_only_a_new_folder_and_its_class_has_really_been_judged() {
    let mut site = Site::builder().stopped();
    site.add_user("learner-1", "learner");
    assert!(site.command(&["demo"]).stderr.contains("is not empty"));
    std::fs::remove_dir_all(site.data_dir()).unwrap();
    let made = site.command(&["demo"]);
    let password = made.success().split("Password: ").nth(1).unwrap().trim().to_owned();
    site.restart();
    let [instructor, learner] = ["demo-instructor", "learner-01"].map(|name| {
        let client = site.visitor();
        client.post("/login", &[("name", name), ("password", &password)]).expect(303);
        client
    });

    let programs = site.api("learner-01").get("/submissions").json()["items"].as_array().unwrap().clone();
    let programs: Vec<_> = programs.iter().filter(|item| item["kind"] == "code").map(|item| &item["verdict"]).collect();
    assert_eq!(programs, ["accepted", "wrong_answer", "wrong_answer"]);
    assert!(learner.get("/").text_of("main").contains("Week 2"));
    assert!(learner.get("/").text_of("#unread-notes").contains("Stone Game"));

    let links = |path: &str, prefix: &str| -> BTreeSet<String> {
        let found = instructor.get(path).expect(200).select(&format!("main a[href^='{prefix}']"));
        found.iter().map(|link| link.attr("href").unwrap().into()).collect()
    };
    let contest = links("/contests", "/contests/").into_iter().find(|link| link != "/contests/new").unwrap();
    let solved = learner.get(&format!("{contest}/scoreboard")).select("#standings td.total");
    assert_eq!(solved.into_iter().map(|cell| cell.text).collect::<Vec<_>>(), ["2", "1", "0"]);
    let class = links("/classes", "/classes/").into_iter().find(|link| link != "/classes/new").unwrap();
    let assignments = links(&class, "/assignments/").into_iter().filter(|link| link.matches('/').count() == 2);
    let pairs: Vec<_> =
        assignments.map(|at| links(&format!("{at}/similarity"), &format!("{at}/similarity/")).len()).collect();
    assert_eq!((pairs.len(), pairs.iter().filter(|&&count| count > 0).count()), (3, 1));
    assert_eq!(instructor.get(&format!("{class}/gradebook")).select("tbody tr").len(), 14);
}
