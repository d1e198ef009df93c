//! `counterplay serve`: wires the site together, and stops it cleanly.

use std::io::Write;
use std::net::{IpAddr, TcpListener};
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Context;

use super::{DataFolder, daemon};
use crate::account::{self, SignInThrottle};
use crate::catalog::Catalog;
use crate::contest::board::Boards;
use crate::contest::live::Watchers;
use crate::db::Db;
use crate::judge::code::{self, Judge};
use crate::policy::Policy;
use crate::queue::nats::Credentials;
use crate::queue::on_own_thread;
use crate::sandbox::Level;
use crate::submission::{Dispatcher, leaderboard};
use crate::web::{self, App, Deployment, PublicUrl};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataFolder,
    /// The address and port to listen on
    #[arg(long, env = "COUNTERPLAY_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The site's address as users see it; https:// makes cookies secure
    #[arg(long, env = "COUNTERPLAY_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A reverse proxy whose X-Forwarded-For is believed; may be repeated
    #[arg(long, env = "COUNTERPLAY_TRUSTED_PROXY", value_name = "IP", value_delimiter = ',')]
    trusted_proxy: Vec<IpAddr>,
    /// How many submissions each user may send a minute; 0 lifts the limit
    #[arg(long, env = "COUNTERPLAY_SUBMISSIONS_PER_MINUTE", value_name = "N", default_value_t = 60)]
    submissions_per_minute: u32,
    /// How many MiB of programs, recurrences, test suites and hacks each user may store; 0 lifts the limit
    #[arg(long, env = "COUNTERPLAY_STORAGE_PER_USER", value_name = "MIB", default_value_t = 256)]
    storage_per_user: u32,
    /// How many programs are judged at once [default: one for each core, and one more]
    #[arg(long, env = "COUNTERPLAY_SLOTS", value_name = "N")]
    slots: Option<NonZeroUsize>,
    #[command(flatten)]
    judge: code::Settings,
    #[command(flatten)]
    metrics: web::metrics::Settings,
    /// Hand all judging to `counterplay worker` through this NATS server: nats://USER:PASSWORD@HOST:PORT
    #[arg(long, env = "COUNTERPLAY_NATS", value_name = "URL", hide_env_values = true)]
    nats: Option<String>,
    #[command(flatten)]
    credentials: Credentials,
    /// With --nats, how long a worker may be silent before its jobs go to another
    #[arg(long, env = "COUNTERPLAY_WORKER_TIMEOUT", value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=3600))]
    worker_timeout: u64,
    #[command(flatten)]
    logging: daemon::Logging,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    daemon::start_logging(&args.logging)?;
    daemon::raise_open_file_limit();
    let listener = TcpListener::bind(&args.listen).with_context(|| {
        format!("cannot listen on {} (--listen takes an address and a port, such as 127.0.0.1:8081)", args.listen)
    })?;
    let _only_server = crate::db::lock_for_serving(&args.data.path)?;
    args.data.with_db(async |db| serve(&args, db, listener).await)?;
    tracing::info!("stopped");
    Ok(())
}

async fn serve(args: &Args, db: &Db, listener: TcpListener) -> anyhow::Result<()> {
    let stop_requested = daemon::stop_signal()?;
    let catalog = Catalog::new(db.clone());
    catalog.install_builtins().await?;
    crate::contest::upgrade::finish(db, &catalog).await?;
    let dispatcher = open_dispatcher(args, db, &catalog).await?;
    tokio::spawn(crate::submission::bug::place::place_earlier_work(db.clone()));
    tokio::spawn(leaderboard::recount_regularly(db.clone()));
    tokio::spawn(db.clone().remove_unused_files_regularly());
    let boards = Boards::new(db.clone());
    let app = App {
        watchers: Watchers::new(db.clone(), boards.clone()),
        boards,
        readers: Default::default(),
        feed_logs: Default::default(),
        metrics: web::metrics::Metrics::new(&args.metrics),
        db: db.clone(),
        policy: Policy::new(db.clone(), catalog.clone(), args.submissions_per_minute, args.storage_per_user),
        dispatcher: dispatcher.clone(),
        catalog,
        deployment: Deployment { public_url: args.public_url.clone(), trusted_proxies: args.trusted_proxy.clone() },
        sign_in_throttle: SignInThrottle::default(),
        recent_replies: web::RecentReplies::start(),
        limits: web::Limits::default(),
    };
    let local_url = format!("http://{}", listener.local_addr()?);
    let server = web::server(app, listener)?;

    // Nobody may be reading standard output, and that is no reason to stop.
    let mut out = std::io::stdout();
    if let Some(secret) = account::setup::link(db).await? {
        let base = args.public_url.as_ref().map_or(local_url.as_str(), PublicUrl::as_str);
        writeln!(out, "Make the first admin with this one-time link: {base}/setup/{secret}").ok();
    }
    writeln!(out, "Counterplay is listening on {local_url}").ok();

    let handle = server.handle();
    tokio::spawn(async move {
        stop_requested.await;
        tracing::info!("stopping once the open requests are answered");
        dispatcher.queue.stop();
        handle.stop(true).await;
    });
    Ok(server.await?)
}

async fn open_dispatcher(args: &Args, db: &Db, catalog: &Catalog) -> anyhow::Result<Dispatcher> {
    let hidden = std::iter::once(&args.data.path).chain(&args.credentials.nats_creds).cloned().collect();
    let settings = code::Settings { hidden, ..args.judge.clone() };
    let dispatcher = match &args.nats {
        Some(url) => {
            let client = args.credentials.connect(url).await?;
            tracing::info!("code judging is left to workers");
            Dispatcher::with_nats(db.clone(), catalog.clone(), client, Duration::from_secs(args.worker_timeout)).await?
        }
        // The last slot is kept for newcomers, so one more lets a lone user or a rejudge have every core.
        None => {
            Dispatcher::here(db.clone(), catalog.clone(), args.slots.map_or(crate::budget::cores() + 1, usize::from))
        }
    };
    dispatcher.take_judge(Judge::new(&settings).map_err(|reason| reason.to_string())).await?;
    if let Err(reason) = dispatcher.judging() {
        tracing::warn!(reason, "code judging is off");
    }
    if settings.sandbox.strongest != Level::None {
        tokio::spawn(keep_up(dispatcher.clone(), settings));
    }
    Ok(dispatcher)
}

/// Whatever did not work at the start, or has stopped working, is tried again with no restart.
async fn keep_up(dispatcher: Dispatcher, settings: code::Settings) {
    loop {
        if let Err(error) = look_again(&dispatcher, settings.clone()).await {
            tracing::warn!(error = format!("{error:#}"), "the sandbox and the languages could not be looked at");
        }
        tokio::time::sleep(daemon::UPKEEP).await;
    }
}

async fn look_again(dispatcher: &Dispatcher, settings: code::Settings) -> anyhow::Result<()> {
    if dispatcher.judge().is_err() {
        let judge = on_own_thread(move || Judge::new(&settings).map_err(|reason| reason.to_string())).await?;
        dispatcher.take_judge(judge).await?;
    }
    let dispatcher = dispatcher.clone();
    on_own_thread(move || dispatcher.tend_languages()).await
}
