//! Both ends of parsing in the sandbox: this program is started there, and writes the nodes of its standard input.

use std::io::{self, BufReader, Seek};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use super::{Entry, Kind, Tree};
use crate::language::Language;
use crate::language::builder::OWN_BUILD;
use crate::sandbox::{self, Ending, Launcher, Limits, Run, ScratchDir};

const SUBCOMMAND: &str = "__parser";
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(1),
    wall: Duration::from_secs(5),
    memory_bytes: 256 << 20,
    processes: 1,
    output_bytes: 5 << 18,
    ..OWN_BUILD
};

impl Language {
    fn grammar(self) -> Option<tree_sitter::Language> {
        Some(match self {
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            _ => return None,
        })
    }

    pub fn has_grammar(self) -> bool {
        self.grammar().is_some()
    }
}

/// Holds a copy of this program, whose own file an upgrade may have replaced, or a run may not be allowed to read.
#[derive(Default)]
pub struct Parser(Mutex<Option<Arc<ScratchDir>>>);

impl Parser {
    /// The copy's folder. It is made at first use, and again if a cleaner of TMPDIR has taken the copy.
    fn folder(&self) -> io::Result<Arc<ScratchDir>> {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scratch) = held.as_ref().filter(|scratch| scratch.path().join(SUBCOMMAND).exists()) {
            return Ok(Arc::clone(scratch));
        }
        let scratch = ScratchDir::new()?;
        let copy = scratch.path().join(SUBCOMMAND);
        fs::copy("/proc/self/exe", &copy)?;
        #[cfg(unix)]
        fs::set_permissions(copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(Arc::clone(held.insert(Arc::new(scratch))))
    }

    /// None if the source is too large or too deep.
    pub fn parse(&self, launcher: &mut Launcher, language: Language, source: &str) -> anyhow::Result<Option<Tree>> {
        let folder = self.folder()?;
        let program = folder.path().join(SUBCOMMAND);
        let command = [&program.to_string_lossy(), SUBCOMMAND, language.id()].map(String::from);
        let mut output = sandbox::memory_file()?;
        let streams = [sandbox::input_file(source)?, output.try_clone()?, sandbox::memory_file()?];
        if launcher.run(Run::new(&command, streams, LIMITS))?.ending != Ending::Exited(0) {
            return Ok(None);
        }
        output.rewind()?;
        Ok(Tree::new(language, source, serde_json::from_reader(BufReader::new(output))?))
    }
}

/// Acts as the parser if this process was started as one.
pub fn run_if_parser() -> Option<ExitCode> {
    let mut args = env::args_os().skip(1);
    if args.next()? != SUBCOMMAND {
        return None;
    }
    let language = Language::from_id(args.next()?.to_str()?)?;
    let entries = io::read_to_string(io::stdin()).ok().and_then(|source| entries(language, &source));
    let Some(json) = entries.and_then(|it| serde_json::to_string(&it).ok()) else { return Some(ExitCode::FAILURE) };
    println!("{json}");
    Some(ExitCode::SUCCESS)
}

/// Without comments, and without the insides of literals and types.
pub(super) fn entries(language: Language, source: &str) -> Option<Vec<Entry>> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&language.grammar()?).ok()?;
    let tree = parser.parse(source, None)?;
    let mut cursor = tree.walk();
    let mut entries = Vec::new();
    let mut open = Vec::new();
    loop {
        let node = cursor.node();
        let kind = match Kind::of(node.kind()) {
            _ if !node.is_named() => Kind::Token,
            Kind::For if language == Language::Python => Kind::ForEach,
            Kind::Name if matches!(cursor.field_name(), Some("attribute" | "field")) => Kind::Field,
            kind => kind,
        };
        if !node.is_extra() {
            let field = cursor.field_name().unwrap_or_default().to_owned();
            let rule = if kind == Kind::Other { node.kind().to_owned() } else { String::new() };
            entries.push(Entry { kind, rule, field, range: node.byte_range(), parent: open.last().copied() });
            if !matches!(kind, Kind::Text | Kind::Char | Kind::Type | Kind::Include) && cursor.goto_first_child() {
                open.push(entries.len() - 1);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(entries);
            }
            open.pop();
        }
    }
}
