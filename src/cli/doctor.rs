//! `golf doctor`

use anyhow::Result;
use serde::Serialize;

use super::output::{self, TextOrJson};
use super::{Context, Status};
use crate::cache::Cache;
use crate::language::Language;
use crate::report::table::{Table, or_blank};
use crate::report::{escape, json};
use crate::sandbox;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct LanguageState {
    language: String,
    extensions: Vec<String>,
    installed: bool,
    program: Option<String>,
    /// Why it cannot run, and how to get it.
    missing: Option<String>,
    warm: bool,
}

#[derive(Serialize)]
struct SandboxState {
    available: bool,
    landlock_abi: Option<u32>,
    missing: Option<String>,
    enforces: Vec<(&'static str, String)>,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    let cache = Cache::open(false);
    let languages: Vec<_> = context
        .languages
        .all()
        .iter()
        .map(|language| language_state(language, &cache))
        .collect();
    let sandbox = sandbox_state();
    let course = context
        .course
        .root
        .as_ref()
        .map(|root| root.display().to_string());
    let cache = Cache::folder().map(|folder| folder.display().to_string());
    let text = match args.format {
        TextOrJson::Json => json::to_string(&serde_json::json!({
            "version": json::VERSION, "results": languages, "sandbox": sandbox, "course": course, "cache": cache,
        }))?,
        TextOrJson::Text => {
            let places = format!(
                "course: {}\ncache: {}\n",
                course.as_deref().unwrap_or("built in"),
                cache.as_deref().unwrap_or("none")
            );
            [
                languages_text(&languages),
                sandbox_text(&sandbox),
                escape::visible_lines(&places),
            ]
            .join("\n")
        }
    };
    output::emit(&text, None)?;
    Ok(Status::AsExpected)
}

fn language_state(language: &Language, cache: &Cache) -> LanguageState {
    let toolchain = language.toolchain(cache);
    let program = toolchain
        .as_ref()
        .ok()
        .and_then(|toolchain| toolchain.builder.as_ref().or(toolchain.runner.as_ref()));
    LanguageState {
        language: language.name.clone(),
        extensions: language.extensions().to_vec(),
        installed: toolchain.is_ok(),
        program: program.map(|program| program.display().to_string()),
        warm: language.spec.warm.is_some(),
        missing: toolchain.err(),
    }
}

fn sandbox_state() -> SandboxState {
    let (abi, missing) = match sandbox::self_test() {
        Ok(abi) => (Some(abi), None),
        Err(error) => (None, Some(format!("{error:#}"))),
    };
    let by = |landlock_from: u32| {
        if abi >= Some(landlock_from) {
            "Landlock and seccomp"
        } else {
            "seccomp"
        }
    };
    let enforces = vec![
        (
            "reading",
            "only the program and its language's files (Landlock)".to_owned(),
        ),
        (
            "writing",
            "only a private scratch folder (Landlock)".to_owned(),
        ),
        ("truncating", format!("nothing outside it ({})", by(3))),
        (
            "metadata",
            "no change of mode, owner, times or attributes (seccomp)".to_owned(),
        ),
        ("network", format!("none ({})", by(4))),
        ("signals", format!("only to its own processes ({})", by(6))),
        (
            "processes",
            format!(
                "{} at once, and none outlives the run (seccomp)",
                sandbox::MAX_TASKS
            ),
        ),
        ("limits", "time, memory, output and disk".to_owned()),
    ];
    SandboxState {
        available: abi.is_some(),
        landlock_abi: abi,
        missing,
        enforces: abi.map_or(Vec::new(), |_| enforces),
    }
}

fn languages_text(languages: &[LanguageState]) -> String {
    let mut table = Table::new(["language", "extensions", "here", ""]);
    for state in languages {
        let here = match (state.installed, state.warm) {
            (true, true) => "installed, runs warm",
            (true, false) => "installed",
            (false, _) => "missing",
        };
        let detail = or_blank(state.missing.as_ref().or(state.program.as_ref()));
        table.push([
            state.language.clone(),
            state.extensions.join(" "),
            here.to_owned(),
            detail,
        ]);
    }
    table.text()
}

fn sandbox_text(sandbox: &SandboxState) -> String {
    if let Some(missing) = &sandbox.missing {
        return escape::visible(&format!("sandbox: {missing}")) + "\n";
    }
    let mut table = Table::new([
        "sandbox".to_owned(),
        format!("on, with Landlock ABI {}", or_blank(sandbox.landlock_abi)),
    ]);
    sandbox
        .enforces
        .iter()
        .for_each(|(what, how)| table.push([what.to_string(), how.clone()]));
    table.text()
}
