//! Making a class, who is in it, its next term, and its audit log.

use crate::support::{Class, Client, PASSWORD, Reply, Site, texts};

fn class_in_berlin(site: &Site) -> Class {
    Class::new(site.instructor("instructor-1"), "Europe/Berlin")
}

fn open(class: &Class, page: &str) -> Reply {
    class.instructor.get(&class.path(page)).expect(200)
}

fn learners(class: &Class, query: &str) -> Vec<String> {
    texts(&open(class, &format!("/people{query}")), "#learners a")
}

fn target(page: &Reply, css: &str) -> String {
    page.first(css).attr("href").unwrap().into()
}

/// The address of a member's record.
fn record_of(class: &Class, name: &str) -> String {
    let links = open(class, "/people").select("#learners a, #staff a");
    links.iter().find(|link| link.text == name).unwrap().attr("href").unwrap().into()
}

fn join(learner: &Client, code: &str) -> Reply {
    learner.post("/join", &[("code", code)])
}

#[test]
fn a_refused_class_comes_back_filled_in_and_a_name_stays_text() {
    let site = Site::start();
    let instructor = site.instructor("instructor-1");
    let make = |name, zone| instructor.post("/classes/new", &[("name", name), ("time_zone", zone)]);
    let refused = make("<b>Games</b>", "Mars/Olympus").expect(422);
    assert!(refused.alert().contains("“Mars/Olympus” is not a time zone"));
    assert_eq!(refused.field("name"), "<b>Games</b>");
    assert!(refused.has("datalist option[value='Asia/Tokyo']"));
    assert_eq!(make(" ", "UTC").expect(422).alert(), "Give the class a name.");

    let made = make("<b>Games</b>", "new york").expect(303);
    assert_eq!(instructor.get(&format!("{}/settings", made.location())).field("time_zone"), "America/New_York");
    assert_eq!(texts(&instructor.get("/classes"), "#classes td"), ["<b>Games</b>", "Instructor"]);
    assert_eq!(texts(&site.admin("admin-1").get("/classes"), "#classes td"), ["<b>Games</b>", "Admin"]);
    assert!(!site.instructor("instructor-2").get("/classes").has("#classes"));
}

#[test]
fn a_link_leads_a_newcomer_through_registration_and_joins_only_on_a_press() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    let link = open(&class, "/people").field("link");
    let newcomer = site.visitor();
    let next = newcomer.get(&link[link.find("/join").unwrap()..]).expect(303).follow().field("next");
    let asked = newcomer.post("/register", &[("name", "learner-1"), ("password", PASSWORD), ("next", &next)]).follow();
    assert_eq!(asked.text_of("h1"), "Join Algorithms");
    assert!(learners(&class, "").is_empty());

    let typed = asked.field("code").to_lowercase().replace('-', " ");
    newcomer.post("/join", &[("code", &typed), ("full_name", "Learner One")]).expect(303);
    join(&newcomer, &typed).expect(303);
    join(&class.instructor, &typed).expect(303);
    assert_eq!(learners(&class, ""), ["Learner One"]);
    assert_eq!(newcomer.get(&next).expect(303).location(), class.path(""));
}

#[test]
fn old_codes_stop_working_and_guessing_is_slowed() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    let learner = site.learner("learner-1");
    for stays_open in ["true", "false"] {
        let old = open(&class, "/people").text_of("#join-code");
        class.instructor.post(&class.path("/joining"), &[("open", stays_open)]).expect(303);
        assert_eq!(join(&learner, &old).expect(422).field("code"), old);
    }
    assert!(!open(&class, "/people").has("#join-code"));
    assert!((0..60).any(|_| learner.get("/join?code=00000-00000").status == 429));
    join(&site.learner("learner-2"), "00000-00000").expect(422);
}

