//! Source text -> a program that runs in the sandbox.
//!
//! Each language is a `Declaration` in a file of its own. The fixed parts of the drivers are in `templates/drivers`.

mod blame;
mod bundle;
mod c;
mod cache;
mod cpp;
mod declaration;
mod discovery;
mod fingerprint;
mod java;
mod javascript;
mod messages;
mod preprocessor;
mod program;
mod python;
mod reading;
mod rust;
mod shape;
#[cfg(all(test, target_os = "linux"))]
mod tests;
pub mod tokens;
mod toolchain;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use bundle::NotBuilt;
pub use cache::Settings;
use declaration::Declaration;
pub use program::{Execution, Program, RunLimits};
use shape::Shape;
pub use toolchain::Toolchains;

use crate::problem::signature::Signature;

macro_rules! languages {
    ($($variant:ident => $module:ident),+ $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
        #[serde(rename_all = "lowercase")]
        pub enum Language {
            $($variant),+
        }

        impl Language {
            pub const ALL: [Language; [$(Language::$variant),+].len()] = [$(Language::$variant),+];

            fn declaration(self) -> &'static Declaration {
                match self {
                    $(Language::$variant => &$module::DECLARATION),+
                }
            }
        }
    };
}

languages! { C => c, Cpp => cpp, Java => java, Python => python, Rust => rust, Javascript => javascript }

impl Language {
    pub fn id(self) -> &'static str {
        self.declaration().id
    }

    pub fn label(self) -> &'static str {
        self.declaration().label
    }

    pub fn from_id(id: &str) -> Option<Language> {
        Self::ALL.into_iter().find(|language| language.id() == id)
    }

    pub fn from_extension(extension: &str) -> Option<Language> {
        let extension = extension.to_ascii_lowercase();
        Self::ALL.into_iter().find(|language| language.declaration().extensions.contains(&extension.as_str()))
    }

    pub fn of_file(name: &str) -> Option<Language> {
        match name.rsplit_once('.')?.1 {
            // Only its case tells this C++ ending from C's.
            "C" => Some(Language::Cpp),
            extension => Self::from_extension(extension),
        }
    }

    pub fn tokens(self, source: &str) -> tokens::Tokens<'_> {
        tokens::Tokens::new(source, self.declaration().syntax)
    }

    /// What a problem's time limit is multiplied by.
    pub fn time_factor(self) -> u32 {
        self.declaration().time_factor
    }

    /// An empty function to fill in, or an empty program where the problem asks for no function.
    pub fn starter(self, signature: Option<&Signature>) -> String {
        let declaration = self.declaration();
        signature.map_or_else(|| declaration.program_starter.to_owned(), declaration.function_starter)
    }

    /// Whether a source that defines the function is run as a whole program, so that no driver calls it.
    pub fn is_program_with_function(self, source: &str, signature: &Signature) -> bool {
        let declaration = self.declaration();
        let source = tokens::clean(source, declaration.syntax);
        let tokens = preprocessor::compiled_tokens(&source, declaration.syntax);
        shape::is_program_with_function(declaration, &tokens, signature)
    }
}
