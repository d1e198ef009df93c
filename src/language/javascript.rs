//! JavaScript on Node.js, as a CommonJS script or an ES module.

use super::declaration::{Build, Built, Declaration, Job, Tool, file, parameter_list, type_names};
use super::tokens::Syntax;
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "javascript",
    label: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    time_factor: 1,
    install: "Node.js 18 or later (Debian's package `nodejs`)",
    find: || Tool::find_all("node"),
    self_test: "console.log(2 * Number(require('fs').readFileSync(0, 'utf8')));",
    syntax: Syntax::Javascript,
    entry_points: &["console . log", "process ."],
    is_script: true,
    compiles_each_file: false,
    reads_input: &["stdin", "readFileSync ( 0", "readSync ( 0", "readFile ( 0"],
    out_of_memory: &["heap out of memory", "Array buffer allocation failed", "Fatal JavaScript invalid size error"],
    program_starter: "const lines = require(\"readline\").createInterface(process.stdin)[Symbol.asyncIterator]();

async function main() {
    const line = (await lines.next()).value;
}

main().then(() => process.stdin.destroy());
",
    function_starter,
    build,
    launch,
    speed_cache: None,
};

fn build(job: &Job) -> Result<Build, String> {
    let tokens = job.tokens;
    let mut statements = tokens.find("import").chain(tokens.find("export"));
    let is_module = statements.any(|i| tokens.all[i].depth == 0 && tokens.text(i + 1) != "(");
    let name = if is_module { "solution.mjs" } else { "solution.js" };
    // The syntax is checked without our last line, so that no message points at it.
    let mut source = job.source.to_owned();
    if let Some(function) = job.function {
        // What is under `require.main === module` is the learner's own test.
        for main in tokens.find("require . main").map(|i| tokens.all[i + 2]) {
            source.replace_range(main.offset..main.offset + main.text.len(), "_own");
        }
        let places = [function.owners.last().unwrap_or(&"Solution"), function.name, "module"];
        let places = places.map(|name| format!("typeof {name} === 'undefined' ? null : {name}")).join(", ");
        source += &format!(";counterplayDrive({:?}, {:?}, {places});\n", function.name, type_names(function.signature));
    }
    let files = vec![
        file(name, job.source),
        file(&format!("run/{name}"), source),
        file("driver.cjs", include_str!("../../templates/drivers/driver.cjs")),
    ];
    let entry = job.function.map(|_| "driver.cjs".to_owned()).into_iter().chain([format!("run/{name}")]).collect();
    Ok(Build { files, command: job.tool.command(&format!("--check {name}")), entry, ..Build::default() })
}

fn launch(built: &Built, memory_mib: u64) -> Vec<String> {
    let stack_kib = memory_mib * 1024 / 2;
    let mut command =
        built.tool.command(&format!("--stack-size={stack_kib} --max-old-space-size={memory_mib} --v8-pool-size=1"));
    if let Some((script, preloaded)) = built.entry.split_last() {
        command.extend(preloaded.iter().map(|name| format!("--require={}", built.path(name))));
        command.push(built.path(script));
    }
    command
}

fn function_starter(signature: &Signature) -> String {
    let documented =
        signature.parameters.iter().map(|it| format!(" * @param {{{}}} {}\n", type_name(it.kind), it.name));
    let documented = documented.collect::<String>();
    let returns = type_name(signature.returns);
    let name = &signature.name;
    let parameters = parameter_list(signature, |name, _| name.to_owned());
    format!("/**\n{documented} * @return {{{returns}}}\n */\nvar {name} = function ({parameters}) {{\n    \n}};\n")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "boolean",
        Type::Int | Type::Long | Type::Double => "number",
        Type::String => "string",
        Type::IntArray | Type::LongArray => "number[]",
        Type::StringArray => "string[]",
    }
}
