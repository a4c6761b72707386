//! Runs a quine without a source file, so that it cannot cheat by reading one.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::Language;
use super::delivery::{AS_ARGUMENT, Delivery};

/// Returns the language with `{file}` in its commands replaced by the words of its `quine` key.
pub fn language_for(language: &Language) -> Language {
    let mut spec = language.spec.clone();
    for command in [&mut spec.build, &mut spec.run].into_iter().flatten() {
        if let Some(words) = &language.spec.quine
            && let Some(at) = command.iter().position(|word| word == "{file}")
        {
            command.splice(
                at..=at,
                words.iter().filter(|it| *it != AS_ARGUMENT).cloned(),
            );
        }
    }
    spec.warm = None;
    Language {
        delivery: Delivery::for_quine(&language.spec),
        ..language.with_spec(spec)
    }
}

/// The expected output of a quine, and the way that its source reaches the interpreter.
pub struct Quine {
    /// The text that the quine must print.
    pub source: Vec<u8>,
    /// For an interpreted language, how each run gets the program, and the program's text.
    to_run: Option<(Delivery, Vec<u8>)>,
}

impl Quine {
    /// `program` is `source` with its preamble, header and footer.
    pub(crate) fn new(language: &Language, source: &[u8], program: &[u8]) -> Quine {
        let is_interpreted = language.spec.build.is_none();
        Quine {
            source: source.to_vec(),
            to_run: is_interpreted.then(|| (Delivery::for_quine(&language.spec), program.to_vec())),
        }
    }

    /// Puts the program into the arguments or the standard input of a run, if its language needs that.
    pub fn deliver(&self, args: &mut Vec<OsString>, stdin: &mut Vec<u8>) {
        match self.to_run.clone() {
            Some((Delivery::Pipe, program)) => *stdin = program,
            Some((Delivery::Argument, mut program)) => {
                // An argument cannot hold a NUL. Without it, the program gives a wrong answer.
                program.retain(|&byte| byte != 0);
                *args = vec![OsString::from_vec(program)];
                // sed does nothing without a line.
                if stdin.is_empty() {
                    stdin.push(b'\n');
                }
            }
            _ => {}
        }
    }
}
