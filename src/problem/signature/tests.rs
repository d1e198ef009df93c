use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::constraints::{Bound, Measure, Order};
use super::*;
use crate::problem::Spec;

fn stated(line: &str, constraints: &str) -> Result<Signature> {
    WrittenSignature::from_line(line, constraints)?.read()
}

fn spec(line: &str, constraints: &str) -> Spec {
    Spec { signature: Some(stated(line, constraints).unwrap()), ..Spec::default() }
}

fn values(kind: Type) -> BoxedStrategy<Value> {
    let scalar = match kind.scalar() {
        Scalar::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Scalar::Int => any::<i32>().prop_map(|it| Value::Int(it.into())).boxed(),
        Scalar::Long => any::<i64>().prop_map(Value::Int).boxed(),
        Scalar::Double => any::<i32>().prop_map(|it| Value::Double(f64::from(it) / 64.0)).boxed(),
        Scalar::Char => (1..128u8).prop_map(|it| Value::Char(it.into())).boxed(),
        Scalar::String => r#"([a "'\\=,\]é]|\\u0020){0,4}"#.prop_map(Value::String).boxed(),
    };
    if kind == Type::TreeNode {
        let level_order = prop::collection::vec(prop_oneof![3 => scalar, 1 => Just(Value::Null)], 0..9);
        return level_order.prop_filter_map("an orphan", value::tree).boxed();
    }
    (0..kind.depth()).fold(scalar, |inner, _| prop::collection::vec(inner, 0..4).prop_map(Value::Array).boxed())
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_value_survives_both_of_its_spellings(
        (kind, value) in prop::sample::select(Type::ALL).prop_flat_map(|kind| (Just(kind), values(kind)))
    ) {
        let signature = stated(&format!("{kind} same({kind} given, int last)"), "").unwrap();
        let cases = vec![vec![value.clone(), Value::Int(7)]; 2];
        let input = signature.write(&cases);
        prop_assert_eq!(signature.read(&input).unwrap(), cases);
        prop_assert_eq!(signature.input_from_notation(&input).unwrap(), None);
        let shown = signature.arguments_shown(&input).unwrap();
        prop_assert_eq!(signature.input_from_notation(&shown).unwrap(), Some(input));

        let results = [value.clone(), value];
        let output = signature.write_results(&results);
        prop_assert_eq!(signature.read_results(&output).unwrap(), results);
        let typed = signature.results_shown(&output).unwrap();
        let read_back = signature.output_from_notation(&typed).unwrap().unwrap_or(typed);
        prop_assert_eq!(signature.read_results(&read_back), signature.read_results(&output));
    }

    #[test]
    fn a_constraint_is_refused_or_can_be_checked(
        words in prop::collection::vec(prop::sample::select(vec![
            "g", "s", "t", "k", "n", "g[i]", "g[i][j]", "g[0]", "s[i]", "s[i][j]", "[i]", ".length", "Node.val", "cases",
            "<=", "<=", "==", "<", ",", "-", "^", "/", "0", "2", "1e300", "is", "sorted", "distinct", "digits", "or",
        ]), 1..6)
    ) {
        if let Ok(signature) = stated("int f(int[][] g, string[] s, TreeNode t, int k)", &words.join(" ")) {
            let constraints = signature.parsed_constraints().unwrap();
            prop_assert_eq!(constraints.domains(&signature).len(), 4);
            let case = &signature.read("1  2 0 2 5 -5  2 \"\" b  3 1 null 2  0").unwrap()[0];
            if let Err(cause) = constraints.check(&signature, case) {
                prop_assert!(cause.contains(&signature.constraints[0]));
            }
        }
    }
}

#[test]
fn a_signature_is_read_loosely_and_written_plainly() {
    for (typed, written) in [
        (" boolean isIn (String [] words,long k); ", "bool isIn(string[] words, long k)"),
        ("treenode f(int_array a, char [] [] b)", "TreeNode f(int[] a, char[][] b)"),
        ("void f(int k, int[] a, int[] b) -> a", "void f(int k, int[] a, int[] b)"),
        ("void f(int[] a, ListNode b)->b", "void f(int[] a, ListNode b) -> b"),
    ] {
        assert_eq!(stated(typed, "").unwrap().to_string(), written);
    }
    for (typed, cause) in [
        ("void f(string s)", "needs an array"),
        ("void f(int[] a, int k) -> k", "cannot be changed in place"),
        ("void f(int[] a) -> b", "not a parameter"),
        ("int f(int[] a) -> a", "must be void"),
        ("int f(int[][][] a)", "not a type"),
    ] {
        assert!(stated(typed, "").unwrap_err().to_string().contains(cause), "{typed}");
    }
}

