//! Posted answers as submissions, for every command that takes one.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use regex::Regex;

use super::choices::Choices;
use golf_engine::elsewhere::Elsewhere;
use golf_engine::found::Found;
use golf_engine::posted::Posted;
use golf_engine::record::Source;
use golf_import::answer::{self, Answer, Format};
use golf_import::{POST_LIMIT, recognise};
use golf_model::node::Node;
use golf_model::submission::{Form, Settings, Submission};
use golf_model::{Course, text};
use golf_runner::language::{Languages, convention};

pub(crate) struct Reader<'a> {
    pub course: &'a Course,
    pub languages: &'a Languages,
    /// Finds a submission's task and language.
    pub complete: &'a dyn Fn(Submission) -> Result<Found>,
}

/// Each answer in the file. One that cannot be read does not hide the others.
pub(crate) fn read(
    reader: &Reader,
    choices: &Choices,
    file: &Node,
    format: Format,
) -> Result<Vec<Result<Found>>> {
    let text = text::read(file, POST_LIMIT)?;
    let answers = answer::read(&text, format, choices.block);
    let answers = answers.map_err(|error| match error.is::<answer::ApiFault>() {
        true => anyhow!("{file}: {error}"),
        false => anyhow!("{file}: {error:#} (--raw takes the file itself as a program)"),
    })?;
    let of = answers.len();
    ensure!(
        choices
            .answer
            .is_none_or(|number| (1..=of).contains(&number)),
        "{file}: --answer must be from 1 to {of}"
    );
    let mut given = choices.settings.clone().over(Settings::saved_for(file)?);
    given.task = given
        .task
        .or_else(|| recognise::task_asked_in(&text, reader.course));
    let wanted = (1..)
        .zip(answers)
        .filter(|(number, _)| choices.answer.is_none_or(|asked| asked == *number));
    let found = wanted.map(|(number, answer)| {
        let answer = answer.with_context(|| file.to_string())?;
        let place = format!("{file}: {}", answer.place);
        found(reader, file, answer, given.clone(), (number, of)).context(place)
    });
    Ok(found.collect())
}

fn found(
    Reader {
        course,
        languages,
        complete,
    }: &Reader,
    file: &Node,
    mut answer: Answer,
    given: Settings,
    (number, of): (usize, usize),
) -> Result<Found> {
    let language = answer.known_language(languages);
    let mut own = answer.own_settings(language.as_deref())?;
    own.task = own
        .task
        .filter(|name| course.task_names().any(|known| known == name));
    own.lang = language.map(|language| language.name.clone());
    let submission = Submission::new(file.clone(), answer.code, given.clone().over(own));
    let mut found = complete(submission)?;
    if answer.wrapped_by_link {
        // A header and footer are how a permalink calls a function, and in this form the judge does that.
        if convention::form_of(&found.submission, found.task.as_deref()) == Form::Function {
            let settings = &mut found.submission.settings;
            (settings.header, settings.footer) = (given.header, given.footer);
        } else if given.header.is_none() || given.footer.is_none() {
            answer.notes.push("the header and footer are the permalink's; --header '' --footer '' leaves them out".into());
        }
    }
    if given.flags.is_none() && answer.settings.is_none() {
        answer.notes.extend(add_customary_flags(&mut found)?);
    }
    let is_vague = given.lang.is_none()
        && answer.settings.is_none()
        && answer.link.is_none()
        && !answer.language.contains(|c: char| c.is_ascii_digit());
    let other = found.language.as_ref().filter(|_| is_vague);
    let may_be = other.and_then(|it| languages.find(it.spec.may_mean.as_ref()?));
    if found.language.is_none() && !found.submission.source.is_ascii() {
        answer
            .notes
            .push("golf does not know its language, so it is counted as UTF-8".into());
    }
    found.posted = Some(Arc::new(Posted {
        source: Source {
            number,
            of,
            place: answer.place,
            language: answer.language,
            unit: None,
            notes: answer.notes,
        },
        claim: answer.claim,
        may_be,
        elsewhere: Elsewhere {
            blocks: answer.other_blocks,
            links: answer.other_links,
        },
    }));
    Ok(found)
}

/// On a free task, an answer has the flags that the site takes for granted. Says which, if they are not its own.
fn add_customary_flags(found: &mut Found) -> Result<Option<String>> {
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
