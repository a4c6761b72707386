//! Judges a program, runs it on the public cases or on the user's own input, and streams the results.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::json;

use crate::http::jobs::JobStream;
use crate::view::results;
use golf_engine::discovered::Discovered;
use golf_engine::entry::Entry;
use golf_engine::{Judge, case_results, single_run};
use golf_model::submission::Verdict;

/// The user's own input.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct OwnInput {
    input: String,
    /// Command-line arguments, quoted as in a shell.
    arguments: String,
}

/// Judges the program, and sends a `result` event. Returns the verdict, and the entry with the convention that it had.
pub(crate) fn stream_verdict(
    judge: &Judge,
    found: &Discovered,
    stream: &JobStream,
) -> Result<(Verdict, Entry)> {
    let (found, record) = found.resolved(judge)?;
    let judgement = record.judgement.as_ref().context("it was not judged")?;
    let [html, evidence] =
        [results::verdict(judgement), results::evidence(judgement)].map(|it| it.into_string());
    stream.send(
        "result",
        json!({ "record": record, "html": html, "evidence": evidence }),
    );
    Ok((judgement.verdict, found.entry()?))
}

/// Sends a `case` event for each public case. The entry's settings must fix its convention.
pub(crate) fn stream_cases(judge: &Judge, entry: &Entry, stream: &JobStream) -> Result<()> {
    case_results::run_published(judge, entry, &|case| {
        let (html, passed) = (
            results::case(&case).into_string(),
            case.verdict == Verdict::Accepted,
        );
        stream.send(
            "case",
            json!({ "index": case.index, "passed": passed, "html": html }),
        );
    })
}

/// Runs the program once, and sends a `result` event.
pub(crate) fn stream_run(
    judge: &Judge,
    found: &Discovered,
    own: OwnInput,
    stream: &JobStream,
) -> Result<()> {
    let mut entry = found.entry()?;
    let toolchain = entry.language.toolchain(&judge.host.cache);
    toolchain.map_err(|missing| anyhow!(missing))?;
    let mut arguments =
        shlex::split(&own.arguments).context("the arguments have an unclosed quote")?;
    let mut input = own.input.into_bytes();
    if !arguments.is_empty()
        && let Some(whole) = single_run::input_from_arguments(judge, &mut entry, &arguments)?
    {
        anyhow::ensure!(
            input.is_empty(),
            "the arguments are the whole input here, so clear one of the two"
        );
        (input, arguments) = (whole, Vec::new());
    }
    let run = single_run::run(judge, &entry, found.counted()?, input, &arguments)?;
    stream.result(results::run(&run));
    Ok(())
}
