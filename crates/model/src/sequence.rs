//! Expands the one case of a sequence task. Case n has the input `[n]`, and the first n terms as its result.

use anyhow::{Context, Result, bail, ensure};

use super::cases::PublishedCase;
use super::value::{LiteralSyntax, Value};

/// The total size of the cases is quadratic in the number of terms.
const MAX_TERMS: usize = 1000;
const MAX_BYTES: usize = 128 << 10;

pub(crate) fn expand(listed: &[PublishedCase]) -> Result<Vec<PublishedCase>> {
    let [case] = listed else {
        bail!(
            "a sequence has one case, the array of its first terms, and not {}",
            listed.len()
        );
    };
    let place = || format!("case {}", case.name);
    let terms = Value::parse(&String::from_utf8_lossy(&case.read()?.1)).with_context(place)?;
    let terms = terms.items().unwrap_or_default().iter();
    let terms: Vec<String> = terms
        .map(|term| term.literal(LiteralSyntax::Json))
        .collect();
    let bytes: usize = terms.iter().map(String::len).sum();
    ensure!(
        (1..=MAX_TERMS).contains(&terms.len()) && bytes <= MAX_BYTES,
        "{}: a sequence is an array of 1 to {MAX_TERMS} terms, in at most {} KiB",
        place(),
        MAX_BYTES >> 10
    );
    let up_to = |count: usize| {
        let input = format!("[{count}]\n");
        let first = format!("[{}]\n", terms[..count].join(", "));
        PublishedCase::in_memory(format!("term {count}"), input.into(), first.into())
    };
    Ok((1..=terms.len()).map(up_to).collect())
}
