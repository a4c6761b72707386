//! What a language's golfers take for granted: a free preamble, and arguments where it has none.

use std::ffi::OsString;

use anyhow::Result;

use super::pieces;
use golf_model::config::{LanguageSpec, WithArgs};
use golf_model::submission::Form;

/// Those of a language's customs that hold for one submission.
#[derive(Default)]
pub struct Customs {
    /// Put before and after the program's text.
    pub around: [String; 2],
    with_args: WithArgs,
}

impl Customs {
    pub(crate) fn of(spec: &LanguageSpec, form: Form, source: &[u8]) -> Result<Customs> {
        let holds = |unless: &Option<String>| {
            let pattern = unless.as_deref().map(pieces::compiled).transpose()?;
            anyhow::Ok(!pattern.is_some_and(|pattern| pattern.is_match(source)))
        };
        let mut customs = Customs::default();
        if let Some(preamble) = spec.preamble.as_ref().filter(|_| form != Form::Function)
            && holds(&preamble.unless)?
        {
            customs.around = [preamble.before.clone(), preamble.after.clone()];
        }
        if let Some(with_args) = spec.with_args.as_ref().filter(|_| form == Form::Args)
            && holds(&with_args.unless)?
        {
            customs.with_args = with_args.clone();
        }
        Ok(customs)
    }

    /// The language's flags, and then the submission's.
    pub fn flags(&self, own: &str) -> String {
        format!("{} {own}", self.with_args.flags)
    }

    /// The arguments and the standard input that give a program these words.
    pub(crate) fn pass(&self, words: impl Iterator<Item = String>) -> (Vec<OsString>, Vec<u8>) {
        match self.with_args.ended_by {
            Some(end) => {
                let ended = words.flat_map(|word| [word, end.into()]);
                let mut text: String = ended.collect();
                // Such a language, as sed is, runs once for each line, and so not at all without one.
                if text.is_empty() && self.with_args.ends_output {
                    text.push(end);
                }
                (Vec::new(), text.into_bytes())
            }
            None => (words.map(OsString::from).collect(), Vec::new()),
        }
    }

    /// What was printed, with newlines where the language ends its lines otherwise.
    pub fn lines(&self, mut printed: Vec<u8>) -> Vec<u8> {
        let end = self.with_args.ended_by.and_then(|it| u8::try_from(it).ok());
        if self.with_args.ends_output {
            let ends = printed.iter_mut().filter(|byte| Some(**byte) == end);
            ends.for_each(|byte| *byte = b'\n');
        }
        printed
    }
}
