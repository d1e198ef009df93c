//! C++. An array is a `vector`, or as in C.

use super::{Build, Driver, Function, Source, TypeNames, c, parameter_list};
use crate::problem::signature::{Signature, Type};

pub const DRIVER: Driver = Driver { starter, wrap, ..c::DRIVER };
const TYPES: TypeNames = TypeNames(["bool", "int", "long long", "double", "string"], "vector<{}>");
pub const PRECOMPILED_HEADER: &str = include_str!("../../../templates/drivers/precompiled.hpp");

fn wrap(source: &Source, build: &mut Build) -> Result<(), String> {
    let Some(function) = &source.function else { return Ok(()) };
    build.add("streams.h", c::STREAMS);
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

fn call(function: &Function) -> String {
    let Signature { parameters, returns, .. } = function.signature;
    let takes_pointers = function.parameters.iter().flatten().any(|token| ["*", "["].contains(token));
    let (mut statements, arguments) = if takes_pointers {
        c::pointer_arguments(function)
    } else {
        let read = parameters.iter().enumerate().map(|(i, parameter)| match parameter.kind.element() {
            (Type::String, false) => format!("std::string cp_{i} = cp_read_String(); "),
            (kind, false) => format!("cp_{kind:?} cp_{i} = cp_read_{kind:?}(); "),
            (kind, true) => {
                // Naming the function's own element type lets it widen the values, even by a macro.
                let written = function.parameters.get(i).and_then(|tokens| template_argument(tokens));
                let element = written.unwrap_or_else(|| TYPES.of(kind));
                format!("CP_READ_VECTOR({kind:?}, {element}, cp_{i}); ")
            }
        });
        let pass = |i: usize| match function.parameters.get(i) {
            Some(tokens) if tokens.iter().filter(|token| **token == "&").count() == 1 => format!("cp_{i}"),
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
    let (kind, is_array) = returns.element();
    let write = if is_array { "CP_WRITE_VECTOR" } else { "CP_WRITE" };
    let free = if function.owners.is_empty() { "" } else { " delete cp_solution;" };
    let result = format!("auto cp_result = {callee}({});", arguments.join(", "));
    format!("{statements}\n        {result}\n        {write}({kind:?}, cp_result);{free}")
}

/// The built-in type between `<` and `>`. An alias may be private to the class, so it is read as 64 bits.
fn template_argument(tokens: &[&str]) -> Option<String> {
    let inside = tokens.iter().skip_while(|token| **token != "<").skip(1).take_while(|token| **token != ">");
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
        format!("{}{} {name}", TYPES.of(kind), if kind.element().1 { "&" } else { "" })
    });
    let returns = TYPES.of(signature.returns);
    let name = &signature.name;
    format!("class Solution {{\npublic:\n    {returns} {name}({parameters}) {{\n        \n    }}\n}};\n")
}
