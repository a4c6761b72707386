//! Checks the score that a posted answer claims.

use std::sync::Arc;

use super::other_code::OtherCode;
use crate::entry::Scorer;
use crate::record::{AnswerSource, Record};
use golf_model::score::claim::{Claim, ClaimedTotal, Unit};
use golf_model::score::rules::{CountingRules, Measurement};
use golf_model::score::{self, Size};
use golf_runner::language::Language;

/// What a post says about one of its answers.
#[derive(Clone)]
pub struct Posted {
    /// Where the answer is, and how it was read.
    pub source: AnswerSource,
    /// The score in its header.
    pub claim: Option<Claim>,
    /// Its other code, which may be what the claim counts.
    pub other_code: OtherCode,
    /// Another language that its header may mean.
    pub alternative_language: Option<Arc<Language>>,
}

impl Posted {
    pub(crate) fn annotate(&self, entry: Scorer, record: &mut Record) {
        let mut source = self.source.clone();
        if record.language.is_none() && !source.language.is_empty() {
            record.language = Some(source.language.clone());
        }
        match &self.claim {
            None => source
                .notes
                .push("it claims no score, so there is no claim to check".into()),
            Some(claim) => {
                record.claimed = Some(ClaimedTotal(claim.total));
                record.claim_holds = self.check(claim, entry, &mut record.size, &mut source.notes);
                source.unit = Some(claim.unit.unwrap_or(Unit::Bytes));
            }
        }
        record.answer = Some(source);
    }

    /// The reason that it is skipped, when its header names no known language.
    pub(crate) fn unknown_language(&self) -> String {
        match self.source.language.as_str() {
            "" => "the answer names no language; pass --lang NAME".to_owned(),
            name => format!("golf does not know {name}; add it in golf.toml, or pass --lang NAME"),
        }
    }

    /// Returns whether the claim holds, or `None` if it cannot be checked. If another way of counting gives the claimed
    /// score, `size` is changed to that count.
    fn check(
        &self,
        claim: &Claim,
        entry: Scorer,
        size: &mut Size,
        notes: &mut Vec<String>,
    ) -> Option<bool> {
        let (rules, code) = (rules_of(entry), &entry.submission.source);
        let measure_of = |code: &[u8]| {
            let mut measures = rules.measurements(code, claim).into_iter();
            measures.find(|measure| claim.matches_code_length(measure.length))
        };
        // The record's size leaves out the opening assignments, which are still in the source.
        let mut length = match claim.unit {
            Some(Unit::Characters) => size.chars,
            _ => size.bytes,
        } as f64;
        let mut fits = claim.checkable().is_some() && claim.matches_code_length(length);
        if !fits && let Some(measure) = measure_of(code) {
            (length, fits) = (measure.length, true);
            notes.extend(adopt(measure, claim, size));
        }
        let flags = entry.submission.settings.flags();
        notes.extend(add_surcharge(claim.surcharge(length), flags, size));
        if fits {
            if size.flag_bytes() > claim.surcharge(length) {
                notes.push(format!(
                    "the code has the claimed size, but on this task its flags add {}",
                    size.flag_bytes()
                ));
            }
            return Some(claim.holds(length, size.flag_bytes()));
        }
        let is_claimed = |code: &[u8]| measure_of(code).is_some();
        let found = self.other_code.find(code, &is_claimed);
        if let Some(reason) =
            found.or_else(|| rules.why_unverifiable(code, claim).map(str::to_owned))
        {
            notes.push(format!("the claim cannot be checked: {reason}"));
            return None;
        }
        notes.extend(likely_mistake(code, claim, &is_claimed).map(str::to_owned));
        Some(false)
    }
}

fn rules_of(entry: Scorer<'_>) -> CountingRules<'_> {
    entry
        .language
        .map_or_else(CountingRules::default, |language| CountingRules {
            is_known: true,
            page: language.code_page(),
            ways: language.spec.also_counted.as_deref().unwrap_or_default(),
            alphabet: language.spec.alphabet,
        })
}

/// Replaces the size with `measure`, and returns a note on how that differs from golf's own count.
fn adopt(measure: Measurement, claim: &Claim, size: &mut Size) -> Option<String> {
    let flag_bytes = size.flag_bytes();
    match claim.unit.unwrap_or(Unit::Bytes) {
        Unit::Characters => size.chars = measure.length as usize,
        unit => size.bytes = (measure.length / unit.per_byte().unwrap_or(1.0)).ceil() as usize,
    }
    size.score = size.bytes + flag_bytes;
    size.uncounted.extend(measure.without);
    if measure.how.is_empty() {
        return None;
    }
    size.code_page = None;
    size.notes.retain(|note| !note.ends_with(score::AS_UTF_8));
    Some(format!("as in the claim, it is counted {}", measure.how))
}

/// The likely mistake behind a false claim.
fn likely_mistake(
    code: &[u8],
    claim: &Claim,
    is_claimed: &dyn Fn(&[u8]) -> bool,
) -> Option<&'static str> {
    let line_ends = code.iter().filter(|&&byte| byte == b'\n').count();
    if claim.matches_code_length(Size::of(code, None).chars as f64) {
        Some("the claim is its number of characters")
    } else if is_claimed(code.trim_ascii_end()) {
        Some("the code has the claimed size without the white space at its end")
    } else if is_claimed(&[code, b"\n"].concat()) {
        Some("the code would have the claimed size with a final newline")
    } else if claim.matches_code_length((code.len() + line_ends) as f64) {
        Some("the code would have the claimed size with CRLF line ends")
    } else {
        None
    }
}

/// Adds what the claim says its flags cost, unless the task charges more for them.
fn add_surcharge(stated: usize, flags: &str, size: &mut Size) -> Option<String> {
    let usual = score::flag_cost(flags);
    if stated == 0 || stated < size.flag_bytes() {
        return None;
    }
    size.score = size.bytes.saturating_add(stated);
    size.uncounted.retain(|what| !what.starts_with("flags"));
    match usual {
        0 => Some(format!(
            "the {stated} that it adds to its code is taken as stated: it names no flags"
        )),
        _ if usual > stated => Some(format!(
            "the {stated} that it adds for `{flags}` is taken as stated; golf would add {usual}"
        )),
        _ => None,
    }
}
