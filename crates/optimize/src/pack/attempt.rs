//! One run of `golf pack`: collects the candidates of every packer and keeps the shortest one that is accepted.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::job::{Candidate, Candidates, PackJob};
use super::packers::{ALL, LanguagePackers, Method, NEEDS_CASES, Packer, split_shebang};
use super::python::{analysis, deflated};
use super::script;
use super::substrings::Compressor;
use super::unpack;
use crate::inferred;
use crate::portability::new_runtime;
use crate::shrink::judge_oracle::RewriteTarget;
use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_engine::record::Record;
use golf_model::random::SeededRng;
use golf_model::score::Measure;
use golf_model::submission::{Form, Submission, Verdict};
use golf_model::text::{self, BOM};

/// The largest source that is packed, in bytes.
const MAX_SOURCE: usize = 256 << 10;
/// How many times each thread repeats the randomised search for substrings.
const SUBSTRING_ATTEMPTS: usize = 400;

/// The options of one run.
pub struct PackSettings {
    /// The score to reduce.
    pub by: Measure,
    /// The time for the search.
    pub budget: Duration,
    /// Whether the text must keep its own names and layout.
    pub verbatim: bool,
    /// Whether the task's cases are its whole specification, so that no input is inferred.
    pub cases_only: bool,
    /// Cancelling it ends the search with the best result so far.
    pub stop: golf_sandbox::CancelToken,
}

/// The result of one run, which is the original program if no packer made it shorter.
#[derive(Serialize)]
pub struct PackResult {
    /// The record of the result. It has no verdict if there is no task.
    #[serde(flatten)]
    pub record: Record,
    /// What the two scores count.
    pub by: Measure,
    /// The score before packing.
    pub original_score: usize,
    /// The score of the result.
    pub packed_score: usize,
    /// The packer that made the result, or `None` if nothing is shorter.
    pub packer: Option<&'static str>,
    pub(crate) source: String,
    /// The exact bytes of the result.
    #[serde(rename = "source_base64", serialize_with = "in_base64")]
    pub bytes: Vec<u8>,
    /// The packers that were not chosen.
    pub passed_over: Vec<SkippedPacker>,
}

/// A JSON string cannot hold bytes that are not UTF-8.
fn in_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

/// A packer whose candidates were not chosen.
#[derive(Serialize)]
pub struct SkippedPacker {
    /// Its name in `packers.toml`.
    pub packer: &'static str,
    /// Its best score, or `None` if it cannot encode the text.
    pub score: Option<usize>,
    /// The reason, for the user to read.
    pub why: String,
}

