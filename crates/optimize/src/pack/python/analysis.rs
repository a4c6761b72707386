//! Runs `template.py` to find a program's variants, and to check the variant that was chosen.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::template::{SCRIPT, Template, Variant};
use crate::pack::deflate::LONG_TEXT;
use crate::pack::job::PackJob;
use crate::pack::script;
use crate::shrink::dialect::Dialect;

/// Returns `None` if the text must stay as it is, or if no installed Python can parse it in time. `modules` are the
/// modules that the wrapper imports before the text runs.
pub(super) fn template(job: &PackJob, modules: &[String], text: &[u8]) -> Result<Option<Template>> {
    // The other two thirds are for the search and for checking its result.
    let time = match text.len() {
        ..=LONG_TEXT => script::TIME,
        _ => job.until.saturating_duration_since(Instant::now()) / 3,
    };
    template_within(time, job, modules, text)
}

fn template_within(
    time: Duration,
    job: &PackJob,
    modules: &[String],
    text: &[u8],
) -> Result<Option<Template>> {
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

/// Whether Python parses this variant as the original program, apart from the names of its variables.
pub(super) fn is_equivalent(
    job: &PackJob,
    modules: &[String],
    original: &Template,
    variant: &Variant,
) -> Result<bool> {
    let text = original.text(&original.unswapped(variant));
    Ok(template_within(script::TIME, job, modules, &text)?
        .is_some_and(|it| it.tree_dump == original.tree_dump))
}

/// The same program with short names, no tabs and few lines.
pub(crate) fn compact(job: &PackJob, text: &[u8]) -> Result<Option<Vec<u8>>> {
    let Some(template) = template(job, &[], text)? else {
        return Ok(None);
    };
    let variant = template.compact();
    Ok(is_equivalent(job, &[], &template, &variant)?.then(|| template.text(&variant)))
}
