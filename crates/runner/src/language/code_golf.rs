//! Adapts languages to the way that code.golf runs them. The differences are listed in `code_golf.toml`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::{Language, Languages};
use golf_model::submission::Submission;

/// Extensions of built-in languages that players also use for other languages on the site.
pub const SHARED_EXTENSIONS: [&str; 8] = ["pl", "lua", "r", "m", "b", "lisp", "rkt", "gs"];

static SITE_SETTINGS: LazyLock<HashMap<String, SiteSettings>> = LazyLock::new(|| {
    toml::from_str(include_str!("code_golf.toml")).expect("code_golf.toml is part of the binary")
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SiteSettings {
    id: Option<String>,
    runs_as: Option<String>,
    flags: Vec<String>,
    launcher: Vec<String>,
    arguments: Vec<String>,
    alone: bool,
    other_implementation: bool,
}

/// Finds the language for a site id such as `c-sharp`. Extensions are not matched, because ids such as `d` and `k` look
/// like extensions of other languages.
pub fn with_id(languages: &Languages, id: &str) -> Option<Arc<Language>> {
    // Some ids, such as `v`, mean another language here. A substitute such as TCC is not what its id means.
    let mut renamed = SITE_SETTINGS
        .iter()
        .filter(|(_, it)| it.id.as_deref() == Some(id));
    let is_substitute = |name: &str| {
        SITE_SETTINGS
            .values()
            .any(|it| it.runs_as.as_deref() == Some(name))
    };
    let name = match renamed.find(|(name, _)| !is_substitute(name)) {
        Some((name, _)) => name.clone(),
        None => id.replace("-sharp", "#"),
    };
    let is_meant = |it: &Arc<Language>| it.name == name || it.has_title_or_alias(&name);
    languages.find(&name).filter(is_meant)
}

/// Returns Prolog for a `.pl` file that has a `:-` directive and ends with a full stop. Otherwise `.pl` means Perl.
pub(crate) fn detect_prolog(
    languages: &Languages,
    submission: &Submission,
) -> Option<Arc<Language>> {
    let source = String::from_utf8_lossy(submission.source.trim_ascii());
    let has_directive =
        source.starts_with(":-") || source.contains("\n:-") || source.contains(". :-");
    let is_prolog = submission.file.extension() == "pl" && has_directive && source.ends_with('.');
    languages.find("prolog").filter(|_| is_prolog)
}

/// The site's id for the language.
pub fn id_of(language: &Language) -> String {
    let id = SITE_SETTINGS
        .get(&language.name)
        .and_then(|it| it.id.clone());
    id.unwrap_or_else(|| language.name.replace("sharp", "-sharp"))
}

/// Whether the site uses another implementation, so that version numbers cannot be compared.
pub fn has_other_implementation(language: &Language) -> bool {
    SITE_SETTINGS
        .get(&language.name)
        .is_some_and(|it| it.other_implementation)
}

/// The language that the site uses instead of `language`, such as TCC for C.
pub(crate) fn substitute_language(
    languages: &Languages,
    language: &Language,
) -> Option<Arc<Language>> {
    languages.find(SITE_SETTINGS.get(&language.name)?.runs_as.as_ref()?)
}

/// Returns the language as the site runs and counts it. The site's flags become a part of the commands, so that they are
/// neither counted nor reported as the submission's.
pub(crate) fn on_site(language: &Language, is_quine: bool) -> Language {
    let mut spec = language.spec.clone();
    let usual = SiteSettings::default();
    let site = SITE_SETTINGS.get(&language.name).unwrap_or(&usual);
    let insert = |command: &mut Option<Vec<String>>, before: &str, words: &[String]| {
        if let Some(command) = command
            && let Some(at) = command.iter().position(|word| word == before)
        {
            command.splice(at..at, words.iter().cloned());
        }
    };
    for command in [&mut spec.build, &mut spec.run, &mut spec.warm] {
        insert(command, "{flags}", &site.flags);
    }
    if !is_quine {
        insert(&mut spec.run, "{file}", &site.launcher);
    }
    insert(&mut spec.run, "{args}", &site.arguments);
    // The site counts UTF-8 in every language.
    (spec.code_page, spec.alphabet) = (None, None);
    Language {
        code_page: None,
        runs_alone: site.alone,
        ..language.with_spec(spec)
    }
}
