//! Making a problem from a recurrence in the browser's forms, and editing it.

mod packages;

use serde_json::json;

use crate::support::{Class, Client, Reply, Site, texts};

const NEW: &str = "/admin/problems/new/recurrence";
const CONSTRAINTS: &str = "1 <= gifts.length <= 40\n0 <= gifts[i] <= 99";
const SOURCE: &str = "best(i) = 0  if i >= len(gifts)
        = max(best(i+1), gifts[i] + best(i+3) as \"take {gifts[i]}\")\nanswer = best(0)";
const FORM: [(&str, &str); 5] = [
    ("title", "Gifts"),
    ("signature", "int most(int[] gifts)"),
    ("constraints", CONSTRAINTS),
    ("source", SOURCE),
    ("example", "gifts = [5, 9, 1, 6]"),
];
const MISTAKE: [(&str, &str); 3] = [
    ("mistake_name", "The largest alone"),
    ("mistake_explanation", "More may be taken."),
    ("mistake_source", "answer = max(gifts)"),
];

fn at(part: &str) -> String {
    format!("/admin/problems/gifts{part}")
}

fn changed<'a>(changes: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    let kept = FORM.into_iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name));
    kept.chain(changes.iter().copied()).collect()
}

fn start(site: &Site) -> Client {
    let author = site.admin("admin-1");
    author.post(NEW, &FORM).expect(303);
    author
}

fn edit(author: &Client, changes: &[(&str, &str)]) -> Reply {
    let seen = author.get(&at("/recurrence")).field("seen");
    author.post(&at("/recurrence"), &[&changed(changes)[..], &[("seen", &seen)]].concat())
}

fn without_sandbox() -> Site {
    Site::builder().args(&["--sandbox", "none"]).start()
}

fn first_answer(author: &Client) -> String {
    texts(&author.get(&at("/tests")), "#tests pre")[1].clone()
}

#[test]
fn a_signature_constraints_and_a_recurrence_make_a_whole_problem() {
    let site = Site::start();
    let author = start(&site);
    let text = author.get(&at(""));
    assert_eq!(text.field("statement").trim(), "You are given `gifts`. Return a whole number.");
    let editorial = text.field("editorial");
    assert!(editorial.contains("```recurrence\n```") && editorial.contains("```explorer\ngifts = [5, 9, 1, 6]\n```"));
    let tests = author.get(&at("/tests"));
    let kinds = texts(&tests, "#tests .tag");
    assert_eq!(kinds, [vec!["Sample"; 3], vec!["Hidden"; 8]].concat());
    assert!(tests.text_of("#tests").contains("take 5; take 6"));

    let brute = |gap: usize| {
        format!("def most(gifts):\n    return max(most(gifts[1:]), gifts[0] + most(gifts[{gap}:])) if gifts else 0\n")
    };
    let add = |role, source: &str, seen: &str| {
        author.post(&at("/programs"), &[("role", role), ("name", "brute.py"), ("source", source), ("seen", seen)])
    };
    assert!(add("checker", &brute(2), "").expect(422).alert().contains("takes only a brute force"));
    add("brute_force", &brute(2), "").expect(303);
    let publish = || author.post(&at("/published"), &[("published", "true")]);
    assert!(publish().expect(422).alert().contains("brute_force/brute.py and the recurrence differ on gifts = "));
    let seen = author.get(&at("/programs?role=brute_force&name=brute.py")).field("seen");
    add("brute_force", &brute(3), &seen).expect(303);
    publish().expect(303);

    site.learner("learner-1");
    let api = site.api("learner-1");
    let python = editorial.split("```python\n").nth(1).unwrap().trim_end().trim_end_matches('`');
    let sent =
        api.post("/submissions", json!({"problem": "gifts", "kind": "code", "language": "python", "source": python}));
    assert_eq!(crate::code::judged(&api, sent.expect(201).location())["verdict"], "accepted");
}

