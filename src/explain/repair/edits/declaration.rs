//! Edits of declarations: a type that is too narrow, an array that is too short, and a variable that is never set.

use std::ops::Range;

use super::{Editor, text};
use crate::explain::repair::hint::Hint;
use crate::language::Language;
use crate::language::syntax::{Kind, Node};

pub(super) fn propose(editor: &mut Editor) {
    if editor.tree.is_python() {
        return;
    }
    editor.each(editor.tree.nodes(), |editor, node| match node.kind() {
        Kind::Type => editor.retype(node),
        Kind::ArrayDeclarator => {
            let Some(size) = node.child("size") else { return };
            editor.patch([(size.range(), format!("{} + 1", size.text()))], Hint::Capacity, 3);
            if !node.parent_is(Kind::ArrayDeclarator) && node.parts().all(|it| it.kind() != Kind::ArrayDeclarator) {
                editor.patch([(size.range(), format!("({}) * 10", size.text()))], Hint::Capacity, 4);
            }
        }
        Kind::Constant => {
            let Some(written) = node.child("value") else { return };
            let Ok(value) = written.text().trim().parse::<i32>().map(i64::from) else { return };
            for (new, cost) in [(value + 1, 2), (value * 10, 2), (value - 1, 3)] {
                editor.patch([(written.range(), new.to_string())], Hint::Start, cost + 2 * u8::from(value < 2));
            }
        }
        Kind::Declaration if node.is_in_sequence() => editor.initialise(node),
        _ => {}
    });
}

impl Editor<'_> {
    fn retype(&mut self, node: Node) {
        let wide = if self.tree.language == Language::Java { "long" } else { "long long" };
        let types: &[(&str, u8)] = match node.text() {
            "int" => &[(wide, 1), ("double", 3), ("float", 3)],
            "short" | "unsigned" | "unsigned int" | "size_t" => &[(wide, 1)],
            "float" => &[("double", 2), ("int", 3)],
            "double" => &[("float", 3), (wide, 3)],
            "char" => &[("int", 3)],
            _ => &[],
        };
        let Some(declaration) = node.ancestors().find(|it| matches!(it.kind(), Kind::Declaration | Kind::Function))
        else {
            return;
        };
        let declares_main = declaration.kind() == Kind::Function
            && declaration.text().split('(').next().is_some_and(|it| it.ends_with("main"));
        if declares_main || declaration.parent_is(Kind::For) {
            return;
        }
        // `new int[n]` and `vector<int>(n)` name the type again.
        let is_repeat = |it: &Node| it.kind() == Kind::Type && it.text() == node.text();
        let repeats: Vec<_> = match declaration.kind() {
            Kind::Declaration => declaration.descendants().filter(is_repeat).collect(),
            _ => vec![node],
        };
        for (new, cost) in types {
            let mut patches: Vec<_> = repeats.iter().map(|it| (it.range(), (*new).to_owned())).collect();
            patches.extend(self.formats_for(declaration, new));
            self.patch(patches, Hint::Capacity, *cost);
        }
    }

    /// Makes `scanf` and `printf` take a declaration's variables as the new type.
    fn formats_for(&self, declaration: Node, new: &str) -> Vec<(Range<usize>, String)> {
        let Some(scope) = declaration.parent().filter(|_| declaration.kind() == Kind::Declaration) else {
            return Vec::new();
        };
        let declared = declaration.descendants().filter(|it| it.kind() == Kind::Name && it.field() == "declarator");
        let names: Vec<_> = declared.map(Node::text).collect();
        let mut patches = Vec::new();
        for call in
            scope.descendants().filter(|call| call.callee().is_some_and(|it| ["scanf", "printf"].contains(&it.text())))
        {
            let arguments = call.arguments();
            let [format, values @ ..] = &arguments[..] else { continue };
            for (conversion, value) in text::conversions(*format).into_iter().zip(values) {
                let first = value.descendants().find(|it| it.kind() == Kind::Name);
                let old = &self.tree.source[conversion.clone()];
                if first.is_some_and(|name| names.contains(&name.text())) && !old.ends_with(['c', 's']) {
                    let ending = match new {
                        "long long" => "lld",
                        "double" if call.text().starts_with("scanf") => "lf",
                        "double" | "float" => "f",
                        _ => "d",
                    };
                    patches.push((conversion, old.trim_end_matches(char::is_alphabetic).to_owned() + ending));
                }
            }
        }
        patches
    }

    fn initialise(&mut self, declaration: Node) {
        let is_unset =
            |it: &Node| it.field() == "declarator" && matches!(it.kind(), Kind::Name | Kind::ArrayDeclarator);
        let set = |it: Node, value: &str| {
            (it.end()..it.end(), format!(" = {}", if it.kind() == Kind::Name { value } else { "{0}" }))
        };
        let unset: Vec<_> = declaration.children().filter(is_unset).collect();
        for variable in &unset {
            for (value, cost) in [("0", 0), ("1", 2), ("1000000000", 3), ("-1000000000", 3)] {
                self.patch([set(*variable, value)], Hint::Start, cost + 2 * u8::from(variable.kind() != Kind::Name));
            }
        }
        self.patch(unset.iter().map(|variable| set(*variable, "0")), Hint::Start, 3);
    }
}
