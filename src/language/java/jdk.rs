//! Which JDKs are installed, and their releases.

use std::cmp::Reverse;
use std::path::PathBuf;

use crate::language::declaration::Tool;

/// An older one would pass its self-test, and then fail to compile the driver.
const OLDEST_RELEASE: u32 = 11;

/// The newest first, since it takes the most programs.
pub fn find() -> Vec<Tool> {
    let named = std::env::var_os("JAVA_HOME").and_then(|home| Tool::at(&PathBuf::from(home).join("bin/javac")));
    let mut tools = Tool::find_all("javac");
    if let Some(named) = named.filter(|named| tools.iter().all(|tool| tool.program != named.program)) {
        tools.push(named);
    }
    tools.retain(|tool| release(tool).is_none_or(|release| release >= OLDEST_RELEASE));
    tools.sort_by_cached_key(|tool| Reverse(release(tool)));
    tools.into_iter().map(with_conda_libraries).collect()
}

/// Conda keeps a JDK in `PREFIX/lib/jvm`, and the libraries that it is linked with in `PREFIX/lib`.
fn with_conda_libraries(tool: Tool) -> Tool {
    let libraries = tool.home.parent().filter(|folder| folder.with_file_name("conda-meta").is_dir());
    Tool { home: libraries.filter(|folder| folder.ends_with("lib")).unwrap_or(&tool.home).to_owned(), ..tool }
}

/// Such as 17.
pub fn release(javac: &Tool) -> Option<u32> {
    let facts = std::fs::read_to_string(javac.program.ancestors().nth(2)?.join("release")).ok()?;
    let version = facts.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    version.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