/// Packs the submission in `found`. `original` is its record, which must be accepted unless it has no task.
pub fn pack(
    judge: &Judge,
    found: &Discovered,
    original: Record,
    settings: &PackSettings,
) -> Result<PackResult> {
    let Submission { file, source, .. } = &found.submission;
    let by = settings.by;
    let until = Instant::now() + settings.budget;
    let language = found.language()?;
    let most = MAX_SOURCE >> 10;
    ensure!(
        source.len() <= MAX_SOURCE,
        "{file}: pack takes sources of up to {most} KiB"
    );
    let entry = found.task.as_ref().map(|_| found.entry()).transpose()?;
    let subject = entry.as_ref().map(RewriteTarget::new).transpose()?;
    let code = subject.as_ref().map_or(source, |it| &it.code);
    let packing = LanguagePackers::of(&language).with_context(|| file.to_string())?;
    let shared_names = match &subject {
        Some(subject) => shared_names(subject),
        None => shared_without_a_task(found).with_context(|| file.to_string())?,
    };
    let job = PackJob {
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
    let mut packed = PackResult {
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
    let text = unpack::unpack(None, &language, code)?.text;
    // The runtime that a packed source needs depends on its wrapper and on the text inside it.
    let wrapper_and_text = [&code[..], b"\n", &text].concat();
    let is_wanted = |it: &&Packer| {
        let runtime = new_runtime(
            &language,
            found.task.as_deref(),
            &wrapper_and_text,
            it.wrapper.as_bytes(),
        );
        it.measure() == by && runtime.is_none() && !(on_site && it.on_sites == Some(false))
    };
    let packers: Vec<&'static Packer> = job.packing.packers.iter().filter(is_wanted).collect();
    let mut candidates = Vec::new();
    for (packer, proposed) in packers.iter().zip(all_candidates(&job, &packers, &text)?) {
        let proposed = proposed.unwrap_or_else(|why| {
            packed.skip(packer, None, why.to_string());
            Vec::new()
        });
        for packed_form in proposed.into_iter().filter(|it| round_trips(packer, it)) {
            let mut candidate = found.clone();
            candidate.submission.source = match &subject {
                Some(subject) => subject.with_code(&packed_form.code).submission.source,
                None => packed_form.code,
            };
            candidates.push((by.of(&candidate.scorer().size()?), *packer, candidate));
        }
    }
    candidates.sort_by_key(|it| it.0);
    let has_shorter = candidates
        .first()
        .is_some_and(|it| it.0 < packed.packed_score);
    let with_inferred = match entry
        .as_ref()
        .filter(|_| has_shorter && !settings.cases_only)
    {
        Some(entry) => inferred::judge_for(
            judge,
            entry,
            b"",
            inferred::usual_effort(judge, entry, settings.budget / 20),
        )?,
        None => None,
    };
    for (score, packer, candidate) in candidates {
        let scores = format!("it scores {score}");
        if score >= packed.packed_score {
            packed.skip(packer, Some(score), scores);
            continue;
        }
        let record = match subject {
            Some(_) => candidate.judged(judge)?,
            None => candidate.counted()?,
        };
        if let Some(it) = &record.judgement
            && it.verdict != Verdict::Accepted
        {
            let message = it.message.as_deref().unwrap_or_default();
            let why = format!("{scores}, but gets {}: {message}", it.verdict);
            packed.skip(packer, Some(score), why);
            continue;
        }
        if let Some(judge) = &with_inferred
            && judge.verify(&candidate.entry()?)?.verdict != Verdict::Accepted
        {
            packed.skip(
                packer,
                Some(score),
                format!("{scores}, but differs from the original on an inferred input"),
            );
            continue;
        }
        packed.record = record;
        packed.packed_score = score;
        packed.packer = Some(&*packer.name);
        packed.bytes = candidate.submission.source;
        packed.source = text::escape_invalid(&packed.bytes);
    }
    Ok(packed)
}

/// Computes [`PackJob::shared_names`]. Without `--entry`, the judge may look up a function by any global name.
fn shared_names(subject: &RewriteTarget) -> Option<Vec<String>> {
    let entry = subject.original;
    let is_named = entry.submission.settings.entry.is_some() || entry.task.spec.entry.is_some();
    (subject.form != Form::Function || is_named).then(|| subject.reserved_names())
}

/// Computes [`PackJob::shared_names`] when there is no task. Fails if a wrapper could change how the program is run.
fn shared_without_a_task(found: &Discovered) -> Result<Option<Vec<String>>> {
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

impl PackResult {
    /// Records why a candidate was not chosen. Only the first reason is kept, which is that of the packer's best one.
    fn skip(&mut self, packer: &'static Packer, score: Option<usize>, why: String) {
        let packer = &*packer.name;
        if self.packer != Some(packer) && self.passed_over.iter().all(|it| it.packer != packer) {
            self.passed_over.push(SkippedPacker { packer, score, why });
        }
    }
}

/// Whether the candidate unpacks to its text. White space at the ends is ignored, because it is used as padding.
fn round_trips(packer: &Packer, packed_form: &Candidate) -> bool {
    let parts = |text| {
        let (shebang, rest) = split_shebang(text);
        [shebang, rest.trim_ascii()].concat()
    };
    let text = unpack::unpack_with(packer, &packed_form.code);
    text.as_deref().map(parts) == Some(parts(&packed_form.text_inside))
}

/// The candidates of each packer, for a text that is not packed.
fn all_candidates(job: &PackJob, packers: &[&Packer], text: &[u8]) -> Result<Vec<Candidates>> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    let mut texts = vec![text.to_vec()];
    if !job.verbatim {
        // A program that ends in a here-document needs its last line end, and only the judge can tell whether it does.
        let needs_end = !job.is_judged && text.windows(2).any(|it| it == b"<<");
        let end = text.iter().rposition(|it| !b"\r\n".contains(it));
        texts.extend(end.filter(|_| !needs_end).map(|end| text[..=end].to_vec()));
    }
    if packers.iter().any(|it| it.measure() == Measure::Chars) {
        texts.extend(analysis::compact(job, text)?);
    }
    texts.dedup();
    texts.reverse();
    let objection = match &job.packing.unsafe_script {
        Some(script) if !job.is_judged => {
            let body = split_shebang(text).1;
            match script::run(job.host, job.language, script, body, script::TIME)? {
                Ok(printed) => {
                    (!printed.is_empty()).then(|| String::from_utf8_lossy(&printed).into_owned())
                }
                Err(why) => Some(why),
            }
        }
        _ => None,
    };
    let mut all = Vec::new();
    for (index, packer) in packers.iter().enumerate() {
        let left = job.until.saturating_duration_since(Instant::now());
        let until = Instant::now() + left / (packers.len() - index) as u32;
        let job = &PackJob { until, ..*job };
        all.push(
            match (job.packing.check_safe(packer, text), &packer.method) {
                (Err(warning), _) if !job.is_judged => Err(warning),
                _ if objection.is_some() => Err(anyhow::anyhow!(
                    "it may work differently once packed ({}); {NEEDS_CASES}",
                    objection.as_deref().unwrap_or_default()
                )),
                (_, Method::Deflate) => Ok(deflated::candidates(job, packer, &texts[0])?),
                (_, &Method::Substrings { ranges }) => {
                    substring_candidates(job, packer, ranges, &texts[0])
                }
                _ => wide_candidates(job, packer, &texts),
            },
        );
    }
    Ok(all)
}

/// The candidates of a packer that stores several bytes in each character. Fails only if it can encode no text.
fn wide_candidates(job: &PackJob, packer: &Packer, texts: &[Vec<u8>]) -> Candidates {
    let packed_form = |text: &Vec<u8>| {
        let (shebang, body) = split_shebang(text);
        let data = packer.method.encode(body)?;
        let code = packer.wrap(
            data.as_bytes(),
            &[("{run}", job.packing.run_function(body))],
        );
        let (code, text_inside) = ([shebang, &code].concat(), text.clone());
        Ok(Candidate { code, text_inside })
    };
    let (held, refused): (Vec<_>, Vec<_>) = texts.iter().map(packed_form).partition(Result::is_ok);
    if held.is_empty() { refused } else { held }
        .into_iter()
        .collect()
}

/// The shortest candidate that the randomised search for repeated substrings finds.
fn substring_candidates(job: &PackJob, packer: &Packer, ranges: bool, text: &[u8]) -> Candidates {
    let (shebang, body) = split_shebang(text);
    let body = str::from_utf8(body).context("the source is not UTF-8")?;
    let compressor = Compressor::new(body, ranges);
    let compress = |index: usize| {
        // The attempts cycle through seven amounts of noise, starting with none.
        let noise = (index % 7) as f32 / 10.0;
        let compressed =
            compressor.compress(noise, &mut SeededRng::new("pack", 0, index as u64), &|| {
                job.is_over()
            });
        let code = packer.wrap(compressed.data.as_bytes(), &[("{keys}", &compressed.keys)]);
        [shebang, &code].concat()
    };
    let turns = (0..SUBSTRING_ATTEMPTS * rayon::current_num_threads()).into_par_iter();
    let codes = turns
        .filter(|&index| index == 0 || !job.is_over())
        .map(compress);
    let code = codes.min_by_key(Vec::len).unwrap_or_default();
    let text_inside = text.to_vec();
    Ok(vec![Candidate { code, text_inside }])
}
