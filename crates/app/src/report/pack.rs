//! The messages and the JSON record of `golf pack`.

use serde::Serialize;

use super::board::wording::unit;
use super::phrases::pluralize;
use golf_model::text;
use golf_optimize::pack::attempt::{PackResult, SkippedPacker};
use golf_optimize::pack::unpack::{Layer, Unpacked};

/// The lines that say why other packers were not chosen, followed by the outcome.
pub fn summary(packed: &PackResult) -> Vec<String> {
    // If a packer won, only a shorter candidate that was rejected is worth mentioning.
    let is_notable = |it: &&SkippedPacker| {
        packed.packer.is_none() || it.score.is_some_and(|it| it < packed.packed_score)
    };
    let others = Vec::from_iter(packed.passed_over.iter().filter(is_notable));
    let line = |alike: &[&SkippedPacker]| match alike.len() == packed.passed_over.len() {
        true if alike.len() > 1 => alike[0].why.clone(),
        _ => format!(
            "{}: {}",
            Vec::from_iter(alike.iter().map(|it| it.packer)).join("; "),
            alike[0].why
        ),
    };
    let lines = others.chunk_by(|a, b| a.why == b.why).map(line);
    lines.chain(outcome(packed)).collect()
}

/// The lines that give the scores, the packer, and whether the result was judged.
pub fn outcome(packed: &PackResult) -> Vec<String> {
    let (from, to, unit) = (packed.original_score, packed.packed_score, unit(packed.by));
    let Some(packer) = packed.packer else {
        let hint = match packed.passed_over.is_empty() {
            true => "; this language is packed only --by chars",
            false => "",
        };
        return vec![format!("nothing shorter than {from} {unit}{hint}")];
    };
    let evidence = match &packed.record.judgement {
        Some(judgement) => format!("accepted on {}", pluralize(judgement.cases as usize, "case")),
        None => "not judged: it unpacks to the same program, but was not run; pass --task NAME or --tests DIR".into(),
    };
    vec![format!("{from} -> {to} {unit}, packed: {packer}"), evidence]
}

/// One line for each wrapper that was removed.
pub fn layers(unpacked: &Unpacked) -> Vec<String> {
    let line = |&Layer { packer, bytes }: &Layer| match packer {
        Some(packer) => format!("{bytes} bytes inside: {packer}"),
        None => {
            format!("{bytes} bytes inside: the first text that it runs, as seen in the sandbox")
        }
    };
    unpacked.layers.iter().map(line).collect()
}

/// The JSON record of `golf pack --unpack`.
pub fn unpacked_record(file: String, unpacked: &Unpacked) -> impl Serialize {
    serde_json::json!({
        "file": file,
        "layers": unpacked.layers,
        "bytes": unpacked.text.len(),
        "source": text::escape_invalid(&unpacked.text),
    })
}
