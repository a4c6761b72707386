//! A reference that consists of a course's own programs, each of which is optional.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::interface::{Role, Solver, TaskReference};
use super::program_set::{CHECKER_ACCEPTS, ProgramSet, stderr_suffix};
use super::{reductions, values};

use golf_model::shared::Shared;
use golf_model::task::{Comparison, InputKind, Task};
use golf_model::text;
use golf_runner::Executor;
use golf_runner::language::convention::{RunInput, Values};
use golf_sandbox::Ending;

/// The sizes that test whether a generator can scale. They differ in length even when printed as numbers.
const PROBED_SIZES: [u64; 3] = [2, 16, 128];

pub(crate) struct ProgramReference {
    task: Arc<Task>,
    programs: ProgramSet,
    exhaustive: Shared<Vec<Vec<u8>>>,
    first_names: Shared<Vec<String>>,
}

/// The seed that `generate` gets for a case. It fits a C `int`, and under the default seed it is the case's index.
fn case_seed(seed: u64, index: u64) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(index) % (1 << 31)
}

impl ProgramReference {
    pub(crate) fn new(task: &Arc<Task>, programs: ProgramSet) -> ProgramReference {
        ProgramReference {
            task: task.clone(),
            programs,
            exhaustive: Shared::default(),
            first_names: Shared::default(),
        }
    }

    fn output(&self, role: Role, call: &RunInput) -> Result<Vec<u8>> {
        text::clean(self.programs.run(role, call)?.stdout)
    }

    /// The inputs that a program prints, each followed by a NUL.
    fn inputs(&self, role: Role, call: &RunInput) -> Result<Vec<Vec<u8>>> {
        let printed = self.programs.run(role, call)?.stdout;
        let mut inputs: Vec<&[u8]> = printed.split(|&byte| byte == 0).collect();
        let rest = inputs.pop().unwrap_or_default();
        if !rest.trim_ascii().is_empty() {
            let name = self.name_of(role);
            bail!("{name} is broken: it must print a NUL after each input");
        }
        inputs.iter().map(|it| text::clean(it.to_vec())).collect()
    }

    /// Validates an input that the program of `role` made. `which` identifies the input in the error.
    fn require_valid(&self, input: Vec<u8>, role: Role, which: String) -> Result<Vec<u8>> {
        let name = self.name_of(role);
        let invalid = |why| anyhow!("{name} made an invalid input {which}: {why}");
        self.validate(input)?.map_err(invalid)
    }

    fn exhaustive_inputs(&self) -> Result<Arc<Vec<Vec<u8>>>> {
        self.exhaustive
            .get(|| match self.has_role(Role::Exhaustive) {
                true => self.inputs(Role::Exhaustive, &RunInput::default()),
                false => Ok(Vec::new()),
            })
    }

    fn run_generator(&self, arguments: &[u64]) -> Result<Vec<u8>> {
        let call = RunInput {
            args: arguments.iter().map(|it| it.to_string().into()).collect(),
            ..RunInput::default()
        };
        self.output(Role::Generate, &call)
    }

    /// The values of an input. Those of a JSON object are put in the order of `names`.
    fn values_in_order(&self, input: &[u8], names: &[String]) -> Result<Values> {
        let spec = &self.task.spec;
        if !self.has_role(Role::Values) {
            return values::of(spec.input, input, &spec.values, names);
        }
        let printed = self.output(Role::Values, &RunInput::with_stdin(input))?;
        values::of(InputKind::Json, &printed, &spec.values, names)
            .with_context(|| format!("{} is broken", self.name_of(Role::Values)))
    }

    /// The names of the first case's values, which set the order for every case.
    fn first_names(&self) -> Result<Arc<Vec<String>>> {
        self.first_names.get(|| {
            let (spec, cases) = (&self.task.spec, self.task.published_cases()?);
            let (input, place) = match cases.first() {
                Some(case) => (self.normalize(case.read()?.0)?, case.location()),
                None if self.has_role(Role::Generate) => {
                    (self.generate(0, 0)?, self.name_of(Role::Generate))
                }
                None => return Ok(spec.values.clone()),
            };
            let values = self.values_in_order(&input, &spec.values).context(place)?;
            Ok(values.into_iter().map(|(name, _)| name).collect())
        })
    }
}

impl TaskReference for ProgramReference {
    fn has_role(&self, role: Role) -> bool {
        self.programs.by_role.contains_key(&role)
    }

