//! The demo's class, in the second week of its term. Its work takes the same way through the judge as anyone's.

use anyhow::Context;
use jiff::{SignedDuration, ToSpan};

use super::Demo;
use super::programs::{self, ALWAYS_TRUE, BY_LENGTH, BY_MERGING, BY_MERGING_RENAMED, GREEDY, ONE_ROW, PAST_THE_END};
use crate::account::{Role, Teach, registration, reset};
use crate::course::comment::AddComment;
use crate::course::edit_class::{self, Settings, people};
use crate::course::extension::Recipient;
use crate::course::gradebook::overrides::{self, NewGrade};
use crate::course::schedule::MoreTime;
use crate::course::{
    AssignProblems, Assignment, ChangeClass, Class, ClassRole, Counting, Feedback, Member, OnAssignment, OnGrade, Part,
    Points, SuspectLines, Terms, comment, edit_assignment, extension, roster,
};
use crate::db::{PublicId, Time};
use crate::judge::suite::Case;
use crate::policy::operator::{self, permit};
use crate::policy::permit::Permit;
use crate::problem::abilities::Answer;
use crate::problem::oracle::Input;
use crate::submission::bug::Bug;
use crate::submission::bug::note::{self, WriteNote};
use crate::submission::editorial::OpenEditorial;
use crate::submission::question::GetQuestion;
use crate::submission::rejudge::StartRejudge;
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
    let class = edit_class::create(db, &permit(Teach(instructor.clone())), &settings).await?;
    let access = || operator::change_class(instructor, class.clone());
    let assistant = registration::add(db, "demo-assistant", &demo.password, Role::Learner).await?;
    people::set_staff(db, &access(), &assistant.name, ClassRole::Assistant).await?;
    let learners = enrol(demo, &access()).await?;

    let parts = [(COINS, Kind::Answer, 4), (COINS, Kind::Tests, 6)];
    let first = assign(demo, &access(), "Week 1: one end", week(&class, -14)?, &parts).await?;
    let parts = [(STONES, Kind::Answer, 3), (STONES, Kind::Code, 12)];
    let second = assign(demo, &access(), "Week 2: both ends", week(&class, -4)?, &parts).await?;
    let quiz = Terms { window_minutes: Some(45), attempt_limit: Some(3), ..week(&class, 3)? };
    assign(demo, &access(), "Week 3: quiz", quiz, &[("coins-margin", Kind::Code, 10)]).await?;

    let mut last_program = None;
    for (index, learner) in learners.iter().take(SIGNED_IN).enumerate() {
        // Every fourth learner is late with the first week.
        let hours = if index % 4 == 3 { 7 * 24 + 30 } else { 20 + 11 * index as i64 };
        let mut sender = Sender { demo, learner, assignment: &first, minutes: hours * 60 };
        sender.answer(COINS, index % 3).await?;
        sender.send_cases(COINS, 2 + 3 * (index % 5)).await?;
        let mut sender = Sender { demo, learner, assignment: &second, minutes: (9 + 6 * index as i64) * 60 };
        if !PROGRAMS[index].is_empty() {
            sender.answer(STONES, index % 3).await?;
        }
        for source in PROGRAMS[index] {
            last_program = Some(sender.send(STONES, Attempt::Code(programs::code(source))).await?);
        }
    }
    let last_program = last_program.context("no learner sent a program")?;
    let problem_id = demo.catalog.find(STONES).await?.id;
    editorial::open(db, &permit(OpenEditorial { user_id: learners[10].user_id, problem_id, is_open: false })).await?;
    let commenting = permit(AddComment { submission: last_program, author_id: assistant.id });
    comment::add(db, &commenting, "Play the failing row against the engine. Where does it beat you?").await?;
    let later = MoreTime { due_at: Some(end_of(&class, -6)?), closes_at: None, extra_minutes: 0 };
    let on_first = permit(OnAssignment { access: access(), assignment: first.clone() });
    extension::grant(db, &on_first, Recipient::Learner(&learners[3].user_name), later, "").await?;
    let grade = permit(OnGrade { access: access(), assignment: first, learner: learners[SIGNED_IN].clone() });
    let on_paper =
        NewGrade { points: Points(800), is_extra_credit: false, reason: "Joined late, and solved it on paper." };
    overrides::set(db, &grade, on_paper, "").await?;
    let filter = Filter { id: Some(last_program), ..Filter::default() };
    let selection = rejudge::matching(db, &filter).await?;
    let starting = permit(StartRejudge { user_id: instructor.id, selection, ..StartRejudge::default() });
    rejudge::start(&demo.dispatcher, &starting, "One submission to Stone Game", "").await?;
    Ok(())
}

