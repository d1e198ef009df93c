//! Edits within an expression: operators, constants, bounds, indices and the wrong variable.

use super::{Editor, distinct};
use crate::explain::repair::hint::Hint;
use crate::language::Language;
use crate::language::syntax::{Class, Kind, Node};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// Each stands for any other of its line.
const OPERATORS: [&[&str]; 6] = [
    &["+", "-", "*", "/", "%", "//"],
    &["=", "+=", "-=", "*=", "/=", "%=", "//="],
    &["&&", "||"],
    &["and", "or"],
    &["&", "|", "^"],
    &["in", "not in"],
];
const CALLS: [&[&str]; 13] = [
    &["min", "max"],
    &["fmin", "fmax"],
    &["floor", "ceil", "round"],
    &["any", "all"],
    &["front", "back"],
    &["lower_bound", "upper_bound"],
    &["bisect_left", "bisect_right"],
    &["toupper", "tolower"],
    &["upper", "lower"],
    &["pop", "popleft"],
    &["print", "println"],
    &["printf", "puts"],
    &["MIN_VALUE", "MAX_VALUE"],
];

pub fn is_comparison(operator: &str) -> bool {
    COMPARISONS.contains(&operator)
}

pub(super) fn propose(editor: &mut Editor) {
    let tree = editor.tree;
    let numbers = distinct(tree.all(Kind::Number).map(Node::text), 8);
    let chars = distinct(tree.all(Kind::Char).map(Node::text).chain(["' '", r"'\n'", r"'\0'"]), 10);
    // Each copy of an array has room in the frame, so a wild size would crash every try.
    editor.each(tree.nodes().filter(|node| node.enclosing(Kind::ArrayDeclarator).is_none()), |editor, node| {
        match node.kind() {
            Kind::Binary | Kind::Assign => editor.operation(node),
            Kind::Increment => editor.increment(node),
            Kind::Number => editor.number(node, &numbers),
            Kind::Char => editor.character(node, &chars),
            Kind::Truth => editor.replace(node, editor.truth(!node.text().eq_ignore_ascii_case("true")), 1),
            Kind::Name | Kind::Field => editor.name(node),
            Kind::Call => editor.call(node),
            Kind::Subscript => editor.subscript(node),
            Kind::Unary | Kind::Brackets if node.field() != "condition" => {
                node.parts().next_back().into_iter().for_each(|inner| editor.replace(node, inner.text(), 2));
            }
            _ => {}
        }
        if editor.is_number(node) && !is_assigned(node) {
            editor.value(node);
            editor.choice_of_recurrence(node);
        }
        if let Some(condition) = node.condition() {
            editor.replace(condition, format!("{}({})", editor.logic()[2], condition.text()), 3);
            for value in [false, true].into_iter().filter(|value| !value || !node.kind().is_loop()) {
                editor.replace(condition, editor.truth(value), 5);
            }
        }
    });
}

fn is_stream(node: Node) -> bool {
    node.operator().is_some_and(|it| it == "<<" || it == ">>")
        && ["cin", "cout", "std::c"].iter().any(|it| node.text().starts_with(it))
}

pub fn is_assigned(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Assign | Kind::ForEach => node.field() == "left",
        Kind::Increment => true,
        Kind::Unary => parent.text().starts_with('&'),
        Kind::Binary => is_stream(parent) && parent.operator() == Some(">>"),
        Kind::Other => parent.field() == "left" || parent.field() == "parameters",
        _ => false,
    })
}

fn is_sum(node: Node) -> bool {
    node.kind() == Kind::Binary && matches!(node.operator(), Some("+" | "-"))
}

