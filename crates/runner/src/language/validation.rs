//! Rejects settings that contradict each other or the task.

use anyhow::{Result, ensure};

use golf_model::convention_parts::{ArgumentStyle, ResultChannel, serialized_name};
use golf_model::submission::{Form, Settings};
use golf_model::task::{Comparison, Task, TaskKind};

pub(crate) fn check(settings: &Settings, form: Form, task: &Task, is_called: bool) -> Result<()> {
    let spec = &task.spec;
    let base = settings.base.unwrap_or(0);
    let is_function = form == Form::Function;
    let is_sequence = spec.kind == Some(TaskKind::Sequence);
    ensure!(base <= 1, "base is 0 or 1, not {base}");
    ensure!(
        base == 0 || is_sequence || !spec.coordinates.is_empty(),
        "task {} has no coordinates to count from 1",
        task.name
    );
    ensure!(
        settings.entry.is_none() || is_function || is_called,
        "an entry needs the `function` form"
    );
    ensure!(
        settings.terms.is_none() || is_sequence,
        "task {} is not a sequence",
        task.name
    );
    ensure!(
        settings.result_as.is_none() && settings.yes.is_none() && settings.no.is_none()
            || spec.comparison() == Comparison::Json,
        "`result_as`, `yes` and `no` need a task whose results are JSON; task {} compares text",
        task.name
    );
    if let Some(passed) = settings.passed {
        let fits = match passed {
            ArgumentStyle::Together | ArgumentStyle::Curried => is_function,
            ArgumentStyle::List | ArgumentStyle::Zipped => form != Form::Variables,
            _ => matches!(form, Form::Stdin | Form::Args),
        };
        ensure!(
            fits,
            "the `{}` form has no values passed `{}`",
            serialized_name(form),
            serialized_name(passed)
        );
    }
    match settings.result {
        None | Some(ResultChannel::Printed) => {}
        Some(ResultChannel::ExitCode) => ensure!(
            spec.kind == Some(TaskKind::Decision) && !spec.contest,
            "only a decision may give its result as an exit code, and not under contest rules"
        ),
        Some(other) => ensure!(
            is_function,
            "the result `{}` needs the `function` form",
            serialized_name(other)
        ),
    }
    Ok(())
}
