//! The catalogue. Where two entries behave alike on a problem, the earlier one stands for both.

use super::{Misconception, Prediction, Proof, Solver, recurrence, strategy, variants};
use crate::game::solver::margin;
use crate::game::{Ends, Rules, Winner, sum};

pub static ALL: &[Misconception] = &[
    Misconception {
        id: "greedy",
        name: "Greedy",
        explanation: "Each player grabs the most on offer right now. But a move also decides what the opponent can \
                      reach next, so taking less now can earn more in the end.",
        hint: "Try a row where the most tempting move uncovers something even better for the opponent.",
        proof: Proof::HoldsBeyond,
        applies: any_game,
        solver: Solver::Strategy(strategy::greedy),
        variants: variants::greedy,
    },
    Misconception {
        id: "always-true",
        name: "Always true",
        explanation: "This assumes that the first player always wins. Moving first is not always an advantage: on some \
                      rows every opening leads to a tie or a loss.",
        hint: "Is there a row where you would rather not move first?",
        proof: Proof::IgnoresInput,
        applies: any_game,
        solver: Solver::Reasoning(|_, _| Some(Prediction::of_winner(Winner::First))),
        variants: variants::none,
    },
    Misconception {
        id: "always-false",
        name: "Always false",
        explanation: "This assumes that the second player can always answer with something better. On many rows the \
                      first player takes a lead that no reply makes up.",
        hint: "A good suite has both results. Does yours have a row where moving first pays?",
        proof: Proof::IgnoresInput,
        applies: any_game,
        solver: Solver::Reasoning(|_, _| Some(Prediction::of_winner(Winner::Second))),
        variants: variants::none,
    },
    Misconception {
        id: "tie-as-win",
        name: "A tie counted as a win",
        explanation: "The margin is right, but equal totals are counted as a win. The first player wins only when the \
                      margin is above zero.",
        hint: "Look at the boundary between winning and losing. What lies exactly on it?",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| {
            let margin = margin(rules, row);
            Some(Prediction { winner: if margin >= 0 { Winner::First } else { Winner::Second }, margin: Some(margin) })
        }),
        variants: variants::none,
    },
    Misconception {
        id: "parity-sums",
        name: "Parity sums",
        explanation: "This gives the first player the better of two sets: the values at odd positions or those at even \
                      positions. The first player cannot always claim such a set, and can sometimes do better by \
                      switching between them.",
        hint: "Can the first player always choose between the odd and the even positions? Think about the length.",
        proof: Proof::HoldsBeyond,
        applies: |rules| rules.ends() == Ends::Both,
        solver: Solver::Reasoning(|_, row| {
            let signed = row.iter().zip([1, -1].into_iter().cycle()).map(|(&value, sign)| i128::from(value) * sign);
            Some(Prediction::of_margin(signed.sum::<i128>().abs()))
        }),
        variants: variants::none,
    },
    Misconception {
        id: "take-most",
        name: "Always taking the most",
        explanation: "This is the result if each player takes as many values from the left as the rules allow, and no \
                      other move ever counts. A smaller move can leave the opponent with a worse choice.",
        hint: "Try a row where the longest move picks up something that you would rather leave.",
        proof: Proof::WeighsNothing,
        applies: has_choice_of_count,
        solver: Solver::Strategy(strategy::longest_from_left),
        variants: variants::none,
    },
    Misconception {
        id: "take-in-turn",
        name: "One at a time from the left",
        explanation: "This is the result if the values are handed out in turn from the left, and no other move ever \
                      counts. At every turn a player weighs all the moves that the rules allow.",
        hint: "Try a row where taking just the leftmost value is a poor opening.",
        proof: Proof::WeighsNothing,
        applies: any_game,
        solver: Solver::Strategy(|rules, row| rules.moves(row.len()).next()),
        variants: variants::none,
    },
    Misconception {
        id: "short-sighted",
        name: "Looking one reply ahead",
        explanation: "Each move is weighed against the opponent's next grab, and no further. That is a good start, but \
                      the cost of a move can show many turns later, so the whole rest of the row counts.",
        hint: "Try a longer row, where the value that decides the game is out of reach for the first two moves.",
        proof: Proof::HoldsBeyond,
        applies: any_game,
        solver: Solver::Strategy(strategy::one_reply_ahead),
        variants: variants::one_reply_ahead,
    },
    Misconception {
        id: "helpful-opponent",
        name: "A helpful opponent",
        explanation: "This finds the best that could happen to the first player, as if the opponent were helping. The \
                      opponent plays to win too, so expect the reply that is worst for you.",
        hint: "Try a row where the first player does well only if the opponent blunders.",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| recurrence::helpful_opponent(rules, row).map(Prediction::of_margin)),
        variants: variants::none,
    },
    Misconception {
        id: "greedy-opponent",
        name: "A greedy opponent",
        explanation: "The first player plans ahead, but expects the opponent to grab the most on offer. The opponent \
                      plans ahead just as well, and will not take the bait.",
        hint: "Try a row where the second player does best by turning down the most tempting move.",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| {
            recurrence::greedy_opponent(rules, row, strategy::Ties::USUAL).map(Prediction::of_margin)
        }),
        variants: variants::greedy_opponent,
    },
    Misconception {
        id: "last-move-wins",
        name: "The last move wins",
        explanation: "This works out who can make the last move, which depends only on the length of the row. Here the \
                      totals decide the game, so the values matter.",
        hint: "Find two rows of the same length with different winners.",
        proof: Proof::HoldsBeyond,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| {
            let first_moves_last = recurrence::mover_can_move_last(rules, row.len());
            Some(Prediction::of_winner(if first_moves_last { Winner::First } else { Winner::Second }))
        }),
        variants: variants::none,
    },
    Misconception {
        id: "short-row",
        name: "The short-row shortcut",
        explanation: "A row of one or two values is called a win without a look at them. Even so short a row can end \
                      in a tie or a loss, and the recurrence handles it with no special case.",
        hint: "Does the first player win every one of the very shortest rows?",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Bug(|rules, row| {
            Some(Prediction::of_winner(if row.len() <= 2 { Winner::First } else { Winner::of(margin(rules, row)) }))
        }),
        variants: variants::none,
    },
    Misconception {
        id: "take-the-rest",
        name: "Taking all that is left",
        explanation: "As soon as one move can take all that is left, this makes that move. When values can be negative, \
                      it may be better to leave some to the opponent.",
        hint: "Try a row that ends in something nobody wants.",
        proof: Proof::Results,
        applies: has_choice_of_count,
        solver: Solver::Reasoning(|rules, row| recurrence::taking_the_rest(rules, row).map(Prediction::of_margin)),
        variants: variants::none,
    },
    Misconception {
        id: "own-total",
        name: "Own total instead of the margin",
        explanation: "The play is right, but this is the first player's total. The margin is that total minus the \
                      second player's.",
        hint: "Try a row where the second player scores something too.",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| {
            let margin = margin(rules, row);
            Some(Prediction { winner: Winner::of(margin), margin: Some((sum(row) + margin) / 2) })
        }),
        variants: variants::none,
    },
    Misconception {
        id: "unsigned-margin",
        name: "A margin without its sign",
        explanation: "The size of the gap is right, but its sign is lost. The margin is the first player's total minus \
                      the second's, so it is negative when the first player loses.",
        hint: "What does the margin look like when the second player comes out ahead?",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Reasoning(|rules, row| {
            let margin = margin(rules, row);
            Some(Prediction { winner: Winner::of(margin), margin: Some(margin.abs()) })
        }),
        variants: variants::none,
    },
    Misconception {
        id: "never-negative",
        name: "Best so far starts at zero",
        explanation: "The search for the best move starts from zero, as if a player could walk away from a bad \
                      position. A player must move, so the best margin on offer can be negative.",
        hint: "Try a row where, at some point, every move is bad for the player who must make it.",
        proof: Proof::Results,
        applies: any_game,
        solver: Solver::Bug(|rules, row| recurrence::never_negative(rules, row).map(Prediction::of_margin)),
        variants: variants::never_negative,
    },
    Misconception {
        id: "overflow",
        name: "32-bit sums",
        explanation: "Each value fits in 32 bits, but sums of them need not: past 2,147,483,647 they wrap around. Keep \
                      totals and margins in 64 bits.",
        hint: "Read the limits on the values again. How large can the margin get?",
        proof: Proof::Results,
        applies: any_game,
        // Overflow takes many forms. Only the result wraps here, so a margin that catches this one catches them all.
        solver: Solver::Bug(|rules, row| Some(Prediction::of_margin((margin(rules, row) as i32).into()))),
        variants: variants::none,
    },
];

fn any_game(_: &Rules) -> bool {
    true
}

fn has_choice_of_count(rules: &Rules) -> bool {
    rules.counts().len() > 1
}