impl<'a> Editor<'a> {
    /// As far as its form tells.
    pub(super) fn is_number(&self, node: Node) -> bool {
        let is_whole = node.parent().is_some_and(|parent| {
            let is_base =
                matches!(parent.kind(), Kind::Subscript | Kind::Member | Kind::Call) && parent.start() == node.start();
            !is_base && parent.kind() != Kind::Simple
        });
        is_whole
            && match node.kind() {
                Kind::Name => matches!(self.variables.class_of(node), Some(Class::Number | Class::Constant)),
                Kind::Binary => node.operator().is_some_and(|it| OPERATORS[0].contains(&it)),
                Kind::Call => {
                    node.callee()
                        .is_some_and(|it| !["range", "reversed", "map", "input", "split", "list"].contains(&it.text()))
                        && !node.child("function").is_some_and(|it| it.text().contains('<'))
                }
                Kind::Subscript | Kind::Member => true,
                _ => false,
            }
    }

    fn operation(&mut self, node: Node) {
        let Some([left, operator, right]) = node.operation() else { return };
        let old = operator.text();
        if is_stream(node) {
            if old == "<<" {
                self.replace(node, left.text(), 2);
            }
            return;
        }
        if let Some(position) = COMPARISONS.iter().position(|it| *it == old) {
            for (other, new) in COMPARISONS.iter().enumerate() {
                self.replace(operator, *new, if other == position ^ 1 { 0 } else { 1 });
            }
        }
        let is_python = self.tree.is_python();
        let alike = OPERATORS.iter().filter(|line| line.contains(&old)).flat_map(|line| line.iter().enumerate());
        for (position, new) in alike.filter(|(_, new)| is_python || !new.starts_with("//")) {
            self.replace(operator, *new, if position < 2 { 1 } else { 2 });
        }
        match old {
            "=" if !node.parent_is(Kind::Simple) && !node.parent_is(Kind::For) => self.replace(operator, "==", 0),
            "==" if node.parent_is(Kind::Simple) => self.replace(operator, "=", 0),
            "&" | "|" if !is_python => self.replace(operator, old.repeat(2), 1),
            "/" if !is_python && Hint::at(node) != Hint::Index => {
                self.replace(left, format!("(double) {}", left.text()), 1)
            }
            "*" | "+" | "<<" if !is_python && left.kind() != Kind::Binary && Hint::at(node) != Hint::Index => {
                let wide = if self.tree.language == Language::Java { "long" } else { "long long" };
                self.patch(
                    [(left.range(), format!("({wide}) {}", left.text()))],
                    Hint::Capacity,
                    2 + u8::from(old == "+") * 3,
                );
            }
            _ => {}
        }
        if node.kind() == Kind::Assign {
            if old == "=" && matches!(right.kind(), Kind::Name | Kind::Subscript) {
                self.replace(node, format!("{} = {}", right.text(), left.text()), 3);
            }
            return;
        }
        if !is_comparison(old) {
            self.replace(node, left.text(), if right.kind() == Kind::Number { 1 } else { 3 });
            self.replace(node, right.text(), 3);
        }
        if ["-", "/", "%", "//"].contains(&old) {
            self.replace(node, format!("{} {old} {}", right.text(), left.text()), 2);
        }
        // The brackets that were meant.
        if let Some([first, inner, second]) = left.operation() {
            self.replace(
                node,
                format!("{} {} ({} {old} {})", first.text(), inner.text(), second.text(), right.text()),
                2,
            );
            if is_comparison(old) && is_comparison(inner.text()) {
                self.replace(
                    node,
                    format!("{} {} {} {old} {}", left.text(), self.logic()[0], second.text(), right.text()),
                    1,
                );
            }
        }
        if let Some([first, inner, second]) = right.operation() {
            self.replace(
                node,
                format!("({} {old} {}) {} {}", left.text(), first.text(), inner.text(), second.text()),
                2,
            );
        }
    }

    fn increment(&mut self, node: Node) {
        let Some(operand) = node.parts().next().map(Node::text) else { return };
        let stands_alone = node.parent_is(Kind::Simple) || node.parent_is(Kind::For);
        let [own, other] = if node.text().contains("++") { ["++", "--"] } else { ["--", "++"] };
        self.replace(node, node.text().replace(own, other), 1);
        if stands_alone {
            self.replace(node, format!("{operand} {}= 2", &own[..1]), 3);
        } else {
            for text in [format!("{own}{operand}"), format!("{operand}{own}"), operand.to_owned()] {
                self.replace(node, text, 1);
            }
        }
    }

