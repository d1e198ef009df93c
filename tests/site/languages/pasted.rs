//! Code in the shapes that other sites and editors leave it in.

use super::expect;
use super::kits::{self, Kit};

/// Each frame holds the kit's linear solution at `BODY`.
#[track_caller]
pub fn accepts(kit: &Kit, frames: &[&str]) {
    for frame in frames {
        expect("accepted", "stone-game", kit.extension, &frame.replace("BODY", kit.linear));
    }
}

#[test]
fn c_works_as_pasted() {
    accepts(&kits::C, &[
        "\u{feff}int stone_game(int n, const long long row[]) {\r\nprintf(\"debug\");\r\nBODY\r\nreturn margin > 0; }
         int main() { puts(\"no scanf\"); /* getchar() */ }",
    ]);
}

#[test]
fn cpp_works_as_pasted() {
    accepts(&kits::CPP, &[
        "#include <bits/stdc++.h>\n#define int long long
         bool stone_game(vector<int> row) { int n = row.size(); cout << n; BODY return margin > 0; }
         signed main() { cout << stone_game({1, 2}); } // cin",
        "class Solution { int calls = 0; bool stoneGame(const int* row, int n) { BODY return margin > 0; }
         public: bool stoneGame(const std::vector<int>& piles); };
         bool Solution::stoneGame(const std::vector<int>& piles) { return !calls++ && stoneGame(piles.data(), piles.size()); }",
    ]);
}

#[test]
fn java_works_as_pasted() {
    accepts(
        &kits::JAVA,
        &[
            "\u{feff}package a.b;\r\npublic final class Stones { static class Unused {}
         static boolean stone_game(List<Integer> piles) { System.out.println(piles.size());
             int[] row = piles.stream().mapToInt(it -> it).toArray(); int n = row.length; BODY return margin > 0; }
         public static void main(String[] args) { System.out.println(\"System.in\"); } }",
            "public class Outer { class Solution { int calls;
         boolean stoneGame(long[] row) { int n = row.length; BODY return calls++ == 0 && margin > 0; } } }",
            "public boolean stoneGame(int[] row) { int n = row.length; BODY return margin > 0; }",
        ],
    );
}

#[test]
fn python_works_as_pasted() {
    accepts(
        &kits::PYTHON,
        &[
            "from typing import (\n    List,\n)\nclass Solution:\n \"\"\"\n @param row: no input() here\n \"\"\"
 def stone_game(self, row: List[int]) -> bool:\n  print(row)\nBODY\n  return margin > 0",
            "\u{feff}def stoneGame(row: List[int]):\r\n  row = collections.deque(row)\r\nBODY\r\n  return margin > 0
if __name__ == '__main__':\n  assert False",
        ],
    );
}

#[test]
fn rust_works_as_pasted() {
    accepts(&kits::RUST, &[
        "pub struct Solution {}
         impl Solution { fn stone_game(&self, row: Vec<i64>) -> bool { println!(\"stdin\"); BODY margin > 0 } }",
        "fn stone_game<'a>(piles: &'a [i32]) -> bool { let row = piles.iter().map(|&it| it as i64); BODY margin > 0 }
         fn main() { assert!(stone_game(&[1, 1])); }",
    ]);
}

#[test]
fn javascript_works_as_pasted() {
    accepts(
        &kits::JAVASCRIPT,
        &[
            "export class Solution { stoneGame(row) { console.log(row.length); BODY return margin > 0; } }",
            "const stone_game = row => { BODY return margin > 0; };\nconsole.log(stone_game([1])); // stdin",
            "module.exports = { stoneGame(row) { process.stdout.write('x'); BODY return margin > 0; } };",
        ],
    );
}

#[test]
fn a_32_bit_result_compiles_and_is_wrong() {
    for (kit, wide, narrow, result) in [
        (kits::C, "long long stone", "int stone", "margin;"),
        (kits::CPP, "long long stone", "int stone", "margin;"),
        (kits::JAVA, "long stone", "int stone", "(int) margin;"),
        (kits::RUST, "-> i64", "-> i32", ""),
    ] {
        let source = kit.function("stoneMargin", kit.linear).replace(wide, narrow);
        let source =
            source.replace("return margin;", &format!("return {result}")).replace("\nmargin\n", "\nmargin as i32\n");
        expect("wrong_answer", "stone-game-margin", kit.extension, &source);
    }
}

#[test]
fn a_misnamed_function_is_told_the_name() {
    for kit in [kits::C, kits::CPP, kits::JAVA, kits::PYTHON, kits::RUST, kits::JAVASCRIPT] {
        let code = expect("compile_error", "stone-game", kit.extension, &kit.function("solve", kit.linear));
        assert!(code["compiler_output"].as_str().unwrap().contains("nor the function `stoneGame`"), "{code}");
    }
}

#[test]
fn a_syntax_error_that_hides_the_function_or_the_main_gets_the_compilers_message() {
    for (extension, source) in [
        ("c", "\nbool stoneGame(int* row, int n { return true; }"),
        ("c", "\nbool stoneGame(int* row, int n); { return true; }"),
        ("c", "\n/* left open\nbool stoneGame(int* row, int n) { return true; }"),
        ("java", "class Solution {\nstoneGame(int[] row) { return true; } }"),
        ("java", "public class Main {\npublic static void main(String[] args { } }"),
        ("java", "public class Main { int first() { return 1;\npublic static void main(String[] args) { } }"),
        ("rs", "\nconst NOTE: &str = \"left open;\nfn stone_game(row: Vec<i32>) -> bool { true }"),
        ("js", "\nfunction stoneGame(row { return true; }"),
        ("py", "\n\'\'\'left open\ndef stoneGame(row): return True"),
    ] {
        let code = expect("compile_error", "stone-game", extension, source);
        let said = code["compiler_output"].as_str().unwrap();
        assert!(said.contains(&format!(".{extension}:2")) || said.contains("line 2"), "{source}\n{said}");
    }
}

#[test]
fn a_brace_left_open_is_blamed_on_the_source_and_not_on_the_driver() {
    for (extension, source) in [
        ("c", "bool stoneGame(int* row, int n) {\nif (n) { return true; }"),
        ("cpp", "bool stoneGame(vector<int>& row) {\nif (row[0]) { return true; }"),
        ("cpp", "class Solution { public:\nbool stoneGame(vector<int>& row) { return true; };"),
    ] {
        let code = expect("compile_error", "stone-game", extension, source);
        let said = code["compiler_output"].as_str().unwrap();
        assert!(said.contains(&format!("solution.{extension}:")) && said.contains("at end of input"), "{said}");
        assert!(!said.contains("driver") && !said.contains("cp_"), "{said}");
    }
}

#[test]
fn braces_that_only_seem_unmatched_are_compiled() {
    let frame =
        "#define OPEN {\nbool stoneGame(int* row, int n) { if (!n) OPEN } if (!n) OPEN } BODY return margin > 0; }";
    accepts(&kits::C, &[frame]);
    accepts(&kits::CPP, &[frame]);
}

#[test]
fn a_main_in_a_comment_a_string_or_dead_code_is_none() {
    let main = "int main() { getchar(); }";
    let hidden = format!("// {main}\nchar* text = \"{main}\";\n#define OPEN \"/*\"\n#if 0\nit's {{ {main}\n#endif\n");
    accepts(&kits::C, &[&format!("{hidden}bool stoneGame(int* row, int n) {{ BODY return margin > 0; }}")]);
    let code = expect("compile_error", "stone-game", "c", &hidden);
    assert!(code["compiler_output"].as_str().unwrap().starts_with("Neither a main"), "{code}");
}
