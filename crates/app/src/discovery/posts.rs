//! Reads the answers in a post (Markdown, HTML or JSON) as submissions.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use regex::Regex;

use super::resolve::Discovery;
use golf_engine::discovered::Discovered;
use golf_engine::other_code::OtherCode;
use golf_engine::posted::Posted;
use golf_engine::record::AnswerSource;
use golf_import::answer::{self, Answer, PostFormat};
use golf_import::{POST_LIMIT, recognise};
use golf_model::node::FileNode;
use golf_model::submission::{Form, Settings, Submission};
use golf_model::text;
use golf_runner::language::convention;

impl Discovery<'_> {
    /// Returns each answer in the file. An answer that cannot be read is an error in the list, and the others still
    /// count.
    pub(super) fn read_post(
        &self,
        file: &FileNode,
        format: PostFormat,
    ) -> Result<Vec<Result<Discovered>>> {
        let choices = &self.options;
        let text = text::read(file, POST_LIMIT)?;
        let answers = answer::read(&text, format, choices.block);
        let answers = answers.map_err(|error| match error.is::<answer::ApiError>() {
            true => anyhow!("{file}: {error}"),
            false => anyhow!("{file}: {error:#} (--raw takes the file itself as a program)"),
        })?;
        let of = answers.len();
        let is_in_range = choices.answer.is_none_or(|it| (1..=of).contains(&it));
        ensure!(is_in_range, "{file}: --answer must be from 1 to {of}");
        let mut given = choices
            .settings
            .clone()
            .merged_over(Settings::saved_for(file)?);
        given.task = given
            .task
            .or_else(|| recognise::task_for_answers(&text, self.course));
        let wanted = (1..)
            .zip(answers)
            .filter(|(number, _)| choices.answer.is_none_or(|asked| asked == *number));
        let found = wanted.map(|(number, answer)| {
            let answer = answer.with_context(|| file.to_string())?;
            let place = format!("{file}: {}", answer.place);
            self.resolve_answer(file, answer, given.clone(), (number, of))
                .context(place)
        });
        Ok(found.collect())
    }

    /// Makes a submission of answer `number` out of `of`. The `given` settings override those in the post.
    fn resolve_answer(
        &self,
        file: &FileNode,
        mut answer: Answer,
        given: Settings,
        (number, of): (usize, usize),
    ) -> Result<Discovered> {
        let (course, languages) = (self.course, self.languages);
        let language = answer.known_language(languages);
        let mut own = answer.own_settings(language.as_deref())?;
        own.task = own
            .task
            .filter(|name| course.task_names().any(|known| known == name));
        own.lang = language.map(|language| language.name.clone());
        let submission = Submission::new(file.clone(), answer.code, given.clone().merged_over(own));
        let mut found = self.resolve(submission)?;
        if answer.wrapped_by_link {
            // A permalink calls its function from a header and footer. In the function form the judge makes the call,
            // so they are dropped.
            if convention::form_of(&found.submission, found.task.as_deref()) == Form::Function {
                let settings = &mut found.submission.settings;
                (settings.header, settings.footer) = (given.header, given.footer);
            } else if given.header.is_none() || given.footer.is_none() {
                answer.notes.push("the header and footer are the permalink's; --header '' --footer '' leaves them out".into());
            }
        }
        if given.flags.is_none() && answer.settings.is_none() {
            answer.notes.extend(add_implied_flags(&mut found)?);
        }
        let is_version_unstated = given.lang.is_none()
            && answer.settings.is_none()
            && answer.link.is_none()
            && !answer.language.contains(|c: char| c.is_ascii_digit());
        let other = found.language.as_ref().filter(|_| is_version_unstated);
        let may_be = other.and_then(|it| languages.find(it.spec.may_mean.as_ref()?));
        if found.language.is_none() && !found.submission.source.is_ascii() {
            answer
                .notes
                .push("golf does not know its language, so it is counted as UTF-8".into());
        }
        found.posted = Some(Arc::new(Posted {
            source: AnswerSource {
                number,
                of,
                place: answer.place,
                language: answer.language,
                unit: None,
                notes: answer.notes,
            },
            claim: answer.claim,
            alternative_language: may_be,
            other_code: OtherCode {
                blocks: answer.other_blocks,
                links: answer.other_links,
            },
        }));
        Ok(found)
    }
}

/// On a task with free input and output, adds the flags that the site assumes without saying so. Returns a note if the
/// flags changed.
fn add_implied_flags(found: &mut Discovered) -> Result<Option<String>> {
    let is_free = found.task.as_ref().is_some_and(|task| task.spec.free);
    let Some(language) = found.language.as_ref().filter(|_| is_free) else {
        return Ok(None);
    };
    let Submission {
        source, settings, ..
    } = &mut found.submission;
    let mut flags = settings.flags().to_owned();
    for rule in language.spec.posted_flags.iter().flatten() {
        if Regex::new(&rule.when)?.is_match(&String::from_utf8_lossy(source)) {
            let changed = Regex::new(&rule.pattern)?.replace(&flags, &rule.becomes);
            flags = changed.trim().to_owned();
        }
    }
    if flags == settings.flags() {
        return Ok(None);
    }
    let note = format!("as the site's customs allow, it is run with the flags `{flags}`");
    settings.flags = Some(flags);
    Ok(Some(note))
}
