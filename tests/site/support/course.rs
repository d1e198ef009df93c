//! A class with its instructor, made through the site's own forms.

use super::{Client, Site};

/// An assignment's form. `points.SLUG.KIND` fields give its parts.
const ASSIGNMENT_DEFAULTS: [(&str, &str); 9] = [
    ("title", "Week 1"),
    ("opens_at", "2020-01-01T00:00"),
    ("due_at", "2099-01-01T00:00"),
    ("closes_at", ""),
    ("late_percent_per_day", "0"),
    ("counting", "best"),
    ("attempt_limit", ""),
    ("window_minutes", ""),
    ("feedback", "full"),
];

pub struct Class {
    pub id: String,
    pub instructor: Client,
}

impl Class {
    pub fn new(instructor: Client, time_zone: &str) -> Self {
        let made = instructor.post("/classes/new", &[("name", "Algorithms"), ("time_zone", time_zone)]).expect(303);
        Self { id: made.location().trim_start_matches("/classes/").into(), instructor }
    }

    /// The address of one of the class's pages, such as `/gradebook`.
    pub fn path(&self, page: &str) -> String {
        format!("/classes/{}{page}", self.id)
    }

    pub fn admit(&self, learner: &Client) {
        let code = self.instructor.get(&self.path("/people")).text_of("#join-code");
        learner.post("/join", &[("code", &code)]).expect(303);
    }

    /// Adds a user to the site and the class, and signs them in.
    pub fn learner(&self, site: &Site, name: &str) -> Client {
        let learner = site.learner(name);
        self.admit(&learner);
        learner
    }

    /// Makes an existing user an `assistant` or an `instructor` of the class.
    pub fn add_staff(&self, name: &str, role: &str) {
        self.instructor.post(&self.path("/staff"), &[("name", name), ("role", role)]).expect(303);
    }

    /// Sets an assignment that is open unless `fields` say otherwise, and returns its id.
    pub fn assign(&self, fields: &[(&str, &str)]) -> String {
        let made = self.instructor.post(&self.path("/assignments/new"), &assignment_form(fields)).expect(303);
        made.location().trim_start_matches("/assignments/").into()
    }
}

pub fn assignment_form<'a>(fields: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    let defaults = ASSIGNMENT_DEFAULTS.into_iter().filter(|(name, _)| fields.iter().all(|(given, _)| given != name));
    defaults.chain(fields.iter().copied()).collect()
}
