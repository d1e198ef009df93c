//! A tool, and the commands that start it.

use std::path::{Path, PathBuf};

/// A compiler or an interpreter that is installed.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    /// What it needs to read outside the base system.
    pub home: PathBuf,
    /// Such as the choice of linker.
    pub options: Vec<String>,
}

impl Tool {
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

    /// Splits `template` at spaces, and then fills in `{tool}`, its folder `{bin}`, its `{options}` and `{folder}`.
    pub fn command(&self, template: &str, folder: Option<&Path>) -> Vec<String> {
        let paths = [("{tool}", Some(self.program.as_path())), ("{bin}", self.program.parent()), ("{folder}", folder)];
        let fill = |word: &str| match paths.iter().find_map(|(name, path)| path.zip(word.split_once(name))) {
            Some((path, (before, after))) => vec![format!("{before}{}{after}", path.display())],
            None if word == "{options}" => self.options.clone(),
            None => vec![word.to_owned()],
        };
        template.split_whitespace().flat_map(fill).collect()
    }
}
