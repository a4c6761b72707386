//! Imports answers and permalinks as submissions: a source file in `golfed/`, with a settings file beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::answer::Answer;
use super::permalink::Permalink;
use super::plan::{ImportPlan, append_extension};
use golf_model::submission::{CONVENTION_KEYS, Settings, Verdict};
use golf_runner::language::{Language, Languages, command};

/// The settings that `golf post` stores in an HTML comment, so that the answer is judged as its file was.
pub fn settings_in_post(settings: &Settings) -> serde_json::Map<String, serde_json::Value> {
    settings.selected(&[&["task"][..], &CONVENTION_KEYS, &["flags"]].concat())
}

impl Answer {
    /// The settings that the answer specifies through its flags, header, footer and `golf post` comment.
    pub fn own_settings(&self, language: Option<&Language>) -> Result<Settings> {
        let comment = self.settings.as_deref().unwrap_or("{}");
        let own: Settings = serde_json::from_str(comment)
            .and_then(|all| serde_json::from_value(settings_in_post(&all).into()))
            .context("the `<!-- golf ... -->` comment is damaged")?;
        let build = language.and_then(|language| language.spec.build.as_ref());
        let has_own_place =
            build.is_some_and(|it| command::has_placeholder(it, "{compiler_flags}"));
        let mark = |flag: &String| match has_own_place && self.compiler_flags.contains(flag) {
            true => format!("{}{flag}", command::COMPILER_FLAG_PREFIX),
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

/// Adds answers as files named `name`. If there are several, each name gets the answer's number as a suffix.
pub(crate) fn answers(
    answers: Vec<Result<Answer>>,
    name: &str,
    languages: &Languages,
    mut plan: ImportPlan,
) -> Result<ImportPlan> {
    let several = answers.len() > 1;
    for (number, answer) in (1..).zip(answers) {
        let numbered = format!("{name}-{number}");
        let name = if several { &numbered } else { name };
        match answer {
            Ok(answer) => _ = add_answer(&answer, name, languages, &mut plan)?,
            Err(error) if several => plan.note(format!("{error:#}; it is left out")),
            Err(error) => return Err(error),
        }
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
    mut plan: ImportPlan,
) -> Result<ImportPlan> {
    let answer = Answer {
        link: Some((link.site, link.language.clone())),
        language: link.language,
        header: link.header,
        code: link.code,
        footer: link.footer,
        flags: link.flags,
        compiler_flags: link.compiler_flags,
        notes: Vec::from_iter(link.note.map(str::to_owned)),
        ..Answer::default()
    };
    // The same program always gets the same name, so a second import of it is noticed.
    let by_content = format!("link-{}", &blake3::hash(&answer.code).to_hex()[..6]);
    let file = add_answer(&answer, name.unwrap_or(&by_content), languages, &mut plan)?;
    let arguments: String = link.arguments.into_iter().map(|it| it + "\n").collect();
    for (suffix, what, content) in [
        ("in", "input", link.input),
        ("args.txt", "arguments, one a line", arguments.into()),
    ] {
        if !content.is_empty() {
            let saved = append_extension(&file, suffix);
            plan.summarize(&saved, format!("the link's {what}"));
            plan.add_bytes(saved, content)?;
        }
    }
    Ok(plan)
}

fn add_answer(
    answer: &Answer,
    name: &str,
    languages: &Languages,
    plan: &mut ImportPlan,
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
    plan.summarize(&file, format!("{written}{}", claim.unwrap_or_default()));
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
    let settings = settings_toml(&file, settings, language.as_deref(), languages)?;
    plan.add_program(file.clone(), answer.code.clone(), settings)?;
    Ok(file)
}

/// Makes an extension for an unknown language. It must not be that of a known language or of another kind of file.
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

/// Returns the contents of the settings file for the program `file`, which are empty if it needs no settings.
pub(crate) fn settings_toml(
    file: &Path,
    settings: Settings,
    language: Option<&Language>,
    languages: &Languages,
) -> Result<String> {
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
    Ok(toml::to_string(&Saved {
        lang: lang.filter(|name| by_extension.is_none_or(|usual| usual.name != *name)),
        running: settings_in_post(&settings),
        header: settings.header,
        footer: settings.footer,
        expect: settings.expect,
        also_expect: settings.also_expect,
    })?)
}

/// Joins words for the `flags` setting. A word is quoted only if shell splitting would otherwise change it.
pub fn shell_words(words: &[String]) -> String {
    let quoted = |word: &String| match shlex::split(word) {
        Some(split) if split == [word.as_str()] => word.clone(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
