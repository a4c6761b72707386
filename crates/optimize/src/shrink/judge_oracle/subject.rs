//! Splits a submission into the code that may change and the rest, and puts a candidate in that code's place.

use anyhow::Result;

use crate::shrink::dialect::Dialect;
use crate::shrink::token::is_word_char;
use golf_engine::entry::Entry;
use golf_model::score::Measure;
use golf_model::submission::Form;
use golf_model::text::BOM;
use golf_runner::language::convention;

pub(crate) struct RewriteTarget<'a> {
    pub original: &'a Entry,
    pub form: Form,
    pub by: Measure,
    /// The part of the source that the search may change.
    pub code: Vec<u8>,
    /// The uncounted assignments of the `variables` form, which the search never sees.
    opening: Vec<u8>,
}

impl<'a> RewriteTarget<'a> {
    pub(crate) fn new(original: &'a Entry) -> Result<Self> {
        let (submission, task) = (&original.submission, Some(&*original.task));
        let form = convention::form_of(submission, task);
        let (mut code, mut opening) = (submission.source.clone(), Vec::new());
        if form == Form::Variables {
            let found = convention::opening_of(submission, task, &original.language)?;
            (code, opening) = (found.counted(), found.assignments());
        }
        Ok(Self {
            original,
            form,
            by: Measure::Bytes,
            code,
            opening,
        })
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.original.language.syntax()
    }

    /// The names that the program shares with the judge, its header or its footer.
    pub(crate) fn reserved_names(&self) -> Vec<String> {
        let (settings, task) = (&self.original.submission.settings, &self.original.task.spec);
        let mut texts: Vec<&String> = [
            &settings.entry,
            &task.entry,
            &settings.header,
            &settings.footer,
        ]
        .into_iter()
        .flatten()
        .collect();
        if self.form == Form::Variables {
            texts.extend(task.values.iter().chain(settings.takes.iter().flatten()));
        }
        let words = texts
            .into_iter()
            .flat_map(|text| text.split(|c| !is_word_char(c)));
        words.map(str::to_owned).collect()
    }

    /// Returns the submission with its code replaced by `code`.
    pub(crate) fn with_code(&self, code: &[u8]) -> Entry {
        let mut entry = self.original.clone();
        if code != self.code {
            let (head, rest) = code.split_at(self.opening_offset(code));
            entry.submission.source = [head, &self.opening, rest].concat();
        }
        entry
    }

    /// Returns where the opening assignments go: after anything that has to come first in a file.
    fn opening_offset(&self, code: &[u8]) -> usize {
        let mut offset = if code.starts_with(BOM) { BOM.len() } else { 0 };
        let mut end = 0;
        for line in code.split_inclusive(|&byte| byte == b'\n') {
            end += line.len();
            if line.starts_with(b"from __future__") || line.starts_with(b"#coding") {
                offset = end;
            }
        }
        offset
    }
}
