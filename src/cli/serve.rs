//! `counterplay serve`: wires the site together, and stops it cleanly.

use std::io::{IsTerminal, Write};
use std::net::{IpAddr, TcpListener};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Context;
use tracing_subscriber::EnvFilter;

use super::DataFolder;
use crate::account::{self, SignInThrottle};
use crate::catalog::Catalog;
use crate::contest::board::Boards;
use crate::contest::live::Watchers;
use crate::db::Db;
use crate::judge::code::{self, Judge};
use crate::policy::Policy;
use crate::submission::Desk;
use crate::web::{self, App, Deployment, PublicUrl};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataFolder,
    /// The address and port to listen on
    #[arg(long, env = "COUNTERPLAY_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// How many submissions each user may send a minute; 0 lifts the limit
    #[arg(long, env = "COUNTERPLAY_SUBMISSIONS_PER_MINUTE", value_name = "N", default_value_t = 60)]
    submissions_per_minute: u32,
    /// How many programs are judged at once [default: one for each core]
    #[arg(long, env = "COUNTERPLAY_WORKERS", value_name = "N")]
    workers: Option<NonZeroUsize>,
    #[command(flatten)]
    judge: code::Settings,
    #[command(flatten)]
    metrics: web::metrics::Settings,
    /// The site's address as users see it; https:// makes cookies secure
    #[arg(long, env = "COUNTERPLAY_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A reverse proxy whose X-Forwarded-For is believed; may be repeated
    #[arg(long, env = "COUNTERPLAY_TRUSTED_PROXY", value_name = "IP", value_delimiter = ',')]
    trusted_proxy: Vec<IpAddr>,
    /// What to log to standard error: a level, or a filter such as "warn,counterplay=info"
    #[arg(long, env = "COUNTERPLAY_LOG", value_name = "FILTER", default_value = "warn,counterplay=info")]
    log: String,
    /// How to write log lines
    #[arg(long, env = "COUNTERPLAY_LOG_FORMAT", value_enum, default_value_t = LogFormat::Text)]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    start_logging(&args)?;
    let listener = TcpListener::bind(&args.listen).with_context(|| format!("cannot listen on {}", args.listen))?;
    let _only_server = crate::db::lock_for_serving(&args.data.path)?;
    args.data.with_db(async |db| serve(&args, db, listener).await)?;
    tracing::info!("stopped");
    Ok(ExitCode::SUCCESS)
}

fn start_logging(args: &Args) -> anyhow::Result<()> {
    let filter = EnvFilter::try_new(&args.log).with_context(|| format!("cannot read --log {}", args.log))?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    match args.log_format {
        LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
    Ok(())
}

async fn serve(args: &Args, db: &Db, listener: TcpListener) -> anyhow::Result<()> {
    let stop_requested = stop_signal()?;
    let catalog = Catalog::new(db.clone());
    catalog.install_builtins().await?;
    let desk = open_desk(args, db, &catalog).await?;
    let boards = Boards::new(db.clone());
    let app = App {
        watchers: Watchers::new(db.clone(), boards.clone()),
        boards,
        metrics: web::metrics::Metrics::new(&args.metrics),
        db: db.clone(),
        policy: Policy::new(db.clone(), catalog.clone(), desk.clone(), args.submissions_per_minute),
        desk: desk.clone(),
        catalog,
        deployment: Deployment { public_url: args.public_url.clone(), trusted_proxies: args.trusted_proxy.clone() },
        sign_in_throttle: SignInThrottle::default(),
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
        desk.queue.stop();
        handle.stop(true).await;
    });
    Ok(server.await?)
}

async fn open_desk(args: &Args, db: &Db, catalog: &Catalog) -> anyhow::Result<Desk> {
    let workers = args.workers.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let settings = code::Settings { hidden: vec![args.data.path.clone()], ..args.judge.clone() };
    let judge = Judge::new(&settings).map_err(|reason| reason.to_string());
    let desk = Desk::open(db.clone(), catalog.clone(), judge, workers).await?;
    match desk.judge.clone() {
        Ok(judge) => {
            tracing::info!(sandbox = judge.sandbox().level().label(), workers, "code judging is on");
            std::thread::spawn(move || judge.toolchains().warm_up());
        }
        Err(reason) => tracing::warn!(reason, "code judging is off"),
    }
    Ok(desk)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