#[test]
fn a_case_is_typed_in_notation_or_as_standard_input() {
    let two_sum = spec("int[] twoSum(int[] nums, int target)", "");
    for typed in ["nums = [2,7], target = 9", "[2, 7]\r\n9", "Input: target=9 nums=[2,7,]", "1\n2\n2 7\n9"] {
        assert_eq!(two_sum.typed_input(typed).unwrap(), "1\n2\n2 7\n9\n", "{typed}");
    }
    for (typed, cause) in [
        ("nums = [2,7]", "“target” has no value"),
        ("nums = [2], nums = [7]", "“target” has no value"),
        ("num = [2], target = 9", "“num” is not a parameter of twoSum(nums, target)"),
        ("[2 7]\n9", "in “nums”, expected a comma or “]” at “7]”"),
        ("[2,3000000000]\n9", "expected a 32-bit int at “3000000000]”"),
        ("[2,7] 9", "after “nums”, expected a comma or a new line"),
    ] {
        let refusal = two_sum.typed_input(typed).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(["[0,1]", "2 0 1"].map(|typed| two_sum.typed_output(typed).unwrap()), ["2 0 1\n"; 2]);

    let one = spec("int f(int n)", "");
    let read = ["0", "5", "1\n5", "2\n5"].map(|typed| one.typed_input(typed).unwrap());
    assert_eq!(read, ["1\n0\n", "1\n5\n", "1\n5\n", "2\n5\n"]);

    let texts = spec("string f(string a, string b)", "");
    assert_eq!(texts.typed_input("a = \"\", b = 'x y'").unwrap(), "1\n\"\"\n\"x\\u0020y\"\n");
    assert_eq!(texts.signature.unwrap().arguments_shown("1 \"a\" b").unwrap(), "a = \"\\\"a\\\"\"\nb = \"b\"");

    let tree = spec("int f(TreeNode root)", "");
    assert_eq!(tree.typed_input("[1,null,2,null,null]").unwrap(), "1\n3\n1 null 2\n");
    assert!(tree.typed_input("[1,null,null,2]").unwrap_err().contains("no parent"));
    assert!(tree.misfit_input(b"1 2 null 2").unwrap().contains("no parent"));
}

#[test]
fn a_cycle_is_shown_among_the_other_results() {
    let signature = stated("ListNode f(int n)", "").unwrap();
    assert_eq!(signature.results_shown("2 1 2\ncycle\n").unwrap(), "[1, 2]\n(a cycle)");
}

#[test]
fn each_constraint_takes_its_edge_and_refuses_what_lies_past_it() {
    for (parameters, constraints, legal, illegal, cause) in [
        ("int[] a", "1 <= a.length <= 2", "[1,2]", "[]", "a.length is 0"),
        ("long[] a", "-2^31 <= a[i] <= 2³¹ - 1", "[-2147483648,2147483647]", "[0,2147483648]", "a[1] is 2147483648"),
        ("int n", "1 ≤ n < 1,500", "1499", "1500", "n is 1500"),
        ("int n", "n is in the range [1,100].", "100", "101", "n is 101"),
        ("double x", "-0.5 < x <= 1e2", "100", "-0.5", "x is -0.5"),
        ("int[] a, int k", "1 <= k <= a.length", "[5],1", "[5],2", "k is 2 and a.length is 1"),
        ("int[] a, string b", "a.length == len(b)", "[1],'é'", "[1],''", "b.length is 0"),
        ("int[] a, int[] b", "0 <= a[i], b[j] <= 5 * 10", "[0],[50]", "[0],[1,51]", "b[1] is 51"),
        ("int[] a, int m, int n", "a.length == m + n", "[1,2],1,1", "[1],1,1", "m is 1"),
        ("int[][] g", "0 <= g[i][j] <= 200", "[[],[200]]", "[[1],[2,-1]]", "g[1][1] is -1"),
        ("int[][] g", "g[i].length == g[0].length", "[[1],[2]]", "[[1],[]]", "g[1].length is 0"),
        ("int[][] g", "g is rectangular", "[]", "[[],[1]]", "g[1].length is 1"),
        ("int[][] g", "m * n <= 3\nm == g.length\nn == g[i].length", "[[1,2,3]]", "[[1,2],[3,4]]", "g.length is 2"),
        ("int[][] g", "n == g.length == g[i].length", "[[1]]", "[[1,2]]", "g[0].length is 2"),
        ("int[][] g", "g[i][0] < g[i][1]", "[[1,2]]", "[[1,2],[2,2]]", "g[1][0] is 2"),
        ("int[][] g", "g[i][j] is either 0 or 1", "[[0,1]]", "[[2]]", "g[0][0] is 2"),
        ("int[][] g", "All the pairs g[i] are unique", "[[1,2],[2,1]]", "[[1,2],[1,2]]", "g has [1, 2] twice"),
        ("int[] a", "a is sorted in non-decreasing order", "[1,1]", "[2,1]", "a has 2 before 1"),
        ("int[][] g", "Each row of g is sorted", "[[3],[1,2]]", "[[1],[3,2]]", "g[1] has 3 before 2"),
        ("int[] a", "a is strictly decreasing", "[2,1]", "[1,1]", "a has 1 before 1"),
        ("int[] values", "All the values of values are distinct", "[1,2]", "[1,2,1]", "values has 1 twice"),
        ("string s", "s is distinct", "'ab'", "'aba'", "s has \"a\" twice"),
        ("string s, string t", "s and t consist of lowercase English letters.", "'','az'", "'a','A'", "t has \"A\""),
        ("string[] w", "w[i] consists of digits, spaces and 'a'-'c'", "['1 c']", "['1','d']", "w[1] has \"d\""),
        ("char[][] g", "g[i][j] is '0' or '1'", "[['0']]", "[['2']]", "g[0][0] has \"2\""),
        ("string s", "s consists of parentheses only '()[]{}'", "'(]'", "'<'", "s has \"<\""),
        ("TreeNode t", "The number of nodes in the tree is in the range [0, 2]", "[1,null,2]", "[1,2,3]", "in t is 3"),
        ("TreeNode t, ListNode l", "-1 <= Node.val <= 1", "[1,null,-1],[0]", "[1],[2]", "a value in l is 2"),
        ("TreeNode t", "t is a binary search tree", "[2,1,4,null,null,3]", "[2,1,4,null,null,2]", "2 out of order"),
        ("ListNode a, ListNode b", "Both a and b are sorted", "[1,2],[]", "[],[2,1]", "b has 2 before 1"),
        ("int n", "cases <= 2", "n = 1, n = 2", "n = 1, n = 2, n = 3", "cases is 3"),
    ] {
        let spec = spec(&format!("int f({parameters})"), constraints);
        let misfit = |typed| spec.misfit_input(spec.typed_input(typed).unwrap().as_bytes());
        assert_eq!(misfit(legal), None, "{constraints}");
        let refusal = misfit(illegal).expect(constraints);
        assert!(refusal.contains(cause) && constraints.lines().any(|line| refusal.contains(line)), "{refusal}");
    }
}

#[test]
fn a_line_that_could_be_misread_is_refused_by_name() {
    for line in [
        "a[i] != a[j]",
        "a[i] <= a[i + 1]",
        "a[k] > 0",
        "1 <= n <= 10",
        "1 <= a <= 10",
        "1 <= k.length",
        "1 <= 2",
        "- 1 <= k",
        "a is not sorted",
        "a is sorted and rotated",
        "a is a BST",
        "g is distinct",
        "s consists of vowels",
        "s is not ''",
        "Only one valid answer exists.",
        "k <= cases",
        "1 <= k <= 9, 1 <= a.length <= 5",
        "a contains 5",
        "s is 'up' or 'down'",
        "s consists of ASCII characters and digits",
        "the values of g[i] are distinct",
    ] {
        let refusal = stated("int f(int[] a, int k, string s, int[][] g)", line).expect_err(line).to_string();
        assert!(refusal.starts_with(&format!("The constraint “{line}” is not understood: ")), "{refusal}");
    }
}

#[test]
fn constraints_are_summed_up_for_making_cases() {
    let lines = "1 <= n <= 50\na.length == n\n0 < k < a.length\n-5 <= a[i] <= k\na is sorted\ng is rectangular";
    let signature = stated("int f(int n, int[] a, int k, int[][] g)", lines).unwrap();
    let [n, a, k, g] = &signature.parsed_constraints().unwrap().domains(&signature)[..] else { panic!() };
    let length = |offset| Bound::Of { measure: Measure::Length { parameter: 1, depth: 0 }, offset };
    assert!(n.values.least.contains(&length(0)) && n.values.most.contains(&length(0)));
    assert!(a.lengths[0].least.contains(&Bound::Int(2)) && a.lengths[0].most == [Bound::Int(50)]);
    assert_eq!((&k.values.least[0], &k.values.most[..]), (&Bound::Int(1), &[length(-1), Bound::Int(49)][..]));
    assert!(a.values.most.contains(&Bound::Of { measure: Measure::Value { parameter: 2 }, offset: 0 }));
    assert_eq!(a.sorted, Some(Order { descending: false, strict: false }));
    assert!(g.rectangular && !a.rectangular);
}

#[test]
fn a_hack_is_one_call_unless_the_constraints_bound_the_calls() {
    let hack = |constraints, input| spec("int f(int n)", constraints).check_hack(input);
    assert!(hack("n <= 9", "2 1 1").is_err());
    assert!(hack("n <= 9", "1 1").is_ok() && hack("n <= 9\ncases <= 5", "2 1 1").is_ok());
}
