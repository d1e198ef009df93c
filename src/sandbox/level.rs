//! The levels of protection.

use serde::{Deserialize, Serialize};

/// How much protection is in force, strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    #[default]
    Full,
    NoCgroups,
    NoNamespaces,
    None,
}

impl Level {
    pub fn label(self) -> &'static str {
        match self {
            Level::Full => "Full",
            Level::NoCgroups => "No cgroups",
            Level::NoNamespaces => "No namespaces",
            Level::None => "None",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Level::Full => "Namespaces, Landlock and seccomp confine each run, and a cgroup enforces its limits.",
            Level::NoCgroups => "Namespaces, Landlock and seccomp confine each run. Its limits are checked by polling.",
            Level::NoNamespaces => {
                "Weaker: only Landlock and seccomp confine each run. Its limits are checked by polling."
            }
            Level::None => "Nothing can confine a program, so code judging is off.",
        }
    }
}
