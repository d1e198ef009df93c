//! Java. The driver finds the method by reflection, so it takes arrays or lists and any modifiers.

mod jdk;
mod outline;

use self::outline::Outline;
use super::declaration::{Build, Built, Declaration, Job, Tool, file, parameter_list, type_names};
use super::tokens::Syntax;
use crate::problem::signature::{Signature, Type};

pub const DECLARATION: Declaration = Declaration {
    id: "java",
    label: "Java",
    extensions: &["java"],
    time_factor: 1,
    install: "a JDK, version 11 or later (Debian's package `default-jdk-headless`)",
    find: jdk::find,
    self_test: "class Test { public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
    syntax: Syntax::Braces,
    entry_points: &["void main ("],
    is_script: false,
    compiles_each_file: true,
    reads_input: READS_INPUT,
    out_of_memory: &["java.lang.OutOfMemoryError"],
    program_starter: "import java.util.*;\n\npublic class Main {\n    public static void main(String[] args) {\n        \n    }\n}\n",
    function_starter,
    build,
    launch,
    speed_cache: Some(archive_compiler),
};

const READS_INPUT: &[&str] =
    &["System . in", "FileDescriptor . in", "stdin", "readln (", "Scanner ( in )", "InputStreamReader ( in )"];
/// The first with compact source files, instance main methods, module imports and `java.lang.IO`.
const COMPACT_RELEASE: u32 = 25;
const DRIVER: &str = include_str!("../../templates/drivers/CounterplayDriver.java");
const IMPORTS: &str =
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";
const COMPILER_FLAGS: &str = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx768m -J-Xms64m \
    -J-Xss16m -J-Xlog:disable -encoding UTF-8 -proc:none -Xmaxerrs 10 -XDstringConcat=inline -cp classes -d classes";

fn archive_compiler(tool: &Tool) -> Build {
    let command =
        tool.command(&format!("{COMPILER_FLAGS} -J-XX:ArchiveClassesAtExit=javac.jsa CounterplayDriver.java"));
    Build { files: vec![file("CounterplayDriver.java", DRIVER)], command, ..Build::default() }
}

fn build(job: &Job) -> Result<Build, String> {
    let outline = Outline::of(job.tokens);
    let older_release = jdk::release(job.tool).filter(|release| *release < COMPACT_RELEASE);
    let main = outline.main(older_release.is_none());
    if let Some(release) = older_release {
        let feature = match main.filter(|_| job.function.is_none()) {
            Some(main) if main.owners.is_empty() => Some("a main outside any class (a compact source file)"),
            Some(main) if !main.is_classic => Some("a main other than `public static void main(String[] args)`"),
            _ if job.tokens.has_any(&["import module java"]) => Some("`import module`"),
            _ if outline.uses_standard_io_class() && !job.has_other_files => Some("the class `IO`"),
            _ => None,
        };
        if let Some(feature) = feature {
            return Err(format!(
                "The source needs Java {COMPACT_RELEASE} for {feature}. This judge has Java {release}."
            ));
        }
    }

    let is_compact = outline.is_compact() || job.function.is_some_and(|function| function.owners.is_empty());
    let implicit_class = is_compact.then(|| outline.free_class_name());
    let class = |owners: &[&str]| outline.package() + &[implicit_class.as_slice(), owners].concat().join("$");
    let name = format!("{}.java", implicit_class.or(outline.public_type).unwrap_or("Solution"));
    let mut command = job.tool.command(&format!("{COMPILER_FLAGS} {name}"));
    command.extend(job.speed_cache.map(|folder| format!("-J-XX:SharedArchiveFile={}/javac.jsa", folder.display())));
    let Some(function) = job.function else {
        let main = main.ok_or("No main can start the program. Write `public static void main(String[] args)`.")?;
        let entry = vec![class(&main.owners)];
        return Ok(Build { files: vec![file(&name, job.source)], command, entry, ..Build::default() });
    };

    // What we add shares a line with the learner's code, so that its line numbers stay.
    let mut inserted = IMPORTS.to_owned();
    if let Some(name) = implicit_class {
        // The compiler would make this class only for a source that has a main.
        let has_modules = jdk::release(job.tool) >= Some(COMPACT_RELEASE);
        inserted += &format!("{}class {name} {{ ", if has_modules { "import module java.base; " } else { "" });
    }
    let (head, rest) = job.source.split_at(outline.imports_end());
    let source = format!("{head}{inserted}{rest}{}", if is_compact { "}" } else { "" });
    command.push("CounterplayDriver.java".to_owned());
    let mut entry = vec!["counterplay.CounterplayDriver".to_owned(), class(&function.owners), function.name.to_owned()];
    entry.extend(type_names(function.signature));
    let files = vec![file(&name, source), file("CounterplayDriver.java", DRIVER)];
    Ok(Build { files, command, entry, inserted, ..Build::default() })
}

fn launch(built: &Built, memory_mib: u64) -> Vec<String> {
    let java = Tool { program: built.tool.program.with_file_name("java"), ..built.tool.clone() };
    // A small young generation leaves nearly all of the heap to one large array.
    let young = (memory_mib / 8).max(2);
    let stack = (memory_mib / 2).clamp(1, 1024);
    let mut command = java.command(&format!(
        "-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xmx{memory_mib}m -Xmn{young}m -Xss{stack}m \
         -XX:MaxJavaStackTraceDepth=32 -Dfile.encoding=UTF-8 -Dstdin.encoding=UTF-8 -Dstdout.encoding=UTF-8 \
         -DONLINE_JUDGE=true -cp"
    ));
    command.push(built.path("classes"));
    command.extend(built.entry.clone());
    command
}

fn function_starter(signature: &Signature) -> String {
    let parameters = parameter_list(signature, |name, kind| format!("{} {name}", type_name(kind)));
    let returns = type_name(signature.returns);
    let name = &signature.name;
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
