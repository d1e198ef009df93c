//! Cases that broke accepted programs in a contest join the tests.

use super::{Placing, names, placing};
use crate::catalog::Editor;
use crate::error::Result;
use crate::problem::{Problem, TestData};

impl Editor {
    /// Adds those that are no tests yet, in one version, and says how many that is. The limits on typed tests do not
    /// hold here: a case that was left out would leave a wrong program accepted.
    pub async fn add_hack_tests(&self, tests: Vec<TestData>) -> Result<usize> {
        let add = self.change(|Problem { spec, .. }| {
            let count_before = spec.tests.len();
            let placing = Placing { explanation: "From a hack.".into(), ..Placing::default() };
            for data in tests {
                if !spec.tests.iter().any(|test| test.holds(&data)) {
                    let test = placing.test(spec, &names::numbered(spec, "hack", false), data)?;
                    placing::append(spec, test);
                }
            }
            Ok(spec.tests.len() - count_before)
        });
        add.await
    }
}
