//! The edits that are worth trying on a program. Most are wrong, and some do not compile.

mod addition;
mod borrowed;
mod declaration;
mod expression;
mod statement;
mod text;

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::hint::Hint;
use super::lenders::Lender;
use crate::judge::code::edits::Case;
use crate::language::syntax::{Class, Kind, Node, Tree, Variables};
use crate::language::{Change, Language};

/// No tier makes more or takes longer, however the source is crafted.
const LONGEST: Duration = Duration::from_secs(3);
const MAX_PROPOSED: usize = 30_000;
const MAX_KEPT: usize = 3_500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Changes to what is there.
    Slips,
    /// The same outside every function, where each needs a build of its own.
    Declarations,
    /// New statements and conditions, made of the program's own parts.
    Additions,
    /// Those of a right program.
    Borrowed,
}

impl Tier {
    pub fn next(self) -> Option<Self> {
        match self {
            Self::Slips => Some(Self::Additions),
            Self::Additions => Some(Self::Declarations),
            Self::Declarations => Some(Self::Borrowed),
            Self::Borrowed => None,
        }
    }
}

pub struct Edit {
    pub change: Change,
    pub hint: Hint,
    /// How unlikely it is to be the mend of a real slip, from 0 to about 9.
    pub cost: u8,
    pub origin: Origin,
}

/// Whose text an edit holds, from the least private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Only what the learner wrote or has been shown.
    Own,
    /// A reference solution, or a hidden test.
    Problem,
    /// Another learner's program, of which no copy may be kept.
    Learner,
}

/// The cheapest first.
pub fn propose(tree: &Tree, tier: Tier, cases: &[Case], lenders: &[Lender]) -> Vec<Edit> {
    let variables = Variables::of(tree);
    let mut editor =
        Editor { tree, variables: &variables, edits: Vec::new(), origin: Origin::Own, started: Instant::now() };
    match tier {
        Tier::Slips | Tier::Declarations => {
            text::propose(&mut editor, cases);
            declaration::propose(&mut editor);
            statement::propose(&mut editor);
            expression::propose(&mut editor);
        }
        Tier::Additions => addition::propose(&mut editor),
        Tier::Borrowed => lenders.iter().for_each(|lender| borrowed::propose(&mut editor, lender)),
    }
    let bodies: Vec<_> =
        tree.all(Kind::Function).filter_map(|function| function.child("body")).map(Node::range).collect();
    let is_inside =
        |span: Range<usize>| tree.is_python() || bodies.iter().any(|it| it.start < span.start && span.end < it.end);
    let mut edits = editor.edits;
    edits.retain(|edit| is_inside(edit.change.span()) != (tier == Tier::Declarations));
    edits.sort_by_key(|edit| (edit.cost, edit.origin));
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert(edit.change.clone()));
    edits.truncate(MAX_KEPT);
    edits
}

struct Editor<'a> {
    tree: &'a Tree,
    variables: &'a Variables<'a>,
    edits: Vec<Edit>,
    origin: Origin,
    started: Instant,
}

/// A place for a new statement.
#[derive(Clone, Copy)]
struct Gap<'a> {
    beside: Node<'a>,
    is_after: bool,
}

impl Gap<'_> {
    fn offset(self) -> usize {
        if self.is_after { self.beside.end() } else { self.beside.start() }
    }

    /// The statement, on a line of its own.
    fn filled(self, statement: &str) -> String {
        let indent = self.beside.indent();
        if self.is_after { format!("\n{indent}{statement}") } else { format!("{statement}\n{indent}") }
    }
}

impl<'a> Editor<'a> {
    fn is_full(&self) -> bool {
        self.edits.len() >= MAX_PROPOSED || self.started.elapsed() > LONGEST
    }

    /// The nodes, for as long as there is room for their edits.
    fn each(&mut self, nodes: impl IntoIterator<Item = Node<'a>>, mut propose: impl FnMut(&mut Self, Node<'a>)) {
        for node in nodes {
            if !self.is_full() {
                propose(self, node);
            }
        }
    }

    fn add(&mut self, change: Option<Change>, hint: Hint, cost: u8) {
        let origin = self.origin;
        self.edits.extend(change.filter(|_| self.edits.len() < MAX_PROPOSED).map(|change| Edit {
            change,
            hint,
            cost,
            origin,
        }));
    }

    fn patch(&mut self, patches: impl IntoIterator<Item = (Range<usize>, String)>, hint: Hint, cost: u8) {
        self.add(Change::new(&self.tree.source, patches), hint, cost);
    }

    fn replace(&mut self, node: Node, text: impl Into<String>, cost: u8) {
        self.patch([(node.range(), text.into())], Hint::at(node), cost);
    }

    /// Brackets the expression where an operator beside it could take it apart.
    fn replace_loosely(&mut self, node: Node, expression: &str, cost: u8) {
        let is_bound = node.parent().is_some_and(|parent| match parent.kind() {
            Kind::Binary => !parent.operator().is_some_and(expression::is_comparison),
            kind => matches!(kind, Kind::Unary | Kind::Member) || parent.child("type").is_some(),
        });
        self.replace(node, if is_bound { format!("({expression})") } else { expression.to_owned() }, cost);
    }

    /// Before each statement of a sequence, and after the last.
    fn gaps(&self) -> Vec<Gap<'a>> {
        let mut gaps = Vec::new();
        let runs = |node: &Node| self.tree.is_python() || node.enclosing(Kind::Function).is_some();
        for beside in self.tree.nodes().filter(|node| node.is_in_sequence()).filter(runs) {
            if beside.kind() != Kind::Declaration {
                gaps.push(Gap { beside, is_after: false });
            }
            if next_statement(beside).is_none() && !matches!(beside.kind(), Kind::Return | Kind::Jump) {
                gaps.push(Gap { beside, is_after: true });
            }
        }
        gaps
    }

    fn insert(&mut self, gap: Gap, statement: &str, hint: Hint, cost: u8) {
        self.add(Some(Change::insertion(gap.offset(), gap.filled(statement))), hint, cost);
    }

    fn numbers_at(&self, offset: usize) -> Vec<&'a str> {
        self.variables.names_at(offset, &Class::Number).into_iter().take(12).collect()
    }

    /// Whether every variable that it takes from outside can be named there.
    fn is_in_scope(&self, node: Node, offset: usize) -> bool {
        let mut used = node.descendants().filter(|name| self.variables.class_of(*name).is_some()).map(Node::text);
        used.all(|name| self.variables.has(name, offset) || !self.variables.has(name, node.start()))
    }

    fn statement(&self, text: &str) -> String {
        if self.tree.is_python() { text.to_owned() } else { format!("{text};") }
    }

    fn guarded(&self, condition: &str, statement: &str) -> String {
        if self.tree.is_python() {
            format!("if {condition}: {statement}")
        } else {
            format!("if ({condition}) {statement}")
        }
    }

    fn choice(&self, condition: &str, then: &str, otherwise: &str) -> String {
        match self.tree.language {
            Language::Python => format!("({then} if {condition} else {otherwise})"),
            _ => format!("({condition} ? {then} : {otherwise})"),
        }
    }

    /// The words for "and", "or" and "not".
    fn logic(&self) -> [&'static str; 3] {
        if self.tree.is_python() { ["and", "or", "not "] } else { ["&&", "||", "!"] }
    }

    fn truth(&self, value: bool) -> &'static str {
        let [no, yes] = match self.tree.language {
            Language::Python => ["False", "True"],
            Language::C => ["0", "1"],
            _ => ["false", "true"],
        };
        if value { yes } else { no }
    }
}

