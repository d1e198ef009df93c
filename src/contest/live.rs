//! Tells open pages when a contest changes.

use super::board::Boards;
use crate::db::Db;

pub struct Watchers {}

impl Watchers {
    pub fn new(_db: Db, _boards: Boards) -> Self {
        Self {}
    }
}
