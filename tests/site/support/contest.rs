//! A contest with its juror, made through the site's own forms.

use super::{Client, Site};

pub const BEFORE_START: &str = "2027-03-01T09:00:00Z";

const DEFAULTS: [(&str, &str); 11] = [
    ("title", "Spring round"),
    ("entry", "open"),
    ("team_size", "1"),
    ("scoring", "icpc"),
    ("penalty_minutes", "20"),
    ("starts_at", "2027-03-01T10:00"),
    ("time_zone", "UTC"),
    ("minutes", "120"),
    ("freeze_minutes", "0"),
    ("hack_minutes", "0"),
    ("hack_points", "10"),
];

pub struct Contest {
    pub id: String,
    pub juror: Client,
}

impl Contest {
    /// Runs from 10:00 to 12:00 on the day of [`BEFORE_START`], unless `fields` say otherwise.
    pub fn new(juror: Client, fields: &[(&str, &str)]) -> Self {
        let made = juror.post("/contests/new", &contest_form(fields)).expect(303);
        Self { id: made.location().trim_start_matches("/contests/").into(), juror }
    }

    /// The address of one of the contest's pages, such as `/scoreboard`.
    pub fn path(&self, page: &str) -> String {
        format!("/contests/{}{page}", self.id)
    }

    /// Returns the slug of the contest's own copy.
    pub fn add_problem(&self, slug: &str) -> String {
        self.juror.post(&self.path("/problems"), &[("problem", slug)]).expect(303);
        let links = self.juror.get(&self.path("")).select("#problems a[href^='/problems/']");
        let address = links.last().unwrap().attr("href").unwrap().trim_start_matches("/problems/");
        address.split('?').next().unwrap().into()
    }

    /// Adds a learner to the site, signs them in and enters them alone.
    pub fn contestant(&self, site: &Site, name: &str) -> Client {
        let client = site.learner(name);
        client.post(&self.path("/enter"), &[]).expect(303);
        client
    }
}

/// A new site with a contest that has not started, and the slug of its copy of Stone Game. Its juror is `juror-1`.
pub fn stone_game_contest(fields: &[(&str, &str)]) -> (Site, Contest, String) {
    let site = Site::start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("juror-1"), fields);
    let slug = contest.add_problem("stone-game");
    (site, contest, slug)
}

pub fn contest_form<'a>(fields: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    let defaults = DEFAULTS.into_iter().filter(|(name, _)| fields.iter().all(|(given, _)| given != name));
    defaults.chain(fields.iter().copied()).collect()
}

/// Sets the clock to so many minutes after the default start.
pub fn at_minute(site: &Site, minute: u32) {
    site.set_clock(&format!("2027-03-01T{}:{:02}:00Z", 10 + minute / 60, minute % 60));
}
