//! How fast each user may send whatever takes a worker or starts a game.

use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::account::User;
use crate::error::{Error, Result};

pub(super) struct RateLimit {
    per_minute: u32,
    limiter: Option<DefaultKeyedRateLimiter<i64>>,
}

impl RateLimit {
    pub fn new(per_minute: u32) -> Self {
        Self { per_minute, limiter: NonZeroU32::new(per_minute).map(Quota::per_minute).map(RateLimiter::keyed) }
    }

    /// Counts the request, whatever becomes of it later.
    pub fn check(&self, user: &User) -> Result<()> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        limiter.check_key(&user.id).map_err(|refusal| Error::Throttled {
            reason: match self.per_minute {
                1 => "You may send one submission a minute.".into(),
                limit => format!("You may send {limit} submissions a minute."),
            },
            wait: refusal.wait_time_from(limiter.clock().now()),
        })
    }
}
