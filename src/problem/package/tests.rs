use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;
use crate::db::Staging;
use crate::problem::{Checker, CoarseVerdict, Combine, Passes, TestData};

type Files<'a> = [(&'a str, &'a str)];

const BASE: [(&str, &str); 4] = [
    ("problem.yaml", "name: Sum"),
    ("statement/problem.en.md", "Add them."),
    ("data/secret/1.in", "1 2\n"),
    ("data/secret/1.ans", "3\n"),
];
const SCORING: (&str, &str) = ("problem.yaml", "problem_format_version: 2025-09\nname: Sum\ntype: scoring");

/// Contents that start with `-> ` make a link, and `(none)` leaves the file out.
fn zipped(prefix: &str, changes: &Files) -> Vec<u8> {
    let files: BTreeMap<_, _> = BASE.iter().chain(changes).copied().collect();
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files.into_iter().filter(|(_, contents)| *contents != "(none)") {
        if let Some(target) = contents.strip_prefix("-> ") {
            archive.add_symlink(format!("{prefix}{path}"), target, options).unwrap();
        } else {
            archive.start_file(format!("{prefix}{path}"), options).unwrap();
            archive.write_all(contents.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

fn read_archive(bytes: &[u8]) -> Result<(Package, Staging)> {
    let folder = TempDir::new()?;
    let files = Staging::temporary();
    let path = folder.path().join("Sum Två.kpp");
    fs::write(&path, bytes)?;
    Ok((read(&path, &files)?, files))
}

fn package(changes: &Files) -> Package {
    read_archive(&zipped("", changes)).unwrap().0
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let Err(error @ (Error::Invalid(_) | Error::TooLarge(_))) = read_archive(bytes) else { panic!("took {cause}") };
    assert!(error.to_string().contains(cause), "{cause}: {error}");
}

#[test]
fn a_clean_package_has_no_warnings_and_a_time_limit_to_derive() {
    let Package { problem, time_limit, warnings, .. } = package(&[]);
    assert_eq!(warnings, [""; 0]);
    assert_eq!((problem.slug.as_str(), problem.description.title.as_str()), ("sum-tva", "Sum"));
    assert_eq!(
        time_limit,
        TimeRule {
            is_given: false,
            times_wrong_solutions: false,
            accepted_margin: 5.0,
            too_slow_margin: 2.0,
            resolution: 1.0
        }
    );
}

#[test]
fn a_package_that_bends_the_format_reads_like_a_clean_one_with_warnings() {
    let bends = [
        ("problem.yaml", "\u{feff}colour: red\r\ntype: pass-fail pass-fail\r\n"),
        ("__MACOSX/._problem.yaml", "\0"),
        ("data/secret/1.in", "\u{feff}1 2\r\n"),
        ("data/secret/1.ans", "-> ../../shared/three"),
        ("shared", "-> answers"),
        ("answers/three", "3\r\n"),
        ("submissions/accepted/a.out", "\x7fELF\0"),
    ];
    let (bent, _) = read_archive(&zipped("download/sum/", &bends)).unwrap();
    assert_eq!(bent.problem.spec, package(&[]).problem.spec);
    for cause in ["byte-order", "CRLF", "colour", "one string", "__MACOSX", "links", "a.out", "wrapping", "`name`"] {
        assert!(bent.warnings.iter().any(|warning| warning.contains(cause)), "{cause}: {:?}", bent.warnings);
    }
}

#[test]
fn binary_test_data_is_kept_as_it_is() {
    let (package, files) = read_archive(&zipped("", &[("data/secret/1.in", "\0\r\n")])).unwrap();
    let TestData::Files { input, .. } = &package.problem.spec.tests[0].data else { panic!("no files") };
    assert_eq!(input.bytes(&files).unwrap(), b"\0\r\n");
}

#[test]
fn what_cannot_be_judged_or_leaves_the_package_is_refused_by_name() {
    for (path, contents, cause) in [
        ("problem.yaml", "type: [interactive, multi-pass]", "multi-pass"),
        ("problem.yaml", "validation: custom multi-pass", "multi-pass"),
        ("problem.yaml", "type: submit-answer", "submit-answer"),
        ("problem.yaml", "problem_format_version: 2099-01", "2099-01"),
        ("problem.yaml", "grading: {objective: min}", "minimise"),
        ("problem.yaml", "validator_flags: fuzzy", "fuzzy"),
        ("problem.yaml", "validation: custom", "output validator"),
        ("problem.yaml", "limits: {memory: lots}", "`memory`"),
        ("problem.yaml", "name: [", "not valid YAML"),
        ("problem.yaml", "(none)", "no `problem.yaml`"),
        ("include/cpp/grader.h", "", "included code"),
        ("static_validator/check.py", "", "static validator"),
        ("data/testdata.yaml", "grading: custom", "custom grader"),
        ("data/secret/1.yaml", "args: [fast]", "`args`"),
        ("data/secret/1.files/table", "", "1.files"),
        ("data/secret/1.ans", "(none)", "no answer"),
        ("data/secret", "", "`data/secret` both as a file and as a folder"),
        ("data/secret/1.in/inner", "", "`data/secret/1.in` both as a file and as a folder"),
        (format!("input_validators/check/{}", "é".repeat(128)).as_str(), "", "at most 255 bytes"),
        ("../outside", "", "leaves the package"),
        ("/outside", "", "leaves the package"),
        ("data\\..\\..\\outside", "", "leaves the package"),
        ("data/secret/1.in", "-> /outside", "leaves the package"),
        ("data/secret/1.in", "-> ../../../outside", "leaves the package"),
        ("data/secret/1.in", "-> 1.in", "circle"),
        ("data/secret/again", "-> .", "circle"),
    ] {
        assert_refused(&zipped("", &[(path, contents)]), cause);
    }
}

#[test]
fn a_package_with_problem_toml_is_refused_for_the_same_causes() {
    let start = "title = 'Sum'\nsummary = ''\ndifficulty = 'easy'\ntags = []\nhints = []\n[limits]\n";
    for (end, path, cause) in [
        ("code_kib = 0", "notes", "above 0"),
        ("time = 5", "notes", "unknown field `time`"),
        ("[[tests]]\nname = 'two'\ninput = '1 1'", "notes", "test two has no `answer`"),
        ("", "include/cpp/grader.h", "included code"),
    ] {
        let manifest = format!("{start}{end}");
        assert_refused(&zipped("", &[("problem.yaml", "(none)"), ("problem.toml", &manifest), (path, "")]), cause);
    }
}

/// The problem as it is read, and its warnings, after checking that its export to a folder gives the same words.
fn exportable(changes: &Files) -> Package {
    let (package, files) = read_archive(&zipped("", changes)).unwrap();
    let folder = TempDir::new().unwrap();
    write(&package.problem, &files, &folder.path().join("sum")).unwrap();
    let again = read(&folder.path().join("sum"), &files).unwrap().problem;
    assert_eq!((&again.description, &again.guide), (&package.problem.description, &package.problem.guide));
    package
}

#[test]
fn a_title_with_characters_that_yaml_forbids_survives_an_export() {
    let problem = exportable(&[("problem.yaml", r#"name: "a\x7f\x8d\ufeff\ufffe\uffffz""#)]).problem;
    assert_eq!(problem.description.title, "a\u{7f}\u{8d}\u{feff}\u{fffe}\u{ffff}z");
}

#[test]
fn keywords_and_attachments_that_an_export_could_not_hold_are_left_out_with_a_warning() {
    let manifest = format!("name: Sum\nkeywords: [Easy, easy, {}, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]", "x".repeat(31));
    let longest = "a".repeat(255);
    let nested = format!("attachments/{0}/{0}", "b".repeat(128));
    let Package { problem, warnings, .. } =
        exportable(&[("problem.yaml", &manifest), (&format!("attachments/{longest}"), ""), (&nested, "")]);
    assert_eq!(problem.guide.tags.join(" "), "easy 2 3 4 5 6 7 8 9 10");
    assert_eq!(Vec::from_iter(problem.assets.keys()), [&longest]);
    assert!(warnings[0].contains(&nested) && warnings[1].contains("`11`, `xxx"), "{warnings:?}");
}

#[cfg(unix)]
#[test]
fn a_folder_reads_like_its_archive_and_its_links_stay_inside() {
    let folder = TempDir::new().unwrap();
    let files = Staging::temporary();
    let root = folder.path().join("sum-tva");
    for (path, contents) in BASE {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), contents).unwrap();
    }
    assert_eq!(read(&root, &files).unwrap().problem, package(&[]).problem);
    fs::write(folder.path().join("private"), "").unwrap();
    std::os::unix::fs::symlink("../private", root.join("attachments")).unwrap();
    assert!(read(&root, &files).err().unwrap().to_string().contains("leaves the package"));
}

#[test]
fn an_archive_past_the_limits_is_refused_whatever_its_headers_say() {
    let declaring = |size: u32| {
        let mut bytes = zipped("", &[]);
        let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert_refused(&declaring(3 << 30), "2 GiB");
    assert_refused(&declaring(1), "data/secret/1.ans");
    assert_refused(b"no archive", "not a zip");
    let files = (0..150).flat_map(|index| [(format!("many/{index}"), ""), (format!("copy{index}"), "-> many")]);
    let files: Vec<_> = files.collect();
    assert_refused(&zipped("", &Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), *text)))), "20,000");
}

#[test]
fn domjudge_files_give_the_name_the_time_limit_and_the_statement() {
    let Package { problem, time_limit, .. } = package(&[
        ("problem.yaml", "(none)"),
        ("statement/problem.en.md", "(none)"),
        ("domjudge-problem.ini", "name = 'Total'\n"),
        (".timelimit", "1.5\n"),
        ("problem.pdf", "%PDF"),
    ]);
    assert_eq!(
        (problem.description.title.as_str(), problem.spec.limits.time_ms, time_limit.is_given),
        ("Total", 1500, true)
    );
    assert!(problem.assets.contains_key("statement.pdf") && problem.description.statement.contains("(statement.pdf)"));
}

#[test]
fn the_statement_has_its_constants_and_transcripts_and_only_the_images_it_shows() {
    let Problem { description, assets, spec, .. } = package(&[
        ("problem.yaml", "problem_format_version: 2023-07\ntype: interactive\nconstants: {most: 9}"),
        ("output_validator/talk.py", ""),
        ("statement/problem.de.md", "Addiere."),
        ("statement/problem.en.md", "Up to {{most}}. ![A row](images/the-row.png)"),
        ("statement/images/the-row.png", ""),
        ("statement/row.png", ""),
        ("attachments/tool.py", ""),
        ("data/sample/1.interaction", "<1 2\n>3\n"),
    ])
    .problem;
    assert!(
        description.statement.starts_with("Up to 9. ![A row](the-row.png)")
            && description.statement.contains("<1 2\n>3\n```")
    );
    assert_eq!(Vec::from_iter(assets.keys()), ["the-row.png", "tool.py"]);
    assert!(matches!(spec.checker, Checker::Interactor(sources) if sources.name == "talk.py"));
}

#[test]
fn legacy_groups_inherit_their_settings() {
    let Spec { scoring, tests, .. } = package(&[
        ("problem.yaml", "type: scoring\nvalidator_flags: case_sensitive"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\naccept_score: 30"),
        ("data/sample/1.in", ""),
        ("data/sample/1.ans", ""),
        ("data/secret/testdata.yaml", "grader_flags: always_accept\noutput_validator_flags: float_tolerance 1e-6"),
        ("data/secret/big/testdata.yaml", "grader_flags: min\non_reject: break\naccept_score: 70"),
        ("data/secret/big/1.in", ""),
        ("data/secret/big/1.ans", ""),
    ])
    .problem
    .spec;
    let root = scoring.unwrap();
    assert_eq!((root.max_points, root.groups[0].counts, root.groups[1].passes), (100.0, false, Passes::Always));
    assert_eq!(root.groups[1].groups, [crate::problem::Group::all_or_nothing("secret/big", 70.0)]);
    assert_eq!(Vec::from_iter(tests.iter().map(|test| &test.group)), ["sample", "secret", "secret/big"]);
    assert_eq!(tests[2].checker_args, ["case_sensitive", "float_tolerance", "1e-6"]);
    let unbounded = [("problem.yaml", "type: scoring\nvalidation: custom score"), ("output_validators/check.py", "")];
    assert_refused(&zipped("", &unbounded), "unbounded");
}

#[test]
fn a_group_shares_its_points_among_its_tests_at_any_depth() {
    let mut files = vec![SCORING, ("data/secret/1.in", "(none)"), ("data/secret/1.ans", "(none)")];
    files.extend(["data/secret/a/1.in", "data/secret/b/1.in", "data/secret/b/deep/1.in"].map(|path| (path, "")));
    files.extend(["data/secret/a/1.ans", "data/secret/b/1.ans", "data/secret/b/deep/1.ans"].map(|path| (path, "")));
    files.push(("data/secret/a/test_group.yaml", "max_score: 40"));
    files.push(("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"));
    let spec = package(&files).problem.spec;
    let shared = &spec.scoring.as_ref().unwrap().groups[0].groups[1];
    assert_eq!((shared.test_points, shared.combine, shared.requires[0].as_str()), (30.0, Combine::Sum, "secret/a"));
    assert_eq!(spec.test("secret/b/deep/1").unwrap().group, "secret/b");
    files.push(("data/secret/a/test_group.yaml", ""));
    assert_refused(&zipped("", &files), "unbounded");
}

#[test]
fn submissions_yaml_replaces_a_folders_defaults_and_narrows_them_by_pattern() {
    let rules = "wrong_answer: {permitted: [AC, WA, TLE, RTE]}\n'*/b.{py,c}': {permitted: [WA, TLE]}";
    let files = ["submissions/wrong_answer/a.py", "submissions/wrong_answer/b.py", "submissions/other/c.py"];
    let files = [&files.map(|path| (path, ""))[..], &[("submissions/submissions.yaml", rules)]].concat();
    let solutions = package(&files).problem.spec.solutions;
    assert_eq!(Vec::from_iter(solutions.iter().map(|solution| solution.permitted.len())), [4, 2]);
    assert!(solutions.iter().all(|solution| solution.required == [CoarseVerdict::WrongAnswer]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_archive_is_never_a_fault_of_ours(place: prop::sample::Index, byte: u8) {
        let mut bytes = zipped("", &[SCORING]);
        *place.get_mut(&mut bytes) = byte;
        prop_assert!(!matches!(read_archive(&bytes), Err(Error::Internal(_))));
    }
}
