//! Edits of whole statements: one too many, one in the wrong block or order, and the wrong keyword.

use super::{Editor, Gap, next_statement, one_line};
use crate::explain::repair::hint::{self, Hint};
use crate::language::Change;
use crate::language::syntax::{Kind, Node};

pub(super) fn propose(editor: &mut Editor) {
    editor.remove_prints();
    let gaps = editor.gaps();
    editor.each(editor.tree.nodes(), |editor, node| match node.kind() {
        Kind::Simple | Kind::Return | Kind::Jump => {
            editor.remove(node);
            editor.reword(node);
            editor.shift(node, &gaps);
        }
        Kind::If | Kind::While | Kind::For => {
            editor.branch(node);
            editor.reverse(node);
            editor.shift(node, &gaps);
        }
        _ => {}
    });
}

impl<'a> Editor<'a> {
    /// What stands where a statement was.
    fn nothing(&self, node: Node) -> String {
        let is_alone =
            !node.is_in_sequence() || self.tree.is_python() && node.parent().is_some_and(|it| it.parts().count() == 1);
        let filler = if self.tree.is_python() { "pass" } else { ";" };
        if is_alone { filler.into() } else { String::new() }
    }

    fn remove(&mut self, node: Node) {
        if node.text() == ";" {
            // It may be all that a loop or an `if` governs.
            let governed = node.parent().and_then(next_statement).map_or(node.range(), Node::range);
            let change = Change::new(&self.tree.source, [(node.range(), String::new())]);
            self.add(change.map(|it| it.affecting(governed)), Hint::Placement, 0);
        } else if hint::prints(node) {
            self.patch([(node.range(), self.nothing(node))], Hint::Printed, 1);
        } else {
            self.patch([(node.range(), self.nothing(node))], Hint::Placement, 3);
        }
    }

    /// Prompts and debugging lines come in twos and threes, and taking out one alone hardly shows.
    fn remove_prints(&mut self) {
        let prints: Vec<_> = self.tree.all(Kind::Simple).filter(|it| hint::prints(*it)).take(12).collect();
        for group in prints.windows(2).chain(prints.windows(3)).filter(|group| group.len() < prints.len()) {
            let patches: Vec<_> = group.iter().map(|print| (print.range(), self.nothing(*print))).collect();
            self.patch(patches, Hint::Printed, 3);
        }
    }

    fn reword(&mut self, node: Node) {
        let in_loop = node.ancestors().any(|outer| outer.kind().is_loop());
        if node.kind() != Kind::Simple && in_loop {
            for jump in ["break", "continue"] {
                self.patch([(node.range(), self.statement(jump))], Hint::Placement, 2);
            }
        }
        let Some(value) =
            node.parts().next().filter(|_| node.kind() == Kind::Simple && node.enclosing(Kind::Function).is_some())
        else {
            return;
        };
        match &value.arguments()[..] {
            [printed] if self.tree.is_python() && hint::prints(node) => {
                self.patch([(node.range(), format!("return {}", printed.text()))], Hint::Returned, 1);
            }
            _ if !matches!(value.kind(), Kind::Assign | Kind::Increment)
                && !hint::prints(node)
                && !hint::reads(node) =>
            {
                self.patch([(node.range(), format!("return {}", node.text()))], Hint::Returned, 3);
            }
            _ => {}
        }
    }

