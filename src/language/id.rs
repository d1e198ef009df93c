//! The list of languages, and what the layers above may ask of one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::preprocessor::compiled_tokens;
use super::tokens::{Tokens, clean};
use super::toolchain::Toolchain;
use super::{builtin, shape};
use crate::problem::signature::Signature;

macro_rules! languages {
    ($($variant:ident => $toolchain:ident),+ $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
        #[derive(strum::EnumCount, strum::IntoStaticStr)]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase")]
        pub enum Language {
            $($variant,)+
            /// Not among `ALL`.
            #[cfg(test)]
            Driverless,
        }

        impl Language {
            pub const ALL: [Language; [$(Language::$variant),+].len()] = [$(Language::$variant),+];

            pub(super) fn toolchain(self) -> &'static Toolchain {
                match self {
                    $(Language::$variant => &builtin::$toolchain,)+
                    #[cfg(test)]
                    Language::Driverless => &builtin::DRIVERLESS,
                }
            }
        }
    };
}

languages! { C => C, Cpp => CPP, Java => JAVA, Python => PYTHON, Rust => RUST, Javascript => JAVASCRIPT }

impl Language {
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        self.toolchain().label
    }

    pub fn from_id(id: &str) -> Option<Language> {
        Self::ALL.into_iter().find(|language| language.id() == id)
    }

    pub fn from_extension(extension: &str) -> Option<Language> {
        let extension = extension.to_ascii_lowercase();
        Self::ALL.into_iter().find(|language| language.toolchain().extensions.contains(&extension.as_str()))
    }

    pub fn of_file(name: &str) -> Option<Language> {
        match name.rsplit_once('.')?.1 {
            // Only its case tells this C++ ending from C's.
            "C" => Some(Language::Cpp),
            extension => Self::from_extension(extension),
        }
    }

    pub fn tokens(self, source: &str) -> Tokens<'_> {
        Tokens::new(source, self.toolchain().syntax)
    }

    /// The source as it is compiled, line for line.
    pub fn clean(self, source: &str) -> String {
        clean(source, self.toolchain().syntax)
    }

    /// What a problem's time limit is multiplied by.
    pub fn time_factor(self) -> u32 {
        self.toolchain().time_factor
    }

    /// If not, it takes only whole programs, whatever the problem asks for.
    pub fn takes_functions(self) -> bool {
        self.toolchain().driver.is_some()
    }

    /// Whether its checks find faults that an ordinary run survives, to print a wrong answer.
    pub fn finds_silent_faults(self) -> bool {
        self.toolchain().checks.as_ref().is_some_and(|checks| checks.finds_silent_faults)
    }

    /// An empty function to fill in, or an empty program where the problem or the language takes no function.
    pub fn starter(self, signature: Option<&Signature>) -> String {
        let Toolchain { starter, driver, .. } = self.toolchain();
        driver.as_ref().zip(signature).map_or_else(|| (*starter).to_owned(), |(driver, it)| (driver.starter)(it))
    }

    /// Whether a driver calls the source's function, so that the source itself does not read the input.
    pub fn is_function(self, source: &str, signature: Option<&Signature>) -> bool {
        let Toolchain { syntax, driver: Some(driver), .. } = self.toolchain() else { return false };
        matches!(shape::classify(driver, &compiled_tokens(&clean(source, *syntax), *syntax), signature), Ok(Some(_)))
    }

    /// Whether a source that defines the function is run as a whole program, so that its driver does not call it.
    pub fn is_program_with_function(self, source: &str, signature: &Signature) -> bool {
        let Toolchain { syntax, driver: Some(driver), .. } = self.toolchain() else { return false };
        shape::is_program_with_function(driver, &compiled_tokens(&clean(source, *syntax), *syntax), signature)
    }
}
