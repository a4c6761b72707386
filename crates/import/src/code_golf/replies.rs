//! Imports saved replies of the site's `POST /solution`. Each run in a reply becomes a case of its hole.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::files::{add_if_new, url_id};
use super::holes::Hole;
use super::site::settings;
use crate::plan::{ImportPlan, pluralize, versioned_toml};
use golf_model::task::InputKind;
use golf_model::{Course, suggest};

#[derive(Deserialize)]
struct Reply {
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    args: Option<Vec<String>>,
    answer: String,
    #[serde(default)]
    multiset_item_delimiter: String,
    #[serde(default)]
    output_delimiter: String,
}

/// Recognises a reply by its keys and without parsing it, so that a damaged reply is reported as one.
pub(crate) fn is_reply(text: &str) -> bool {
    text.trim_start().starts_with('{') && regex!(r#"[{,]\s*"runs"\s*:"#).is_match(text)
}

/// Finds the hole that a reply's file is named after. The name may end in a number, as a second download's does.
fn hole_named(name: &str, course: &Course) -> Result<String> {
    let Some(site) = &course.site else {
        // Without the list of holes, a number after a dash may belong to the name, as in `rule-110`.
        return url_id(&regex!(r"(?: ?\([0-9]+\)|[._][0-9]+)$").replace(name, ""));
    };
    let holes = || site.left_out.iter().chain(course.own_tasks());
    for name in [name, &regex!(r"[-._ (]+[0-9]+\)?$").replace(name, "")] {
        let id = url_id(&name.replace('_', "-"))?;
        if let Some(hole) = holes().find(|hole| **hole == id).or(site.aliases.get(&id)) {
            return Ok(hole.clone());
        }
    }
    let hint = suggest::did_you_mean(name, holes().map(String::as_str));
    anyhow::bail!(
        "a reply does not name its hole, and `{name}` is none{hint}; rename the file, or pass --task HOLE"
    )
}

/// Adds the runs of one reply to the plan. `name` is that of its hole or its file.
pub(crate) fn add(text: &str, name: &str, course: &Course, plan: &mut ImportPlan) -> Result<()> {
    let Reply { mut runs } =
        serde_json::from_str(text).context("it is not a reply of code.golf")?;
    runs.retain(|run| !run.answer.trim().is_empty());
    ensure!(!runs.is_empty(), "it holds no run with an answer");
    let id = hole_named(name, course)?;
    let folder = Path::new("tasks").join(&id);
    if course.own_tasks().contains(&id) {
        let spec = &course.task(&id)?.spec;
        let is_from_replies =
            spec.site.is_some() && spec.reference.is_none() && spec.input == InputKind::Json;
        ensure!(
            is_from_replies,
            "{} has cases from elsewhere, which a reply cannot add to",
            folder.display()
        );
    } else if !plan.contains(&folder.join("task.toml")) {
        let given = |text: &String| Some(text.clone()).filter(|it| !it.is_empty());
        let mut hole = Hole::default();
        (hole.id, hole.name) = (id.clone(), id.clone());
        hole.case_fold = course
            .site
            .iter()
            .any(|site| site.ignore_case.contains(&id));
        hole.multiset_item_delimiter = given(&runs[0].multiset_item_delimiter);
        hole.output_delimiter = given(&runs[0].output_delimiter);
        let mut keys = settings(&hole);
        keys.extend(toml::toml! { input = "json" caveat = "on saved runs; the site makes new ones each time" });
        plan.add_bytes(folder.join("task.toml"), versioned_toml(keys))?;
        plan.add_bytes(folder.join("statement.md"), hole.statement())?;
        if course.site.is_none() {
            plan.note(format!("letter case counts in {id}; import the site's source first to get each hole's own rule"));
        }
    }
    let mut added = 0;
    for run in &runs {
        let input = serde_json::to_string_pretty(run.args.as_deref().unwrap_or_default())? + "\n";
        // A case is named by its arguments, so that a run is stored once however often it is imported.
        let file = folder.join(format!(
            "cases/{:.12}.in",
            blake3::hash(input.as_bytes()).to_hex()
        ));
        if !plan.contains(&file) && add_if_new(plan, course, file.clone(), input)? {
            plan.add_bytes(file.with_extension("out"), run.answer.clone() + "\n")?;
            added += 1;
        }
    }
    plan.summarize(&folder, pluralize(added, "new case"));
    Ok(())
}
