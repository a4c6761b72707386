//! Runs a quine with no file of its source, so that there is none for it to read.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::Language;
use super::delivery::{AS_ARGUMENT, Delivery};

/// The language with its `quine` words in the place of the file.
pub fn language_for(language: &Language) -> Language {
    let mut spec = language.spec.clone();
    let words = language
        .spec
        .quine
        .iter()
        .flatten()
        .filter(|it| *it != AS_ARGUMENT);
    for command in [&mut spec.build, &mut spec.run].into_iter().flatten() {
        let at = command.iter().position(|word| word == "{file}");
        if let Some(at) = at.filter(|_| language.spec.quine.is_some()) {
            command.splice(at..=at, words.clone().cloned());
        }
    }
    spec.warm = None;
    Language {
        delivery: Delivery::for_quine(&language.spec),
        ..language.with_spec(spec)
    }
}

pub struct Quine {
    /// What it must print.
    pub source: Vec<u8>,
    /// How each run gets the program, and its text.
    to_run: Option<(Delivery, Vec<u8>)>,
}

impl Quine {
    /// `program` is the source with whatever is put around it.
    pub(crate) fn new(language: &Language, source: &[u8], program: &[u8]) -> Quine {
        let is_interpreted = language.spec.build.is_none();
        Quine {
            source: source.to_vec(),
            to_run: is_interpreted.then(|| (Delivery::for_quine(&language.spec), program.to_vec())),
        }
    }

    pub fn deliver(&self, args: &mut Vec<OsString>, stdin: &mut Vec<u8>) {
        match self.to_run.clone() {
            Some((Delivery::Pipe, program)) => *stdin = program,
            Some((Delivery::Argument, mut program)) => {
                // No argument can hold one; the program then fails to print it.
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
