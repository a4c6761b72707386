//! What a language's golfers get for free: a preamble, and emulated arguments in a language that has none.

use std::ffi::OsString;

use anyhow::Result;

use super::source_sections;
use golf_model::config::{LanguageSpec, WithArgs};
use golf_model::submission::Form;

/// The preamble and the handling of arguments that apply to one submission.
#[derive(Default)]
pub struct SourceWrapper {
    /// The texts to put before and after the program.
    pub around: [String; 2],
    with_args: WithArgs,
}

impl SourceWrapper {
    pub(crate) fn of(spec: &LanguageSpec, form: Form, source: &[u8]) -> Result<SourceWrapper> {
        let applies = |unless: &Option<String>| {
            let pattern = unless
                .as_deref()
                .map(source_sections::cached_regex)
                .transpose()?;
            anyhow::Ok(!pattern.is_some_and(|pattern| pattern.is_match(source)))
        };
        let mut wrapper = SourceWrapper::default();
        if let Some(preamble) = spec.preamble.as_ref().filter(|_| form != Form::Function)
            && applies(&preamble.unless)?
        {
            wrapper.around = [preamble.before.clone(), preamble.after.clone()];
        }
        if let Some(with_args) = spec.with_args.as_ref().filter(|_| form == Form::Args)
            && applies(&with_args.unless)?
        {
            wrapper.with_args = with_args.clone();
        }
        Ok(wrapper)
    }

    /// The flags that the language adds, followed by the submission's `own`.
    pub fn flags(&self, own: &str) -> String {
        format!("{} {own}", self.with_args.flags)
    }

    /// The arguments and the standard input that give a program these words.
    pub(crate) fn pass(&self, words: impl Iterator<Item = String>) -> (Vec<OsString>, Vec<u8>) {
        match self.with_args.ended_by {
            Some(end) => {
                let ended = words.flat_map(|word| [word, end.into()]);
                let mut text: String = ended.collect();
                // A language such as sed runs once for each line, so it needs at least one.
                if text.is_empty() && self.with_args.ends_output {
                    text.push(end);
                }
                (Vec::new(), text.into_bytes())
            }
            None => (words.map(OsString::from).collect(), Vec::new()),
        }
    }

    /// Replaces the language's own line terminator, if it has one, with newlines.
    pub fn normalize_output(&self, mut printed: Vec<u8>) -> Vec<u8> {
        let end = self.with_args.ended_by.and_then(|it| u8::try_from(it).ok());
        if self.with_args.ends_output {
            let ends = printed.iter_mut().filter(|byte| Some(**byte) == end);
            ends.for_each(|byte| *byte = b'\n');
        }
        printed
    }
}
