//! The site's source to a task for each hole whose answers are data.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::holes::{self, Hole};
use super::lists::{self, Recipe};
use super::place::{add_new, id_of};
use crate::plan::{Plan, counted, task_file};
use crate::tree::Tree;
use golf_model::list::LIST_FILE;
use golf_model::site::{SITE_FILE, SiteFacts};
use golf_model::{Course, toml_file};

const HOLES: &str = "config/data/holes.toml";
const LANGUAGES: &str = "config/data/langs.toml";
/// Shuffles of a list for each verdict. The site makes one for each submission, and judges it again from time to time.
const ROUNDS: i64 = 2;

/// A hole's task but for its statement: its keys, and a file with its contents.
struct Answers {
    keys: toml::Table,
    file: Option<(&'static str, String)>,
}

pub(crate) fn is_source(tree: &Tree) -> bool {
    tree.has(HOLES)
}

pub(crate) fn plan(tree: &Tree, course: &Course) -> Result<Plan> {
    let holes = holes::parse(
        HOLES,
        &read(tree, HOLES)?.context(format!("it has no {HOLES}"))?,
    )?;
    let play = read(tree, "hole/play.go")?.unwrap_or_default();
    let (mut plan, mut facts, mut partial) = (Plan::default(), SiteFacts::default(), Vec::new());
    let mut new_tasks = 0;
    for hole in &holes {
        let other_names = hole.other_names().into_iter();
        facts
            .aliases
            .extend(other_names.map(|name| (name, hole.id.clone())));
        let Some(answers) = answers(tree, hole, &play).with_context(|| hole.name.clone())? else {
            facts.left_out.push(hole.id.clone());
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
    facts.languages = versions(tree)?;
    let file = task_file(toml::Table::try_from(&facts)?);
    add_new(&mut plan, course, Path::new("tasks").join(SITE_FILE), file)?;
    plan.summary.push(format!(
        "tasks: {} of code.golf",
        counted(new_tasks, "hole")
    ));
    if new_tasks < tasks {
        plan.note(format!(
            "here already: {}",
            counted(tasks - new_tasks, "hole")
        ));
    }
    if !partial.is_empty() {
        plan.note(format!(
            "the site adds cases of its own making to {}",
            partial.join(", ")
        ));
    }
    if !facts.left_out.is_empty() {
        let (count, names) = (
            counted(facts.left_out.len(), "hole"),
            facts.left_out.join(", "),
        );
        plan.note(format!(
            "{count} left out, as the site makes their cases with a program: {names}"
        ));
    }
    Ok(plan)
}

fn read(tree: &Tree, path: &str) -> Result<Option<String>> {
    tree.file(path)?.map(|file| file.text()).transpose()
}

/// `None` if the site computes them.
fn answers(tree: &Tree, hole: &Hole, play: &str) -> Result<Option<Answers>> {
    if hole.id == "quine" {
        let keys = toml::toml! { input = "none" compare = "quine" };
        return Ok(Some(Answers { keys, file: None }));
    }
    let fixed = format!("config/hole-answers/{}.txt", hole.id.replace('√', "root-"));
    if let Some(answer) = read(tree, &fixed)? {
        let (keys, file) = (
            toml::toml! { input = "none" },
            Some(("cases/answer.out", answer)),
        );
        return Ok(Some(Answers { keys, file }));
    }
    let own_file = read(tree, &format!("hole/{}.go", hole.id))?;
    let recipe = Recipe::of(hole, own_file.as_deref(), play);
    let path = format!(
        "hole/fixed-tests/{}.txt",
        recipe.inverse_of(hole).unwrap_or(&hole.id)
    );
    let Some(list) = read(tree, &path)?.and_then(|text| recipe.list(hole, lists::parse(&text)))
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
    if recipe.ignores_case() {
        keys.insert("ignore_case".into(), true.into());
    }
    if recipe.adds_cases() {
        keys.insert(
            "caveat".into(),
            "the site adds cases of its own making".into(),
        );
    }
    let file = Some((LIST_FILE, serde_json::to_string_pretty(&list)? + "\n"));
    Ok(Some(Answers { keys, file }))
}

/// Says whether any of it is new.
fn add_task(plan: &mut Plan, course: &Course, hole: &Hole, answers: Answers) -> Result<bool> {
    let title = hole.name.as_str();
    let mut keys = toml::toml! {
        title = title
        site = "code.golf"
        form = "args"
        compare = "trimmed"
        time_limit = 5
        output_limit = 0.125
    };
    keys.extend(
        hole.case_fold
            .then(|| ("ignore_case".to_owned(), true.into())),
    );
    if let Some(items) = hole.multiset_item_delimiter.as_deref() {
        let mut any_order = toml::toml! { items = items };
        any_order.extend(
            hole.output_delimiter
                .clone()
                .map(|it| ("within".to_owned(), it.into())),
        );
        keys.insert("any_order".into(), any_order.into());
    }
    keys.extend(answers.keys);
    let files = [
        ("task.toml", task_file(keys)),
        ("statement.md", hole.statement()),
    ];
    let mut is_new = false;
    for (name, text) in files.into_iter().chain(answers.file) {
        is_new |= add_new(
            plan,
            course,
            Path::new("tasks").join(&hole.id).join(name),
            text,
        )?;
    }
    Ok(is_new)
}

fn versions(tree: &Tree) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Language {
        #[serde(default)]
        version: String,
    }
    let text = read(tree, LANGUAGES)?.unwrap_or_default();
    let languages = toml_file::parse::<BTreeMap<String, Language>>(LANGUAGES, &text)?;
    (languages.into_iter())
        .map(|(title, language)| Ok((id_of(&title)?, language.version)))
        .collect()
}
