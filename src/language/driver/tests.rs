use std::time::Duration;

use crate::language::{Language, RunLimits, Settings, Toolchains};
use crate::problem::signature::{Signature, Structure, WrittenSignature};
use crate::sandbox::{self, Ending, Sandbox};

struct Bench(Sandbox, Toolchains);

impl Bench {
    fn new() -> Self {
        let sandbox = Sandbox::detect(&sandbox::Settings::default()).unwrap();
        Self(sandbox.clone(), Toolchains::new(sandbox, &Settings { cache: None, compile_seconds: 60 }))
    }

    fn output(&self, language: Language, signature: &Signature, source: &str, typed: &str) -> String {
        let launcher = &mut self.0.launcher().unwrap();
        let compiled = self.1.compile(launcher, language, source, Some(signature), &Default::default()).unwrap();
        let program = compiled.program.unwrap_or_else(|| panic!("{source}\n{}", compiled.messages));
        let input = sandbox::input_file(signature.input_from_notation(typed).unwrap().unwrap()).unwrap();
        let limits = RunLimits { cpu: Duration::from_secs(10), memory_bytes: 256 << 20, output_bytes: 1 << 20 };
        let run = program.run(launcher, input, limits).unwrap();
        assert_eq!(run.ending, Ending::Exited(0), "{source}\n{}", run.error_output);
        String::from_utf8(run.output).unwrap()
    }

    /// Each language's starter code must give back `it`, which is the last argument of each case.
    fn echoes(&self, line: &str, typed: &str) {
        let signature = signature(line);
        let cases = signature.read(&signature.input_from_notation(typed).unwrap().unwrap()).unwrap();
        let results: Vec<_> = cases.into_iter().filter_map(|mut arguments| arguments.pop()).collect();
        for language in Language::ALL {
            let statement = match (language, signature.returns.structure()) {
                _ if signature.in_place.is_some() => "return;\n",
                (Language::C, Structure::Array) => "*returnSize = itSize; return it;\n",
                (Language::C, Structure::Grid) => "*returnSize = itSize; *returnColumnSizes = itColSize; return it;\n",
                _ => "return it;\n",
            };
            let blank = if language == Language::Python { "pass\n" } else { "    \n" };
            let source = language.starter(Some(&signature)).replacen(blank, statement, 1);
            assert_eq!(
                self.output(language, &signature, &source, typed),
                signature.write_results(&results),
                "{source}"
            );
        }
    }
}

fn signature(line: &str) -> Signature {
    WrittenSignature::from_line(line, "").unwrap().read().unwrap()
}

#[test]
fn grids_and_awkward_text_go_in_and_come_out_in_every_language() {
    let bench = Bench::new();
    bench.echoes(
        "string[][] f(char c, bool[][] b, double[] d, ListNode l, long[][] n, string[][] it)",
        r#"' ', [[true], []], [0.5], [1], [[-1]], [["", "a b"], [], ["\"", "\"\"", "é\n\\", "\"a\""]]"#,
    );
    bench.echoes("void f(int[] a, char[][] it) -> it", r#"[1], [["a", " "], ["\""]], [], []"#);
}

#[test]
fn a_tree_from_the_starter_code_goes_in_and_comes_out_in_every_language() {
    Bench::new().echoes("TreeNode f(TreeNode it)", "[1, null, -2, 3, 4, null, 5]\n[]\n[7]");
}

/// Each defines its own node, and joins the list's second node back to its first if asked to.
#[test]
fn a_solution_may_define_its_nodes_and_return_a_cycle() {
    let bench = Bench::new();
    let signature = signature("ListNode tie(ListNode head, bool back)");
    for (language, source) in [
        (
            Language::C,
            "typedef struct ListNode { int val; struct ListNode *next; } ListNode;
             ListNode *tie(ListNode *head, bool back) { if (back) head->next->next = head; return head; }",
        ),
        (
            Language::Cpp,
            "struct ListNode { int val; ListNode *next; ListNode(int x) : val(x), next(NULL) {} };
             class Solution { public:
             ListNode *tie(ListNode *head, bool back) { if (back) head->next->next = head; return head; } };",
        ),
        (
            Language::Java,
            "class Solution { static class ListNode { int val; ListNode next; ListNode(int x) { val = x; } }
             ListNode tie(ListNode head, boolean back) { if (back) head.next.next = head; return head; } }",
        ),
        (
            Language::Python,
            "class ListNode:\n def __init__(self, x): self.val, self.next, self.own = x, None, True
def tie(head, back):\n if back and head.own: head.next.next = head\n return head",
        ),
        (
            Language::Javascript,
            "class ListNode { own = true; constructor(val) { this.val = val; this.next = null; } }
             const tie = (head, back) => { if (back && head.own) head.next.next = head; return head; };",
        ),
    ] {
        let output = bench.output(language, &signature, source, "[1, 2, 3], true, [], false, [4, 5], false");
        assert_eq!(output, "cycle\n0\n2 4 5\n", "{source}");
    }
    let tree = "use std::{cell::RefCell, rc::Rc};
        type Link = Option<Rc<RefCell<TreeNode>>>;
        struct TreeNode { val: i32, left: Link, right: Link }
        fn tie(root: &mut Link) { root.as_ref().unwrap().borrow_mut().left = root.clone(); }";
    assert_eq!(bench.output(Language::Rust, &self::signature("void tie(TreeNode root)"), tree, "[1]"), "cycle\n");
}
