//! C17 with GCC. An array is a pointer and its size; one that is returned sets `returnSize`.

use std::collections::BTreeSet;

use super::declaration::{Build, Declaration, Job, Tool, element, file, launch_executable, parameter_list};
use super::shape::Function;
use super::tokens::{Syntax, Tokens};
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "c",
    label: "C",
    extensions: &["c"],
    time_factor: 1,
    install: "GCC (Debian's package `gcc`)",
    find: || Tool::find_all("gcc").into_iter().flat_map(|tool| tool.with_linkers("")).collect(),
    self_test: "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || !printf(\"%d\", 2 * n); }",
    syntax: Syntax::Braces,
    entry_points: &["main ("],
    is_script: false,
    compiles_each_file: true,
    reads_input: &["scanf", "stdin", "getchar", "getchar_unlocked", "gets", "read ( 0", "STDIN_FILENO", "cin"],
    out_of_memory: &[],
    program_starter: "#include <stdio.h>\n\nint main(void) {\n    \n    return 0;\n}\n",
    function_starter,
    build,
    launch: launch_executable,
    speed_cache: None,
};

/// Reading and writing, shared with C++.
pub const STREAMS: &str = include_str!("../../templates/drivers/streams.h");

fn build(job: &Job) -> Result<Build, String> {
    let mut build = Build { files: vec![file("solution.c", job.source)], ..Build::default() };
    let mut target = "solution.c";
    if let Some(function) = job.function {
        let driver = include_str!("../../templates/drivers/driver.c").replace("CALL", &call(function));
        let rename = |name| format!("#undef {name}\n#define {name} cp_own_{name}\n");
        let renames: String = file_scope_names(job.tokens).into_iter().map(rename).collect();
        build.files.extend([file("streams.h", STREAMS), file("renames.h", renames), file("driver.c", driver)]);
        build.retries = &["-DCP_BARE -Werror=implicit-function-declaration", "-DCP_SHIELD"];
        target = "-Wl,--wrap=main driver.c";
    } else if job.tokens.has_any(&["void main ("]) {
        build.files.push(file("void_main.c", include_str!("../../templates/drivers/void_main.c")));
        target = "-Wl,--wrap=main solution.c void_main.c";
    }
    build.command = job
        .tool
        .command(&format!("-std=gnu17 -O2 -DONLINE_JUDGE -pipe -fmax-errors=10 -static -o solution {target} -lm"));
    Ok(build)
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
            name if token.is_word() && !in_value && name != "main" => {
                let next = tokens.text(i + 1);
                if ["[", "=", ",", ";"].contains(&next) || next == "(" && tokens.text(tokens.list(i + 1).1) == "{" {
                    names.insert(name);
                }
            }
            _ => {}
        }
    }
    names
}

fn call(function: &Function) -> String {
    let (mut statements, mut arguments) = pointer_arguments(function);
    let (kind, is_array) = element(function.signature.returns);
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
        let (kind, is_array) = element(parameter.kind);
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

fn function_starter(signature: &Signature) -> String {
    let mut parameters = parameter_list(signature, |name, kind| match element(kind) {
        (_, true) => format!("{} {name}, int {name}Size", type_name(kind)),
        (_, false) => format!("{} {name}", type_name(kind)),
    });
    if element(signature.returns).1 {
        parameters += if parameters.is_empty() { "int* returnSize" } else { ", int* returnSize" };
    }
    format!("{} {}({parameters}) {{\n    \n}}\n", type_name(signature.returns), signature.name)
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Long => "long long",
        Type::Double => "double",
        Type::String => "char*",
        Type::IntArray => "int*",
        Type::LongArray => "long long*",
        Type::StringArray => "char**",
    }
}
