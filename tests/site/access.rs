//! An instructor reaches only their own problems and learners.

use crate::accounts::user_path;
use crate::support::{Class, Site, texts};

const COPY: &str = "/admin/problems/stone-game-copy";

#[test]
fn an_instructor_edits_a_hidden_copy_of_a_builtin_and_the_log_says_what_changed() {
    let site = Site::start();
    let author = site.instructor("instructor-1");
    let learner = site.learner("learner-1");
    let refused = author.post("/admin/problems/stone-game/tests", &[("row", "7")]).expect(403);
    assert!(refused.text.contains("Make a copy"));
    for expected in [COPY.to_owned(), format!("{COPY}-2")] {
        assert_eq!(author.post("/admin/problems/stone-game/copy", &[]).location(), expected);
    }
    assert_eq!(texts(&author.get("/admin/problems"), "#editable th a"), ["Stone Game (copy)", "Stone Game (copy 2)"]);
    learner.get("/problems/stone-game-copy").expect(404);

    author.post(&format!("{COPY}/tests"), &[("row", "7")]).expect(303);
    for _double_click in 0..2 {
        author.post(&format!("{COPY}/published"), &[("published", "true")]).expect(303);
    }
    learner.post("/problems/stone-game-copy/tests", &[("cases", "[1] => true")]).expect(303);
    let log = author.get("/admin/audit").expect(200).text_of("main");
    assert!(log.contains("Changed the problem stone-game-copy to version 2: tests."), "{log}");
    assert_eq!(log.matches("Published the problem stone-game-copy.").count(), 1);
}

#[test]
fn a_shared_problem_is_edited_but_not_passed_on_and_sharing_ends_at_once() {
    let site = Site::start();
    let owner = site.instructor("instructor-1");
    let colleague = site.instructor("instructor-2");
    site.add_user("learner-1", "learner");
    owner.post("/admin/problems/stone-game/copy", &[]).expect(303);
    let sharing = format!("{COPY}/sharing");
    colleague.get(COPY).expect(404);
    assert_eq!(owner.post(&sharing, &[("name", "learner-1")]).expect(422).field("name"), "learner-1");

    let shared = owner.post(&sharing, &[("name", " Instructor-2 ")]).follow();
    colleague.post(&format!("{COPY}/tests"), &[("row", "7")]).expect(303);
    colleague.post(&sharing, &[("name", "instructor-2")]).expect(403);
    owner.post(&format!("{sharing}/remove"), &[("user", &shared.field("user"))]).expect(303);
    colleague.get(COPY).expect(404);
    assert!(!colleague.get("/admin/problems").text.contains("stone-game-copy"));
}

#[test]
fn an_import_belongs_to_its_importer_and_replaces_nobody_elses_problem() {
    let site = Site::start();
    let first = site.instructor("instructor-1");
    let second = site.instructor("instructor-2");
    first.post("/admin/problems/new", &[("general", "true"), ("title", "Sum"), ("statement", "Add.")]).expect(303);
    first.post("/admin/problems/sum/tests", &[("input", "1 2"), ("answer", "3")]).expect(303);
    let file = site.data_dir().join("sum.zip");
    site.command(&["problem", "export", "sum", file.to_str().unwrap()]).success();
    let archive = std::fs::read(file).unwrap();
    let import = |slug, replace| {
        second.upload("/admin/import", &[("slug", slug), ("replace", replace)], &[("package", "sum.zip", &archive)])
    };
    for slug in ["sum", "stone-game"] {
        assert!(import(slug, "true").expect(409).alert().contains("not yours"));
    }
    for replace in ["false", "true"] {
        import("second-sum", replace).expect(200);
    }
    first.get("/admin/problems/second-sum").expect(404);
}

#[test]
fn an_instructor_sees_and_helps_only_their_own_learners() {
    let site = Site::start();
    let admin = site.admin("admin-1");
    let [own, other] = ["instructor-1", "instructor-2"].map(|name| Class::new(site.instructor(name), "UTC"));
    for learner in [own.learner(&site, "learner-1"), other.learner(&site, "learner-2")] {
        learner.post("/problems/stone-game/editorial", &[]).expect(303);
        learner.post("/problems/stone-game/tests", &[("cases", "[1] => true")]).expect(303);
    }
    for path in ["/admin", "/admin/results", "/admin/results.csv", "/admin/users"] {
        let seen = own.instructor.get(path).text;
        let all = admin.get(path).text;
        assert!(seen.contains("learner-1") && !seen.contains("learner-2") && all.contains("learner-2"), "{path}");
    }
    assert_eq!(texts(&own.instructor.get("/admin"), "#openings bdi"), ["learner-1"]);

    let reset = format!("{}/reset", user_path(&admin, "learner-1"));
    own.instructor.post(&reset, &[]).expect(200);
    other.instructor.post(&reset, &[]).expect(404);
    other.add_staff("learner-1", "assistant");
    own.instructor.post(&reset, &[]).expect(403);
    admin.post(&reset, &[]).expect(200);

    admin.post(&format!("{}/role", user_path(&admin, "learner-2")), &[("role", "instructor")]).expect(303);
    assert!(admin.get("/admin/audit").text.contains("Changed the site role from learner to instructor."));
}
