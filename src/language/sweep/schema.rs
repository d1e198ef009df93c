//! Writes one C, C++ or Java source that holds many changes, and chooses among them as it runs.
//!
//! Each change goes to the smallest site around it: a statement, a condition, a value, or a gap between statements. A
//! site asks whether it is the chosen one, and then runs a changed copy of itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::language::syntax::{Kind, Node, Tree};
use crate::language::{Change, Language};

/// The servers have room for this many.
const MAX_SITES: usize = 4_096;
const DECLARATIONS: &str = r#" extern long cp_at(long) __asm__("cp_at"); extern long cp_change __asm__("cp_change"); "#;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form<'a> {
    Gap,
    Statement,
    Condition,
    /// With the type that it must have, where that is known.
    Value(Option<&'a str>),
}

struct Site<'a> {
    form: Form<'a>,
    range: Range<usize>,
}

/// Where in a source its changes go.
pub struct Layout<'a> {
    tree: &'a Tree,
    sites: Vec<Site<'a>>,
    /// Each change's site. Set one to None to leave the change out.
    pub places: Vec<Option<u32>>,
}

pub struct Schema {
    pub text: String,
    /// For each line, the change that it is part of.
    pub changes_by_line: Vec<Option<usize>>,
}

/// Text that goes before a character of the source.
struct Addition {
    offset: usize,
    /// Of two at one offset, what closes comes first, and what opens the larger site before the smaller.
    order: (u8, Reverse<usize>),
    pieces: Vec<(Option<usize>, String)>,
}

impl<'a> Layout<'a> {
    /// The earlier changes are placed first, until their copies would take more than `room` bytes.
    pub fn new(tree: &'a Tree, changes: &[&Change], mut room: usize) -> Self {
        let mut sites: Vec<_> =
            tree.nodes().filter_map(|node| Some(Site { form: form_of(node)?, range: node.range() })).collect();
        sites.sort_by_key(|site| site.range.len());
        let mut place = |change: &Change| {
            let span = change.span();
            let fits = |site: &Site| match site.form {
                Form::Gap => change.is_insertion && site.range == span,
                _ => !change.is_insertion && site.range.start <= span.start && span.end <= site.range.end,
            };
            let index = sites.iter().position(fits).or_else(|| {
                change.is_insertion.then(|| sites.push(Site { form: Form::Gap, range: span.clone() }))?;
                Some(sites.len() - 1)
            });
            let index = index.filter(|index| *index < MAX_SITES)?;
            room = room.checked_sub(sites[index].range.len() + change.patches()[0].text.len() + 20)?;
            Some(index as u32)
        };
        let places = changes.iter().map(|change| place(change)).collect();
        Self { tree, sites, places }
    }

    pub fn write(&self, changes: &[&Change]) -> Schema {
        let source = &self.tree.source;
        let mut copies: BTreeMap<usize, Vec<(usize, String)>> = BTreeMap::new();
        // Every condition counts steps, so that no loop goes round unseen.
        let conditions = self.sites.iter().enumerate().take(MAX_SITES).filter(|(_, it)| it.form == Form::Condition);
        copies.extend(conditions.map(|(number, _)| (number, Vec::new())));
        for (index, place) in self.places.iter().enumerate() {
            let Some(number) = place.map(|place| place as usize) else { continue };
            let copy = changes[index].applied(source, self.sites[number].range.clone());
            copies.entry(number).or_default().push((index, copy));
        }
        let mut additions = self.groundwork();
        for (number, copies) in copies {
            additions.extend(self.choosing(number, copies));
        }
        additions.sort_by_key(|addition| (addition.offset, addition.order));

        let mut schema = Schema { text: String::new(), changes_by_line: Vec::new() };
        let mut push = |change: Option<usize>, text: &str| {
            schema.text += text;
            schema.changes_by_line.extend(text.matches('\n').map(|_| change));
        };
        let mut copied = 0;
        for Addition { offset, pieces, .. } in additions {
            push(None, &source[copied..offset]);
            pieces.iter().for_each(|(change, text)| push(*change, text));
            copied = offset;
        }
        push(None, &source[copied..]);
        schema
    }

