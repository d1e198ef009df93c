//! The linear Stone Game solver beside the two quadratic ones.

use crate::measure::{Report, solve_command, time_in_turns};
use crate::rows::Shape;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let file = Shape::Signed.file(10_000)?;
    let [linear, table, one_row] = time_in_turns(["linear", "table", "one-row"].map(|solver| {
        let mut command = solve_command("stone-game-margin", file.path());
        command.args(["--solver", solver]);
        command
    }))?;
    anyhow::ensure!(linear.output == table.output && linear.output == one_row.output, "the solvers disagree");
    report.compare("10,000 values: table / linear", &table, &linear);
    report.compare("10,000 values: one row / linear", &one_row, &linear);
    Ok(())
}