#[test]
fn an_invited_learner_is_in_the_class_only_after_accepting() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    let [willing, unwilling] = ["learner-1", "learner-2"].map(|name| class.learner(&site, name));
    site.sql("UPDATE members SET accepted = 0, full_name = 'Invited' WHERE role = 'learner'");
    assert!(!open(&class, "/people").text_of("#learners").contains("learner-1"));
    class.assign(&[("points.stone-game.answer", "10")]);
    for page in ["/people", "/gradebook"] {
        let finds = |search: &str| open(&class, &format!("{page}?search={search}")).has("#count");
        assert!(finds("invited") && !finds("learner-1"), "{page}");
    }
    assert!(willing.get("/classes").text_of(".invitation").contains("Run by instructor-1"));
    assert!(!willing.get("/classes").has("#classes"));

    willing.post(&class.path("/invitation"), &[("accept", "true")]).expect(303);
    unwilling.post(&class.path("/invitation"), &[("accept", "false")]).expect(303);
    assert_eq!(texts(&willing.get("/classes"), "#classes td"), ["Algorithms", "Learner"]);
    assert_eq!(learners(&class, ""), ["Invited"]);
    unwilling.post(&class.path("/invitation"), &[("accept", "true")]).expect(404);
    willing.post(&class.path("/invitation"), &[("accept", "false")]).expect(404);
}

#[test]
fn a_class_keeps_an_instructor_and_takes_no_learner_by_name() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    site.add_user("learner-1", "learner");
    site.add_user("instructor-2", "instructor");
    let set = |name, role| class.instructor.post(&class.path("/staff"), &[("name", name), ("role", role)]);
    assert!(set("learner-1", "instructor").expect(422).alert().contains("not an instructor of this site"));
    set("learner-1", "learner").expect(422);
    assert_eq!(set("nobody", "assistant").expect(422).field("name"), "nobody");
    assert!(set("instructor-1", "assistant").expect(409).alert().contains("last instructor"));
    let leave = format!("{}/remove", record_of(&class, "instructor-1"));
    class.instructor.post(&leave, &[]).expect(409);

    set(" INSTRUCTOR-2", "instructor").expect(303);
    assert_eq!(texts(&class.instructor.get("/admin"), "#classes bdi"), ["Algorithms"]);
    assert_eq!(class.instructor.post(&leave, &[]).expect(303).location(), "/classes");
    class.instructor.get(&class.path("/people")).expect(404);
    assert!(!class.instructor.get("/admin").has("#classes"));
}

#[test]
fn records_are_edited_searched_and_removed_and_the_log_says_so() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    let [_, removed] = ["learner-1", "learner-2"].map(|name| class.learner(&site, name));
    let [first, second] = ["learner-1", "learner-2"].map(|name| record_of(&class, name));
    let record = [("full_name", "Élève Un"), ("email", "One@Example.edu"), ("student_id", "007"), ("section", "Lab A")];
    class.instructor.post(&first, &record).expect(303);
    class.instructor.post(&second, &[("email", "one@example.edu,two@example.edu")]).expect(422);
    let links = class.instructor.get(&first).select("#elsewhere a");
    assert_eq!(links.len(), 3);
    for link in links {
        class.instructor.get(link.attr("href").unwrap()).expect(200);
    }
    for (field, taken) in [("student_id", "007"), ("email", "ONE@example.edu")] {
        let refused = class.instructor.post(&second, &[(field, taken)]).expect(409);
        assert!(refused.alert().starts_with("Élève Un already has"));
        assert_eq!(refused.field(field), taken);
    }
    class.instructor.post(&second, &[("email", "no address")]).expect(422);
    for query in ["?search=UN,+%C3%89L%C3%88VE", "?search=007", "?section=Lab+A"] {
        assert_eq!(learners(&class, query), ["Élève Un"], "{query}");
    }

    let chosen = [("learner", second.rsplit('/').next().unwrap()), ("to", "lab a")];
    class.instructor.post(&class.path("/sections"), &chosen).expect(303);
    assert_eq!(learners(&class, "?section=Lab+A").len(), 2);
    class.instructor.post(&format!("{second}/remove"), &[]).expect(303);
    assert!(!removed.get("/classes").has("#classes"));
    class.instructor.post(&class.path("/sections"), &chosen).expect(409);

    let newest = texts(&open(&class, "/audit"), "#audit tr:first-child td");
    assert_eq!(newest[1..], ["instructor-1", "Roles", "learner-2", "Removed from the class."]);
    let moves = open(&class, "/audit?topic=deadlines");
    assert_eq!(texts(&moves, "#audit td:nth-child(4)"), ["learner-2", "Élève Un (learner-1)"]);
    assert!(site.admin("admin-1").get("/admin/audit").text_of("#audit").contains("Removed from the class."));
    assert!(!class.instructor.get("/admin/audit?topic=roles").expect(200).has("#audit"));
    assert_eq!(open(&Class::new(site.instructor("instructor-2"), "UTC"), "/audit").select("#audit tbody tr").len(), 1);
}

