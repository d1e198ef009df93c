//! C++. An array is a `vector`, or as in C.

use super::{Build, Driver, Function, Source, TypeNames, c, links, parameter_list, starter_comments};
use crate::language::tokens::Tokens;
use crate::problem::signature::{Signature, Structure, Type};

pub const DRIVER: Driver = Driver { starter, wrap, ..c::DRIVER };
const TYPES: TypeNames = TypeNames {
    scalars: ["bool", "int", "long long", "double", "char", "string"],
    array: "vector<{}>",
    list: "ListNode*",
    tree: "TreeNode*",
    void: "void",
};
pub const PRECOMPILED_HEADER: &str = include_str!("../../../templates/drivers/precompiled.hpp");

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let Some(function) = &source.function else { return Ok(()) };
    c::add_headers(build, function.signature, |node| (node.to_string(), node_definition(source.tokens, node)));
    build.add("driver.cpp", &include_str!("../../../templates/drivers/driver.cpp").replace("CALL", &call(function)));
    build.inputs = Some("-Wl,--wrap=main driver.cpp".into());
    // Unless it is hidden, a global named `free` takes the place of the C library's function.
    build.retries = if source.tokens.has_any(&["bits / stdc"]) {
        &["-DCP_BARE -DCP_PRECOMPILED", "-DCP_SHIELD"]
    } else {
        &["-DCP_BARE -fvisibility=hidden", "-DCP_SHIELD"]
    };
    build.check_alone = source.tokens.is_malformed().then_some("-fsyntax-only -DCP_SOURCE_ONLY driver.cpp");
    Ok(())
}

/// Empty if the source has its own.
fn node_definition(tokens: &Tokens, node: Type) -> String {
    let is_own = |i: usize| {
        matches!(
            (tokens.before(i), tokens.text(i + 1)),
            ("struct" | "class", "{" | "final") | ("using", "=") | ("}", ";")
        )
    };
    if tokens.find(&node.to_string()).any(is_own) {
        return String::new();
    }
    let each = |pattern: &str| links(node).iter().map(|link| pattern.replace("LINK", link)).collect::<String>();
    let fields = each(&format!(" {node} *LINK;"));
    let parameters = each(&format!(", {node} *LINK = nullptr"));
    format!(
        "struct {node} {{ int val;{fields} {node}(int val = 0{parameters}) : val(val){} {{}} }};",
        each(", LINK(LINK)")
    )
}

fn call(function: &Function) -> String {
    let signature @ Signature { parameters, .. } = function.signature;
    let pointers = function.parameters.iter().filter(|tokens| tokens.iter().any(|token| ["*", "["].contains(token)));
    let takes_pointers = pointers.count() > parameters.iter().filter(|parameter| parameter.kind.has_nodes()).count();
    let (mut statements, arguments) = if takes_pointers {
        c::pointer_arguments(function)
    } else {
        let read = parameters.iter().enumerate().map(|(i, parameter)| {
            let scalar = parameter.kind.scalar();
            // Naming the function's own element type lets it widen the values, even by a macro.
            let written = function.parameters.get(i).and_then(|tokens| template_argument(tokens));
            let element = written.unwrap_or_else(|| TYPES.scalar(scalar).to_owned());
            match parameter.kind.structure() {
                Structure::Array => format!("CP_READ_VECTOR({scalar:?}, {element}, cp_{i}); "),
                Structure::Grid => format!("CP_READ_VECTORS({scalar:?}, {element}, cp_{i}); "),
                _ if parameter.kind == Type::String => format!("std::string cp_{i} = cp_read_String(); "),
                _ => c::read_whole(parameter.kind, i),
            }
        });
        let pass = |i: usize| match function.parameters.get(i) {
            Some(tokens) if tokens.iter().filter(|token| **token == "&").count() == 1 => format!("cp_{i}"),
            _ if signature.changed() == Some(i) => format!("cp_{i}"),
            // This is `std::move`, whose header may be missing.
            _ => format!("static_cast<decltype(cp_{i})&&>(cp_{i})"),
        };
        (read.collect(), (0..parameters.len()).map(pass).collect())
    };
    let mut callee = function.name.to_owned();
    if !function.owners.is_empty() {
        // On the heap and zeroed, as solutions with large member arrays expect.
        statements += &format!("auto* cp_solution = new {}(); ", function.owners.join("::"));
        callee = format!("cp_solution->{callee}");
    }
    let write =
        |value: &str| c::write(signature, value, &format!("{value}.size()"), &format!("{value}[cp_row].size()"));
    let (result, write) = match signature.changed() {
        Some(i) if takes_pointers => ("", c::write_changed(signature, i)),
        Some(i) => ("", write(&format!("cp_{i}"))),
        None => ("auto cp_result = ", write("cp_result")),
    };
    let free = if function.owners.is_empty() { "" } else { " delete cp_solution;" };
    format!("{statements}\n        {result}{callee}({});\n        {write}{free}", arguments.join(", "))
}

/// The built-in type between the innermost `<` and `>`. An alias may be private to the class, so it is read as 64 bits.
fn template_argument(tokens: &[&str]) -> Option<String> {
    let inside =
        tokens[tokens.iter().rposition(|token| *token == "<")? + 1..].iter().take_while(|token| **token != ">");
    let words: Vec<&str> = inside.copied().filter(|token| !["std", ":", "const"].contains(token)).collect();
    match words[..] {
        [] => None,
        ["ll" | "LL" | "i64"] => Some("cp_Long".to_owned()),
        ["string"] => Some("std::string".to_owned()),
        _ => Some(words.join(" ")),
    }
}

fn starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| {
        format!(
            "{}{} {name}",
            TYPES.of(kind),
            if matches!(kind.structure(), Structure::Array | Structure::Grid) { "&" } else { "" }
        )
    });
    let returns = TYPES.returned(signature);
    let name = &signature.name;
    let comments = starter_comments(signature, "//", |field, kind| format!("{} {field}", TYPES.of(kind)));
    format!("{comments}class Solution {{\npublic:\n    {returns} {name}({parameters}) {{\n        \n    }}\n}};\n")
}