    /// What goes before a site and after it. Each copy has lines of its own, by which a compiler's error names it.
    fn choosing(&self, number: usize, copies: Vec<(usize, String)>) -> [Addition; 2] {
        let Site { form, range } = &self.sites[number];
        let is_java = self.tree.language == Language::Java;
        let (at, chosen) = if is_java {
            ("counterplay.CounterplaySweep.at", "counterplay.CounterplaySweep.change")
        } else {
            ("cp_at", "cp_change")
        };
        let original = &self.tree.source[range.clone()];
        let cast = if let Form::Value(Some(name)) = form { format!("({name})") } else { String::new() };
        // Java must see that a statement which returned still does.
        let neither = if is_java { "throw null;" } else { "{}" };
        let (opening, fallback, closing) = match form {
            Form::Gap => (format!(" if ({at}({number})) {{\n"), "{} } ".to_owned(), ""),
            Form::Statement => (format!("{{ if ({at}({number})) {{\n"), format!("{neither} }} else "), " }"),
            Form::Condition => (format!("({at}({number}) ? (\n"), "0 == 1) : !!(".to_owned(), "))"),
            Form::Value(_) => (format!("({at}({number}) ? (\n"), format!("({original})) : ("), "))"),
        };
        let copies = copies.into_iter().map(|(change, copy)| {
            let text = match form {
                Form::Gap | Form::Statement => format!("if ({chosen} == {change}) {{ {copy} }} else\n"),
                Form::Condition => format!("{chosen} == {change} ? !!({copy}) :\n"),
                Form::Value(_) => format!("{chosen} == {change} ? {cast}({copy}) :\n"),
            };
            (Some(change), text)
        });
        let pieces = [(None, opening)].into_iter().chain(copies).chain([(None, fallback)]).collect();
        [
            Addition {
                offset: range.start,
                order: (if *form == Form::Gap { 2 } else { 3 }, Reverse(range.end)),
                pieces,
            },
            Addition { offset: range.end, order: (0, Reverse(range.start)), pieces: vec![(None, closing.into())] },
        ]
    }

    /// What lets the sites compile, and compile quickly.
    fn groundwork(&self) -> Vec<Addition> {
        let tree = self.tree;
        let mut additions = Vec::new();
        let mut add = |offset, rank, text: &str| {
            additions.push(Addition { offset, order: (rank, Reverse(0)), pieces: vec![(None, text.to_owned())] });
        };
        for function in tree.all(Kind::Function) {
            let Some(body) = function.child("body").filter(|body| body.kind() == Kind::Block) else { continue };
            if tree.language != Language::Java {
                add(body.start(), 1, &format!("{{{DECLARATIONS}"));
                add(body.end(), 1, " }");
            } else {
                let returns = function.child("type").is_some_and(|name| name.text() != "void");
                add(body.start(), 1, "{ if (true) ");
                add(body.end(), 1, if returns { " throw null; }" } else { " }" });
            }
        }
        if tree.language == Language::Java {
            // A copy may leave out the assignment that a later use relies on.
            let unset = tree.all(Kind::Declarator).filter(|it| it.child("value").is_none());
            for declarator in unset.filter(|it| it.parent().is_some_and(Node::is_in_sequence)) {
                let written = declarator.parent().and_then(|declaration| declaration.child("type"));
                let zero = match written.filter(|_| declarator.child("dimensions").is_none()) {
                    Some(name) if name.kind() == Kind::Type => " = 0",
                    Some(name) if name.text() == "boolean" => " = false",
                    _ => " = null",
                };
                add(declarator.end(), 1, zero);
            }
        } else if let Some(last) = tree.all(Kind::Include).last() {
            // A precompiled header is used only if nothing comes before it, and only with optimising on.
            add(last.end(), 1, "\n#pragma GCC optimize(\"O0\")\n");
        }
        additions
    }
}

fn form_of(node: Node<'_>) -> Option<Form<'_>> {
    let function = node.enclosing(Kind::Function)?;
    let body = function.child("body").filter(|body| body.kind() == Kind::Block && body.start() <= node.start())?;
    if node.tree.source[function.start()..body.start()].contains("constexpr") {
        return None;
    }
    let parent = node.parent()?;
    // A label must stay on its loop.
    let is_held = parent.kind() == Kind::Switch || parent.kind() == Kind::Other && node.kind().is_loop();
    if node.kind().is_statement() && node.kind() != Kind::Declaration {
        // The blocks of `try`, `catch` and a lambda stay blocks, as a site is written as one.
        return (!is_held && node.text().ends_with([';', '}'])).then_some(Form::Statement);
    }
    let owner = if parent.kind() == Kind::Brackets { parent.parent()? } else { parent };
    if owner.kind() != Kind::Ternary && owner.condition() == Some(node) {
        return Some(Form::Condition);
    }
    if matches!(node.kind(), Kind::Token | Kind::List | Kind::Arguments | Kind::Text)
        || node.descendants().any(|inner| inner.kind() == Kind::Block)
    {
        return None;
    }
    let declarator = if parent.kind() == Kind::Arguments { parent.parent()? } else { parent };
    match declarator.kind() {
        Kind::Declarator if node.field() == "value" || parent != declarator => {
            let declaration = declarator.parent()?;
            let qualifiers = &node.tree.source[declaration.start()..declarator.start()];
            let is_plain = declarator.parts().next()?.kind() == Kind::Name && declarator.child("dimensions").is_none();
            let name = declaration.child("type").filter(|name| is_plain && name.kind() == Kind::Type);
            let is_constant = ["static", "const", "final"].iter().any(|word| qualifiers.contains(word));
            (!is_constant).then(|| Form::Value(name.map(Node::text)))
        }
        Kind::Assign if node.field() == "right" && parent.parent_is(Kind::For) => Some(Form::Value(None)),
        _ => None,
    }
}
