//! What a program lacks, made of its own parts: a statement, a base case, a condition or a term.

use super::expression::{is_assigned, is_comparison};
use super::{Editor, Gap, distinct, one_line};
use crate::explain::repair::hint::{self, Hint};
use crate::language::Language;
use crate::language::syntax::{Class, Kind, Node};

pub(super) fn propose(editor: &mut Editor) {
    let tree = editor.tree;
    editor.each(tree.nodes(), |editor, node| {
        if let Some(condition) = node.condition() {
            editor.extend(condition);
        }
        if node.kind().is_plain_statement() {
            editor.guard(node);
        }
        if node.kind() == Kind::Function {
            editor.base_cases(node);
        }
        if editor.is_number(node) && !is_assigned(node) && node.enclosing(Kind::ArrayDeclarator).is_none() {
            editor.add_term(node);
        }
    });
    let statements = tree.nodes().filter(|node| node.kind().is_plain_statement() || node.kind() == Kind::If);
    let own = distinct(statements.filter_map(|node| Some((one_line(node)?, node))), 60);
    for gap in editor.gaps() {
        if !editor.is_full() {
            editor.fill(gap, &own);
        }
    }
}

fn counter(a_loop: Node<'_>) -> Option<&str> {
    a_loop.descendants().find(|it| it.kind() == Kind::Name).map(Node::text)
}

impl<'a> Editor<'a> {
    /// Short conditions, each with its cost: the program's own and their opposites, and then comparisons of its numbers.
    fn conditions(&self, near: Node, offset: usize) -> Vec<(String, u8)> {
        let mut conditions = Vec::new();
        let comparisons = self.tree.all(Kind::Binary).filter(|it| it.operator().is_some_and(is_comparison));
        let is_pure = |node: &Node| {
            !node.descendants().any(|it| matches!(it.kind(), Kind::Assign | Kind::Increment)) && !hint::reads(*node)
        };
        for own in distinct(
            comparisons.take(40).filter(|it| self.is_in_scope(*it, offset)).filter(is_pure).filter_map(one_line),
            10,
        ) {
            conditions.push((format!("{}({own})", self.logic()[2]), 4));
            conditions.push((own, 4));
        }
        let names = self.numbers_at(offset);
        let is_near = |name: &str| near.descendants().any(|it| it.text() == name);
        let is_c = matches!(self.tree.language, Language::C | Language::Cpp);
        for one in &names {
            let cost = if is_near(one) { 3 } else { 5 };
            conditions.extend(["== 0", "!= 0", "> 1"].map(|test| (format!("{one} {test}"), cost)));
            if is_c && self.tree.source.contains("char") && is_near(one) {
                let ends = ["EOF", r"'\n'", "' '", r"'\0'"];
                conditions.extend(ends.iter().flat_map(|end| ["==", "!="].map(|it| (format!("{one} {it} {end}"), 2))));
            }
            for other in names.iter().filter(|other| *other != one).take(6) {
                conditions.push((format!("{one} < {other}"), cost + 2));
                conditions.push((format!("{one} {} {other}", if one < other { "==" } else { "!=" }), cost + 2));
                conditions.push((format!("{one} + 1 < {other}"), cost + 3));
            }
        }
        // The same thing may be compared with another end.
        for [left, operator, _] in
            near.descendants().filter_map(Node::operation).filter(|[left, ..]| is_c && left.kind() == Kind::Subscript)
        {
            if is_comparison(operator.text()) {
                conditions.extend(
                    [r"'\n'", "' '", r"'\0'"].map(|end| (format!("{} {} {end}", left.text(), operator.text()), 2)),
                );
            }
        }
        conditions
    }

