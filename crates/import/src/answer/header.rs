//! An answer's header: where its language ends and its score begins.

use std::sync::LazyLock;

use regex::Regex;

use super::claim;
use super::words::{self, Kind, Word};
use golf_model::node::SOURCE_LIMIT;
use golf_model::score::claim::Claim;

#[derive(Debug, Default)]
pub(crate) struct Header {
    /// As written; empty if the header gives only a score.
    pub language: String,
    pub flags: Vec<String>,
    pub claim: Option<Claim>,
    pub doubts: Vec<String>,
}

/// Names whose number is a version, however much it looks like a score.
const VERSIONED: &str = r"python ?[123]|pypy ?[23]|perl ?[56]|java ?(?:[5-9]|[12][0-9])|vyxal ?[23]|thunno ?2|\S+ [0-9]+\.[0-9.]+";

pub(crate) fn read(text: &str) -> Header {
    static HISTORY: LazyLock<Regex> = LazyLock::new(|| {
        let past = r"(?:was|previously|formerly|originally|down from|saved|thanks)\b";
        Regex::new(&format!(
            r"(?i)\(\s*(?:{past}|from\b|old\b)[^()]*\)|[,;]\s*{past}.*"
        ))
        .unwrap()
    });
    static RUN_TOGETHER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"(?i)^({VERSIONED}),([0-9]{{3}})\b")).unwrap());
    let (text, alphabet) = take_formula(text);
    let (text, flags) = words::take_flags(&text);
    let mut text = HISTORY.replace_all(text.trim(), " ").into_owned();
    let mut doubts = Vec::new();
    if let Some(found) = RUN_TOGETHER.captures(&text) {
        let apart = format!("{}, {}", &found[1], &found[2]);
        doubts.push(format!(
            "`{}` is ambiguous: it is read as `{apart}`",
            &found[0]
        ));
        text = text.replacen(&found[0], &apart, 1);
    }
    let words = words::split(&text);
    let line = Line {
        text: &text,
        words: &words,
    };
    let Some(first) = line.first_figure() else {
        return Header {
            language: tidy(&text),
            flags,
            claim: None,
            doubts,
        };
    };
    let language = if first == 0 {
        // `61 bytes, Ruby`
        let parting = words
            .iter()
            .position(|word| matches!(word.kind, Kind::Break | Kind::Dash));
        let rest = parting.and_then(|parting| words.get(parting + 1));
        let name = rest.filter(|word| word.kind == Kind::Other);
        name.map_or("", |word| &text[word.start..])
    } else {
        &text[..words[first].start]
    };
    let end = match first {
        0 => words.partition_point(|word| word.start < text.len() - language.len()),
        _ => words.len(),
    };
    let claim = claim::read(&words[first..end], &mut doubts).map(|claim| Claim {
        is_vague: line.is_vague(first, &claim),
        alphabet,
        ..claim
    });
    Header {
        language: tidy(language),
        flags,
        claim,
        doubts,
    }
}

/// The header without a formula such as `\$3\log_{256}(96)\approx\$`, and the size of the alphabet in it.
fn take_formula(text: &str) -> (String, Option<u32>) {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        let times = r"(?:\\times|\\cdot|[*×·])?";
        let log = r"\\?log_?\{?(?:256|₂₅₆)\}?\s*[({]?\s*([0-9]+)\s*[)}]?";
        Regex::new(&format!(
            r"[0-9]+\s*{times}\s*{log}[\s\\$]*(?:approx|[≈=~])"
        ))
        .unwrap()
    });
    let Some(found) = FORMULA.captures(text) else {
        return (text.to_owned(), None);
    };
    let rest = text.replacen(&found[0], ", ", 1).replace(['\\', '$'], "");
    (rest, found[1].parse().ok())
}

struct Line<'a> {
    text: &'a str,
    words: &'a [Word<'a>],
}

