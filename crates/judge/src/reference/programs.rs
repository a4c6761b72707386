//! A reference made of a course's own programs, each of which is optional.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::contract::{Reference, Role, Solver};
use super::members::{CHECKER_ACCEPTS, Members, last_words};
use super::{simpler, values};
use crate::policy::Care;
use golf_model::shared::Shared;
use golf_model::task::{Comparison, InputKind, Task};
use golf_model::text;
use golf_runner::Executor;
use golf_runner::language::convention::{Call, Values};
use golf_sandbox::Ending;

/// Far enough apart that even an input which is only the size itself gets longer.
const PROBED_SIZES: [u64; 3] = [2, 16, 128];

pub(crate) struct Programs {
    task: Arc<Task>,
    members: Members,
    exhaustive: Shared<Vec<Vec<u8>>>,
    first_names: Shared<Vec<String>>,
}

/// What `generate` gets for a case. It fits a C `int`; under the default seed it is the case's index.
fn case_seed(seed: u64, index: u64) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(index) % (1 << 31)
}

impl Programs {
    pub(crate) fn new(task: &Arc<Task>, members: Members) -> Programs {
        Programs {
            task: task.clone(),
            members,
            exhaustive: Shared::default(),
            first_names: Shared::default(),
        }
    }

    fn output(&self, role: Role, call: &Call) -> Result<Vec<u8>> {
        text::clean(self.members.run(role, call, Care::Usual)?.stdout)
    }

    /// The inputs that a program prints, each followed by a NUL.
    fn inputs(&self, role: Role, call: &Call) -> Result<Vec<Vec<u8>>> {
        let printed = self.members.run(role, call, Care::Usual)?.stdout;
        let mut inputs: Vec<&[u8]> = printed.split(|&byte| byte == 0).collect();
        let rest = inputs.pop().unwrap_or_default();
        let unended = || {
            anyhow!(
                "{} is broken: it must print a NUL after each input",
                self.name_of(role)
            )
        };
        rest.trim_ascii()
            .is_empty()
            .then_some(())
            .ok_or_else(unended)?;
        inputs
            .into_iter()
            .map(|input| text::clean(input.to_vec()))
            .collect()
    }

    /// `which` says which of its inputs `role` made.
    fn valid(&self, input: Vec<u8>, role: Role, which: String) -> Result<Vec<u8>> {
        let invalid = |why| {
            anyhow!(
                "{} made an invalid input {which}: {why}",
                self.name_of(role)
            )
        };
        self.validate(input)?.map_err(invalid)
    }

    fn all_small(&self) -> Result<Arc<Vec<Vec<u8>>>> {
        self.exhaustive.get(|| match self.can(Role::Exhaustive) {
            true => self.inputs(Role::Exhaustive, &Call::default()),
            false => Ok(Vec::new()),
        })
    }

    fn generated(&self, arguments: &[u64]) -> Result<Vec<u8>> {
        let call = Call {
            args: arguments.iter().map(|it| it.to_string().into()).collect(),
            ..Call::default()
        };
        self.output(Role::Generate, &call)
    }

    /// An object's values come in the order of `names`.
    fn values_in_order(&self, input: &[u8], names: &[String]) -> Result<Values> {
        let spec = &self.task.spec;
        if !self.can(Role::Values) {
            return values::of(spec.input, input, &spec.values, names);
        }
        let printed = self.output(Role::Values, &Call::reading(input))?;
        values::of(InputKind::Json, &printed, &spec.values, names)
            .with_context(|| format!("{} is broken", self.name_of(Role::Values)))
    }

    /// The names of the first case's values, which stand for those of every case.
    fn first_names(&self) -> Result<Arc<Vec<String>>> {
        self.first_names.get(|| {
            let (spec, cases) = (&self.task.spec, self.task.published_cases()?);
            let (input, place) = match cases.first() {
                Some(case) => (self.clean(case.read()?.0)?, case.place()),
                None if self.can(Role::Generate) => {
                    (self.generate(0, 0)?, self.name_of(Role::Generate))
                }
                None => return Ok(spec.values.clone()),
            };
            let values = self.values_in_order(&input, &spec.values).context(place)?;
            Ok(values.into_iter().map(|(name, _)| name).collect())
        })
    }
}

impl Reference for Programs {
    fn can(&self, role: Role) -> bool {
        self.members.by_role.contains_key(&role)
    }

    fn name_of(&self, role: Role) -> String {
        self.members.name_of(role)
    }

    fn identity(&self) -> Result<String> {
        self.members.identity()
    }

    fn is_instant(&self) -> bool {
        false
    }

