//! Suspect lines quoted from the learner's source, and the edit as before and after.

use super::site::{SourceLine, around, shared_indent, spaced};
use super::visible;
use crate::judge::{EditedLine, Report, Suspect};
use crate::text::normalize;

pub struct SuspectSite<'a> {
    pub suspect: &'a Suspect,
    /// Such as `lines 3 and 7`.
    pub place: String,
    /// One for each run of lines with no gap in it.
    pub excerpts: Vec<Vec<SourceLine>>,
    /// Empty unless the reader may see the edit.
    pub changes: Vec<Change>,
}

pub struct Change {
    pub line: u32,
    pub before: String,
    /// Empty where the line is taken out.
    pub after: Vec<String>,
}

impl<'a> SuspectSite<'a> {
    /// What the mark shows, and what it does not.
    pub const MEANING: &'static str = "The judge tried small edits on a copy of this program, and one there made it pass every test. \
         There may be other ways to mend it.";

    pub fn of(report: &'a Report, source: &str) -> Option<Self> {
        let suspect = report.suspect.as_ref()?;
        let numbers: Vec<_> = suspect.lines.iter().map(u32::to_string).collect();
        let place = match numbers.split_last()? {
            (only, []) => format!("line {only}"),
            (last, others) => format!("lines {} and {last}", others.join(", ")),
        };
        let lines: Vec<_> = suspect.lines.iter().map(|&line| line as usize).collect();
        let quoted = around(source, &lines);
        let excerpts = quoted.chunk_by(|above, below| above.number + 1 == below.number).map(<[_]>::to_vec).collect();
        let source = normalize(source);
        let changes = suspect.edit.iter().flatten().map(|edited| Change::of(edited, &source)).collect();
        Some(Self { suspect, place, excerpts, changes })
    }
}

impl Change {
    /// Never clipped, since the edit may be at a line's end. Both sides lose the same indentation, which may be the edit.
    fn of(edited: &EditedLine, source: &str) -> Self {
        let before = spaced((1..).zip(source.lines()).find(|&(line, _)| line == edited.line).map_or("", |(_, it)| it));
        let after: Vec<_> = edited.text.lines().map(spaced).filter(|line| !line.is_empty()).collect();
        let indent = shared_indent(after.iter().chain([&before]));
        let shown = |line: &String| visible(line.get(indent..).unwrap_or_default());
        Self { line: edited.line, before: shown(&before), after: after.iter().map(shown).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(edit: &[(u32, &str)]) -> Report {
        let lines = edit.iter().map(|&(line, _)| line).collect();
        let edit = Some(edit.iter().map(|&(line, text)| EditedLine { line, text: text.into() }).collect());
        Report { suspect: Some(Suspect { lines, hint: String::new(), edit, borrowed: false }), ..Report::default() }
    }

    #[test]
    fn lines_that_are_near_share_an_excerpt() {
        let report = report(&[(1, ""), (4, ""), (12, "")]);
        let site = SuspectSite::of(&report, &"x\r\n".repeat(13)).unwrap();
        let numbers = |excerpt: &Vec<SourceLine>| excerpt.iter().map(|line| line.number).collect::<Vec<_>>();
        assert_eq!(site.place, "lines 1, 4 and 12");
        assert_eq!(Vec::from_iter(site.excerpts.iter().map(numbers)), [vec![1, 2, 3, 4, 5, 6], vec![10, 11, 12, 13]]);
    }

    #[test]
    fn an_edit_may_move_a_line_add_one_or_take_one_out() {
        let report = report(&[(2, "\treturn a"), (3, "\tb = 0\n\tc()"), (4, " ")]);
        let site = SuspectSite::of(&report, "\u{feff}f\r\t\treturn a\r\tc()\r\td()").unwrap();
        let changes = site.changes.iter().map(|change| format!("{} > {}", change.before, change.after.join("|")));
        assert_eq!(Vec::from_iter(changes), ["    return a > return a", "c() > b = 0|c()", "d() > "]);
    }
}
