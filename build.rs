//! Builds an empty database from the migrations, so that sqlx checks every query at compile time
//! and a fresh clone needs no database of its own.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

fn main() -> Result<(), Box<dyn Error>> {
    // These folders are embedded in the binary.
    for folder in ["migrations", "problems", "static"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let schema = out_dir.join("schema.db");
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(create_schema(&schema))?;
    println!("cargo::rustc-env=DATABASE_URL=sqlite:{}", schema.display());
    Ok(())
}

async fn create_schema(file: &Path) -> Result<(), Box<dyn Error>> {
    if file.exists() {
        fs::remove_file(file)?;
    }
    let mut connection = SqliteConnectOptions::new().filename(file).create_if_missing(true).connect().await?;
    Migrator::new(Path::new("migrations")).await?.run(&mut connection).await?;
    Ok(connection.close().await?)
}
