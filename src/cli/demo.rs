//! `counterplay demo`: a data folder with a synthetic class and a contest in it, so that every page has something to show.

mod class;
mod contest;
mod programs;

use std::time::Duration;

use indicatif::ProgressBar;

use super::DataFolder;
use crate::account::{Role, User, registration, secret};
use crate::catalog::Catalog;
use crate::db::Db;
use crate::judge::code::{self, Judge};
use crate::submission::Dispatcher;

const PASSWORD_CHARACTERS: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    judge: code::Settings,
}

/// What each part of the demo is made with.
struct Demo {
    db: Db,
    catalog: Catalog,
    dispatcher: Dispatcher,
    instructor: User,
    password: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = &args.data.path;
    let is_used = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    anyhow::ensure!(!is_used, "{} is not empty. The demo needs a new folder: name one with --data", folder.display());
    let settings = code::Settings { hidden: vec![folder.clone()], ..args.judge.clone() };
    let judge =
        Judge::new(&settings).map_err(|reason| anyhow::anyhow!("the demo's programs cannot be judged: {reason}"))?;
    if let Err(reason) = judge.toolchains().status(programs::LANGUAGE) {
        anyhow::bail!("the demo's programs need {}: {reason}", programs::LANGUAGE.label());
    }
    let _only_server = crate::db::lock_for_serving(folder)?;
    let password: String = secret::generate().chars().take(PASSWORD_CHARACTERS).collect();
    args.data.with_db(async |db| fill(db, judge, &password).await)?;
    println!("The demo is ready. Start it with: counterplay serve --data {}", folder.display());
    println!("Sign in as demo-instructor, demo-assistant, demo-admin or {}.", class::FIRST_LEARNER);
    println!("Password: {password}");
    Ok(())
}

async fn fill(db: &Db, judge: Judge, password: &str) -> anyhow::Result<()> {
    let catalog = Catalog::new(db.clone());
    catalog.install_builtins().await?;
    let dispatcher = Dispatcher::here(db.clone(), catalog.clone(), crate::budget::cores());
    dispatcher.take_judge(Ok(judge)).await?;
    registration::add(db, "demo-admin", password, Role::Admin).await?;
    let instructor = registration::add(db, "demo-instructor", password, Role::Instructor).await?;
    let demo = Demo { db: db.clone(), catalog, dispatcher, instructor, password: password.into() };
    class::fill(&demo).await?;
    contest::fill(&demo).await?;
    demo.wait_for_the_judge().await?;
    class::explain_a_bug(&demo).await?;
    demo.dispatcher.queue.stop();
    Ok(())
}

impl Demo {
    /// The searches for suspect lines would take minutes, so the server is left to finish them.
    async fn wait_for_the_judge(&self) -> anyhow::Result<()> {
        let unjudged = async || {
            self.dispatcher.queue.depth().await.map(|depth| (depth.queued() + depth.running - depth.side_jobs) as u64)
        };
        let total = unjudged().await?;
        eprintln!("Judging programs ({total})");
        let bar = ProgressBar::new(total);
        while let left @ 1.. = unjudged().await? {
            bar.set_position(total.saturating_sub(left));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        bar.finish_and_clear();
        Ok(())
    }
}
