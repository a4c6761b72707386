//! A submission together with the task and language that it turned out to have.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::posted::Posted;
use super::record::Record;
use crate::course::submission::{Form, Submission};
use crate::course::task::Task;
use crate::language::{Language, forms};
use crate::score::{self, Piece, Size};

/// Counting needs neither a task nor a language; judging needs both.
#[derive(Clone)]
pub struct Entry {
    pub submission: Submission,
    pub task: Option<Arc<Task>>,
    pub language: Option<Arc<Language>>,
    /// Set if it is an answer in a post.
    pub posted: Option<Arc<Posted>>,
}

impl Entry {
    pub fn task(&self) -> Result<&Arc<Task>> {
        let file = &self.submission.file;
        self.task.as_ref().with_context(|| {
            format!("{file}: neither its folder nor its name is a task; pass --task NAME (see `golf show`) or --tests DIR")
        })
    }

    pub fn language(&self) -> Result<&Arc<Language>> {
        let file = &self.submission.file;
        self.language.as_ref().with_context(|| {
            format!("{file}: no language has this extension; pass --lang NAME (see `golf doctor`), or add one in golf.toml")
        })
    }

    /// The source without its opening assignments, if it has any that the judge replaces.
    fn without_opening(&self) -> Result<Option<Vec<u8>>> {
        let (submission, task) = (&self.submission, self.task.as_deref());
        if forms::form_of(submission, task) != Form::Variables {
            return Ok(None);
        }
        let opening = forms::opening_of(submission, task, self.language()?);
        let opening = opening.with_context(|| submission.file.to_string())?;
        Ok((!opening.is_empty()).then(|| opening.counted()))
    }

    /// The bytes that are counted, character by character.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        let page = self
            .language
            .as_ref()
            .and_then(|language| language.code_page());
        let counted = self.without_opening()?;
        Ok(score::pieces(
            counted.as_ref().unwrap_or(&self.submission.source),
            page.as_ref(),
        ))
    }

    pub fn size(&self) -> Result<Size> {
        let (submission, task) = (&self.submission, self.task.as_deref());
        let settings = &submission.settings;
        let counted = self.without_opening()?;
        let code_page = self
            .language
            .as_ref()
            .and_then(|language| language.code_page());
        let mut size = Size::of(
            counted.as_ref().unwrap_or(&submission.source),
            code_page.as_ref(),
        );
        let flags_count = task.is_some_and(|task| task.spec.count_flags);
        if flags_count {
            size.score += score::flag_cost(settings.flags());
        }
        let given = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
        let uncounted = [
            (given(&settings.header), "header".to_owned()),
            (given(&settings.footer), "footer".to_owned()),
            (
                !flags_count && !settings.flags().is_empty(),
                format!("flags {}", settings.flags()),
            ),
            (counted.is_some(), "opening assignments".to_owned()),
        ];
        size.uncounted = uncounted
            .into_iter()
            .filter_map(|(present, what)| present.then_some(what))
            .collect();
        Ok(size)
    }

    /// How it departs from the task's own way of giving input, which is the way that par is set for.
    fn variant(&self) -> Option<String> {
        let (submission, task) = (&self.submission, self.task.as_deref());
        let settings = &submission.settings;
        let form = forms::form_of(submission, task);
        let rearranged =
            settings.takes.is_some() || settings.join.is_some() || settings.base == Some(1);
        let departures = [
            (
                form != forms::usual_form(task),
                format!("{form:?}").to_lowercase(),
            ),
            (rearranged, "own input".to_owned()),
            (!settings.flags().is_empty(), "flags".to_owned()),
            (
                settings.header.is_some() || settings.footer.is_some(),
                "snippet".to_owned(),
            ),
        ];
        departures
            .into_iter()
            .find_map(|(departs, how)| departs.then_some(how))
    }

    /// Its record before anything has run.
    pub fn counted(&self) -> Result<Record> {
        let language = self.language.as_ref().map(|language| language.name.clone());
        let variant = self.variant();
        let pars = self.task.iter().flat_map(|task| &task.spec.par);
        let par = pars
            .filter(|_| variant.is_none())
            .find(|(name, _)| {
                language
                    .as_ref()
                    .is_some_and(|language| name.eq_ignore_ascii_case(language))
            })
            .map(|(_, &par)| par);
        let mut record = Record {
            file: self.submission.file.to_string(),
            task: self.task.as_ref().map(|task| task.name.clone()),
            size: self.size()?,
            claimed: None,
            claim_holds: None,
            answer: None,
            hex: None,
            also_expect: self.submission.settings.also_expect.clone(),
            expect: self.submission.settings.expect,
            judgement: None,
            language,
            variant,
            par,
        };
        if let Some(posted) = &self.posted {
            posted.annotate(self, &mut record);
        }
        Ok(record)
    }
}
