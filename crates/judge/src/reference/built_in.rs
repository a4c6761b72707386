//! Adapts the references that are compiled into the binary to the judge's trait.

use anyhow::{Context, Result, bail};

use super::interface::{Role, Solver, TaskReference, TimedSolution};
use golf_model::reference::{self as compiled, Approach, Density, InputValue};
use golf_model::task::Task;
use golf_model::value::Value;
use golf_runner::language::convention::Values;
use golf_sandbox::timed;

const APPROACHES: [(&str, Approach); 2] = [("loops", Approach::Loops), ("regex", Approach::Regex)];
const SHAPES: [(&str, Density); 2] = [("crowded", Density::Crowded), ("sparse", Density::Sparse)];

pub(crate) struct BuiltInReference {
    task: &'static dyn compiled::Reference,
    arity: usize,
}

impl BuiltInReference {
    pub(crate) fn find(
        task: &Task,
        references: &[&'static dyn compiled::Reference],
    ) -> Result<Self> {
        let Some(&found) = references.iter().find(|it| it.task() == task.name) else {
            let file = task.folder.join("task.toml");
            bail!("{file}: no built-in reference is named `{}`", task.name);
        };
        Ok(Self {
            task: found,
            arity: task.spec.values.len(),
        })
    }
}

fn text(input: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(input)
}

fn value(field: InputValue) -> Value {
    let all = |fields: Vec<InputValue>| fields.into_iter().map(value).collect();
    match field {
        InputValue::Int(number) => Value::Number(number.to_string()),
        InputValue::Text(text) => Value::Text(text),
        InputValue::List(fields) => Value::List(all(fields)),
        InputValue::Tuple(fields) => Value::Tuple(all(fields)),
    }
}

impl TaskReference for BuiltInReference {
    fn has_role(&self, role: Role) -> bool {
        role != Role::Check
    }

    fn name_of(&self, _: Role) -> String {
        format!("the reference of {}", self.task.task())
    }

    /// Every cache key already includes a hash of the binary.
    fn identity(&self) -> Result<String> {
        Ok(String::new())
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn normalize(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.task.normalize(&text(&input))?.into())
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        Ok(self.normalize(input).map_err(|error| error.to_string()))
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(self.task.solve(&text(input), Approach::Loops)?.into())
    }

    fn solvers(&self) -> Vec<Solver> {
        let solver = |(name, _)| Solver {
            name: format!("reference ({name})"),
            approach: Some(name),
            language: None,
        };
        APPROACHES.map(solver).into()
    }

    fn time_solver(&self, solver: &Solver, input: &[u8]) -> Result<TimedSolution> {
        let found = APPROACHES.iter().find(|it| Some(it.0) == solver.approach);
        let approach = found.context("no such approach")?.1;
        let input = text(input);
        // An untimed first call compiles the regex and warms the processor's caches.
        self.task.solve(&input, approach)?;
        let (solve, parsing) = timed(|| self.task.solver(&input, approach));
        let (output, solving) = timed(&solve?);
        Ok(TimedSolution {
            output: output.into(),
            time: parsing + solving,
            solving,
        })
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        match self.task.scaled(Density::Sparse, 1, 0) {
            Some(_) => Ok(SHAPES.map(|(name, _)| name).into()),
            None => Err("its inputs have a fixed size".into()),
        }
    }

    fn scaled(&self, shape: &str, size: u64, seed: u64) -> Result<Vec<u8>> {
        let named = SHAPES.iter().find(|(name, _)| *name == shape);
        let input = named.and_then(|&(_, shape)| self.task.scaled(shape, size as usize, seed));
        Ok(input.context("no such shape")?.into())
    }

    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>> {
        Ok(self.task.generate(seed, index).into())
    }

    fn exhaustive_len(&self) -> Result<u64> {
        Ok(self.task.exhaustive_len())
    }

    fn exhaustive(&self, index: u64) -> Result<Vec<u8>> {
        let input = self.task.exhaustive(index);
        Ok(input.context("no such exhaustive case")?.into())
    }

    fn check(&self, _: &[u8], _: &[u8], _: &[u8], _: &[String]) -> Result<Option<String>> {
        bail!("{} has no checker", self.name_of(Role::Check))
    }

    fn other_answer(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.task.other_answer(&text(input)).map(Vec::from)
    }

    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>> {
        Ok(self.task.simpler(input))
    }

    fn values(&self, input: &[u8]) -> Result<Values> {
        let fields = self.task.values(&text(input))?.into_iter();
        Ok(fields
            .map(|(name, field)| (name.to_owned(), value(field)))
            .collect())
    }

    fn arity(&self) -> Result<usize> {
        Ok(self.arity)
    }

    fn group(&self, input: &[u8]) -> Result<Option<String>> {
        Ok(self.task.group(&text(input)).map(str::to_owned))
    }
}
