//! What contest templates and other judges teach people to write.

use super::kits::{self, Kit};
use super::pasted::accepts;
use super::{expect, one_pile};

/// Each is a whole program for a problem whose one answer is `true`.
#[track_caller]
fn run_well(programs: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let problem = one_pile::package(folder.path(), 5.0, 512);
    for (extension, source) in programs {
        expect("accepted", problem.to_str().unwrap(), extension, source);
    }
}

#[test]
fn a_program_can_tell_that_it_is_on_a_judge() {
    let c = "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"out\", \"w\", stdout);\n#endif\nputs(\"true\"); }";
    run_well(&[
        ("c", c),
        ("cpp", c),
        (
            "java",
            "class A { public static void main(String[] a) { System.out.print(Boolean.getBoolean(\"ONLINE_JUDGE\")); } }",
        ),
        ("rs", "fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)); }"),
        ("py", "import os\nprint('ONLINE_JUDGE' in os.environ)"),
    ]);
}

#[test]
fn a_program_may_end_in_any_usual_way() {
    run_well(&[
        ("c", "#include <stdio.h>\nvoid main() { printf(\"true\\n%s\", \" \"); }"),
        ("py", "print(True)\nexit(code=0)\nprint(False)"),
        ("py", "print(True)\nquit(code=None)\nprint(False)"),
    ]);
    expect("runtime_error", "stone-game", "py", "input()\nexit(code=3)");
}

#[test]
fn java_starts_at_the_main_that_its_author_meant() {
    let class = |head: &str, body: &str| format!("{head} {{ public static void main(String[] args) {{ {body} }} }}\n");
    let scratch = class("class Scratch", "System.out.println(0);");
    run_well(&[
        ("java", &(scratch.clone() + &class("public class Two", "System.out.println(true);"))),
        ("java", &(scratch + &class("class Two", "System.out.println(new java.util.Scanner(System.in).hasNext());"))),
    ]);
}

#[test]
fn python_takes_integers_of_any_length() {
    run_well(&[("py", &format!("print(str(10 ** 5000) == str(1{}) and int('1' * 5000) > 0)", "0".repeat(5000)))]);
}

#[test]
fn a_no_break_space_is_a_space_except_in_a_literal() {
    run_well(&[
        ("py", "if\u{a0}1:\n\u{a0}\u{a0}print(ord('\u{a0}') == 160)\u{a0}# it's"),
        ("c", "#include\u{a0}<stdio.h>\nint\u{a0}main() { puts(sizeof \"\u{a0}\" == 3 ? \"true\" : \"\"); }"),
    ]);
}

const CPP_FUNCTION: &str = "bool stoneGame(std::vector<int>& row) { int n = row.size(); BODY return margin > 0; }";
const C_FUNCTION: &str = "bool stoneGame(int* row, int n) { BODY return margin > 0; }";

