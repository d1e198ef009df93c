use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{Format, Workbook};

use super::*;

fn learners(file: impl AsRef<[u8]>) -> Vec<String> {
    let entries = read(file.as_ref()).unwrap().learners.into_iter();
    entries.map(|entry| [entry.name, entry.email, entry.student_id, entry.section].join("|")).collect()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    read(file.as_ref()).unwrap_err().to_string()
}

#[test]
fn each_platforms_layout_gives_the_same_learner() {
    for file in [
        "Student,ID,SIS User ID,SIS Login ID,Section,Email (12)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n\
         \"One, Learner\",55,007,l1@example.edu,A,3\n\"Student, Test\",56,,0a1b,A,\n",
        "Student Name,Student ID,Student SIS ID,Email,Section Name\nLearner One,55,007,l1@example.edu,A",
        "\"First name\",\"Last name\",\"ID number\",Institution,\"Email address\",Groups\nLearner,One,007,,l1@example.edu,A",
        "Timestamp,Email Address,Full name (as on your card),Student #,Section\n1/2/2027 9:00,L1@Example.edu,Learner  One,'007,A",
        "sep=;\nName;First name;Student No.;E-Mail;Group\nOne;Learner;=\"007\";Learner <l1@example.edu>;A",
        "Section,SIS Login ID,SIS User ID,ID,Student,Week 1 (7)\n,,,,Points Possible,10\n,,,,Pontos possíveis,10\n\
         A,l1@example.edu,007,55,\"One, Learner\",",
        "End-of-Line Indicator,Group,Email,First Name,Last Name,OrgDefinedId\n#,A,l1@example.edu,Learner,One,#007",
        "Students\n\nName,Surname,ID,Mail,Group\nLearner,One,007,l1@example.edu,A\nTotal,,7,,1",
    ] {
        assert_eq!(learners(file), ["Learner One|l1@example.edu|007|A"], "{file}");
    }
}

#[test]
fn a_lone_column_of_names_is_turned_round_but_not_split() {
    let file = "Name\nOne, Learner\nLearner Two, Jr.\nThree, Learner, III\n学生四\nدانش\u{200c}آموز";
    let names = ["Learner One", "Learner Two, Jr.", "Learner Three, III", "学生四", "دانش\u{200c}آموز"];
    assert_eq!(learners(file), names.map(|name| format!("{name}|||")));
    assert_eq!(learners(format!("Students\n{file}")), learners(file));
}

#[test]
fn one_name_is_enough_to_tell_a_legacy_encoding() {
    let western = ["João", "Anaïs", "Ñu", "Læ", "Conceição O’Um"].map(|name| (encoding_rs::WINDOWS_1252, name));
    for (encoding, name) in western.into_iter().chain([(encoding_rs::WINDOWS_1251, "Первый Ученик")]) {
        assert_eq!(learners(encoding.encode(&format!("Name,Student ID\n{name},1.0")).0), [format!("{name}||1|")]);
    }
}

#[test]
fn an_identifier_loses_its_marks_however_they_are_typed() {
    for (open, close) in [("’", ""), ("＇", ""), ("' '", ""), ("“", "”"), ("'=\"", "\"")] {
        let file = format!("Name,Email,ID\nLearner,{open}l1@example.edu{close},{open}007{close}");
        assert_eq!(learners(&file), ["Learner|l1@example.edu|007|"], "{file}");
    }
    assert_eq!(learners("Name,Email,ID\nOne,－,’\nTwo,Ｎ／Ａ,'-"), ["One|||", "Two|||"]);
    assert_eq!(learners("End-of-Line Indicator,Name,OrgDefinedId\n#,One,#007\n# a remark,Two,"), ["One||007|"]);
}

#[test]
fn only_a_bare_id_that_counts_the_rows_is_left_unread() {
    let ids = |heading: &str, ids: [&str; 3]| {
        let rows = ["One", "Two", "Three"].iter().zip(ids).map(|(name, id)| format!("{name},{id}\n"));
        let roster = read(format!("Name,{heading}\n{}", rows.collect::<String>()).as_bytes()).unwrap();
        roster.learners.into_iter().map(|entry| entry.student_id).collect::<String>()
    };
    for counted in [["1", "2", "3"], ["3", "1", "5"], ["0", "1", "2"], ["1.0", "2.0", "3.0"], ["31", "32", "33"]] {
        assert_eq!(ids("ID", counted), "", "{counted:?}");
    }
    assert_eq!(ids("ID", ["01", "02", "03"]), "010203");
    assert_eq!(ids("ID", ["101", "205", "317"]), "101205317");
    assert_eq!(ids("ID", ["1001", "1002", "1003"]), "100110021003");
    assert_eq!(ids("Student ID", ["1", "2", "3"]), "123");
}

#[test]
fn columns_are_asked_about_only_if_they_may_say_who_a_row_is() {
    for (file, question) in [
        ("Name,Email,Score,Born\nLearner One,l1@example.edu,100,2001-02-03", None),
        ("Name,Notes\nLearner One,sits in front", None),
        ("Name,Correo\nLearner One,l1@example.edu", Some("Column 2 (“Correo”) may hold emails.")),
        ("Name,Matrikel\nLearner One,00123", Some("Column 2 (“Matrikel”) may hold student IDs.")),
        ("Name;Vorname\nOne;Learner", Some("Column 2 (“Vorname”) may hold first names.")),
        (
            "Students\nNombre,Curso,Aula\nLearner One,A,B",
            Some("Line 2 is taken for the header, and has no heading known for the name."),
        ),
        (
            "Name,Email,Email\nLearner One,l1@example.edu,parent@example.org",
            Some("Column 3 (“Email”) may hold the email, and so may column 2."),
        ),
    ] {
        let sheet = Sheet::open(file.as_bytes()).unwrap();
        assert_eq!(Guesses::about(&sheet).questions, Vec::from_iter(question), "{file}");
    }
}

