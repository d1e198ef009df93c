//! C. An array is a pointer and its size; one that is returned sets `returnSize`. A grid has its rows' sizes too.

use std::collections::BTreeSet;

use super::{
    Build, Driver, Function, Source, TypeNames, links, nodes, parameter_list, printed_scalar, starter_comments,
};
use crate::language::tokens::Tokens;
use crate::problem::signature::{Scalar, Signature, Structure, Type};

pub const DRIVER: Driver = Driver {
    entry_points: &["main ("],
    is_script: false,
    reads_input: &["scanf", "stdin", "getchar", "getchar_unlocked", "gets", "read ( 0", "STDIN_FILENO", "cin"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames {
    scalars: ["bool", "int", "long long", "double", "char", "char*"],
    array: "{}*",
    list: "struct ListNode*",
    tree: "struct TreeNode*",
    void: "void",
};

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    if let Some(function) = &source.function {
        let rename = |name| format!("#undef {name}\n#define {name} cp_own_{name}\n");
        build.add("renames.h", &file_scope_names(source.tokens).into_iter().map(rename).collect::<String>());
        add_headers(build, function.signature, |node| node_type(source.tokens, node));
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

/// What C++ shares. `node_type` gives a node's name, and its definition unless the source has one.
pub fn add_headers(build: &mut Build, signature: &Signature, node_type: impl Fn(Type) -> (String, String)) {
    let given = |node| {
        let (name, definition) = node_type(node);
        format!("#define {} {name}\n{definition}\n", if node == Type::ListNode { "CP_LIST" } else { "CP_TREE" })
    };
    build.add("given.h", &nodes(signature).map(given).collect::<String>());
    build.add("streams.h", include_str!("../../../templates/drivers/streams.h"));
    build.add("nodes.h", include_str!("../../../templates/drivers/nodes.h"));
}

fn node_type(tokens: &Tokens, node: Type) -> (String, String) {
    let name = format!("struct {node}");
    if tokens.has_any(&[&format!("{name} {{")]) {
        return (name, String::new());
    }
    if tokens.has_any(&[&format!("}} {node} ;")]) {
        return (node.to_string(), String::new());
    }
    let links: String = links(node).iter().map(|link| format!(" {name} *{link};")).collect();
    let definition = format!("{name} {{ int val;{links} }};");
    (name, definition)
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
    let signature = function.signature;
    let (mut statements, mut arguments) = pointer_arguments(function);
    if let Some(i) = signature.changed() {
        return format!(
            "{statements}\n        {}({});\n        {}",
            function.name,
            arguments.join(", "),
            write_changed(signature, i)
        );
    }
    if matches!(signature.returns.structure(), Structure::Array | Structure::Grid) {
        statements += "cp_Int cp_size = 0; ";
        arguments.push("&cp_size".into());
    }
    if signature.returns.structure() == Structure::Grid {
        statements += "cp_Int *cp_sizes = 0; ";
        arguments.push("&cp_sizes".into());
    }
    let result = format!("__auto_type cp_result = {}({});", function.name, arguments.join(", "));
    format!("{statements}\n        {result}\n        {}", write(signature, "cp_result", "cp_size", "cp_sizes[cp_row]"))
}

/// The statement that prints the result.
pub fn write(signature: &Signature, value: &str, size: &str, row_size: &str) -> String {
    let scalar = printed_scalar(signature);
    match signature.returns.structure() {
        Structure::Scalar => format!("CP_WRITE({scalar}, {value});"),
        Structure::Array => format!("CP_WRITE_ARRAY({scalar}, {value}, {size});"),
        Structure::Grid => format!("CP_WRITE_GRID({scalar}, {value}, {size}, {row_size});"),
        Structure::List | Structure::Tree => format!("CP_WRITE({}, {value});", signature.returns),
    }
}

/// For one of [`pointer_arguments`].
pub fn write_changed(signature: &Signature, i: usize) -> String {
    write(signature, &format!("cp_{i}"), &format!("cp_{i}_size"), &format!("cp_{i}_sizes[cp_row]"))
}

/// The statement that reads a scalar, a list or a tree.
pub fn read_whole(kind: Type, i: usize) -> String {
    match kind {
        Type::ListNode => format!("CP_LIST *cp_{i} = cp_read_ListNode(); "),
        Type::TreeNode => format!("CP_TREE *cp_{i} = cp_read_TreeNode(); "),
        _ => format!("cp_{kind:?} cp_{i} = cp_read_{kind:?}(); "),
    }
}

/// The statements that read one case, and the arguments that pass it with each array as a pointer and a size.
pub fn pointer_arguments(function: &Function) -> (String, Vec<String>) {
    let mut statements = String::new();
    let mut arguments = Vec::new();
    for (i, parameter) in function.signature.parameters.iter().enumerate() {
        let kind = parameter.kind;
        if !matches!(kind.structure(), Structure::Array | Structure::Grid) {
            statements += &read_whole(kind, i);
            arguments.push(format!("cp_{i}"));
            continue;
        }
        let mentions = |position: usize, words: &[&str]| {
            function.parameters.get(position).is_some_and(|tokens| tokens.iter().any(|it| words.contains(it)))
        };
        let size_first = !mentions(arguments.len(), &["*", "["]) && mentions(arguments.len() + 1, &["*", "["]);
        let is_wide = mentions(arguments.len() + usize::from(size_first), &["long", "int64_t", "ll", "LL"]);
        let scalar = if kind.scalar() == Scalar::Int && is_wide { Scalar::Long } else { kind.scalar() };
        let mut pair = [format!("cp_{i}"), format!("cp_{i}_size")];
        pair.rotate_left(size_first.into());
        arguments.extend(pair);
        if kind.structure() == Structure::Grid {
            statements += &format!("CP_READ_GRID({scalar:?}, cp_{i}, cp_{i}_size, cp_{i}_sizes); ");
            arguments.push(format!("cp_{i}_sizes"));
        } else {
            statements += &format!("CP_READ_ARRAY({scalar:?}, cp_{i}, cp_{i}_size); ");
        }
    }
    (statements, arguments)
}

fn starter(signature: &Signature) -> String {
    let mut parameters = parameter_list(signature, |name, kind| match kind.structure() {
        Structure::Array => format!("{} {name}, int {name}Size", TYPES.of(kind)),
        Structure::Grid => format!("{} {name}, int {name}Size, int* {name}ColSize", TYPES.of(kind)),
        _ => format!("{} {name}", TYPES.of(kind)),
    });
    parameters += match signature.returns.structure() {
        _ if signature.in_place.is_some() => "",
        Structure::Array => ", int* returnSize",
        Structure::Grid => ", int* returnSize, int** returnColumnSizes",
        _ => "",
    };
    let comments = starter_comments(signature, "//", |field, kind| format!("{} {field}", TYPES.of(kind)));
    format!("{comments}{} {}({parameters}) {{\n    \n}}\n", TYPES.returned(signature), signature.name)
}
