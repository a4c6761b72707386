//! Checks a contest's tasks and languages before it opens, so that no player finds a fault first.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::config::ContestConfig;
use crate::Workspace;
use golf_engine::{Job, Judge, Options};
use golf_model::submission::Form;
use golf_model::task::{Comparison, InputKind, Task};
use golf_runner::language::{Language, convention};
use golf_runner::version;

/// Replaces the names in `config` with the course's own spellings, and returns warnings. The error lists every fault.
pub(super) fn check(
    file: &Path,
    config: &mut ContestConfig,
    workspace: &Workspace,
    seed: u64,
) -> Result<Vec<String>> {
    let judge = judge_with_seed(workspace, seed);
    let (mut faults, mut warnings) = (Vec::new(), Vec::new());
    let are_named = !config.languages.is_empty();
    if !are_named {
        config.languages = workspace
            .languages
            .all()
            .iter()
            .map(|it| it.name.clone())
            .collect();
    }
    let checked = judge
        .host
        .pool
        .map(&config.languages, |name| check_language(&judge, name));
    let mut languages: Vec<(String, Arc<Language>)> = Vec::new();
    for (name, result) in config.languages.iter().zip(checked) {
        match result {
            Ok(language)
                if languages
                    .iter()
                    .any(|(_, known)| known.name == language.name) =>
            {
                faults.push(format!("language {name}: it is listed twice"));
            }
            Ok(language) => languages.push((name.trim().to_owned(), language)),
            Err(error) if are_named => faults.push(format!("language {name}: {error:#}")),
            Err(_) => {}
        }
    }

    let mut tasks = Vec::new();
    for name in &config.tasks {
        let mut check = || {
            let task = workspace.course.task(name)?;
            ensure!(!tasks.contains(&task.name), "it is listed twice");
            tasks.push(task.name.clone());
            let notes = check_task(&judge, &task)?;
            warnings.extend(notes.iter().map(|note| format!("task {name} {note}")));
            let form = config.form.unwrap_or(convention::default_form(Some(&task)));
            ensure!(
                form != Form::Variables,
                "the `variables` form has uncounted text; set `form` to another"
            );
            let needs_harness =
                form == Form::Function && (config.form.is_some() || !task.spec.free);
            for (name, _) in
                languages.extract_if(.., |(_, it)| needs_harness && it.spec.function.is_none())
            {
                ensure!(
                    !are_named,
                    "it takes a function, and golf cannot call one in {name}"
                );
            }
            Ok(())
        };
        faults.extend(check().err().map(|error| format!("task {name}: {error:#}")));
    }
    faults.extend(
        (languages.is_empty() && faults.is_empty()).then(|| "no language is installed".into()),
    );
    ensure!(
        faults.is_empty(),
        "{} is not ready:\n  {}",
        file.display(),
        faults.join("\n  ")
    );
    config.tasks = tasks;
    config.languages = languages.into_iter().map(|(name, _)| name).collect();
    warnings.extend(workspace.course.warnings());
    Ok(warnings)
}

/// A judge that generates the contest's own cases.
pub(super) fn judge_with_seed(workspace: &Workspace, seed: u64) -> Judge {
    let options = Options {
        seed,
        ..Options::default()
    };
    workspace.engine.start(&Job {
        options,
        ..Job::default()
    })
}

fn check_language(judge: &Judge, name: &str) -> Result<Arc<Language>> {
    let language = judge.languages.named(name.trim())?;
    let toolchain =
        version::usable_toolchain(&judge.host, &language)?.map_err(|missing| anyhow!(missing))?;
    let has_run = language.spec.version_command.is_none()
        || version::detect(&judge.host, &language, &toolchain)?.is_some();
    ensure!(
        has_run,
        "it is installed, but does not start in the sandbox; see `golf doctor {name}`"
    );
    Ok(language)
}

/// Reads and generates every case, which also checks the reference. Returns remarks on the task.
pub(super) fn check_task(judge: &Judge, task: &Arc<Task>) -> Result<Vec<&'static str>> {
    let suite = judge.suite(task, None)?;
    let mut secret = 0;
    for index in 0..suite.published() {
        secret += u64::from(
            suite
                .case(index)
                .context("a case cannot be read")?
                .is_secret,
        );
    }
    let has_one_answer =
        task.spec.input == InputKind::None || task.spec.comparison() == Comparison::Quine;
    let remarks = [
        (task.statement()?.is_none(), "has no statement.md"),
        (
            secret == suite.published(),
            "has no sample that players can see",
        ),
        (
            secret + suite.generated == 0 && !has_one_answer,
            "has only cases that players can see, so they can hard-code the answers; add some in cases/secret/",
        ),
    ];
    Ok(remarks
        .into_iter()
        .filter_map(|(applies, remark)| applies.then_some(remark))
        .collect())
}
