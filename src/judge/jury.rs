//! A task's authority: its published cases, and the reference that validates, generates, solves and checks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::program::{Files, Program};
use super::runner::Runner;
use super::suite::{Case, Origin};
use super::{Judge, Shared, compare, tester};
use crate::cache::Key;
use crate::course::cases::CaseFiles;
use crate::course::node::{CASE_LIMIT, Node, SOURCE_LIMIT};
use crate::course::submission::Settings;
use crate::course::task::{Comparison, InputKind, Task};
use crate::course::{relative_to_working_folder, text};
use crate::language::Language;
use crate::language::forms::Call;
use crate::reference::Approach;
use crate::sandbox::{Ending, Limits, Outcome};

const CHECKER_ACCEPTS: Ending = Ending::Exited(42);
const CHECKER_REJECTS: Ending = Ending::Exited(43);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solve,
    Generate,
    Validate,
    Check,
}

const ROLES: [(&str, Role); 4] = [
    ("solve", Role::Solve),
    ("generate", Role::Generate),
    ("validate", Role::Validate),
    ("check", Role::Check),
];

struct Member {
    file: Node,
    language: Arc<Language>,
    program: Shared<Program>,
}

pub struct Jury {
    pub task: Arc<Task>,
    pub published: Vec<CaseFiles>,
    members: BTreeMap<Role, Member>,
    /// Everything in the reference's folder, which each of its programs finds beside itself.
    files: Files,
    digest: Shared<String>,
}

impl Jury {
    pub fn new(judge: &Judge, task: &Arc<Task>) -> Result<Jury> {
        let (mut members, mut files) = (BTreeMap::<Role, Member>::new(), Files::new());
        if let Some(folder) = task
            .programs_folder
            .as_deref()
            .map(relative_to_working_folder)
        {
            for file in Node::Disk(folder.clone()).files()? {
                let name = file.path().strip_prefix(&folder)?.to_owned();
                files.push((name.clone().into(), file.read(CASE_LIMIT)?));
                let stem = name.with_extension("").to_string_lossy().to_lowercase();
                let Some(&(_, role)) = ROLES.iter().find(|(known, _)| *known == stem) else {
                    continue;
                };
                let language = match judge.languages.by_extension(&file.extension()) {
                    Some(language) => language,
                    None if ["h", "hpp", "md", "txt", "toml"]
                        .contains(&file.extension().as_str()) =>
                    {
                        continue;
                    }
                    None => bail!("{file}: no language has this extension; add one in golf.toml"),
                };
                if let Some(other) = members.get(&role) {
                    bail!("{} and {file} do the same job; keep one", other.file);
                }
                members.insert(
                    role,
                    Member {
                        file,
                        language,
                        program: Shared::default(),
                    },
                );
            }
        }
        if let (Some(generator), false) = (
            members.get(&Role::Generate),
            members.contains_key(&Role::Solve),
        ) {
            ensure!(
                members.contains_key(&Role::Check),
                "{} makes inputs, but there is no solve.EXT to answer them",
                generator.file
            );
        }
        Ok(Jury {
            task: task.clone(),
            published: task.published_cases()?,
            members,
            files,
            digest: Shared::default(),
        })
    }

    pub fn can(&self, role: Role) -> bool {
        self.members.contains_key(&role) || (self.task.built_in.is_some() && role != Role::Check)
    }

    /// The file that has this role, for messages.
    pub fn name_of(&self, role: Role) -> String {
        self.members.get(&role).map_or_else(
            || format!("the reference of {}", self.task.name),
            |member| member.file.to_string(),
        )
    }

    /// A hash of everything about the task that a verdict depends on.
    pub fn digest(&self, judge: &Judge) -> Result<Arc<String>> {
        self.digest.get(|| {
            let mut key = Key::new("task")
                .with(&self.task.name)
                .with_fields((&self.task.spec, self.task.is_bare()));
            for case in &self.published {
                let (input, answer) = case.read()?;
                key = key.with(&case.name).with(input).with(answer);
            }
            for member in self.members.values() {
                let toolchain = member.language.toolchain(&judge.cache);
                key = key.with(
                    &toolchain
                        .map_err(|missing| anyhow!("{}: {missing}", member.file))?
                        .identity,
                );
            }
            Ok(self
                .files
                .iter()
                .fold(key, |key, (name, contents)| {
                    key.with(name.as_encoded_bytes()).with(contents)
                })
                .hex())
        })
    }

