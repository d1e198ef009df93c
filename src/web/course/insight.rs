//! An assignment's plots, for the class's staff.

mod plot;

use std::collections::BTreeSet;

use actix_web::web::{Data, Path, get};
use askama::Template;
use serde::Deserialize;

use self::plot::{Bar, BarPlot};
use super::bugs::{self, Example};
use crate::account::User;
use crate::course::insight::{BugHolders, Insight, MOST_ATTEMPTS_SHOWN, PartProgress, ProblemMistakes, STUCK_AFTER};
use crate::course::{Assignment, AssistClass, ClassAccess, member};
use crate::db::PublicId;
use crate::error::Result;
use crate::submission::bug::Description;
use crate::web::App;
use crate::web::fields::Query;
use crate::web::page::{Reply, page};
use crate::web::router::Routes;
use crate::web::visitor::{SignedIn, Visitor};

/// For each problem. The rest are on its own page.
const MOST_BUGS_SHOWN: usize = 12;

pub fn routes(router: &mut Routes) {
    router.route("/assignments/{id}/insight", get().to(show));
}

#[derive(Template)]
#[template(path = "course/insight.html")]
struct InsightPage<'a> {
    visitor: &'a Visitor,
    access: &'a ClassAccess,
    assignment: &'a Assignment,
    sections: BTreeSet<String>,
    chosen_section: String,
    insight: &'a Insight,
    /// One for each of the insight's `mistakes`. None where the reader is under a lock on that problem.
    described: Vec<Option<Vec<Described<'a>>>>,
}

struct Described<'a> {
    group: &'a BugHolders,
    words: Description,
}

async fn describe<'a>(app: &App, user: &User, mistakes: &'a ProblemMistakes) -> Result<Option<Vec<Described<'a>>>> {
    if !app.policy.may_review_bugs(user, &*app.catalog.find(&mistakes.slug).await?).await? {
        return Ok(None);
    }
    let mut described = Vec::new();
    for group in mistakes.bugs.iter().take(MOST_BUGS_SHOWN) {
        let example = Example::load(app, user, &group.bug, group.learners.0[0].submission).await?;
        described.push(Described { group, words: example.description });
    }
    Ok(Some(described))
}

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    section: String,
}

async fn show(app: Data<App>, who: SignedIn, id: Path<PublicId>, choice: Query<Choice>) -> Reply {
    let permit = app.policy.assignment::<AssistClass>(&who.user, *id).await?;
    let learners = permit.learners(&app.db).await?;
    let sections = member::sections(&learners);
    let chosen_section = Some(choice.0.section).filter(|it| sections.contains(it)).unwrap_or_default();
    let learners = member::in_section(learners, &chosen_section);
    let insight = &Insight::of(&app.db, &app.catalog, &permit, learners).await?;
    let mut described = Vec::new();
    for mistakes in &insight.mistakes {
        described.push(describe(&app, &who.user, mistakes).await?);
    }
    let assignment = &permit.assignment;
    page(InsightPage {
        visitor: &who.visitor,
        access: &permit,
        assignment,
        sections,
        chosen_section,
        insight,
        described,
    })
}

impl InsightPage<'_> {
    fn stages_plot(&self) -> BarPlot {
        let stages = &self.insight.stages;
        BarPlot::new([
            Bar::new("Not started", stages.not_started.len()),
            Bar::new("Stuck", stages.stuck.len()),
            Bar::new("Unfinished", stages.working.len()),
            Bar::new("Done, with points off", stages.marked_down.len()),
            Bar::new("Solved everything", stages.finished.len()),
            Bar::new("Graded, nothing sent", stages.graded.len()),
        ])
    }

    fn attempt_label(&self, earlier_attempts: &usize) -> String {
        match earlier_attempts + 1 {
            MOST_ATTEMPTS_SHOWN => format!("Attempt {MOST_ATTEMPTS_SHOWN} or later"),
            number => format!("Attempt {number}"),
        }
    }

    fn attempts_plot(&self, progress: &PartProgress) -> BarPlot {
        let solved = progress.solved_at.iter().enumerate().map(|(i, who)| Bar::new(self.attempt_label(&i), who.len()));
        BarPlot::new(solved.chain([Bar::new("Tried, not solved", progress.unsolved.len())]))
    }

    fn misconceptions_plot(&self, mistakes: &ProblemMistakes) -> BarPlot {
        let bars = mistakes.misconceptions.iter();
        BarPlot::new(bars.map(|mistake| Bar::of_mistake(&mistake.misconception.name, &mistake.learners)))
    }

    fn bugs_plot(&self, mistakes: &ProblemMistakes) -> BarPlot {
        let groups = mistakes.bugs.iter().take(MOST_BUGS_SHOWN).zip(1..);
        BarPlot::new(groups.map(|(group, number)| Bar::of_mistake(format!("Bug {number}"), &group.learners)))
    }
}
