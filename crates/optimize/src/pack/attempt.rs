//! One run of `golf pack`: every packer's offers, and the shortest of them that is right.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::dice::Dice;
use super::job::{Job, Offer, Offers};
use super::packers::{ALL, Method, NEEDS_CASES, Packer, Packing, pattern, split_shebang};
use super::python::{deflated, reading};
use super::substrings::Crusher;
use super::{unpack, wide};
use crate::shrink::judged::Subject;
use golf_engine::Judge;
use golf_engine::found::Found;
use golf_engine::record::Record;
use golf_model::score::Measure;
use golf_model::submission::{Form, Verdict};
use golf_model::text::{self, BOM};

/// Past this a source is not being golfed.
const MAX_SOURCE: usize = 256 << 10;
/// The search for substrings ends after so many tries on each thread.
const CRUSHES: usize = 400;

pub struct Settings {
    pub by: Measure,
    pub budget: Duration,
    pub verbatim: bool,
    /// Cancelling it ends the search with the best result so far.
    pub stop: golf_sandbox::CancelToken,
}

#[derive(Serialize)]
pub struct Packed {
    /// Of the result, which is the original if nothing is shorter. It has no verdict if there are no cases.
    #[serde(flatten)]
    pub record: Record,
    pub by: Measure,
    pub original_score: usize,
    pub packed_score: usize,
    /// Absent if nothing is shorter.
    pub packer: Option<&'static str>,
    pub(crate) source: String,
    #[serde(rename = "source_base64", serialize_with = "in_base64")]
    pub bytes: Vec<u8>,
    /// What became of the other packers.
    pub passed_over: Vec<PassedOver>,
}

/// JSON has no way to hold what is not UTF-8.
fn in_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

#[derive(Serialize)]
pub struct PassedOver {
    pub packer: &'static str,
    /// Absent if it cannot hold the text.
    pub score: Option<usize>,
    pub why: String,
}

/// `original` is the record of `found`: accepted, or only counted if it has no task.
pub fn pack(judge: &Judge, found: &Found, original: Record, settings: &Settings) -> Result<Packed> {
    let (file, source, by) = (
        &found.submission.file,
        &found.submission.source,
        settings.by,
    );
    let until = Instant::now() + settings.budget;
    let language = found.language()?;
    let most = MAX_SOURCE >> 10;
    ensure!(
        source.len() <= MAX_SOURCE,
        "{file}: pack takes sources of up to {most} KiB"
    );
    let entry = found.task.as_ref().map(|_| found.entry()).transpose()?;
    let subject = entry.as_ref().map(Subject::new).transpose()?;
    let code = subject.as_ref().map_or(source, |it| &it.code);
    let packing = Packing::of(&language).with_context(|| file.to_string())?;
    let shared_names = match &subject {
        Some(subject) => shared_names(subject),
        None => shared_without_a_task(found).with_context(|| file.to_string())?,
    };
    let job = Job {
        packing,
        is_judged: subject.is_some(),
        verbatim: settings.verbatim,
        shared_names: shared_names.as_deref(),
        to_beat: code.len(),
        host: &judge.host,
        language: &language,
        until,
        stop: &settings.stop,
    };
    let mut packed = Packed {
        original_score: by.of(&original.size),
        packed_score: by.of(&original.size),
        source: text::escape_invalid(source),
        bytes: source.clone(),
        passed_over: Vec::new(),
        record: original,
        packer: None,
        by,
    };
    let on_site = found.task.as_ref().is_some_and(|it| it.spec.site.is_some());
    let is_for_shell = (packing.shell.as_deref()).is_some_and(|it| pattern(it).is_match(code));
    let is_wanted = |it: &&Packer| {
        it.saves() == by && !((on_site || is_for_shell) && it.on_sites == Some(false))
    };
    let packers: Vec<&'static Packer> = job.packing.packers.iter().filter(is_wanted).collect();
    let mut candidates = Vec::new();
    for (packer, offers) in packers.iter().zip(all_offers(&job, &packers, code)?) {
        let offers = offers.unwrap_or_else(|why| {
            packed.pass_over(packer, None, why.to_string());
            Vec::new()
        });
        for offer in offers.into_iter().filter(|it| holds_its_text(packer, it)) {
            let mut candidate = found.clone();
            candidate.submission.source = match &subject {
                Some(subject) => subject.with(&offer.code).submission.source,
                None => offer.code,
            };
            candidates.push((by.of(&candidate.counting().size()?), *packer, candidate));
        }
    }
    candidates.sort_by_key(|it| it.0);
    for (score, packer, candidate) in candidates {
        let scores = format!("it scores {score}");
        if score >= packed.packed_score {
            packed.pass_over(packer, Some(score), scores);
            continue;
        }
        let record = match subject {
            Some(_) => candidate.judged(judge)?,
            None => candidate.counted()?,
        };
        if let Some(it) = &record.judgement
            && it.verdict != Verdict::Accepted
        {
            let said = it.message.as_deref().unwrap_or_default();
            let why = format!("{scores}, but gets {}: {said}", it.verdict);
            packed.pass_over(packer, Some(score), why);
            continue;
        }
        (packed.record, packed.packed_score) = (record, score);
        (packed.packer, packed.bytes) = (Some(&*packer.name), candidate.submission.source);
        packed.source = text::escape_invalid(&packed.bytes);
    }
    Ok(packed)
}

