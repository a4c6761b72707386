//! The report of `golf doctor`: which languages are installed, and what the sandbox enforces on this machine.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use serde::Serialize;

use super::format::Format;
use super::table::{Table, or_blank};
use super::{escape, json};
use crate::fault::Faults;
use golf_model::Course;
use golf_runner::cache::Cache;
use golf_runner::language::{Language, installed};
use golf_runner::{RunContext, version};
use golf_sandbox::MAX_TASKS;

const NAMES_ON_A_LINE: usize = 10;

/// What a language needs before it can run. The brief report groups languages by this.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Install,
    Folder,
    Command,
}

#[derive(Serialize)]
struct LanguageState {
    language: String,
    extensions: Vec<String>,
    installed: bool,
    language_version: Option<String>,
    program: Option<String>,
    /// Why it cannot run, and how to get it.
    missing: Option<String>,
    warm: bool,
    #[serde(skip)]
    needs: Option<Need>,
}

#[derive(Serialize)]
struct SandboxState {
    available: bool,
    landlock_abi: Option<u32>,
    missing: Option<String>,
    enforces: Vec<(&'static str, String)>,
}

/// Inspects the machine for `golf doctor`.
pub struct Doctor<'a> {
    /// The course whose location is reported.
    pub course: &'a Course,
    /// Runs each toolchain to ask for its version.
    pub host: &'a RunContext,
    /// Whether languages that cannot run are only listed by name, grouped by what they need.
    pub is_brief: bool,
}

impl Doctor<'_> {
    /// Checks these languages and the sandbox, and returns the report as text or JSON.
    pub fn render(&self, languages: &[Arc<Language>], format: Format) -> Result<String> {
        let languages: Vec<_> = self.host.pool.map(languages, |it| self.state(it));
        let sandbox = sandbox_state();
        let shown = |folder: Option<PathBuf>| folder.map(|it| it.display().to_string());
        let [course, cache, toolchains] =
            [self.course.root.clone(), Cache::folder(), installed::root()].map(shown);
        if format == Format::Json {
            let more = serde_json::json!({
                "sandbox": sandbox, "course": course, "cache": cache, "toolchains": toolchains,
            });
            return json::document(&languages, more, &Faults::default());
        }
        let places = escape::visible_lines(&format!(
            "course: {}\ncache: {}\ntoolchains: {}\n",
            course.as_deref().unwrap_or("built in"),
            cache.as_deref().unwrap_or("none"),
            toolchains.as_deref().unwrap_or("none")
        ));
        let (brief, full): (Vec<_>, Vec<_>) =
            (languages.iter()).partition(|it| self.is_brief && it.needs.is_some());
        let parts = [
            table(&full),
            by_need(&brief),
            sandbox_text(&sandbox),
            places,
        ];
        let parts: Vec<_> = parts.into_iter().filter(|it| !it.is_empty()).collect();
        Ok(parts.join("\n"))
    }

    fn state(&self, language: &Language) -> LanguageState {
        let (spec, found) = (&language.spec, language.toolchain(&self.host.cache));
        let needs = match (&spec.run, &spec.folder_holds, &spec.folder) {
            (None, ..) => Some(Need::Command),
            (_, Some(_), None) => Some(Need::Folder),
            _ => (found.is_err() && spec.packages.is_some() && spec.version.is_none())
                .then_some(Need::Install),
        };
        // Without a sandbox the version cannot be checked. The sandbox section of the report explains why.
        let toolchain = version::usable_toolchain(self.host, language).unwrap_or(found);
        let tools = toolchain.as_deref().ok();
        let programs = tools
            .iter()
            .flat_map(|it| [&it.prober, &it.builder, &it.runner]);
        let program = programs.flatten().next();
        LanguageState {
            language: language.name.clone(),
            extensions: language.extensions().to_vec(),
            installed: toolchain.is_ok(),
            language_version: tools.and_then(|it| version::detect(self.host, language, it).ok()?),
            program: program.map(|it| spec.folder.clone().unwrap_or(it.display().to_string())),
            warm: spec.has_warm_server(),
            missing: toolchain.err(),
            needs,
        }
    }
}

fn sandbox_state() -> SandboxState {
    let (abi, missing) = match golf_sandbox::self_test() {
        Ok(abi) => (Some(abi), None),
        Err(error) => (None, Some(format!("{error:#}"))),
    };
    let by = |first_abi: u32| match abi >= Some(first_abi) {
        true => "Landlock and seccomp",
        false => "seccomp",
    };
    let reading = "only the program and its language's files (Landlock)";
    let writing = "only a private scratch folder (Landlock)";
    let metadata = "no change of owner, times or attributes, nor of a mode outside it (seccomp)";
    let processes = format!("{MAX_TASKS} at once, and none outlives the run (seccomp)");
    let enforces = vec![
        ("reading", reading.to_owned()),
        ("writing", writing.to_owned()),
        ("truncating", format!("nothing outside it ({})", by(3))),
        ("metadata", metadata.to_owned()),
        ("network", format!("none ({})", by(4))),
        ("signals", format!("only to its own processes ({})", by(6))),
        ("processes", processes),
        ("limits", "time, memory, output and disk".to_owned()),
    ];
    SandboxState {
        available: abi.is_some(),
        landlock_abi: abi,
        missing,
        enforces: abi.map_or(Vec::new(), |_| enforces),
    }
}

fn table(languages: &[&LanguageState]) -> String {
    let mut table = Table::new(["language", "version", "extensions", "runs", ""]);
    for state in languages {
        let runs = match (state.installed, state.warm) {
            (true, true) => "warm",
            (true, false) => "yes",
            (false, _) => "no",
        };
        table.push([
            state.language.clone(),
            or_blank(state.language_version.as_ref()),
            state.extensions.join(" "),
            runs.to_owned(),
            or_blank(state.missing.as_ref().or(state.program.as_ref())),
        ]);
    }
    match table.is_empty() {
        true => String::new(),
        false => table.text(),
    }
}

fn by_need(languages: &[&LanguageState]) -> String {
    let mut text = String::new();
    for need in [Need::Install, Need::Folder, Need::Command] {
        let heading = match need {
            Need::Install => "not installed; `golf install NAME` gets one, or says how",
            Need::Folder => "counted until `golf install NAME --from DIR` names a checkout",
            Need::Command => "only counted",
        };
        let names = languages.iter().filter(|it| it.needs == Some(need));
        let names: Vec<&str> = names.map(|it| &*it.language).collect();
        if !names.is_empty() {
            text += &format!("{heading}:\n");
        }
        for line in names.chunks(NAMES_ON_A_LINE) {
            text += &format!("  {}\n", escape::visible(&line.join(" ")));
        }
    }
    text
}

fn sandbox_text(sandbox: &SandboxState) -> String {
    if let Some(missing) = &sandbox.missing {
        return escape::visible(&format!("sandbox: {missing}")) + "\n";
    }
    let mut table = Table::new([
        "sandbox".to_owned(),
        format!("on, with Landlock ABI {}", or_blank(sandbox.landlock_abi)),
    ]);
    for (what, how) in &sandbox.enforces {
        table.push([*what, how]);
    }
    table.text()
}
