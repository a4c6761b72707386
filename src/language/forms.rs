//! Turns a case's input into what a program in each of the four forms receives.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::variables::Opening;
use super::{Language, command, support};
use crate::course::submission::{Form, Submission};
use crate::course::suggest;
use crate::course::task::{InputKind, Task};
use crate::course::value::{Dialect, Value};

/// What one run receives.
#[derive(Default)]
pub struct Call {
    pub args: Vec<OsString>,
    pub stdin: Vec<u8>,
    /// Put in the scratch folder.
    pub files: Vec<(OsString, Vec<u8>)>,
    /// Replaces the program's text for this run.
    pub source: Option<Vec<u8>>,
}

/// A submission's settings, checked against its task and language.
pub struct Delivery {
    pub form: Form,
    pub base: u8,
    /// The files of the program, its main one first.
    pub files: Vec<(OsString, Vec<u8>)>,
    task: Arc<Task>,
    takes: Option<Vec<String>>,
    join: Option<String>,
    dialect: Dialect,
    opening: Option<Opening>,
    surround: [Vec<u8>; 2],
}

pub fn form_of(submission: &Submission, task: Option<&Task>) -> Form {
    let settings = &submission.settings;
    let by_entry = settings.entry.as_ref().map(|_| Form::Function);
    settings.form.or(by_entry).unwrap_or(usual_form(task))
}

pub fn usual_form(task: Option<&Task>) -> Form {
    let Some(Task { spec, .. }) = task else {
        return Form::Stdin;
    };
    spec.form.unwrap_or(match spec.input {
        InputKind::Arguments => Form::Args,
        InputKind::Json => Form::Function,
        InputKind::Text | InputKind::None => Form::Stdin,
    })
}

/// The opening assignments of a source in the `variables` form.
pub fn opening_of(
    submission: &Submission,
    task: Option<&Task>,
    language: &Language,
) -> Result<Opening> {
    let (Some(comment), None) = (&language.spec.comment, &language.spec.build) else {
        bail!("{} has no `variables` form", language.title());
    };
    let names = match (&submission.settings.takes, task) {
        (Some(takes), _) => tidy(takes),
        (None, Some(task)) if task.spec.values.is_empty() && task.spec.input == InputKind::Text => {
            vec!["input".into()]
        }
        (None, Some(task)) => task.spec.values.clone(),
        (None, None) => bail!(
            "the `variables` form needs --task or --takes, to know which assignments are not counted"
        ),
    };
    Ok(Opening::find(&submission.source, &names, comment))
}

