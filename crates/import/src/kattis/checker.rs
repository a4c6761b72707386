//! Imports a package's custom output validator as the task's `check` program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;

use super::package::Package;
use super::submissions;
use crate::plan::ImportPlan;
use crate::programs::{self, shell_words};
use crate::source_dir::SourceFile;
use golf_model::node::CASE_LIMIT;
use golf_model::submission::Settings;
use golf_runner::language::{Language, Languages};

/// File stems that mark the entry point of a validator with several source files.
const ENTRY_NAMES: [&str; 2] = ["__main__", "main"];

struct Source<'a> {
    name: &'a str,
    language: std::sync::Arc<Language>,
    text: Vec<u8>,
}

/// Adds the checker, and returns whether the package has one. A validator that cannot be imported is an error, because
/// verdicts would be wrong without it.
pub(crate) fn add(package: &Package, languages: &Languages, plan: &mut ImportPlan) -> Result<bool> {
    let Some(files) = files(package, plan)? else {
        return Ok(false);
    };
    let (mut sources, mut unknown) = (Vec::new(), Vec::new());
    for (name, file) in &files {
        if name == "build" || name == "run" {
            plan.note(format!(
                "{} is not run: the validator is built and started as its language usually is",
                file.path
            ));
            continue;
        }
        match submissions::language_of(package, file, languages)? {
            Some(language) => sources.push(Source {
                name,
                language,
                text: package.source(file)?,
            }),
            None => unknown.push((name, file)),
        }
    }
    let names: Vec<&str> = files.values().map(|file| file.path.as_str()).collect();
    let names = names.join(", ");
    ensure!(
        !sources.is_empty(),
        "the output validator is in no language that golf knows: {names}"
    );
    let entry = entry(&sources)
        .with_context(|| format!("cannot tell which file starts the output validator: {names}"))?;
    let entry = sources.remove(entry);
    let folder = plan.folder("reference");
    let check = folder.join(entry.language.file_name("check"));
    let is_c = submissions::is_c_or_cpp(&entry.language);
    let flags = submissions::contest_flags(&entry.language)
        .into_iter()
        .flat_map(|it| it.split(' '));
    let mut flags: Vec<String> = flags.map(str::to_owned).collect();
    for source in sources {
        let is_linked = is_c && submissions::is_c_or_cpp(&source.language);
        let name = match is_reserved(source.name) {
            true if is_linked => format!("check-{}", source.name),
            true => bail!(
                "the output validator's {} has a name that means something else in reference/",
                source.name
            ),
            false => source.name.to_owned(),
        };
        flags.extend(is_linked.then(|| format!("./{name}")));
        plan.add_bytes(folder.join(name), source.text)?;
    }
    for (name, file) in unknown {
        plan.add_bytes(
            folder.join(name),
            package.substitute_constants(&file.read(CASE_LIMIT)?),
        )?;
    }
    plan.summarize(&check, "the output validator");
    let settings = Settings {
        flags: is_c.then(|| shell_words(&flags)),
        ..Settings::default()
    };
    let settings = programs::settings_toml(&check, settings, Some(&entry.language), languages)?;
    plan.add_program(check, entry.text, settings)?;
    Ok(true)
}

/// The validator's files, by their path in its own folder.
fn files(package: &Package, plan: &mut ImportPlan) -> Result<Option<BTreeMap<String, SourceFile>>> {
    let mut files = package.source_dir.files("output_validator")?;
    let is_one_program = !files.is_empty();
    if !is_one_program {
        files = package.source_dir.files("output_validators")?;
    }
    if package.is_legacy && !package.has_type("custom") {
        if !files.is_empty() {
            plan.note("the output validator is left out, as problem.yaml does not say `validation: custom`");
        }
        return Ok(None);
    }
    if files.is_empty() {
        ensure!(
            !package.has_type("custom"),
            "problem.yaml says `validation: custom`, but output_validators/ holds no program"
        );
        return Ok(None);
    }
    // In the legacy folder each entry is a program of its own; a header beside them is shared.
    let is_program = |top: &&str| {
        ![".h", ".hpp", ".md", ".txt"]
            .iter()
            .any(|end| top.ends_with(end))
            && *top != "README"
    };
    let tops = files
        .keys()
        .map(|name| name.split('/').next().unwrap_or(name));
    let mut programs: Vec<&str> = tops.filter(is_program).collect();
    programs.dedup();
    let folder = match programs[..] {
        [only] => format!("{only}/"),
        _ if is_one_program => return Ok(Some(files)),
        _ => bail!(
            "a task has one checker, but the package's output validators are: {}",
            programs.join(", ")
        ),
    };
    let unwrapped = |(name, file): (String, SourceFile)| {
        (name.strip_prefix(&folder).unwrap_or(&name).to_owned(), file)
    };
    Ok(Some(files.into_iter().map(unwrapped).collect()))
}

/// Finds the entry point: the only source, or else the only one that is named `main`, that defines `main`, or that no
/// other source imports.
fn entry(sources: &[Source]) -> Option<usize> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)\b(?:int|signed|int32_t|void|fn|auto)\s+main\s*\(|^main\s*\(|^if __name__ *== *.__main__"#).unwrap()
    });
    let stem = |source: &Source| lowercase_stem(source.name);
    let is_imported = |source: &Source| {
        let import = Regex::new(&format!(
            r"(?m)^\s*(?:from|import)\b.*\b{}\b",
            regex::escape(&stem(source))
        ));
        import.is_ok_and(|import| {
            sources
                .iter()
                .any(|other| other.name != source.name && import.is_match(&other.text))
        })
    };
    let tests: [&dyn Fn(&Source) -> bool; 4] = [
        &|_| true,
        &|source| {
            !submissions::is_c_or_cpp(&source.language)
                && ENTRY_NAMES.contains(&stem(source).as_str())
        },
        &|source| MAIN.is_match(&source.text),
        &|source| stem(source) != "__init__" && !is_imported(source),
    ];
    tests.iter().find_map(|test| {
        let mut passing = (0..sources.len()).filter(|&at| test(&sources[at]));
        passing.next().filter(|_| passing.next().is_none())
    })
}

/// Whether the name has a special meaning in `reference/`. The judge also names each program that it builds `main`.
fn is_reserved(name: &str) -> bool {
    ["solve", "generate", "validate", "check", "main"].contains(&lowercase_stem(name).as_str())
}

fn lowercase_stem(name: &str) -> String {
    let stem = Path::new(name).with_extension("");
    stem.to_string_lossy().to_lowercase()
}
