//! One recurrence's values at the cells of another, to tell whether a table was filled by it.

use super::input::Argument;
use super::machine::Limits;
use super::program::Recurrence;
use super::table::{Cell, Heading};

impl Recurrence {
    /// None unless it has a table of each one's name and types, and a value there.
    pub fn values_at(&self, arguments: &[Argument], cells: &[(&Heading, &Cell)], limits: Limits) -> Option<Vec<i128>> {
        let table_like = |heading: &Heading| {
            self.tables.iter().position(|table| {
                let kinds = table.indices.iter().map(|(_, kind)| kind);
                (&table.name, &table.holds) == (&heading.name, &heading.holds)
                    && kinds.eq(heading.indices.iter().map(|(_, kind)| kind))
            })
        };
        let places: Vec<_> =
            cells.iter().map(|(heading, cell)| Some((table_like(heading)?, cell))).collect::<Option<_>>()?;
        self.run(arguments, limits, |machine| {
            machine.answer().ok()?;
            let value = |(table, cell): &(usize, &&Cell)| {
                machine.enter(&cell.index);
                machine.case_of(*table).and_then(|value| machine.eval(value)).ok()
            };
            places.iter().map(value).collect()
        })
    }
}
