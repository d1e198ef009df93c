//! The demo's class, in the second week of its term. Its work takes the same way through the judge as anyone's.

use anyhow::Context;
use jiff::{SignedDuration, ToSpan};

use super::Demo;
use super::programs::{self, ALWAYS_TRUE, BY_LENGTH, BY_MERGING, BY_MERGING_RENAMED, GREEDY, ONE_ROW, PAST_THE_END};
use crate::account::{Role, registration, reset};
use crate::course::edit_class::{self, Settings, people};
use crate::course::gradebook::overrides::Target;
use crate::course::{Assignment, Class, ClassRole, Member, comment, edit_assignment, extension, roster};
use crate::db::{PublicId, Time};
use crate::game::rng::Rng;
use crate::game::{misconception, solver};
use crate::judge::suite::Case;
use crate::policy::operator;
use crate::submission::editorial::OpenEditorial;
use crate::submission::question::GetQuestion;
use crate::submission::rejudge::Request;
use crate::submission::search::Filter;
use crate::submission::{Attempt, Kind, Receipt, Submit, editorial, question, rejudge};

pub const FIRST_LEARNER: &str = "learner-01";
const COINS: &str = "coins-in-a-line-ii";
const STONES: &str = "stone-game";

/// What each learner sends for the second week, in order. The last two have not even signed in.
const PROGRAMS: [&[&str]; 14] = [
    &[ALWAYS_TRUE, GREEDY, BY_LENGTH],
    &[BY_MERGING],
    &[GREEDY, ONE_ROW],
    &[ALWAYS_TRUE, PAST_THE_END, GREEDY],
    &[BY_MERGING_RENAMED],
    &[GREEDY],
    &[PAST_THE_END],
    &[ALWAYS_TRUE],
    &[BY_LENGTH],
    &[PAST_THE_END, ALWAYS_TRUE, GREEDY, GREEDY],
    &[],
    &[],
    &[],
    &[],
];
const SIGNED_IN: usize = PROGRAMS.len() - 2;

pub async fn fill(demo: &Demo) -> anyhow::Result<()> {
    let Demo { db, instructor, .. } = demo;
    let settings = Settings { name: "Demo: Dynamic Programming".into(), time_zone: "Europe/Berlin".into() };
    let class = edit_class::create(db, instructor, &settings).await?;
    let assistant = registration::add(db, "demo-assistant", &demo.password, Role::Learner).await?;
    people::set_staff(db, instructor, &class, &assistant.name, ClassRole::Assistant).await?;
    let learners = enrol(demo, &class).await?;

    let first = format!("points.{COINS}.answer=4&points.{COINS}.tests=6");
    let first = assign(demo, &class, "Week 1: one end", -14, &first).await?;
    let second = format!("points.{STONES}.answer=3&points.{STONES}.code=12");
    let second = assign(demo, &class, "Week 2: both ends", -4, &second).await?;
    assign(demo, &class, "Week 3: quiz", 3, "points.coins-margin.code=10&window_minutes=45&attempt_limit=3").await?;

    let mut rng = Rng::new(1);
    let mut last_program = None;
    for (index, learner) in learners.iter().take(SIGNED_IN).enumerate() {
        // Every fourth learner is late with the first week.
        let hours = if index % 4 == 3 { 7 * 24 + 30 } else { 20 + 11 * index as i64 };
        let mut sender = Sender { demo, learner, assignment: &first, minutes: hours * 60 };
        sender.answer(COINS, index % 3, &mut rng).await?;
        sender.send_cases(COINS, 2 + 3 * (index % 5), &mut rng).await?;
        let mut sender = Sender { demo, learner, assignment: &second, minutes: (9 + 6 * index as i64) * 60 };
        if !PROGRAMS[index].is_empty() {
            sender.answer(STONES, index % 3, &mut rng).await?;
        }
        for source in PROGRAMS[index] {
            last_program = Some(sender.send(STONES, Attempt::Code(programs::code(source))).await?);
        }
    }
    let last_program = last_program.context("no learner sent a program")?;
    let problem_id = demo.catalog.find(STONES).await?.id;
    editorial::open(db, &operator::permit(OpenEditorial { user_id: learners[10].user_id, problem_id, is_open: false }))
        .await?;
    comment::add(db, last_program, assistant.id, "Play the failing row against the engine. Where does it beat you?")
        .await?;
    let later = format!("learner={}&due_at={}T23:59", learners[3].user_name, day(&class, -6));
    extension::grant(db, instructor, &class, &first, &serde_urlencoded::from_str(&later)?).await?;
    let target = Target { class: &class, assignment: &first, learner: &learners[SIGNED_IN] };
    target.set(db, instructor, "8", false, "Joined late, and solved it on paper.", "").await?;
    let filter = Filter { id: Some(last_program), ..Filter::default() };
    let request = Request { user_id: instructor.id, scope: "One submission to Stone Game", reason: "", remarks: &[] };
    rejudge::start(&demo.dispatcher, &request, rejudge::matching(db, &filter).await?).await?;
    Ok(())
}

