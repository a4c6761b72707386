//! The cases that a verdict rests on, by index: published, then generated, then exhaustive.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Judge;
use super::generated::Generated;
use super::jury::{Juror, Jury, Role};
use crate::course::task::Task;
use crate::reference::Approach;

/// How many published cases a course's own reference must get right before it is trusted.
const AUDITED_CASES: usize = 20;

#[derive(Clone, Debug)]
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub origin: Origin,
    /// An index into the task's groups.
    pub group: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Published(String),
    Generated { seed: u64, index: u64 },
    Exhaustive(u64),
    Remembered,
    Reduced(Box<Origin>),
    User,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Published(name) => write!(f, "published case {name}"),
            Origin::Generated { seed, index } => {
                write!(f, "generated case {} of seed {seed}", index + 1)
            }
            Origin::Exhaustive(index) => write!(f, "exhaustive case {}", index + 1),
            Origin::Remembered => write!(f, "an input that failed before"),
            Origin::Reduced(origin) => write!(f, "an input reduced from {origin}"),
            Origin::User => write!(f, "your input"),
        }
    }
}

impl Case {
    /// Puts the case in its group: the reference's choice, or else the innermost folder that is one.
    pub fn new(task: &Task, input: Vec<u8>, expected: Vec<u8>, origin: Origin) -> Case {
        let groups = task
            .spec
            .groups
            .iter()
            .map(|group| group.name.as_str())
            .enumerate();
        let group = match (task.built_in, &origin) {
            _ if task.spec.groups.is_empty() => None,
            (Some(reference), _) => {
                let name = reference.group(&String::from_utf8_lossy(&input));
                groups.into_iter().find(|&(_, group)| Some(group) == name)
            }
            (None, Origin::Published(name)) => {
                let holding =
                    groups.filter(|(_, group)| std::path::Path::new(name).starts_with(group));
                holding.max_by_key(|(_, group)| group.len())
            }
            (None, _) => None,
        };
        Case {
            input,
            expected,
            origin,
            group: group.map(|(index, _)| index),
        }
    }
}

pub struct Suite {
    pub jury: Arc<Jury>,
    pub seed: u64,
    pub generated: u64,
    pub exhaustive: u64,
    /// A built-in reference needs no store: it makes a case faster than one could be read.
    stored: Option<Generated>,
}

impl Suite {
    pub fn new(
        judge: &Judge,
        task: &Arc<Task>,
        seed: u64,
        generated: u64,
        exhaustive: bool,
    ) -> Result<Suite> {
        let jury = judge.jury(task)?;
        let uses_reference = task.built_in.is_none() && generated > 0;
        let generated = if jury.can(Role::Generate) {
            generated
        } else {
            0
        };
        let mut suite = Suite {
            exhaustive: task
                .built_in
                .filter(|_| exhaustive)
                .map_or(0, |reference| reference.exhaustive_len()),
            stored: None,
            jury,
            seed,
            generated,
        };
        ensure!(
            suite.len() > 0,
            "{} has no cases: add NAME.in and NAME.out",
            task.cases_folder
        );
        if uses_reference {
            suite.audit(judge)?;
            suite.stored = (generated > 0)
                .then(|| Generated::new(judge, &suite.jury, seed, generated))
                .transpose()?;
        }
        Ok(suite)
    }

    pub fn published(&self) -> u64 {
        self.jury.published.len() as u64
    }

    pub fn len(&self) -> u64 {
        self.published() + self.generated + self.exhaustive
    }

    pub fn case(&self, index: u64) -> Result<Case> {
        let task = &self.jury.task;
        if let Some(files) = self.jury.published.get(index as usize) {
            let (input, expected) = files.read()?;
            let input = match task.built_in {
                Some(reference) => reference
                    .normalize(&String::from_utf8_lossy(&input))
                    .with_context(|| files.input.as_ref().unwrap_or(&files.answer).to_string())?
                    .into_bytes(),
                None => self.jury.finish_input(input),
            };
            return Ok(Case::new(
                task,
                input,
                expected,
                Origin::Published(files.name.clone()),
            ));
        }
        let index = index - self.published();
        let origin = match index.checked_sub(self.generated) {
            Some(index) => Origin::Exhaustive(index),
            None => Origin::Generated {
                seed: self.seed,
                index,
            },
        };
        let (input, expected) = match (task.built_in, &self.stored) {
            (Some(reference), _) => {
                let input = match origin {
                    Origin::Exhaustive(index) => reference
                        .exhaustive(index)
                        .context("no such exhaustive case")?,
                    _ => reference.generate(self.seed, index),
                };
                let expected = reference
                    .solve(&input, Approach::Loops)
                    .with_context(|| format!("{origin} is invalid"))?;
                (input.into_bytes(), expected.into_bytes())
            }
            (None, Some(stored)) => stored.case(index)?,
            (None, None) => bail!("task {} has no {origin}", task.name),
        };
        Ok(Case::new(task, input, expected, origin))
    }

    /// A reference that gets a published case wrong would turn its own fault into verdicts.
    fn audit(&self, judge: &Judge) -> Result<()> {
        let jury = &self.jury;
        if !jury.can(Role::Solve) && !jury.can(Role::Validate) {
            return Ok(());
        }
        let key = crate::cache::Key::new("audit")
            .with(&*jury.digest(judge)?)
            .with_fields(judge.sandbox.is_confined());
        if judge.cache.get(&key).is_some() {
            return Ok(());
        }
        let mut juror = Juror::new(judge, jury.clone());
        for index in 0..jury.published.len().min(AUDITED_CASES) {
            let case = self.case(index as u64)?;
            let (input, origin) = (case.input.clone(), &case.origin);
            let input = juror
                .validate(input)?
                .map_err(|why| anyhow!("{origin} of task {}: {why}", jury.task.name))?;
            if jury.can(Role::Solve) {
                let output = juror
                    .solve(&input)
                    .with_context(|| format!("on {origin}"))?;
                if let Some(why) = juror.objection(&case, &output, 0)? {
                    let checker = jury
                        .can(Role::Check)
                        .then(|| format!(" or {}", jury.name_of(Role::Check)));
                    bail!(
                        "{}{} is broken: on {origin}, {why}",
                        jury.name_of(Role::Solve),
                        checker.unwrap_or_default()
                    );
                }
            }
        }
        judge.cache.put(&key, b"");
        Ok(())
    }
}
