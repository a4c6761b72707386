//! A pasted challenge as it was read, which the user can correct before it becomes a task.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::challenge::question::Question;
use crate::challenge::reading::{self, Reading};
use crate::challenge::task;
use crate::markup::PostFormat;
use crate::plan::{ImportPlan, check_name, versioned_toml};
use crate::request::{ImportArgs, SourceKind};
use golf_model::case_list::{self, CASE_LIST, ListedCase};
use golf_model::task::{InputKind, TaskSpec};
use golf_model::value::{LiteralSyntax, Value};
use golf_model::{Course, text, toml_file};

/// The files of a new task, as text.
#[derive(Debug, Serialize, Deserialize)]
pub struct TaskDraft {
    /// The name of the task.
    pub name: String,
    /// The contents of `task.toml`.
    pub settings: String,
    /// The contents of `statement.md`.
    pub statement: String,
    /// The input and the expected output of each case, without their final newlines.
    pub cases: Vec<[String; 2]>,
    /// How the challenge was understood, or why its cases could not be read.
    #[serde(default)]
    pub notes: Vec<String>,
}

impl TaskDraft {
    /// Reads a challenge. If its cases cannot be read, the draft has none, and a note says why.
    pub fn read(pasted: &str) -> Result<TaskDraft> {
        let text = text::decode(pasted.into())?;
        ensure!(!text.trim().is_empty(), "paste a challenge first");
        let request = ImportArgs {
            kind: Some(SourceKind::Challenge),
            ..ImportArgs::default()
        };
        let question = Question::read(
            &text,
            PostFormat::detect(&text).or(Some(PostFormat::Markdown)),
        )?;
        let (reading, notes) = match reading::read(&question, &request) {
            Ok(reading) => {
                let notes = [reading.doubts.sentences(), task::notes(&question, &reading)];
                (reading, notes.concat())
            }
            Err(error) => (
                Reading::new(InputKind::Json),
                vec![format!("the cases could not be read: {error:#}")],
            ),
        };
        let texts = |case: &ListedCase| match reading.input {
            InputKind::Json => [&Value::List(case.input.clone()), &case.output]
                .map(|it| it.literal(LiteralSyntax::Json)),
            _ => [&case.input[0], &case.output].map(Value::printed),
        };
        Ok(TaskDraft {
            name: question.task_name(),
            settings: versioned_toml(task::settings(&question, &reading)),
            cases: reading.cases.iter().map(texts).collect(),
            statement: question.statement,
            notes,
        })
    }

    /// Checks the draft, and writes all of its files into the course at `root`, or none.
    pub fn save(&self, course: &Course, root: &Path) -> Result<()> {
        let name = &self.name;
        let is_taken = course.task_names().any(|it| it.eq_ignore_ascii_case(name));
        ensure!(
            !is_taken,
            "there is a task named `{name}` already; choose another name"
        );
        check_name(name, "the task")?;
        let spec: TaskSpec = toml_file::parse("task.toml", &self.settings)?;
        spec.check().context("task.toml")?;
        ensure!(!self.cases.is_empty(), "a task needs at least one case");
        let mut plan = ImportPlan::for_new_task(&self.name)?;
        let case = |(number, texts)| {
            parse_case(number, texts, spec.input).with_context(|| format!("case {number}"))
        };
        let cases = (1..)
            .zip(&self.cases)
            .map(case)
            .collect::<Result<Vec<_>>>()?;
        plan.add_to_task(CASE_LIST, case_list::write(&cases, spec.input))?;
        plan.add_to_task("task.toml", self.settings.clone())?;
        plan.add_to_task("statement.md", self.statement.clone())?;
        plan.write(root, &golf_sandbox::CancelToken::new())
    }
}

fn parse_case(line: usize, [input, output]: &[String; 2], kind: InputKind) -> Result<ListedCase> {
    if kind != InputKind::Json {
        let (input, output) = (
            vec![Value::Text(input.clone())],
            Value::Text(output.clone()),
        );
        return Ok(ListedCase {
            line,
            input,
            output,
        });
    }
    let input = Value::parse(input)
        .ok()
        .and_then(|it| Some(it.items()?.to_vec()));
    Ok(ListedCase {
        line,
        input: input
            .context("the input must be a JSON list of the arguments, such as [1, \"a\"]")?,
        output: (Value::parse(output).ok())
            .context("the output must be a JSON value; put a string in double quotes")?,
    })
}