    /// An input as a program should get it: with its final newline, unless every byte matters.
    pub fn finish_input(&self, mut input: Vec<u8>) -> Vec<u8> {
        if input.last().is_some_and(|&last| last != b'\n')
            && self.task.spec.comparison() != Comparison::Exact
        {
            input.push(b'\n');
        }
        input
    }

    pub fn program(&self, judge: &Judge, role: Role) -> Result<Arc<Program>> {
        let name = &self.task.name;
        let stem = format!("{role:?}").to_lowercase();
        let member = self
            .members
            .get(&role)
            .with_context(|| format!("task {name} has no reference/{name}/{stem}.EXT"))?;
        member.program.get(|| {
            // Unlike a submission, a reference is not counted, so it may be saved in any way.
            let source = text::clean(member.file.read(SOURCE_LIMIT)?)
                .with_context(|| member.file.to_string())?;
            let files = [
                self.files.clone(),
                vec![(member.language.file_name("main").into(), source)],
            ]
            .concat();
            let settings = Settings::saved_for(&member.file)?;
            let built = Program::build(judge, &member.language, &files, settings.flags())
                .with_context(|| member.file.to_string())?;
            built.map_err(|error| anyhow!("{} does not compile:\n{}", member.file, error.message))
        })
    }
}

/// One thread's way to consult a jury.
pub struct Juror<'a> {
    judge: &'a Judge<'a>,
    pub jury: Arc<Jury>,
    runners: BTreeMap<Role, Runner<'a>>,
}

