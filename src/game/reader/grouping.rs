//! Tells a separator between values from one inside a number: `1,2,4` from `1,200`, `1 200` and `1,5`.
//!
//! Numbers joined by one mark and nothing else form a run. A run is doubtful when it could be a single number.
//! One run that could not be, such as `1,2,4`, shows that the mark separates values, and clears the others.

use std::ops::Range;

use super::error::Cause;
use super::token::{Kind, Number};

/// 10^18 has seven groups of digits, so a longer run is no single value.
pub const MAX_GROUPS: usize = 7;

/// What stands between two values.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    first: Option<Kind>,
    tokens: usize,
    has_comma: bool,
    has_more_than_spaces: bool,
}

impl Gap {
    pub fn push(&mut self, kind: Kind) {
        self.first.get_or_insert(kind);
        self.tokens += 1;
        self.has_comma |= kind == Kind::Comma;
        self.has_more_than_spaces |= !matches!(kind, Kind::Space | Kind::FixedSpace);
    }

    fn is_only(self, mark: Kind) -> bool {
        self.tokens == 1 && self.first == Some(mark)
    }
}

struct Run {
    span: Range<usize>,
    parts: usize,
    head: Number,
    last_digits: usize,
    /// The parts after the first are unsigned and have three digits.
    in_threes: bool,
    /// The parts between the first and the last have two digits, as in the Indian 1,23,456.
    in_twos: bool,
    has_inner_sign: bool,
}

/// Follows the runs of one mark through a row.
#[derive(Default)]
pub struct Grouping {
    mark: Kind,
    run: Option<Run>,
    separates_values: bool,
    /// Some values are parted by another separator, which frees the mark to mean something else.
    has_rival: bool,
    runs: usize,
    /// The first run with a group such as `000`, which nobody writes as a value.
    padded: Option<Range<usize>>,
    thousands: Option<Range<usize>>,
    /// The first run that is doubtful only beside a rival separator.
    weak: Option<(Cause, Range<usize>)>,
}

impl Grouping {
    pub fn new(mark: Kind) -> Self {
        Self { mark, ..Self::default() }
    }

    pub fn push(&mut self, gap: Gap, number: Number, span: Range<usize>) {
        if let Some(run) = self.run.as_mut().filter(|_| gap.is_only(self.mark)) {
            run.in_twos &= run.parts == 1 || run.last_digits == 2;
            run.in_threes &= number.digits == 3 && !number.signed;
            run.has_inner_sign |= number.signed;
            (run.span.end, run.parts, run.last_digits) = (span.end, run.parts + 1, number.digits);
            if number.zero_padded && number.digits == 3 && !number.signed && !run.head.zero_padded {
                self.padded.get_or_insert(run.span.clone());
            }
            return;
        }
        if self.run.is_some() {
            self.has_rival |= match self.mark {
                Kind::Comma => !gap.has_comma,
                Kind::Space => gap.has_more_than_spaces,
                _ => true,
            };
        }
        self.end_run();
        self.run = Some(Run {
            span,
            parts: 1,
            head: number,
            last_digits: number.digits,
            in_threes: true,
            in_twos: true,
            has_inner_sign: false,
        });
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        self.runs += 1;
        if run.parts == 1 {
            return;
        }
        let could_be_grouped = run.head.digits <= 3 && run.head.value != 0 && !run.head.zero_padded;
        let is_comma_number = self.mark == Kind::Comma && !run.has_inner_sign;
        if could_be_grouped && run.in_threes && run.parts <= MAX_GROUPS {
            self.thousands.get_or_insert(run.span);
        } else if is_comma_number && run.parts == 2 {
            self.weak.get_or_insert((Cause::DecimalComma, run.span));
        } else if is_comma_number && could_be_grouped && run.in_twos && run.last_digits == 3 {
            self.weak.get_or_insert((Cause::Thousands, run.span));
        } else {
            self.separates_values = true;
        }
    }

    /// The run that makes the row ambiguous, if there is one.
    pub fn doubt(mut self, in_brackets: bool) -> Option<(Cause, Range<usize>)> {
        self.end_run();
        if self.padded.is_some() || self.separates_values {
            return self.padded.map(|span| (Cause::Thousands, span));
        }
        // Brackets around a single run say that it is a list.
        let comma_may_group = self.mark == Kind::Comma && !(in_brackets && self.runs == 1);
        let thousands = self.thousands.filter(|_| self.has_rival || comma_may_group);
        thousands.map(|span| (Cause::Thousands, span)).or(self.weak.filter(|_| self.has_rival))
    }
}
