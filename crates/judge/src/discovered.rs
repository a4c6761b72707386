//! A submission that was found in a file or a post, whose task or language may still be unknown.

use std::sync::Arc;

use anyhow::Result;

use super::posted::Posted;
use super::{JudgeError, site};
use golf_model::naming;
use golf_model::submission::{Form, Submission, Verdict};
use golf_model::task::Task;

use crate::Judge;
use crate::entry::{Entry, Scorer};
use crate::record::{Judgement, Record};
use golf_runner::language::{Language, convention};

/// A submission with what is known of its task and language. It can always be counted, but judging needs both.
#[derive(Clone)]
pub struct Discovered {
    /// The source and its settings.
    pub submission: Submission,
    /// The task that it answers.
    pub task: Option<Arc<Task>>,
    /// The language that runs it.
    pub language: Option<Arc<Language>>,
    /// The claim and the position of the answer, if it comes from a post.
    pub posted: Option<Arc<Posted>>,
}

impl Discovered {
    /// The entry to judge. It is an error if the task or the language is unknown.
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

    /// Its language. It is an error if that is unknown.
    pub fn language(&self) -> Result<Arc<Language>> {
        let file = &self.submission.file;
        Ok(self
            .language
            .clone()
            .ok_or_else(|| JudgeError::UnknownLanguage(file.to_string()))?)
    }

    /// Treats a function with a footer as a whole program, if no harness can call it or the footer has its own `main`.
    pub fn called_by_its_footer(mut self) -> Discovered {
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

    /// What counts this submission.
    pub fn scorer(&self) -> Scorer<'_> {
        Scorer {
            submission: &self.submission,
            task: self.task.as_deref(),
            language: self.language.as_deref(),
        }
    }

    /// Its record without a verdict.
    pub fn counted(&self) -> Result<Record> {
        let mut record = self.scorer().record()?;
        if let Some(posted) = &self.posted {
            posted.annotate(self.scorer(), &mut record);
        }
        Ok(record)
    }

    /// Judges it, and returns its record.
    pub fn judged(&self, judge: &Judge) -> Result<Record> {
        Ok(self.resolved(judge)?.1)
    }

    /// Judges it, and also returns it as it was judged: with the task, language and convention of the verdict.
    pub fn resolved(&self, judge: &Judge) -> Result<(Discovered, Record)> {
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
    fn in_other_version(&self) -> Option<Discovered> {
        let mut posted = self.posted.as_deref()?.clone();
        let language = posted.alternative_language.take()?;
        let title = language.title();
        let note = format!("its header names no version, and it is right in {title}");
        posted.source.notes.push(note);
        Some(Discovered {
            language: Some(language),
            posted: Some(posted.into()),
            ..self.clone()
        })
    }
}

/// Judges the submissions in parallel, and returns one result for each, in order.
pub fn records_of(judge: &Judge, all: &[Discovered]) -> Vec<Result<Record>> {
    judge
        .host
        .map("submissions", all, |found| found.judged(judge))
}
