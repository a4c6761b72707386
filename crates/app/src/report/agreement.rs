//! Describes how a program compares with a trusted one on inferred inputs.

use anstyle::{AnsiColor, Style};

use super::escape::visible;
use super::failure;
use super::phrases::pluralize;
use golf_engine::record::Record;

const BOLD: Style = Style::new().bold();

pub(crate) const CAVEAT: &str =
    "The input was inferred from the cases, and may be outside the challenge.";

/// The remark for the record's row.
pub(crate) fn remark(record: &Record) -> Option<String> {
    let agreement = record.against.as_ref()?;
    let with = &agreement.with;
    Some(match (&agreement.difference, agreement.inputs) {
        (Some(_), _) => format!("differs from {with}"),
        (None, 0) if !agreement.is_required => return None,
        (None, 0) => format!("not compared with {with}, as no input could be inferred"),
        (None, count) => format!(
            "agrees with {with} on {}",
            pluralize(count as usize, "inferred input")
        ),
    })
}

/// The input on which it differs, in full.
pub(crate) fn difference(record: &Record) -> Option<String> {
    let agreement = record.against.as_ref()?;
    let difference = agreement.difference.as_ref()?;
    let (colour, prefix) = match agreement.is_required {
        true => (AnsiColor::Red, ""),
        false => (AnsiColor::Yellow, "warning: it "),
    };
    let (file, with, colour) = (
        visible(&record.label()),
        visible(&agreement.with),
        colour.on_default().bold(),
    );
    let heading = format!("{BOLD}{file}{BOLD:#}: {colour}{prefix}differs{colour:#} from {with}\n");
    Some(format!(
        "{heading}{}  {CAVEAT}\n",
        failure::explanation(difference)
    ))
}
