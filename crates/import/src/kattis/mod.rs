//! Imports Kattis problem packages, in the legacy format and that of 2025-09.
//!
//! `package` reads the settings. `comparison` and `groups` translate them into keys of `task.toml`, and `statement`,
//! `checker` and `submissions` add the other files.

mod checker;
mod comparison;
mod expectation;
mod groups;
mod package;
mod statement;
mod submissions;
mod yaml;

use anyhow::{Context, Result, bail, ensure};
use toml::Table;

use super::case_folder;
use super::plan::{ImportPlan, pluralize, set_optional};
use super::source_dir::SourceDir;
use golf_model::toml_file::LimitValue;
use golf_runner::language::Languages;
use package::Package;

/// The format's typical limits, which are the defaults: memory and output in MiB, validation in seconds.
const DEFAULT_MEMORY: f64 = 2048.0;
const DEFAULT_OUTPUT: f64 = 8.0;
const DEFAULT_VALIDATION: f64 = 60.0;

/// Folders of a package that have no counterpart in a course and do not affect a verdict.
const LEFT_OUT: [&str; 9] = [
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "generators",
    "graders",
    "attachments",
    "solution",
    "input_visualizer",
    "output_visualizer",
];

pub(crate) fn is_package(source_dir: &SourceDir) -> bool {
    source_dir.has("problem.yaml")
        || (source_dir.has("data")
            && (source_dir.has("submissions") || source_dir.has("problem_statement")))
}

pub(crate) fn plan(
    source_dir: &SourceDir,
    languages: &Languages,
    mut plan: ImportPlan,
) -> Result<ImportPlan> {
    let package = Package::open(source_dir)?;
    refuse_other_inputs(&package)?;
    let cases = case_folder::add_cases(&package.data, &["ans"], &mut plan)
        .context("data/sample and data/secret")?;
    let scoring = groups::keys(&package, &cases, &mut plan)?;
    let groups = scoring.get("groups").and_then(toml::Value::as_array);
    let scored = groups.map(|groups| format!(", {}", pluralize(groups.len(), "scored group")));
    let scored = scored.unwrap_or_default();
    plan.summarize(
        &plan.folder("tasks"),
        pluralize(cases.len(), "case") + &scored,
    );
    let has_checker = checker::add(&package, languages, &mut plan)?;

    let mut keys = Table::new();
    set_optional(&mut keys, "title", statement::add(&package, &mut plan)?);
    keys.insert("contest".into(), true.into());
    keys.extend(limits(&package, has_checker, &mut plan)?);
    keys.extend(comparison::keys(&package, &cases, has_checker)?);
    keys.extend(scoring);
    plan.add_task_settings(keys)?;
    submissions::add(&package, languages, &mut plan)?;

    let left_out = LEFT_OUT.iter().filter(|part| source_dir.has(part));
    plan.note_list("not carried over", left_out.map(|part| format!("{part}/")));
    if source_dir.has("static_validator") {
        plan.note("static_validator/ is not carried over: a submission that it would reject can be accepted here");
    }
    Ok(plan)
}

/// Refuses cases that have arguments or extra files. Correct programs would fail those cases without them.
fn refuse_other_inputs(package: &Package) -> Result<()> {
    for (path, file) in &package.data {
        ensure!(
            !path.contains(".files/"),
            "{}: a case that reads files cannot be carried over",
            file.path
        );
        let arguments = path
            .strip_suffix(".in")
            .and_then(|case| package.setting(case, "args"));
        if let Some(arguments) = arguments.filter(|arguments| !arguments.texts().is_empty()) {
            bail!(
                "{}: a case with both arguments and standard input cannot be carried over",
                arguments.place()
            );
        }
    }
    Ok(())
}

fn limits(package: &Package, has_checker: bool, plan: &mut ImportPlan) -> Result<Table> {
    let limits = package.problem.get("limits");
    let time = match limits.get("time_limit").number()? {
        None => domjudge_time_limit(package.source_dir)?,
        given => given,
    };
    if time.is_none() {
        plan.note("the package states no time limit, so the course's applies; set `time_limit` in task.toml");
    }
    let limit_or = |key, default| anyhow::Ok(limits.get(key).number()?.or(Some(default)));
    let validation = limit_or("validation_time", DEFAULT_VALIDATION)?;
    let mut keys = Table::new();
    for (key, amount) in [
        ("time_limit", time),
        ("memory_limit", limit_or("memory", DEFAULT_MEMORY)?),
        ("output_limit", limit_or("output", DEFAULT_OUTPUT)?),
        ("reference_time_limit", validation.filter(|_| has_checker)),
    ] {
        let Some(amount) = amount else { continue };
        LimitValue::try_from(amount)
            .map_err(|rule| anyhow::anyhow!("the {key} is {amount}, but {rule}"))?;
        let value = match amount.fract() == 0.0 {
            true => (amount as i64).into(),
            false => amount.into(),
        };
        keys.insert(key.into(), value);
    }
    Ok(keys)
}

/// A legacy package has no key for the time limit; DOMjudge keeps it in one of two files.
fn domjudge_time_limit(source_dir: &SourceDir) -> Result<Option<f64>> {
    let mut written = source_dir.text(".timelimit")?;
    if written.is_none()
        && let Some(text) = source_dir.text("domjudge-problem.ini")?
    {
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        written = pairs
            .find(|(key, _)| key.trim() == "timelimit")
            .map(|(_, value)| value.replace(['"', '\''], ""));
    }
    let seconds = |text: String| {
        text.trim()
            .parse()
            .with_context(|| format!("the time limit {:?} is not a number", text.trim()))
    };
    written.map(seconds).transpose()
}
