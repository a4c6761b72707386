//! The output of `golf show`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::format::Format;
use super::table::{Table, or_blank};
use super::{escape, failure, json};
use golf_model::Course;
use golf_model::task::Task;
use golf_model::text::escape_invalid;

/// An imported task can have hundreds of cases.
const EXAMPLES_SHOWN: usize = 5;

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

/// Describes one task with its examples, or lists all tasks if `task` is `None`.
pub fn render(course: &Course, task: Option<&str>, format: Format) -> Result<String> {
    let names = task.map_or_else(|| course.task_names().collect(), |name| vec![name]);
    let described = names
        .iter()
        .map(|name| describe(&*course.task(name)?, task.is_some()));
    let described = described.collect::<Result<Vec<_>>>()?;
    match (format, task) {
        (Format::Json, _) => json::results(&described),
        (_, Some(_)) => Ok(described.iter().map(page).collect()),
        (_, None) => Ok(list(&described)),
    }
}

fn describe(task: &Task, in_full: bool) -> Result<Description> {
    let cases = task.published_cases()?;
    let shown = if in_full { EXAMPLES_SHOWN } else { 0 };
    let public = cases.iter().filter(|case| !task.is_secret(case));
    let examples = public.take(shown).map(|case| {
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
        published_score: task.spec.published.as_ref().map(|it| it.score),
        statement: if in_full { task.statement()? } else { None },
        examples: examples.collect::<Result<_>>()?,
    })
}

fn pars(task: &Description) -> String {
    let par = |(language, par)| format!("{language} {par}");
    Vec::from_iter(task.par.iter().map(par)).join(", ")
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
    let statement = task.statement.as_ref().unwrap_or(&heading);
    let mut page = format!("{}\n\n", statement.trim_end());
    let facts = [
        ("Values", task.values.join(", ")),
        ("Par", pars(task)),
        ("Published score", or_blank(task.published_score)),
    ];
    for (name, fact) in facts.iter().filter(|(_, fact)| !fact.is_empty()) {
        page += &format!("{name}: {fact}\n");
    }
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
