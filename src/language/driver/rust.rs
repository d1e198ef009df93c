//! Rust. The driver is a child module of the solution, so it sees private items.

use super::{Build, Driver, Function, Source, TypeNames, parameter_list, snake_case};
use crate::problem::signature::{Signature, Type};

pub const DRIVER: Driver = Driver {
    entry_points: &["fn main ("],
    is_script: false,
    reads_input: &["stdin", "from_raw_fd ( 0"],
    starter,
    wrap,
};
const TYPES: TypeNames = TypeNames(["bool", "i32", "i64", "f64", "String"], "Vec<{}>");

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let Source { tokens, function: Some(function), .. } = source else { return Ok(()) };
    for main in tokens.find("fn main (").map(|i| tokens.all[i + 1]) {
        build.text.replace_range(main.offset..main.end, "_own");
    }
    if function.owners == ["Solution"] && !tokens.has_any(&["struct Solution", "enum Solution"]) {
        build.text += "pub struct Solution; ";
    }
    // It has no quotation mark, which would close a string that the learner left open.
    build.text += "mod counterplay_driver; fn main() { counterplay_driver::run() }\n";
    // The source's own `#![forbid(unsafe_code)]` would hold for the driver too.
    build.inputs = tokens.has_any(&["forbid ("]).then(|| "--cap-lints=warn solution.rs".to_owned());
    let driver = include_str!("../../../templates/drivers/driver.rs");
    build.add("counterplay_driver.rs", &driver.replace("CALL", &call(function)));
    Ok(())
}

/// Types of numbers are inferred from the function, so it may take wider ones.
fn call(function: &Function) -> String {
    let mut written = function.parameters.iter().peekable();
    let receiver = written.next_if(|tokens| tokens.contains(&"self"));
    let arguments = function.signature.parameters.iter().map(|parameter| {
        let tokens = written.next().map_or(&[][..], Vec::as_slice);
        let borrow = match tokens.iter().position(|token| *token == "&") {
            Some(at) if tokens[at..].contains(&"mut") => "&mut ",
            Some(_) => "&",
            None => "",
        };
        let read = match parameter.kind.element() {
            (Type::Bool, _) => "boolean()",
            (Type::String, false) => "value::<String>()",
            (_, false) => "value()",
            (_, true) => "array()",
        };
        format!("{borrow}input.{read}")
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    let owner: String = function.owners.iter().map(|owner| format!("::{owner}")).collect();
    format!("(super{owner}{}{}({arguments}))", if receiver.is_some() { " {}." } else { "::" }, function.name)
}

fn starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{}: {}", snake_case(name), TYPES.of(kind)));
    let returns = TYPES.of(signature.returns);
    let name = snake_case(&signature.name);
    format!("impl Solution {{\n    pub fn {name}({parameters}) -> {returns} {{\n        \n    }}\n}}\n")
}
