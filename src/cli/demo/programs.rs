//! Programs such as learners write.

use crate::judge::code::Code;
use crate::language::Language;

pub const LANGUAGE: Language = Language::Python;

pub fn code(source: &str) -> Code {
    Code { language: LANGUAGE, source: source.into() }
}

pub const ONE_ROW: &str = "def stoneGame(piles):
    gap = piles[:]
    for i in range(len(piles) - 2, -1, -1):
        for j in range(i + 1, len(piles)):
            gap[j] = max(piles[i] - gap[j], piles[j] - gap[j - 1])
    return gap[-1] > 0
";

pub const BY_LENGTH: &str = "def stoneGame(piles):
    margins = list(piles)
    for length in range(1, len(piles)):
        margins = [max(first - rest, last - front)
                   for first, last, front, rest in zip(piles, piles[length:], margins, margins[1:])]
    return margins[0] > 0
";

pub const BY_MERGING: &str = "def stoneGame(piles):
    stack = []
    for pile in piles:
        stack.append(pile)
        while len(stack) >= 3 and stack[-2] >= stack[-3] and stack[-2] >= stack[-1]:
            stack[-3:] = [stack[-3] - stack[-2] + stack[-1]]
    stack.sort(reverse=True)
    margin = sum(stack[0::2]) - sum(stack[1::2])
    return margin > 0
";

/// `BY_MERGING` under other names, for the similarity report to find.
pub const BY_MERGING_RENAMED: &str = "def stoneGame(piles):
    # Fold each peak into its neighbours.
    s = []
    for x in piles:
        s.append(x)
        while len(s)>=3 and s[-2]>=s[-3] and s[-2]>=s[-1]:
            s[-3:] = [s[-3]-s[-2]+s[-1]]

    s.sort(reverse=True)
    lead = sum(s[0::2])-sum(s[1::2])
    return lead>0
";

pub const ALWAYS_TRUE: &str = "def stoneGame(piles):
    return True
";

pub const GREEDY: &str = "def stoneGame(piles):
    left, right, sign, margin = 0, len(piles) - 1, 1, 0
    while left <= right:
        if piles[left] >= piles[right]:
            margin, left = margin + sign * piles[left], left + 1
        else:
            margin, right = margin + sign * piles[right], right - 1
        sign = -sign
    return margin > 0
";

pub const PAST_THE_END: &str = "def stoneGame(piles):
    return piles[0] > piles[len(piles)]
";

pub const COINS_BY_GAP: &str = "def margin(values):
    gap, later = values[-1], 0
    for i in range(len(values) - 2, -1, -1):
        gap, later = max(values[i] - gap, values[i] + values[i + 1] - later), gap
    return gap
";

pub const COINS_TWO_AT_A_TIME: &str = "def margin(values):
    return sum(value if i % 4 < 2 else -value for i, value in enumerate(values))
";
