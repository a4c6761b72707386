//! The references that are compiled into the judge.

use anyhow::{Context, Result, bail};

use super::contract::{Reference, Role, Solved, Solver};
use golf_model::reference::{self as compiled, Approach, Field, Shape};
use golf_model::task::Task;
use golf_model::value::Value;
use golf_runner::language::convention::Values;
use golf_sandbox::timed;

const APPROACHES: [(&str, Approach); 2] = [("loops", Approach::Loops), ("regex", Approach::Regex)];
const SHAPES: [(&str, Shape); 2] = [("crowded", Shape::Crowded), ("sparse", Shape::Sparse)];

pub(crate) struct BuiltIn {
    task: &'static dyn compiled::Reference,
    arity: usize,
}

impl BuiltIn {
    pub(crate) fn find(
        Task {
            name, folder, spec, ..
        }: &Task,
        references: &[&'static dyn compiled::Reference],
    ) -> Result<BuiltIn> {
        let missing = || {
            format!(
                "{}: no built-in reference is named `{name}`",
                folder.join("task.toml")
            )
        };
        Ok(BuiltIn {
            task: *references
                .iter()
                .find(|reference| reference.task() == name)
                .with_context(missing)?,
            arity: spec.values.len(),
        })
    }
}

fn text(input: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(input)
}

fn value(field: Field) -> Value {
    let all = |fields: Vec<Field>| fields.into_iter().map(value).collect();
    match field {
        Field::Int(number) => Value::Number(number.to_string()),
        Field::Text(text) => Value::Text(text),
        Field::List(fields) => Value::List(all(fields)),
        Field::Tuple(fields) => Value::Tuple(all(fields)),
    }
}

impl Reference for BuiltIn {
    fn can(&self, role: Role) -> bool {
        role != Role::Check
    }

    fn name_of(&self, _: Role) -> String {
        format!("the reference of {}", self.task.task())
    }

    /// Every key of the cache already holds a hash of the judge.
    fn identity(&self) -> Result<String> {
        Ok(String::new())
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn clean(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.task.normalize(&text(&input))?.into())
    }

    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>> {
        Ok(self.clean(input).map_err(|error| error.to_string()))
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

    fn time(&self, solver: &Solver, input: &[u8]) -> Result<Solved> {
        let named = APPROACHES
            .iter()
            .find(|(name, _)| Some(*name) == solver.approach);
        let (input, approach) = (text(input), named.context("no such approach")?.1);
        // The first call builds the regex, and refills the caches that other programs have used.
        self.task.solve(&input, approach)?;
        let (solve, reading) = timed(|| self.task.solver(&input, approach));
        let (output, solving) = timed(&solve?);
        Ok(Solved {
            output: output.into(),
            time: reading + solving,
            solving,
        })
    }

    fn shapes(&self) -> Result<Vec<&'static str>, String> {
        match self.task.scaled(Shape::Sparse, 1, 0) {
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
        Ok(self
            .task
            .exhaustive(index)
            .context("no such exhaustive case")?
            .into())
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
