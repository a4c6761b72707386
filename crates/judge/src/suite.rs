//! The cases of a task, by index: first the published ones, then the generated ones, then the exhaustive ones.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::assess::check_output;
use super::case::{Case, Origin};
use super::generated::{Generated, Parts};
use crate::reference::{Role, TaskReference};
use golf_model::cases::PublishedCase;
use golf_model::shared::Shared;
use golf_model::task::{Comparison, InputKind, Task};
use golf_model::text;
use golf_runner::RunContext;
use golf_runner::cache::CacheKey;
use golf_runner::event::Step;
use golf_runner::language::convention::Example;

/// How many published cases a course's own reference must get right before it is trusted.
const AUDITED_CASES: u64 = 20;
/// How many cases are generated twice, to check that the generator is deterministic.
const REPEATED_CASES: u64 = 8;
/// A generator is reported as constant only if this many seeds give the same input.
const MIN_SEEDS_COMPARED: u64 = 30;

/// The cases that a submission must pass. Each is read or generated when it is asked for.
pub struct Suite {
    /// The task that the cases belong to.
    pub task: Arc<Task>,
    /// Generates and solves the cases that are not published.
    pub reference: Arc<dyn TaskReference>,
    /// Selects the generated cases.
    pub seed: u64,
    /// How many cases are generated.
    pub generated: u64,
    /// How many exhaustive cases there are.
    pub exhaustive: u64,
    /// Whether generated cases were asked for. If not, the reference is not used to reduce a failure either.
    pub(crate) uses_reference: bool,
    published: Arc<Vec<PublishedCase>>,
    store: Generated,
    digest: Shared<String>,
    audited: Shared<()>,
    generator_checked: Shared<()>,
}