/// See [`Job::shared_names`]. A function with no `--entry` is found by its name, whatever that is.
fn shared_names(subject: &Subject) -> Option<Vec<String>> {
    let entry = subject.original;
    let is_named = entry.submission.settings.entry.is_some() || entry.task.spec.entry.is_some();
    (subject.form != Form::Function || is_named).then(|| subject.reserved_names())
}

/// Fails if a wrapper could change how the program is run.
fn shared_without_a_task(found: &Found) -> Result<Option<Vec<String>>> {
    let (settings, language) = (&found.submission.settings, found.language()?);
    let around = [&settings.flags, &settings.header, &settings.footer];
    ensure!(
        around.iter().all(|it| it.is_none()) && settings.form != Some(Form::Variables),
        "it has flags, a header, a footer or uncounted variables; {NEEDS_CASES}"
    );
    ensure!(
        ALL.contains_key(&language.name),
        "the packers were not written for {}; {NEEDS_CASES}",
        language.title()
    );
    let is_whole = matches!(settings.form, Some(Form::Stdin | Form::Args));
    Ok((is_whole || settings.entry.is_some()).then(|| Vec::from_iter(settings.entry.clone())))
}

impl Packed {
    /// Only a packer's best offer is worth a word.
    fn pass_over(&mut self, packer: &'static Packer, score: Option<usize>, why: String) {
        let packer = &*packer.name;
        if self.packer != Some(packer) && self.passed_over.iter().all(|it| it.packer != packer) {
            self.passed_over.push(PassedOver { packer, score, why });
        }
    }
}

/// Blank space at the ends is how characters are filled up.
fn holds_its_text(packer: &Packer, offer: &Offer) -> bool {
    let parts = |text| {
        let (shebang, rest) = split_shebang(text);
        [shebang, rest.trim_ascii()].concat()
    };
    let text = unpack::by(packer, &offer.code);
    text.as_deref().map(parts) == Some(parts(&offer.holds))
}

/// For each packer. A source that is packed already is packed anew.
fn all_offers(job: &Job, packers: &[&Packer], code: &[u8]) -> Result<Vec<Offers>> {
    let text = unpack::unpack(None, job.language, code)?.text;
    let text = text.strip_prefix(BOM).unwrap_or(&text);
    let mut texts = vec![text.to_vec()];
    if !job.verbatim {
        // A program that ends in a here-document needs its last line end, which only a judge can tell.
        let needs_end = !job.is_judged && text.windows(2).any(|it| it == b"<<");
        let end = text.iter().rposition(|it| !b"\r\n".contains(it));
        texts.extend(end.filter(|_| !needs_end).map(|end| text[..=end].to_vec()));
    }
    if packers.iter().any(|it| it.saves() == Measure::Chars) {
        texts.extend(reading::compact(job, text)?);
    }
    texts.dedup();
    texts.reverse();
    let mut all = Vec::new();
    for (turn, packer) in packers.iter().enumerate() {
        let left = job.until.saturating_duration_since(Instant::now());
        let until = Instant::now() + left / (packers.len() - turn) as u32;
        let job = &Job { until, ..*job };
        all.push(match (job.packing.vouch(packer, text), &packer.method) {
            (Err(doubt), _) if !job.is_judged => Err(doubt),
            (_, Method::Deflate) => Ok(deflated::offers(job, packer, &texts[0])?),
            (_, &Method::Substrings { ranges }) => crushed(job, packer, ranges, &texts[0]),
            _ => widened(job, packer, &texts),
        });
    }
    Ok(all)
}

fn widened(job: &Job, packer: &Packer, texts: &[Vec<u8>]) -> Offers {
    let offer = |text: &Vec<u8>| {
        let (shebang, body) = split_shebang(text);
        let data = match &packer.method {
            Method::Pairs(pairs) => pairs.encode(body),
            Method::Remainders(remainders) => remainders.encode(body),
            _ => wide::encode_surrogates(body),
        };
        let code = packer.wrap(data?.as_bytes(), &[("{run}", job.packing.runner(body))]);
        let (code, holds) = ([shebang, &code].concat(), text.clone());
        Ok(Offer { code, holds })
    };
    let (held, refused): (Vec<_>, Vec<_>) = texts.iter().map(offer).partition(Result::is_ok);
    if held.is_empty() { refused } else { held }
        .into_iter()
        .collect()
}

fn crushed(job: &Job, packer: &Packer, ranges: bool, text: &[u8]) -> Offers {
    let (shebang, body) = split_shebang(text);
    let crusher = Crusher::new(
        str::from_utf8(body).context("the source is not UTF-8")?,
        ranges,
    );
    let crush = |turn: usize| {
        let noise = if turn == 0 {
            0.0
        } else {
            (turn % 6 + 1) as f32 / 10.0
        };
        let crushed = crusher.crush(noise, &mut Dice::new(turn), &|| job.is_over());
        let code = packer.wrap(crushed.data.as_bytes(), &[("{keys}", &crushed.keys)]);
        [shebang, &code].concat()
    };
    let turns = (0..CRUSHES * rayon::current_num_threads()).into_par_iter();
    let codes = turns.filter(|&turn| turn == 0 || !job.is_over()).map(crush);
    let (code, holds) = (
        codes.min_by_key(Vec::len).unwrap_or_default(),
        text.to_vec(),
    );
    Ok(vec![Offer { code, holds }])
}
