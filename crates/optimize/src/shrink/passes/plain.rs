//! Edits for a language that the shrinker cannot parse: they remove comments, lines and white space, and shorten words.

use std::collections::BTreeMap;

use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{Token, TokenKind, is_word_char};

const COMMENT_MARKS: &[&str] = &["#", "//", "--", "/*", "*", ";", "%"];

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = white_space(syntax);
    proposals.extend(lines(syntax).flat_map(|line| shorten_line(syntax, line)));
    proposals.extend(words(syntax));
    proposals
}

fn is_space(token: &Token) -> bool {
    token.text.starts_with([' ', '\t', '\r'])
}

fn lines(syntax: &Syntax) -> impl Iterator<Item = Span> {
    let lines = syntax.tokens.split_inclusive(|token| token.is("\n"));
    lines.scan(0, |start, line| {
        *start += line.len();
        Some(*start - line.len()..*start)
    })
}

fn shorten_line(syntax: &Syntax, line: Span) -> Vec<Proposal> {
    let is_comment = |at: usize| {
        let text: String = syntax.tokens[at..line.end]
            .iter()
            .take(2)
            .map(|token| &*token.text)
            .collect();
        COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
    };
    let first = line
        .clone()
        .find(|&at| !is_space(&syntax.tokens[at]))
        .unwrap_or(line.start);
    let (family, odds) = match syntax.is(first, "\n") || is_comment(first) {
        true => ("comment or blank line", odds::LIKELY),
        false => ("delete a line", odds::UNLIKELY),
    };
    let end = line.end - usize::from(syntax.is(line.end - 1, "\n"));
    let trailing =
        (first + 1..end).filter(|&at| is_space(&syntax.tokens[at - 1]) && is_comment(at));
    let mut proposals = vec![Proposal::one(family, odds, Splice::delete(line.clone()))];
    proposals.extend(
        trailing.map(|at| Proposal::one("trailing comment", 0.3, Splice::delete(at - 1..end))),
    );
    proposals
}

fn white_space(syntax: &Syntax) -> Vec<Proposal> {
    let is_wordy = |at: usize| {
        syntax
            .tokens
            .get(at)
            .is_some_and(|token| token.text.starts_with(is_word_char))
    };
    let mut proposals = Vec::new();
    for (at, token) in syntax.tokens.iter().enumerate() {
        let parts_words = at > 0 && is_wordy(at - 1) && is_wordy(at + 1);
        let (family, odds) = match is_space(token) {
            _ if parts_words => continue,
            true if at == 0 || syntax.follows(at, &["\n"]) => ("indentation", odds::LIKELY),
            true => ("space", odds::LIKELY),
            false if token.is("\n") => ("line break", odds::MAYBE),
            false => continue,
        };
        proposals.push(Proposal::one(family, odds, Splice::delete(at..at + 1)));
    }
    let wide = syntax
        .all()
        .filter(|&at| is_space(&syntax.tokens[at]) && syntax.tokens[at].text.len() > 1);
    proposals.extend(
        wide.map(|at| Proposal::one("one space", odds::MAYBE, Splice::token(at, Token::of(" ")))),
    );
    proposals
}

/// Replaces every occurrence of a word with one unused letter.
fn words(syntax: &Syntax) -> Vec<Proposal> {
    let is_part = |at: usize| {
        syntax.tokens[at]
            .text
            .starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
    };
    let all: Vec<usize> = syntax.all().collect();
    let mut places: BTreeMap<String, Vec<Span>> = BTreeMap::new();
    for run in all
        .chunk_by(|&a, &b| is_part(a) && is_part(b))
        .filter(|run| syntax.tokens[run[0]].kind == TokenKind::Word)
    {
        let word = run.iter().map(|&at| &*syntax.tokens[at].text).collect();
        places
            .entry(word)
            .or_default()
            .push(run[0]..run[0] + run.len());
    }
    let free = |letters: std::ops::RangeInclusive<char>| -> Vec<String> {
        letters
            .map(String::from)
            .filter(|letter| !places.contains_key(letter))
            .collect()
    };
    let (lower, upper) = (free('a'..='z'), free('A'..='Z'));
    // Each word gets a different letter, so that several can be tried at once. The case is kept because it may matter.
    let rename = |(number, (word, places)): (usize, (&String, &Vec<Span>))| {
        let letters = if word.starts_with(char::is_uppercase) {
            &upper
        } else {
            &lower
        };
        let letter = Token::of(letters.get(number % letters.len().max(1))?);
        let splices = places
            .iter()
            .map(|place| Splice::new(place.clone(), vec![letter.clone()]));
        Some(Proposal::new(
            "rename a word",
            odds::MAYBE,
            splices.collect(),
        ))
    };
    let repeated = places
        .iter()
        .filter(|(word, places)| word.len() > 1 && places.len() > 1);
    repeated.enumerate().filter_map(rename).collect()
}
