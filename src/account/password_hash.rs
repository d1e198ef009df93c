//! Argon2id, run off the async threads and a few at a time.

use std::net::IpAddr;
use std::sync::LazyLock;

use anyhow::{Context, anyhow};
use argon2::password_hash::phc::{Output, ParamsString, Salt};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, Version};
use unicode_normalization::UnicodeNormalization;

use super::secret::random_bytes;
use crate::budget::{FairSemaphore, Turn};
use crate::error::{Error, Result};

pub const MIN_CHARACTERS: usize = 8;
pub const MAX_CHARACTERS: usize = 256;

const ALGORITHM: Algorithm = Algorithm::Argon2id;
const VERSION: Version = Version::V0x13;
/// 19 MiB and two passes.
const COSTS: Params = Params::DEFAULT;
const SALT_BYTES: usize = 16;

/// Bounds the memory that a crowd signing in can take. Addresses take turns, and new passwords count as one more.
static RUNNING: LazyLock<FairSemaphore<Option<IpAddr>>> = LazyLock::new(|| FairSemaphore::new(2, 2));

/// glibc hands a freed allocation straight back to the system only if it is over 32 MiB, and would otherwise
/// keep one work area for each thread. The part that is never touched costs nothing.
const RESERVED_BLOCKS: usize = (33 << 20) / Block::SIZE;

/// The PHC string of a new password, which must be of an allowed length.
pub async fn create(password: &str) -> Result<String> {
    let length = password.chars().count();
    if !(MIN_CHARACTERS..=MAX_CHARACTERS).contains(&length) {
        return Err(Error::Invalid(format!(
            "A password needs at least {MIN_CHARACTERS} and at most {MAX_CHARACTERS} characters; this one has {length}."
        )));
    }
    let salt = Salt::new(&random_bytes::<SALT_BYTES>()).map_err(fault)?;
    let hash = PasswordHash {
        algorithm: ALGORITHM.ident(),
        version: Some(VERSION.into()),
        params: ParamsString::try_from(&COSTS).map_err(fault)?,
        hash: Some(derive(password, salt.to_vec(), COSTS, RUNNING.take(None, 1).await).await?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

/// With no stored hash it waits in the same line but does no work, so the caller must hide how long it took.
pub async fn matches(password: &str, stored: Option<&str>, network: IpAddr) -> Result<bool> {
    // Decomposed accents can make an allowed password longer, but never this long.
    if password.len() > MAX_CHARACTERS * 16 {
        return Ok(false);
    }
    let turn = RUNNING.take(Some(network), 1).await;
    let Some(stored) = stored else { return Ok(false) };
    let stored = PasswordHash::new(stored).map_err(fault)?;
    let costs = Params::try_from(&stored).map_err(fault)?;
    let salt = stored.salt.context("a stored password has no salt")?;
    // Outputs are compared in constant time.
    Ok(Some(derive(password, salt.to_vec(), costs, turn).await?) == stored.hash)
}

async fn derive(password: &str, salt: Vec<u8>, costs: Params, turn: Turn) -> Result<Output> {
    // Keyboards differ in how they send an accent or a full-width letter.
    let password: String = password.nfkc().collect();
    let work = move || {
        // Held here, because the work goes on even if the request is dropped.
        let _turn = turn;
        let mut memory = Vec::with_capacity(RESERVED_BLOCKS);
        memory.resize(costs.block_count(), Block::default());
        let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
        Argon2::new(ALGORITHM, VERSION, costs)
            .hash_password_into_with_memory(password.as_bytes(), &salt, &mut output, &mut memory)
            .map_err(fault)?;
        Output::new(&output).map_err(fault)
    };
    tokio::task::spawn_blocking(work).await?
}

fn fault(cause: impl std::fmt::Display) -> Error {
    anyhow!("cannot hash a password: {cause}").into()
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[tokio::test]
    async fn a_hash_is_standard_salted_argon2id() {
        let hash = create("long enough").await.unwrap();
        assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
        assert!(Argon2::default().verify_password(b"long enough", hash.as_str()).is_ok());
        assert_ne!(hash, create("long enough").await.unwrap());
    }

    #[tokio::test]
    async fn only_the_same_password_matches_however_its_accents_are_sent() {
        let hash = create("élève modèle").await.unwrap();
        let from = IpAddr::from([192, 0, 2, 1]);
        assert!(matches("e\u{301}le\u{300}ve mode\u{300}le", Some(&hash), from).await.unwrap());
        assert!(!matches("eleve modele", Some(&hash), from).await.unwrap());
        assert!(!matches("élève modèle", None, from).await.unwrap());
    }
}