fn tidy(takes: &[String]) -> Vec<String> {
    takes
        .iter()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

impl Delivery {
    pub fn new(submission: &Submission, task: &Arc<Task>, language: &Language) -> Result<Delivery> {
        let settings = &submission.settings;
        let form = form_of(submission, Some(task));
        let base = settings.base.unwrap_or(0);
        ensure!(base <= 1, "base is 0 or 1, not {base}");
        ensure!(
            base == 0 || !task.spec.coordinates.is_empty(),
            "task {} has no coordinates to count from 1",
            task.name
        );
        ensure!(
            settings.entry.is_none() || form == Form::Function,
            "an entry needs the `function` form"
        );
        let header = settings
            .header
            .as_ref()
            .map(|header| format!("{header}\n").into_bytes());
        let footer = settings
            .footer
            .as_ref()
            .map(|footer| format!("\n{footer}").into_bytes());
        let surround = [header.unwrap_or_default(), footer.unwrap_or_default()];
        let source = [&surround[0][..], &submission.source, &surround[1]].concat();
        let files = match form {
            Form::Function => {
                let entry = settings.entry.as_ref().or(task.spec.entry.as_ref());
                let arity = match &settings.takes {
                    Some(takes) => tidy(takes).len(),
                    None => usual_arity(task)?,
                };
                let main = harness(
                    language,
                    &source,
                    entry.map_or("", |entry| entry.trim()),
                    arity,
                )?;
                vec![
                    (language.file_name("main").into(), main),
                    (language.file_name("source").into(), source),
                ]
            }
            _ => vec![(language.file_name("main").into(), source)],
        };
        Ok(Delivery {
            opening: (form == Form::Variables)
                .then(|| opening_of(submission, Some(task), language))
                .transpose()?,
            takes: settings.takes.as_deref().map(tidy),
            join: settings
                .join
                .as_ref()
                .map(|join| join.replace("\\n", "\n").replace("\\t", "\t")),
            dialect: language.spec.literals.unwrap_or(Dialect::Json),
            task: task.clone(),
            form,
            base,
            files,
            surround,
        })
    }

    pub fn call(&self, input: &[u8]) -> Result<Call> {
        if self.form == Form::Stdin && self.takes.is_none() && self.join.is_none() && self.base == 0
        {
            return Ok(Call {
                stdin: input.to_vec(),
                ..Call::default()
            });
        }
        let values = self.values(input)?;
        let words = || values.iter().flat_map(|(_, value)| spread(value));
        let mut call = Call::default();
        match (self.form, &self.opening) {
            (Form::Stdin, _) => {
                call.stdin = match self
                    .task
                    .spec
                    .layout
                    .as_ref()
                    .filter(|_| self.takes.is_none())
                {
                    Some(layout) => {
                        let value = |name: &str| values.iter().find(|(known, _)| known == name);
                        command::substitute(layout, |name| Some(spread(&value(name)?.1).join("\n")))
                            .into_vec()
                    }
                    None => words()
                        .map(|line| line + "\n")
                        .collect::<String>()
                        .into_bytes(),
                }
            }
            (Form::Args, _) => call.args = words().map(OsString::from).collect(),
            (_, Some(opening)) => {
                let [header, footer] = &self.surround;
                call.source = Some(
                    [
                        &header[..],
                        &opening.with_values(&values, self.dialect),
                        footer,
                    ]
                    .concat(),
                );
            }
            (_, None) => {
                let arguments = Value::List(values.into_iter().map(|(_, value)| value).collect());
                call.stdin = arguments.literal(self.dialect).into_bytes();
            }
        }
        Ok(call)
    }

    /// The values that the program takes, in its order and its way of counting.
    fn values(&self, input: &[u8]) -> Result<Vec<(String, Value)>> {
        let mut values = values_of(&self.task, input)?;
        for (name, value) in &mut values {
            if let Some((rows, separator)) = value.strings().zip(self.join.as_ref()) {
                *value = Value::Text(rows.join(separator));
            }
            if let (Value::Number(digits), true) =
                (&mut *value, self.task.spec.coordinates.contains(name))
            {
                let number: i64 = digits
                    .parse()
                    .with_context(|| format!("coordinate `{name}` is not an integer"))?;
                *digits = number.saturating_add(self.base.into()).to_string();
            }
        }
        let Some(takes) = &self.takes else {
            // A text that no reference takes apart is offered in two ways, of which the first is the default.
            let plain_text =
                self.task.built_in.is_none() && self.task.spec.input == InputKind::Text;
            values.truncate(if plain_text { 1 } else { usize::MAX });
            return Ok(values);
        };
        let pick = |name: &String| {
            values
                .iter()
                .find(|(known, _)| known == name)
                .cloned()
                .with_context(|| {
                    let known: Vec<&str> = values.iter().map(|(known, _)| known.as_str()).collect();
                    let hint = suggest::did_you_mean(name, known.iter().copied());
                    format!(
                        "task {} has no value `{name}`{hint} (its values: {})",
                        self.task.name,
                        known.join(", ")
                    )
                })
        };
        takes.iter().map(pick).collect()
    }
}

/// How many values a function gets; without names in `task.toml`, as many as the first case has.
fn usual_arity(task: &Task) -> Result<usize> {
    let first = match task.spec.input {
        InputKind::Text => return Ok(task.built_in.map_or(1, |_| task.spec.values.len())),
        InputKind::None => return Ok(0),
        InputKind::Json | InputKind::Arguments => task.published_cases()?.into_iter().next(),
    };
    first.map_or(Ok(task.spec.values.len()), |case| {
        Ok(values_of(task, &case.read()?.0)?.len())
    })
}

/// The named parts of an input.
fn values_of(task: &Task, input: &[u8]) -> Result<Vec<(String, Value)>> {
    let text =
        str::from_utf8(input).context("an input that is not UTF-8 can only be given on stdin")?;
    if let Some(reference) = task.built_in {
        return Ok(reference
            .values(text)?
            .into_iter()
            .map(|(name, field)| (name.to_owned(), field.into()))
            .collect());
    }
    let lines = || {
        text.lines()
            .map(|line| Value::Text(line.to_owned()))
            .collect::<Vec<_>>()
    };
    let name = |index: usize| task.spec.values.get(index).cloned();
    let in_order = |values: Vec<Value>| {
        let named = |(index, value)| {
            (
                name(index).unwrap_or_else(|| format!("arg{}", index + 1)),
                value,
            )
        };
        values.into_iter().enumerate().map(named).collect()
    };
    Ok(match task.spec.input {
        InputKind::None => Vec::new(),
        InputKind::Arguments => in_order(lines()),
        InputKind::Text => vec![
            (
                name(0).unwrap_or("input".into()),
                Value::Text(text.strip_suffix('\n').unwrap_or(text).to_owned()),
            ),
            ("lines".into(), Value::List(lines())),
        ],
        InputKind::Json => match Value::parse(text).context("the input is not JSON")? {
            Value::List(arguments) => in_order(arguments),
            Value::Map(named) => named
                .into_iter()
                .map(|(key, value)| (key.printed(), value))
                .collect(),
            single => in_order(vec![single]),
        },
    })
}

/// A list of strings is one word each; anything else is one word, as Python prints it.
fn spread(value: &Value) -> Vec<String> {
    match value.strings() {
        Some(strings) => strings.into_iter().map(str::to_owned).collect(),
        None => vec![value.printed()],
    }
}

fn harness(language: &Language, source: &[u8], entry: &str, arity: usize) -> Result<Vec<u8>> {
    ensure!(
        entry
            .chars()
            .all(|c| c.is_alphanumeric() || "_$.".contains(c)),
        "the entry `{entry}` is not a name"
    );
    let indexes: Vec<String> = (0..arity).map(|index| index.to_string()).collect();
    let filled = command::substitute(&support::function_harness(language)?, |name| match name {
        "entry" => Some(OsString::from(entry)),
        "indexes" => Some(indexes.join(", ").into()),
        "source" => Some(OsString::from_vec(source.to_vec())),
        _ => None,
    });
    Ok(filled.into_vec())
}
