use proptest::prelude::*;

use super::*;
use crate::game::misconception::testing::seeded;

const ROBBER: &str = r#"
n = len(a)
best(i) means "the most from house {i} on" for i in 0..n
best(i) = 0 if i >= n
        = max(best(i+1), a[i] + best(i+2) as "rob {a[i]}")
answer = best(0)"#;

fn read(source: &str) -> Result<Recurrence, SourceError> {
    let parameters = [("a", Type::Int.list()), ("s", Type::Char.list()), ("k", Type::Int), ("root", Type::Node)];
    Recurrence::read(source, &parameters.map(|(name, kind)| (name.to_owned(), kind)), Type::Int)
}

/// With `s = "abca12"`, `k = 5` and the tree `[1, 2, 3, null, 4]`.
fn arguments(a: &[i64]) -> Vec<Argument> {
    let list = |values: Vec<i64>| Argument::List(values.into_iter().map(Argument::Int).collect());
    let tree = Argument::Tree(vec![Some(1), Some(2), Some(3), None, Some(4)]);
    vec![list(a.to_vec()), list("abca12".bytes().map(i64::from).collect()), Argument::Int(5), tree]
}

fn solve(source: &str) -> Result<i64, Fault> {
    let recurrence = read(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    recurrence.solve(&arguments(&[2, 7, 9, 3, 1]), Limits::SMALL).map(|solved| solved.answer)
}

#[test]
fn terms_mean_what_the_manual_says() {
    for (term, value) in [
        ("1 + 2 * 3 - -4", 11),
        ("-7 / 2 * 10 + -7 % 3", -38),
        ("2^k + 10^2 + k**2 - 2**2**3", -99),
        ("6 + 7 mod 5", 3),
        ("6 + 7 % 5", 8),
        ("k ^ 1 << 1", 7),
        ("(k xor 1) | 8 & ~0", 12),
        ("1e9 + 7 == 1_000_000_007", 1),
        ("(0 <= k < 5) + (0 ≤ k ≤ 5) + (k ≠ 5) + (k = 5)", 2),
        ("!(k > 1) || k > 2 && True", 1),
        ("k > 9 and a[k] > 0", 0),
        ("1 if k > 9 else 2 if k > 4 else 3", 2),
        ("(k > 4 ? 10 : 20) + (if k > 5 then 1 else 2)", 12),
        ("max(1, 9 if k > 5, 3)", 3),
        ("sum(a) + max(a[1:3]) + min(a[:2]) + len(a[3:]) + a.length + s.size()", 46),
        ("sum(i * j for i in 1..2 for j in i..<4 if j != 2)", 10),
        ("sum(i * j for i in 1..2, j in 1..3)", 18),
        ("sum(i for i in range(k)) + sum(d for d in [1, k])", 16),
        ("max(0, x for x in a if x > 9)", 0),
        ("(min(x for x in a if x > 9) == inf) + (inf - 5 == ∞) + (-inf < -10^30)", 3),
        ("any(x == 9 for x in a) + all(x > 1 for x in a)", 1),
        ("(s[0] == s[3]) + (s[1] == ‘b’) + (s[0:2] == \"ab\") + (s[2:3] == 'c') + (s[2] - 'a')", 6),
        ("max{1, k} + Math.min(2, float('inf')) + (math.inf == INT_MAX) + (root is not None) + (root is None)", 9),
        ("int(s[4:]) + int(s[5])", 14),
        ("(7 in a) + (8 not in a) + ('c' in s) + (k in 1..5) + (k in [1, 2])", 4),
        ("bit(k, 2) + bit(k, 1) + popcount(255) + abs(-3) + sqrt(24)", 16),
        ("root.left.right.val * 10 + sum(c.val for c in children(root)) + (root->left->left == None)", 46),
    ] {
        assert_eq!(solve(&format!("answer = {term}")), Ok(value), "{term}");
    }
}

#[test]
fn cases_read_as_people_write_them() {
    for source in [
        "f(0) = 1\nf(1) = 1\nf(k) = f(k-1) + f(k-2)\nanswer = f(k)",
        "f(n) = f(n-1) + f(n-2)\r\nf(0) = 1; f(1) = 1\r\nreturn f(k)",
        "dp[0] = 1\ndp[1] = 1\ndp[i] = dp[i-1] +\n  dp[i-2]  # the last step\nAnswer = dp[k]",
        "answer = f(0)\nf(k) = 1\nf(i) = 0, if i > k\n = f(i+1)\n   + f(i+2) otherwise",
        "// two steps\nf(i) = 1 for i in 0..1\nf(i) = f(i-1) + f(i-2) for i >= 2\nanswer = f(k)",
        "f(i) = 1 if i < 2\n  else f(i-1) + f(i-2)\nanswer = f(k)",
        "c[i][0] = 1\nc[i, i] = 1\nc(i, j) = c[i-1][j-1] + c[i-1, j]\nanswer = c(k, 2) - 2",
        "f(v) = 0 if not v\n = 2 + f(v.left) + f(v.right)\nanswer = f(root)",
        "even(i) = i == 0 or odd(i-1)\nodd(i) = i > 0 and even(i-1)\nanswer = 8 * odd(k)",
    ] {
        assert_eq!(solve(source), Ok(8), "{source}");
    }
}

#[test]
fn a_text_that_is_no_recurrence_is_told_why() {
    for (source, words) in [
        ("f(i) = 1", "“answer = f(…)”"),
        ("answer = f(n)\nf(i) = 1", "Line 1: “n” is not defined. Here you can use a, s, k, root. To define it"),
        ("f(i) = max(1,\nanswer = f(1)", "Line 1: A “(” is never closed."),
        ("f(i) = 1\nf(j) = 2\nanswer = f(1)", "Line 2: Line 1 already gives"),
        ("f(i) = 1\nanswer = f(1, 2)", "“f” takes 1 argument, but has 2 here."),
        ("answer = k^2", "could mean two things"),
        ("answer = s[0] == 0", "as '0'"),
        ("answer = a + 1", "needs a number, but has a list"),
        ("answer = 1.5", "Numbers are whole"),
        ("answer = 2k", "but found “k”"),
        ("answer = a(0)", "“a[i]”"),
        ("k = 1\nanswer = k", "is an input"),
        ("= 1", "there is none"),
        ("answer = k // take it", "A comment starts with “#”."),
        ("m, n = 1, 2", "a line of its own"),
        ("answer = |a|", "len(x)"),
        ("answer = max((x for x in a), default=0)", "as one more item"),
        ("f(i) = a[j] for j in 0..i", "goes inside min"),
        (&format!("answer = {}1{}", "(".repeat(2_000), ")".repeat(2_000)), "nested too deeply"),
        (&format!("answer = 1{}", "+1".repeat(2_000)), "nested too deeply"),
        (&format!("answer = {}1", "-".repeat(2_000)), "nested too deeply"),
        (&"#".repeat(9_000), "the limit is 8 KiB"),
    ] {
        let error = read(source).unwrap_err().to_string();
        assert!(error.contains(words), "{source:.60}: {error}");
    }
}

#[test]
fn a_fault_names_its_cell() {
    for (cases, cause, cell, words) in [
        ("f(i) = f(i)", Cause::Circular, Some("f(2)"), "f(2) → f(2)"),
        ("f(i) = f(3 - i)", Cause::Circular, Some("f(2)"), "f(2) → f(1) → f(2)"),
        ("f(i) = a[i] + f(i+1)", Cause::Outside, Some("f(5)"), "reads a[5], but its last index is 4"),
        ("f(i) = a[i] + f(i-1)", Cause::Outside, Some("f(−1)"), "a[−1]"),
        ("f(i) = f(i-1) + f(i-2)", Cause::NoBaseCase, Some("f(−1)"), "f(1) → f(0) → f(−1)"),
        ("f(i) = f(i+1)", Cause::NoBaseCase, Some("f(7)"), "no base case stops it"),
        ("f(i) = f(i-1) if i > 0", Cause::NoBaseCase, Some("f(0)"), "none of the cases"),
        ("f(i) = root.right.left.val", Cause::Outside, Some("f(2)"), "“.val” of null"),
        ("f(i) = 1 / (i - 2)", Cause::Arithmetic, Some("f(2)"), "divides by zero"),
        ("f(i) = inf - inf", Cause::Arithmetic, Some("f(2)"), "inf - inf"),
        ("f(i) = 10^36 + 1", Cause::Arithmetic, Some("f(2)"), "modulus"),
        ("f(i) = inf", Cause::Answer, None, "The answer is ∞"),
        ("f(i) = sum(j for j in 0..10^30)", Cause::Limit, None, "2,000,000 steps"),
        ("f(i) = g(10^6)\ng(0) = 0\ng(i) = g(i-1)", Cause::Limit, None, "chain of over 5,000"),
        ("f(i) = sum(g(j * 10^9) for j in 0..10^9)\ng(i) = 0", Cause::Limit, None, "100,000 cells"),
    ] {
        let fault = solve(&format!("{cases}\nanswer = f(2)")).unwrap_err();
        assert_eq!((fault.cause, fault.cell.as_deref()), (cause, cell), "{cases}: {}", fault.message);
        assert!(fault.message.contains(words), "{cases}: {}", fault.message);
    }
}

#[test]
fn a_chain_as_long_as_the_limit_fits_the_stack() {
    let recurrence = read("f(0) = 0\nf(i) = max(1 + f(j) for j in i-1..i-1)\nanswer = f(119_999)").unwrap();
    assert_eq!(recurrence.solve(&arguments(&[]), Limits::JUDGING).unwrap().answer, 119_999);
}

#[test]
fn three_million_cells_with_scattered_indices_fit_the_memory() {
    let mut memo = memo::Memo::new(1, Limits::JUDGING.bytes);
    for cell in 0..10_000 {
        assert_eq!(memo.find_or_add(0, &[0, -10 - cell as i128], cell), cell);
    }
    assert!(3_200_000 * (memo.bytes / 10_000 + size_of::<i128>()) < Limits::JUDGING.bytes * 5 / 6);
}

#[test]
fn a_table_tells_how_each_cell_comes_about() {
    let recurrence = read(ROBBER).unwrap();
    let input = arguments(&[2, 7, 9, 3, 1]);
    let table = recurrence.tabulate(&input, Limits::SHOWN);
    assert_eq!(Vec::from_iter(table.cells.iter().map(|cell| cell.derivation.value)), [0, 0, 1, 3, 10, 10, 12]);
    let cell = &table.cells[4];
    assert_eq!((&*cell.name, &*cell.meaning), ("best(2)", "the most from house 2 on"));
    assert_eq!(cell.derivation.working, "max(best(3), 9 + best(4)) = max(3, 9 + 1)");
    assert_eq!((&cell.derivation.reads[..], &cell.derivation.chosen[..]), (&[3, 2][..], &[2][..]));
    let labels = table.traceback().into_iter().flat_map(|cell| &table.cells[cell].derivation.labels);
    let robbed: Vec<_> = labels.map(|label| (label.text.as_str(), label.places[0].path[0])).collect();
    assert_eq!(robbed, [("rob 2", 0), ("rob 9", 2), ("rob 1", 4)]);

    let given: Vec<_> = table.cells.iter().zip([0, 0, 5, 3, 10, 10, 12]).collect();
    assert_eq!(recurrence.follow(&input, &given, Limits::SHOWN), [0, 0, 1, 5, 14, 10, 12].map(Some));
}

#[test]
fn a_table_is_filled_as_loops_would_and_is_kept_up_to_a_fault() {
    let names = |source: &str| {
        let cells = read(source).unwrap().tabulate(&arguments(&[4, 5]), Limits::SHOWN).cells;
        Vec::from_iter(cells.into_iter().map(|cell| cell.name)).join(" ")
    };
    let grid = "d(i, j) = 1 if i * j == 0\n = d(i, j-1) + d(i-1, j)\nanswer = d(1, 1)";
    assert_eq!(
        names(&format!("d(i, j) means '' for i in 0..1 for j in 0..1\n{grid}")),
        "d(0, 0) d(0, 1) d(1, 0) d(1, 1)"
    );
    let stretches = "d(i, i) = 1\nd(i, j) = d(i+1, j) + d(i, j-1)\nanswer = d(0, 2)";
    assert_eq!(names(stretches), "d(0, 0) d(1, 1) d(2, 2) d(0, 1) d(1, 2) d(0, 2)");
    assert_eq!(names("f(0) = 0\nf(i) = f(i-1) + a[i]\nanswer = f(2)"), "f(0) f(1)");
}

#[test]
fn a_table_of_three_indices_is_laid_out_in_layers() {
    let source = "f(b, i, j) = i + j\nanswer = sum(f(b, i, j) for b in [false, true] for i in 0..2 for j in i..2)";
    let table = read(source).unwrap().tabulate(&arguments(&[]), Limits::SHOWN);
    let grids = table.grids().unwrap();
    assert_eq!(Vec::from_iter(grids.iter().map(|grid| &grid.title)), ["f(false, i, j)", "f(true, i, j)"]);
    let row = grids[1].cells[1].iter().map(|cell| cell.map(|cell| table.cells[cell].derivation.value));
    assert_eq!(Vec::from_iter(row), [None, Some(2), Some(3)]);
}

#[test]
fn mutants_make_each_slip_once() {
    let mutants = read(ROBBER).unwrap().mutants(20);
    let answer =
        |mutant: &Recurrence| mutant.solve(&arguments(&[2, 7, 9, 3, 1]), Limits::SMALL).ok().map(|it| it.answer);
    let made: Vec<_> = mutants.iter().map(|(slip, mutant)| (*slip, answer(mutant))).collect();
    let missing = [12, 0].map(|answer| (Slip::MissingChoice, Some(answer)));
    assert_eq!(made[..3], [(Slip::BaseCase, Some(13)), (Slip::Boundary, None), (Slip::Opposite, Some(0))]);
    assert_eq!(made[3..], missing);
}

#[test]
fn the_maths_shows_how_a_term_was_grouped() {
    let shown = maths("answer = a + b % M + min(f(j) + 1 for j in 0..<n)", &[]).unwrap();
    assert_eq!(shown, r"$$\mathrm{answer} = a + (b \bmod M) + \min_{0 \le j < n} (f(j) + 1)$$");
}

const PIECES: &str = "f( f( g( ) ) ) , , + - * / % ^ ** << & = == < .. ..< [ ] : ? . \n \n i j k a s root 0 1 2 inf 'a' \
    \"{i}\" if else for in and not mod as means max( sum( any( len( int( children( val left answer null";

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn an_edited_recurrence_is_refused_or_its_table_agrees_with_its_answer(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, any::<prop::sample::Index>()), 1..4),
        a in prop::collection::vec(-9..9i64, 0..5),
    ) {
        let start = "f( i ) = 0 if i < 0 \n = max( f( i - 1 ) , a [ i ] + f( i - 2 ) as \"{i}\" ) \n answer = f( len( a ) - 1 )";
        let mut words: Vec<_> = start.split(' ').collect();
        for (place, removed, piece) in edits {
            let at = place.index(words.len() - 1);
            words.splice(at..at + removed, [*piece.get(&Vec::from_iter(PIECES.split(' ')))]);
        }
        let source = words.join(" ");
        let Ok(recurrence) = read(&source) else { return Ok(()) };
        prop_assert!(maths(&source, &["a", "s", "k", "root"]).is_ok());
        let table = recurrence.tabulate(&arguments(&a), Limits::SHOWN);
        let answer = recurrence.solve(&arguments(&a), Limits::SHOWN).ok().map(|solved| i128::from(solved.answer));
        prop_assert_eq!(table.answer.map(|answer| answer.value), answer);
        for (place, cell) in table.cells.iter().enumerate() {
            prop_assert!(cell.derivation.reads.iter().all(|read| *read < place));
        }
    }
}
