//! How a source reaches its compiler or its interpreter.

use super::command::has_placeholder;
use golf_model::config::LanguageSpec;

/// A command prefix that makes standard input a pipe. It is otherwise a file, which a quine could rewind and read.
pub(crate) const THROUGH_A_PIPE: [&str; 4] = ["/bin/sh", "-c", "cat | \"$@\"", "sh"];
/// If this is the last word of a language's `quine` key, the source is passed as an argument.
pub(crate) const AS_ARGUMENT: &str = "{source}";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    File,
    /// A file that only the compiler sees.
    FileToBuild,
    Pipe,
    Argument,
}

impl Delivery {
    pub(crate) fn for_quine(spec: &LanguageSpec) -> Delivery {
        let runs_file = spec
            .run
            .as_deref()
            .is_some_and(|run| has_placeholder(run, "{file}"));
        match spec.quine.as_deref() {
            Some([.., last]) if last == AS_ARGUMENT => Delivery::Argument,
            Some(words) if !has_placeholder(words, "{file}") => Delivery::Pipe,
            _ if spec.build.is_some() && !runs_file => Delivery::FileToBuild,
            _ => Delivery::File,
        }
    }
}
