//! A submission with its task and language, and the rules by which it is counted.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::error::{InSubmission, JudgeError};
use super::record::{Judgement, Record};
use golf_model::score::code_page::CodePage;
use golf_model::score::{self, CountedChar, Size};
use golf_model::submission::{Form, Settings, Submission};
use golf_model::task::Task;
use golf_runner::language::{Language, Languages, convention};

/// A submission with the task and the language that it is judged in.
#[derive(Clone)]
pub struct Entry {
    /// The source and its settings.
    pub submission: Submission,
    /// The task that it answers.
    pub task: Arc<Task>,
    /// The language that runs it.
    pub language: Arc<Language>,
}

/// Counts a submission. Counting needs neither a task nor a language, but each can change the score.
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    /// The source and its settings.
    pub(crate) submission: &'a Submission,
    /// Decides whether flags count, and gives the par.
    pub(crate) task: Option<&'a Task>,
    /// Gives the code page.
    pub(crate) language: Option<&'a Language>,
}

impl Entry {
    /// Finds the language by the submission's settings, or else by its extension.
    pub(crate) fn new(
        task: &Arc<Task>,
        submission: &Submission,
        languages: &Languages,
    ) -> Result<Entry> {
        let name = submission.file.to_string();
        let language = languages.for_submission(submission, Some(task), None);
        let language = language.with_context(|| InSubmission(name.clone()))?;
        Ok(Entry {
            submission: submission.clone(),
            task: task.clone(),
            language: language.ok_or(JudgeError::UnknownLanguage(name))?,
        })
    }

    /// The rule of the task or its site that the source breaks, if any. The task's rules apply only to counted text.
    pub fn broken_rule(&self) -> Result<Option<String>> {
        if self.task.spec.site.is_some() && self.submission.source.contains(&0) {
            return Ok(Some("code.golf refuses a NUL byte".to_owned()));
        }
        if self.task.spec.site.is_some() && str::from_utf8(&self.submission.source).is_err() {
            return Ok(Some("code.golf takes only UTF-8".to_owned()));
        }
        let (settings, task) = (&self.submission.settings, Some(&*self.task));
        let keeps_form =
            convention::form_of(&self.submission, task) == convention::default_form(task);
        if let Some(why) = self.task.spec.forbidden_setting(settings, keeps_form) {
            return Ok(Some(why));
        }
        let counted = self.scorer().without_opening()?;
        Ok(self
            .task
            .spec
            .source
            .broken_by(counted.as_ref().unwrap_or(&self.submission.source)))
    }

    /// Whether two runs on one input may differ.
    pub(crate) fn may_vary(&self) -> bool {
        self.language.may_vary(&self.all_text())
    }

    /// The number of hash seeds over which its runs are spread.
    pub fn hash_seeds(&self) -> u64 {
        crate::schedule::hash_seeds(self.may_vary())
    }

    pub(crate) fn may_load_library(&self) -> bool {
        self.language.may_load_library(&self.all_text())
    }

    /// The source, followed by the uncounted text that runs with it.
    fn all_text(&self) -> Vec<u8> {
        let Settings {
            header,
            footer,
            flags,
            ..
        } = &self.submission.settings;
        let others = [header, footer, flags].map(|text| text.as_deref().unwrap_or_default());
        [&self.submission.source[..], others.join("\n").as_bytes()].join(&b'\n')
    }

    /// A copy in which these settings override the entry's own.
    pub(crate) fn with_settings(&self, settings: Settings) -> Entry {
        let mut entry = self.clone();
        entry.submission.settings = settings.merged_over(entry.submission.settings);
        entry
    }

    /// A copy whose settings fix the convention that `judgement` found, if it found one.
    pub(crate) fn as_judged(&self, judgement: &Judgement) -> Result<Entry> {
        Ok(match &judgement.convention {
            Some(found) => {
                self.with_settings(serde_json::from_value(found.settings.clone().into())?)
            }
            None => self.clone(),
        })
    }

    /// What counts this entry.
    pub fn scorer(&self) -> Scorer<'_> {
        Scorer {
            submission: &self.submission,
            task: Some(&self.task),
            language: Some(&self.language),
        }
    }
}

impl Scorer<'_> {
    /// The language's code page, if it has one.
    pub(crate) fn code_page(self) -> Option<CodePage> {
        self.language?.code_page()
    }

    /// The source without its opening assignments, if it has any that the judge replaces.
    fn without_opening(&self) -> Result<Option<Vec<u8>>> {
        let (submission, task) = (self.submission, self.task);
        if convention::form_of(submission, task) != Form::Variables {
            return Ok(None);
        }
        let unknown = || JudgeError::UnknownLanguage(submission.file.to_string());
        let opening = convention::opening_of(submission, task, self.language.ok_or_else(unknown)?);
        let opening = opening.with_context(|| InSubmission(submission.file.to_string()))?;
        Ok((!opening.is_empty()).then(|| opening.counted()))
    }

    /// The bytes that are counted, character by character.
    pub fn pieces(&self) -> Result<Vec<CountedChar>> {
        let counted = self.without_opening()?;
        Ok(score::counted_chars(
            counted.as_ref().unwrap_or(&self.submission.source),
            self.code_page().as_ref(),
        ))
    }

    /// The lengths, the score, and a list of any text that runs but is not counted.
    pub fn size(&self) -> Result<Size> {
        let (submission, task) = (self.submission, self.task);
        let settings = &submission.settings;
        let counted = self.without_opening()?;

        let mut size = Size::of(
            counted.as_ref().unwrap_or(&submission.source),
            self.code_page().as_ref(),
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

    /// How the submission differs from the task's own way of giving input, for which the par is set.
    fn variant(&self) -> Option<String> {
        let (submission, task) = (self.submission, self.task);
        let settings = &submission.settings;
        let form = convention::form_of(submission, task);
        let is_bound = task.is_none_or(|task| !task.spec.free);
        let own = ["takes", "join", "passed", "result", "result_as", "yes"];
        let rearranged = !settings.selected(&own).is_empty() || settings.base == Some(1);
        let departures = [
            (
                form != convention::default_form(task) && (is_bound || form == Form::Variables),
                format!("{form:?}").to_lowercase(),
            ),
            (rearranged && is_bound, "own input".to_owned()),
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

    /// The record of the submission without a verdict.
    pub fn record(&self) -> Result<Record> {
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
        Ok(Record {
            file: self.submission.file.to_string(),
            task: self.task.as_ref().map(|task| task.name.clone()),
            size: self.size()?,
            claimed: None,
            claim_holds: None,
            answer: None,
            hex: None,
            also_expect: self.submission.settings.also_expect.clone(),
            expect: self.submission.settings.expect,
            against: None,
            all_cases: Vec::new(),
            judgement: None,
            language,
            variant,
            par,
        })
    }
}