impl Suite {
    /// A suite with up to `generated` generated cases. It is an error if the suite has no case at all.
    pub fn new(
        task: &Arc<Task>,
        reference: Arc<dyn TaskReference>,
        seed: u64,
        generated: u64,
        exhaustive: bool,
    ) -> Result<Suite> {
        let suite = Suite {
            published: task.published_cases()?,
            generated: if reference.has_role(Role::Generate) {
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
            generator_checked: Shared::default(),
            reference,
            seed,
        };
        ensure!(
            suite.len() > 0,
            "{} has no cases: add NAME.in and NAME.out{}",
            task.cases_folder,
            if task.has_only_cases() {
                ""
            } else {
                ", or list them in the task's cases.txt"
            }
        );
        Ok(suite)
    }

    /// How many published cases there are.
    pub fn published(&self) -> u64 {
        self.published.len() as u64
    }

    /// How many cases there are in all, which is never 0.
    #[expect(clippy::len_without_is_empty, reason = "a suite is never empty")]
    pub fn len(&self) -> u64 {
        self.published() + self.generated + self.exhaustive
    }

    /// A hash of everything about the task that a verdict depends on.
    pub fn digest(&self) -> Result<Arc<String>> {
        self.digest.get(|| {
            let task = &self.task;
            let mut key = CacheKey::new("task")
                .with(&task.name)
                .with_fields((&task.spec, task.has_only_cases()));
            for case in self.published.iter() {
                let (input, answer) = case.read()?;
                key = key.with(&case.name).with(input).with(answer);
            }
            Ok(key.with(self.reference.identity()?).hex())
        })
    }

    /// Checks the reference and generates the cases, so that an error in the reference is found before any verdict is
    /// given.
    pub(crate) fn prepare(&self, host: &RunContext) -> Result<()> {
        if self.reference.is_instant() || !self.uses_reference && self.exhaustive == 0 {
            return Ok(());
        }
        let key = |kind| anyhow::Ok(CacheKey::new(kind).with(&*self.digest()?));
        if self.reference.has_role(Role::Solve) || self.reference.has_role(Role::Validate) {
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
        self.generator_checked.get(|| {
            let key = key.with("checked");
            if host.cache.get(&key).is_none() {
                self.check_generator()?;
                host.cache.put(&key, b"");
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Fails unless the generator's output depends on its seed, and on nothing else.
    fn check_generator(&self) -> Result<()> {
        let name = self.reference.name_of(Role::Generate);
        let generate = |index| self.reference.generate(self.seed, index);
        let stored = |index| anyhow::Ok(self.case(self.published() + index)?.input);
        for index in 0..self.generated.min(REPEATED_CASES) {
            ensure!(
                generate(index)? == stored(index)?,
                "{name} is broken: it made two different inputs from one seed, so a failure could not be repeated; \
                 seed its random numbers with its first argument"
            );
        }
        let first = stored(0)?;
        let others = (1..self.generated)
            .map(stored)
            .chain((self.generated..MIN_SEEDS_COMPARED).map(generate));
        for other in others {
            if other? != first || self.task.spec.input == InputKind::None {
                return Ok(());
            }
        }
        ensure!(!first.is_empty(), "{name} is broken: it prints nothing");
        bail!(
            "{name} is broken: it ignores its seed, which is its first argument, and always makes the same input"
        )
    }

    /// A suite of only the first few published cases, or of as many generated ones if none is published.
    pub(crate) fn first(&self, count: u64) -> Suite {
        let published = self.published.iter().take(count as usize).cloned();
        Suite {
            published: Arc::new(published.collect()),
            generated: if self.published.is_empty() {
                self.generated.min(count)
            } else {
                0
            },
            exhaustive: if self.len() == self.exhaustive {
                self.exhaustive.min(count)
            } else {
                0
            },
            uses_reference: false,
            task: self.task.clone(),
            reference: self.reference.clone(),
            seed: self.seed,
            store: Generated::default(),
            digest: Shared::default(),
            audited: Shared::default(),
            generator_checked: Shared::default(),
        }
    }

    /// Whether some published input has no final newline in its file.
    pub(crate) fn has_input_without_newline(&self) -> bool {
        let mut inputs = self.published.iter().flat_map(PublishedCase::read);
        inputs.any(|(input, _)| input.last().is_some_and(|&last| last != b'\n'))
    }

    /// The case with this index.
    pub fn case(&self, index: u64) -> Result<Case> {
        let Some(index) = index.checked_sub(self.published()) else {
            return self.published_case(&self.published[index as usize]);
        };
        let (parts, origin) = match index.checked_sub(self.generated) {
            Some(index) => {
                let origin = Origin::Exhaustive(index);
                (
                    self.with_answer(self.reference.exhaustive(index)?, &origin)?,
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
        Ok(self.case_from_parts(parts, origin))
    }

    /// The first cases, from which types and conventions are worked out.
    pub(crate) fn first_cases(&self) -> impl Iterator<Item = Result<Case>> {
        // An inferred input may be invalid, so it must not change how the others are passed.
        let generated = match self.reference.is_inferred() && self.published() > 0 {
            true => 0,
            false => self.generated.min(20),
        };
        let count = self.published().min(1000) + generated;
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

    /// Makes a case from a valid input that is not in the suite.
    pub fn case_for(&self, input: Vec<u8>, origin: Origin) -> Result<Case> {
        Ok(self.case_from_parts(self.with_answer(input, &origin)?, origin))
    }

    /// Reads a published case. The reference chooses its group; otherwise the group is the innermost folder that names
    /// one.
    fn published_case(&self, files: &PublishedCase) -> Result<Case> {
        let (input, answer) = files.read()?;
        let place = || files.location();
        let lacks_newline = !input.ends_with(b"\n");
        let input = self.reference.normalize(input).with_context(place)?;
        let names = self.task.spec.groups.iter().map(|group| &group.name);
        let folder = names
            .filter(|name| Path::new(&files.name).starts_with(name))
            .max_by_key(|name| name.len());
        let group = self
            .group_of(&input)
            .with_context(place)?
            .or(folder.cloned());
        Ok(Case {
            is_secret: self.task.is_secret(files),
            has_added_newline: lacks_newline && input.ends_with(b"\n"),
            ..self.case_from_parts(
                [input, answer, group.unwrap_or_default().into()],
                Origin::Published(files.name.clone()),
            )
        })
    }

    fn generate(&self, index: u64) -> Result<Parts> {
        let seed = self.seed;
        self.with_answer(
            self.reference.generate(seed, index)?,
            &Origin::Generated { seed, index },
        )
    }

    /// Adds the expected output and the group to an input. The output is empty if the task has only a checker.
    fn with_answer(&self, input: Vec<u8>, origin: &Origin) -> Result<Parts> {
        let start = || text::escape_invalid(&input[..input.len().min(200)]);
        let place = || format!("on {origin} ({:?})", start());
        let answer = self
            .reference
            .has_role(Role::Solve)
            .then(|| self.reference.solve(&input));
        let answer = answer.transpose().with_context(place)?.unwrap_or_default();
        let group = self
            .group_of(&input)
            .with_context(place)?
            .unwrap_or_default();
        Ok([input, answer, group.into()])
    }

    fn group_of(&self, input: &[u8]) -> Result<Option<String>> {
        match self.task.spec.groups.is_empty() || !self.reference.has_role(Role::Group) {
            true => Ok(None),
            false => self.reference.group(input),
        }
    }

    fn case_from_parts(&self, [input, answer, group]: Parts, origin: Origin) -> Case {
        let group = (self.task.spec.groups.iter()).position(|known| known.name.as_bytes() == group);
        let case = match origin {
            Origin::Published(_) => Case::new(input, Some(answer), origin),
            _ => self.reference.new_case(input, answer, origin),
        };
        Case { group, ..case }
    }

    /// Checks the reference against a published case. A wrong reference would otherwise cause wrong verdicts.
    fn audit(&self, index: u64) -> Result<()> {
        let (case, reference) = (self.case(index)?, &*self.reference);
        let origin = &case.origin;
        let invalid = |why| anyhow!("{origin} of task {}: {why}", self.task.name);
        let input = reference.validate(case.input.clone())?.map_err(invalid)?;
        if !reference.has_role(Role::Solve) {
            return Ok(());
        }
        let output = reference
            .solve(&input)
            .with_context(|| format!("on {origin}"))?;
        let Some(why) = check_output(&self.task, reference, &case, &output, 0)? else {
            return Ok(());
        };
        let suspects = [Role::Solve, Role::Check]
            .into_iter()
            .filter(|&role| reference.has_role(role));
        let suspects: Vec<String> = suspects.map(|role| reference.name_of(role)).collect();
        bail!("{} is broken: on {origin}, {why}", suspects.join(" or "))
    }
}
