//! C++20 with GCC, and `bits/stdc++.h` precompiled.

use super::c;
use super::declaration::{Build, Declaration, Job, Tool, element, file, launch_executable, parameter_list};
use super::shape::Function;
use super::tokens::Syntax;
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "cpp",
    label: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    time_factor: 1,
    install: "GCC 10 or later (Debian's package `g++`)",
    find: || Tool::find_all("g++").into_iter().flat_map(|tool| tool.with_linkers("")).collect(),
    self_test: "#include <cstdio>\nint main() { int* n = new int; if (scanf(\"%d\", n) == 1) printf(\"%d\", 2 * *n); }",
    syntax: Syntax::Braces,
    entry_points: &["main ("],
    is_script: false,
    compiles_each_file: true,
    reads_input: c::DECLARATION.reads_input,
    out_of_memory: &["std::bad_alloc"],
    program_starter: "#include <bits/stdc++.h>\nusing namespace std;\n\nint main() {\n    \n}\n",
    function_starter,
    build,
    launch: launch_executable,
    speed_cache: Some(precompile_header),
};

/// A precompiled header is used only under the flags that made it.
const FLAGS: &str = "-std=gnu++20 -O2 -DONLINE_JUDGE -pipe -fno-pie -fmax-errors=10";

fn precompile_header(tool: &Tool) -> Build {
    let header = include_str!("../../templates/drivers/precompiled.hpp");
    let files = vec![file("bits/stdc++.h", header), file("all.hpp", "#include <bits/stdc++.h>\n")];
    let compiler = Tool { options: Vec::new(), ..tool.clone() };
    Build { files, command: compiler.command(&format!("{FLAGS} -I. all.hpp -o bits/stdc++.h.gch")), ..Build::default() }
}

fn build(job: &Job) -> Result<Build, String> {
    let mut files = vec![file("solution.cpp", job.source)];
    let mut target = "solution.cpp";
    let mut retries: &[&str] = &[];
    if let Some(function) = job.function {
        let driver = include_str!("../../templates/drivers/driver.cpp").replace("CALL", &call(function));
        files.extend([file("streams.h", c::STREAMS), file("driver.cpp", driver)]);
        target = "-Wl,--wrap=main driver.cpp";
        // Unless it is hidden, a global named `free` takes the place of the C library's function.
        let includes_all = job.tokens.has_any(&["bits / stdc"]);
        retries = if includes_all {
            &["-DCP_BARE -DCP_PRECOMPILED", "-DCP_SHIELD"]
        } else {
            &["-DCP_BARE -fvisibility=hidden", "-DCP_SHIELD"]
        };
    }
    let mut command = job.tool.command(&format!("{FLAGS} -no-pie -o solution {target}"));
    command.extend(job.speed_cache.map(|folder| format!("-I{}", folder.display())));
    Ok(Build { files, command, retries, ..Build::default() })
}

fn call(function: &Function) -> String {
    let Signature { parameters, returns, .. } = function.signature;
    let takes_pointers = function.parameters.iter().flatten().any(|token| ["*", "["].contains(token));
    let (mut statements, arguments) = if takes_pointers {
        c::pointer_arguments(function)
    } else {
        let read = parameters.iter().enumerate().map(|(i, parameter)| match element(parameter.kind) {
            (Type::String, false) => format!("std::string cp_{i} = cp_read_String(); "),
            (kind, false) => format!("cp_{kind:?} cp_{i} = cp_read_{kind:?}(); "),
            (kind, true) => {
                // Naming the function's own element type lets it widen the values, even by a macro.
                let written = function.parameters.get(i).and_then(|tokens| template_argument(tokens));
                let element = written.unwrap_or_else(|| type_name(kind).to_owned());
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
    let (kind, is_array) = element(*returns);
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

fn function_starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| {
        format!("{}{} {name}", type_name(kind), if element(kind).1 { "&" } else { "" })
    });
    let returns = type_name(signature.returns);
    let name = &signature.name;
    format!("class Solution {{\npublic:\n    {returns} {name}({parameters}) {{\n        \n    }}\n}};\n")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Long => "long long",
        Type::Double => "double",
        Type::String => "string",
        Type::IntArray => "vector<int>",
        Type::LongArray => "vector<long long>",
        Type::StringArray => "vector<string>",
    }
}