pub async fn explain_a_bug(demo: &Demo) -> anyhow::Result<()> {
    let problem_id = demo.catalog.find(STONES).await?.id;
    let bug = Bug::named("greedy");
    let writing = permit(WriteNote { author_id: demo.instructor.id, problem_id, bug, for_everyone: false });
    let text = "The larger end may uncover a still larger pile for the other player. \
                Ask what each move leaves behind, as we did on the board on Monday.";
    Ok(note::write(&demo.db, &writing, text).await?)
}

async fn enrol(demo: &Demo, access: &Permit<ChangeClass>) -> anyhow::Result<Vec<Member>> {
    let row = |number: usize| {
        let section = ["Monday", "Thursday"][number % 2];
        format!("Demo Learner {number:02},learner-{number:02}@example.org,{number:05},{section}\n")
    };
    let file = format!("Name,Email,Student ID,Section\n{}", (1..=PROGRAMS.len()).map(row).collect::<String>());
    let db = &demo.db;

    let listed = roster::read(file.as_bytes())?;
    let fingerprint = roster::preview(db, access, &listed).await?.fingerprint();
    let applied = roster::apply(db, access, &listed, &fingerprint, &roster::Answers::default()).await?;
    for slip in applied.links.iter().take(SIGNED_IN) {
        reset::complete(db, &slip.link.secret, &demo.password).await?;
    }
    Ok(access.learners(db).await?)
}

fn start_of(class: &Class, days_from_today: i64) -> anyhow::Result<Time> {
    let day = class.zone().to_datetime(Time::now().0).date().checked_add(days_from_today.days())?;
    Ok(Time(day.to_zoned(class.zone())?.timestamp()))
}

fn end_of(class: &Class, days_from_today: i64) -> anyhow::Result<Time> {
    Ok(start_of(class, days_from_today + 1)?.plus(SignedDuration::from_mins(-1)).end_of_minute())
}

/// Due a week after it opens, with three late days.
fn week(class: &Class, opens: i64) -> anyhow::Result<Terms> {
    Ok(Terms {
        opens_at: start_of(class, opens)?,
        due_at: end_of(class, opens + 6)?,
        closes_at: end_of(class, opens + 9)?,
        late_percent_per_day: 10,
        counting: Counting::Best,
        attempt_limit: None,
        window_minutes: None,
        feedback: Feedback::Full,
        suspect_lines: SuspectLines::Lines,
        editorials: false,
        hints: true,
        explorer: true,
        recurrence_help: false,
    })
}

async fn assign(
    demo: &Demo,
    access: &Permit<ChangeClass>,
    title: &str,
    terms: Terms,
    parts: &[(&str, Kind, i64)],
) -> anyhow::Result<Assignment> {
    let mut settings = edit_assignment::Settings {
        title: title.into(),
        description: String::new(),
        terms,
        parts: Vec::new(),
        order: Vec::new(),
    };
    for &(slug, kind, points) in parts {
        settings.parts.push(Part::new(&*demo.catalog.find(slug).await?, kind, Points(100 * points)));
    }
    let problems = permit(AssignProblems(demo.catalog.list().await?));
    Ok(edit_assignment::create(&demo.db, access, settings, &problems).await?)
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
        Ok(self.demo.dispatcher.submit(permit(Submit { problem, attempt, receipt, storage_mib: 0 })).await?)
    }

    /// Answers some dealt rows as a misconception would, and then three rightly.
    async fn answer(&mut self, slug: &str, mistakes: usize) -> anyhow::Result<()> {
        let problem = self.demo.catalog.find(slug).await?;
        let questions = problem.spec.questions()?;
        for number in 0..mistakes + 3 {
            let assignments = vec![self.assignment.id];
            let get = GetQuestion { user_id: self.learner.user_id, problem: &problem, kind: Kind::Answer, assignments };
            let open = question::open(&self.demo.db, permit(get)).await?;
            let right = questions.right_answer(&open.dealt)?;
            let mut wrong: Vec<_> =
                questions.mistaken_answers(&open.dealt).into_iter().map(|(_, parts)| parts).collect();
            wrong.retain(|parts| number < mistakes && *parts != right);
            let parts = wrong.iter().cycle().nth(self.learner.user_id as usize + number).unwrap_or(&right);
            let answer = Answer::Margin { margin: parts[0].parse()?, first_wins: parts[1].parse()? };
            self.send(slug, Attempt::Answer { question: open.id, answer }).await?;
        }
        Ok(())
    }

    async fn send_cases(&mut self, slug: &str, count: usize) -> anyhow::Result<PublicId> {
        let problem = self.demo.catalog.find(slug).await?;
        let inputs = problem.spec.solver()?.small_inputs()?.concat();
        let chosen = inputs.iter().skip(self.learner.user_id as usize).step_by(inputs.len() / count);
        let case =
            |input: &Input| Ok(Case { input: input.to_string(), expected: problem.spec.solve(input)?, line: None });
        let cases = chosen.take(count).map(case).collect::<anyhow::Result<_>>()?;
        self.send(slug, Attempt::Tests { cases, text: None }).await
    }
}
