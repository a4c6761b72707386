//! A submission together with whatever its place, its settings and the flags say about it.

use std::sync::Arc;

use anyhow::Result;

use super::posted::Posted;
use super::{JudgeError, site};
use golf_model::naming;
use golf_model::submission::{Form, Submission, Verdict};
use golf_model::task::Task;

use crate::Judge;
use crate::entry::{Counting, Entry};
use crate::record::{Judgement, Record};
use golf_runner::language::{Language, convention};

/// Counting needs neither a task nor a language. Judging needs both, and takes the [`Entry`] that this resolves to.
#[derive(Clone)]
pub struct Found {
    pub submission: Submission,
    pub task: Option<Arc<Task>>,
    pub language: Option<Arc<Language>>,
    /// Set if it is an answer in a post.
    pub posted: Option<Arc<Posted>>,
}

impl Found {
    pub fn entry(&self) -> Result<Entry> {
        let file = &self.submission.file;
        let task = self
            .task
            .clone()
            .ok_or_else(|| JudgeError::UnknownTask(file.to_string()))?;
        Ok(Entry {
            submission: self.submission.clone(),
            task,
            language: self.language()?,
        })
    }

    pub fn language(&self) -> Result<Arc<Language>> {
        let file = &self.submission.file;
        Ok(self
            .language
            .clone()
            .ok_or_else(|| JudgeError::UnknownLanguage(file.to_string()))?)
    }

    /// A function and a footer are a whole program if no harness can call it, or if the footer has its own `main`.
    pub fn called_by_its_footer(mut self) -> Found {
        let form = convention::form_of(&self.submission, self.task.as_deref());
        let settings = &mut self.submission.settings;
        if let (Form::Function, Some(footer), Some(language)) =
            (form, &settings.footer, &self.language)
        {
            let text = footer.replace(' ', "");
            let has_main = language.spec.build.is_some()
                && ["main(", "Main(", "main="]
                    .iter()
                    .any(|it| text.contains(it));
            if has_main || (language.spec.function.is_none() && !footer.is_empty()) {
                (settings.form, settings.entry) = (Some(Form::Stdin), None);
            }
        }
        self
    }

    pub fn counting(&self) -> Counting<'_> {
        Counting {
            submission: &self.submission,
            task: self.task.as_deref(),
            language: self.language.as_deref(),
        }
    }

    /// Its record before anything has run.
    pub fn counted(&self) -> Result<Record> {
        let mut record = self.counting().record()?;
        if let Some(posted) = &self.posted {
            posted.annotate(self.counting(), &mut record);
        }
        Ok(record)
    }

    /// Judges it, and returns its record.
    pub fn judged(&self, judge: &Judge) -> Result<Record> {
        Ok(self.resolved(judge)?.1)
    }

    /// Judges it, and also returns it as it was judged: with the task, language and convention of the verdict.
    pub fn resolved(&self, judge: &Judge) -> Result<(Found, Record)> {
        let mut resolved = self.clone();
        let judgement = match (&self.posted, &self.task, &self.language) {
            (Some(posted), Some(_), None) => {
                Judgement::new(Verdict::Skipped, 0, Some(posted.unknown_language()))
            }
            (None, Some(_), None) if self.submission.file.extension() == "txt" => {
                let why = "no language has this extension; pass --lang NAME";
                Judgement::new(Verdict::Skipped, 0, Some(why.into()))
            }
            _ => {
                let entry = self.entry()?;
                let judgement = judge.verify(&entry)?;
                // The word `long` in a file's name may only mean that the program is long.
                if naming::words(&entry.submission.file.name())
                    .iter()
                    .any(|word| word == "long")
                    && let Some(task) = site::long_hole_answered(judge, &entry, &judgement)
                {
                    resolved.task = Some(task);
                    return resolved.resolved(judge);
                }
                resolved.submission = entry.as_judged(&judgement)?.submission;
                judgement
            }
        };
        if judgement.verdict != Verdict::Accepted
            && let Some(other) = self.in_other_version()
        {
            let (other, record) = other.resolved(judge)?;
            if record.verdict() == Some(Verdict::Accepted) {
                return Ok((other, record));
            }
        }
        let judgement = Some(judgement);
        Ok((
            resolved,
            Record {
                judgement,
                ..self.counted()?
            },
        ))
    }

    /// The same post in the other language that its header may mean. In an old post, `Python` means Python 2.
    fn in_other_version(&self) -> Option<Found> {
        let mut posted = self.posted.as_deref()?.clone();
        let language = posted.may_be.take()?;
        let title = language.title();
        let note = format!("its header names no version, and it is right in {title}");
        posted.source.notes.push(note);
        Some(Found {
            language: Some(language),
            posted: Some(posted.into()),
            ..self.clone()
        })
    }
}

/// Judges the submissions in parallel, and returns one result for each, in order.
pub fn records_of(judge: &Judge, all: &[Found]) -> Vec<Result<Record>> {
    judge
        .host
        .map("submissions", all, |found| found.judged(judge))
}
