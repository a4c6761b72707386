//! Refuses settings that contradict each other or the task.

use anyhow::{Result, ensure};

use golf_model::parts::{Channel, Passed, spelled};
use golf_model::submission::{Form, Settings};
use golf_model::task::{Comparison, Kind, Task};

pub(crate) fn check(settings: &Settings, form: Form, task: &Task, is_called: bool) -> Result<()> {
    let (spec, base, is_function) = (
        &task.spec,
        settings.base.unwrap_or(0),
        form == Form::Function,
    );
    let is_sequence = spec.kind == Some(Kind::Sequence);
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
            Passed::Together | Passed::Curried => is_function,
            Passed::List | Passed::Zipped => form != Form::Variables,
            _ => matches!(form, Form::Stdin | Form::Args),
        };
        ensure!(
            fits,
            "the `{}` form has no values passed `{}`",
            spelled(form),
            spelled(passed)
        );
    }
    match settings.result {
        None | Some(Channel::Printed) => {}
        Some(Channel::ExitCode) => ensure!(
            spec.kind == Some(Kind::Decision) && !spec.contest,
            "only a decision may give its result as an exit code, and not under contest rules"
        ),
        Some(other) => ensure!(
            is_function,
            "the result `{}` needs the `function` form",
            spelled(other)
        ),
    }
    Ok(())
}
