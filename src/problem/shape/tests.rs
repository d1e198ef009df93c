use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::game::rng::Rng;
use crate::problem::oracle::testing::seeded;
use crate::problem::signature::{Parameter, Signature, Type};

/// The first is the sample.
fn examples(tests: &[impl AsRef<str>]) -> Vec<Example> {
    let example = |(index, text): (usize, &str)| Example { text: text.into(), is_cut: false, is_sample: index == 0 };
    tests.iter().map(AsRef::as_ref).enumerate().map(example).collect()
}

/// Numbers, decimals and words go by their initials, a list is in brackets after its count, and `/` ends a line.
fn described(shape: &Shape, parts: &[Part]) -> String {
    let describe = |part: &Part| match part {
        Part::Token(id) if shape.layout.kinds[*id] == Kind::Word => "w".into(),
        Part::Token(id) if shape.layout.kinds[*id] == Kind::INTEGER => "n".into(),
        Part::Token(_) => "d".into(),
        Part::Text(_) => "text".into(),
        Part::Newline | Part::Hole => "/".into(),
        Part::List { count: Count::Linear { of, plus: 0, .. }, body, .. } => {
            format!("#{of}[{}]", described(shape, body))
        }
        Part::List { count: Count::Linear { of, plus, .. }, body, .. } => {
            format!("#{of}{plus:+}[{}]", described(shape, body))
        }
        Part::List { count, body, .. } => format!("{count:?}[{}]", described(shape, body)),
        Part::Choice { arms, .. } => {
            arms.iter().map(|(word, arm)| format!("({word} {})", described(shape, arm))).collect()
        }
    };
    parts.iter().map(describe).collect::<Vec<String>>().join(" ")
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn line(values: &[i64]) -> String {
    values.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

fn generated(shape: &Shape) -> Vec<String> {
    let inputs: Vec<_> = (0..120).filter_map(|number| shape.generate(number)).collect();
    assert!(inputs.iter().collect::<HashSet<_>>().len() > 30, "{inputs:?}");
    inputs
}

/// Takes any single step that still fails, until there is none.
fn shrunk(shape: &Shape, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut visited = HashSet::from([input.to_owned()]);
    let mut smallest = input.to_owned();
    loop {
        let reductions = shape.reductions(&smallest);
        let mut smaller = reductions
            .iter()
            .flat_map(|it| [it.most, it.most / 2 + 1, 1].into_iter().filter_map(|steps| (it.apply)(steps)));
        match smaller.find(|text| fails(text) && visited.insert(text.clone())) {
            Some(text) => smallest = text,
            None => return smallest,
        }
    }
}

fn random_tree(vertices: i64, rng: &mut Rng) -> String {
    let mut names: Vec<_> = (1..=vertices).collect();
    rng.shuffle(&mut names);
    let edge = |later: usize| {
        let mut ends = [names[rng.below(later)], names[later]];
        rng.shuffle(&mut ends);
        line(&ends)
    };
    line(&[vertices]) + &(1..names.len()).map(edge).collect::<String>()
}

fn is_tree(text: &str) -> bool {
    let [vertices, ends @ ..] = &numbers(text)[..] else { return false };
    let mut reached = HashSet::from([1]);
    for edge in ends.chunks(2).cycle().take(ends.len() * ends.len()) {
        if edge.iter().any(|end| reached.contains(end)) {
            reached.extend(edge);
        }
    }
    ends.len() as i64 == 2 * (vertices - 1) && reached == (1..=*vertices).collect()
}

#[test]
fn the_usual_layouts_are_learnt() {
    let queries = "6\nadd 1 2\nask 3\nadd 4 4\nask 1\nask 2\nadd 9 1\n";
    let cases: [(&[&str], &str); 12] = [
        (&["1 2\n", "5 7\n"], "n n /"),
        (&["3\n4 5 6\n", "1\n7\n", "0\n\n"], "n / #0[n] /"),
        (&["3 1.5 2.25 3", "2 0 -1.5"], "n #0[d] /"),
        (&["2 3\n1 2 3\n4 5 6\n", "1 2\n7 8\n", "3 1\n1\n2\n3\n"], "n n / #0[#1[n] /]"),
        (&["2 3\n.#.\n..#\n", "3 1\n#\n.\n.\n"], "n n / #0[w /]"),
        (&["2 3\n123\n456\n", "3 4\n1234\n9999\n1111\n"], "n n / #0[w /]"),
        (&["3\n1 2\n2 3\n", "4\n1 4\n2 4\n3 4\n"], "n / #0-1[n n /]"),
        (&["2\n1\n5\n3\n1 2 3\n", "3\n2\n1 1\n1\n9\n2\n4 5\n"], "n / #0[n / #3[n] /]"),
        (&["2\n1 2\n3\n5 6 7\n0\n", "3\n1 2 3\n0\n"], "Until(\"0\")[n / #2[n] /]"),
        (&[queries, "2\nask 5\nadd 3 3\n"], "n / #0[(add n n)(ask n) /]"),
        (&["1 2\n3 4\n5 6\n7 8\n", "9 9\n"], "Free[n n /]"),
        (&["Hello,  world!\n", "a\n"], "text /"),
    ];
    for (tests, layout) in cases {
        let shape = Shape::learn(examples(tests), true);
        assert_eq!(described(&shape, &shape.layout.parts), layout, "{tests:?}");
    }
}

#[test]
fn the_start_of_a_long_test_settles_a_count_and_a_range() {
    let mut tests = examples(&["2 2\n1\n2\n", "3 3\n1\n2\n3\n"]);
    tests.push(Example { text: "2 100000\n7\n7\n1\n9\n4\n1".into(), is_cut: true, is_sample: false });
    let shape = Shape::learn(tests, true);
    assert_eq!(described(&shape, &shape.layout.parts), "n n / #1[n /]");
    assert_eq!(shape.max_size(), Some(100_000));
    assert_eq!(shape.of_size(500, 0).unwrap().lines().count(), 501);
}

#[test]
fn a_grid_keeps_its_markers_and_loses_rows_and_columns() {
    let tests = ["2 3\nS.#\n..E\n", "1 2\nES\n", "4 4\n#..#\n.S..\n.#E.\n....\n", "2 1\nS\nE\n"];
    let shape = Shape::learn(examples(&tests), false);
    for grid in generated(&shape) {
        let size = numbers(grid.lines().next().unwrap());
        assert_eq!(grid.lines().skip(1).map(str::len).collect::<Vec<_>>(), vec![size[1] as usize; size[0] as usize]);
        assert_eq!((grid.matches('S').count(), grid.matches('E').count()), (1, 1), "{grid}");
    }
    let has_all = |grid: &str| "S#E".chars().all(|cell| grid.contains(cell));
    let smallest = shrunk(&Shape::learn(examples(&tests), true), "4 4\n#..#\n.S#E\n.#..\n....\n", has_all);
    assert_eq!(smallest, "1 3\nS#E\n");
}

#[test]
fn no_word_and_no_exact_bound_of_a_hidden_test_is_made() {
    let shape = Shape::learn(examples(&["ab 1\n", "password 918273645\n", "zebra -555123457\n"]), false);
    for input in (0..1_000).filter_map(|number| shape.generate(number)) {
        assert!(["password", "918273645", "555123457"].iter().all(|secret| !input.contains(secret)), "{input}");
    }
}

#[test]
fn a_source_lends_its_numbers_and_texts() {
    let shape = Shape::learn(examples(&["ab 1\n", "thequickbrownfox 1000000\n", "z 40\n"]), true);
    let hints = Hints::of("if word == 'brook' and count > 76543:");
    let inputs: String = (0..60).filter_map(|number| shape.hinted(number, &hints)).collect();
    assert!(inputs.contains("brook") && inputs.contains(" 76544\n"), "{inputs}");
}

fn function(parameters: &[(&str, Type)], constraints: &[&str]) -> (Signature, Shape) {
    let parameters = parameters.iter().map(|&(name, kind)| Parameter { name: name.into(), kind }).collect();
    let constraints = constraints.iter().map(|line| line.to_string()).collect();
    let signature = Signature { constraints, ..Signature::new("solve", parameters, Type::Int) };
    let shape = Shape::of_function(&signature, Vec::new(), true);
    (signature, shape)
}

#[test]
fn constraints_alone_make_mostly_legal_cases() {
    let cases: [(&[_], &[_]); 5] = [
        (
            &[("nums", Type::IntArray), ("k", Type::Int)],
            &["1 <= k <= nums.length <= 100", "-9 <= nums[i] <= 10^9", "nums is sorted"],
        ),
        (
            &[("word", Type::String), ("mark", Type::Char)],
            &["0 <= word.length <= 50", "word consists of lowercase English letters"],
        ),
        (
            &[("grid", Type::IntGrid)],
            &["1 <= grid.length, grid[i].length <= 9", "grid[i].length == grid[0].length", "0 <= grid[i][j] <= 1"],
        ),
        (
            &[("edges", Type::IntGrid), ("n", Type::Int)],
            &["1 <= n <= 1000", "edges[i].length == 2", "0 <= edges[i][j] < n"],
        ),
        (&[("root", Type::TreeNode)], &["-100 <= Node.val <= 100", "root is a binary search tree"]),
    ];
    for (parameters, constraints) in cases {
        let (signature, shape) = function(parameters, constraints);
        let rules = signature.parsed_constraints().unwrap();
        let inputs = generated(&shape);
        let is_legal =
            |input: &&String| signature.read(input).unwrap().iter().all(|case| rules.check(&signature, case).is_ok());
        assert!(inputs.iter().filter(is_legal).count() > inputs.len() / 2, "{constraints:?}");
    }
}

#[test]
fn a_binary_tree_loses_cases_and_nodes() {
    let (signature, shape) = function(&[("root", Type::TreeNode)], &["0 <= Node.val <= 100"]);
    let shown = |input: &str| signature.arguments_shown(input).unwrap();
    let smallest = shrunk(&shape, "2\n1\n4\n9\n5 3 8 null 4 7 null 77 9\n", |input| shown(input).contains("77"));
    assert_eq!(shown(&smallest).trim(), "root = [77]");
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_sorted_distinct_row_stays_so_and_keeps_its_count(seed: u64) {
        let rng = &mut Rng::new(seed);
        let mut test = |len: usize| {
            let mut values: Vec<_> = (-500..=500).collect();
            rng.shuffle(&mut values);
            values[..len].sort_unstable();
            line(&[len as i64]) + &line(&values[..len])
        };
        let shape = Shape::learn(examples(&[test(3), test(1), test(30), test(200)]), false);
        let is_legal = |text: &str| {
            let all = numbers(text);
            all[0] as usize == all.len() - 1 && all[1..].is_sorted_by(|one, other| one < other) && all.iter().all(|it| it.abs() <= 500)
        };
        for input in generated(&shape) {
            prop_assert!(is_legal(&input), "{}", input);
        }
        let fails = |text: &str| {
            assert!(is_legal(text), "{text}");
            numbers(text)[1..].iter().filter(|value| **value >= 10).count() >= 2
        };
        prop_assert_eq!(shrunk(&shape, "5\n-70 3 55 61 300\n", fails), "2\n10 11\n");
    }

    #[test]
    fn a_tree_is_made_and_shrunk_as_a_tree(seed: u64) {
        let rng = &mut Rng::new(seed);
        let tests = [4, 2, 9, 20, 50].map(|vertices| random_tree(vertices, rng));
        let shape = Shape::learn(examples(&tests), false);
        for input in generated(&shape) {
            prop_assert!(is_tree(&input), "{}", input);
        }
        let branches = |text: &str| {
            let ends = &numbers(text)[1..];
            is_tree(text) && ends.iter().any(|vertex| ends.iter().filter(|end| *end == vertex).count() >= 3)
        };
        let large = std::iter::repeat_with(|| random_tree(14, rng)).find(|tree| branches(tree)).unwrap();
        prop_assert_eq!(numbers(&shrunk(&Shape::learn(examples(&tests), true), &large, branches))[0], 4);
    }
}
