//! Rosters as text and as workbooks: nobody is listed twice, and what identifies a learner reads back the same.

use std::collections::HashSet;

use crate::course::roster::file::{Entry, read};
use crate::{archive, check_refusal};

pub fn check(input: &[u8]) {
    let roster = match read(&archive::zipped_if_spelled(input)) {
        Ok(roster) => roster,
        Err(error) => return check_refusal(&error),
    };
    for skipped in &roster.skipped {
        assert!(skipped.line > 0 && skipped.reason.ends_with('.'), "{skipped:?}");
    }
    let mut emails = HashSet::new();
    let mut student_ids = HashSet::new();
    for learner @ Entry { name, email, student_id, section, .. } in &roster.learners {
        assert!(name.contains(char::is_alphabetic), "{learner:?}");
        for text in [name, email, student_id, section] {
            assert!(text == text.trim() && !text.contains(char::is_control), "{learner:?}");
        }
        assert!(email.is_empty() || emails.insert(email), "{learner:?}");
        assert!(student_id.is_empty() || student_ids.insert(student_id), "{learner:?}");
        check_identity_is_kept(learner);
    }
}

/// Otherwise, importing a class's own list would add its learners again.
fn check_identity_is_kept(learner: &Entry) {
    let mut list = csv::Writer::from_writer(b"Name,Email,Student ID\n".to_vec());
    list.write_record(["learner-1", &learner.email, &learner.student_id]).unwrap();
    let again = read(&list.into_inner().unwrap()).unwrap();
    let identities: Vec<_> = again.learners.iter().map(|again| (&again.email, &again.student_id)).collect();
    assert_eq!(identities, [(&learner.email, &learner.student_id)], "{:?}", again.skipped);
}
