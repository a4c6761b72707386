//! Creates the files of a task from a reading, or replaces those of an earlier import.

use anyhow::Result;

use super::question::Question;
use super::reading::Reading;
use crate::plan::{ImportPlan, pluralize, set_optional, versioned_toml};
use golf_model::case_list::{self, CASE_LIST};
use golf_model::node::DOCUMENT_LIMIT;
use golf_model::task::{InputKind, Task, TaskKind};
use golf_model::value::Value;
use golf_model::{text, toml_file};

/// The keys of `task.toml` that an import decides. It keeps any others.
const IMPORTED_KEYS: [&str; 7] = [
    "version",
    "title",
    "question",
    "input",
    "free",
    "kind",
    "absolute_tolerance",
];

/// The keys of `task.toml`.
pub(crate) fn settings(question: &Question, reading: &Reading) -> toml::Table {
    let mut keys = toml::Table::new();
    set_optional(&mut keys, "title", question.title.clone());
    set_optional(
        &mut keys,
        "question",
        question.id.and_then(|id| i64::try_from(id).ok()),
    );
    set_optional(
        &mut keys,
        "input",
        (reading.input != InputKind::Text).then(|| reading.input.name()),
    );
    set_optional(
        &mut keys,
        "free",
        (reading.input == InputKind::Json).then_some(true),
    );
    set_optional(&mut keys, "kind", reading.kind.map(kind_name));
    set_optional(&mut keys, "absolute_tolerance", reading.tolerance);
    keys
}

pub(super) fn kind_name(kind: TaskKind) -> &'static str {
    match kind {
        TaskKind::Decision => "decision",
        TaskKind::Sequence => "sequence",
        TaskKind::Picture => "picture",
        TaskKind::AnyOrder => "any-order",
    }
}

/// What the user should know about the reading, besides its cases and doubts.
pub(crate) fn notes(question: &Question, reading: &Reading) -> Vec<String> {
    let mut notes = vec![format!("understood as: {}", summary(reading))];
    notes.extend(
        reading
            .tolerance
            .map(|it| format!("the outputs look rounded, so numbers may be off by {it:e}")),
    );
    notes.extend(reading.notes.iter().cloned());
    if question.prose().contains("restricted-source") {
        notes.push(
            "the rules on the source are not read; put them under [source] in task.toml".into(),
        );
    }
    notes
}

/// Adds the task's files to the plan. `earlier` is the task of the same name that an earlier import made.
pub(crate) fn plan(
    question: &Question,
    reading: Reading,
    earlier: Option<&Task>,
    mut plan: ImportPlan,
) -> Result<ImportPlan> {
    let mut keys = settings(question, &reading);
    let mut files = vec![(CASE_LIST, case_list::write(&reading.cases, reading.input))];
    files.extend(
        question
            .is_post
            .then(|| ("statement.md", question.statement.clone())),
    );
    plan.doubts = reading.doubts.sentences();
    let mut keeps_settings = false;
    if let Some(task) = earlier {
        let mut own: toml::Table =
            toml_file::read_if_exists(&task.folder.join("task.toml"))?.unwrap_or_default();
        own.remove("version");
        keys.extend(
            own.clone()
                .into_iter()
                .filter(|(key, _)| !IMPORTED_KEYS.contains(&key.as_str())),
        );
        keeps_settings = own == keys;
        let listed = text::read(&task.folder.join(CASE_LIST), golf_model::node::CASE_LIMIT)?;
        let is_kept = |old: &case_list::ListedCase| {
            reading
                .cases
                .iter()
                .any(|new| (&new.input, &new.output) == (&old.input, &old.output))
        };
        if !keeps_settings
            || !case_list::parse(&listed, task.spec.input).is_ok_and(|old| old.iter().all(is_kept))
        {
            plan.doubts.push(format!("this replaces cases or settings of tasks/{}, whose files are kept as .bak; --task chooses another name", plan.task));
        }
    }
    files.extend((!keeps_settings).then(|| ("task.toml", versioned_toml(keys))));
    for (name, contents) in files {
        match earlier
            .map(|task| task.folder.join(name))
            .filter(|it| it.exists())
        {
            Some(file) if text::read(&file, DOCUMENT_LIMIT).is_ok_and(|it| it == contents) => {}
            Some(_) => plan.replace_with_backup(plan.folder("tasks").join(name), contents),
            None => plan.add_to_task(name, contents)?,
        }
    }
    plan.summarize(
        &plan.folder("tasks"),
        pluralize(reading.cases.len(), "case"),
    );
    plan.notes.extend(notes(question, &reading));
    plan.preview = Some((reading.input, reading.cases));
    Ok(plan)
}

fn summary(reading: &Reading) -> String {
    if reading.input != InputKind::Json {
        return "text that a program reads and prints as it stands; --input json makes values of it, for functions too".into();
    }
    let cases = || reading.cases.iter();
    let argument = |at| {
        describe(
            &Vec::from_iter(cases().filter_map(|case| case.input.get(at))),
            false,
        )
    };
    let arguments = Vec::from_iter((0..reading.cases[0].input.len()).map(argument));
    let result = describe(&Vec::from_iter(cases().map(|case| &case.output)), false);
    let truthy = cases()
        .filter(|case| case.output == Value::Bool(true))
        .count();
    let result = match reading.kind {
        Some(TaskKind::Sequence) => return "a sequence, by its first terms".into(),
        Some(TaskKind::Decision) => format!(
            "a decision ({truthy} truthy, {} falsy)",
            cases().len() - truthy
        ),
        Some(TaskKind::Picture) => "a picture".to_owned(),
        Some(TaskKind::AnyOrder) => format!("{result} in any order"),
        None => result,
    };
    match arguments.len() {
        0 => format!("from no input to {result}"),
        1 | 2 => format!("from {} to {result}", arguments.join(" and ")),
        count => format!(
            "from {count} arguments ({}) to {result}",
            arguments.join(", ")
        ),
    }
}

/// Describes the type of the values, such as "a list of integers".
fn describe(values: &[&Value], is_plural: bool) -> String {
    let all =
        |test: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
    let (noun, rest) = if all(|value| value.items().is_some()) {
        let items = values
            .iter()
            .flat_map(|value| value.items().unwrap_or_default());
        (
            "a list",
            format!(" of {}", describe(&Vec::from_iter(items), true)),
        )
    } else if all(
        |value| matches!(value, Value::Number(digits) if !digits.contains(['.', 'e', 'E'])),
    ) {
        ("an integer", String::new())
    } else if all(|value| matches!(value, Value::Number(_))) {
        ("a number", String::new())
    } else if all(|value| matches!(value, Value::Text(_))) {
        ("a string", String::new())
    } else {
        ("a value", String::new())
    };
    match noun.split_once(' ') {
        Some((_, noun)) if is_plural => format!("{noun}s{rest}"),
        _ => format!("{noun}{rest}"),
    }
}
