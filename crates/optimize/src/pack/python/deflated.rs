//! Packs a Python program as a DEFLATE stream in a Latin-1 string, and unpacks it again.

use std::time::Instant;

use miniz_oxide::inflate::{decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit};
use rayon::prelude::*;

use super::anneal::{Annealing, Best};
use super::{analysis, literal};
use crate::pack::job::{Candidate, Candidates, PackJob};
use crate::pack::packers::{Packer, pattern};
use golf_model::random::SeededRng;
use golf_model::shared::lock;

/// The size of Python's first output buffer. zlib checks the window size only when it needs a second buffer.
const FIRST_BUFFER: usize = 16 << 10;
/// The largest fraction that the search has been seen to save. If even that would not beat the original, the search is
/// skipped.
const MAX_GAIN: f64 = 0.12;

/// Returns the best variant that was found, and also the text as written in case the judge rejects that variant.
pub(crate) fn candidates(job: &PackJob, packer: &Packer, source: &[u8]) -> Candidates {
    let (modules, text) = hoist_imports(job, source);
    let beside_zlib = modules.iter().filter(|it| *it != "zlib");
    let imports: String = beside_zlib.map(|it| format!(",{it}")).collect();
    let candidate = |best: &Best| {
        let window = if best.text().len() < FIRST_BUFFER {
            "~9"
        } else {
            "-15"
        };
        let run = job.packing.run_function(best.text());
        let values = [
            ("{imports}", &*imports),
            ("{window}", window),
            ("{run}", run),
        ];
        Candidate {
            code: packer.wrap(&best.literal, &values),
            text_inside: with_imports(&imports, best.text()),
        }
    };
    let start = Instant::now();
    let template = analysis::template(job, &modules, &text)?;
    // Python will need as long again to check the result.
    let checking = template
        .as_ref()
        .map(|_| start.elapsed())
        .unwrap_or_default();
    let until = job.until.checked_sub(checking).unwrap_or(start);
    let is_over = || PackJob { until, ..*job }.is_over();
    let plain = Best::new(text, None, &|| template.is_some() || is_over());
    let mut best = match template.as_ref().map(|it| (it, it.initial())) {
        Some((it, variant)) => Best::new(it.text(&variant), Some(variant), &is_over),
        None => plain.clone(),
    };
    if candidate(&best).code.len() as f64 * (1.0 - MAX_GAIN) < job.to_beat as f64 {
        let annealing = Annealing::new(template.as_ref(), best);
        let run = |thread| annealing.run(&mut SeededRng::new("pack", 0, thread as u64), &is_over);
        let threads = (0..rayon::current_num_threads()).into_par_iter();
        threads.with_max_len(1).for_each(run);
        best = lock(&annealing.best).clone();
    }
    let is_valid = match template.zip(best.state.variant.as_ref()) {
        Some((template, variant)) => analysis::is_equivalent(job, &modules, &template, variant)?,
        None => true,
    };
    let valid = [&plain].into_iter().chain(is_valid.then_some(&best));
    Ok(valid.map(candidate).collect())
}

/// Splits off the modules that the first statements import, because they cost less in the wrapper's `import zlib`.
fn hoist_imports(job: &PackJob, source: &[u8]) -> (Vec<String>, Vec<u8>) {
    const MODULES: &str = r"import[ \t]+([\w.]+(?:[ \t]*,[ \t]*[\w.]+)*)";
    let mut regex = format!(r"\A{MODULES}(?:;[ \t]*|\r?\n)");
    // Golfers often import last, after a function. Only the judge can tell whether the order matters.
    if job.is_judged {
        regex += &format!(r"|\n{MODULES}\s*\z");
    }
    let (regex, mut modules, mut text) = (pattern(&regex), Vec::new(), source.to_vec());
    while let Some(found) = regex.captures(&text).filter(|_| !job.verbatim) {
        let listed = String::from_utf8_lossy(found.extract::<1>().1[0]);
        modules.extend(listed.split(',').map(|it| it.trim().to_owned()));
        text = regex.replace(&text, b"").into_owned();
    }
    (modules, text)
}

/// The program that results when a wrapper imports `modules` and `zlib` and then runs `text`.
fn with_imports(modules: &str, text: &[u8]) -> Vec<u8> {
    let mentions = |regex| pattern(regex).is_match(text);
    let zlib = (mentions(r"\bzlib\b") && !mentions("import zlib")).then_some("zlib");
    let others = modules.split(',').map(str::trim);
    let others = others.filter(|it| !["", "zlib"].contains(it));
    match &*Vec::from_iter(zlib.into_iter().chain(others)).join(",") {
        "" => text.to_vec(),
        all => [format!("import {all}\n").as_bytes(), text].concat(),
    }
}

/// The text inside any usual spelling of this wrapper, if that text has at most `limit` bytes.
pub(crate) fn unpack(source: &[u8], limit: usize) -> Option<Vec<u8>> {
    let opening = pattern(concat!(
        r"\A#.*coding[:=] *(?i:l1|latin.?1?|iso.?8859.1)\b.*\r?\nimport (?<modules>[\w.]+(?: *, *[\w.]+)*)(?:; ?|\r?\n)",
        r"(?:exec|eval)\(zlib\.decompress\((?:bytes\()?b?",
    ));
    let closing = pattern(r#"\A(?:(?:, ?|\.encode\()['"][\w-]+['"]\))?(?:, ?[-~]?\d+)?\)\)\s*\z"#);
    let found = opening.captures(source)?;
    let string = Some(&source[found[0].len()..]).filter(|it| matches!(it, [b'\'' | b'"', ..]))?;
    let (stream, _) = literal::read(string).filter(|(_, rest)| closing.is_match(rest))?;
    let text = decompress_to_vec_zlib_with_limit(&stream, limit);
    let text = text.or(decompress_to_vec_with_limit(&stream, limit)).ok()?;
    Some(with_imports(str::from_utf8(&found["modules"]).ok()?, &text))
}
