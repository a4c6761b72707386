//! Kattis problem packages, in the legacy format and that of 2025-09.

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
use super::plan::{Plan, counted, task_file};
use super::tree::Tree;
use golf_model::toml_file::Amount;
use golf_runner::language::Languages;
use package::Package;

/// The limits that the format calls typical, in MiB and in seconds.
const USUAL_MEMORY: f64 = 2048.0;
const USUAL_OUTPUT: f64 = 8.0;
const USUAL_VALIDATION: f64 = 60.0;

/// Parts of a package that have no counterpart in a course, and no bearing on a verdict.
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

pub(crate) fn is_package(tree: &Tree) -> bool {
    tree.has("problem.yaml")
        || (tree.has("data") && (tree.has("submissions") || tree.has("problem_statement")))
}

pub(crate) fn plan(tree: &Tree, languages: &Languages, mut plan: Plan) -> Result<Plan> {
    let package = Package::open(tree)?;
    refuse_other_inputs(&package)?;
    let cases = case_folder::add_cases(&package.data, &["ans"], &mut plan)
        .context("data/sample and data/secret")?;
    let scoring = groups::keys(&package, &cases, &mut plan)?;
    let groups = scoring.get("groups").and_then(toml::Value::as_array);
    let scored = groups.map(|groups| format!(", {}", counted(groups.len(), "scored group")));
    let scored = scored.unwrap_or_default();
    plan.summary.push(format!(
        "{}: {}{scored}",
        plan.folder("tasks").display(),
        counted(cases.len(), "case")
    ));
    let has_checker = checker::add(&package, languages, &mut plan)?;

    let mut keys = Table::new();
    keys.extend(
        statement::add(&package, &mut plan)?.map(|title| ("title".to_owned(), title.into())),
    );
    keys.insert("contest".into(), true.into());
    keys.extend(limits(&package, has_checker, &mut plan)?);
    keys.extend(comparison::keys(&package, &cases, has_checker)?);
    keys.extend(scoring);
    plan.add_bytes(plan.folder("tasks").join("task.toml"), task_file(keys))?;
    submissions::add(&package, languages, &mut plan)?;

    let left_out: Vec<String> = LEFT_OUT
        .iter()
        .filter(|part| tree.has(part))
        .map(|part| format!("{part}/"))
        .collect();
    if !left_out.is_empty() {
        plan.note(format!("not carried over: {}", left_out.join(", ")));
    }
    if tree.has("static_validator") {
        plan.note("static_validator/ is not carried over: a submission that it would reject can be accepted here");
    }
    Ok(plan)
}

/// Without its arguments or files a case would be another case, and right programs would fail it.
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

fn limits(package: &Package, has_checker: bool, plan: &mut Plan) -> Result<Table> {
    let limits = package.problem.get("limits");
    let time = match limits.get("time_limit").number()? {
        None => time_limit_beside(package.tree)?,
        given => given,
    };
    if time.is_none() {
        plan.note("the package states no time limit, so the course's applies; set `time_limit` in task.toml");
    }
    let validation = limits
        .get("validation_time")
        .number()?
        .or(Some(USUAL_VALIDATION));
    let mut keys = Table::new();
    for (key, amount) in [
        ("time_limit", time),
        (
            "memory_limit",
            limits.get("memory").number()?.or(Some(USUAL_MEMORY)),
        ),
        (
            "output_limit",
            limits.get("output").number()?.or(Some(USUAL_OUTPUT)),
        ),
        ("reference_time_limit", validation.filter(|_| has_checker)),
    ] {
        let Some(amount) = amount else { continue };
        Amount::try_from(amount)
            .map_err(|rule| anyhow::anyhow!("the {key} is {amount}, but {rule}"))?;
        keys.insert(
            key.into(),
            if amount.fract() == 0.0 {
                (amount as i64).into()
            } else {
                amount.into()
            },
        );
    }
    Ok(keys)
}

/// A legacy package has no key for the time limit; DOMjudge keeps it in one of two files.
fn time_limit_beside(tree: &Tree) -> Result<Option<f64>> {
    let mut written = tree
        .file(".timelimit")?
        .map(|file| file.text())
        .transpose()?;
    if let (None, Some(file)) = (&written, tree.file("domjudge-problem.ini")?) {
        let text = file.text()?;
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