    fn number(&mut self, node: Node, others: &[&str]) {
        let Ok(value) = node.text().trim_end_matches(['l', 'L', 'u', 'U', 'f']).parse::<f64>() else { return };
        let is_negated =
            node.parent().is_some_and(|parent| parent.kind() == Kind::Unary && parent.text().starts_with('-'));
        let whole = node.parent().filter(|_| is_negated).unwrap_or(node);
        let value = if is_negated { -value } else { value };
        let near = [
            (value + 1.0, 1),
            (value - 1.0, 1),
            (0.0, 2),
            (1.0, 2),
            (-1.0, 3),
            (-value, 3),
            (2.0, 3),
            (value * 10.0, 3),
        ];
        let tenth = (value.abs() >= 10.0).then_some(((value / 10.0).trunc(), 3));
        for (new, cost) in near.into_iter().chain(tenth).filter(|(new, _)| *new != value && new.abs() < 1e18) {
            let is_operand = new < 0.0 && whole.parent_is(Kind::Binary);
            self.replace(whole, if is_operand { format!("({new})") } else { format!("{}", new + 0.0) }, cost);
        }
        others.iter().for_each(|other| self.replace(node, *other, 4));
        if !whole.parent_is(Kind::Binary) {
            ["1000000000", "-1000000000"].into_iter().for_each(|extreme| self.replace(whole, extreme, 3));
        }
        if !self.tree.is_python() && node.text().len() == 1 {
            self.replace(node, format!("'{}'", node.text()), 3);
        }
        let constants = self.variables.names_at(node.start(), &Class::Constant);
        for name in self.numbers_at(node.start()).into_iter().chain(constants.into_iter().take(6)) {
            self.replace(whole, name, 4);
        }
    }

    fn character(&mut self, node: Node, others: &[&str]) {
        others.iter().for_each(|other| self.replace(node, *other, 2));
        if let [b'\'', digit @ b'0'..=b'9', b'\''] = node.text().as_bytes() {
            self.replace(node, (digit - b'0').to_string(), 2);
        }
        if self.tree.language != Language::Java {
            self.replace(node, "EOF", 2);
        }
    }

    fn name(&mut self, node: Node) {
        let alike = CALLS.iter().filter(|line| line.contains(&node.text())).flat_map(|line| line.iter());
        let call = node.ancestors().take(3).find(|it| it.callee() == Some(node));
        let is_alone = call.is_some_and(|call| call.arguments().len() == 1);
        let is_function = call.is_some() || node.kind() == Kind::Field;
        alike
            .filter(|other| is_function && (is_alone || **other != "puts"))
            .for_each(|other| self.replace(node, *other, 1));
        match node.text() {
            "EOF" => [r"'\n'", r"'\0'"].into_iter().for_each(|other| self.replace(node, other, 2)),
            "INT_MIN" | "INT_MAX" => {
                ["INT_MIN", "INT_MAX", "0"].into_iter().for_each(|other| self.replace(node, other, 2))
            }
            _ => {}
        }
        let a_loop = node.parent().filter(|parent| parent.kind() == Kind::ForEach && node.field() == "left");
        if let Some(a_loop) = a_loop {
            // The counter that its body expects may be defined nowhere.
            let used = a_loop.descendants().filter(|it| it.kind() == Kind::Name && it.field() == "subscript");
            for other in distinct(used.map(Node::text), 4) {
                self.replace(node, other, 2);
            }
            return;
        }
        // Python lets a name that is nowhere defined get as far as running.
        let is_operand = node.parent_is(Kind::Binary) || node.field() == "subscript";
        let undefined = (self.tree.is_python() && is_operand).then_some(&Class::Number);
        let Some(class) = self.variables.class_of(node).or(undefined) else {
            return;
        };
        for other in self.variables.names_at(node.start(), class).into_iter().take(12) {
            self.replace(node, other, 2 + u8::from(is_assigned(node)));
        }
        if !matches!(class, Class::Other(_)) && !is_assigned(node) {
            let kin = if *class == Class::Number { Class::Constant } else { Class::Number };
            for other in self.variables.names_at(node.start(), &kin).into_iter().take(8).chain(["0", "1"]) {
                self.replace(node, other, 4);
            }
        }
    }

