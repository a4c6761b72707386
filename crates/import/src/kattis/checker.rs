//! A package's own output validator, as the task's `check` program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;

use super::package::Package;
use super::submissions;
use crate::plan::Plan;
use crate::programs::{self, shell_words};
use crate::tree::File;
use golf_model::node::CASE_LIMIT;
use golf_model::submission::Settings;
use golf_runner::language::{Language, Languages};

/// What a source that the validator's folder starts from is called, where several could be it.
const ENTRY_NAMES: [&str; 2] = ["__main__", "main"];

struct Source<'a> {
    name: &'a str,
    language: std::sync::Arc<Language>,
    text: Vec<u8>,
}

/// Says whether there is one. One that cannot be carried over is an error: verdicts would be wrong without it.
pub(crate) fn add(package: &Package, languages: &Languages, plan: &mut Plan) -> Result<bool> {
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
    let names = || {
        files
            .values()
            .map(|file| file.path.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    };
    ensure!(
        !sources.is_empty(),
        "the output validator is in no language that golf knows: {}",
        names()
    );
    let entry = entry(&sources).with_context(|| {
        format!(
            "cannot tell which file starts the output validator: {}",
            names()
        )
    })?;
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
        plan.add_bytes(folder.join(name), package.fill_in(&file.read(CASE_LIMIT)?))?;
    }
    plan.summary
        .push(format!("{}: the output validator", check.display()));
    let settings = Settings {
        flags: is_c.then(|| shell_words(&flags)),
        ..Settings::default()
    };
    programs::add(
        plan,
        check,
        entry.text,
        settings,
        Some(&entry.language),
        languages,
    )?;
    Ok(true)
}

/// The validator's files, by their path in its own folder.
fn files(package: &Package, plan: &mut Plan) -> Result<Option<BTreeMap<String, File>>> {
    let mut files = package.tree.files("output_validator")?;
    let is_one_program = !files.is_empty();
    if !is_one_program {
        files = package.tree.files("output_validators")?;
    }
    if package.is_legacy && !package.is("custom") {
        if !files.is_empty() {
            plan.note("the output validator is left out, as problem.yaml does not say `validation: custom`");
        }
        return Ok(None);
    }
    if files.is_empty() {
        ensure!(
            !package.is("custom"),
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
    let unwrapped = |(name, file): (String, File)| {
        (name.strip_prefix(&folder).unwrap_or(&name).to_owned(), file)
    };
    Ok(Some(files.into_iter().map(unwrapped).collect()))
}

/// The only source, or the only one that has a `main` or is named so.
fn entry(sources: &[Source]) -> Option<usize> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)\b(?:int|signed|int32_t|void|fn|auto)\s+main\s*\(|^main\s*\(|^if __name__ *== *.__main__"#).unwrap()
    });
    let stem = |source: &Source| {
        Path::new(source.name)
            .with_extension("")
            .to_string_lossy()
            .to_lowercase()
    };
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

/// The judge gives files of these names a role, and calls the program that it builds `main`.
fn is_reserved(name: &str) -> bool {
    let stem = Path::new(name)
        .with_extension("")
        .to_string_lossy()
        .to_lowercase();
    ["solve", "generate", "validate", "check", "main"].contains(&stem.as_str())
}
