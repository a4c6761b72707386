//! Writes the output of `golf expr`: each better answer to standard error, and the shortest to standard output.

use std::io::Write;
use std::time::Instant;

use anstyle::AnsiColor;
use anyhow::{Result, bail};
use serde::Serialize;

use super::format::Format;
use super::json;
use super::progress::say;
use crate::fault::Faults;
use golf_expr::{Coverage, Grammar, SearchResult, SearchStatus};
use golf_optimize::expr_check::CheckedAnswers;

/// Logs each better answer with the time at which it was found.
pub struct Progress(Instant);

impl Progress {
    /// Starts the clock.
    pub fn start() -> Progress {
        Progress(Instant::now())
    }

    /// Logs one answer to standard error.
    pub fn show(&self, expression: &str) {
        let seconds = self.0.elapsed().as_secs_f64();
        let _ = writeln!(
            std::io::stderr(),
            "{seconds:>7.3} s {:>4}  {expression}",
            expression.len()
        );
    }
}

/// Returns the error message for a language that has no grammar.
pub fn unknown_language(title: &str) -> String {
    let known: Vec<&str> = Grammar::all().iter().map(|grammar| grammar.name).collect();
    format!(
        "expr does not know the operators of {title}; it knows {}",
        known.join(", ")
    )
}

#[derive(Serialize)]
struct SearchSummary<'a> {
    complete: &'a [Coverage],
    ending: SearchStatus,
}

/// Warnings about answers that were left out or not checked. Fails if the language took none of the answers.
pub fn warnings(checked: &CheckedAnswers, title: &str) -> Result<Vec<String>> {
    if let (Some((expression, why)), []) = (checked.dropped.first(), &checked.answers[..]) {
        bail!(
            "{title} takes none of the answers; is a name reserved there? With `{expression}`: {why}"
        );
    }
    let dropped = (checked.dropped.iter()).map(|(expression, why)| {
        format!("`{expression}` is left out, as {title} disagrees: {why}")
    });
    let missing = checked
        .missing
        .iter()
        .filter(|_| !checked.answers.is_empty());
    let missing = missing.map(|why| format!("the answers are not checked: {why}"));
    Ok(dropped.chain(missing).collect())
}

/// Prints warnings and a summary to standard error, and returns the text for standard output.
pub fn conclude(
    outcome: &SearchResult,
    checked: &CheckedAnswers,
    title: &str,
    format: Format,
) -> Result<String> {
    for warning in warnings(checked, title)? {
        say("warning", AnsiColor::Yellow, &warning);
    }
    let _ = writeln!(std::io::stderr(), "{}", summary(outcome, checked, title));
    if format == Format::Json {
        let extent = SearchSummary {
            complete: &outcome.coverage,
            ending: outcome.status,
        };
        return json::document(&checked.answers, extent, &Faults::default());
    }
    let shortest = checked
        .answers
        .chunk_by(|a, b| a.length == b.length)
        .next()
        .unwrap_or_default();
    Ok(shortest
        .iter()
        .map(|answer| format!("{}\n", answer.expression))
        .collect())
}

/// Says what was found, and how far the search was complete.
pub fn summary(outcome: &SearchResult, checked: &CheckedAnswers, title: &str) -> String {
    let found = match checked.answers.first() {
        Some(best) if best.checked => format!("Length {}, checked in {title}.", best.length),
        Some(best) => format!("Length {}.", best.length),
        None => "Nothing was found.".to_owned(),
    };
    let extent = |it: &Coverage| {
        format!(
            "length {} with literals up to {}",
            it.length, it.max_literal
        )
    };
    let is_proved = outcome.status == SearchStatus::Proved;
    let extents: Vec<String> = outcome
        .coverage
        .iter()
        .rev()
        .take(if is_proved { 1 } else { 2 })
        .rev()
        .map(extent)
        .collect();
    let why = match outcome.status {
        SearchStatus::Proved
            if checked
                .answers
                .first()
                .is_some_and(|best| best.expression == outcome.expressions[0]) =>
        {
            ", and found nothing shorter"
        }
        SearchStatus::Proved => "",
        SearchStatus::Stopped => "; a larger --budget goes further",
        SearchStatus::OutOfMemory => "; a larger --memory-limit goes further",
    };
    format!(
        "{found} The search was complete up to {}{why}.",
        extents.join(", and ")
    )
}
