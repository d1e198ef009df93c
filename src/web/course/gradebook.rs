//! The gradebook and its downloads.

mod downloads;
mod grade_page;

use actix_web::web::{Data, Path, get, post};
use askama::Template;

use super::finder::{Finder, Search};
use crate::course::gradebook::export::{self, MoodleKey};
use crate::course::gradebook::sheet::{Cell, Sheet};
use crate::course::{AssistClass, ClassAccess, member};
use crate::db::{PublicId, Time};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, link, page};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

pub fn routes(router: &mut Routes) {
    router
        .route("/classes/{id}/gradebook", get().to(show))
        .route("/classes/{id}/gradebook.csv", get().to(downloads::download))
        .route("/classes/{id}/gradebook/files", get().to(downloads::list))
        .route("/assignments/{id}/grades/{user}", get().to(grade_page::show))
        .route("/assignments/{id}/grades/{user}", post().to(grade_page::set_override))
        .route("/assignments/{id}/grades/{user}/restore", post().to(grade_page::remove_override));
}

/// A letter beside a grade, so that colour never has to tell.
struct Mark {
    letter: char,
    meaning: &'static str,
    applies: fn(&Cell) -> bool,
}

const MARKS: &[Mark] = &[
    Mark { letter: 'L', meaning: "late", applies: |cell| cell.grade.is_late() },
    Mark { letter: 'X', meaning: "extension", applies: |cell| cell.grade.schedule.extended },
    Mark { letter: 'O', meaning: "overridden", applies: |cell| cell.grade.overridden.is_some() },
    Mark { letter: 'W', meaning: "waiting to be judged", applies: |cell| cell.grade.is_waiting() },
    Mark { letter: 'E', meaning: "opened an editorial before solving", applies: |cell| cell.opened_editorial },
];

#[derive(Template)]
#[template(path = "course/gradebook.html")]
struct GradebookPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    finder: Finder,
    sheet: Sheet,
    moodle_key: MoodleKey,
    left_out_of_moodle: usize,
}

impl GradebookPage<'_> {
    fn marks(&self, cell: &Cell) -> Vec<&'static Mark> {
        MARKS.iter().filter(|mark| (mark.applies)(cell)).collect()
    }

    /// Whether the learners on this page alone keep every assignment out of that system's file.
    fn exports_nothing(&self, to_moodle: bool) -> bool {
        let rows = self.sheet.rows.iter().filter(|row| !to_moodle || !self.moodle_key.of(&row.learner).is_empty());
        let rows: Vec<_> = rows.collect();
        (0..self.sheet.assignments.len()).all(|column| export::ungraded(&rows, column, Time::now()) > 0)
    }

    /// `ending` says whether it is the file or the page about it.
    fn download(&self, ending: &str, format: &str) -> String {
        let section = Some(self.finder.asked.section.as_str()).filter(|section| !section.is_empty());
        let path = format!("{}/gradebook{ending}", self.access.class.path());
        link(&path, [("format", Some(format)), ("section", section)])
    }
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>, search: Query<Search>) -> Reply {
    let access = app.policy.class::<AssistClass>(&who.user, *id).await?;
    let learners = access.learners(&app.db).await?;
    let downloaded = member::in_section(learners.clone(), &search.section);
    let moodle_key = MoodleKey::best(downloaded.iter());
    let left_out_of_moodle = downloaded.iter().filter(|learner| moodle_key.of(learner).is_empty()).count();
    let (finder, shown) = Finder::new(format!("{}/gradebook", access.class.path()), learners, search.0);
    let sheet = Sheet::load(&app.db, &access, shown).await?;
    page(GradebookPage { visitor: &who.visitor, access: &access, finder, sheet, moodle_key, left_out_of_moodle })
}
