//! `golf show`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::output::{self, TextOrJson};
use super::{Context, Status};
use crate::course::task::Task;
use crate::course::text::escape_invalid;
use crate::report::table::Table;
use crate::report::{escape, failure, json};

/// An imported task can have hundreds of cases.
const EXAMPLES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    task: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Description {
    task: String,
    title: Option<String>,
    cases: usize,
    values: Vec<String>,
    par: BTreeMap<String, usize>,
    published_score: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statement: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    name: String,
    input: String,
    expected: String,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    let names: Vec<&str> = match &args.task {
        Some(name) => vec![name],
        None => context.course.task_names().collect(),
    };
    let described = names
        .iter()
        .map(|name| describe(&*context.course.task(name)?, args.task.is_some()));
    let described = described.collect::<Result<Vec<_>>>()?;
    let text = match (args.format, &args.task) {
        (TextOrJson::Json, _) => {
            json::to_string(&serde_json::json!({"version": json::VERSION, "results": described}))?
        }
        (TextOrJson::Text, Some(_)) => described.iter().map(page).collect(),
        (TextOrJson::Text, None) => list(&described),
    };
    output::emit(&text, args.output.as_deref())?;
    Ok(Status::AsExpected)
}

fn describe(task: &Task, in_full: bool) -> Result<Description> {
    let cases = task.published_cases()?;
    let examples = cases
        .iter()
        .take(if in_full { EXAMPLES_SHOWN } else { 0 })
        .map(|case| {
            let (input, expected) = case.read()?;
            Ok(Example {
                name: case.name.clone(),
                input: escape_invalid(&input),
                expected: escape_invalid(&expected),
            })
        });
    Ok(Description {
        task: task.name.clone(),
        title: task.spec.title.clone(),
        cases: cases.len(),
        values: task.spec.values.clone(),
        par: task.spec.par.clone(),
        published_score: task
            .spec
            .published
            .as_ref()
            .map(|published| published.score),
        statement: if in_full { task.statement()? } else { None },
        examples: examples.collect::<Result<_>>()?,
    })
}

fn pars(task: &Description) -> String {
    task.par
        .iter()
        .map(|(language, par)| format!("{language} {par}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn list(tasks: &[Description]) -> String {
    let mut table = Table::new(["task", "cases", "par", "title"]);
    for task in tasks {
        table.push([
            task.task.clone(),
            task.cases.to_string(),
            pars(task),
            task.title.clone().unwrap_or_default(),
        ]);
    }
    table.text()
}

fn page(task: &Description) -> String {
    let heading = format!("# {}", task.title.as_ref().unwrap_or(&task.task));
    let mut page = format!(
        "{}\n\n",
        task.statement.as_ref().unwrap_or(&heading).trim_end()
    );
    let facts = [
        ("Values", task.values.join(", ")),
        ("Par", pars(task)),
        (
            "Published score",
            crate::report::table::or_blank(task.published_score),
        ),
    ];
    page.extend(
        facts
            .iter()
            .filter(|(_, fact)| !fact.is_empty())
            .map(|(name, fact)| format!("{name}: {fact}\n")),
    );
    let mut page = escape::visible_lines(&page);
    for example in &task.examples {
        page += &format!("\nExample {}\n", escape::visible(&example.name));
        page += &(failure::block("input", &example.input)
            + &failure::block("output", &example.expected));
    }
    if task.cases > task.examples.len() {
        page += &format!("\nand {} more cases\n", task.cases - task.examples.len());
    }
    page
}
