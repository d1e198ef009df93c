//! C. An array is a pointer and its size; one that is returned sets `returnSize`.

use std::collections::BTreeSet;

use super::{Build, Driver, Function, Source, TypeNames, parameter_list};
use crate::language::tokens::Tokens;
use crate::problem::signature::{Signature, Type};

pub const DRIVER: Driver = Driver {
    entry_points: &["main ("],
    is_script: false,
    reads_input: &["scanf", "stdin", "getchar", "getchar_unlocked", "gets", "read ( 0", "STDIN_FILENO", "cin"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames(["bool", "int", "long long", "double", "char*"], "{}*");
/// Reading and writing, shared with C++.
pub const STREAMS: &str = include_str!("../../../templates/drivers/streams.h");

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    if let Some(function) = &source.function {
        let rename = |name| format!("#undef {name}\n#define {name} cp_own_{name}\n");
        build.add("renames.h", &file_scope_names(source.tokens).into_iter().map(rename).collect::<String>());
        build.add("streams.h", STREAMS);
        build.add("driver.c", &include_str!("../../../templates/drivers/driver.c").replace("CALL", &call(function)));
        build.inputs = Some("-Wl,--wrap=main driver.c".into());
        build.retries = &["-DCP_BARE -Werror=implicit-function-declaration", "-DCP_SHIELD"];
        // GCC reports the end of the input in the outermost file, so that must be the source.
        let alone = "-fsyntax-only -DCP_HEADERS_ONLY -include driver.c solution.c";
        build.check_alone = source.tokens.is_malformed().then_some(alone);
    } else if source.tokens.has_any(&["void main ("]) {
        build.add("void_main.c", include_str!("../../../templates/drivers/void_main.c"));
        build.inputs = Some("-Wl,--wrap=main solution.c void_main.c".into());
    }
    Ok(())
}

/// The variables, types and functions that the source defines outside any function.
fn file_scope_names<'a>(tokens: &Tokens<'a>) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    let mut nesting = 0usize;
    let mut in_directive = false;
    let mut in_value = false;
    for (i, token) in tokens.all.iter().enumerate() {
        if token.starts_line {
            in_directive = token.text == "#";
        }
        match token.text {
            _ if in_directive || token.depth > 0 => {}
            "(" | "[" => nesting += 1,
            ")" | "]" => nesting = nesting.saturating_sub(1),
            _ if nesting > 0 => {}
            "=" | "," | ";" => in_value = token.text == "=",
            _ if !token.is_word() || in_value || token.text == "main" => {}
            name if ["[", "=", ",", ";"].contains(&tokens.text(i + 1)) || tokens.after_list(i + 1) == "{" => {
                names.insert(name);
            }
            _ => {}
        }
    }
    names
}

fn call(function: &Function) -> String {
    let (mut statements, mut arguments) = pointer_arguments(function);
    let (kind, is_array) = function.signature.returns.element();
    if is_array {
        statements += "cp_Int cp_size = 0; ";
        arguments.push("&cp_size".into());
    }
    let result = format!("__auto_type cp_result = {}({});", function.name, arguments.join(", "));
    let write = if is_array { "CP_WRITE_ARRAY" } else { "CP_WRITE" };
    format!("{statements}\n        {result}\n        {write}({kind:?}, cp_result);")
}

/// The statements that read one case, and the arguments that pass it with each array as a pointer and a size.
pub fn pointer_arguments(function: &Function) -> (String, Vec<String>) {
    let mut statements = String::new();
    let mut arguments = Vec::new();
    for (i, parameter) in function.signature.parameters.iter().enumerate() {
        let (kind, is_array) = parameter.kind.element();
        if !is_array {
            statements += &format!("cp_{kind:?} cp_{i} = cp_read_{kind:?}(); ");
            arguments.push(format!("cp_{i}"));
            continue;
        }
        let mentions = |position: usize, words: &[&str]| {
            function.parameters.get(position).is_some_and(|tokens| tokens.iter().any(|it| words.contains(it)))
        };
        let size_first = !mentions(arguments.len(), &["*", "["]) && mentions(arguments.len() + 1, &["*", "["]);
        let is_wide = mentions(arguments.len() + usize::from(size_first), &["long", "int64_t", "ll", "LL"]);
        let kind = if kind == Type::Int && is_wide { Type::Long } else { kind };
        statements += &format!("CP_READ_ARRAY({kind:?}, cp_{i}, cp_{i}_size); ");
        let mut pair = [format!("cp_{i}"), format!("cp_{i}_size")];
        pair.rotate_left(size_first.into());
        arguments.extend(pair);
    }
    (statements, arguments)
}

fn starter(signature: &Signature) -> String {
    let mut parameters = parameter_list(signature, |name, kind| match kind.element() {
        (_, true) => format!("{} {name}, int {name}Size", TYPES.of(kind)),
        (_, false) => format!("{} {name}", TYPES.of(kind)),
    });
    if signature.returns.element().1 {
        parameters += if parameters.is_empty() { "int* returnSize" } else { ", int* returnSize" };
    }
    format!("{} {}({parameters}) {{\n    \n}}\n", TYPES.of(signature.returns), signature.name)
}
