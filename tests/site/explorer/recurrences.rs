//! The explorer on problems that state their recurrences.

use std::fs;

use serde_json::json;

use crate::deadlines::{enrol, judged};
use crate::support::{Class, Client, Reply, Site, texts};

pub fn explore(reader: &Client, slug: &str, input: &str, rest: &str) -> Reply {
    let query = serde_urlencoded::to_string([("input", input)]).unwrap();
    reader.get(&format!("/problems/{slug}/explore?{query}{rest}"))
}

/// An admin, who may see a new problem `ours` of a function `f(n)`.
fn with_own_problem(site: &Site, source: &str) -> Client {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!(
        r#"title = "Ours"
        summary = "Ours."
        difficulty = "easy"
        tags = []
        hints = []
        limits = {{}}
        signature = {{ name = "f", parameters = [{{ name = "n", type = "int" }}], returns = "long", constraints = ["0 <= n <= 150"] }}
        recurrence = {{ source = '''{source}''' }}"#
    );
    fs::write(folder.path().join("problem.toml"), manifest).unwrap();
    fs::write(folder.path().join("statement.md"), "Find it.").unwrap();
    fs::write(folder.path().join("editorial.md"), "Recur.").unwrap();
    site.command(&["problem", "import", folder.path().to_str().unwrap(), "--slug", "ours"]).success();
    site.admin("admin-1")
}

fn chosen(page: &Reply) -> Vec<i64> {
    texts(page, ".tile[data-mark=chosen]").iter().map(|text| text.parse().unwrap()).collect()
}

#[test]
fn a_table_of_two_strings_fills_with_arrows_and_has_their_letters_along_it() {
    let site = Site::start();
    let at = |rest| explore(&site.visitor(), "edit-distance", r#""ab", "xby""#, rest).expect(200);
    assert!(!at("&step=0").has(".value:not(.off)"));
    assert_eq!(at("&step=5").select(".value:not(.off)").len(), 5);
    let full = at("");
    assert_eq!(texts(&full, ".value:not(.off)").join(" "), "0 1 2 3 1 1 2 3 2 2 1 2");
    assert_eq!(texts(&full, "svg .token").concat(), "xbyab");
    assert_eq!(texts(&full, ".tile[data-mark=consulted]"), ["b", "y"]);
    assert_eq!(full.select(".focus:not(.off) .arrow").len(), 3);
    assert_eq!(full.select(".focus:not(.off) .arrow.best").len(), 1);
    assert!(full.text_of(".working:not(.off) .best").contains("✓ best"));
    assert!(full.text_of(".explore-result").starts_with("The answer is 2."));
}

#[test]
fn the_traceback_marks_a_solution_that_is_worth_the_answer() {
    let site = Site::start();
    let visitor = site.visitor();
    let traced = |slug, input: &str| explore(&visitor, slug, input, "&step=999").expect(200);
    let mut seed = 7u64;
    for len in 1..=12 {
        let mut next = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            seed >> 59
        };
        let nums = format!("{:?}", Vec::from_iter((0..len).map(|_| next())));
        let is_worth =
            |page: &Reply, value: i64| page.text_of(".explore-result").starts_with(&format!("The answer is {value}."));
        let robbed = traced("house-robber", &nums);
        assert!(is_worth(&robbed, chosen(&robbed).iter().sum()), "{nums}");
        assert!(!robbed.has(".tile[data-mark=chosen] + .tile[data-mark=chosen]"), "{nums}");
        let rising = traced("longest-increasing-subsequence", &nums);
        assert!(is_worth(&rising, chosen(&rising).len() as i64), "{nums}");
        assert!(chosen(&rising).is_sorted_by(|one, next| one < next), "{nums}");
    }
    let path = traced("minimum-path-sum", "[[1, 3, 1], [2, 5, 1], [4, 2, 1]]");
    assert_eq!(chosen(&path), [1, 3, 1, 1, 1]);
    assert_eq!(path.select(".traced-choice:not(.off)").len(), 5);
    assert_eq!(chosen(&traced("coin-change", "coins = [1, 5, 7], amount = 11")), [1, 5]);
    let unpaid = traced("coin-change", "coins = [2], amount = 3");
    assert!(unpaid.text_of(".scene:not(.off)").ends_with("It is −1.") && !unpaid.has(".traced"));
}

