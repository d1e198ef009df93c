//! A recurrence as Python that gives the machine's answer wherever the machine gives one. Where that ends in a fault,
//! the Python may do anything.

mod fold;
mod names;
mod term;

use std::collections::BTreeSet;

use self::names::Names;
use super::program::{Constant, Recurrence, Table, Type};

const CHILDREN: &str = "def children(node):
    return [child for child in (node.left, node.right) if child] if node else []\n";
const DIVIDE: &str = "def divide(top, bottom):
    return top * bottom if abs(top) == inf else top // bottom\n";
const BETWEEN: &str = "def between(first, last):
    return range(first, last + 1) if first <= last else []\n";

struct Writer<'a> {
    recurrence: &'a Recurrence,
    names: Names,
    tables: Vec<String>,
    globals: Vec<Variable>,
    /// By slot.
    locals: Vec<Variable>,
    needs: Needs,
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Type,
    is_finite: bool,
}

/// What one part of the text can demand of the others. Python's infinity is a float, which `//`, `range` and slices
/// do not take as the machine does, so those are guarded once an infinity can reach them.
#[derive(Clone, Default, PartialEq)]
struct Needs {
    infinity: bool,
    infinite_indices: bool,
    square_root: bool,
    helpers: BTreeSet<&'static str>,
}

impl Recurrence {
    /// The parameters at these positions reach a program as arrays of characters, which Python tells from strings.
    pub fn with_char_arrays(self, char_arrays: Vec<usize>) -> Self {
        Self { char_arrays, ..self }
    }

    /// A `class Solution` with one method. Unless it is `memoised`, it works a cell out each time that it reads it.
    pub fn python(&self, function_name: &str, memoised: bool) -> String {
        let mut needs = Needs::default();
        loop {
            let mut writer = Writer::new(self, function_name, needs.clone());
            let class = writer.class(function_name, memoised);
            if writer.needs == needs {
                return writer.preamble(memoised) + &class;
            }
            needs = writer.needs;
        }
    }
}

impl<'a> Writer<'a> {
    fn new(recurrence: &'a Recurrence, function_name: &str, needs: Needs) -> Self {
        let mut names = Names::beside(function_name);
        let parameter =
            |(name, kind): &(String, Type)| Variable { name: names.take(name), kind: kind.clone(), is_finite: true };
        let globals = recurrence.parameters.iter().map(parameter).collect();
        let tables = recurrence.tables.iter().map(|table| names.take(&table.name)).collect();
        Self { recurrence, names, tables, globals, locals: Vec::new(), needs }
    }

    fn preamble(&self, memoised: bool) -> String {
        let has_tables = self.recurrence.tables.iter().any(|table| !table.cases.is_empty());
        let lines = [
            (has_tables, "import sys\n"),
            (has_tables && memoised, "from functools import cache\n"),
            (self.needs.infinity, "from math import inf\n"),
            (self.needs.square_root, "from math import isqrt\n"),
            (has_tables, "\nsys.setrecursionlimit(10**6)\n"),
        ];
        let imports: String = lines.iter().filter(|(applies, _)| *applies).map(|(_, line)| *line).collect();
        let parts = std::iter::once(imports.as_str()).chain(self.needs.helpers.iter().copied());
        parts.filter(|part| !part.is_empty()).flat_map(|part| [part, "\n\n"]).collect()
    }

    fn class(&mut self, function_name: &str, memoised: bool) -> String {
        let recurrence = self.recurrence;
        let parameters = Vec::from_iter(self.globals.iter().map(|it| it.name.as_str())).join(", ");
        let mut early: Vec<_> = recurrence.char_arrays.iter().map(|at| joined(&self.globals[*at])).collect();
        let mut late = Vec::new();
        let (answer, constants) = recurrence.constants.split_last().expect("a recurrence has an answer");
        for Constant { name, value } in constants {
            let code = self.term(value);
            let name = self.names.take(name);
            let lines = if late.is_empty() && !value.reads_cells() { &mut early } else { &mut late };
            lines.push(format!("{name} = {}", code.text));
            self.globals.push(Variable { name, kind: code.kind, is_finite: code.is_finite });
        }
        late.push(format!("return {}", self.value(&answer.value, &recurrence.returns).text));

        let used = recurrence.tables.iter().enumerate().filter(|(_, table)| !table.cases.is_empty());
        let tables: Vec<_> = used.map(|(place, table)| self.table(place, table, memoised)).collect();
        let paragraphs = [early].into_iter().chain(tables).chain([late]).filter(|lines| !lines.is_empty());
        let indented = |lines: Vec<String>| lines.iter().map(|line| format!("        {line}\n")).collect::<String>();
        let body = Vec::from_iter(paragraphs.map(indented)).join("\n");
        format!("class Solution:\n    def {function_name}(self, {parameters}):\n{body}")
    }

    fn table(&mut self, place: usize, table: &Table, memoised: bool) -> Vec<String> {
        for (slot, (name, kind)) in table.indices.iter().enumerate() {
            self.declare(slot, name, kind.clone(), !self.needs.infinite_indices);
        }
        let indices = Vec::from_iter(self.locals.iter().map(|it| it.name.as_str())).join(", ");
        let mut lines = Vec::from_iter(memoised.then(|| "@cache".to_owned()));
        lines.push(format!("def {}({indices}):", self.tables[place]));
        for case in &table.cases {
            let value = self.value(&case.value, &table.holds).text;
            if case.conditions.is_empty() {
                lines.push(format!("    return {value}"));
            } else {
                lines.push(format!("    if {}:", self.all_of(&case.conditions).text));
                lines.push(format!("        return {value}"));
            }
        }
        if table.cases.iter().all(|case| !case.conditions.is_empty()) {
            lines.push("    raise ValueError(\"no case covers this cell\")".into());
        }
        self.locals.clear();
        lines
    }

    /// Gives its name, which hides no other: a comprehension would hide that from its own ranges too.
    fn declare(&mut self, slot: usize, wanted: &str, kind: Type, is_finite: bool) -> String {
        let name = self.names.free(wanted, |name| self.locals.iter().any(|local| local.name == name));
        self.locals.resize(slot + 1, Variable { name: String::new(), kind: Type::Int, is_finite });
        self.locals[slot] = Variable { name: name.clone(), kind, is_finite };
        name
    }
}

fn joined(Variable { name, kind, .. }: &Variable) -> String {
    if *kind == Type::Char.list() {
        format!("{name} = \"\".join({name})")
    } else {
        format!("{name} = [\"\".join(row) for row in {name}]")
    }
}
