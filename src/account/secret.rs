//! The random strings behind sessions, API tokens and one-time links.

use sha2::{Digest, Sha256};

/// 256 random bits, in hexadecimal.
pub fn generate() -> String {
    hex::encode(random_bytes::<32>())
}

/// What is stored in a secret's place. A fast hash is enough, since a secret is too random to guess.
pub fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

pub fn random_bytes<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}