#[test]
fn a_preview_shows_the_maths_and_a_table_and_saves_nothing() {
    let site = without_sandbox();
    let author = site.instructor("instructor-1");
    let preview =
        |changes: &[(&str, &str)]| author.post(NEW, &changed(&[changes, &[("preview", "true")]].concat())).expect(200);
    let typed = preview(&[]);
    assert!(typed.has("#preview math"));
    assert_eq!((typed.text_of(".own-answer"), typed.field("source")), ("11".into(), SOURCE.into()));
    assert!(preview(&[("example", "")]).text_of("#preview-input").contains("gifts = ["));
    let unbounded = preview(&[("constraints", "")]);
    assert!(unbounded.has("#preview math") && unbounded.text_of(".trouble").contains("must bound each length"));
    let costly = preview(&[("source", "answer = sum(i for i in 0..10^12)")]);
    assert!(costly.text_of("#preview").contains("more than 300,000 steps"));
    author.get(&at("")).expect(404);
}

#[test]
fn a_recurrence_that_fails_is_refused_with_the_input_and_nothing_typed_is_lost() {
    let site = without_sandbox();
    let author = site.instructor("instructor-1");
    let only_when_long = "f(i) = gifts[i] if i > 30\n= 0\nanswer = f(len(gifts))";
    for (change, causes) in [
        (("source", "f(i) = gifts[i] + f(i+1)\nanswer = f(0)"), ["fails on gifts = [0].", "f(1) reads gifts[1]"]),
        (("source", only_when_long), ["largest-random", "f(40) reads gifts[40]"]),
        (("source", "answer = 2 ^ len(gifts) if len(gifts) > 30 else 0"), ["1099511627776", "does not fit an int"]),
        (("source", "answer = presents[0]"), ["Line 1", "“presents” is not defined"]),
        (("constraints", "1 <= gifts.length <= 40"), ["must bound the values", "“gifts”"]),
        (("signature", "string most(int[] gifts)"), ["returns int", "long or bool"]),
        (("example", "gifts = [100]"), ["The example", "0 <= gifts[i] <= 99"]),
    ] {
        let fields = changed(&[change]);
        let refusal = author.post(NEW, &fields).expect(422);
        assert!(causes.iter().all(|cause| refusal.alert().contains(cause)), "{}", refusal.alert());
        assert!(fields.iter().all(|(name, value)| refusal.field(name) == *value));
    }
    author.get(&at("")).expect(404);
}

#[test]
fn an_edit_cannot_take_away_a_table_that_earns_points() {
    let site = without_sandbox();
    let author = start(&site);
    let with_meaning = format!("best(i) means \"the most from gift {{i}} on\"\n{SOURCE}");
    edit(&author, &[("source", &with_meaning)]).expect(303);
    author.post(&at("/published"), &[("published", "true")]).expect(303);
    Class::new(site.instructor("instructor-1"), "UTC").assign(&[("points.gifts.table", "3")]);
    assert!(edit(&author, &[]).expect(409).alert().contains("gives points for a table"));
}

