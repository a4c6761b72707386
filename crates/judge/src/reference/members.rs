//! Finds, builds and runs the programs in `reference/TASK/`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::contract::Role;
use crate::policy::{self, Care};
use golf_model::node::{CASE_LIMIT, Node, SOURCE_LIMIT};
use golf_model::shared::Shared;
use golf_model::submission::Settings;
use golf_model::task::Task;
use golf_model::{relative_to_working_folder, text};
use golf_runner::cache::Key;
use golf_runner::language::convention::Call;
use golf_runner::language::{Language, Languages};
use golf_runner::{Executor, Files, Host, Idle, Program, Sandboxed, ended};
use golf_sandbox::{Ending, Limits, Outcome};

/// The file of each role. No module can have a name with a dash, so a course's helper is never taken for one.
const STEMS: [(Role, &str); 8] = [
    (Role::Solve, "solve"),
    (Role::Generate, "generate"),
    (Role::Validate, "validate"),
    (Role::Check, "check"),
    (Role::Values, "print-values"),
    (Role::Group, "print-group"),
    (Role::Exhaustive, "print-exhaustive"),
    (Role::Simpler, "print-simpler"),
];
const NOT_PROGRAMS: [&str; 5] = ["h", "hpp", "md", "txt", "toml"];

pub(crate) const CHECKER_ACCEPTS: Ending = Ending::Exited(42);
const CHECKER_REJECTS: Ending = Ending::Exited(43);

pub(crate) struct Member {
    pub file: Node,
    pub language: Arc<Language>,
    program: Shared<Program>,
}

pub(crate) struct Members {
    pub by_role: BTreeMap<Role, Member>,
    task: String,
    /// Everything in the folder, which each of the programs finds beside itself.
    files: Files,
    limits: Limits,
    host: Arc<Host>,
    idle: Arc<Idle>,
}

impl Members {
    pub(crate) fn find(
        task: &Task,
        languages: &Languages,
        host: &Arc<Host>,
        idle: &Arc<Idle>,
        limits: Limits,
    ) -> Result<Members> {
        let mut members = Members {
            by_role: BTreeMap::new(),
            task: task.name.clone(),
            files: Files::new(),
            // A tight limit is meant for submissions.
            limits: Limits {
                time: (task.spec.reference_time_limit)
                    .map_or((limits.time * 2).max(Duration::from_secs(10)), |seconds| {
                        Duration::from_secs_f64(seconds.0)
                    }),
                memory: limits.memory.max(2 << 30),
                ..limits
            },
            host: host.clone(),
            idle: idle.clone(),
        };
        if let Some(folder) = task
            .programs_folder
            .as_deref()
            .map(relative_to_working_folder)
        {
            for file in Node::Disk(folder.clone()).files()? {
                members.add(file.path().strip_prefix(&folder)?, &file, languages)?;
            }
        }
        let has = |role| members.by_role.contains_key(&role);
        for maker in [Role::Generate, Role::Exhaustive]
            .iter()
            .filter_map(|role| members.by_role.get(role))
        {
            ensure!(
                has(Role::Solve) || has(Role::Check),
                "{} makes inputs, but there is no solve.EXT to answer them",
                maker.file
            );
        }
        Ok(members)
    }

    fn add(&mut self, name: &std::path::Path, file: &Node, languages: &Languages) -> Result<()> {
        self.files.push((name.into(), file.read(CASE_LIMIT)?));
        let stem = name.with_extension("").to_string_lossy().to_lowercase();
        let Some(&(role, _)) = STEMS.iter().find(|(_, known)| *known == stem) else {
            return Ok(());
        };
        let language = match languages.by_extension(&file.extension()) {
            Some(usual) => match Settings::saved_for(file)?.lang {
                Some(name) => languages
                    .named(&name)
                    .with_context(|| format!("{file}.toml"))?,
                None => usual,
            },
            None if NOT_PROGRAMS.contains(&&*file.extension()) => return Ok(()),
            None => bail!("{file}: no language has this extension; add one in golf.toml"),
        };
        let member = Member {
            file: file.clone(),
            language,
            program: Shared::default(),
        };
        match self.by_role.insert(role, member) {
            Some(other) => bail!("{} and {file} do the same job; keep one", other.file),
            None => Ok(()),
        }
    }

    /// The file that has this role, or the one that would.
    pub(crate) fn name_of(&self, role: Role) -> String {
        let stem = STEMS
            .iter()
            .find(|(known, _)| *known == role)
            .map_or("", |(_, stem)| stem);
        let missing = || format!("reference/{}/{stem}.EXT", self.task);
        self.by_role
            .get(&role)
            .map_or_else(missing, |member| member.file.to_string())
    }

    pub(crate) fn identity(&self) -> Result<String> {
        let mut key = Key::new("reference").with_fields(self.host.is_confined);
        for Member { file, language, .. } in self.by_role.values() {
            let toolchain = language.toolchain(&self.host.cache);
            key = key.with(
                &toolchain
                    .map_err(|missing| anyhow!("{file}: {missing}"))?
                    .identity,
            );
        }
        let with_file = |key: Key, (name, contents): &(std::ffi::OsString, _)| {
            key.with(name.as_encoded_bytes()).with(contents)
        };
        Ok(self.files.iter().fold(key, with_file).hex())
    }

    fn program(&self, role: Role) -> Result<Arc<Program>> {
        let missing = || format!("task {} has no {}", self.task, self.name_of(role));
        let Member {
            file,
            language,
            program,
        } = self.by_role.get(&role).with_context(missing)?;
        program.get(|| {
            // Unlike a submission, a reference is not counted, so it may be saved in any way.
            let source = text::clean(file.read(SOURCE_LIMIT)?).with_context(|| file.to_string())?;
            let mut files = self.files.clone();
            files.push((language.file_name("main").into(), source));
            Program::build(
                &self.host,
                language,
                &files,
                Settings::saved_for(file)?.flags(),
            )
            .with_context(|| file.to_string())?
            .map_err(|error| anyhow!("{file} does not compile:\n{}", error.message))
        })
    }

    pub(crate) fn executor(&self, role: Role) -> Result<Box<dyn Executor>> {
        Ok(Box::new(Sandboxed::new(self.program(role)?, self.limits)))
    }

    /// An ending that the role does not have is the course's fault. A checker's message takes the place of stderr.
    pub(crate) fn run(&self, role: Role, call: &Call, care: Care) -> Result<Outcome> {
        let success = if role == Role::Check {
            CHECKER_ACCEPTS
        } else {
            Ending::Exited(0)
        };
        let outcome = self
            .idle
            .lend(&self.program(role)?, self.limits, |executor| {
                let assess = |outcome: Outcome| Ok((outcome.ending == success, outcome));
                let output_limit = (CASE_LIMIT.mebibytes << 20) as usize;
                let mut outcome =
                    policy::attempt(executor, call, output_limit, care, assess)?.result;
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
        let ended = ended(&outcome, self.limits);
        bail!(
            "{} is broken: it {ended}{rule}{}",
            self.name_of(role),
            last_words(&outcome)
        )
    }
}

pub(crate) fn last_words(outcome: &Outcome) -> String {
    let said = text::escape_invalid(&outcome.stderr[outcome.stderr.len().saturating_sub(2000)..]);
    match said.trim() {
        "" => String::new(),
        said if said.contains('\n') => format!(":\n{said}"),
        said => format!(": {said}"),
    }
}