fn next_statement(node: Node) -> Option<Node> {
    node.parent()?.parts().find(|later| later.start() >= node.end() && later.kind().is_statement())
}

/// The node's text on one line. None if it is long, or has a comment that would swallow the rest.
fn one_line(node: Node) -> Option<String> {
    let text = node.text();
    let is_safe = !text.contains('\n') || !node.tree.is_python() && !text.contains("//");
    (is_safe && text.len() <= 160).then(|| text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// The first few different ones.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() == most {
            break;
        }
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::explain::repair::draft::Draft;

    const SOURCES: [(Language, &str); 4] = [
        (
            Language::C,
            "#define N 9\nint f(char s[]) {\n int a[N][2], i;\n for (i = 0; i < N; i++) if (s[i] == 'a') a[i][0] = -1; else break;\n printf(\"é %d \", i); }",
        ),
        (
            Language::Cpp,
            "int main() { vector<int> v(3, 0); for (auto &x : v) cin >> x;\n while (v[0] && !v[1]) cout << \"é\" << max(v[0], 2); }",
        ),
        (
            Language::Java,
            "class A { long f(int[][] a) { int n; do { n = a[0][1] / 2; } while (n > 0);\n return n < 1 ? a.length : 0; } }",
        ),
        (
            Language::Python,
            "def f(a, é):\n    for i in range(len(a)):\n        if not a[i][é]: a = 'é'\n        print(f'{i} ')\n    return -1",
        ),
    ];

    fn edited(tree: &Tree, tier: Tier) -> Vec<String> {
        let case = Case {
            input: String::new(),
            answer: "é 0.5\n".into(),
            checker_args: Vec::new(),
            is_shown: true,
            is_required: true,
            is_test: false,
        };
        let lender =
            Lender { tree: Tree::of(tree.language, &tree.source), origin: Origin::Problem, likeness: [].into() };
        let draft = Draft::new(&tree.source);
        let made = |edit: &Edit| {
            let swept = edit.change.applied(&tree.source, 0..tree.source.len());
            let judged = draft.with(edit).text();
            assert_ne!(swept, tree.source);
            // A draft keeps every line break, so that each line keeps its number.
            assert_eq!(judged.replace('\n', ""), swept.replace('\n', ""));
            judged
        };
        propose(tree, tier, &[case], &[lender]).iter().map(made).collect()
    }

    #[test]
    fn a_loop_is_turned_round_and_a_moved_statement_keeps_its_variables() {
        let source = "int f(int n) {\nfor (int i = 0; i < n; i++) {\ng(i);\nh(n);\n}\n}";
        let all = edited(&Tree::of(Language::C, source), Tier::Slips);
        assert!(all.contains(&source.replace("i = 0; i < n; i++", "i = n - 1; i >= 0; i--")));
        assert!(all.iter().any(|text| text.ends_with("}\nh(n);\n}")));
        assert!(!all.iter().any(|text| text.ends_with("}\ng(i);\n}")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Macros leave a grammar with as broken a tree as this does.
        #[test]
        fn every_edit_of_a_damaged_source_applies_and_changes_it(
            which in 0..SOURCES.len(),
            damage in prop::collection::vec((0..200usize, 0..4usize, r#"[\[\](){};"'é\n=<]{0,2}"#), 0..4),
        ) {
            let (language, source) = SOURCES[which];
            let mut source = source.to_owned();
            for (start, length, text) in damage {
                source.replace_range(source.floor_char_boundary(start)..source.floor_char_boundary(start + length), &text);
            }
            let tree = Tree::of(language, &source);
            let tiers = std::iter::successors(Some(Tier::Slips), |tier| tier.next());
            let count: usize = tiers.map(|tier| edited(&tree, tier).len()).sum();
            prop_assert!(count > 0 || source != SOURCES[which].1);
        }
    }
}
