//! `solve` on ten million values: against counting the file's words, and against itself on a tenth as many.

use std::process::Command;

use crate::measure::{Report, solve_command, time_in_turns};
use crate::rows::Shape;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    for shape in [Shape::Small, Shape::Signed, Shape::Rising] {
        let long = shape.file(10_000_000)?;
        let short = shape.file(1_000_000)?;
        let mut count_words = Command::new("wc");
        count_words.arg("-w").arg(long.path()).env("LC_ALL", "C");
        let [words, coins_long, coins_short, stones_long, stones_short] = time_in_turns([
            count_words,
            solve_command("coins-margin", long.path()),
            solve_command("coins-margin", short.path()),
            solve_command("stone-game-margin", long.path()),
            solve_command("stone-game-margin", short.path()),
        ])?;
        for (game, long, short) in [("coins", coins_long, coins_short), ("stones", stones_long, stones_short)] {
            let label = format!("{game}, values {}: 10 million", shape.name());
            report.at_most(&format!("{label} / wc -w"), &long, &words, 1.5);
            report.at_most(&format!("{label} / 1 million"), &long, &short, 12.0);
        }
    }
    Ok(())
}
