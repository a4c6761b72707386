//! A sequence's one case as many: the nth has the input `[n]`, and the first n terms as its result.

use anyhow::{Context, Result, bail, ensure};

use super::cases::{self, PublishedCase};
use super::node::Node;
use super::value::{Dialect, Value};

/// The cases together grow as the square of their number.
const MOST_TERMS: usize = 1000;
const MOST_BYTES: usize = 128 << 10;

pub(crate) fn cases(folder: &Node) -> Result<Vec<PublishedCase>> {
    let listed = cases::list(folder, true)?;
    let [case] = &listed[..] else {
        bail!(
            "{folder}: a sequence has one case, the array of its first terms, and not {}",
            listed.len()
        );
    };
    let place = || format!("{folder}: case {}", case.name);
    let terms = Value::parse(&String::from_utf8_lossy(&case.read()?.1)).with_context(place)?;
    let terms = terms.items().unwrap_or_default().iter();
    let terms: Vec<String> = terms.map(|term| term.literal(Dialect::Json)).collect();
    let bytes: usize = terms.iter().map(String::len).sum();
    ensure!(
        (1..=MOST_TERMS).contains(&terms.len()) && bytes <= MOST_BYTES,
        "{}: a sequence is an array of 1 to {MOST_TERMS} terms, in at most {} KiB",
        place(),
        MOST_BYTES >> 10
    );
    let up_to = |count: usize| {
        let (input, first) = (
            format!("[{count}]\n"),
            format!("[{}]\n", terms[..count].join(", ")),
        );
        PublishedCase::held(format!("term {count}"), input.into(), first.into())
    };
    Ok((1..=terms.len()).map(up_to).collect())
}
