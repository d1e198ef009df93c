//! What a language has to say about itself.

use std::path::{Path, PathBuf};

use super::shape::Function;
use super::tokens::{Syntax, Tokens};
use crate::problem::signature::{Signature, Type};

pub struct Declaration {
    pub id: &'static str,
    pub label: &'static str,
    pub extensions: &'static [&'static str],
    pub time_factor: u32,
    /// Finishes the sentence "Install ...".
    pub install: &'static str,
    /// The installations to try, best first. It starts no process.
    pub find: fn() -> Vec<Tool>,
    /// A whole program that reads a number and prints its double.
    pub self_test: &'static str,
    pub syntax: Syntax,
    /// Token sequences, of which a whole program has at least one unless it `is_script`.
    pub entry_points: &'static [&'static str],
    /// Whether top-level statements make a program.
    pub is_script: bool,
    /// Whether the compiler must be given every source of a program that has several.
    pub compiles_each_file: bool,
    /// Token sequences that read standard input.
    pub reads_input: &'static [&'static str],
    /// What the runtime writes to standard error when it dies for want of memory.
    pub out_of_memory: &'static [&'static str],
    /// Never reads to the end of its input, which in an interactive problem would wait for ever.
    pub program_starter: &'static str,
    pub function_starter: fn(&Signature) -> String,
    /// The error tells the learner why this toolchain cannot build the source.
    pub build: fn(&Job) -> Result<Build, String>,
    /// The command that runs a built program within so many MiB.
    pub launch: fn(&Built, u64) -> Vec<String>,
    /// Makes a folder that speeds up later builds.
    pub speed_cache: Option<fn(&Tool) -> Build>,
}

/// One installation of a compiler or an interpreter.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    /// What it needs to read outside the base system.
    pub home: PathBuf,
    /// Such as the choice of linker.
    pub options: Vec<String>,
}

impl Tool {
    /// Each real file of this name, the system's first. Version managers' shims are left out, as they need a home.
    pub fn find_all(name: &str) -> Vec<Tool> {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let mut tools: Vec<Tool> = Vec::new();
        for folder in [PathBuf::from("/usr/bin")].into_iter().chain(std::env::split_paths(&search_path)) {
            if let Some(tool) = Tool::at(&folder.join(name)).filter(|_| !folder.ends_with("shims"))
                && tools.iter().all(|known| known.program != tool.program)
            {
                tools.push(tool);
            }
        }
        tools
    }

    pub fn at(path: &Path) -> Option<Tool> {
        let program = path.canonicalize().ok()?;
        // `~/bin/node` or `~/.local/bin/node` must not open all that lies beside its `bin`.
        let is_own = |home: &&Path| {
            let is_shared = home.starts_with("/usr") && home.components().count() < 4 || home.ends_with(".local");
            !is_shared
                && home.parent().is_some()
                && home.join("lib").is_dir()
                && Some(*home) != dirs::home_dir().as_deref()
        };
        let home = program.ancestors().nth(2).filter(is_own).unwrap_or(&program).to_owned();
        Some(Tool { program, home, options: Vec::new() })
    }

    /// This tool with each linker that is installed, quickest first.
    pub fn with_linkers(self, prefix: &str) -> Vec<Tool> {
        let linkers = [("mold", "-Wl,--no-fork"), ("lld", ""), ("gold", "")];
        let installed = linkers.into_iter().filter(|(name, _)| Path::new(&format!("/usr/bin/ld.{name}")).exists());
        let with_linker = |(name, extra): (&str, &str)| {
            let options = format!("-fuse-ld={name} {extra}");
            Tool { options: options.split_whitespace().map(|it| format!("{prefix}{it}")).collect(), ..self.clone() }
        };
        installed.map(with_linker).chain([self.clone()]).collect()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Vec<String> {
        let arguments = arguments.split_whitespace().map(String::from);
        [self.program.display().to_string()].into_iter().chain(self.options.clone()).chain(arguments).collect()
    }
}

/// One source to build.
pub struct Job<'a> {
    pub tool: &'a Tool,
    pub source: &'a str,
    pub tokens: &'a Tokens<'a>,
    /// The function to drive, unless the source is a whole program.
    pub function: Option<&'a Function<'a>>,
    pub speed_cache: Option<&'a Path>,
    /// Whether the program has more files than this source.
    pub has_other_files: bool,
}

/// Files to write to an empty folder, and the command to run there.
#[derive(Clone, Default)]
pub struct Build {
    pub files: Vec<(String, String)>,
    pub command: Vec<String>,
    /// Handed on to `launch`.
    pub entry: Vec<String>,
    /// Text put into one of the learner's lines, which messages must not quote.
    pub inserted: String,
    /// If the command fails, it is tried with each of these added in turn. They get round a clash between the
    /// learner's names and those that the driver supplies.
    pub retries: &'static [&'static str],
}

pub struct Built {
    pub tool: Tool,
    pub folder: PathBuf,
    pub entry: Vec<String>,
}

impl Built {
    pub fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }
}

pub fn file(name: &str, text: impl Into<String>) -> (String, String) {
    (name.to_owned(), text.into())
}

pub fn launch_executable(built: &Built, _memory_mib: u64) -> Vec<String> {
    vec![built.path("solution")]
}

/// The element type and whether it is an array.
pub fn element(kind: Type) -> (Type, bool) {
    match kind {
        Type::IntArray => (Type::Int, true),
        Type::LongArray => (Type::Long, true),
        Type::StringArray => (Type::String, true),
        scalar => (scalar, false),
    }
}

/// The result's type and then the parameters', as drivers that find the function by reflection take them.
pub fn type_names(signature: &Signature) -> Vec<String> {
    let kinds = [signature.returns].into_iter().chain(signature.parameters.iter().map(|parameter| parameter.kind));
    kinds.map(|kind| format!("{kind:?}")).collect()
}

pub fn parameter_list(signature: &Signature, write: impl Fn(&str, Type) -> String) -> String {
    signature.parameters.iter().map(|parameter| write(&parameter.name, parameter.kind)).collect::<Vec<_>>().join(", ")
}
