//! A problem's limits, its function, and how outputs are compared.

use std::sync::Arc;

use serde::Serialize;

use super::{Allowed, Choice, dispute, fingerprint, overtaken};
use crate::catalog::Editor;
use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::judge::code::Judge;
use crate::problem::signature::Signature;
use crate::problem::tokens::TokenChecker;
use crate::problem::{Checker, Limits, Spec};

#[derive(PartialEq, Serialize)]
pub struct Settings {
    pub seconds: f64,
    pub memory_mib: i64,
    pub output_mib: i64,
    pub scale_by_language: bool,
    pub signature: Option<Signature>,
    pub checker_flags: Vec<String>,
}

impl Settings {
    pub fn of(spec: &Spec) -> Self {
        Self {
            seconds: spec.limits.time_ms as f64 / 1000.0,
            memory_mib: spec.limits.memory_mib as i64,
            output_mib: spec.limits.output_mib as i64,
            scale_by_language: spec.limits.scale_by_language,
            signature: spec.signature.clone(),
            checker_flags: spec.usual_args().1.to_vec(),
        }
    }

    /// Time, memory and output. A package may have set higher limits than an author can, and they may stay.
    pub fn allowed(now: &Limits) -> (Allowed<f64>, Allowed<i64>, Allowed<i64>) {
        let most = (now.time_ms as f64 / 1000.0).max(60.0);
        (
            Allowed { range: 0.1..=most, rule: format!("The time limit must be from 0.1 to {most} seconds") },
            Allowed::whole("The memory limit in MiB", 32, now.memory_mib.max(4096) as i64),
            Allowed::whole("The output limit in MiB", 1, now.output_mib.max(256) as i64),
        )
    }

    fn apply(&self, spec: &mut Spec) -> Result<()> {
        let (seconds, memory, output) = Self::allowed(&spec.limits);
        spec.limits.time_ms = (seconds.check(self.seconds)? * 1000.0).round() as u64;
        spec.limits.memory_mib = memory.check(self.memory_mib)? as u64;
        spec.limits.output_mib = output.check(self.output_mib)? as u64;
        spec.limits.scale_by_language = self.scale_by_language;
        if let Some(saved) = spec.signature.as_ref().filter(|_| spec.recurrence.is_some()) {
            let is_saved = |typed: &Signature| {
                typed == saved || typed.constraints.is_empty() && typed.to_string() == saved.to_string()
            };
            let refusal = || Error::invalid("The recurrence depends on the function. Change both under Recurrence.");
            return self.signature.as_ref().is_none_or(is_saved).then_some(()).ok_or_else(refusal);
        }
        self.signature.iter().try_for_each(Signature::check)?;
        let types = |signature: &Option<Signature>| {
            let signature = signature.as_ref()?;
            let parameters: Vec<_> = signature.parameters.iter().map(|each| each.kind).collect();
            Some((signature.returns, parameters))
        };
        if spec.has_solver() && types(&self.signature) != types(&spec.signature) {
            return Err(Error::invalid("A game's function keeps its types. You may change the names."));
        }
        if spec.is_interactive() && self.signature.is_some() {
            return Err(Error::invalid("An interactive problem takes whole programs, so it cannot have a function."));
        }
        spec.signature.clone_from(&self.signature);
        if spec.has_solver() && spec.has_constraints() {
            return Err(Error::invalid("A game's constraints are part of its rules."));
        }

        let flags = &self.checker_flags;
        // A package may give each group its own flags, which stay unless this field was edited.
        if spec.has_solver() || flags.join(" ") == spec.usual_args().1.join(" ") {
            return Ok(());
        }
        if spec.checker == Checker::Tokens {
            TokenChecker::new(flags)
                .map_err(|cause| Error::Invalid(format!("The checker flags are wrong: {cause}")))?;
        }
        if spec.tests.is_empty() {
            spec.args_without_tests.get_or_insert_default().1.clone_from(flags);
        }
        spec.tests.iter_mut().for_each(|test| test.checker_args.clone_from(flags));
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
    ) -> Result<Result<(), String>> {
        let edit = move |spec: &mut Spec, files: &FileStore| {
            let before = spec.clone();
            let shown = Settings::of(spec);
            settings.apply(spec)?;
            if fingerprint(&shown) != seen && shown != Settings::of(spec) {
                return Err(overtaken("these settings"));
            }
            let judge = judge.as_ref().filter(|_| choice != Choice::SaveAnyway && may_be_stricter(&before, spec));
            let question = judge.map(|judge| dispute::of_all_tests(judge, files, spec)).transpose()?.flatten();
            Ok(question.map_or(Ok(()), Err))
        };
        self.revise(edit).await
    }
}
