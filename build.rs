//! Makes two things, both inside `OUT_DIR`:
//!
//! - an empty database from the migrations, so that sqlx checks every query at compile time and a fresh clone needs
//!   no database of its own;
//! - the code editor's bundle, from npm. The site works without it, so failing to make it is only a warning.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

const EDITOR_FILES: [&str; 5] = ["package.json", "package-lock.json", "bundle.js", "editor.js", "theme.js"];

fn main() -> Result<(), Box<dyn Error>> {
    // These folders are embedded in the binary.
    for folder in ["migrations", "problems", "static"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let schema = out_dir.join("schema.db");
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(create_schema(&schema))?;
    println!("cargo::rustc-env=DATABASE_URL=sqlite:{}", schema.display());
    provide_editor(&out_dir)
}

async fn create_schema(file: &Path) -> Result<(), Box<dyn Error>> {
    if file.exists() {
        fs::remove_file(file)?;
    }
    let mut connection = SqliteConnectOptions::new().filename(file).create_if_missing(true).connect().await?;
    Migrator::new(Path::new("migrations")).await?.run(&mut connection).await?;
    Ok(connection.close().await?)
}

/// Leaves `editor.js` in `out_dir`: the bundle, or an empty file.
fn provide_editor(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    for name in EDITOR_FILES {
        println!("cargo::rerun-if-changed=editor/{name}");
        fs::read(Path::new("editor").join(name))?.hash(&mut hasher);
    }
    let inputs = hasher.finish().to_string();
    let bundle = out_dir.join("editor.js");
    let stamp = out_dir.join("editor.stamp");
    if bundle.exists() && fs::read_to_string(&stamp).is_ok_and(|bundled| bundled == inputs) {
        return Ok(());
    }

    fs::write(&stamp, "")?;
    let workshop = out_dir.join("editor");
    match bundle_editor(&workshop, &bundle) {
        Ok(()) => fs::write(&stamp, inputs)?,
        Err(cause) => {
            fs::write(&bundle, "")?;
            println!("cargo::warning=Built without the code editor, so pages keep a plain text area: {cause}");
            println!(
                "cargo::warning=The editor needs Node.js 18 or later, npm and its registry. \
                 With those in place, run `touch build.rs` and build again."
            );
        }
    }
    Ok(fs::remove_dir_all(workshop)?)
}

fn bundle_editor(workshop: &Path, bundle: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(workshop)?;
    for name in EDITOR_FILES {
        // Not `fs::copy`, which would carry over a read-only mode.
        fs::write(workshop.join(name), fs::read(Path::new("editor").join(name))?)?;
    }
    let mut install = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    install.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]);
    // npm's own defaults write to the home folder, and wait for minutes on a registry that is out of reach.
    install.args(["--cache=cache", "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--fetch-timeout=30000"]);
    run(install.current_dir(workshop).env("NODE_DISABLE_COMPILE_CACHE", "1"))?;
    run(Command::new("node").arg("bundle.js").arg(bundle).current_dir(workshop))
}

fn run(command: &mut Command) -> Result<(), Box<dyn Error>> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("could not run {program}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    // A cargo warning is one line.
    let complaint = String::from_utf8_lossy(&output.stderr);
    let opening: Vec<_> = complaint.lines().map(str::trim).filter(|line| !line.is_empty()).take(4).collect();
    Err(format!("{program} failed: {}", opening.join("; ")).into())
}
