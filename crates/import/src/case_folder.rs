//! Folders of `NAME.in` and `NAME.out`, as `oj download` leaves them.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use super::plan::{Plan, counted, task_file};
use super::tree::{File, Tree};
use golf_model::cases::CASE_FOLDERS;
use golf_model::node::CASE_LIMIT;

pub(crate) fn plan(tree: &Tree, mut plan: Plan) -> Result<Plan> {
    let folder = CASE_FOLDERS.into_iter().find(|folder| tree.has(folder));
    let files = tree.files(folder.unwrap_or_default())?;
    let names = add_cases(&files, &["out", "ans"], &mut plan)?;
    plan.add_bytes(
        plan.folder("tasks").join("task.toml"),
        task_file(toml::Table::new()),
    )?;
    plan.summary.push(format!(
        "{}: {}",
        plan.folder("tasks").display(),
        counted(names.len(), "case")
    ));
    Ok(plan)
}

/// Adds each input with the first of its `answers` extensions that exists, and returns their names.
pub(crate) fn add_cases(
    files: &BTreeMap<String, File>,
    answers: &[&str],
    plan: &mut Plan,
) -> Result<Vec<String>> {
    let mut by_lower_case: HashMap<String, Vec<&File>> = HashMap::new();
    for (path, file) in files {
        by_lower_case
            .entry(path.to_lowercase())
            .or_default()
            .push(file);
    }
    let find = |path: String| match by_lower_case.get(&path.to_lowercase())?[..] {
        [only] => Some(only),
        _ => files.get(&path),
    };
    let cases = plan.folder("tasks").join("cases");
    let mut names = Vec::new();
    for (path, file) in files {
        let (name, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let extension = extension.to_lowercase();
        if answers.contains(&extension.as_str()) && find(format!("{name}.in")).is_none() {
            plan.note(format!("{} is left out: it has no input", file.path));
        } else if extension == "in" {
            let Some(answer) = answers
                .iter()
                .find_map(|answer| find(format!("{name}.{answer}")))
            else {
                plan.note(format!(
                    "{} is left out: it has no answer (.{})",
                    file.path, answers[0]
                ));
                continue;
            };
            plan.add(cases.join(format!("{name}.in")), file.copy(CASE_LIMIT)?)?;
            plan.add(cases.join(format!("{name}.out")), answer.copy(CASE_LIMIT)?)?;
            names.push(name.to_owned());
        }
    }
    let reasons: String = plan
        .notes
        .iter()
        .take(3)
        .map(|note| format!("; {note}"))
        .collect();
    ensure!(
        !names.is_empty(),
        "no case found: one is NAME.in with NAME.{}{reasons}",
        answers[0]
    );
    Ok(names)
}
