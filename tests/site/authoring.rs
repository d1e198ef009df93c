//! Writing problems in the browser's forms, and judging by them.

use serde_json::{Value, json};

use crate::support::{Api, Class, Client, Reply, Site, texts};

const NEW: &str = "/admin/problems/new";
const SUM: &str = "print(sum(map(int, input().split())))";
const SUM_OF_SIZES: &str = "print(sum(abs(int(word)) for word in input().split()))";
const TWO_NUMBERS: &str = "import sys\nif len(input().split()) != 2: sys.exit('give two numbers')\nsys.exit(42)";

fn at(part: &str) -> String {
    format!("/admin/problems/sum/{part}")
}

fn start_sum(site: &Site) -> Client {
    let author = site.instructor("instructor-1");
    author.post(NEW, &[("general", "true"), ("title", "Sum"), ("statement", "Add two numbers.")]).expect(303);
    author
}

fn save_program(author: &Client, role: &str, name: &str, source: &str, seen: &str) -> Reply {
    author.post(&at("programs"), &[("role", role), ("name", name), ("source", source), ("seen", seen)])
}

fn judged(api: &Api, attempt: Value) -> Value {
    crate::code::judged(api, api.post("/submissions", attempt).expect(201).location())
}

fn python(problem: &str, source: &str) -> Value {
    json!({"problem": problem, "kind": "code", "language": "python", "source": source})
}

#[test]
fn a_game_made_from_its_rules_is_a_draft_that_can_be_solved_in_every_way() {
    let site = Site::start();
    let author = site.instructor("instructor-1");
    let rules = |counts| [("title", "One or Three"), ("counts", counts), ("max_len", "40"), ("min_value", "−9")];
    let refused = author.post(NEW, &rules("2, 3")).expect(422);
    assert!(refused.alert().contains("take 1 value"));
    assert_eq!(refused.field("min_value"), "−9");
    author.post(NEW, &rules("1 or 3")).expect(303);
    author.post(NEW, &rules("1")).expect(409);

    site.visitor().get("/problems/one-or-three").expect(404);
    assert!(author.get("/problems/one-or-three").text_of("main").contains("1 or 3 values from the left"));
    for way in ["?kind=answer", "?kind=table", "?kind=play", "/explore", "/editorial"] {
        author.get(&format!("/problems/one-or-three{way}")).expect(200);
    }
    author.post("/admin/problems/one-or-three/published", &[("published", "true")]).expect(303);
    Class::new(site.sign_in("instructor-1"), "UTC").learner(&site, "learner-1");
    let learner = site.api("learner-1");
    let right = "def margin(values):\n    n = len(values)\n    f = [0] * (n + 1)\n    for i in reversed(range(n)):\n        \
                 f[i] = max(sum(values[i:i + k]) - f[i + k] for k in (1, 3) if i + k <= n)\n    return f[0]\n";
    assert_eq!(judged(&learner, python("one-or-three", right))["verdict"], "accepted");
    assert!(judged(&learner, python("one-or-three", &right.replace("1, 3", "1, 2")))["counterexample"].is_object());

    let cases = json!([{"input": "[7, 7, 7]", "expected": "0"}]);
    let suite = judged(&learner, json!({"problem": "one-or-three", "kind": "tests", "cases": cases}));
    let promote = format!("/admin/submissions/{}/promote", suite["id"].as_str().unwrap());
    let tests = author.post(&promote, &[("case", "1")]).expect(303).follow();
    assert!(tests.text_of("#tests").contains("[7, 7, 7] has the answer 21"));
}