    fn extend(&mut self, condition: Node) {
        let [and, or, _] = self.logic();
        let own = if condition.operator().is_some_and(is_comparison) {
            condition.text().to_owned()
        } else {
            format!("({})", condition.text())
        };
        let hint = Hint::at(condition);
        for (other, cost) in self.conditions(condition, condition.start()) {
            // A test of bounds must come first, and one of what has just been read must come last.
            let both =
                if hint::reads(condition) { format!("{own} {and} {other}") } else { format!("{other} {and} {own}") };
            self.patch([(condition.range(), both)], hint, cost);
            self.patch(
                [(condition.range(), format!("{own} {or} {other}"))],
                hint,
                cost + u8::from(hint == Hint::LoopStop) * 3,
            );
        }
    }

    fn guard(&mut self, statement: Node) {
        let Some(text) = one_line(statement) else { return };
        let in_loop = statement.ancestors().any(|outer| outer.kind().is_loop());
        let stop = self.statement("break");
        let braced = |text: String| if statement.is_in_sequence() { text } else { format!("{{ {text} }}") };
        if text.starts_with("scanf") && in_loop {
            let checked = self.guarded(&format!("{} < 1", text.trim_end_matches(';')), &stop);
            self.patch([(statement.range(), braced(checked))], Hint::Read, 1);
        }
        if !statement.is_in_sequence() && in_loop && statement.kind() == Kind::Simple {
            self.patch([(statement.range(), braced(format!("{text} {stop}")))], Hint::Missing, 2);
        }
        let is_likely = hint::prints(statement);
        for (condition, cost) in self.conditions(statement, statement.start()) {
            let guarded = braced(self.guarded(&condition, &text));
            self.patch([(statement.range(), guarded)], Hint::Placement, cost + if is_likely { 0 } else { 3 });
        }
    }

