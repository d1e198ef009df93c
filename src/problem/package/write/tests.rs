use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::write;
use crate::db::Staging;
use crate::error::Result;
use crate::problem::package::{EXTRAS, read};
use crate::problem::*;

fn text(text: &str) -> Content {
    Content::Text(text.to_owned())
}

/// Writes the problem under this name, lets `edit` at it, and reads it back.
fn round_trip(problem: &Problem, name: &str, edit: impl FnOnce(&Path)) -> (Result<package::Package>, Staging) {
    let folder = tempfile::tempdir().unwrap();
    let files = Staging::temporary();
    let path = folder.path().join(name);
    write(problem, &files, &path).unwrap();
    edit(&path);
    (read(&path, &files), files)
}

fn small_game() -> Problem {
    let mut problem = builtin::find("stone-game-margin").unwrap().clone();
    problem.spec.definition.0.as_mut().unwrap().bounds.max_len = 20;
    problem.spec.tests.retain(|test| test.name != "short-rows");
    problem
}

fn general() -> Problem {
    let test = |name: &str, group: &str, checker_args: &[&str]| Test {
        sample: group.is_empty(),
        group: group.to_owned(),
        checker_args: checker_args.iter().map(ToString::to_string).collect(),
        ..Test::hidden(name, TestData::Files { input: text(&format!("{name}\n")), answer: text("1\n") })
    };
    let large = Group { requires: vec!["Tiny ones".into()], ..Group::all_or_nothing("Large", 70.0) };
    let solution = |source| Solution::in_folder("accepted", Sources::single("main.py", text(source))).unwrap();
    let mut slow = Solution::in_folder("time_limit_exceeded", Sources::single("slow.py", text("pass\n"))).unwrap();
    slow.permitted.insert(1, CoarseVerdict::WrongAnswer);
    Problem {
        slug: "general".into(),
        description: Description::new("A \"title\": #1", "Look. ![A map](map.png)", ""),
        guide: Guide::default(),
        assets: [("map.png".into(), text("pixels")), ("tool.py".into(), text("pass\n"))].into(),
        spec: Spec {
            limits: Limits { time_ms: 1_500, ..Limits::default() },
            tests: vec![
                test("example", "", &[]),
                test("z first", "Tiny ones", &[]),
                test("a second", "Large", &["two words"]),
                test("../third", "Large", &[]),
            ],
            checker: Checker::Programs(vec![Sources::single("check.py", text("exit(42)\n"))]),
            solutions: vec![solution("print(1)\n"), solution("print(2 - 1)\n"), slow],
            scoring: Some(Group::sum_of("", vec![Group::all_or_nothing("Tiny ones", 30.0), large])),
            ..Spec::default()
        },
    }
}

#[test]
fn a_game_comes_back_from_its_package_as_it_was() {
    let game = small_game();
    let package = round_trip(&game, "game.kpp", |_| ()).0.unwrap();
    assert_eq!(package.warnings, [""; 0]);
    let Problem { description, guide, spec, .. } = package.problem;
    assert_eq!((description, guide), (game.description, game.guide));
    assert_eq!((spec.validators.len(), spec.solutions.len()), (1, 2));
    assert_eq!(Spec { validators: Vec::new(), solutions: Vec::new(), ..spec }, game.spec);
}

#[test]
fn groups_arguments_and_programs_survive_a_package() {
    let problem = general();
    let back = round_trip(&problem, "general.zip", |_| ()).0.unwrap().problem;
    assert_eq!((&back.description, back.spec.limits), (&problem.description, problem.spec.limits));
    assert!(back.assets.keys().eq(problem.assets.keys()));
    let expected = |spec: &Spec| {
        spec.solutions.iter().map(|one| (one.permitted.clone(), one.required.clone())).collect::<Vec<_>>()
    };
    assert_eq!(expected(&back.spec), expected(&problem.spec));
    assert!(matches!(&back.spec.checker, Checker::Programs(programs) if programs.len() == 1));
    let labels = |spec: &Spec| {
        spec.tests.iter().map(|test| (test.name.clone(), test.sample, test.checker_args.clone())).collect::<Vec<_>>()
    };
    assert_eq!(labels(&back.spec), labels(&problem.spec));
    let root = back.spec.scoring.unwrap();
    let [tiny, large] = &root.groups.last().unwrap().groups[..] else { panic!("{root:?}") };
    assert_eq!((root.max_points, tiny), (100.0, &Group::all_or_nothing("Tiny ones", 30.0)));
    assert_eq!((large.max_points, large.combine, &large.requires), (70.0, Combine::Min, &vec![tiny.name.clone()]));
}