    /// It gets its final newline, unless every byte matters.
    fn clean(&self, mut input: Vec<u8>) -> Result<Vec<u8>> {
        if input.last().is_some_and(|&last| last != b'\n')
            && self.task.spec.comparison() != Comparison::Exact
        {
            input.push(b'\n');
        }
        Ok(input)
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        let input = self.clean(input)?;
        if !self.can(Role::Validate) {
            return Ok(Ok(input));
        }
        let outcome = self
            .members
            .run(Role::Validate, &Call::reading(&input), Care::Usual)?;
        Ok(match outcome.ending {
            Ending::Exited(0) => Ok(input),
            _ => Err(format!(
                "{} rejects it{}",
                self.name_of(Role::Validate),
                last_words(&outcome)
            )),
        })
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.output(Role::Solve, &self.solve_call(input))
    }

    fn solvers(&self) -> Vec<Solver> {
        Vec::from_iter(self.members.by_role.get(&Role::Solve).map(|member| Solver {
            name: member.file.to_string(),
            approach: None,
            language: Some(member.language.clone()),
        }))
    }

    fn solve_executor(&self) -> Result<Box<dyn Executor>> {
        self.members.executor(Role::Solve)
    }

    fn solve_call(&self, input: &[u8]) -> Call {
        let mut call = Call::reading(input);
        if self.task.spec.input == InputKind::Arguments {
            call.args = String::from_utf8_lossy(input)
                .lines()
                .map(OsString::from)
                .collect();
        }
        call
    }

    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>> {
        let seed = case_seed(seed, index);
        let which = format!("with seed {seed}");
        let input = self.generated(&[seed]).context(which.clone())?;
        self.valid(input, Role::Generate, which)
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        let generator = self.name_of(Role::Generate);
        if !self.can(Role::Generate) {
            return Err(format!("it has no {generator}"));
        }
        let lengths = |seed| -> Result<Vec<usize>> {
            let length = |&size| Ok(self.generated(&[seed, size])?.len());
            PROBED_SIZES.iter().map(length).collect()
        };
        for seed in 0..2 {
            let why = match lengths(seed) {
                Ok(lengths) if lengths.is_sorted_by(|a, b| a < b) => continue,
                Ok(_) => "makes no longer input for a larger size",
                Err(_) => "fails when it is given a size",
            };
            return Err(format!("{generator} {why}, its second argument"));
        }
        Ok(vec!["generated"])
    }

    fn scaled(&self, _: &str, size: u64, seed: u64) -> Result<Vec<u8>> {
        self.clean(self.generated(&[case_seed(seed, 0), size])?)
    }

    fn exhaustive_len(&self) -> Result<u64> {
        Ok(self.all_small()?.len() as u64)
    }

    fn exhaustive(&self, index: u64) -> Result<Vec<u8>> {
        let input = self
            .all_small()?
            .get(index as usize)
            .cloned()
            .context("no such exhaustive case")?;
        self.valid(input, Role::Exhaustive, format!("as number {}", index + 1))
    }

    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
        args: &[String],
    ) -> Result<Option<String>> {
        let files = [("input", input), ("answer", expected), ("feedback/", &[])];
        let words = files
            .iter()
            .map(|(name, _)| *name)
            .chain(args.iter().map(String::as_str));
        let call = Call {
            args: words.map(OsString::from).collect(),
            files: files
                .map(|(name, contents)| (name.into(), contents.to_vec()))
                .into(),
            ..Call::reading(output)
        };
        let outcome = self.members.run(Role::Check, &call, Care::Usual)?;
        Ok((outcome.ending != CHECKER_ACCEPTS)
            .then(|| format!("the checker rejects it{}", last_words(&outcome))))
    }

    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        if !self.can(Role::Simpler) {
            return Ok(Box::new(simpler::texts(input)));
        }
        let inputs = self.inputs(Role::Simpler, &Call::reading(input.as_bytes()))?;
        Ok(Box::new(
            inputs
                .into_iter()
                .filter_map(|input| String::from_utf8(input).ok()),
        ))
    }

    fn values(&self, input: &[u8]) -> Result<Values> {
        match &self.task.spec.values[..] {
            [] => self.values_in_order(input, &self.first_names().unwrap_or_default()),
            names => self.values_in_order(input, names),
        }
    }

    fn arity(&self) -> Result<usize> {
        Ok(self.first_names()?.len())
    }

    fn group(&self, input: &[u8]) -> Result<Option<String>> {
        let printed = text::decode(self.output(Role::Group, &Call::reading(input))?)?;
        let name = printed.trim();
        let is_known = self.task.spec.groups.iter().any(|group| group.name == name);
        match name {
            "" => Ok(None),
            _ if is_known => Ok(Some(name.to_owned())),
            _ => Err(anyhow!(
                "{} is broken: task.toml has no group `{name:.50}`",
                self.name_of(Role::Group)
            )),
        }
    }
}