#[test]
fn the_tab_makes_versions_and_asks_before_it_changes_a_written_answer() {
    let site = without_sandbox();
    let author = start(&site);
    let version = || author.get(&at("")).text_of(".eyebrow");
    let stale = author.get(&at("/recurrence")).field("seen");
    edit(&author, &[("source", &SOURCE.replace('\n', "\r\n"))]).expect(303);
    assert!(version().contains("Version 1"));

    edit(&author, &MISTAKE).expect(303);
    assert_eq!(texts(&author.get(&at("/recurrence")), "#mistakes legend"), ["Mistake 1", "A new mistake"]);
    let unreadable = edit(&author, &[MISTAKE[0], MISTAKE[1], ("mistake_source", "answer = x")]).expect(422);
    assert!(unreadable.alert().contains("“The largest alone” cannot be read"));
    assert_eq!(unreadable.field("mistake_source"), "answer = x");
    assert!(
        author.post(&at("/recurrence"), &changed(&[("seen", &stale)])).expect(409).alert().contains("Someone changed")
    );
    edit(&author, &[&MISTAKE[..], &[("remove", "0")]].concat()).expect(303);
    assert_eq!(texts(&author.get(&at("/recurrence")), "#mistakes legend"), ["A new mistake"]);

    let closer = SOURCE.replace("i+3", "i+2");
    assert!(edit(&author, &[("source", &closer)]).expect(409).alert().contains("sample-1 (15, not 11)"));
    assert_eq!(first_answer(&author), "11");
    edit(&author, &[("source", &closer), ("choice", "take_answers")]).expect(303);
    assert_eq!(first_answer(&author), "15");
    assert!(author.get(&at("/tests")).text_of("#tests").contains("take 9; take 6"));
    assert!(author.get(&at("")).field("editorial").contains("best(i + 2)") && version().contains("Version 4"));

    for (change, cause) in [
        (("constraints", "1 <= gifts.length <= 40\n0 <= gifts[i] <= 8"), "The test sample-1"),
        (("signature", "int most(int[] gifts, int k)"), "keeps its types"),
        (("source", "answer = gifts[1]"), "fails on gifts = [0]"),
    ] {
        let refusal = edit(&author, &[change]).expect(422).alert();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let renamed = [SOURCE, CONSTRAINTS].map(|text| text.replace("gifts", "row").replace("i+3", "i+2"));
    let signature = ("signature", "long most(int[] row)");
    edit(&author, &[signature, ("source", &renamed[0]), ("constraints", &renamed[1])]).expect(303);
    assert!(author.get(&at("")).field("editorial").contains("```explorer\nrow = [5, 9, 1, 6]"));
}

#[test]
fn tests_are_typed_as_arguments_and_the_limits_tab_leaves_the_function_alone() {
    let site = without_sandbox();
    let author = start(&site);
    let add =
        |input, sample| author.post(&at("/tests"), &[("input", input), ("sample", sample), ("explanation", "Ends.")]);
    assert!(add("[70, 1, 1, 30]", "true").follow().text_of("main").contains("The recurrence's answer is 100."));
    assert!(add("gifts = [70,1,1,30]", "false").expect(409).alert().contains("already the test sample-4"));
    assert!(add("gifts = [100]", "false").expect(422).alert().contains("0 <= gifts[i] <= 99"));

    let save = |test: &str, fields: &[(&str, &str)]| {
        let seen = author.get(&at(&format!("/tests/edit?test={test}"))).field("seen");
        author.post(&at("/tests/edit"), &[&[("test", test), ("name", test), ("seen", &seen)], fields].concat())
    };
    assert_eq!(author.get(&at("/tests/edit?test=sample-4")).field("input"), "gifts = [70, 1, 1, 30]");
    save("sample-4", &[("input", "gifts = [70, 1, 1, 31]"), ("sample", "true")]).expect(303);
    assert_eq!(author.get(&at("/tests/download?test=sample-4&part=answer")).text, "101\n");
    assert!(save("tiny", &[("sample", "true")]).alert().contains("A sample must be a typed input"));

    let limits = |signature| {
        let seen = author.get(&at("/limits")).field("seen");
        let numbers = [("seconds", "3"), ("memory_mib", "256"), ("output_mib", "8")];
        author.post(&at("/limits"), &[&numbers[..], &[("signature", signature), ("seen", &seen)]].concat())
    };
    assert!(limits("int most(int[] row)").expect(422).alert().contains("under Recurrence"));
    limits("").expect(303);
    assert_eq!(author.get(&at("/recurrence")).field("constraints"), CONSTRAINTS);
}

#[test]
fn a_server_with_no_sandbox_holds_the_recurrence_to_its_tests_before_publishing() {
    let mut site = without_sandbox();
    let author = start(&site);
    let answer_first = |site: &mut Site, answer: &str| {
        site.sql(&format!(
            "UPDATE problem_versions SET spec = json_set(spec, '$.tests[0].data.files.answer.text', '{answer}')
             WHERE problem_id = (SELECT id FROM problems WHERE slug = 'gifts')"
        ));
        site.restart();
        author.post(&at("/published"), &[("published", "true")])
    };
    assert!(answer_first(&mut site, "12").expect(422).alert().contains("gives 11 on the test sample-1"));
    answer_first(&mut site, "11").expect(303);
}

#[test]
fn copies_stay_in_a_family_however_they_are_edited_and_only_one_recurrence_joins_it() {
    let site = without_sandbox();
    let author = start(&site);
    author.post(&at("/copy"), &[]).expect(303);
    author.post(NEW, &changed(&[("title", "Gifts again"), ("source", &SOURCE.replace("take", "keep"))])).expect(303);
    author.post(NEW, &changed(&[("title", "Gifts too"), ("source", "answer = 11")])).expect(303);
    edit(&author, &[("source", "answer = 11"), ("choice", "take_answers")]).expect(303);
    let families =
        site.sql("SELECT group_concat(slug, ' ' ORDER BY slug) FROM problems WHERE slug LIKE 'gifts%' GROUP BY family");
    assert_eq!(families, ["gifts gifts-again gifts-copy", "gifts-too"]);
}
