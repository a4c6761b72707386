//! Reads a Jupyter notebook, and has IPython turn its cells into plain Python.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use golf_engine::entry::Entry;
use golf_engine::{Judge, single_run};
use golf_runner::language::convention::RunInput;
use golf_sandbox::Ending;

const CONVERTER: &str = include_str!("notebook.py");

/// Returns the code of each cell, and the language that the notebook names.
pub(super) fn code_cells(text: &str) -> Result<(Vec<String>, Option<String>)> {
    let notebook: Value = serde_json::from_str(text).context("not a notebook")?;
    let cells = notebook["cells"]
        .as_array()
        .context("not a notebook: it has no cells")?;
    let code = |cell: &Value| {
        let lines = cell["source"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&cell["source"]]);
        lines.filter_map(Value::as_str).chain(["\n"]).collect()
    };
    let cells = cells.iter().filter(|cell| cell["cell_type"] == "code");
    let places = [
        "/metadata/kernelspec/language",
        "/metadata/language_info/name",
    ];
    let language = places
        .iter()
        .find_map(|place| notebook.pointer(place)?.as_str());
    Ok((cells.map(code).collect(), language.map(str::to_owned)))
}

/// Converts the cells of the entry's notebook. It runs none of their code.
pub(super) fn to_python(judge: &Judge, entry: &Entry, cells: &[String]) -> Result<Vec<u8>> {
    let ipython = judge.languages.named("ipython")?;
    let input = RunInput::with_stdin(&serde_json::to_vec(cells)?);
    let outcome = single_run::run_plainly(
        judge,
        entry,
        (*ipython).clone(),
        CONVERTER.into(),
        "",
        &input,
    )?;
    let outcome = outcome.map_err(|error| anyhow!(error.message))?;
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let cause = stderr.trim_end().lines().last().unwrap_or_default();
    ensure!(
        outcome.ending == Ending::Exited(0),
        "IPython could not convert the notebook: {cause}"
    );
    Ok(outcome.stdout)
}
