//! Imports a player's `code-golf-export.json` as `golfed/HOLE/LANGUAGE.EXT`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::files::{add_if_new, url_id};
use crate::plan::{ImportPlan, append_extension, pluralize};
use golf_model::Course;
use golf_runner::language::{Languages, code_golf};

#[derive(Deserialize)]
struct Export {
    solutions: Vec<Solution>,
}

#[derive(Deserialize)]
struct Solution {
    hole: String,
    lang: String,
    scoring: String,
    #[serde(default)]
    failing: bool,
    code: String,
}

/// Recognises an export by its keys and without parsing it, so that a damaged export is reported as one.
pub(crate) fn is_export(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && text.contains("\"solutions\"")
        && (text.contains("\"scoring\"") || text.contains("\"cheevos\""))
}

pub(crate) fn plan(text: &str, course: &Course, languages: &Languages) -> Result<ImportPlan> {
    let Export { mut solutions } =
        serde_json::from_str(text).context("it is not an export of code.golf")?;
    ensure!(!solutions.is_empty(), "it holds no solutions");
    // Solutions for bytes come first, so that one that is also the best for characters gets no suffix.
    solutions.sort_by_key(|it| it.scoring != "bytes");
    let (mut plan, mut seen, mut written) = (ImportPlan::default(), BTreeSet::new(), 0);
    let mut notes = BTreeMap::<&str, BTreeSet<String>>::new();
    for solution in &solutions {
        let (hole, lang) = (url_id(&solution.hole)?, url_id(&solution.lang)?);
        let mut note = |what, name: &str| {
            notes.entry(what).or_default().insert(name.to_owned());
        };
        if !seen.insert((hole.clone(), lang.clone(), &solution.code)) {
            continue;
        }
        let stem = match solution.scoring.as_str() {
            "bytes" => lang.clone(),
            other => format!("{lang}-{}", url_id(other)?),
        };
        let language = code_golf::with_id(languages, &lang);
        let name = language
            .as_ref()
            .map_or_else(|| format!("{stem}.{lang}"), |it| it.file_name(&stem));
        let file = Path::new("golfed").join(&hole).join(&name);
        let is_new = add_if_new(&mut plan, course, file.clone(), solution.code.as_str())?;
        written += usize::from(is_new);
        match language {
            None => note(
                "golf cannot run these languages until golf.toml adds them",
                &lang,
            ),
            Some(language) => {
                let by_extension = language
                    .extensions()
                    .first()
                    .and_then(|it| languages.by_extension(it));
                if by_extension.is_none_or(|it| it.name != language.name) {
                    let settings = format!("lang = {:?}\n", language.name);
                    add_if_new(&mut plan, course, append_extension(&file, "toml"), settings)?;
                }
            }
        }
        if solution.failing {
            note("the site marks these as failing", &format!("{hole}/{name}"));
        }
        if course.site.is_some() && !course.own_tasks().contains(&hole) {
            note("these holes have no task to judge them by", &hole);
        }
    }
    plan.summarize(Path::new("golfed"), pluralize(written, "solution"));
    for (count, what) in [
        (
            solutions.len() - seen.len(),
            "the same for characters as for bytes, and so one file",
        ),
        (seen.len() - written, "here already"),
    ] {
        plan.notes
            .extend((count > 0).then(|| format!("{what}: {}", pluralize(count, "solution"))));
    }
    for (what, names) in notes {
        plan.note_list(what, names);
    }
    if course.site.is_none() {
        plan.note("to judge them, import the site's source too: github.com/code-golf/code-golf");
    }
    Ok(plan)
}
