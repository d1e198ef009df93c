//! Which row is the header, and which of its headings are known.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use super::layout::{Field, Layout};
use super::row::Row;
use crate::course::member::is_email;

/// How many rows are searched for the header, not counting empty ones.
pub const HEADER_WITHIN: usize = 50;
const LONGEST_HEADING: usize = 100;

/// Each field's plain English headings and those of the platforms, folded. Where a file has several of them, the
/// earliest here wins. Add none for another language or system: the instructor is asked about those, once.
const HEADINGS: [(Field, &str); 8] = [
    (
        Field::Name,
        "fullname studentname studentfullname learnername name names student students learner displayname sortablename \
         participant lastfirst lastnamefirstname namelastfirst firstnamelastname firstnamesurname",
    ),
    (Field::FirstName, "firstname firstnames studentfirstname givenname givennames forename forenames first fname"),
    (Field::LastName, "lastname studentlastname surname familyname last lname"),
    (
        Field::Email,
        "email emailaddress studentemail studentemailaddress schoolemail universityemail primaryemail emailid mail",
    ),
    (Field::Login, "sisloginid loginid login username"),
    (
        Field::StudentId,
        "sisuserid studentsisid sisid orgdefinedid studentid studentidnumber studentnumber studentno idnumber idno sid \
         universityid matriculationnumber registrationnumber rollnumber rollno id",
    ),
    (
        Field::Section,
        "section sections sectionname coursesection classsection labsection sectionnumber group groups groupname tutorial",
    ),
    (Field::Role, "role roles"),
];

pub struct Header {
    /// Among the rows that are not empty.
    pub index: usize,
    /// What the known headings say.
    pub layout: Layout,
    /// Each column whose heading is short enough to be one, with that heading folded.
    folded: Vec<(usize, String)>,
}

impl Header {
    /// The first of the rows that name the most fields, or else the first that is as wide as the table.
    pub fn find(rows: &[Row]) -> Option<Self> {
        let top = &rows[..rows.len().min(HEADER_WITHIN)];
        let width = usual_width(top);
        let has_no_email = |index: &usize| !top[*index].cells.iter().any(|(_, cell)| is_email(cell));
        let is_words = |index: &usize| !top[*index].cells.iter().any(|(_, cell)| is_digits(cell));
        let is_wide = |index: &usize| top[*index].cells.len() >= width;
        let candidates = (0..top.len()).filter(has_no_email).map(|index| Self::of(index, &top[index]));
        let best =
            candidates.max_by_key(|it| (it.known(), it.layout.names_people(), is_wide(&it.index), Reverse(it.index)));
        let best = best.filter(|best| best.known() > 0);
        // One known word proves little: a title may say “Students”, and so may a learner's role.
        if best.as_ref().is_some_and(|best| best.known() > 1 || is_wide(&best.index) && is_words(&best.index)) {
            return best;
        }
        let first_wide = (0..top.len()).find(is_wide).filter(|index| index + 1 < rows.len());
        first_wide.filter(has_no_email).filter(is_words).map(|index| Self::of(index, &top[index])).or(best)
    }

    fn of(index: usize, row: &Row) -> Self {
        let short = row.cells.iter().filter(|(_, cell)| cell.len() <= LONGEST_HEADING);
        let folded = short.map(|(column, cell)| (*column, fold(cell))).collect();
        let mut header = Self { index, layout: Layout::default(), folded };
        for (field, headings) in HEADINGS {
            if let Some(column) = headings.split(' ').find_map(|heading| header.column_of(heading)) {
                header.layout.set(field, column);
            }
        }
        header
    }

    fn known(&self) -> usize {
        self.layout.iter().count()
    }

    /// Higher for the likelier reading of a file: by one separator or another, or of one sheet or another.
    pub fn rank(&self) -> [usize; 4] {
        let width = self.folded.len();
        // Two cells may be one name cut at its comma.
        if self.known() > 1 { [self.known(), 0, 0, 0] } else { [0, width.max(2), self.known(), width] }
    }

    pub fn column_of(&self, folded: &str) -> Option<usize> {
        self.folded.iter().find(|(_, heading)| heading == folded).map(|(column, _)| *column)
    }

    pub fn folded(&self, column: usize) -> &str {
        self.folded.iter().find(|(at, _)| *at == column).map_or("", |(_, heading)| heading)
    }

    pub fn is_known(&self, column: usize) -> bool {
        is_known(self.folded(column))
    }

    /// Canvas's own number for a user is `ID` in its gradebook, and `Student ID` in its roster report.
    pub fn recognise_platform(&mut self, body: &[Row]) {
        let has = |heading| self.column_of(heading).is_some();
        let is_gradebook = has("sisuserid") || has("sisloginid") || body.iter().take(3).any(is_points_possible);
        let own_number = if has("studentsisid") { "studentid" } else { "id" };
        let canvas_id = self.column_of(own_number).filter(|_| is_gradebook || has("studentsisid"));
        if let Some(column) = canvas_id {
            self.layout.set(Field::CanvasId, column);
        }
        if let Some(column) = self.column_of("emailaddress").filter(|_| starts_as_moodle_does(&self.layout)) {
            self.layout.set(Field::MoodleEmail, column);
        }
    }
}

pub fn starts_as_moodle_does(layout: &Layout) -> bool {
    layout.column(Field::FirstName) == Some(0) && layout.column(Field::LastName) == Some(1)
}

pub fn is_points_possible(row: &Row) -> bool {
    row.cells.iter().any(|(_, cell)| cell.eq_ignore_ascii_case("points possible"))
}

/// Under a title such as “Students”, the header of a lone column of names.
pub fn is_name_heading(row: &Row) -> bool {
    matches!(&row.cells[..], [(_, cell)] if fold(cell).ends_with("name") && is_known(&fold(cell)))
}

fn is_known(folded: &str) -> bool {
    HEADINGS.iter().flat_map(|(_, headings)| headings.split(' ')).any(|heading| heading == folded)
}

fn is_digits(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// The most common number of filled cells, and the larger of two that are as common.
fn usual_width(rows: &[Row]) -> usize {
    let widths = || rows.iter().map(|row| row.cells.len());
    widths().max_by_key(|&width| (widths().filter(|&other| other == width).count(), width)).unwrap_or_default()
}

/// Lower-case letters and digits only, without accents or a remark in brackets. `#` reads as “number”.
fn fold(heading: &str) -> String {
    let (words, remark) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    // Canvas ends each assignment's heading with its number, and an assignment may be called “Section”.
    if remark.starts_with(|symbol: char| symbol.is_ascii_digit()) {
        return String::new();
    }
    let words = words.trim_start_matches('#').replace('#', "number");
    words.nfkd().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).nfc().collect()
}