#[test]
fn calls_are_counted_exactly_and_a_count_has_no_traceback() {
    let site = Site::start();
    let admin = with_own_problem(&site, "g(i) = 1 if i < 2\n= (g(i-1) + g(i-2)) mod 1000\nanswer = g(n)");
    let mut plain = vec![1u128, 1];
    (2..=150).for_each(|n| plain.push(1 + plain[n - 1] + plain[n - 2]));
    for n in [4, 9, 150] {
        let page = explore(&admin, "ours", &format!("n = {n}"), "&step=999").expect(200);
        let counts = texts(&page, ".call-counts b").join(" ").replace(',', "");
        assert_eq!(counts, format!("{} calls {} calls", plain[n], 2 * n - 1));
        // What is drawn and what is cut off make up the whole.
        for (tree, whole) in [("first", plain[n]), ("last", 2 * n as u128 - 1)] {
            let drawn = page.select(&format!(".call-tree:{tree}-child rect")).len();
            let cut = texts(&page, &format!(".call-tree:{tree}-child .cut"));
            let cut = cut.iter().map(|note| note.replace(|it: char| !it.is_ascii_digit(), "").parse::<u128>().unwrap());
            assert_eq!(drawn as u128 + cut.sum::<u128>(), whole);
            assert!(drawn < 60);
        }
        assert!(page.text_of(".scene:not(.off)").starts_with("The answer.") && !page.has(".traced, .solution"));
    }
    assert!(admin.get("/problems/ours/explore").expect(200).has(".explorer"));
}

#[test]
fn a_choice_that_is_used_twice_says_so_and_an_authors_words_stay_text() {
    let site = Site::start();
    let source = "g(i) = 1 as \"keep <b>{i}\" if i < 2\n= g(i/2) + g(i - i/2) as \"halve {i}\"\nanswer = g(n)";
    let page = explore(&with_own_problem(&site, source), "ours", "4", "").expect(200);
    assert_eq!(texts(&page, ".solution li"), ["keep <b>1 (4 times)", "halve 2 (2 times)", "halve 4"]);
}

#[test]
fn a_mask_reads_as_a_set() {
    let site = Site::start();
    let source = "g(m) means \"the orders of {m}\"\ng(m) = 1 if m == 0\n\
                  = sum(g(m - 2^j) for j in 0..<3 if bit(m, j))\nanswer = g(n % 8)";
    let page = explore(&with_own_problem(&site, source), "ours", "5", "").expect(200);
    assert_eq!(page.text_of(".working:not(.off) p"), "g({0,2}) = 2 the orders of {0,2}");
    assert_eq!(texts(&page, "svg .name"), ["∅", "{0}", "{2}", "{0,2}"]);
}

#[test]
fn a_large_input_gets_its_answer_a_costly_one_is_refused_and_a_bad_one_comes_back() {
    let site = Site::start();
    let visitor = site.visitor();
    let large = explore(&visitor, "coin-change", "[1, 7], 9999", "&view=projector").expect(200);
    assert!(large.text_of(".aside").contains("too large to draw") && !large.has(".explorer"));
    assert!(large.text_of(".explore-result").starts_with("The answer is 1431."));
    let costly = explore(&visitor, "burst-balloons", &format!("{:?}", [7; 300]).replace(' ', ""), "").expect(413);
    assert!(costly.alert().contains("too large for the explorer"));
    for (input, cause) in
        [("nums = [1, <b>]", "<b>"), (" ", "empty"), ("[-1]", "constraints"), ("[1] \n[2]", "one call")]
    {
        let refused = explore(&visitor, "house-robber", input, "").expect(422);
        assert!(refused.alert().contains(cause), "{}", refused.alert());
        assert_eq!(refused.field("input"), input);
    }
    let sent = visitor.post("/problems/house-robber/explore", &[("input", "[2,7]")]).expect(303);
    assert_eq!(sent.location(), "/problems/house-robber/explore?input=%5B2%2C7%5D");

    let crowded = explore(&visitor, "burst-balloons", &format!("{:?}", [7; 19]), "").expect(200);
    assert!(crowded.has(".explorer") && crowded.text.len() < 1 << 20, "{}", crowded.text.len());
}

#[test]
fn a_failing_input_links_to_its_table_and_locks_cover_the_link_the_page_and_the_maths() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    let api = enrol(&site, &class, "learner-1");
    let learner = site.sign_in("learner-1");
    let source = "class Solution:\n    def rob(self, nums):\n        return sum(nums)\n";
    let attempt = json!({ "problem": "house-robber", "kind": "code", "language": "python", "source": source });
    let wrong = judged(&api, api.post("/submissions", attempt));
    let result = || learner.get(&format!("/submissions/{}", wrong["id"].as_str().unwrap()));
    let table = learner.get(result().first("#failing-input .row-links a").attr("href").unwrap()).expect(200);
    let expected = wrong["failing_input"]["expected"].as_str().unwrap().trim();
    assert!(table.text_of(".explore-result").starts_with(&format!("The answer is {expected}.")));

    let page = || learner.get("/problems/house-robber/explore");
    assert!(!page().expect(200).has("math, .stated"));
    learner.post("/problems/house-robber/editorial", &[]).expect(303);
    assert!(page().has(".stated math"));
    class.assign(&[("points.house-robber.code", "5"), ("explorer", "true")]);
    assert!(page().expect(200).has(".explorer") && !page().has("math, .stated"));
    class.assign(&[("title", "Test"), ("points.house-robber.code", "5")]);
    page().expect(403);
    site.visitor().get("/problems/house-robber/explore").expect(303);
    assert!(!result().has(".row-links") && !learner.get("/problems/house-robber").has("a[href$=explore]"));
}
