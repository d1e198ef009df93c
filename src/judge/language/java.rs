//! Java. The driver finds the method by reflection, so it takes arrays or lists and any modifiers.

use super::declaration::{Build, Built, Declaration, Job, Tool, file, parameter_list, type_names};
use super::tokens::{Syntax, Tokens};
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "java",
    label: "Java",
    extensions: &["java"],
    time_factor: 1,
    install: "a JDK, version 11 or later (Debian's package `default-jdk-headless`)",
    find: || Tool::find_all("javac"),
    self_test: "class Test { public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
    syntax: Syntax::Braces,
    entry_points: &["void main ("],
    is_script: false,
    compiles_each_file: true,
    reads_input: &["System . in", "FileDescriptor . in", "stdin"],
    out_of_memory: &["java.lang.OutOfMemoryError"],
    program_starter: "import java.util.*;\n\npublic class Main {\n    public static void main(String[] args) {\n        \n    }\n}\n",
    function_starter,
    build,
    launch,
    speed_cache: Some(archive_compiler),
};

const DRIVER: &str = include_str!("../../../templates/drivers/CounterplayDriver.java");
const IMPORTS: &str =
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";
const COMPILER_FLAGS: &str = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx768m -J-Xms64m \
    -J-Xss16m -J-Xlog:disable -encoding UTF-8 -proc:none -Xmaxerrs 10 -XDstringConcat=inline -cp classes -d classes";

fn archive_compiler(tool: &Tool) -> Build {
    let command =
        tool.command(&format!("{COMPILER_FLAGS} -J-XX:ArchiveClassesAtExit=javac.jsa CounterplayDriver.java"));
    Build { files: vec![file("CounterplayDriver.java", DRIVER)], command, ..Build::default() }
}

fn build(job: &Job) -> Build {
    let tokens = job.tokens;
    let package_end = tokens.find(";").next().filter(|_| tokens.text(0) == "package");
    let package: String =
        package_end.map_or_else(String::new, |end| (1..end).map(|i| tokens.text(i)).chain(["."]).collect());
    let name = format!("{}.java", public_type(tokens).unwrap_or("Solution"));
    let mut command = job.tool.command(&format!("{COMPILER_FLAGS} {name}"));
    command.extend(job.speed_cache.map(|folder| format!("-J-XX:SharedArchiveFile={}/javac.jsa", folder.display())));

    let Some(function) = job.function else {
        let owners = tokens.find("void main (").take(8).map(|main| tokens.owners(main)).min_by_key(Vec::len);
        let entry = vec![package + &owners.unwrap_or_default().join("$")];
        return Build { files: vec![file(&name, job.source)], command, entry, inserted: "" };
    };
    // The imports share a line with the learner's code, so that its line numbers stay.
    let (head, rest) = job.source.split_at(package_end.map_or(0, |end| tokens.all[end].offset + 1));
    let (source, class) = match function.owners.join("$") {
        class if class.is_empty() => (format!("{head}{IMPORTS}class Solution {{ {rest}}}"), "Solution".to_owned()),
        class => (format!("{head}{IMPORTS}{rest}"), class),
    };
    command.push("CounterplayDriver.java".to_owned());
    let mut entry = vec!["CounterplayDriver".to_owned(), package + &class, function.name.to_owned()];
    entry.extend(type_names(function.signature));
    Build {
        files: vec![file(&name, source), file("CounterplayDriver.java", DRIVER)],
        command,
        entry,
        inserted: IMPORTS,
    }
}

/// The compiler wants the file named after it.
fn public_type<'a>(tokens: &Tokens<'a>) -> Option<&'a str> {
    const LONGEST_FILE_NAME: usize = 200;
    let public = tokens.find("public").find(|&i| tokens.all[i].depth == 0)?;
    let keyword = (public..public + 4).find(|&i| ["class", "interface", "enum", "record"].contains(&tokens.text(i)))?;
    let name = tokens.all.get(keyword + 1).filter(|name| name.is_word() && name.text.len() < LONGEST_FILE_NAME)?;
    Some(name.text)
}

fn launch(built: &Built, memory_mib: u64) -> Vec<String> {
    let java = Tool { program: built.tool.program.with_file_name("java"), ..built.tool.clone() };
    // A small young generation leaves nearly all of the heap to one large array.
    let (young, stack) = ((memory_mib / 8).max(2), (memory_mib / 2).clamp(1, 1024));
    let mut command = java.command(&format!(
        "-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xmx{memory_mib}m -Xmn{young}m -Xss{stack}m \
         -XX:MaxJavaStackTraceDepth=32 -Dfile.encoding=UTF-8 -cp"
    ));
    command.push(built.path("classes"));
    command.extend(built.entry.clone());
    command
}

fn function_starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{} {name}", type_name(kind)));
    let (returns, name) = (type_name(signature.returns), &signature.name);
    format!("class Solution {{\n    public {returns} {name}({parameters}) {{\n        \n    }}\n}}\n")
}

fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Bool => "boolean",
        Type::Int => "int",
        Type::Long => "long",
        Type::Double => "double",
        Type::String => "String",
        Type::IntArray => "int[]",
        Type::LongArray => "long[]",
        Type::StringArray => "String[]",
    }
}