#[test]
fn a_guessed_encoding_is_named() {
    assert!(read(b"Name\nJo\xe3o").unwrap().notes[1].contains("windows-1252"));
    assert_eq!(read("Name\nJoão".as_bytes()).unwrap().notes.len(), 1);
}

#[test]
fn a_skipped_row_has_its_line_and_its_reason() {
    let rows = [
        ("Again,l2@example.edu,1,", "same student ID as line 3"),
        ("Again,L1@example.edu,2,", "same email as line 3"),
        ("Learner One,,,", "Another row has this name"),
        (",l3@example.edu,3,", "no name"),
        ("Learner Four,l4 at example.edu,4,", "not one address"),
        ("Learner Five,,1.23457E+11,", "rounded"),
        ("Learner Five,,#REF!,", "lost"),
        ("Six, Learner,l6@example.edu,6,Student", "more cells"),
        ("Name,Email,Student ID,Role", "repeats the header"),
        ("Instructor One,i1@example.edu,,Teacher", "role"),
        ("Exported on 2027-01-02", "remark"),
    ];
    let body = rows.map(|(row, _)| row).join("\r\n\r\n");
    let roster =
        read(format!("Name,Email,Student ID,Role\r\n\r\n\"Learner\r\nOne\",l1@example.edu,1,\r\n{body}").as_bytes())
            .unwrap();
    assert_eq!((roster.learners.len(), roster.skipped.len()), (1, rows.len()));
    for (index, (skipped, (_, reason))) in roster.skipped.iter().zip(rows).enumerate() {
        assert!(skipped.line == 5 + 2 * index && skipped.reason.contains(reason), "{skipped:?}");
    }
}

#[test]
fn a_file_that_is_no_roster_is_refused_with_the_cause() {
    assert!(refusal("").contains("empty"));
    assert!(refusal("Learner One,l1@example.edu").contains("No header"));
    assert!(refusal("Name,ID\n\"One,1\nTwo,2\n").contains("Line 2 opens a quotation mark"));
    assert!(refusal(b"\xd0\xcf\x11\xe0").contains("old xls"));
    assert!(refusal(b"PK\x03\x04 cut short").contains("cannot be read as a workbook"));
}

#[test]
fn the_limits_are_exact() {
    let file = |rows| format!("Name\n{}", "1\n".repeat(rows));
    assert_eq!(read(file(MAX_ROWS).as_bytes()).unwrap().skipped.len(), MAX_ROWS);
    assert!(refusal(file(MAX_ROWS + 1)).contains("20,000 rows"));
    assert!(refusal(vec![b' '; MAX_BYTES + 1]).contains("5 MiB"));
}

#[test]
fn a_workbook_keeps_leading_zeros_and_takes_a_far_away_cell_in_its_stride() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Students").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["Name", "Student ID"]).unwrap();
    sheet.write_column(3, 1, ["One, Learner", "Learner Two", "Learner Three", "Learner Four"]).unwrap();
    sheet.write_with_format(3, 2, 7, &Format::new().set_num_format("00000")).unwrap();
    sheet.write(4, 2, "008").unwrap().write(5, 2, 123_456_789_012.0).unwrap().write(6, 2, 1.234e17).unwrap();
    sheet.write(1_048_575, 16_383, "stray").unwrap();
    let file = workbook.save_to_buffer().unwrap();
    assert_eq!(learners(&file), ["Learner One||00007|", "Learner Two||008|", "Learner Three||123456789012|"]);
    let roster = read(&file).unwrap();
    assert_eq!(roster.skipped.iter().map(|row| row.line).collect::<Vec<_>>(), [7, 1_048_576]);
    assert!(roster.notes[1].contains("only “Sheet2”"));
}

#[test]
fn a_workbook_that_unpacks_hugely_is_refused() {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    archive.start_file("part-0", zip::write::SimpleFileOptions::default()).unwrap();
    io::copy(&mut io::repeat(b' ').take(1 << 20), &mut archive).unwrap();
    let mut part = zip::ZipArchive::new(archive.finish().unwrap()).unwrap();
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for index in 0..65 {
        archive.raw_copy_file_rename(part.by_index(0).unwrap(), format!("part-{index}")).unwrap();
    }
    assert!(refusal(archive.finish().unwrap().into_inner()).contains("64 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_roster_reads_the_same_however_it_is_saved(
        names in prop::collection::vec(("Élève|Schüler|Niño", "Müller-[a-z]{3}|D'Été|Français"), 1..6),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        separator in prop::sample::select(vec![",", ";", "\t"]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        title in prop::sample::select(vec!["", "Algorithms, spring; all sections\n\n"]),
        capitals: bool,
        encoding in 0..5,
    ) {
        let header = ["Name", "Email", "Student ID", "Section"];
        let mut rows = vec![header.map(|cell| if capitals { cell.to_uppercase() } else { cell.into() })];
        let mut expected = Vec::new();
        for (index, (first, last)) in names.iter().enumerate() {
            rows.push([format!("\"{last}, {first}\""), format!("l{index}@example.edu"), format!("00{index}"), "A".into()]);
            expected.push(format!("{first} {last}|l{index}@example.edu|00{index}|A"));
        }
        let line = |row: &[String; 4]| order.iter().map(|&at: &usize| &*row[at]).collect::<Vec<_>>().join(separator);
        let text = title.to_owned() + &rows.iter().map(line).collect::<Vec<_>>().join(line_end);
        let marked = format!("\u{feff}{text}");
        let file = match encoding {
            0 => text.into_bytes(),
            1 => marked.into_bytes(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        };
        prop_assert_eq!(learners(file), expected);
    }
}