    fn name_of(&self, role: Role) -> String {
        self.programs.name_of(role)
    }

    fn identity(&self) -> Result<String> {
        self.programs.identity()
    }

    fn is_instant(&self) -> bool {
        false
    }

    /// Adds a missing final newline, unless the task compares exact bytes.
    fn normalize(&self, mut input: Vec<u8>) -> Result<Vec<u8>> {
        let is_exact = self.task.spec.comparison() == Comparison::Exact;
        if !is_exact && input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        Ok(input)
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        let input = self.normalize(input)?;
        if !self.has_role(Role::Validate) {
            return Ok(Ok(input));
        }
        let outcome = self
            .programs
            .run(Role::Validate, &RunInput::with_stdin(&input))?;
        let name = self.name_of(Role::Validate);
        Ok(match outcome.ending {
            Ending::Exited(0) => Ok(input),
            _ => Err(format!("{name} rejects it{}", stderr_suffix(&outcome))),
        })
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.output(Role::Solve, &self.solve_call(input))
    }

    fn solver_source(&self) -> Vec<u8> {
        let program = self.programs.by_role.get(&Role::Solve);
        program
            .and_then(|it| it.file.read(golf_model::node::SOURCE_LIMIT).ok())
            .unwrap_or_default()
    }

    fn solvers(&self) -> Vec<Solver> {
        Vec::from_iter(
            self.programs
                .by_role
                .get(&Role::Solve)
                .map(|program| Solver {
                    name: program.file.to_string(),
                    approach: None,
                    language: Some(program.language.clone()),
                }),
        )
    }

    fn solve_executor(&self) -> Result<Box<dyn Executor>> {
        self.programs.executor(Role::Solve)
    }

    fn solve_call(&self, input: &[u8]) -> RunInput {
        let mut call = RunInput::with_stdin(input);
        if self.task.spec.input == InputKind::Arguments {
            let text = String::from_utf8_lossy(input);
            call.args = text.lines().map(OsString::from).collect();
        }
        call
    }

    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>> {
        let seed = case_seed(seed, index);
        let which = format!("with seed {seed}");
        let input = self.run_generator(&[seed]).context(which.clone())?;
        self.require_valid(input, Role::Generate, which)
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        let generator = self.name_of(Role::Generate);
        if !self.has_role(Role::Generate) {
            return Err(format!("it has no {generator}"));
        }
        let lengths = |seed| -> Result<Vec<usize>> {
            let length = |&size| Ok(self.run_generator(&[seed, size])?.len());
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
        self.normalize(self.run_generator(&[case_seed(seed, 0), size])?)
    }

    fn exhaustive_len(&self) -> Result<u64> {
        Ok(self.exhaustive_inputs()?.len() as u64)
    }

    fn exhaustive(&self, index: u64) -> Result<Vec<u8>> {
        let inputs = self.exhaustive_inputs()?;
        let input = inputs.get(index as usize).cloned();
        let input = input.context("no such exhaustive case")?;
        self.require_valid(input, Role::Exhaustive, format!("as number {}", index + 1))
    }

    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
        args: &[String],
    ) -> Result<Option<String>> {
        let files = [("input", input), ("answer", expected), ("feedback/", &[])];
        let mut call = RunInput::with_stdin(output);
        for (name, contents) in files {
            call.args.push(name.into());
            call.files.push((name.into(), contents.to_vec()));
        }
        call.args.extend(args.iter().map(OsString::from));
        let outcome = self.programs.run(Role::Check, &call)?;
        Ok((outcome.ending != CHECKER_ACCEPTS)
            .then(|| format!("the checker rejects it{}", stderr_suffix(&outcome))))
    }

    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        if !self.has_role(Role::Simpler) {
            return Ok(Box::new(reductions::simpler_texts(input)));
        }
        let inputs = self.inputs(Role::Simpler, &RunInput::with_stdin(input.as_bytes()))?;
        let texts = inputs.into_iter().flat_map(String::from_utf8);
        Ok(Box::new(texts))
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
        let printed = text::decode(self.output(Role::Group, &RunInput::with_stdin(input))?)?;
        let name = printed.trim();
        if !name.is_empty() && self.task.spec.groups.iter().all(|it| it.name != name) {
            let program = self.name_of(Role::Group);
            bail!("{program} is broken: task.toml has no group `{name:.50}`");
        }
        Ok((!name.is_empty()).then(|| name.to_owned()))
    }
}
