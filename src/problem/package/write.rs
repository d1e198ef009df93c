use crate::error::{Error, Result};
use crate::problem::Problem;

pub fn write(_: &Problem, _: &crate::db::FileStore, _: &std::path::Path) -> Result<()> {
    Err(Error::invalid("not built yet"))
}

/// Puts back what `write` kept in the `EXTRAS` file.
pub fn restore(_: &mut Problem, _extras: &[u8], _: &crate::db::FileStore) -> Result<()> {
    Ok(())
}
