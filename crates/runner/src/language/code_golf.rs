//! Languages as code.golf runs them.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::{Language, Languages};
use golf_model::submission::Submission;

/// Those of golf's languages that players also give to another of the site's.
pub const SHARED_EXTENSIONS: [&str; 8] = ["pl", "lua", "r", "m", "b", "lisp", "rkt", "gs"];

static CUSTOMS: LazyLock<HashMap<String, OnSite>> = LazyLock::new(|| {
    toml::from_str(include_str!("code_golf.toml")).expect("code_golf.toml is part of the binary")
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OnSite {
    id: Option<String>,
    runs_as: Option<String>,
    flags: Vec<String>,
    starter: Vec<String>,
    other_make: bool,
}

/// The language that the site means by an id such as `c-sharp`. An extension is no evidence: `d`, `k` and `v` are ids.
pub fn with_id(languages: &Languages, id: &str) -> Option<Arc<Language>> {
    let name = id.replace("-sharp", "#");
    let is_meant = |it: &Arc<Language>| it.name == name || it.answers_to(&name);
    languages.find(&name).filter(is_meant)
}

/// Prolog, for a `.pl` that starts a clause with `:-` and ends as one.
pub(crate) fn mistaken_for_perl(
    languages: &Languages,
    submission: &Submission,
) -> Option<Arc<Language>> {
    let source = String::from_utf8_lossy(submission.source.trim_ascii());
    let has_directive =
        source.starts_with(":-") || source.contains("\n:-") || source.contains(". :-");
    let is_prolog = submission.file.extension() == "pl" && has_directive && source.ends_with('.');
    languages.find("prolog").filter(|_| is_prolog)
}

/// What the site calls the language.
pub fn id_of(language: &Language) -> String {
    let id = CUSTOMS.get(&language.name).and_then(|it| it.id.clone());
    id.unwrap_or_else(|| language.name.replace("sharp", "-sharp"))
}

pub fn is_of_other_make(language: &Language) -> bool {
    CUSTOMS.get(&language.name).is_some_and(|it| it.other_make)
}

/// The language that runs a source which only its extension says is in `language`.
pub(crate) fn stand_in(languages: &Languages, language: &Language) -> Option<Arc<Language>> {
    languages.find(CUSTOMS.get(&language.name)?.runs_as.as_ref()?)
}

/// With the site's flags, which cost nothing and make no variant.
pub(crate) fn with_flags(language: &Language, is_quine: bool) -> Language {
    let flags = CUSTOMS.get(&language.name).map(|it| &it.flags[..]);
    let mut spec = language.spec.clone();
    for command in [&mut spec.build, &mut spec.run, &mut spec.warm]
        .into_iter()
        .flatten()
    {
        if let Some(at) = command.iter().position(|word| word == "{flags}") {
            command.splice(at..at, flags.unwrap_or_default().iter().cloned());
        }
    }
    let starter = CUSTOMS.get(&language.name).filter(|_| !is_quine);
    if let Some((run, site)) = spec.run.as_mut().zip(starter)
        && let Some(at) = run.iter().position(|word| word == "{file}")
    {
        run.splice(at..at, site.starter.iter().cloned());
    }
    language.with_spec(spec)
}
