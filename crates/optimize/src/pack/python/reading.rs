//! Has Python outline a program.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::outline::{Outline, SCRIPT, Spelling};
use crate::pack::deflate::LONG_TEXT;
use crate::pack::job::Job;
use crate::pack::script;
use crate::shrink::dialect::Dialect;

/// Nothing if the text must stay as it is, or if no Python here can read it in time. `modules` are imported before it.
pub(super) fn outline(job: &Job, modules: &[String], text: &[u8]) -> Result<Option<Outline>> {
    // The result has to be read too, and searched for.
    let time = match text.len() {
        ..=LONG_TEXT => script::TIME,
        _ => job.until.saturating_duration_since(Instant::now()) / 3,
    };
    outline_within(time, job, modules, text)
}

fn outline_within(
    time: Duration,
    job: &Job,
    modules: &[String],
    text: &[u8],
) -> Result<Option<Outline>> {
    if time.is_zero() || job.verbatim || job.language.syntax() != Dialect::Python {
        return Ok(None);
    }
    let shared = job.shared_names.map_or("*".into(), |it| it.join(" "));
    let doubt = if job.is_judged { "" } else { "?" };
    let kept = format!("{shared} {} {doubt}\n", modules.join(" ").replace('.', " "));
    let input = [kept.as_bytes(), text].concat();
    let printed = script::run(job.host, job.language, SCRIPT, &input, time)?;
    Ok(printed.ok().and_then(|it| serde_json::from_slice(&it).ok()))
}

/// Whether Python reads this spelling as the outline's program, but for the names of its variables.
pub(super) fn is_faithful(
    job: &Job,
    modules: &[String],
    original: &Outline,
    spelling: &Spelling,
) -> Result<bool> {
    let text = original.text(&original.unswapped(spelling));
    Ok(outline_within(script::TIME, job, modules, &text)?
        .is_some_and(|it| it.shape == original.shape))
}

/// The same program with short names, no tabs and few lines.
pub(crate) fn compact(job: &Job, text: &[u8]) -> Result<Option<Vec<u8>>> {
    let Some(outline) = outline(job, &[], text)? else {
        return Ok(None);
    };
    let spelling = outline.compact();
    Ok(is_faithful(job, &[], &outline, &spelling)?.then(|| outline.text(&spelling)))
}
