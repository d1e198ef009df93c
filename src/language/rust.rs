//! Rust 2021. The driver is a child module of the solution, so it sees private items.

use std::path::PathBuf;

use super::declaration::{Build, Declaration, Job, Tool, element, file, launch_executable, parameter_list};
use super::shape::{Function, snake_case};
use super::tokens::Syntax;
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "rust",
    label: "Rust",
    extensions: &["rs"],
    time_factor: 1,
    install: "Rust (with rustup, or Debian's package `rustc`) and GCC",
    find,
    self_test: "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", 2 * line.parse::<i32>().unwrap()); }",
    syntax: Syntax::Rust,
    entry_points: &["fn main ("],
    is_script: false,
    compiles_each_file: false,
    reads_input: &["stdin", "from_raw_fd ( 0"],
    out_of_memory: &["memory allocation of "],
    program_starter: "fn main() {\n    let line = std::io::stdin().lines().next().unwrap().unwrap();\n    \n}\n",
    function_starter,
    build,
    launch: launch_executable,
    speed_cache: None,
};

/// rustup's `rustc` is only a proxy, so its toolchains are looked for where it keeps them, the stable one first.
fn find() -> Vec<Tool> {
    let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".rustup")));
    let installed = rustup.and_then(|home| home.join("toolchains").read_dir().ok()).into_iter().flatten().flatten();
    let mut folders: Vec<_> = installed.map(|entry| entry.path()).collect();
    folders.sort_by(|first, second| second.cmp(first));
    let others = Tool::find_all("rustc").into_iter().filter(|tool| !tool.program.with_file_name("rustup").exists());
    let tools = folders.iter().filter_map(|folder| Tool::at(&folder.join("bin/rustc"))).chain(others);
    tools.flat_map(|tool| tool.with_linkers("-Clink-arg=")).collect()
}

fn build(job: &Job) -> Result<Build, String> {
    let mut command = job.tool.command(
        "--edition=2021 -O -Ccodegen-units=1 -Cstrip=symbols -Clinker=gcc -Adead_code -Anon_snake_case \
         --cfg ONLINE_JUDGE solution.rs",
    );
    // rustc finds its libraries through /proc, which a sandbox may lack.
    command.extend(job.tool.home.is_dir().then(|| format!("--sysroot={}", job.tool.home.display())));
    let Some(function) = job.function else {
        return Ok(Build { files: vec![file("solution.rs", job.source)], command, ..Build::default() });
    };
    let mut source = job.source.to_owned();
    for main in job.tokens.find("fn main (").map(|i| job.tokens.all[i + 1]) {
        source.replace_range(main.offset..main.offset + main.text.len(), "_own");
    }
    if function.owners == ["Solution"] && !job.tokens.has_any(&["struct Solution", "enum Solution"]) {
        source += "pub struct Solution; ";
    }
    source += "#[path = \"driver.rs\"] mod counterplay_driver; fn main() { counterplay_driver::run() }\n";
    // The source's own `#![forbid(unsafe_code)]` would hold for the driver too.
    command.extend(job.tokens.has_any(&["forbid ("]).then(|| "--cap-lints=warn".to_owned()));
    let driver = include_str!("../../templates/drivers/driver.rs").replace("CALL", &call(function));
    Ok(Build { files: vec![file("solution.rs", source), file("driver.rs", driver)], command, ..Build::default() })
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
        let read = match element(parameter.kind) {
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

fn function_starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{}: {}", snake_case(name), type_name(kind)));
    let returns = type_name(signature.returns);
    let name = snake_case(&signature.name);
    format!("impl Solution {{\n    pub fn {name}({parameters}) -> {returns} {{\n        \n    }}\n}}\n")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "bool",
        Type::Int => "i32",
        Type::Long => "i64",
        Type::Double => "f64",
        Type::String => "String",
        Type::IntArray => "Vec<i32>",
        Type::LongArray => "Vec<i64>",
        Type::StringArray => "Vec<String>",
    }
}
