//! A Python program as a DEFLATE stream in a Latin-1 string, and back.

use std::time::Instant;

use miniz_oxide::inflate::{decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit};
use rayon::prelude::*;

use super::anneal::{Annealing, Best};
use super::{literal, reading};
use crate::pack::dice::Dice;
use crate::pack::job::{Job, Offer, Offers};
use crate::pack::packers::{Packer, pattern};
use golf_model::shared::lock;

/// zlib looks at the window's size only when it needs a second buffer, and Python's first holds this much.
const FIRST_BUFFER: usize = 16 << 10;
/// The search is not known to save more than this share, even of a program that was not written for it.
const MOST_GAIN: f64 = 0.12;

/// The best that was found, and the text as it was written in case the judge refuses that.
pub(crate) fn offers(job: &Job, packer: &Packer, source: &[u8]) -> Offers {
    let (modules, text) = hoisted(job, source);
    let beside_zlib = modules.iter().filter(|it| *it != "zlib");
    let imports: String = beside_zlib.map(|it| format!(",{it}")).collect();
    let offer = |best: &Best| {
        let window = if best.text().len() < FIRST_BUFFER {
            "~9"
        } else {
            "-15"
        };
        let run = job.packing.runner(best.text());
        let values = [
            ("{imports}", &*imports),
            ("{window}", window),
            ("{run}", run),
        ];
        Offer {
            code: packer.wrap(&best.literal, &values),
            holds: held(&imports, best.text()),
        }
    };
    let start = Instant::now();
    let outline = reading::outline(job, &modules, &text)?;
    // Python will take as long again to read the result.
    let reading = outline
        .as_ref()
        .map(|_| start.elapsed())
        .unwrap_or_default();
    let until = job.until.checked_sub(reading).unwrap_or(start);
    let is_over = || Job { until, ..*job }.is_over();
    let plain = Best::new(text, None, &|| outline.is_some() || is_over());
    let mut best = match outline.as_ref().map(|it| (it, it.spelling())) {
        Some((it, spelling)) => Best::new(it.text(&spelling), Some(spelling), &is_over),
        None => plain.clone(),
    };
    if offer(&best).code.len() as f64 * (1.0 - MOST_GAIN) < job.to_beat as f64 {
        let annealing = Annealing::new(outline.as_ref(), best);
        let run = |thread| annealing.run(&mut Dice::new(thread), &is_over);
        let threads = (0..rayon::current_num_threads()).into_par_iter();
        threads.with_max_len(1).for_each(run);
        best = lock(&annealing.best).clone();
    }
    let is_sound = match outline.zip(best.state.spelling.as_ref()) {
        Some((outline, spelling)) => reading::is_faithful(job, &modules, &outline, spelling)?,
        None => true,
    };
    let sound = [&plain].into_iter().chain(is_sound.then_some(&best));
    Ok(sound.map(offer).collect())
}

/// The modules that a program's first statements import, and the rest of it. They cost less beside `zlib`.
fn hoisted(job: &Job, source: &[u8]) -> (Vec<String>, Vec<u8>) {
    const MODULES: &str = r"import[ \t]+([\w.]+(?:[ \t]*,[ \t]*[\w.]+)*)";
    let mut shape = format!(r"\A{MODULES}(?:;[ \t]*|\r?\n)");
    // Golfers import last, after a function. Only a judge can tell that the order does not matter.
    if job.is_judged {
        shape += &format!(r"|\n{MODULES}\s*\z");
    }
    let (shape, mut modules, mut text) = (pattern(&shape), Vec::new(), source.to_vec());
    while let Some(found) = shape.captures(&text).filter(|_| !job.verbatim) {
        let listed = String::from_utf8_lossy(found.extract::<1>().1[0]);
        modules.extend(listed.split(',').map(|it| it.trim().to_owned()));
        text = shape.replace(&text, b"").into_owned();
    }
    (modules, text)
}

/// The program that a wrapper which imports `modules` and `zlib` makes of `text`.
fn held(modules: &str, text: &[u8]) -> Vec<u8> {
    let mentions = |shape| pattern(shape).is_match(text);
    let zlib = (mentions(r"\bzlib\b") && !mentions("import zlib")).then_some("zlib");
    let others = modules.split(',').map(str::trim);
    let others = others.filter(|it| !["", "zlib"].contains(it));
    match &*Vec::from_iter(zlib.into_iter().chain(others)).join(",") {
        "" => text.to_vec(),
        all => [format!("import {all}\n").as_bytes(), text].concat(),
    }
}

/// What this wrapper holds, in any of its usual spellings, if that is no more than `limit` bytes.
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
    Some(held(str::from_utf8(&found["modules"]).ok()?, &text))
}
