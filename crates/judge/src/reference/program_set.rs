//! Finds, builds and runs the programs in `reference/TASK/`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::interface::Role;
use crate::policy::{self, RunMode};
use golf_model::node::{CASE_LIMIT, FileNode, SOURCE_LIMIT};
use golf_model::shared::Shared;
use golf_model::submission::Settings;
use golf_model::task::Task;
use golf_model::{relative_to_working_folder, text};
use golf_runner::cache::CacheKey;
use golf_runner::language::convention::RunInput;
use golf_runner::language::{Language, Languages};
use golf_runner::{
    Executor, ExecutorPool, Files, Program, RunContext, SandboxExecutor, describe_ending,
};
use golf_sandbox::{Ending, Limits, Outcome};

/// The file name of each role. Modules cannot have a dash in their names, so the dashed ones never match a helper.
const FILE_STEMS: [(Role, &str); 8] = [
    (Role::Solve, "solve"),
    (Role::Generate, "generate"),
    (Role::Validate, "validate"),
    (Role::Check, "check"),
    (Role::Values, "print-values"),
    (Role::Group, "print-group"),
    (Role::Exhaustive, "print-exhaustive"),
    (Role::Simpler, "print-simpler"),
];
const DATA_EXTENSIONS: [&str; 5] = ["h", "hpp", "md", "txt", "toml"];

pub(crate) const CHECKER_ACCEPTS: Ending = Ending::Exited(42);
const CHECKER_REJECTS: Ending = Ending::Exited(43);

pub(crate) struct RoleProgram {
    pub file: FileNode,
    pub language: Arc<Language>,
    program: Shared<Program>,
}

pub(crate) struct ProgramSet {
    pub by_role: BTreeMap<Role, RoleProgram>,
    task: String,
    /// All files in the folder. Each program gets a copy of them beside its source.
    files: Files,
    limits: Limits,
    host: Arc<RunContext>,
    idle: Arc<ExecutorPool>,
}

impl ProgramSet {
    pub(crate) fn find(
        task: &Task,
        languages: &Languages,
        host: &Arc<RunContext>,
        idle: &Arc<ExecutorPool>,
        limits: Limits,
    ) -> Result<ProgramSet> {
        // A task's limits are meant for submissions, so the reference gets more.
        let time = match task.spec.reference_time_limit {
            Some(seconds) => Duration::from_secs_f64(seconds.0),
            None => (limits.time * 2).max(Duration::from_secs(10)),
        };
        let mut set = ProgramSet {
            by_role: BTreeMap::new(),
            task: task.name.clone(),
            files: Files::new(),
            limits: Limits {
                time,
                memory: limits.memory.max(2 << 30),
                ..limits
            },
            host: host.clone(),
            idle: idle.clone(),
        };
        if let Some(folder) = &task.programs_folder {
            let folder = relative_to_working_folder(folder);
            for file in FileNode::Disk(folder.clone()).files()? {
                set.add(file.path().strip_prefix(&folder)?, &file, languages)?;
            }
        }
        let get = |role| set.by_role.get(&role);
        let generator = get(Role::Generate).or(get(Role::Exhaustive));
        if let (Some(RoleProgram { file, .. }), None) =
            (generator, get(Role::Solve).or(get(Role::Check)))
        {
            bail!("{file} makes inputs, but there is no solve.EXT to answer them");
        }
        Ok(set)
    }

    fn add(
        &mut self,
        name: &std::path::Path,
        file: &FileNode,
        languages: &Languages,
    ) -> Result<()> {
        self.files.push((name.into(), file.read(CASE_LIMIT)?));
        let stem = name.with_extension("").to_string_lossy().to_lowercase();
        let Some(&(role, _)) = FILE_STEMS.iter().find(|(_, known)| *known == stem) else {
            return Ok(());
        };
        let language = match languages.by_extension(&file.extension()) {
            Some(usual) => match Settings::saved_for(file)?.lang {
                Some(name) => (languages.named(&name)).with_context(|| format!("{file}.toml"))?,
                None => usual,
            },
            None if DATA_EXTENSIONS.contains(&&*file.extension()) => return Ok(()),
            None => bail!("{file}: no language has this extension; add one in golf.toml"),
        };
        let program = RoleProgram {
            file: file.clone(),
            language,
            program: Shared::default(),
        };
        match self.by_role.insert(role, program) {
            Some(other) => bail!("{} and {file} do the same job; keep one", other.file),
            None => Ok(()),
        }
    }

