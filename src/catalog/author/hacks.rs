//! Rows that broke accepted programs in a contest join its game's tests.

use std::collections::HashSet;

use super::{Placing, names, placing};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::problem::{Test, TestData};

impl Catalog {
    /// Adds those that are no tests yet, in one version, and says how many that is. The limits on typed tests do not
    /// hold here: a row that was left out would leave a wrong program accepted.
    pub async fn add_hack_rows(&self, id: i64, rows: Vec<Vec<i64>>) -> Result<usize> {
        let mut added = 0;
        let edit = self.change(id, |problem| {
            let spec = &mut problem.spec;
            let mut present: HashSet<_> = spec.tests.iter().flat_map(Test::rows).cloned().collect();
            let placing = Placing { explanation: "From a hack.".into(), ..Placing::default() };
            for row in rows.into_iter().filter(|row| present.insert(row.clone())) {
                let test = placing.test(spec, &names::numbered(spec, "hack", false), TestData::Rows(vec![row]))?;
                placing::append(spec, test);
                added += 1;
            }
            Ok(())
        });
        edit.await?;
        Ok(added)
    }
}
