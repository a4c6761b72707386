//! Splits an answer's header, such as `Ruby -p, 61 bytes`, into its language, flags and claimed score.

use super::claim;
use super::words::{self, Word, WordKind};
use golf_model::node::SOURCE_LIMIT;
use golf_model::score::claim::Claim;

#[derive(Debug, Default)]
pub(crate) struct Header {
    /// The language as written, or empty if the header gives only a score.
    pub language: String,
    pub flags: Vec<String>,
    pub claim: Option<Claim>,
    pub warnings: Vec<String>,
}

/// Matches language names that end in a version number, which must not be taken for a score.
const VERSIONED: &str = r"python ?[123]|pypy ?[23]|perl ?[56]|java ?(?:[5-9]|[12][0-9])|vyxal ?[23]|thunno ?2|\S+ [0-9]+\.[0-9.]+";

pub(crate) fn read(text: &str) -> Header {
    const PAST: &str = r"(?:was|previously|formerly|originally|down from|saved|thanks)\b";
    let history = regex!(&format!(
        r"(?i)\(\s*(?:{PAST}|from\b|old\b)[^()]*\)|[,;]\s*{PAST}.*"
    ));
    let run_together = regex!(&format!(r"(?i)^({VERSIONED}),([0-9]{{3}})\b"));
    let (text, alphabet) = take_formula(text);
    let (text, flags) = words::take_flags(&text);
    let mut text = history.replace_all(text.trim(), " ").into_owned();
    let mut warnings = Vec::new();
    if let Some(found) = run_together.captures(&text) {
        let apart = format!("{}, {}", &found[1], &found[2]);
        warnings.push(format!(
            "`{}` is ambiguous: it is read as `{apart}`",
            &found[0]
        ));
        text = text.replacen(&found[0], &apart, 1);
    }
    let words = words::split(&text);
    let line = HeaderWords {
        text: &text,
        words: &words,
    };
    let Some(first) = line.first_score() else {
        return Header {
            language: clean_language_name(&text),
            flags,
            claim: None,
            warnings,
        };
    };
    let language = if first == 0 {
        // The score comes first, as in `61 bytes, Ruby`.
        let separator = words
            .iter()
            .position(|word| matches!(word.kind, WordKind::Separator | WordKind::Dash));
        let rest = separator.and_then(|separator| words.get(separator + 1));
        let name = rest.filter(|word| word.kind == WordKind::Other);
        name.map_or("", |word| &text[word.start..])
    } else {
        &text[..words[first].start]
    };
    let end = match first {
        0 => words.partition_point(|word| word.start < text.len() - language.len()),
        _ => words.len(),
    };
    let claim = claim::read(&words[first..end], &mut warnings).map(|claim| Claim {
        is_vague: line.is_vague(first, &claim),
        has_flags: !flags.is_empty(),
        alphabet,
        ..claim
    });
    Header {
        language: clean_language_name(language),
        flags,
        claim,
        warnings,
    }
}

/// Removes a formula such as `\$3\log_{256}(96)\approx\$`. Returns the rest, and the formula's alphabet size.
fn take_formula(text: &str) -> (String, Option<u32>) {
    const TIMES: &str = r"(?:\\times|\\cdot|[*×·])?";
    const LOG: &str = r"\\?log_?\{?(?:256|₂₅₆)\}?\s*[({]?\s*([0-9]+)\s*[)}]?";
    let formula = regex!(&format!(
        r"[0-9]+\s*{TIMES}\s*{LOG}[\s\\$]*(?:approx|[≈=~])"
    ));
    let Some(found) = formula.captures(text) else {
        return (text.to_owned(), None);
    };
    let rest = text.replacen(&found[0], ", ", 1).replace(['\\', '$'], "");
    (rest, found[1].parse().ok())
}

struct HeaderWords<'a> {
    text: &'a str,
    words: &'a [Word<'a>],
}

