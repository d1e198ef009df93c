//! A staff form that was left open overwrites no newer change unasked.

use crate::support::{Class, Client, Contest, Site, contest_form};

type Fields<'a> = [(&'a str, &'a str)];

fn seen(client: &Client, page: &str, action: &str) -> String {
    client.get(page).first(&format!("form[action='{action}'] [name=seen]")).attr("value").unwrap().to_owned()
}

/// Opens the form, lets a colleague send `theirs`, and then sends `ours` until it is saved.
fn overtake(client: &Client, path: &str, theirs: &Fields, ours: &Fields, typed: (&str, &str)) -> String {
    let send = |seen: &str| client.post(path, &[ours, &[("seen", seen)]].concat());
    let opened = seen(client, path, path);
    client.post(path, theirs).expect(303);
    let newer = seen(client, path, path);
    let refused = send(&opened).expect(409);
    assert!(refused.alert().contains("changed while you were editing it"), "{path}");
    assert_eq!(refused.field(typed.0), typed.1);
    assert_eq!(seen(client, path, path), newer, "{path} keeps the newer change");
    send(refused.first(&format!("form[action='{path}'] [name=seen]")).attr("value").unwrap()).expect(303);
    assert_ne!(seen(client, path, path), newer);
    refused.alert()
}

#[test]
fn a_classs_forms_are_refused_once_and_keep_what_was_typed() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let client = &class.instructor;
    class.learner(&site, "learner-1");
    let learner = site.sql("SELECT public_id FROM users WHERE name = 'learner-1'").remove(0);
    let assignment = class.assign(&[("points.stone-game.tests", "10")]);

    let ours = [("full_name", "Learner One")];
    let record = class.path(&format!("/people/{learner}"));
    let refusal = overtake(client, &record, &[("student_id", "007")], &ours, ours[0]);
    assert!(refusal.contains("The saved student id is “007”."), "{refusal}");
    let ours = [("name", "Ours"), ("time_zone", "UTC")];
    overtake(client, &class.path("/settings"), &[("name", "Theirs"), ours[1]], &ours, ours[0]);

    let grade = format!("/assignments/{assignment}/grades/{learner}");
    let ours = [("points", "9"), ("reason", "On paper")];
    let theirs = [("points", "0"), ("reason", "Copied")];
    overtake(client, &grade, &theirs, &ours, ours[1]);
    let restore = format!("{grade}/restore");
    let opened = seen(client, &grade, &restore);
    client.post(&grade, &theirs).expect(303);
    assert!(client.post(&restore, &[("seen", &opened)]).expect(409).text_of("#override").contains("Copied"));
    client.post(&restore, &[("seen", &seen(client, &grade, &restore))]).expect(303);

    let extensions = format!("/assignments/{assignment}/extensions");
    let ours = [("learner", "learner-1"), ("due_at", "2099-02-01T00:00")];
    let theirs = [ours[0], ("due_at", "2099-03-01T00:00")];
    overtake(client, &extensions, &theirs, &ours, ours[1]);
    let revoke = format!("{extensions}/revoke");
    let opened = seen(client, &extensions, &revoke);
    client.post(&extensions, &theirs).expect(303);
    assert!(client.post(&revoke, &[ours[0], ("seen", &opened)]).expect(409).has("#extensions"));
    client.post(&revoke, &[ours[0], ("seen", &seen(client, &extensions, &revoke))]).expect(303);
}

#[test]
fn a_contests_rules_and_title_are_refused_once() {
    let site = Site::start();
    site.set_clock("2027-01-01T00:00:00Z");
    let start = ("starts_at", "2027-01-01T00:30");
    let contest = Contest::new(site.instructor("instructor-1"), &[start]);
    let settings = contest.path("/settings");
    let ours = ("title", "Ours");
    let theirs = contest_form(&[start, ("penalty_minutes", "5")]);
    overtake(&contest.juror, &settings, &theirs, &contest_form(&[start, ours]), ours);

    site.set_clock("2027-01-01T00:31:00Z");
    let title = contest.path("/title");
    let opened = seen(&contest.juror, &settings, &title);
    contest.juror.post(&title, &[("title", "Theirs"), ("seen", &opened)]).expect(303);
    assert_eq!(contest.juror.post(&title, &[ours, ("seen", &opened)]).expect(409).field("title"), "Ours");
}
