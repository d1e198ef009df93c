//! `counterplay worker`: judges for a server on another machine.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};

use super::daemon;
use crate::db::FileStore;
use crate::judge::code::{self, Judge};
use crate::language::Language;
use crate::queue::nats::Credentials;
use crate::queue::nats::worker::{self, WorkerSettings};

#[derive(clap::Args)]
pub struct Args {
    /// The NATS server that the site was started with: nats://USER:PASSWORD@HOST:PORT
    #[arg(long, env = "COUNTERPLAY_NATS", value_name = "URL", hide_env_values = true)]
    nats: String,
    #[command(flatten)]
    credentials: Credentials,
    /// How many programs are judged at once [default: one for each core]
    #[arg(long, env = "COUNTERPLAY_SLOTS", value_name = "N")]
    slots: Option<NonZeroUsize>,
    /// What the site's status page calls this worker [default: the host's name]
    #[arg(long, env = "COUNTERPLAY_NAME")]
    name: Option<String>,
    /// Take only these languages, separated by commas [default: all that work here]
    #[arg(long, env = "COUNTERPLAY_LANGUAGES", value_name = "LIST", value_enum, value_delimiter = ',')]
    languages: Vec<Language>,
    #[command(flatten)]
    judge: code::Settings,
    #[command(flatten)]
    logging: daemon::Logging,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    daemon::start_logging(&args.logging)?;
    daemon::raise_open_file_limit();
    let runtime = super::runtime()?;
    let cache = args.judge.languages.cache_dir().join("files");
    // The sandbox can hide only what exists.
    std::fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
    let files = FileStore::new(cache.clone());
    files.sweep();
    let hidden = args.credentials.nats_creds.iter().cloned().chain([cache]).collect();
    let judge = Judge::new(&code::Settings { hidden, ..args.judge.clone() })
        .map_err(|reason| anyhow!("a worker needs a sandbox: {reason}"))?;
    let settings = WorkerSettings {
        name: args.name.clone().unwrap_or_else(host_name),
        slots: args.slots.map_or_else(crate::budget::cores, usize::from),
        languages: working_languages(&judge, &args.languages)?,
        judge: Arc::new(judge),
        files,
    };
    runtime.block_on(async {
        let client = args.credentials.connect(&args.nats).await?;
        let stop_requested = daemon::stop_signal()?;
        let languages = settings.languages.iter().map(|(language, _)| language.id()).collect::<Vec<_>>().join(",");
        let sandbox = settings.judge.sandbox().level().label();
        tracing::info!(sandbox, slots = settings.slots, languages, "started");
        if args.languages.is_empty() {
            let judge = Arc::clone(&settings.judge);
            std::thread::spawn(move || {
                loop {
                    judge.toolchains().warm_up();
                    std::thread::sleep(daemon::UPKEEP);
                }
            });
        }
        worker::run(client, settings, stop_requested).await
    })?;
    tracing::info!("stopped");
    Ok(())
}

/// With their versions. A language that was asked for by name must work.
fn working_languages(judge: &Judge, asked: &[Language]) -> anyhow::Result<Vec<(Language, String)>> {
    let mut working = Vec::new();
    for language in Language::ALL.into_iter().filter(|language| asked.is_empty() || asked.contains(language)) {
        match judge.toolchains().offered(language) {
            Ok(version) => working.push((language, version)),
            Err(reason) => ensure!(asked.is_empty(), "{} does not work here: {reason}", language.label()),
        }
    }
    ensure!(!working.is_empty(), "no language works here: `counterplay doctor` says what to install");
    Ok(working)
}

fn host_name() -> String {
    std::fs::read_to_string("/proc/sys/kernel/hostname").map_or_else(|_| "worker".into(), |name| name.trim().into())
}