#[test]
fn a_general_problem_validates_and_answers_its_tests_and_scores_by_groups() {
    let site = Site::start();
    let author = start_sum(&site);
    author.post(&at("published"), &[("published", "true")]).expect(422);
    assert!(author.post(&at("tests"), &[("input", "1 2")]).expect(422).alert().contains("reference solution"));
    let broken = save_program(&author, "reference", "sum.py", "print(", "").expect(422);
    assert!(broken.alert().contains("does not compile"));
    assert_eq!(broken.field("source"), "print(");
    save_program(&author, "reference", "sum.py", SUM, "").expect(303);
    save_program(&author, "wrong", "sizes.py", SUM_OF_SIZES, "").expect(303);
    author.upload(&at("programs"), &[("role", "validator")], &[("file", "two.py", TWO_NUMBERS.as_bytes())]).expect(303);

    let good: [(_, _, &[u8]); 3] =
        [("file", "a.in", b"\xef\xbb\xbf3 4\r\n"), ("file", "b.in", b"-5 1"), ("file", "b.ans", b"4")];
    let refused = author.upload(&at("tests"), &[], &[&good[..], &[("file", "c.in", b"1")]].concat()).expect(422);
    assert_eq!(refused.alert(), "c.in is refused by the validator two.py: give two numbers");
    assert!(refused.has("#tests .empty"));
    author.upload(&at("tests"), &[("choice", "save_anyway")], &good).expect(303);
    author.post(&at("tests"), &[("input", "1 2"), ("sample", "true")]).expect(303);
    author.post(&at("tests"), &[("input", "1 2")]).expect(409);
    assert_eq!(texts(&author.get(&at("tests")), "#tests pre"), ["1 2", "3", "3 4", "7", "-5 1", "4"]);
    assert_eq!(texts(&author.post(&at("tests/answers"), &[]).follow(), "#tests pre")[5], "-4");

    let form = author.get(&at("groups"));
    let seen = form.field("seen");
    let names = form.select("input[name=test]");
    let mut fields = vec![("seen", &*seen), ("name", "plus"), ("points", "30"), ("name", "minus"), ("points", "70")];
    fields.extend([("test", names[1].attr("value").unwrap()), ("member", "0")]);
    assert!(author.post(&at("groups"), &fields).expect(422).alert().contains("Group 2 has no tests"));
    fields.extend([("test", names[2].attr("value").unwrap()), ("member", "1")]);
    assert!(!author.post(&at("groups"), &fields).expect(303).follow().has("main .aside"));
    author.post(&at("tests/remove"), &[("name", names[2].attr("value").unwrap())]).expect(422);

    author.post(&at("published"), &[("published", "true")]).expect(303);
    Class::new(site.sign_in("instructor-1"), "UTC").learner(&site, "learner-1");
    let learner = site.api("learner-1");
    assert_eq!(judged(&learner, python("sum", SUM_OF_SIZES))["score"], 30);
    let suite = json!({"problem": "sum", "kind": "tests", "cases": [{"input": "-1 -1", "expected": "-2"}]});
    let suite = judged(&learner, suite);
    assert_eq!(suite["score"], 100);
    let promote = format!("/admin/submissions/{}/promote", suite["id"].as_str().unwrap());
    author.post(&promote, &[("case", "1")]).expect(303);
    assert_eq!(judged(&learner, python("sum", SUM))["score"], 100);
    let misses_it = "a, b = map(int, input().split())\nprint(0 if a == b else a + b)";
    assert_eq!(judged(&learner, python("sum", misses_it))["score"], 30);
}

#[test]
fn a_stale_form_overwrites_nothing_and_keeps_what_was_typed() {
    let site = Site::start();
    let first = start_sum(&site);
    let second = site.instructor("instructor-2");
    first.post(&at("sharing"), &[("name", "instructor-2")]).expect(303);
    let opened = first.get(&at("limits")).field("seen");
    let limits = |author: &Client, seconds, seen: &str| {
        author.post(&at("limits"), &[("seconds", seconds), ("memory_mib", "256"), ("output_mib", "8"), ("seen", seen)])
    };
    save_program(&second, "reference", "sum.py", SUM, "").expect(303);
    for _double_click in 0..2 {
        limits(&first, "1,5", &opened).expect(303);
    }
    let stale = limits(&second, "3", &opened).expect(409);
    assert_eq!(stale.field("seconds"), "3");
    assert!(stale.text_of("#saved").contains("1.5 s"));
    assert!(limits(&second, "3", &stale.field("seen")).follow().text_of("#saved").contains("3 s"));

    let old = first.get(&at("programs?role=reference&name=sum.py"));
    assert_eq!(old.field("source"), SUM);
    save_program(&second, "reference", "sum.py", "print(2)", &old.field("seen")).expect(303);
    first.post(&at("programs/remove"), &[("role", "reference"), ("seen", &old.field("seen"))]).expect(409);
    let stale = save_program(&first, "reference", "sum.py", "print(1)", &old.field("seen")).expect(409);
    assert_eq!((stale.field("source"), stale.text_of("#programs pre")), ("print(1)".into(), "print(2)".into()));
    let removal = [("role", "reference"), ("seen", &stale.field("seen"))];
    assert!(first.post(&at("programs/remove"), &removal).follow().has("#programs .empty"));

    let figure = |author: &Client, bytes: &[u8], replace| {
        author.upload(&at("files"), &[("replace", replace)], &[("file", "my figure.png", bytes)])
    };
    figure(&first, b"one", "false").expect(303);
    figure(&second, b"two", "false").expect(409);
    assert_eq!(figure(&second, b"two", "true").follow().text_of("#files code"), "![what it shows](my-figure.png)");
    first.upload(&at("files"), &[], &[("file", "../up.png", b"x")]).expect(422);
}