async fn enrol(demo: &Demo, class: &Class) -> anyhow::Result<Vec<Member>> {
    let row = |number: usize| {
        let section = ["Monday", "Thursday"][number % 2];
        format!("Demo Learner {number:02},learner-{number:02}@example.org,{number:05},{section}\n")
    };
    let file = format!("Name,Email,Student ID,Section\n{}", (1..=PROGRAMS.len()).map(row).collect::<String>());
    let db = &demo.db;
    let instructor = &demo.instructor;
    let listed = roster::read(file.as_bytes())?;
    let fingerprint = roster::preview(db, instructor, class, &listed).await?.fingerprint();
    let applied = roster::apply(db, instructor, class, &listed, &fingerprint, &roster::Answers::default()).await?;
    for slip in applied.links.iter().take(SIGNED_IN) {
        reset::complete(db, &slip.link.secret, &demo.password).await?;
    }
    Ok(class.learners(db).await?)
}

fn day(class: &Class, from_today: i64) -> jiff::civil::Date {
    class.zone().to_datetime(Time::now().0).date().saturating_add(from_today.days())
}

/// Due a week after it opens, with three late days. `fields` are more of its form.
async fn assign(demo: &Demo, class: &Class, title: &str, opens: i64, fields: &str) -> anyhow::Result<Assignment> {
    let [opens, due, closes] = [opens, opens + 6, opens + 9].map(|from_today| day(class, from_today));
    let form = format!(
        "title={title}&opens_at={opens}T00:00&due_at={due}T23:59&closes_at={closes}T23:59&late_percent_per_day=10\
         &hints=true&explorer=true&{fields}"
    );
    let draft = serde_urlencoded::from_str(&form)?;
    let problems = demo.catalog.list().await?;
    Ok(edit_assignment::create(&demo.db, &demo.instructor, class, &draft, &problems).await?)
}

/// One learner at work on one assignment.
struct Sender<'a> {
    demo: &'a Demo,
    learner: &'a Member,
    assignment: &'a Assignment,
    /// Since the assignment opened.
    minutes: i64,
}

impl Sender<'_> {
    async fn send(&mut self, slug: &str, attempt: Attempt) -> anyhow::Result<PublicId> {
        self.minutes += 7;
        let at = self.assignment.terms.opens_at.plus(SignedDuration::from_mins(self.minutes));
        let problem = &self.demo.catalog.find(slug).await?;
        let practice = Receipt::practice(self.learner.user_id, problem.id, at);
        let receipt = Receipt { assignment_id: Some(self.assignment.id), ..practice };
        Ok(self.demo.dispatcher.submit(operator::permit(Submit { problem, attempt, receipt, storage_mib: 0 })).await?)
    }

    /// Answers some dealt rows as a misconception would, and then three rightly.
    async fn answer(&mut self, slug: &str, mistakes: usize, rng: &mut Rng) -> anyhow::Result<()> {
        let problem = self.demo.catalog.find(slug).await?;
        let rules = &problem.task()?.rules;
        for number in 0..mistakes + 3 {
            let assignments = vec![self.assignment.id];
            let get = GetQuestion { user_id: self.learner.user_id, problem: &problem, kind: Kind::Answer, assignments };
            let dealt = question::open(&self.demo.db, operator::permit(get)).await?;
            let right = solver::margin(rules, &dealt.row);
            let mut beliefs = misconception::catalogue(rules);
            rng.shuffle(&mut beliefs);
            let mut wrong = beliefs.iter().filter_map(|belief| belief.predict(rules, &dealt.row)?.margin);
            let margin = wrong.find(|&margin| number < mistakes && margin != right).unwrap_or(right).try_into()?;
            self.send(slug, Attempt::Answer { question: dealt.id, first_wins: margin > 0, margin }).await?;
        }
        Ok(())
    }

    async fn send_cases(&mut self, slug: &str, count: usize, rng: &mut Rng) -> anyhow::Result<PublicId> {
        let problem = self.demo.catalog.find(slug).await?;
        let rules = &problem.task()?.rules;
        let case = |number: usize| {
            let row = rng.row(3 + number % 4, 1, 9);
            Case { input: format!("{row:?}"), expected: (solver::margin(rules, &row) > 0).to_string(), line: None }
        };
        self.send(slug, Attempt::Tests { cases: (0..count).map(case).collect(), text: None }).await
    }
}