impl Line<'_> {
    /// The index of the first number that is not a part of the language's name.
    fn first_figure(&self) -> Option<usize> {
        let (mut outside, mut inside) = (Vec::new(), Vec::new());
        let mut depth = 0_usize;
        for (index, word) in self.words.iter().enumerate() {
            match word.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Number(_) if depth == 0 => outside.push(index),
                Kind::Number(_) => inside.push(index),
                _ => {}
            }
        }
        let sized_in_brackets = |&at: &usize| self.has_unit(at) && self.fills_brackets(at, 2);
        let is_figure = |&at: &usize| {
            let is_last = outside.last() == Some(&at) && !inside.iter().any(sized_in_brackets);
            let looks_it = self.opens_a_sum(at) || self.is_old_score(at) || (is_last && at > 0);
            self.has_unit(at) || self.is_set_apart(at) || (looks_it && !self.is_version(at))
        };
        // `Ruby (61 bytes)`, `Ruby (61)`
        let is_bracketed_figure = |&at: &usize| {
            let alone = self.fills_brackets(at, 1) && !self.words[at].text.contains('.');
            alone || self.has_unit(at) || self.opens_a_sum(at)
        };
        let first = outside.iter().copied().find(is_figure);
        first.or_else(|| inside.iter().copied().find(is_bracketed_figure))
    }

    /// Whether the words around the number make it something else: `~77 bytes`, `score 354`, `12 moves`, `2x2 = 4`.
    fn is_vague(&self, first: usize, claim: &Claim) -> bool {
        static LEAD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"(?i)(?:\b(?:score|number|cost|rank)\b[\s:=]*(?:of )?|[0-9] ?[x×] ?[0-9]+ ?= ?)$",
            )
            .unwrap()
        });
        let before = &self.text[..self.words[first].start];
        let after = self.words.get(first + 1);
        let is_named = after.is_some_and(|word| {
            word.kind == Kind::Other && word.text.starts_with(char::is_alphabetic)
        });
        let is_beyond_any_source = claim.total > SOURCE_LIMIT.bytes() as f64;
        before.trim_end().ends_with(['~', '≈'])
            || is_named
            || (claim.unit.is_none() && (is_beyond_any_source || LEAD.is_match(before)))
    }

    fn kind(&self, at: usize) -> Option<Kind> {
        self.words.get(at).map(|word| word.kind)
    }

    fn is_number(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(Kind::Number(_)))
    }

    /// `32 bit` describes a machine, not a program.
    fn has_unit(&self, at: usize) -> bool {
        matches!(self.kind(at + 1), Some(Kind::Unit(_))) && self.words[at + 1].text != "bit"
    }

    fn fills_brackets(&self, at: usize, length: usize) -> bool {
        self.kind(at - 1) == Some(Kind::Open) && self.kind(at + length) == Some(Kind::Close)
    }

    fn is_set_apart(&self, at: usize) -> bool {
        self.words[..at]
            .last()
            .is_some_and(|before| match before.kind {
                Kind::Break | Kind::Equals => true,
                Kind::Dash => self.text[..before.start].ends_with(' '),
                _ => false,
            })
    }

    fn is_version(&self, at: usize) -> bool {
        static VERSION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(&format!("(?i)(?:^| )(?:{VERSIONED})$")).unwrap());
        let word = self.words[at];
        VERSION.is_match(&self.text[..word.start + word.text.len()])
    }

    /// `70 61`, as a header reads once it has lost its strike-through: scores only go down.
    fn is_old_score(&self, at: usize) -> bool {
        matches!((self.kind(at), self.kind(at + 1)),
            (Some(Kind::Number(old)), Some(Kind::Number(new))) if old > new)
    }

    fn opens_a_sum(&self, at: usize) -> bool {
        let is_bracket = |at: &usize| matches!(self.kind(*at), Some(Kind::Open | Kind::Close));
        let mut rest = (at + 1..self.words.len()).filter(|at| !is_bracket(at));
        let (Some(operator), Some(operand)) = (rest.next(), rest.next()) else {
            return false;
        };
        self.is_number(operand)
            && match self.words[operator].kind {
                Kind::Plus | Kind::Times => true,
                Kind::Dash => self.text[self.words[at].start..].contains('='),
                _ => false,
            }
    }
}

fn tidy(language: &str) -> String {
    static TAIL: LazyLock<Regex> = LazyLock::new(|| {
        let mark = r"[\s,:;|=~≈(\[–—-]|\(\s*\)|\s\+|\b(?:score|with|in|flags?)\b";
        Regex::new(&format!("(?i)(?:{mark})+$")).unwrap()
    });
    let name = TAIL.replace(language, "");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::super::{blocks, markup};
    use super::*;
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
        let doubt = if header.doubts.is_empty() { "" } else { " ?" };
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
