//! Answers and permalinks as submissions: a source in `golfed/`, and its settings beside it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::answer::Answer;
use super::permalink::Permalink;
use super::plan::{Plan, with_suffix};
use golf_model::submission::{CONVENTION_KEYS, Settings, Verdict};
use golf_runner::language::{Language, Languages, command};

/// What `golf post` leaves in a comment, so that its answer can be judged as the file was.
pub fn remembered(settings: &Settings) -> serde_json::Map<String, serde_json::Value> {
    settings.only(&[&["task"][..], &CONVENTION_KEYS, &["flags"]].concat())
}

impl Answer {
    /// What the answer itself says about how it is run.
    pub fn own_settings(&self, language: Option<&Language>) -> Result<Settings> {
        let comment = self.settings.as_deref().unwrap_or("{}");
        let own: Settings = serde_json::from_str(comment)
            .and_then(|all| serde_json::from_value(remembered(&all).into()))
            .context("the `<!-- golf ... -->` comment is damaged")?;
        let build = language.and_then(|language| language.spec.build.as_ref());
        let has_own_place = build.is_some_and(|it| command::mentions(it, "{compiler_flags}"));
        let mark = |flag: &String| match has_own_place && self.compiler_flags.contains(flag) {
            true => format!("{}{flag}", command::FOR_COMPILER),
            false => flag.clone(),
        };
        let marked: Vec<String> = self.flags.iter().map(mark).collect();
        let text =
            |bytes: &[u8]| (!bytes.is_empty()).then(|| String::from_utf8_lossy(bytes).into_owned());
        Ok(Settings {
            flags: own.flags.clone().or(text(shell_words(&marked).as_bytes())),
            header: text(&self.header),
            footer: text(&self.footer),
            ..own
        })
    }
}

/// `name` is the stem of the file; each of several answers gets its number after it.
pub(crate) fn answers(
    answers: Vec<Result<Answer>>,
    name: &str,
    languages: &Languages,
    mut plan: Plan,
) -> Result<Plan> {
    let several = answers.len() > 1;
    for (number, answer) in (1..).zip(answers) {
        match answer {
            Ok(answer) if several => {
                add_answer(&answer, &format!("{name}-{number}"), languages, &mut plan)?
            }
            Ok(answer) => add_answer(&answer, name, languages, &mut plan)?,
            Err(error) if several => {
                plan.note(format!("{error:#}; it is left out"));
                continue;
            }
            Err(error) => return Err(error),
        };
    }
    anyhow::ensure!(
        !plan.summary.is_empty(),
        "no answer could be read: {}",
        plan.notes.join("; ")
    );
    Ok(plan)
}

pub(crate) fn permalink(
    link: Permalink,
    name: Option<&str>,
    languages: &Languages,
    mut plan: Plan,
) -> Result<Plan> {
    let Permalink {
        language,
        header,
        code,
        footer,
        input,
        arguments,
        flags,
        compiler_flags,
        site,
        note,
    } = link;
    let answer = Answer {
        link: Some((site, language.clone())),
        language,
        header,
        code,
        footer,
        flags,
        compiler_flags,
        notes: Vec::from_iter(note.map(str::to_owned)),
        ..Answer::default()
    };
    // The same program always gets the same name, so a second import of it is noticed.
    let by_content = format!("link-{}", &blake3::hash(&answer.code).to_hex()[..6]);
    let file = add_answer(&answer, name.unwrap_or(&by_content), languages, &mut plan)?;
    let arguments: String = arguments
        .iter()
        .map(|argument| format!("{argument}\n"))
        .collect();
    for (suffix, what, content) in [
        ("in", "input", input),
        ("args.txt", "arguments, one a line", arguments.into()),
    ] {
        if !content.is_empty() {
            let saved = with_suffix(&file, suffix);
            plan.summary
                .push(format!("{}: the link's {what}", saved.display()));
            plan.add_bytes(saved, content)?;
        }
    }
    Ok(plan)
}

fn add_answer(
    answer: &Answer,
    name: &str,
    languages: &Languages,
    plan: &mut Plan,
) -> Result<PathBuf> {
    let language = answer.known_language(languages);
    let file_name = match &language {
        Some(language) => language.file_name(name),
        None => format!("{name}.{}", unused_extension(&answer.language, languages)),
    };
    let file = plan.folder("golfed").join(file_name);
    let shown = file.display();
    let written = if answer.language.is_empty() {
        "an unnamed language"
    } else {
        &answer.language
    };
    let claim = answer
        .claim
        .as_ref()
        .map(|claim| format!(", said to score {}", claim.total));
    plan.summary
        .push(format!("{shown}: {written}{}", claim.unwrap_or_default()));
    plan.notes
        .extend(answer.notes.iter().map(|note| format!("{shown}: {note}")));
    if language.is_none() {
        plan.note(format!("{shown}: golf does not know {written}; it can be counted, and judged once golf.toml has it"));
    }
    if str::from_utf8(&answer.header)
        .and(str::from_utf8(&answer.footer))
        .is_err()
    {
        plan.note(format!(
            "{shown}: bytes of its header or footer that are not UTF-8 are not carried over"
        ));
    }
    let settings = Settings {
        task: None,
        ..answer.own_settings(language.as_deref())?
    };
    add(
        plan,
        file.clone(),
        answer.code.clone(),
        settings,
        language.as_ref(),
        languages,
    )?;
    Ok(file)
}

/// An extension for a language that golf does not know, which must not pass for one that it does.
fn unused_extension(language: &str, languages: &Languages) -> String {
    let name = language
        .split('(')
        .next()
        .unwrap_or(language)
        .to_lowercase()
        .replace('#', "sharp");
    let name: String = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(24)
        .collect();
    let is_taken = [
        "", "toml", "in", "out", "ans", "md", "markdown", "txt", "html", "htm", "json",
    ]
    .contains(&name.as_str());
    if is_taken || languages.by_extension(&name).is_some() {
        format!("{name}code")
    } else {
        name
    }
}

/// Adds a source, and a settings file if it has anything to say.
pub(crate) fn add(
    plan: &mut Plan,
    file: PathBuf,
    source: Vec<u8>,
    settings: Settings,
    language: Option<&Arc<Language>>,
    languages: &Languages,
) -> Result<()> {
    #[derive(Serialize)]
    struct Saved {
        lang: Option<String>,
        #[serde(flatten)]
        running: serde_json::Map<String, serde_json::Value>,
        header: Option<String>,
        footer: Option<String>,
        expect: Option<Verdict>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        also_expect: Vec<Verdict>,
    }
    let by_extension =
        languages.by_extension(&file.extension().unwrap_or_default().to_string_lossy());
    let lang = language.map(|language| language.name.clone());
    let saved = toml::to_string(&Saved {
        lang: lang.filter(|name| by_extension.is_none_or(|usual| usual.name != *name)),
        running: remembered(&settings),
        header: settings.header,
        footer: settings.footer,
        expect: settings.expect,
        also_expect: settings.also_expect,
    })?;
    let settings_file = with_suffix(&file, "toml");
    match saved.is_empty() {
        // Settings left over from another file of this name would apply to the new one.
        true => plan.require_absent(settings_file),
        false => plan.add_bytes(settings_file, saved)?,
    }
    plan.add_bytes(file, source)
}

/// Words as the `flags` setting holds them, quoted only where they would not split back the same.
pub fn shell_words(words: &[String]) -> String {
    let quoted = |word: &String| match shlex::split(word) {
        Some(split) if split == [word.as_str()] => word.clone(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
