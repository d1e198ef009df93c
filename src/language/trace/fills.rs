//! Loops that only fill an array with one value. One over `dp[505][505]` would use up every step of a trace, so the
//! runtimes record just its first passes.

use crate::language::syntax::{Kind, Node};

/// Keeps the work on a crafted source small.
const MAX_FILL_BYTES: usize = 200;
const FILLERS: [&str; 3] = ["fill", "fill_n", "memset"];

/// For a step on such a loop or inside one: a number for the outermost, and whether this is the statement that fills.
pub fn fill_of(node: Node) -> Option<(usize, bool)> {
    let outermost = node.ancestors().take_while(|it| only_fills(*it)).filter(|it| it.kind().is_loop()).last()?;
    Some((outermost.start(), node.kind() == Kind::Simple))
}

fn only_fills(node: Node) -> bool {
    match node.kind() {
        Kind::For | Kind::ForEach => node.child("body").is_some_and(only_fills),
        Kind::Block | Kind::Simple => node.parts().count() == 1 && node.parts().all(only_fills),
        Kind::Call => node.callee().is_some_and(|callee| FILLERS.contains(&callee.text())),
        Kind::Assign if node.text().len() <= MAX_FILL_BYTES => {
            node.operation().is_some_and(|[cell, operator, value]| {
                let varies = |part: Node| match part.kind() {
                    Kind::Name => cell.descendants().any(|it| it.text() == part.text()),
                    kind => matches!(kind, Kind::Call | Kind::Subscript | Kind::Assign | Kind::Increment),
                };
                cell.kind() == Kind::Subscript && operator.text() == "=" && !value.descendants().any(varies)
            })
        }
        _ => false,
    }
}