    /// The file that has this role, or the name that such a file would have.
    pub(crate) fn name_of(&self, role: Role) -> String {
        if let Some(program) = self.by_role.get(&role) {
            return program.file.to_string();
        }
        let stem = FILE_STEMS.iter().find(|(known, _)| *known == role);
        format!("reference/{}/{}.EXT", self.task, stem.map_or("", |it| it.1))
    }

    pub(crate) fn identity(&self) -> Result<String> {
        let mut key = CacheKey::new("reference").with_fields(self.host.is_confined);
        for RoleProgram { file, language, .. } in self.by_role.values() {
            let toolchain = language.toolchain(&self.host.cache);
            let toolchain = toolchain.map_err(|missing| anyhow!("{file}: {missing}"))?;
            key = key.with(&toolchain.identity);
        }
        for (name, contents) in &self.files {
            key = key.with(name.as_encoded_bytes()).with(contents);
        }
        Ok(key.hex())
    }

    fn program(&self, role: Role) -> Result<Arc<Program>> {
        let missing = || format!("task {} has no {}", self.task, self.name_of(role));
        let found = self.by_role.get(&role).with_context(missing)?;
        let RoleProgram { file, language, .. } = found;
        found.program.get(|| {
            // Unlike a submission, a reference is not scored, so its encoding and line endings are normalized.
            let source = text::clean(file.read(SOURCE_LIMIT)?).with_context(|| file.to_string())?;
            let mut files = self.files.clone();
            files.push((language.file_name("main").into(), source));
            let settings = Settings::saved_for(file)?;
            Program::build(&self.host, language, &files, settings.flags())
                .with_context(|| file.to_string())?
                .map_err(|error| anyhow!("{file} does not compile:\n{}", error.message))
        })
    }

    pub(crate) fn executor(&self, role: Role) -> Result<Box<dyn Executor>> {
        Ok(Box::new(SandboxExecutor::new(
            self.program(role)?,
            self.limits,
        )))
    }

    /// Runs the program of a role, and fails if it ends in a way that the role does not allow. If a checker writes a
    /// message file, its text replaces standard error in the outcome.
    pub(crate) fn run(&self, role: Role, call: &RunInput) -> Result<Outcome> {
        let success = match role {
            Role::Check => CHECKER_ACCEPTS,
            _ => Ending::Exited(0),
        };
        let program = self.program(role)?;
        let outcome = self.idle.with_executor(&program, self.limits, |executor| {
            let assess = |outcome: Outcome| Ok((outcome.ending == success, outcome));
            let limit = (CASE_LIMIT.mebibytes << 20) as usize;
            let mut outcome =
                policy::attempt(executor, call, limit, RunMode::WarmFirst, assess)?.result;
            if outcome.ending == CHECKER_REJECTS {
                let mut files = executor.files_left().into_iter();
                let feedback = files.find(|(name, _)| name == "feedback/judgemessage.txt");
                outcome.stderr = feedback.map_or(outcome.stderr, |(_, message)| message);
            }
            anyhow::Ok(outcome)
        })?;
        let rule = match (role, outcome.ending) {
            (_, ending) if ending == success => return Ok(outcome),
            (Role::Check, CHECKER_REJECTS) | (Role::Validate, Ending::Exited(_)) => {
                return Ok(outcome);
            }
            (Role::Check, _) => " (a checker exits with 42 or 43)",
            _ => "",
        };
        let ended = describe_ending(&outcome, self.limits);
        let (name, stderr) = (self.name_of(role), stderr_suffix(&outcome));
        bail!("{name} is broken: it {ended}{rule}{stderr}")
    }
}

/// The end of a program's standard error, formatted to follow an error message.
pub(crate) fn stderr_suffix(outcome: &Outcome) -> String {
    let message =
        text::escape_invalid(&outcome.stderr[outcome.stderr.len().saturating_sub(2000)..]);
    match message.trim() {
        "" => String::new(),
        message if message.contains('\n') => format!(":\n{message}"),
        message => format!(": {message}"),
    }
}