impl HeaderWords<'_> {
    /// The index of the first number that is not a part of the language's name.
    fn first_score(&self) -> Option<usize> {
        let (mut outside, mut inside) = (Vec::new(), Vec::new());
        let mut depth = 0_usize;
        for (index, word) in self.words.iter().enumerate() {
            match word.kind {
                WordKind::Open => depth += 1,
                WordKind::Close => depth = depth.saturating_sub(1),
                WordKind::Number(_) if depth == 0 => outside.push(index),
                WordKind::Number(_) => inside.push(index),
                _ => {}
            }
        }
        let sized_in_brackets = |&at: &usize| self.has_unit(at) && self.fills_brackets(at, 2);
        let is_score = |&at: &usize| {
            let is_last = outside.last() == Some(&at) && !inside.iter().any(sized_in_brackets);
            let looks_like_score =
                self.opens_a_sum(at) || self.is_old_score(at) || (is_last && at > 0);
            self.has_unit(at)
                || self.follows_separator(at)
                || (looks_like_score && !self.is_version(at))
        };
        // A score may also stand in brackets, as in `Ruby (61 bytes)` and `Ruby (61)`.
        let is_bracketed_score = |&at: &usize| {
            let alone = self.fills_brackets(at, 1) && !self.words[at].text.contains('.');
            alone || self.has_unit(at) || self.opens_a_sum(at)
        };
        let first = outside.iter().copied().find(is_score);
        first.or_else(|| inside.iter().copied().find(is_bracketed_score))
    }

    /// Whether the number may not be an exact size, as in `~77 bytes`, `score 354`, `12 moves` and `2x2 = 4`.
    fn is_vague(&self, first: usize, claim: &Claim) -> bool {
        let lead = regex!(
            r"(?i)(?:\b(?:score|number|cost|rank)\b[\s:=]*(?:of )?|[0-9] ?[x×] ?[0-9]+ ?= ?)$"
        );
        let before = &self.text[..self.words[first].start];
        let after = self.words.get(first + 1);
        let is_named = after.is_some_and(|word| {
            word.kind == WordKind::Other && word.text.starts_with(char::is_alphabetic)
        });
        let is_beyond_any_source = claim.total > SOURCE_LIMIT.bytes() as f64;
        before.trim_end().ends_with(['~', '≈'])
            || is_named
            || (claim.unit.is_none() && (is_beyond_any_source || lead.is_match(before)))
    }

    fn kind(&self, at: usize) -> Option<WordKind> {
        self.words.get(at).map(|word| word.kind)
    }

    fn is_number(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(WordKind::Number(_)))
    }

    /// Whether a unit follows the number. `32 bit` describes a machine, so it does not count.
    fn has_unit(&self, at: usize) -> bool {
        matches!(self.kind(at + 1), Some(WordKind::Unit(_))) && self.words[at + 1].text != "bit"
    }

    fn fills_brackets(&self, at: usize, length: usize) -> bool {
        self.kind(at - 1) == Some(WordKind::Open) && self.kind(at + length) == Some(WordKind::Close)
    }

    fn follows_separator(&self, at: usize) -> bool {
        self.words[..at]
            .last()
            .is_some_and(|before| match before.kind {
                WordKind::Separator | WordKind::Equals => true,
                WordKind::Dash => self.text[..before.start].ends_with(' '),
                _ => false,
            })
    }

    fn is_version(&self, at: usize) -> bool {
        let version = regex!(&format!("(?i)(?:^| )(?:{VERSIONED})$"));
        let word = self.words[at];
        version.is_match(&self.text[..word.start + word.text.len()])
    }

    /// Whether a smaller number follows, as in `70 61`. That is an old score that has lost its strike-through.
    fn is_old_score(&self, at: usize) -> bool {
        matches!((self.kind(at), self.kind(at + 1)),
            (Some(WordKind::Number(old)), Some(WordKind::Number(new))) if old > new)
    }

    fn opens_a_sum(&self, at: usize) -> bool {
        let is_bracket =
            |at: &usize| matches!(self.kind(*at), Some(WordKind::Open | WordKind::Close));
        let mut rest = (at + 1..self.words.len()).filter(|at| !is_bracket(at));
        let (Some(operator), Some(operand)) = (rest.next(), rest.next()) else {
            return false;
        };
        self.is_number(operand)
            && match self.words[operator].kind {
                WordKind::Plus | WordKind::Times => true,
                WordKind::Dash => self.text[self.words[at].start..].contains('='),
                _ => false,
            }
    }
}

fn clean_language_name(language: &str) -> String {
    const MARK: &str = r"[\s,:;|=~≈(\[–—-]|\(\s*\)|\s\+|\b(?:score|with|in|flags?)\b";
    let tail = regex!(&format!("(?i)(?:{MARK})+$"));
    let name = tail.replace(language, "");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markup::{self, blocks};
    use proptest::prelude::*;

    fn describe(markdown: &str) -> String {
        let blocks = blocks::read(&markup::markdown(&format!("# {markdown}")));
        let header = read(&blocks[0].text);
        let claim = header.claim.map_or("no claim".into(), |claim| {
            let unit = claim
                .unit
                .map_or(String::new(), |unit| format!(" {unit:?}"));
            format!("{}{unit} {:?}", claim.total, claim.terms)
        });
        let doubt = if header.warnings.is_empty() { "" } else { " ?" };
        format!(
            "{} | {} | {claim}{doubt}",
            header.language,
            header.flags.join(" ")
        )
    }

    /// Each line of the fixture is a header, ` ==> `, and what it says; `?` marks a doubt.
    #[test]
    fn every_shape_of_header_is_read() {
        let shapes = include_str!("../../../../tests/fixtures/answers/headers.txt");
        let misread: Vec<_> = shapes
            .lines()
            .map(|line| line.split_once(" ==> ").unwrap())
            .filter(|(header, expected)| describe(header) != *expected)
            .map(|(header, _)| format!("{header} ==> {}", describe(header)))
            .collect();
        assert!(misread.is_empty(), "{}", misread.join("\n"));
    }

    proptest! {
        #[test]
        fn any_claim_is_a_finite_size(text in r"([-+=*(),:\[\]é.\x02\x03 ]|[0-9]{1,3}|bytes|C){0,12}") {
            let claim = read(&text).claim;
            prop_assert!(claim.is_none_or(|claim| claim.total.is_finite() && claim.total >= 0.0));
        }
    }
}
