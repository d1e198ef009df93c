//! What a platform's roster gave goes back to it with the grades.

use super::{apply_with, import, new_class, preview, set_grade, user_id};
use crate::support::{Class, Site, texts};

const PART: (&str, &str) = ("points.stone-game.tests", "10");

fn download(class: &Class, path: &str) -> Vec<String> {
    class.instructor.get(path).expect(200).text.lines().map(|line| line.replace('"', "")).collect()
}

#[test]
fn canvas_gets_its_own_ids_back_and_never_an_empty_grade() {
    let site = Site::start();
    let class = new_class(&site);
    import(&class, include_str!("files/canvas_namesakes.csv")).expect(200);
    let over = class.assign(&[("due_at", "2021-01-01T00:00"), PART]);
    let open = class.assign(&[PART]);
    assert!(!class.instructor.get(&class.path("/gradebook")).has(".no-grades"));
    set_grade(&site, &class, &over, "learner1b", "7");
    set_grade(&site, &class, &open, "learner1a", "4");
    assert_eq!(
        download(&class, &class.path("/gradebook.csv?format=canvas")),
        [
            "Student,ID,SIS User ID,SIS Login ID,Section,Week 1",
            "Points Possible,,,,,10",
            "Learner One,5001,,learner1a,A,0",
            "Learner One,5002,,learner1b,A,7",
        ]
    );
    let files = class.instructor.get(&class.path("/gradebook/files?format=canvas"));
    assert_eq!(texts(&files, "#files td:nth-child(2)"), ["2 of 2", "1 of 2"]);
    assert_eq!(
        download(&class, files.first("#files a").attr("href").unwrap()),
        [
            "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 #2",
            "Points Possible,,,,,10",
            "Learner One,5001,,learner1a,A,4"
        ]
    );

    // Canvas would give this row, by its name, to the first of the other two.
    let code = class.instructor.get(&class.path("/people")).text_of("#join-code");
    site.learner("third").post("/join", &[("code", &code), ("full_name", "Learner One")]).expect(303);
    assert_eq!(download(&class, &class.path("/gradebook.csv?format=canvas"))[4], "Learner One (third),,,,,0");
}

#[test]
fn moodle_gets_only_those_whom_it_listed_under_the_address_that_it_gave() {
    let site = Site::start();
    let class = new_class(&site);
    class.learner(&site, "visitor");
    let moodle = "First name,Last name,Email address,Groups\nLearner,One,learner-1@example.edu,\n";
    let visitor = format!("who.{}", user_id(&site, "visitor"));
    apply_with(&class, &preview(&class, moodle), &[(&visitor, "none")]).expect(200);
    let own_list = preview(&class, "Name,Email\nGuest,guest@example.org\nLearner One,private@example.org\n");
    let learner = format!("who.{}", user_id(&site, "learner-1"));
    apply_with(&class, &own_list, &[(&learner, "3")]).expect(200);
    class.assign(&[("due_at", "2021-01-01T00:00"), PART]);

    assert_eq!(
        download(&class, &class.path("/gradebook.csv?format=moodle")),
        ["Email address,Username,Full name,Week 1", "learner-1@example.edu,learner-1,Learner One,0"]
    );
    let files = class.instructor.get(&class.path("/gradebook/files?format=moodle"));
    assert_eq!(texts(&files, "#unknown li"), ["Guest", "visitor"]);
}
