use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TableReport {}

pub fn mark(_: &crate::game::Task, _row: &[i64], _cells: &[i64]) -> crate::error::Result<super::Report> {
    Err(crate::error::Error::invalid("not built yet"))
}
