//! Holds a recurrence's Python, run in the sandbox, to the machine.

use super::Verdict;
use super::code::{Code, Judge, Settings};
use crate::db::Staging;
use crate::language::{self, Language};
use crate::problem::oracle::Oracle;
use crate::problem::signature::WrittenSignature;
use crate::problem::solver::{RecurrenceText, Solver};
use crate::problem::{Content, Spec, Test, TestData, builtin};
use crate::recurrence::{Limits, Recurrence};

fn judge() -> Judge {
    let languages = language::Settings { cache: None, compile_seconds: 60 };
    Judge::new(&Settings { sandbox: Default::default(), languages, repair_seconds: 0, hidden: Vec::new() }).unwrap()
}

/// On the small inputs to which the machine has an answer.
fn assert_agrees(judge: &Judge, solver: &Solver, recurrence: &Recurrence, memoised: bool) {
    let limits = Limits { steps: 20_000, ..Limits::SMALL };
    let answered = |call| solver.output_of(recurrence, &call, limits).ok().map(|answer| (call, answer));
    let (calls, answer): (Vec<_>, String) = solver.small_calls().unwrap().into_iter().filter_map(answered).unzip();
    let source = recurrence.python(&solver.signature.name, memoised);
    assert!(calls.len() >= 5, "{source}");
    let [input, answer] = [solver.join(&calls), answer].map(Content::Text);
    let tests = vec![Test::hidden("small", TestData::Files { input, answer })];
    let spec = Spec { signature: Some(solver.signature.clone()), tests, ..Spec::default() };
    let code = Code { language: Language::Python, source };
    let report = judge.judge(&spec, &Staging::temporary(), &code, &|_| ()).unwrap();
    assert_eq!(report.verdict, Verdict::Accepted, "{}\n{report:?}", code.source);
}

#[test]
fn every_built_in_recurrence_and_mistake_means_the_same_in_python() {
    let judge = judge();
    for solver in builtin::all().filter_map(|problem| problem.spec.recurrence_solver()) {
        for recurrence in solver.mistakes.iter().map(|(_, wrong)| wrong).chain([&solver.recurrence]) {
            assert_agrees(&judge, solver, recurrence, true);
        }
    }
}

#[test]
fn so_does_each_corner_of_the_notation() {
    let numbers = ("long f(int[] a, int k)", "0 <= a.length <= 7\n-9 <= a[i] <= 9\n-5 <= k <= 5");
    let text = ("int f(string s, char[] t)", "0 <= s.length, t.length <= 7\ns and t consist of 'a', '1', '2' and '\"'");
    let tree = ("int f(TreeNode root)", "0 <= root.length <= 7\n-9 <= Node.val <= 9");
    let judge = judge();
    for ((function, constraints), source) in [
        (numbers, "answer = sum(x / k + 10 * (x % k) + 100 * (-x) ** 2 - (-2) ** 3 ** 1 - (k - x) for x in a)"),
        (
            numbers,
            "answer = sum((x xor k) + (x & k | 2) + ~x + (x >> 1 << 2) + popcount(abs(x)) + bit(x, 1) for x in a)",
        ),
        (numbers, "answer = (k + 3 mod 4) * 2 + sqrt(k + 5)"),
        (numbers, "answer = k > 0"),
        (
            numbers,
            "answer = max(k > 0, -1) + 2 * (k and len(a)) + 4 * (k or 0) + 8 * (not k) + 16 * ((k < 1) == (k < 3))",
        ),
        (numbers, "answer = min(99, max(-99, min(a) / -2)) + 1000 * min(9, max(-9, max(a) * 3 - 1))"),
        (numbers, "answer = sum(i for i in 0..max(a)) + sum(a[0:min(i for i in 0..<len(a) if a[i] > 0)])"),
        (numbers, "g(i, low) = min(99, low / 2) if i == len(a)\n= g(i+1, min(low, a[i]))\nanswer = g(0, inf)"),
        (numbers, "answer = any(k <= 0, k >= len(a), a[k] > 0) + 2 * all(a[k] > 0 if 0 <= k < len(a), k != 1)"),
        (numbers, "answer = any(x != 0 for x in [k, a[0]]) + 2 * (k in [k * k, a[9]] if 0 <= k <= 1 else 0)"),
        (numbers, "answer = (k in a) + 2 * (k in 1..len(a)) + 4 * (sum(a) in 0..sum(x for x in a if x > k))"),
        (numbers, "D = [[1, 2], [-3]]\nanswer = sum(D) + D[1][0] + (a == [1]) + sum(k if k > 0, 5 if k < 2)"),
        (numbers, "print = k\nf(lambda, 0) = lambda\nf(1, i) = i\n__x = f(print, 0)\nanswer = __x + f(1, 2)"),
        (numbers, "answer = sum(k for k in 0..k for k in 0..k)"),
        (
            text,
            "answer = (s == t) + 2 * (s[1:] == \"a\") + 4 * any(c in \"a1\" for c in t) + 8 * (t[0:1] in [\"\", \"12\"])",
        ),
        (text, "answer = sum(c - 'a' + int(c) * (c < '2') for c in s) + int(t[0:0])"),
        (text, "g(c) = c == '\"'\nanswer = sum(g(c) for c in s) + int(t)"),
        (tree, "g(v) = 1 + sum(g(c) * c.val for c in children(v))\nanswer = g(root)"),
        (
            tree,
            "g(v, w) = (v != w) + 2 * (not v) if v == null or w == null\n= g(v.left, w.right)\nanswer = g(root, root)",
        ),
    ] {
        let signature = WrittenSignature::from_line(function, constraints).unwrap().read().unwrap();
        let solver = Solver::new(&signature, &RecurrenceText::new(source.into(), Vec::new()));
        let solver = solver.unwrap_or_else(|error| panic!("{source}: {error}"));
        assert_agrees(&judge, &solver, &solver.recurrence, source.len() % 2 == 0);
    }
}