#[test]
fn mistakes_follow_their_solutions_through_a_package_and_stay_out_of_the_formats_files() {
    let mut problem = general();
    let named = |name: &str| Solution {
        mistake: MistakeText::new(name, "It is \"wrong\": <b>").unwrap(),
        ..Solution::in_folder("wrong_answer", Sources::single("a b.py", text(name))).unwrap()
    };
    problem.spec.solutions = vec![named("First"), named("Its namesake")];
    let mistakes = |spec: &Spec| spec.solutions.iter().map(|one| one.mistake.clone()).collect::<Vec<_>>();
    let (package, _files) =
        round_trip(&problem, "named", |path| assert!(!path.join("submissions/submissions.yaml").exists()));
    assert_eq!(mistakes(&package.unwrap().problem.spec), mistakes(&problem.spec));

    let (package, _files) =
        round_trip(&problem, "named", |path| fs::remove_file(path.join("submissions/wrong_answer/a_b.py")).unwrap());
    assert!(package.unwrap().warnings.concat().contains("belong to no known-wrong solution"));
}

#[test]
fn extras_that_break_a_rule_or_contradict_the_tests_are_not_believed() {
    let game = small_game();
    let general = general();
    for (problem, pointer, value, cause) in [
        (&game, "/game/bounds/max_len", json!(1u64 << 40), "longest row"),
        (&game, "/game/bounds/min_value", json!(i64::MIN), "32-bit"),
        (&game, "/game/bounds/max_len", json!(3), "outside its game's constraints"),
        (&game, "/game/rules/counts", json!([0]), "0 is not allowed"),
        (&game, "/game/rules/ends", json!("left"), "an answer that its game does not give"),
        (&game, "/signature/name", json!("two words"), "“two words” cannot be a name"),
        (&game, "/signature/returns", json!("bool"), "what its game asks for"),
        (&general, "/groups/secret~101-Tiny_ones/requires", json!(["Large"]), "not an earlier group"),
    ] {
        let (package, _files) = round_trip(problem, "edited", |path| {
            let mut extras: Value = serde_json::from_slice(&fs::read(path.join(EXTRAS)).unwrap()).unwrap();
            *extras.pointer_mut(pointer).unwrap() = value;
            fs::write(path.join(EXTRAS), extras.to_string()).unwrap();
        });
        let message = package.map_or_else(|error| error.to_string(), |package| package.warnings.join(" "));
        assert!(message.contains(cause), "{pointer}: {message}");
    }
}

#[test]
fn a_test_edited_after_export_wins_over_its_recipe() {
    let (package, _files) = round_trip(&small_game(), "edited", |path| {
        fs::write(path.join("data/secret/01-medium-rows.in"), "1\n2\n7 3\n").unwrap();
        fs::write(path.join("data/secret/01-medium-rows.ans"), "4\n").unwrap();
    });
    assert_eq!(package.unwrap().problem.spec.test("medium-rows").unwrap().rows(), [[7, 3]]);
}

#[test]
fn a_failed_export_leaves_nothing_and_a_full_folder_is_not_touched() {
    let folder = tempfile::tempdir().unwrap();
    let files = Staging::temporary();
    let mut broken = general();
    broken.assets.insert("lost.txt".into(), Content::Stored("0".repeat(64).try_into().unwrap()));
    assert!(write(&broken, &files, &folder.path().join("broken.zip")).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    fs::write(folder.path().join("notes"), "mine").unwrap();
    assert!(write(&general(), &files, folder.path()).unwrap_err().to_string().contains("already exists"));
}
