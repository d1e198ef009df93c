//! What the long-running commands share: logging, limits and the signal to stop.

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::{Context, bail};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

/// How often to look again at what judging needs, and mend what can be mended.
pub const UPKEEP: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Logging {
    /// What to log to standard error: a level, or a filter such as "warn,counterplay=info"
    #[arg(long, env = "COUNTERPLAY_LOG", value_name = "FILTER", default_value = "warn,counterplay=info")]
    log: String,
    /// How to write log lines
    #[arg(long, env = "COUNTERPLAY_LOG_FORMAT", value_name = "FORMAT", value_enum, default_value_t = LogFormat::Text)]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn start_logging(args: &Logging) -> anyhow::Result<()> {
    // The filter would take a misspelt level for a module's name, and log nothing else.
    let mut bare_words = args.log.split(',').filter(|part| !part.contains('='));
    if let Some(word) = bare_words.find(|word| word.parse::<LevelFilter>().is_err()) {
        bail!("cannot read --log: {word:?} is not one of off, error, warn, info, debug and trace");
    }
    let filter = EnvFilter::try_new(&args.log).with_context(|| format!("cannot read --log {}", args.log))?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    match args.log_format {
        LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
    Ok(())
}

/// Every open page holds a socket, and the usual soft limit is 1,024. The sandbox sets a limit of its own.
pub fn raise_open_file_limit() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
            tracing::warn!(%error, "cannot raise the limit on open files");
        }
    }
}

#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