    /// Moves a statement to a gap nearby: out of its block, into another, or past its neighbour.
    fn shift(&mut self, node: Node, gaps: &[Gap<'a>]) {
        let Some(text) = one_line(node).filter(|_| node.is_in_sequence()) else { return };
        let function = node.enclosing(Kind::Function);
        let own = gaps.partition_point(|gap| gap.beside.start() < node.start());
        let mut near: Vec<_> = gaps[own.saturating_sub(12)..].iter().take(24).copied().collect();
        near.retain(|gap| !node.range().contains(&gap.offset()) && gap.beside != node);
        near.retain(|gap| {
            gap.beside.enclosing(Kind::Function) == function
                && (gap.is_after || next_statement(node) != Some(gap.beside))
        });
        let is_jump = matches!(node.kind(), Kind::Return | Kind::Jump);
        near.retain(|gap| (gap.is_after || !is_jump) && self.is_in_scope(node, gap.offset()));
        near.sort_by_key(|gap| gap.offset().abs_diff(node.start()).min(gap.offset().abs_diff(node.end())));
        for (rank, gap) in near.into_iter().take(5).enumerate() {
            let patches = [(node.range(), self.nothing(node)), (gap.offset()..gap.offset(), gap.filled(&text))];
            self.patch(patches, Hint::Placement, 3 + rank as u8 / 2);
        }
        // In Python, a block's last statement leaves it by its indent alone, and the next one joins it so.
        if self.tree.is_python() {
            let indent = node.start() - node.indent().len().min(node.start())..node.start();
            let before = gaps.iter().filter(|gap| gap.is_after && gap.offset() <= node.start());
            let last = before.clone().map(|gap| gap.offset()).max();
            let inner = before.filter(|gap| Some(gap.offset()) == last).map(|gap| gap.beside);
            for other in node.ancestors().filter(|it| it.is_in_sequence()).chain(inner) {
                if self.tree.source.get(indent.clone()) == Some(node.indent()) {
                    self.patch([(indent.clone(), other.indent().to_owned())], Hint::Placement, 2);
                }
            }
        }
    }

    /// Makes a counting loop go through the same values the other way.
    fn reverse(&mut self, node: Node) -> Option<()> {
        let setup = node.child("initializer").or(node.child("init"))?;
        let first = setup.descendants().find_map(|it| it.child("value").or(it.child("right")))?;
        let condition = node.condition()?;
        let [counter, operator, bound] =
            condition.operation().filter(|[left, ..]| left.kind() == Kind::Name)?.map(Node::text);
        let (last, test, step) = match operator {
            "<" => (format!("{bound} - 1"), ">=", "--"),
            "<=" => (bound.to_owned(), ">=", "--"),
            ">" => (format!("{bound} + 1"), "<=", "++"),
            ">=" => (bound.to_owned(), "<=", "++"),
            _ => return None,
        };
        let stop = (condition.range(), format!("{counter} {test} {}", first.text()));
        let update = (node.child("update")?.range(), format!("{counter}{step}"));
        self.patch([(first.range(), last), stop, update], Hint::LoopStep, 2);
        Some(())
    }

    fn branch(&mut self, node: Node) {
        let Some(keyword) = node.children().next() else { return };
        let has_else = node.child("alternative").is_some();
        match keyword.text() {
            "if" if !has_else => self.patch([(keyword.range(), "while".into())], Hint::Placement, 3),
            "while" => self.patch([(keyword.range(), "if".into())], Hint::Placement, 4),
            "elif" => self.patch([(keyword.range(), "if".into())], Hint::Placement, 2),
            _ => {}
        }
        let next = next_statement(node).filter(|_| node.is_in_sequence());
        if let Some(next) =
            next.filter(|next| node.kind() == Kind::If && matches!(next.kind(), Kind::If | Kind::Simple))
        {
            let joined = if self.tree.is_python() { "el" } else { "else " };
            if !self.tree.is_python() || next.kind() == Kind::If {
                let change = Change::new(&self.tree.source, [(next.start()..next.start(), joined.into())]);
                self.add(change.map(|it| it.affecting(node.start()..next.end())), Hint::Placement, 2);
            }
        }
        if self.tree.is_python() {
            return;
        }
        if let Some(word) = node
            .descendants()
            .find(|it| it.text() == "else" && it.ancestors().skip(1).find(|it| it.kind() == Kind::If) == Some(node))
        {
            self.patch([(word.range(), String::new())], Hint::Placement, 2);
            if let Some([left, _, right]) =
                node.condition().and_then(Node::operation).map(|parts| parts.map(Node::text))
            {
                for operator in ["<", ">", "=="] {
                    self.patch([(word.range(), format!("else if ({left} {operator} {right})"))], Hint::Placement, 3);
                }
            }
        }
        let body =
            node.child("body").or(node.child("consequence")).filter(|body| body.kind() != Kind::Block && !has_else);
        if let (Some(body), Some(next)) = (body, next) {
            let braces = [(body.start()..body.start(), "{ ".into()), (next.end()..next.end(), " }".into())];
            self.patch(braces, Hint::Placement, 2);
        }
    }
}
