//! Python 3. Whole programs go through the driver too, which lifts the recursion limit.

use super::declaration::{Build, Built, Declaration, Job, Tool, file, parameter_list, type_names};
use super::tokens::Syntax;
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "python",
    label: "Python",
    extensions: &["py", "py3"],
    time_factor: 3,
    install: "Python 3.9 or later (Debian's package `python3`)",
    find: || Tool::find_all("python3"),
    self_test: "from functools import cache\nprint(2 * int(input()))",
    syntax: Syntax::Python,
    entry_points: &["print (", "stdout", "__name__", "while", "exit (", "quit (", "import os", "import time"],
    is_script: true,
    compiles_each_file: false,
    reads_input: &["input (", "stdin", "open ( 0", "read ( 0", "fileinput"],
    out_of_memory: &["\nMemoryError"],
    program_starter: "line = input()\n",
    function_starter,
    build,
    launch,
    speed_cache: None,
};

fn build(job: &Job) -> Result<Build, String> {
    let driver = include_str!("../../templates/drivers/driver.py");
    let entry = job
        .function
        .map(|function| [vec!["--function".into(), function.name.into()], type_names(function.signature)].concat());
    Ok(Build {
        files: vec![file("solution.py", job.source), file("driver.py", driver)],
        command: job.tool.command("-I -S driver.py --compile"),
        entry: entry.unwrap_or_else(|| vec!["--program".into()]),
        ..Build::default()
    })
}

fn launch(built: &Built, _memory_mib: u64) -> Vec<String> {
    [built.tool.command("-I -S"), vec![built.path("driver.py")], built.entry.clone()].concat()
}

fn function_starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{name}: {}", type_name(kind)));
    let returns = type_name(signature.returns);
    let name = &signature.name;
    format!("class Solution:\n    def {name}(self, {parameters}) -> {returns}:\n        pass\n")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "bool",
        Type::Int | Type::Long => "int",
        Type::Double => "float",
        Type::String => "str",
        Type::IntArray | Type::LongArray => "list[int]",
        Type::StringArray => "list[str]",
    }
}
