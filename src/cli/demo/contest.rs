//! The demo's contest, which has been running for an hour.

use anyhow::Context;
use jiff::SignedDuration;

use super::Demo;
use super::programs::{self, COINS_BY_GAP, COINS_TWO_AT_A_TIME};
use crate::account::{Teach, User};
use crate::catalog::CopyProblem;
use crate::contest::edit;
use crate::contest::edit::rules::Rules;
use crate::contest::entering::{self, Application};
use crate::contest::{ManageContest, Team};
use crate::db::Time;
use crate::policy::operator;
use crate::submission::{Attempt, Receipt, Submit};

/// Each problem, with the function that turns a program's `margin` into what it asks for.
const PROBLEMS: [(&str, &str); 2] = [
    ("coins-in-a-line-ii", "def firstWillWin(values):\n    return margin(values) > 0\n"),
    ("coins-margin", "def coinsMargin(values):\n    return margin(values)\n"),
];

/// The minute, the problem and the program.
type Sent = (i64, usize, &'static str);

const CONTESTANTS: [(&str, &[Sent]); 3] = [
    ("learner-02", &[(9, 0, COINS_BY_GAP), (41, 1, COINS_BY_GAP)]),
    ("learner-03", &[(6, 0, COINS_TWO_AT_A_TIME), (23, 0, COINS_BY_GAP)]),
    ("learner-04", &[(35, 1, COINS_TWO_AT_A_TIME)]),
];

pub async fn fill(demo: &Demo) -> anyhow::Result<()> {
    let Demo { db, catalog, dispatcher, instructor, .. } = demo;
    let starts_at = Time::now().plus(SignedDuration::from_hours(-1)).whole_minute();
    let rules = Rules { title: "Demo round".into(), starts_at, hack_minutes: 60, ..Rules::default() };
    let contest = edit::create(db, &operator::permit(Teach(instructor.clone())), rules).await?;
    let jury = operator::permit(ManageContest(operator::participate(instructor, &contest)));
    for (slug, _) in PROBLEMS {
        let source = CopyProblem { problem: catalog.find(slug).await?, author_id: instructor.id, may_edit: false };
        edit::problems::add(db, catalog, &jury, &operator::permit(source)).await?;
    }
    let copies = contest.problems(db).await?;
    for (name, attempts) in CONTESTANTS {
        let user = User::named(db, name).await?.context("the class has no such learner")?;
        entering::enter(db, &operator::participate(&user, &contest), &Application::default()).await?;
        let team_id = Team::of_user(db, &contest, user.id).await?.map(|team| team.id);
        for &(minute, index, program) in attempts {
            let at = contest.starts_at.plus(SignedDuration::from_mins(minute));
            let attempt = Attempt::Code(programs::code(&format!("{program}\n\n{}", PROBLEMS[index].1)));
            let problem = &catalog.get(copies[index].id).await?;
            let receipt = Receipt { team_id, ..Receipt::practice(user.id, problem.id, at) };
            dispatcher.submit(operator::permit(Submit { problem, attempt, receipt, storage_mib: 0 })).await?;
        }
    }
    Ok(())
}
