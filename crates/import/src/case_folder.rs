//! Imports a folder of `NAME.in` and `NAME.out` files, such as `oj download` creates.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use super::plan::{ImportPlan, pluralize};
use super::source_dir::{SourceDir, SourceFile};
use golf_model::cases::CASE_FOLDERS;
use golf_model::node::CASE_LIMIT;

pub(crate) fn plan(source_dir: &SourceDir, mut plan: ImportPlan) -> Result<ImportPlan> {
    let folder = CASE_FOLDERS
        .into_iter()
        .find(|folder| source_dir.has(folder));
    let files = source_dir.files(folder.unwrap_or_default())?;
    let names = add_cases(&files, &["out", "ans"], &mut plan)?;
    plan.add_task_settings(toml::Table::new())?;
    plan.summarize(&plan.folder("tasks"), pluralize(names.len(), "case"));
    Ok(plan)
}

/// Adds each `.in` file together with its answer, and returns the names of the cases. `answers` lists the extensions
/// that an answer may have, in order of preference.
pub(crate) fn add_cases(
    files: &BTreeMap<String, SourceFile>,
    answers: &[&str],
    plan: &mut ImportPlan,
) -> Result<Vec<String>> {
    let mut by_lower_case: HashMap<String, Vec<&SourceFile>> = HashMap::new();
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
