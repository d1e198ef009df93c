//! Feeds libFuzzer's inputs to the reader that `FUZZ_READER` names. `scripts/fuzz` builds and runs it.
//!
//! The crate has no library, so the readers are compiled here again, at the paths by which they know each other.

#![no_main]

mod archive;
mod latex;
mod packages;
mod recurrences;
mod rosters;
mod rows;

#[path = "../src"]
#[allow(dead_code, unused_imports, reason = "the rest of each module serves the binary")]
mod product {
    pub mod error;
    pub mod game;
    pub mod problem;
    pub mod recurrence;
    pub mod text;
    pub mod account {
        pub mod name;
    }
    pub mod course {
        pub mod member;
        pub mod roster {
            pub mod file;
        }
    }
    pub mod db {
        mod checked;
        mod column;
        mod files;
        pub use column::PublicId;
        pub use files::{FileId, FileStore, Staging};
    }
}

use std::sync::LazyLock;

use product::{account, course, db, error, game, problem, recurrence, text};

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_READER").as_deref() {
    Ok("rows") => rows::check,
    Ok("rosters") => rosters::check,
    Ok("packages") => packages::check,
    Ok("latex") => latex::check,
    Ok("recurrences") => recurrences::check,
    _ => panic!("set FUZZ_READER to rows, rosters, packages, latex or recurrences"),
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHECK(input));

/// Whatever a file holds, refusing it is no fault of the server's, and comes with a sentence.
fn check_refusal(error: &error::Error) {
    let (error::Error::Invalid(message) | error::Error::TooLarge(message)) = error else { panic!("{error:?}") };
    assert!(message.contains(' ') && message.contains('.'), "{message:?}");
}