#[test]
fn a_signature_flags_a_checker_and_an_interactor_each_decide_verdicts() {
    let site = Site::start();
    let author = start_sum(&site);
    let api = site.api("instructor-1");
    let verdict = |source| judged(&api, python("sum", source))["verdict"].clone();
    let settings = |signature, flags| {
        let seen = author.get(&at("limits")).field("seen");
        let limits = [("seconds", "2"), ("memory_mib", "256"), ("output_mib", "8"), ("seen", &seen)];
        author.post(&at("limits"), &[&limits[..], &[("signature", signature), ("checker_flags", flags)]].concat())
    };
    author.post(&at("tests"), &[("input", "1\n3"), ("answer", "0.33")]).expect(303);
    settings("double third(int n)", "roughly").expect(422);
    settings("double third(int n)", "float_tolerance 0.01").expect(303);
    assert_eq!(verdict("def third(n):\n    return 1 / n\n"), "accepted");
    settings("", "").expect(303);

    save_program(&author, "checker", "any.py", "exit(42 if input() == 'any' else 43)", "").expect(303);
    assert_eq!(verdict("print('any')"), "accepted");
    let echo = "print(7, flush=True)\nexit(42 if input() == '7' else 43)";
    let warned = save_program(&author, "interactor", "echo.py", echo, "").expect(409);
    save_program(&author, "interactor", "echo.py", echo, &warned.field("seen")).expect(303);
    assert_eq!(verdict("print(input())"), "accepted");
}

fn set_signature(author: &Client, signature: &str, choice: &str) -> Reply {
    let seen = author.get(&at("limits")).field("seen");
    let limits = [("seconds", "2"), ("memory_mib", "256"), ("output_mib", "8"), ("seen", &seen)];
    author.post(&at("limits"), &[&limits[..], &[("signature", signature), ("choice", choice)]].concat())
}

#[test]
fn a_signature_and_tests_that_do_not_fit_each_other_are_not_saved_unasked_or_published() {
    let site = Site::start();
    let author = start_sum(&site);
    let total = "import sys\nprint(sum(map(int, sys.stdin.read().split()[2:])))";
    save_program(&author, "reference", "sum.py", total, "").expect(303);
    author.post(&at("tests"), &[("input", "1\n2\n2000000000 2000000000")]).expect(303);
    for (signature, cause) in [
        ("long total(int[] values, int k)", "the input ends too soon, at “k” in case 1"),
        ("long total(int a, int b)", "the input goes on after its last case"),
        ("long total(bool b)", "the input has “2”, which is not true or false, for “b” in case 1"),
        ("int total(int[] values)", "the answer has “4000000000”, which is not a 32-bit int, for the result of case 1"),
        ("long[] total(int[] values)", "the answer ends too soon, at the result of case 1"),
        (
            "double total(int[] values)",
            "languages round a double differently, so set a flag such as float_tolerance 1e-6",
        ),
    ] {
        let asked = set_signature(&author, signature, "ask").expect(409).alert();
        assert!(asked.ends_with(&format!("The test test-1 does not fit the function total: {cause}.")), "{asked}");
    }
    set_signature(&author, "int total(int[] values)", "save_anyway").expect(303);
    let refusal = author.post(&at("published"), &[("published", "true")]).expect(422).alert();
    assert!(refusal.contains("does not fit the function"), "{refusal}");

    set_signature(&author, "long total(int[] values)", "ask").expect(303);
    let too_large = "1\n1\n3000000000";
    for answer in ["", "3000000000"] {
        let asked = author.post(&at("tests"), &[("input", too_large), ("answer", answer)]).expect(409);
        assert!(asked.alert().contains("not a 32-bit int, for “values” in case 1"), "{}", asked.alert());
    }
    let seen = author.get(&at("programs?role=reference&name=sum.py")).field("seen");
    assert!(save_program(&author, "reference", "sum.py", "print('YES')", &seen).expect(409).alert().contains("“YES”"));

    // A learner's input is held to the signature too, whatever the validator lets by.
    save_program(&author, "validator", "lax.py", "exit(42)", "").expect(303);
    let api = site.api("instructor-1");
    let suite = json!({"problem": "sum", "kind": "tests", "cases": [{"input": too_large, "expected": "3000000000"}]});
    let report = api.post("/submissions", suite).expect(422).text;
    assert!(report.contains("not a 32-bit int"), "{report}");
    assert_eq!(judged(&api, python("sum", "def total(values):\n    return sum(values)\n"))["verdict"], "accepted");
}