#[test]
fn a_template_that_only_names_the_input_is_still_a_function() {
    accepts(
        &kits::CPP,
        &[
            &format!(
            "using std::cin;\n#define READ(x) \\\n scanf(\"%d\", &x)\nint next_digit() {{ return getchar() - '0'; }}
             static const bool fast = [] {{ cin.tie(nullptr)->sync_with_stdio(false); return true; }}();
             {CPP_FUNCTION}\nint main() {{ freopen(\"in\", \"r\", stdin); }}"
        ),
            &format!("{CPP_FUNCTION}\n#ifndef ONLINE_JUDGE\n#if 1\n#endif\nint main() {{ int n; cin >> n; }}\n#endif"),
        ],
    );
    accepts(
        &kits::JAVA,
        &["class Solution { boolean stoneGame(int[] row) { int n = row.length; BODY return margin > 0; }
        public static void main(String[] args) { Scanner in = new Scanner(System.in); in.close(); } }"],
    );
    accepts(
        &kits::PYTHON,
        &["from sys import stdin\ninput = stdin.readline\ndef stoneGame(row):\nBODY\n  return margin > 0\nquit()"],
    );
    accepts(
        &kits::JAVASCRIPT,
        &["process.stdin.setEncoding('utf8');\nfunction stoneGame(row) { BODY return margin > 0; }
        if (require.main === module) process.exit(1);"],
    );
}

#[test]
fn redirecting_the_input_or_giving_it_a_name_is_not_reading_it() {
    let python = |head: &str| {
        format!(
            "import io, os, sys\n{head}\ndef stoneGame(row):\nBODY\n  return margin > 0
if __name__ == '__main__':\n  print(stoneGame([1, 2]))"
        )
    };
    accepts(
        &kits::PYTHON,
        &[
            &python("if os.path.exists('input.txt'): sys.stdin = open('input.txt')"),
            &python("input = sys.stdin.readline\ninput = io.BytesIO(os.read(0, os.fstat(0).st_size)).readline"),
            &python("def input():\n  return sys.stdin.readline().strip()"),
        ],
    );
    accepts(
        &kits::JAVA,
        &["class Solution { boolean stoneGame(int[] row) { int n = row.length; BODY return margin > 0; }
        public static void main(String[] args) throws Exception { System.setIn(new java.io.FileInputStream(\"in\"));
            Scanner in = new Scanner(System.in); System.out.println(true); } }"],
    );
}

#[test]
fn a_failure_says_when_a_source_with_the_function_was_run_as_a_program() {
    let function = "def stoneGame(row): return True\n";
    let main = "import sys\ndef line(): return sys.stdin.readline()\nfor _ in range(int(line())): print(True)\n";
    for (source, is_noted) in [(&*format!("{function}{main}"), true), (function, false), (main, false)] {
        let notes = expect("wrong_answer", "stone-game", "py", source)["notes"].to_string();
        assert_eq!(notes.contains("run as a whole program"), is_noted, "{source}\n{notes}");
    }
}

#[test]
fn a_threads_uncaught_error_is_a_runtime_error_unless_the_output_is_right() {
    let python = "import threading\ninput()\nthreading.Thread(target=lambda: [][1]).start()";
    let java = "class A { public static void main(String[] a) { new Thread(() -> a[1].length()).start(); } }";
    let rust = "fn main() { let _ = std::thread::spawn(|| None::<u8>.unwrap()).join(); }";
    for (extension, source, error) in [("py", python, "IndexError"), ("java", java, "Bounds"), ("rs", rust, "None")] {
        let code = expect("runtime_error", "stone-game", extension, source);
        let notes = code["notes"].to_string();
        assert!(notes.contains("uncaught error") && !notes.contains("printed nothing"), "{notes}");
        assert!(code["error_output"].to_string().contains(error), "{code}");
    }
    run_well(&[("py", &format!("{python}\nprint(True)"))]);
}

/// The function gives the opposite result, so only a `main` that really runs is accepted.
#[test]
fn a_template_that_does_read_is_a_program() {
    let contrary = |kit: &Kit| kit.function("stoneGame", kit.linear).replace("margin > 0", "margin <= 0");
    let cpp = "#ifdef LOCAL\nint main() {}\n#else\nint read() { int x; std::cin >> x; return x; }
        int main() { std::cin.tie(0); for (int cases = read(); cases--;) { vector<int> row(read());
            for (int& value : row) value = read(); puts(Solution().stoneGame(row) ? \"false\" : \"true\"); } }\n#endif";
    let head = "#include <bits/stdc++.h>\nusing namespace std;";
    expect("accepted", "stone-game", "cpp", &format!("{head}\n{}{cpp}", contrary(&kits::CPP)));
    let python = "from sys import stdin\nline = stdin.readline\nfor _ in range(int(line())):
 line()\n print(not Solution().stoneGame([*map(int, line().split())]))";
    expect("accepted", "stone-game", "py", &(contrary(&kits::PYTHON) + python));
}

#[test]
fn a_function_may_take_any_name_that_its_driver_brings_in() {
    accepts(
        &kits::CPP,
        &[
            &format!("long long y1, count, dup; vector<int> index;\nint get() {{ return count; }}\n{CPP_FUNCTION}"),
            &format!("#include <vector>\nconst int NAN = 0, EOF = 1; int y1, free;\n{CPP_FUNCTION}"),
            &format!("#include <bits/stdc++.h>\nint count;\nint get() {{ return count + ::count; }}\n{CPP_FUNCTION}"),
        ],
    );
    accepts(
        &kits::C,
        &[
            &format!("int y1 = 2 * CHAR_BIT, index[9], dup;\nint read(void) {{ return 0; }}\n{C_FUNCTION}"),
            &format!("typedef enum {{ false, true }} bool;\n{C_FUNCTION}"),
        ],
    );
    accepts(
        &kits::JAVA,
        &[
            "import java.io.*;\nclass Number {}\nboolean stoneGame(int[] row) { int n = row.length; BODY return margin > 0; }",
            "class Number {} class Class {}
         class Solution { boolean stoneGame(int[] row) { int n = row.length; BODY return margin > 0; } }",
        ],
    );
    accepts(
        &kits::RUST,
        &["#![forbid(unsafe_code)]\nmod driver {}\nfn stone_game(row: Vec<i64>) -> bool { BODY margin > 0 }"],
    );
}

#[test]
fn a_clash_with_the_driver_is_not_listed_among_the_real_errors() {
    let source = format!("int y1;\n{}", CPP_FUNCTION.replace("BODY", "int margin = mistyped;"));
    let code = expect("compile_error", "stone-game", "cpp", &source);
    let said = code["compiler_output"].as_str().unwrap();
    assert!(said.contains("mistyped") && !said.contains("y1") && !said.contains("cp_own"), "{said}");
}
