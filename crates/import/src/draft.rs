//! A pasted challenge as it was read, which the user can correct before it becomes a task.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::challenge;
use crate::markup::PostFormat;
use crate::plan::{ImportPlan, check_name, name_from};
use crate::request::{ImportArgs, SourceKind};
use golf_model::task::{InputKind, TaskSpec};
use golf_model::value::Value;
use golf_model::{Course, text, toml_file};

/// The name of a task whose challenge has no title.
const UNTITLED: &str = "challenge";
/// The settings of a challenge whose cases could not be read.
const FREE_TASK: &str = "version = 1\ninput = \"json\"\nfree = true\n";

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
        let (format, plan) = (PostFormat::Markdown, ImportPlan::for_new_task(UNTITLED)?);
        let plan = match challenge::plan(&text, Some(format), &request, plan) {
            Ok(plan) => plan,
            Err(error) => {
                return Ok(TaskDraft {
                    name: UNTITLED.into(),
                    settings: FREE_TASK.into(),
                    statement: text,
                    cases: Vec::new(),
                    notes: vec![format!("the cases could not be read: {error:#}")],
                });
            }
        };
        let file = |name: &str| plan.text_of(&plan.folder("tasks").join(name));
        let side = |number: usize, extension| {
            let text = file(&format!("cases/{number}.{extension}"))?;
            text.strip_suffix('\n').map(str::to_owned)
        };
        let settings = file("task.toml").unwrap_or_default();
        let title = toml_file::parse::<TaskSpec>("task.toml", &settings)?.title;
        Ok(TaskDraft {
            name: name_from(&title.as_deref().unwrap_or(UNTITLED).to_lowercase()),
            statement: file("statement.md").unwrap_or_default(),
            cases: (1..)
                .map_while(|n| Some([side(n, "in")?, side(n, "out")?]))
                .collect(),
            notes: plan.notes.clone(),
            settings,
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
        for (number, [input, output]) in (1..).zip(&self.cases) {
            if spec.input == InputKind::Json {
                check_values(input, output).with_context(|| format!("case {number}"))?;
            }
            plan.add_to_task(&format!("cases/{number}.in"), format!("{input}\n"))?;
            plan.add_to_task(&format!("cases/{number}.out"), format!("{output}\n"))?;
        }
        plan.add_to_task("task.toml", self.settings.clone())?;
        plan.add_to_task("statement.md", self.statement.clone())?;
        plan.write(root, &golf_sandbox::CancelToken::new())
    }
}

fn check_values(input: &str, output: &str) -> Result<()> {
    ensure!(
        Value::parse(input).is_ok_and(|it| it.items().is_some()),
        "the input must be a JSON list of the arguments, such as [1, \"a\"]"
    );
    ensure!(
        Value::parse(output).is_ok(),
        "the output must be a JSON value; put a string in double quotes"
    );
    Ok(())
}
