//! The forms that need a file, a clock or earlier steps, which a table's row cannot give.

use super::Untried;
use crate::code::RIGHT;
use crate::hacks::{flawed, solve};
use crate::rejudge::finished;
use crate::support::{BEFORE_START, Class, Client, Contest, PASSWORD, Reply, Site, at_minute, contest_form};

pub fn tell_all(untried: &Untried) {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let admin = site.visitor();
    untried.post(&site, &admin, &site.setup_path().unwrap(), &[("name", "admin-1"), ("password", PASSWORD)]);
    write_problems(untried, &site, &admin);
    teach_a_class(untried, &site, &admin);
    run_a_contest(untried, &site);
    untried.post(&site, &admin, "/logout", &[]);
}

fn attribute(page: &Reply, css: &str, name: &str) -> String {
    page.select(css).last().and_then(|element| element.attr(name)).expect(css).to_owned()
}

fn write_problems(untried: &Untried, site: &Site, author: &Client) {
    let post = |path: &str, fields: &[(&str, &str)]| untried.post(site, author, path, fields);
    let at = |tab: &str| format!("/admin/problems/echo/{tab}");
    post("/admin/problems/new", &[("general", "true"), ("title", "Echo"), ("statement", "Print the line.")]);
    let saved = post(&at("programs"), &[("role", "reference"), ("name", "echo.py"), ("source", "print(input())")]);
    let seen = attribute(&saved.follow(), "#programs input[name=seen]", "value");
    post(&at("tests"), &[("input", "7"), ("sample", "false")]);
    let test = author.get(&at("tests/edit?test=test-1")).field("seen");
    post(&at("tests/edit"), &[("test", "test-1"), ("seen", &test), ("name", "seven"), ("input", "77")]);
    let limits = author.get(&at("limits")).field("seen");
    post(&at("limits"), &[("seen", &limits), ("seconds", "3"), ("memory_mib", "256"), ("output_mib", "8")]);
    untried.upload(site, author, &at("files"), &[], &[("file", "notes.txt", b"Notes")]);

    let exported = author.request(reqwest::Method::GET, &at("export")).send().unwrap().bytes().unwrap();
    untried.upload(site, author, "/admin/import", &[("slug", "echo-again")], &[("package", "echo.zip", &exported)]);
    post(&at("programs/remove"), &[("role", "reference"), ("seen", &seen)]);

    let same = [("title", "Same"), ("signature", "int same(int n)"), ("source", "answer = n")];
    post("/admin/problems/new/recurrence", &[&same[..], &[("constraints", "0 <= n <= 99")]].concat());
    let seen = author.get("/admin/problems/same/recurrence").field("seen");
    post(
        "/admin/problems/same/recurrence",
        &[&same[..], &[("constraints", "0 <= n <= 100"), ("seen", &seen)]].concat(),
    );

    let suite = post("/problems/coins-margin/tests", &[("cases", "[7, 7, 7] => 7")]);
    post(&format!("/admin{}/promote", suite.location()), &[("case", "1")]);
}

fn teach_a_class(untried: &Untried, site: &Site, admin: &Client) {
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let teacher = &class.instructor;
    let learner = class.learner(site, "pupil-1");
    site.sql("UPDATE members SET accepted = 0 WHERE role = 'learner'");
    untried.post(site, &learner, &class.path("/invitation"), &[("accept", "true")]);

    let assignment = class.assign(&[("points.take-three.table", "5")]);
    let page = learner.get("/problems/take-three?kind=table");
    let question = page.field("question");
    let mut table = vec![("cell", "1"); page.select("input[name=cell]").len()];
    table.extend([("question", &*question), ("assignment", &assignment)]);
    let result = untried.post(site, &learner, "/problems/take-three/table", &table);
    let commented = untried.post(site, teacher, &format!("{}/comments", result.location()), &[("text", "Look again.")]);
    untried.post(site, teacher, &attribute(&commented.follow(), ".staff-comment form", "action"), &[]);

    let roster = b"Name,Email\nPupil Two,two@example.edu\n";
    untried.upload(site, teacher, &class.path("/roster"), &[], &[("roster", "roster.csv", roster)]);
    let account = attribute(&admin.get("/admin/users?search=pupil-1"), "tbody a", "href");
    let id = account.rsplit('/').next().unwrap();
    untried.post(site, teacher, &class.path(&format!("/people/{id}/remove")), &[]);
    untried.post(site, admin, &format!("{account}/erase"), &[("name", "pupil-1")]);
}

fn run_a_contest(untried: &Untried, site: &Site) {
    let juror = site.instructor("juror-1");
    let terms = contest_form(&[("hack_minutes", "30"), ("freeze_minutes", "60")]);
    let made = untried.post(site, &juror, "/contests/new", &terms);
    let contest = Contest { id: made.location().trim_start_matches("/contests/").into(), juror };
    let send = |browser, page: &str, fields: &[(&str, &str)]| untried.post(site, browser, &contest.path(page), fields);
    let jury = |page: &str, fields: &[(&str, &str)]| send(&contest.juror, page, fields);

    jury("/settings", &terms);
    let slug = contest.add_problem("stone-game");
    let second = attribute(&jury("/problems", &[("problem", "coins-margin")]).follow(), "input[name=problem]", "value");
    jury("/problems/up", &[("problem", &second)]);
    jury("/problems/remove", &[("problem", &second)]);
    let colleague = site.sql("SELECT public_id FROM users WHERE name = 'instructor-1'").remove(0);
    jury("/invitations", &[("names", "instructor-1")]);
    jury("/invitations/remove", &[("user", &colleague)]);
    jury("/jurors", &[("name", "instructor-1")]);
    jury("/jurors/remove", &[("user", &colleague)]);
    let [author, hacker, leaver] = [1, 2, 3].map(|number| contest.contestant(site, &format!("learner-{number}")));
    send(&leaver, "/leave", &[]);

    at_minute(site, 10);
    jury("/title", &[("title", "Renamed round")]);
    let hacked = solve(&author, &slug, "c", &flawed());
    solve(&hacker, &slug, "c", RIGHT);
    at_minute(site, 120);
    send(&hacker, &format!("/hacks/{hacked}"), &[("input", "713 713")]);
    at_minute(site, 150);
    let rejudge = jury("/final-judging", &[]);
    finished(&contest.juror, rejudge.location());
    untried.post(site, &contest.juror, &format!("{}/apply", rejudge.location()), &[]);
    jury("/reveal", &[("all", "yes")]);
    jury("/finalize", &[]);
    send(&leaver, "/virtual", &[]);
}
