//! Prepares a student's program for the judge: converts a notebook, and applies what the task's `[hand_in]` allows.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::notebook;
use golf_engine::Judge;
use golf_engine::entry::Entry;

/// Replaces Python's `input` by one that shows no prompt.
const SILENT_INPUT: &str = "__import__('builtins').input=lambda prompt='',read=input:read()";

/// One of a student's files, as a submission.
pub(super) struct Program {
    pub entry: Entry,
    /// The code cells, if the file is a notebook.
    pub cells: Vec<String>,
}

/// Identical programs, such as copies of the teacher's template, have the same key and are judged once.
pub(super) type ProgramKey<'a> = (&'a str, &'a [u8], &'a [String], &'a [(String, Vec<u8>)]);

impl Program {
    pub(super) fn key(&self) -> ProgramKey<'_> {
        let Entry {
            language,
            submission,
            ..
        } = &self.entry;
        (
            &language.name,
            &submission.source,
            &self.cells,
            &submission.helpers,
        )
    }

    fn is_python(&self) -> bool {
        self.entry.language.name == "python"
    }

    /// Whether the program shows a prompt that the task would count as output.
    pub(super) fn has_counted_prompt(&self) -> bool {
        static PROMPT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\binput\( *[^ )]").unwrap());
        self.is_python()
            && !self.entry.task.spec.hand_in.allow_prompts
            && PROMPT.is_match(&self.entry.submission.source)
    }

    /// The entry to judge.
    pub(super) fn prepared(&self, judge: &Judge) -> Result<Entry> {
        // Python wants these imports at the very top, so they move above the header.
        static FUTURE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^from __future__ import [\w, ]+").unwrap());
        let mut entry = self.entry.clone();
        // A notebook with none of IPython's syntax can be marked where IPython is not installed.
        let may_need_ipython =
            |cell: &String| cell.contains(['%', '!', '?']) || cell.contains("display(");
        if self.is_python() && self.cells.iter().any(may_need_ipython) {
            entry.submission.source = notebook::to_python(judge, &self.entry, &self.cells)?;
        }
        if self.is_python() && entry.task.spec.hand_in.allow_prompts {
            let submission = &mut entry.submission;
            let imports = FUTURE
                .find_iter(&submission.source)
                .map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
            let lines = imports
                .chain([SILENT_INPUT.into()])
                .chain(submission.settings.header.take());
            submission.settings.header = Some(Vec::from_iter(lines).join("\n"));
            submission.source = FUTURE.replace_all(&submission.source, b"").into();
        }
        Ok(entry)
    }
}