#[test]
fn what_only_some_drivers_would_read_or_print_does_not_fit() {
    let site = Site::start();
    let author = start_sum(&site);
    let add = |input, answer| author.post(&at("tests"), &[("input", input), ("answer", answer)]);
    for (signature, input, answer, cause) in [
        ("string[] letters(int n)", "1 2", "a b", "does not start with the array's length"),
        ("int sign(double x)", "1 inf", "1", "“inf”, which is not a finite double"),
        ("int size(string s)", "1 a\u{b}b", "3", "not a plain string"),
        ("double half(int n)", "1 1", "0.500000000", "float_tolerance"),
        ("bool odd(int n)", "1 1", "1", "printed as “true”"),
    ] {
        set_signature(&author, signature, "ask").expect(303);
        let asked = add(input, answer).expect(409).alert();
        assert!(asked.contains(cause), "{signature}: {asked}");
    }

    set_signature(&author, "int[] split(int n)", "ask").expect(303);
    save_program(&author, "checker", "any.py", "exit(42)", "").expect(303);
    save_program(&author, "reference", "split.py", "input()\nprint(0, input())", "").expect(303);
    assert!(add("1\n5", "").expect(409).alert().contains("the answer goes on after its last case"));

    let seen = author.get(&at("programs?role=reference&name=split.py")).field("seen");
    save_program(&author, "reference", "split.py", "def split(n):\n    return [0, n]\n", &seen).expect(303);
    assert!(add("2\n5", "").expect(422).alert().contains("ends too soon, at “n” in case 2"));
    add("1\n5", "").expect(303);
    let renamed = set_signature(&author, "int[] divide(int n)", "ask").expect(409).alert();
    assert!(renamed.contains("split.py cannot be used") && renamed.contains("divide"), "{renamed}");
}

#[test]
fn a_refused_limit_signature_game_or_group_names_its_cause_and_keeps_what_was_typed() {
    let site = Site::start();
    let author = start_sum(&site);
    author.post(&at("tests"), &[("input", "1 2"), ("answer", "3")]).expect(303);
    let refuses = |path: &str, others: &[(&str, &str)], field: &str, typed: &str, cause: &str| {
        let mut fields: Vec<_> = others.iter().copied().filter(|(name, _)| *name != field).collect();
        fields.push((field, typed));
        let refusal = author.post(path, &fields).expect(422);
        assert!(refusal.alert().contains(cause), "{}", refusal.alert());
        for (name, value) in fields {
            assert_eq!(refusal.field(name), value);
        }
    };

    let seen = author.get(&at("limits")).field("seen");
    let limits = [("seen", &*seen), ("seconds", "1,5 s"), ("memory_mib", "1,024"), ("output_mib", "8")];
    for (field, typed, cause) in [
        ("seconds", "61s", "The time limit must be from 0.1 to 60 seconds, not “61s”."),
        ("memory_mib", "5 000", "from 32 to 4,096, not “5 000”."),
        ("output_mib", "lots", "The output limit in MiB must be a whole number from 1 to 256, not “lots”."),
        ("signature", "sum(values)", "a type before each name"),
        ("signature", "float sum(int n)", "“float” is not a type"),
        ("signature", "int sum(int from)", "reserved"),
        ("signature", "int main(int n)", "reserved"),
        ("signature", "int sum(int n, int n)", "Two parameters"),
        ("signature", "int sum(int n;exit)", "cannot be a name"),
    ] {
        refuses(&at("limits"), &limits, field, typed, cause);
    }

    let game = [("title", "Game"), ("counts", "1 or 3")];
    refuses(NEW, &game, "counts", "1, two", "Each count must be a whole number from 1 to 9, not “two”.");
    refuses(NEW, &game, "min_value", "10 000", "below the greatest");
    let both = author.post(NEW, &[("title", "Game"), ("ends", "both"), ("ask", "winner"), ("max_len", "6 000")]);
    assert!(both.alert().contains("both ends in play, the longest row must be a whole number from 12 to 5,000"));
    assert!(both.has("[value=both][checked]") && both.has("[value=winner][checked]"));

    let seen = author.get(&at("groups")).field("seen");
    let group = [("seen", &*seen), ("name", "all")];
    for points in ["ten", "", "0"] {
        refuses(
            &at("groups"),
            &group,
            "points",
            points,
            "Group 1 needs points: a plain number above 0, up to 1000000.",
        );
    }
}