impl<'a> Juror<'a> {
    pub fn new(judge: &'a Judge, jury: Arc<Jury>) -> Juror<'a> {
        Juror {
            judge,
            jury,
            runners: BTreeMap::new(),
        }
    }

    /// The input in its clean form, or why it is not valid. Without a validator, every input is.
    pub fn validate(&mut self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        if let Some(reference) = self.jury.task.built_in {
            let clean = reference.normalize(&String::from_utf8_lossy(&input));
            return Ok(clean
                .map(String::into_bytes)
                .map_err(|error| error.to_string()));
        }
        let call = Call {
            stdin: self.jury.finish_input(input),
            ..Call::default()
        };
        if !self.jury.can(Role::Validate) {
            return Ok(Ok(call.stdin));
        }
        let outcome = self.run(Role::Validate, &call, |ending| {
            matches!(ending, Ending::Exited(_))
        })?;
        Ok(match outcome.ending {
            Ending::Exited(0) => Ok(call.stdin),
            _ => Err(format!(
                "{} rejects it{}",
                self.jury.name_of(Role::Validate),
                last_words(&outcome)
            )),
        })
    }

    pub fn solve(&mut self, input: &[u8]) -> Result<Vec<u8>> {
        if let Some(reference) = self.jury.task.built_in {
            return Ok(reference
                .solve(&String::from_utf8_lossy(input), Approach::Loops)?
                .into_bytes());
        }
        let call = self.solve_call(input);
        text::clean(
            self.run(Role::Solve, &call, |ending| ending == Ending::Exited(0))?
                .stdout,
        )
    }

    /// One run of a course's own `solve` in a new process, for timing it.
    pub fn solve_cold(&mut self, input: &[u8]) -> Result<Outcome> {
        let call = self.solve_call(input);
        self.runner(Role::Solve)?
            .cold(&call, (CASE_LIMIT.mebibytes << 20) as usize)
    }

    fn solve_call(&self, input: &[u8]) -> Call {
        let mut call = Call {
            stdin: input.to_vec(),
            ..Call::default()
        };
        if self.jury.task.spec.input == InputKind::Arguments {
            call.args = String::from_utf8_lossy(input)
                .lines()
                .map(OsString::from)
                .collect();
        }
        call
    }

    pub fn generate(&mut self, seed: u64) -> Result<Vec<u8>> {
        let call = Call {
            args: vec![seed.to_string().into()],
            ..Call::default()
        };
        let outcome = self.run(Role::Generate, &call, |ending| ending == Ending::Exited(0));
        text::clean(outcome.with_context(|| format!("with seed {seed}"))?.stdout)
    }

    /// Why `output` is wrong, if it is. Its coordinates count from `base`.
    pub fn objection(&mut self, case: &Case, output: &[u8], base: u8) -> Result<Option<String>> {
        let (task, input, expected) = (self.jury.task.clone(), &case.input, &case.expected);
        let spec = &match &case.origin {
            Origin::Published(name) => task.spec.for_case(name),
            _ => Cow::Borrowed(&task.spec),
        };
        if !self.jury.can(Role::Check) {
            return compare::objection(spec, expected, output, base);
        }
        let places = ["input", "answer", "feedback/"].map(OsString::from);
        let call = Call {
            args: places
                .iter()
                .cloned()
                .chain(spec.checker_args.iter().map(OsString::from))
                .collect(),
            files: places
                .into_iter()
                .zip([input.to_vec(), expected.to_vec(), Vec::new()])
                .collect(),
            stdin: output.to_vec(),
            source: None,
        };
        let outcome = self.run(Role::Check, &call, |ending| {
            [CHECKER_ACCEPTS, CHECKER_REJECTS].contains(&ending)
        })?;
        Ok((outcome.ending == CHECKER_REJECTS).then(|| {
            let files = self
                .runners
                .get(&Role::Check)
                .map(Runner::files_left)
                .unwrap_or_default();
            let feedback = files
                .into_iter()
                .find(|(name, _)| name == "feedback/judgemessage.txt");
            let stderr = feedback.map_or(outcome.stderr.clone(), |(_, message)| message);
            format!(
                "the checker rejects it{}",
                last_words(&Outcome { stderr, ..outcome })
            )
        }))
    }

    fn runner(&mut self, role: Role) -> Result<&mut Runner<'a>> {
        let task_limits = self.judge.limits(&self.jury.task);
        // A tight limit is meant for submissions.
        let limits = Limits {
            time: (task_limits.time * 2).max(std::time::Duration::from_secs(10)),
            memory: task_limits.memory.max(2 << 30),
            ..task_limits
        };
        Ok(match self.runners.entry(role) {
            std::collections::btree_map::Entry::Occupied(slot) => slot.into_mut(),
            std::collections::btree_map::Entry::Vacant(slot) => slot.insert(Runner::new(
                self.judge,
                self.jury.program(self.judge, role)?,
                limits,
            )),
        })
    }

    /// Only success is believed warm; an ending that is not `proper` cold is the course's fault.
    fn run(&mut self, role: Role, call: &Call, proper: impl Fn(Ending) -> bool) -> Result<Outcome> {
        let runner = self.runner(role)?;
        let limits = runner.limits;
        let output_limit = (CASE_LIMIT.mebibytes << 20) as usize;
        let success = if role == Role::Check {
            CHECKER_ACCEPTS
        } else {
            Ending::Exited(0)
        };
        let outcome = match runner.warm(call, output_limit)? {
            Some(outcome)
                if outcome.ending == success
                    || outcome.ending == Ending::Exceeded(crate::sandbox::Limit::Output) =>
            {
                outcome
            }
            _ => runner.cold(call, output_limit)?,
        };
        if !proper(outcome.ending) {
            let rule = if role == Role::Check {
                " (a checker exits with 42 or 43)"
            } else {
                ""
            };
            let ended = tester::ended(outcome.ending, limits);
            bail!(
                "{} is broken: it {ended}{rule}{}",
                self.jury.name_of(role),
                last_words(&outcome)
            );
        }
        Ok(outcome)
    }
}

fn last_words(outcome: &Outcome) -> String {
    let said = text::escape_invalid(&outcome.stderr[outcome.stderr.len().saturating_sub(2000)..]);
    match said.trim() {
        "" => String::new(),
        said if said.contains('\n') => format!(":\n{said}"),
        said => format!(": {said}"),
    }
}
