//! Rust. The driver is a child module of the solution, so it sees private items.

use super::{Build, Driver, Function, Source, TypeNames, defines, nodes, parameter_list, snake_case, starter_comments};
use crate::problem::signature::{Scalar, Signature, Type};

pub const DRIVER: Driver = Driver {
    entry_points: &["fn main ("],
    is_script: false,
    reads_input: &["stdin", "from_raw_fd ( 0"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames {
    scalars: ["bool", "i32", "i64", "f64", "char", "String"],
    array: "Vec<{}>",
    list: "Option<Box<ListNode>>",
    tree: "Option<Rc<RefCell<TreeNode>>>",
    void: "()",
};

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let Source { tokens, function: Some(function), .. } = source else { return Ok(()) };
    for main in tokens.find("fn main (").map(|i| tokens.all[i + 1]) {
        build.text.replace_range(main.offset..main.end, "_own");
    }
    if function.owners == ["Solution"] && !tokens.has_any(&["struct Solution", "enum Solution"]) {
        build.text += "pub struct Solution; ";
    }
    let mut driver = include_str!("../../../templates/drivers/driver.rs").replace("CALL", &call(function));
    for node in nodes(function.signature) {
        driver += match node {
            Type::ListNode => include_str!("../../../templates/drivers/list.rs"),
            _ => include_str!("../../../templates/drivers/tree.rs"),
        };
        if !defines(tokens, node, &["struct"]) {
            build.text += &format!("use counterplay_driver::{node}; ");
        }
    }
    // It has no quotation mark, which would close a string that the learner left open.
    build.text += "mod counterplay_driver; fn main() { counterplay_driver::run() }\n";
    // The source's own `#![forbid(unsafe_code)]` would hold for the driver too.
    build.inputs = tokens.has_any(&["forbid ("]).then(|| "--cap-lints=warn solution.rs".to_owned());
    build.add("counterplay_driver.rs", &driver);
    Ok(())
}

/// Types of numbers are inferred from the function, so it may take wider ones.
fn call(function: &Function) -> String {
    let mut written = function.parameters.iter().peekable();
    let receiver = written.next_if(|tokens| tokens.contains(&"self"));
    let signature = function.signature;
    let mut statements = String::new();
    let mut arguments = Vec::new();
    for (i, parameter) in signature.parameters.iter().enumerate() {
        let tokens = written.next().map_or(&[][..], Vec::as_slice);
        statements += &format!("let mut argument{i} = {}; ", read(parameter.kind));
        arguments.push(match tokens.iter().position(|token| *token == "&") {
            Some(at) if tokens[at..].contains(&"mut") => format!("&mut argument{i}"),
            Some(_) => format!("&argument{i}"),
            // A tree's nodes are shared with its clone, so they can be changed through it.
            None if signature.changed() == Some(i) => format!("argument{i}.clone()"),
            None => format!("argument{i}"),
        });
    }
    let owner: String = function.owners.iter().map(|owner| format!("::{owner}")).collect();
    let separator = if receiver.is_some() { " {}." } else { "::" };
    let call = format!("(super{owner}{separator}{}({}))", function.name, arguments.join(", "));
    let token = match (signature.returns, signature.returns.scalar()) {
        (Type::StringArray, _) => "bare",
        (kind, Scalar::Char | Scalar::String) if kind != Type::String => "quoted",
        _ => "as_is",
    };
    match signature.changed() {
        Some(i) => format!("{statements}{call}; argument{i}.show({token})"),
        None => format!("{statements}let result = {call}; result.show({token})"),
    }
}

fn read(kind: Type) -> String {
    let scalar = match kind {
        Type::ListNode => return "input.list()".into(),
        Type::TreeNode => return "input.tree()".into(),
        Type::String => "input.value::<String>()",
        _ if kind.scalar() == Scalar::Bool => "input.boolean()",
        _ => "input.value()",
    };
    (0..kind.depth()).fold(scalar.into(), |element, _| format!("input.array(|input| {element})"))
}

fn starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| {
        let borrow = if signature.in_place.as_deref() == Some(name) { "&mut " } else { "" };
        format!("{}: {borrow}{}", snake_case(name), TYPES.of(kind))
    });
    let returns =
        if signature.in_place.is_some() { String::new() } else { format!(" -> {}", TYPES.of(signature.returns)) };
    let name = snake_case(&signature.name);
    let comments = starter_comments(signature, "//", |field, kind| format!("{field}: {}", TYPES.of(kind)));
    let imports = if signature.uses(Type::TreeNode) { "use std::cell::RefCell;\nuse std::rc::Rc;\n\n" } else { "" };
    format!("{comments}{imports}impl Solution {{\n    pub fn {name}({parameters}){returns} {{\n        \n    }}\n}}\n")
}