    fn base_cases(&mut self, function: Node<'a>) {
        let Some(beside) = function.child("body").and_then(|body| body.parts().next()) else { return };
        let head = &self.tree.source[function.start()..beside.start()];
        let mut numbers = self.numbers_at(beside.start());
        numbers.retain(|name| head.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == *name));
        let sizes = function.descendants().filter(|it| matches!(it.kind(), Kind::Call | Kind::Member));
        let sizes = sizes
            .map(Node::text)
            .filter(|it| it.starts_with("len(") || it.ends_with(".size()") || it.ends_with(".length"));
        numbers.extend(distinct(sizes, 2));
        let mut tests = Vec::new();
        for one in &numbers {
            tests.extend(["== 0", "== 1", "<= 1", "< 0", "== 2"].map(|test| format!("{one} {test}")));
            let others = self.numbers_at(beside.start()).into_iter().filter(|other| other != one).take(4);
            tests.extend(others.flat_map(|other| [">", "==", ">="].map(|it| format!("{one} {it} {other}"))));
        }
        let elements = function.descendants().filter(|it| it.kind() == Kind::Subscript && self.is_number(*it));
        let elements = distinct(elements.filter(|it| self.is_in_scope(*it, beside.start())).map(Node::text), 3);
        let results =
            ["0", "1", self.truth(true), self.truth(false)].into_iter().chain(numbers.iter().copied()).chain(elements);
        for result in distinct(results, 9) {
            for test in &tests {
                let base = self.guarded(test, &self.statement(&format!("return {result}")));
                self.insert(Gap { beside, is_after: false }, &base, Hint::Missing, 3);
            }
        }
    }

    fn add_term(&mut self, node: Node<'a>) {
        let is_whole = !node.parent().and_then(Node::operator).is_some_and(|it| ["+", "-"].contains(&it));
        let text = if node.kind() == Kind::Binary { format!("({})", node.text()) } else { node.text().to_owned() };
        for scaled in ["* 2", "* 10", "% 10", "% 60", if self.tree.is_python() { "// 2" } else { "/ 2" }, "/ 10"] {
            self.replace_loosely(node, &format!("{text} {scaled}"), 6);
        }
        let function = if self.tree.language == Language::Java { "Math." } else { "" };
        self.replace(node, format!("{function}abs({})", node.text()), 6);
        for other in self.numbers_at(node.start()).into_iter().take(6).filter(|_| is_whole) {
            for operator in ["+", "-"] {
                self.replace_loosely(node, &format!("{} {operator} {other}", node.text()), 6);
            }
        }
        for (element, cost) in self.elements(node) {
            self.replace(node, element.as_str(), cost + 1);
            for operator in ["+", "-"].into_iter().filter(|_| is_whole && Hint::at(node) != Hint::Index) {
                self.replace_loosely(node, &format!("{} {operator} {element}", node.text()), cost);
            }
        }
    }

    /// Each array of the function at each of its indices, and at the sum of the counters. Those that it uses cost less.
    pub(super) fn elements(&self, near: Node<'a>) -> Vec<(String, u8)> {
        let around = near.ancestors().find(|it| matches!(it.kind(), Kind::Function | Kind::Root));
        let used = around.into_iter().flat_map(Node::descendants).filter(|it| it.kind() == Kind::Subscript).take(40);
        let used: Vec<_> = used.filter(|it| self.is_number(*it) && self.is_in_scope(*it, near.start())).collect();
        let cut = || used.iter().filter_map(|it| it.text().strip_suffix(']')?.rsplit_once('['));
        let counters = distinct(near.ancestors().filter(|it| it.kind().is_loop()).filter_map(counter), 2);
        let sum = (counters.len() == 2).then(|| counters.join(" + "));
        let indices = distinct(cut().map(|(_, index)| index).chain(sum.as_deref()), 8);
        let arrays = distinct(cut().map(|(array, _)| array), 4);
        let made = arrays.iter().flat_map(|array| indices.iter().map(move |index| format!("{array}[{index}]")));
        let cost = |text: &str| if used.iter().any(|it| it.text() == text) { 5 } else { 6 };
        made.map(|text| (text.clone(), cost(&text))).collect()
    }

    fn fill(&mut self, gap: Gap, own: &[(String, Node)]) {
        let offset = gap.offset();
        let function = gap.beside.enclosing(Kind::Function);
        let in_loop =
            gap.beside.ancestors().skip(1).any(|outer| outer.kind().is_loop() || outer.kind() == Kind::Switch);
        let at_end = gap.is_after || gap.beside.kind() == Kind::Return;
        let cost = if at_end { 2 } else { 4 };
        let mut statements = Vec::new();
        if gap.is_after && in_loop {
            statements.extend(["break", "continue"].map(|jump| (self.statement(jump), 1)));
        }
        let names = self.numbers_at(offset);
        for name in &names {
            statements.extend(
                ["= 0", "+= 1", "-= 1", "= 1"].map(|change| (self.statement(&format!("{name} {change}")), cost + 1)),
            );
            if gap.is_after && function.is_some() {
                statements.push((self.statement(&format!("return {name}")), 2));
            }
        }
        for text in self.variables.names_at(offset, &Class::Other("char[]".into())) {
            statements.extend(names.iter().map(|end| (format!(r"{text}[{end}] = '\0';"), cost)));
        }
        let fits = |node: Node| {
            node.enclosing(Kind::Function) == function && node.kind() != Kind::Jump && self.is_in_scope(node, offset)
        };
        for (text, node) in own.iter().filter(|(_, node)| fits(*node) && (gap.is_after || node.kind() != Kind::Return))
        {
            statements.push((text.clone(), cost));
            // What a loop prints between items may be due once more after it.
            if at_end && !in_loop && node.kind() == Kind::Simple && hint::prints(*node) {
                let conditions = self.conditions(*node, offset).into_iter().filter(|(_, cost)| *cost <= 5);
                statements.extend(conditions.map(|(condition, cost)| (self.guarded(&condition, text), cost)));
            }
        }
        for (statement, cost) in statements {
            self.insert(gap, &statement, Hint::Missing, cost);
        }
    }
}
