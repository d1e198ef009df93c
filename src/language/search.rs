//! Where tools are looked for. Each search gives the tools to try, best first, and starts no process.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::tool::Tool;

/// An older one would pass its self-test, and then fail to compile the driver.
const OLDEST_JDK: u32 = 11;

/// Each real file of this name in `/usr/bin`, on `PATH` or in `also`. Version managers' shims are left out, as they
/// need a home.
pub fn on_path(name: &str, also: Option<PathBuf>) -> Vec<Tool> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut tools: Vec<Tool> = Vec::new();
    for folder in [PathBuf::from("/usr/bin")].into_iter().chain(std::env::split_paths(&search_path)).chain(also) {
        if let Some(tool) = Tool::at(&folder.join(name)).filter(|_| !folder.ends_with("shims"))
            && tools.iter().all(|known| known.program != tool.program)
        {
            tools.push(tool);
        }
    }
    tools
}

pub fn gccs(name: &str) -> Vec<Tool> {
    on_path(name, None).into_iter().flat_map(|tool| with_linkers(tool, "")).collect()
}

/// The tool with each linker that is installed, quickest first, and then with its default.
fn with_linkers(tool: Tool, prefix: &str) -> Vec<Tool> {
    let linkers = [("mold", "-Wl,--no-fork"), ("lld", ""), ("gold", "")];
    let installed = linkers.into_iter().filter(|(name, _)| Path::new(&format!("/usr/bin/ld.{name}")).exists());
    let with_linker = |(name, extra): (&str, &str)| {
        let mut tool = tool.clone();
        tool.options.extend(format!("-fuse-ld={name} {extra}").split_whitespace().map(|it| format!("{prefix}{it}")));
        tool
    };
    installed.map(with_linker).chain([tool.clone()]).collect()
}

/// The newest first, since it takes the most programs.
pub fn jdks() -> Vec<Tool> {
    let mut tools = on_path("javac", std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin")));
    tools.retain(|tool| jdk_release(tool).is_none_or(|release| release >= OLDEST_JDK));
    tools.sort_by_cached_key(|tool| Reverse(jdk_release(tool)));
    tools.into_iter().map(with_conda_libraries).collect()
}

/// Conda keeps a JDK in `PREFIX/lib/jvm`, and the libraries that it is linked with in `PREFIX/lib`.
fn with_conda_libraries(tool: Tool) -> Tool {
    let libraries = tool.home.parent().filter(|folder| folder.with_file_name("conda-meta").is_dir());
    Tool { home: libraries.filter(|folder| folder.ends_with("lib")).unwrap_or(&tool.home).to_owned(), ..tool }
}

/// Such as 17.
pub fn jdk_release(javac: &Tool) -> Option<u32> {
    let facts = std::fs::read_to_string(javac.program.ancestors().nth(2)?.join("release")).ok()?;
    let version = facts.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    version.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// rustup's `rustc` is only a proxy, so its toolchains are looked for where it keeps them, the stable one first.
pub fn rustcs() -> Vec<Tool> {
    let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".rustup")));
    let installed = rustup.and_then(|home| home.join("toolchains").read_dir().ok()).into_iter().flatten().flatten();
    let mut folders: Vec<_> = installed.map(|entry| entry.path()).collect();
    folders.sort_by(|first, second| second.cmp(first));
    let others = on_path("rustc", None).into_iter().filter(|tool| !tool.program.with_file_name("rustup").exists());
    let tools = folders.iter().filter_map(|folder| Tool::at(&folder.join("bin/rustc"))).chain(others);
    let with_options = |mut tool: Tool| {
        // rustc finds its libraries through /proc, which a sandbox may lack.
        tool.options.extend(tool.home.is_dir().then(|| format!("--sysroot={}", tool.home.display())));
        with_linkers(tool, "-Clink-arg=")
    };
    tools.flat_map(with_options).collect()
}
