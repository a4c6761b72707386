//! The cases that a verdict rests on, by index: published, then generated, then exhaustive.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::assess::objection;
use super::case::{Case, Origin};
use super::generated::{Generated, Parts};
use crate::reference::{Reference, Role};
use golf_model::cases::PublishedCase;
use golf_model::shared::Shared;
use golf_model::task::{Comparison, InputKind, Task};
use golf_model::text;
use golf_runner::Host;
use golf_runner::cache::Key;
use golf_runner::event::Step;
use golf_runner::language::convention::Example;

/// How many published cases a course's own reference must get right before it is trusted.
const AUDITED_CASES: u64 = 20;

pub struct Suite {
    pub task: Arc<Task>,
    pub reference: Arc<dyn Reference>,
    pub seed: u64,
    pub generated: u64,
    pub exhaustive: u64,
    /// Whether more than the published cases were asked for, so that the reference has a say.
    pub(crate) uses_reference: bool,
    published: Arc<Vec<PublishedCase>>,
    store: Generated,
    digest: Shared<String>,
    audited: Shared<()>,
}

impl Suite {
    pub fn new(
        task: &Arc<Task>,
        reference: Arc<dyn Reference>,
        seed: u64,
        generated: u64,
        exhaustive: bool,
    ) -> Result<Suite> {
        let suite = Suite {
            published: task.published_cases()?,
            generated: if reference.can(Role::Generate) {
                generated
            } else {
                0
            },
            exhaustive: if exhaustive {
                reference.exhaustive_len()?
            } else {
                0
            },
            uses_reference: generated > 0,
            task: task.clone(),
            store: Generated::default(),
            digest: Shared::default(),
            audited: Shared::default(),
            reference,
            seed,
        };
        ensure!(
            suite.len() > 0,
            "{} has no cases: add NAME.in and NAME.out",
            task.cases_folder
        );
        Ok(suite)
    }

    pub fn published(&self) -> u64 {
        self.published.len() as u64
    }

    pub fn len(&self) -> u64 {
        self.published() + self.generated + self.exhaustive
    }

    /// A hash of everything about the task that a verdict depends on.
    pub fn digest(&self) -> Result<Arc<String>> {
        self.digest.get(|| {
            let task = &self.task;
            let mut key = Key::new("task")
                .with(&task.name)
                .with_fields((&task.spec, task.is_bare()));
            for case in self.published.iter() {
                let (input, answer) = case.read()?;
                key = key.with(&case.name).with(input).with(answer);
            }
            Ok(key.with(self.reference.identity()?).hex())
        })
    }

    /// Tries the reference and generates the cases, so that its faults are found before any verdict is given.
    pub(crate) fn prepare(&self, host: &Host) -> Result<()> {
        if self.reference.is_instant() || !self.uses_reference && self.exhaustive == 0 {
            return Ok(());
        }
        let key = |kind| anyhow::Ok(Key::new(kind).with(&*self.digest()?));
        if self.reference.can(Role::Solve) || self.reference.can(Role::Validate) {
            self.audited.get(|| {
                if host.cache.get(&key("audit")?).is_none() {
                    (0..self.published().min(AUDITED_CASES))
                        .try_for_each(|index| self.audit(index))?;
                    host.cache.put(&key("audit")?, b"");
                }
                Ok(())
            })?;
        }
        if self.generated == 0 {
            return Ok(());
        }
        host.report(&self.task.name, Step::Generating(self.generated));
        let key = key("cases")?.with_fields(self.seed);
        self.store
            .fill(host, &key, self.generated, &|index| self.generate(index))?;
        let is_empty = |index| {
            self.case(self.published() + index)
                .is_ok_and(|case| case.input.is_empty())
        };
        let is_silent = self.generated > 1
            && self.task.spec.input != InputKind::None
            && (0..self.generated).all(is_empty);
        ensure!(
            !is_silent,
            "{} is broken: it prints nothing",
            self.reference.name_of(Role::Generate)
        );
        Ok(())
    }