    /// A number that is used may be off by one, or have the wrong sign.
    fn value(&mut self, node: Node) {
        let text = node.text();
        let parent = node.parent();
        let is_term = parent.is_some_and(is_sum);
        let ends_in_number = is_sum(node) && node.operation().is_some_and(|[.., right]| right.kind() == Kind::Number);
        let is_compared =
            parent.and_then(Node::operation).is_some_and(|[left, it, _]| left == node && is_comparison(it.text()));
        if !is_term && !ends_in_number && !is_compared {
            let cost = if matches!(Hint::at(node), Hint::Index | Hint::Size | Hint::LoopStop | Hint::LoopStart) {
                1
            } else {
                2
            };
            ["+", "-"].into_iter().for_each(|sign| self.replace_loosely(node, &format!("{text} {sign} 1"), cost));
        }
        if !is_term && Hint::at(node) != Hint::Index {
            self.replace(
                node,
                if node.kind() == Kind::Binary { format!("-({text})") } else { format!("(-{text})") },
                4,
            );
        }
        if !self.tree.is_python() && node.kind() != Kind::Binary && self.tree.source.contains("char") && !is_compared {
            self.replace_loosely(node, &format!("{text} - '0'"), 4);
        }
    }

    /// One of the choices in a maximum or a minimum may lack what is left to play for.
    fn choice_of_recurrence(&mut self, node: Node<'a>) {
        let outer = node.ancestors().skip(1).find(|it| !matches!(it.kind(), Kind::Arguments | Kind::List));
        if outer.and_then(Node::callee).is_some_and(|name| ["max", "min"].contains(&name.text())) {
            for (element, cost) in self.elements(node) {
                for operator in ["-", "+"] {
                    self.replace(node, format!("{} {operator} {element}", node.text()), cost - 2);
                }
            }
        }
    }

    fn call(&mut self, node: Node) {
        let arguments = node.arguments();
        for pair in arguments.windows(2).filter(|pair| pair[0].kind() != Kind::Text) {
            let swapped = [(pair[0].range(), pair[1].text().to_owned()), (pair[1].range(), pair[0].text().to_owned())];
            self.patch(swapped, Hint::at(pair[0]), 3);
        }
        match (node.callee().map(Node::text), &arguments[..]) {
            (Some("range"), [stop]) => {
                self.patch([(stop.range(), format!("1, {}", stop.text()))], Hint::LoopStart, 2);
                self.patch([(node.range(), format!("reversed({})", node.text()))], Hint::LoopStep, 2);
            }
            (Some("range"), _) => self.patch([(node.range(), format!("reversed({})", node.text()))], Hint::LoopStep, 2),
            (Some("reversed" | "sorted" | "abs" | "min" | "max"), _) => {
                arguments.iter().for_each(|kept| self.replace_loosely(node, kept.text(), 4));
            }
            (Some("scanf"), [_, places @ ..]) => {
                places
                    .iter()
                    .filter(|it| it.kind() != Kind::Unary)
                    .for_each(|place| self.replace(*place, format!("&{}", place.text()), 2));
            }
            _ => {}
        }
    }

    fn subscript(&mut self, node: Node) {
        let index = |subscript: Node<'_>| {
            let after_base = subscript.parts().next()?.end();
            let opening = after_base + self.tree.source[after_base..subscript.end()].find('[')?;
            Some(opening + 1..subscript.end() - 1)
        };
        let Some(base) = node.parts().next().filter(|base| base.kind() == Kind::Subscript) else { return };
        if let (Some(first), Some(second)) = (index(base), index(node))
            && let (Some(one), Some(other)) =
                (self.tree.source.get(first.clone()), self.tree.source.get(second.clone()))
        {
            self.patch([(first, other.to_owned()), (second, one.to_owned())], Hint::Index, 2);
        }
    }
}
