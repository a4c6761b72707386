//! Imports a package's example submissions, each with its expected verdict.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::expectation::ExpectationRules;
use super::package::Package;
use crate::plan::{ImportPlan, pluralize};
use crate::programs;
use crate::source_dir::SourceFile;
use golf_model::node::{CASE_LIMIT, SOURCE_LIMIT};
use golf_model::submission::{Settings, Verdict};
use golf_runner::language::{Language, Languages};

/// The compiler flags that contests use, and that their time limits assume. Older compilers know C++23 as `2b`.
pub(crate) fn contest_flags(language: &Language) -> Option<&'static str> {
    match language.name.as_str() {
        "c" => Some("-O2"),
        "cpp" => Some("-O2 -std=gnu++2b"),
        _ => None,
    }
}

/// Replaces Rust with the edition that contests use. Other languages are unchanged.
fn contest_edition(language: Arc<Language>, languages: &Languages) -> Arc<Language> {
    let edition = (language.name == "rust").then(|| languages.find("rust-2021"));
    edition.flatten().unwrap_or(language)
}

pub(crate) fn is_c_or_cpp(language: &Language) -> bool {
    matches!(language.name.as_str(), "c" | "cpp")
}

pub(crate) fn language_of(
    package: &Package,
    file: &SourceFile,
    languages: &Languages,
) -> Result<Option<Arc<Language>>> {
    let extension = file
        .name()
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension);
    let language = match extension {
        "C" => languages.find("cpp"),
        // The format's `.pl` is Prolog, unless the file says otherwise.
        "py" | "pl" => {
            let source = file.read(CASE_LIMIT)?;
            let text = String::from_utf8_lossy(&source[..source.len().min(4096)]);
            let opening = text
                .lines()
                .next()
                .filter(|line| line.starts_with("#!"))
                .unwrap_or_default();
            match extension {
                "py" if package.is_legacy && opening.contains("python2") => {
                    languages.find("python2")
                }
                "pl" if text.contains(":-") && !opening.contains("perl") => {
                    languages.find("prolog")
                }
                _ => languages.by_extension(extension),
            }
        }
        _ => languages.by_extension(&extension.to_lowercase()),
    };
    Ok(language.map(|language| contest_edition(language, languages)))
}

pub(crate) fn add(package: &Package, languages: &Languages, plan: &mut ImportPlan) -> Result<()> {
    let files = package.source_dir.files("submissions")?;
    let rules = ExpectationRules::read(package, files.get("submissions.yaml"))?;
    let included = package.source_dir.files("include")?;
    let mut by_program: BTreeMap<(&str, &str), Vec<&SourceFile>> = BTreeMap::new();
    for (path, file) in &files {
        let mut parts = path.split('/');
        if let (Some(folder), Some(program)) = (parts.next(), parts.next()) {
            by_program.entry((folder, program)).or_default().push(file);
        }
    }
    let find_language = |name: &str| Some(contest_edition(languages.find(name)?, languages));
    let mut added = 0;
    for ((folder, program), files) in by_program {
        let path = format!("{folder}/{program}");
        let mut leave_out = |why: &str| plan.note(format!("submissions/{path} is left out: {why}"));
        let [file] = files[..] else {
            leave_out("a submission here is one file");
            continue;
        };
        let language = match rules.language(&path) {
            Some(name) => find_language(&name),
            None => language_of(package, file, languages)?,
        };
        let Some(language) = language else {
            leave_out("golf does not know its language; golf.toml can add one");
            continue;
        };
        let is_for_it = |code: &str| {
            code == "default"
                || find_language(code).is_some_and(|other| other.name == language.name)
        };
        if included
            .keys()
            .filter_map(|name| name.split('/').next())
            .any(is_for_it)
        {
            leave_out("it is built with the files of include/, which are not carried over");
            continue;
        }
        if let Err(error) = file.copy(SOURCE_LIMIT) {
            leave_out(&error.to_string());
            continue;
        }
        let verdicts = rules.verdicts(&path)?;
        if verdicts.len() > 1 && verdicts.contains(&Verdict::Accepted) {
            plan.note(format!(
                "submissions/{path} may pass or fail: the package does not say which"
            ));
        }
        let settings = Settings {
            expect: verdicts
                .first()
                .copied()
                .filter(|&verdict| verdict != Verdict::Accepted),
            also_expect: verdicts.iter().skip(1).copied().collect(),
            flags: contest_flags(&language).map(str::to_owned),
            ..Settings::default()
        };
        let stem = Path::new(program)
            .with_extension("")
            .to_string_lossy()
            .into_owned();
        let own = Path::new(file.name())
            .extension()
            .unwrap_or_default()
            .to_string_lossy();
        let extension = language
            .extensions()
            .iter()
            .find(|known| **known == own)
            .or(language.extensions().first());
        let extension = extension.map_or("txt", String::as_str);
        let names = [stem.clone(), format!("{folder}-{stem}")]
            .into_iter()
            .chain((2..).map(|copy| format!("{folder}-{stem}-{copy}")));
        let mut paths = names.map(|name| plan.folder("golfed").join(format!("{name}.{extension}")));
        let target = paths.find(|path| !plan.contains(path)).unwrap_or_default();
        let source = package.source(file)?;
        let settings = programs::settings_toml(&target, settings, Some(&language), languages)?;
        plan.add_program(target, source, settings)?;
        added += 1;
    }
    if !included.is_empty() {
        plan.note("include/ is not carried over: a submission here is a whole program");
    }
    if added > 0 {
        plan.summarize(&plan.folder("golfed"), pluralize(added, "submission"));
    }
    Ok(())
}