#[test]
fn a_search_of_a_large_class_is_paged_without_gaps() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    site.sql(
        "WITH RECURSIVE numbers(number) AS (SELECT 1000 UNION ALL SELECT number + 1 FROM numbers WHERE number < 1299)
         INSERT INTO users (id, public_id, name, name_key, role, created_at)
         SELECT number, '00000000-0000-4000-8000-00000000' || number, number, number, 'learner', 0 FROM numbers;
         INSERT INTO members (class_id, user_id, role, section, created_at)
         SELECT 1, id, 'learner', iif(id < 1150, 'A & B', 'C'), 0 FROM users WHERE role = 'learner'",
    );
    let first = open(&class, "/people?section=A+%26+B");
    assert_eq!(first.text_of("#count"), "150 of 300 learners.");
    let second = class.instructor.get(&target(&first, "[rel=next]"));
    let listed = [first, second].map(|page| texts(&page, "#learners a")).concat();
    assert_eq!(listed, (1000..1150).map(|number| number.to_string()).collect::<Vec<_>>());
    assert_eq!(learners(&class, "?page=99").last().unwrap(), "1299");
}

#[test]
fn a_long_log_is_paged_without_gaps() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    site.sql(
        "WITH RECURSIVE numbers(number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM numbers WHERE number < 200)
         INSERT INTO audit_log (created_at, topic, class_id, text) SELECT 0, 'grades', 1, number FROM numbers",
    );
    let first = open(&class, "/audit?topic=grades");
    let second = class.instructor.get(&target(&first, "[rel=next]"));
    assert!(!second.has("[rel=next]"));
    let listed = [first, second].map(|page| texts(&page, "#audit td:last-child")).concat();
    assert_eq!(listed, (1..=200).rev().map(|number| number.to_string()).collect::<Vec<_>>());
}

#[test]
fn an_archived_class_takes_no_learners_or_changes_until_it_is_reopened() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    let learner = site.learner("learner-1");
    let code = open(&class, "/people").text_of("#join-code");
    for (archived, joining, renaming) in [("true", 422, 409), ("false", 303, 303)] {
        class.instructor.post(&class.path("/archived"), &[("archived", archived)]).expect(303);
        join(&learner, &code).expect(joining);
        class.instructor.post(&class.path("/settings"), &[("name", "Games"), ("time_zone", "UTC")]).expect(renaming);
    }
    assert!(open(&class, "/audit").text_of("#audit").contains("from Europe/Berlin to UTC"));
}

#[test]
fn a_copy_keeps_staff_terms_and_clock_times_across_a_clock_change() {
    let site = Site::start();
    let class = class_in_berlin(&site);
    class.learner(&site, "learner-1");
    site.add_user("assistant-1", "learner");
    class.add_staff("assistant-1", "assistant");
    class.assign(&[
        ("opens_at", "2026-10-05T00:30"),
        ("due_at", "2026-10-11T02:30"),
        ("closes_at", "2026-11-01T23:59"),
        ("attempt_limit", "3"),
        ("points.stone-game.code", "7.5"),
    ]);
    let copy_to = |day| class.instructor.post(&class.path("/copy"), &[("name", "Spring"), ("first_day", day)]);
    assert_eq!(copy_to("soon").expect(422).first("#copy [name=name]").attr("value"), Some("Spring"));

    let copy = copy_to("2027-03-22").expect(303);
    let assignment = target(&copy.follow(), "main a[href^='/assignments/']");
    let terms = class.instructor.get(&format!("{assignment}/edit")).expect(200);
    let fields = ["opens_at", "due_at", "closes_at", "attempt_limit", "points.stone-game.code"];
    // The clocks skip 02:30 on 28 March.
    let expected = ["2027-03-22T00:30", "2027-03-28T03:30", "2027-04-18T23:59", "3", "7.5"];
    assert_eq!(fields.map(|name| terms.field(name)), expected);
    let people = class.instructor.get(&format!("{}/people", copy.location()));
    assert_eq!(texts(&people, "#staff li"), ["assistant-1 Assistant", "instructor-1 Instructor"]);
    assert!(!people.has("#learners"));
}

#[test]
fn ending_a_code_asks_first() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let page = class.instructor.get(&class.path("/people"));
    assert_eq!(page.select("form[action$='/joining'] details button").len(), 2);
    assert!(!page.has("form[action$='/joining'] > button"));
}
