//! How a source reaches its compiler or its interpreter.

use super::command::mentions;
use golf_model::config::LanguageSpec;

/// Standard input is otherwise a file, which a program could rewind.
pub(crate) const THROUGH_A_PIPE: [&str; 4] = ["/bin/sh", "-c", "cat | \"$@\"", "sh"];
/// As the last word of a language's `quine` key, it makes the source the next argument.
pub(crate) const AS_ARGUMENT: &str = "{source}";

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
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
            .is_some_and(|run| mentions(run, "{file}"));
        match spec.quine.as_deref() {
            Some([.., last]) if last == AS_ARGUMENT => Delivery::Argument,
            Some(words) if !mentions(words, "{file}") => Delivery::Pipe,
            _ if spec.build.is_some() && !runs_file => Delivery::FileToBuild,
            _ => Delivery::File,
        }
    }
}
