//! Imports the site's source. Each hole whose answers are stored as data becomes a task.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::files::{add_if_new, url_id};
use super::holes::{self, Hole};
use super::lists::{self, HoleCode};
use crate::plan::{ImportPlan, pluralize, set_optional, versioned_toml};
use crate::source_dir::SourceDir;
use golf_model::list::LIST_FILE;
use golf_model::site::{SITE_FILE, SiteMetadata};
use golf_model::{Course, toml_file};

const HOLES: &str = "config/data/holes.toml";
const LANGUAGES: &str = "config/data/langs.toml";
/// How many shuffles of a list are run for one verdict. The site runs one, but rejudges from time to time.
const ROUNDS: i64 = 2;

/// The keys of `task.toml` that define a hole's cases, and the name and contents of a file that holds them.
struct HoleCases {
    keys: toml::Table,
    file: Option<(&'static str, String)>,
}

pub(crate) fn is_source(source_dir: &SourceDir) -> bool {
    source_dir.has(HOLES)
}

pub(crate) fn plan(source_dir: &SourceDir, course: &Course) -> Result<ImportPlan> {
    let text = source_dir
        .text(HOLES)?
        .context(format!("it has no {HOLES}"))?;
    let holes = holes::parse(HOLES, &text)?;
    let play = source_dir.text("hole/play.go")?.unwrap_or_default();
    let mut plan = ImportPlan::default();
    let mut facts = SiteMetadata::default();
    let mut partial = Vec::new();
    let mut new_tasks = 0;
    for hole in &holes {
        let other_names = hole.other_names().into_iter();
        facts
            .aliases
            .extend(other_names.map(|name| (name, hole.id.clone())));
        let Some(answers) = answers(source_dir, hole, &play).with_context(|| hole.name.clone())?
        else {
            facts.left_out.push(hole.id.clone());
            facts
                .ignore_case
                .extend(hole.case_fold.then(|| hole.id.clone()));
            continue;
        };
        partial.extend(answers.keys.get("caveat").map(|_| hole.id.as_str()));
        new_tasks += usize::from(add_task(&mut plan, course, hole, answers)?);
    }
    let tasks = holes.len() - facts.left_out.len();
    ensure!(
        tasks > 0,
        "no hole has its answers in config/hole-answers or hole/fixed-tests"
    );
    facts
        .aliases
        .retain(|name, _| holes.iter().all(|hole| hole.id != *name));
    facts.languages = versions(source_dir)?;
    let file = versioned_toml(toml::Table::try_from(&facts)?);
    let path = Path::new("tasks").join(SITE_FILE);
    match course.site {
        Some(_) => plan.replace(path, file),
        None => plan.add_bytes(path, file)?,
    }
    let summary = pluralize(new_tasks, "hole") + " of code.golf";
    plan.summarize(Path::new("tasks"), summary);
    if new_tasks < tasks {
        plan.note(format!(
            "here already: {}",
            pluralize(tasks - new_tasks, "hole")
        ));
    }
    if !partial.is_empty() {
        plan.note(format!(
            "the site adds cases of its own making to {}",
            partial.join(", ")
        ));
    }
    let count = pluralize(facts.left_out.len(), "hole");
    let what = format!(
        "{count} left out until you import a saved reply for each, as the site makes their cases with a program"
    );
    plan.note_list(&what, &facts.left_out);
    Ok(plan)
}

/// Reads a hole's cases. Returns `None` if the site computes them.
fn answers(source_dir: &SourceDir, hole: &Hole, play: &str) -> Result<Option<HoleCases>> {
    if hole.id == "quine" {
        let keys = toml::toml! { input = "none" compare = "quine" };
        return Ok(Some(HoleCases { keys, file: None }));
    }
    let fixed = format!("config/hole-answers/{}.txt", hole.id.replace('√', "root-"));
    if let Some(answer) = source_dir.text(&fixed)? {
        let keys = toml::toml! { input = "none" };
        let file = Some(("cases/answer.out", answer));
        return Ok(Some(HoleCases { keys, file }));
    }
    let own_file = source_dir.text(&format!("hole/{}.go", hole.id))?;
    let hole_code = HoleCode::of(hole, own_file.as_deref(), play);
    let path = format!(
        "hole/fixed-tests/{}.txt",
        hole_code.inverse_of(hole).unwrap_or(&hole.id)
    );
    let Some(list) = source_dir
        .text(&path)?
        .and_then(|text| hole_code.list(hole, lists::parse(&text)))
    else {
        return Ok(None);
    };
    let input = if list.fits_lines() {
        "arguments"
    } else {
        "json"
    };
    let cases = ROUNDS * if list.halves { 3 } else { 2 };
    let mut keys = toml::toml! { reference = "list" input = input cases = cases };
    set_optional(
        &mut keys,
        "ignore_case",
        hole_code.ignores_case().then_some(true),
    );
    let caveat = "the site adds cases of its own making";
    set_optional(
        &mut keys,
        "caveat",
        hole_code.adds_cases().then_some(caveat),
    );
    let file = Some((LIST_FILE, serde_json::to_string_pretty(&list)? + "\n"));
    Ok(Some(HoleCases { keys, file }))
}

/// The keys of `task.toml` that do not depend on where the hole's cases come from.
pub(super) fn settings(hole: &Hole) -> toml::Table {
    let title = hole.name.as_str();
    let mut keys = toml::toml! {
        title = title
        site = "code.golf"
        form = "args"
        compare = "trimmed"
        time_limit = 5
        output_limit = 0.125
    };
    set_optional(&mut keys, "ignore_case", hole.case_fold.then_some(true));
    if let Some(items) = hole.multiset_item_delimiter.as_deref() {
        let mut any_order = toml::toml! { items = items };
        set_optional(&mut any_order, "within", hole.output_delimiter.clone());
        keys.insert("any_order".into(), any_order.into());
    }
    keys
}

/// Adds a hole's task, and returns whether any of its files is new.
fn add_task(
    plan: &mut ImportPlan,
    course: &Course,
    hole: &Hole,
    answers: HoleCases,
) -> Result<bool> {
    let mut keys = settings(hole);
    keys.extend(answers.keys);
    let files = [
        ("task.toml", versioned_toml(keys)),
        ("statement.md", hole.statement()),
    ];
    let mut is_new = false;
    for (name, text) in files.into_iter().chain(answers.file) {
        let path = Path::new("tasks").join(&hole.id).join(name);
        is_new |= add_if_new(plan, course, path, text)?;
    }
    Ok(is_new)
}

fn versions(source_dir: &SourceDir) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Language {
        #[serde(default)]
        version: String,
    }
    let text = source_dir.text(LANGUAGES)?.unwrap_or_default();
    let languages = toml_file::parse::<BTreeMap<String, Language>>(LANGUAGES, &text)?;
    (languages.into_iter())
        .map(|(title, language)| Ok((url_id(&title)?, language.version)))
        .collect()
}
