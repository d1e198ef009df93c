use super::Source;
use crate::judge::code::Code;
use crate::language::Language::{self, C, Cpp, Java, Javascript, Python, Rust};
use crate::problem::builtin;

fn ask(language: Language, source: &str, question: impl Fn(&Source) -> bool) -> bool {
    let code = Code { language, source: source.into() };
    question(&Source::new(&code, builtin::find("stone-game").unwrap().spec.signature.as_ref()))
}

/// Each source with `RESULT` as a constant, and then as something that is worked out from the row `p`.
#[track_caller]
fn assert_told_apart(sources: &[(Language, &str)], constant: &str, worked_out: &[&str]) {
    for &(language, source) in sources {
        let ignores = |result: &str| ask(language, &source.replace("RESULT", result), |it| it.ignores_input("true"));
        assert!(ignores(constant), "{source}");
        for result in worked_out {
            assert!(!ignores(result), "{result} in {source}");
        }
    }
}

#[test]
fn a_function_ignores_its_input_when_it_names_no_parameter() {
    let sources = [
        (
            Python,
            "class Solution:\n    def stoneGame(self, p: list[int]) -> bool:\n        '''p'''\n        return RESULT",
        ),
        (Python, "def best(p):\n    return max(p)\ndef stone_game(p):\n    return RESULT  # p"),
        (C, "bool stoneGame(int *p, int n) { return RESULT; }"),
        (Cpp, "class Solution { public: bool stoneGame(const vector<int>& p) { int a; return RESULT; } };"),
        (Java, "class Solution { public boolean stoneGame(int[] p) { return RESULT; } }"),
        (Rust, "impl Solution { pub fn stone_game(mut p: Vec<i32>) -> bool { RESULT } }"),
        (Javascript, "var stoneGame = function(p) { return RESULT; };"),
        (Javascript, "const stoneGame = (p) => RESULT;"),
    ];
    assert_told_apart(&sources, "1 > 0", &["p[0] > 0", "best(p)", "arguments[0][0] > 0"]);
}

#[test]
fn a_whole_program_ignores_its_input_when_it_only_reads_and_prints() {
    let sources = [
        (Python, "for _ in range(int(input())):\n    input()\n    p = [int(x) for x in input().split()]\n    print(RESULT)"),
        (Python, "def main():\n    t = int(input())\n    while t > 0:\n        t -= 1\n        print(RESULT)\nif __name__ == '__main__':\n    main()"),
        (C, "#include <stdio.h>\nint t, n, p[999];\nint main() { if (scanf(\"%d\", &t) != 1) return 0;
             while (t-- > 0) { scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", &p[i]); puts(RESULT); } }"),
        (Cpp, "#include <bits/stdc++.h>\nint main() { int t, n; std::cin >> t; while (t--) { std::cin >> n;
               std::vector<long long> p(n); for (auto &x : p) std::cin >> x; std::cout << (RESULT) << '\\n'; } }"),
        (Java, "class Main { public static void main(String[] a) { var in = new Scanner(System.in);
                List<Integer> p = new ArrayList<>(); for (int t = in.nextInt(); t > 0; t--) System.out.println(RESULT); } }"),
        (Rust, "fn main() -> Result<(), E> { let p: Vec<i64> = read(stdin())?.map(|it| it.parse::<i64>()).collect();
                for _ in 0..p[0] { println!(\"{}\", RESULT); } Ok(()) }"),
        (Javascript, "const p = require('fs').readFileSync(0, 'utf8').split(/\\s+/).map(x => +x);
                      for (let i = 0; i < p[0]; i++) console.log(RESULT);"),
    ];
    let worked_out = [
        "p[0] > 0",
        "words[p[0]]",
        "p[0] < 0 ? \"true\" : \"true\"",
        "true && p[0]",
        "\"true\" if p[0] else \"false\"",
    ];
    assert_told_apart(&sources, "\"true\"", &worked_out);
}

#[test]
fn a_whole_program_may_put_a_constant_functions_result_in_words() {
    let sources = [
        (
            Python,
            "def wins(p) -> bool:\n    return RESULT\nfor p in rows(input()):\n    print('true' if wins(p) else 'false')",
        ),
        (
            Cpp,
            "bool stoneGame(vector<int>& p) { return RESULT; }
               int main() { while (cin >> n) cout << (Solution().stoneGame(p) ? \"true\" : \"false\"); }",
        ),
        (
            Rust,
            "fn wins(p: &[i64]) -> bool { RESULT }
                fn main() { for p in rows(stdin()) { if wins(&p) { say(\"true\") } else { say(\"false\") } } }",
        ),
    ];
    assert_told_apart(&sources, "true", &["p[0] > 0", "p[0]", "true & p[0]"]);
}

#[test]
fn a_stub_or_an_alias_does_not_speak_for_the_code_that_runs() {
    for (language, source) in [
        (Python, "def stoneGame(p):\n    return True\nfor _ in range(int(input())):\n    print(int(input()) > 0)"),
        (Javascript, "function solve(p) { return p[0] > 0; }\nconst stoneGame = memo(solve);"),
        (Javascript, "const stoneGame = ([a, b]) => b !== 0;"),
        (C, "#define FIRST p[0]\nbool stoneGame(int *p, int n) { return FIRST > 0; }"),
        (C, "bool stoneGame(int *p, int n) { return n > 0; }"),
        (Python, "def stoneGame(p):\n    while p[0] > 0:\n        return True\n    return False"),
        (Python, "if ) ] ? < #"),
    ] {
        assert!(!ask(language, source, |it| it.ignores_input("true")), "{source}");
    }
}

#[test]
fn a_maximum_or_a_table_weighs_moves_and_a_running_total_does_not() {
    for (language, source, weighs) in [
        (Python, "gap = max(gap, v[i] - later)", true),
        (C, "one = v[i] - f[i + 1]; f[i] = one > two ? one : two;", true),
        (Python, "score[i % 2] += v[i] + v[i + 1]\ntake = min(2, n - i)", false),
        (Java, "v[i] = in.nextInt(); gap += v[i] - v[i + 1];", false),
    ] {
        assert_eq!(ask(language, source, |it| it.weighs_moves()), weighs, "{source}");
    }
}
