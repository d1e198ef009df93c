//! A problem's limits, its function, and how outputs are compared.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Choice, dispute, fingerprint, overtaken, signature, whole_number};
use crate::catalog::Editor;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::signature::Signature;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Limits, Spec};
use crate::text;

/// As they stand in the form.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub seconds: String,
    pub memory_mib: String,
    pub output_mib: String,
    pub scale_by_language: bool,
    pub signature: String,
    pub checker_flags: String,
}

impl Settings {
    pub fn of(spec: &Spec) -> Self {
        Self {
            seconds: (spec.limits.time_ms as f64 / 1000.0).to_string(),
            memory_mib: spec.limits.memory_mib.to_string(),
            output_mib: spec.limits.output_mib.to_string(),
            scale_by_language: spec.limits.scale_by_language,
            signature: spec.signature.as_ref().map(signature::write).unwrap_or_default(),
            checker_flags: spec.usual_args().1.join(" "),
        }
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self)
    }

    /// A package may have set higher limits than the form allows, and they may stay.
    fn limits(&self, now: &Limits) -> Result<Limits> {
        let most_seconds = (now.time_ms as f64 / 1000.0).max(60.0);
        let most_memory = now.memory_mib.max(4096);
        let most_output = now.output_mib.max(256);
        let seconds = text::decimal(self.seconds.trim().trim_end_matches('s'), usize::MAX);
        let seconds = seconds.filter(|seconds| (0.1..=most_seconds).contains(seconds)).ok_or_else(|| {
            let typed = self.seconds.trim();
            Error::Invalid(format!("The time limit must be from 0.1 to {most_seconds} seconds, not “{typed}”."))
        })?;
        Ok(Limits {
            time_ms: (seconds * 1000.0).round() as u64,
            memory_mib: whole_number("The memory limit in MiB", &self.memory_mib, 32, most_memory as _)? as u64,
            output_mib: whole_number("The output limit in MiB", &self.output_mib, 1, most_output as _)? as u64,
            scale_by_language: self.scale_by_language,
            ..*now
        })
    }

    fn apply(&self, spec: &mut Spec) -> Result<()> {
        spec.limits = self.limits(&spec.limits)?;
        let signature = signature::read(&self.signature)?;
        let types = |signature: &Option<Signature>| {
            let signature = signature.as_ref()?;
            Some((signature.returns, signature.parameters.iter().map(|each| each.kind).collect::<Vec<_>>()))
        };
        if spec.has_solver() && types(&signature) != types(&spec.signature) {
            return Err(Error::invalid("A game's function keeps its types. You may change the names."));
        }
        if spec.is_interactive() && signature.is_some() {
            return Err(Error::invalid("An interactive problem takes whole programs, so it cannot have a function."));
        }
        spec.signature = signature;

        let flags: Vec<_> = self.checker_flags.split_whitespace().map(str::to_owned).collect();
        // A package may give each group its own flags, which stay unless this field was edited.
        if spec.has_solver() || flags.join(" ") == spec.usual_args().1.join(" ") {
            return Ok(());
        }
        if spec.checker == Checker::Tokens {
            TokenChecker::new(&flags)
                .map_err(|cause| Error::Invalid(format!("The checker flags are wrong: {cause}")))?;
        }
        if spec.tests.is_empty() {
            spec.args_without_tests.get_or_insert_default().1.clone_from(&flags);
        }
        spec.tests.iter_mut().for_each(|test| test.checker_args.clone_from(&flags));
        Ok(())
    }
}

/// Whether a program that passed could now fail.
fn may_be_stricter(before: &Spec, spec: &Spec) -> bool {
    let [old, new] = [&before.limits, &spec.limits];
    new.time_ms < old.time_ms
        || new.memory_mib < old.memory_mib
        || new.output_mib < old.output_mib
        || old.scale_by_language && !new.scale_by_language
        || spec.signature != before.signature
        || spec.tests != before.tests
}

impl Editor {
    /// `seen` is the fingerprint of the settings that the editor was shown. Where the reference solution would fail,
    /// saves nothing and gives the question to ask.
    pub async fn save_settings(
        &self,
        judge: Option<Arc<Judge>>,
        seen: String,
        settings: Settings,
        choice: Choice,
    ) -> Result<Option<String>> {
        let edit = move |spec: &mut Spec, files: &FileStore| {
            let before = spec.clone();
            let shown = Settings::of(spec);
            settings.apply(spec)?;
            if shown.fingerprint() != seen && shown != Settings::of(spec) {
                return Err(overtaken("these settings"));
            }
            let judge = judge.as_ref().filter(|_| choice != Choice::SaveAnyway && may_be_stricter(&before, spec));
            let question = judge.map(|judge| dispute::of_all_tests(judge, files, spec)).transpose()?.flatten();
            Ok(question.inspect(|_| *spec = before))
        };
        self.revise(edit).await
    }
}
