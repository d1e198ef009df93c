//! Oracles that need no sandbox, for the tests of the layers above.

use std::fmt::Debug;

use proptest::strategy::Strategy;

use super::Oracle;
pub use crate::game::misconception::testing::seeded;
use crate::game::misconception::testing::{any_task, builtin_task};
use crate::game::{Bounds, Task};

pub fn any_oracle() -> impl Strategy<Value = impl Oracle + Debug> {
    any_task()
}

/// Every value is 0, so no mistake changes a result.
pub fn with_nothing_to_catch() -> impl Oracle {
    Task { bounds: Bounds { max_len: 12, min_value: 0, max_value: 0 }, ..builtin_task("stone-game-margin") }
}