    pub fn case(&self, index: u64) -> Result<Case> {
        let Some(index) = index.checked_sub(self.published()) else {
            return self.published_case(&self.published[index as usize]);
        };
        let (parts, origin) = match index.checked_sub(self.generated) {
            Some(index) => {
                let origin = Origin::Exhaustive(index);
                (
                    self.answered(self.reference.exhaustive(index)?, &origin)?,
                    origin,
                )
            }
            None => {
                let parts = self
                    .store
                    .case(index)?
                    .map_or_else(|| self.generate(index), Ok)?;
                (
                    parts,
                    Origin::Generated {
                        seed: self.seed,
                        index,
                    },
                )
            }
        };
        Ok(self.assembled(parts, origin))
    }

    /// The first cases, from which types and conventions are worked out.
    pub(crate) fn first_cases(&self) -> impl Iterator<Item = Result<Case>> {
        let count = self.published().min(1000) + self.generated.min(20);
        (0..count).map(|index| self.case(index))
    }

    pub(crate) fn examples(&self) -> Result<Vec<Example>> {
        let example = |case: Case| {
            let values = self.reference.values(&case.input);
            let values =
                values.with_context(|| format!("task {}, {}", self.task.name, case.origin))?;
            let result =
                (self.task.spec.comparison() == Comparison::Json).then(|| case.result().ok());
            Ok((case.input, values, result.flatten()))
        };
        self.first_cases().map(|case| example(case?)).collect()
    }

    /// A case of this task for a valid input from elsewhere.
    pub fn case_for(&self, input: Vec<u8>, origin: Origin) -> Result<Case> {
        Ok(self.assembled(self.answered(input, &origin)?, origin))
    }

    /// Its group is the reference's choice, or else the innermost folder that is one.
    fn published_case(&self, files: &PublishedCase) -> Result<Case> {
        let (input, answer) = files.read()?;
        let place = || files.place();
        let input = self.reference.clean(input).with_context(place)?;
        let names = self.task.spec.groups.iter().map(|group| &group.name);
        let folder = names
            .filter(|name| Path::new(&files.name).starts_with(name))
            .max_by_key(|name| name.len());
        let group = self
            .group_of(&input)
            .with_context(place)?
            .or(folder.cloned());
        Ok(self.assembled(
            [input, answer, group.unwrap_or_default().into()],
            Origin::Published(files.name.clone()),
        ))
    }

    fn generate(&self, index: u64) -> Result<Parts> {
        let seed = self.seed;
        self.answered(
            self.reference.generate(seed, index)?,
            &Origin::Generated { seed, index },
        )
    }

    /// With a checker, a task needs no answers.
    fn answered(&self, input: Vec<u8>, origin: &Origin) -> Result<Parts> {
        let start = || text::escape_invalid(&input[..input.len().min(200)]);
        let place = || format!("on {origin} ({:?})", start());
        let answer = self
            .reference
            .can(Role::Solve)
            .then(|| self.reference.solve(&input));
        let answer = answer.transpose().with_context(place)?.unwrap_or_default();
        let group = self
            .group_of(&input)
            .with_context(place)?
            .unwrap_or_default();
        Ok([input, answer, group.into()])
    }

    fn group_of(&self, input: &[u8]) -> Result<Option<String>> {
        match self.task.spec.groups.is_empty() || !self.reference.can(Role::Group) {
            true => Ok(None),
            false => self.reference.group(input),
        }
    }

    fn assembled(&self, [input, answer, group]: Parts, origin: Origin) -> Case {
        let group = (self.task.spec.groups.iter()).position(|known| known.name.as_bytes() == group);
        Case {
            input,
            expected: Some(answer),
            origin,
            group,
        }
    }

    /// A reference that gets a published case wrong would turn its own fault into verdicts.
    fn audit(&self, index: u64) -> Result<()> {
        let (case, reference) = (self.case(index)?, &*self.reference);
        let origin = &case.origin;
        let invalid = |why| anyhow!("{origin} of task {}: {why}", self.task.name);
        let input = reference.validate(case.input.clone())?.map_err(invalid)?;
        if !reference.can(Role::Solve) {
            return Ok(());
        }
        let output = reference
            .solve(&input)
            .with_context(|| format!("on {origin}"))?;
        let Some(why) = objection(&self.task, reference, &case, &output, 0)? else {
            return Ok(());
        };
        let suspects = [Role::Solve, Role::Check]
            .into_iter()
            .filter(|&role| reference.can(role));
        let suspects: Vec<String> = suspects.map(|role| reference.name_of(role)).collect();
        bail!("{} is broken: on {origin}, {why}", suspects.join(" or "))
    }
}
