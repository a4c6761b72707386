//! Selects the lines of a post that hold its cases, and marks the prose among them.

use regex::Regex;

use super::layout::groups;
use super::line::{Line, is_sentence};

/// Returns the places where the cases may be, most likely first: below `Test cases`, below `Examples`, and anywhere.
pub(crate) fn candidates(lines: &[Line]) -> Vec<Vec<Line>> {
    let tests = regex!(
        r"(?i)^(?:[\w-]+ ){0,4}(?:tests?[- ]?cases?|test (?:data|inputs?|suite|battery|vectors))\b.{0,60}$|^tests$"
    );
    let examples = regex!(r"(?i)^(?:\w+ ){0,3}(?:examples?|samples?)\b.{0,30}$");
    let opens_tests = |line: &Line| is_heading(line, tests) || groups::answer(line).is_some();
    let opens_examples = |line: &Line| is_heading(line, examples);
    let sections = [
        below(lines, &opens_tests),
        below(lines, &opens_examples),
        mark_prose(lines.to_vec()),
    ];
    let has_data = |lines: &Vec<Line>| lines.iter().any(Line::is_data);
    sections.into_iter().filter(has_data).collect()
}

fn is_heading(line: &Line, words: &Regex) -> bool {
    let is_other = regex!(
        r"(?i)^(?:for|in|see|worked|if|the above)\b|implementation|generator|(?:example|sample) (?:solution|code|program|answer)|[-=]>|→"
    );
    line.block.is_none() && words.is_match(line.label()) && !is_other.is_match(line.label())
}

/// Collects the lines from each heading that `opens` accepts to the next heading about something else.
fn below(lines: &[Line], opens: &dyn Fn(&Line) -> bool) -> Vec<Line> {
    let (mut selected, mut is_inside) = (Vec::new(), false);
    for line in lines {
        let is_prose = opens(line);
        if is_inside && !is_prose && ends_section(line) {
            is_inside = false;
            selected.push(Line {
                number: line.number,
                ..Line::default()
            });
        }
        is_inside |= is_prose;
        selected.extend(is_inside.then(|| Line {
            is_prose,
            ..line.clone()
        }));
    }
    mark_prose(selected)
}

fn ends_section(line: &Line) -> bool {
    let usual = regex!(
        r"^(?:[A-Z]\w* ){0,2}(?i:(?:\w+ )?(?:rules?|scoring|score|notes?|winning|winner|challenge|task|spec(?:ification)?s?|clarifications?|leaderboards?|bonus(?:es)?|hints?|references?|implementations?|ranking|constraints|restrictions|details|remarks|credits|worked examples?)(?:(?: and| &|,)? \w+){0,2})$"
    );
    let is_marked = regex!(r"^#+ ?[A-Z][a-z]{2}").is_match(&line.text)
        && !regex!(r"(?i)case|test|example|sample|in ?put|out ?put|explanation")
            .is_match(&line.text);
    let opens_code = regex!(r"(?i)^(?:\w+ )?(?:reference|example|sample) (?:\w+ )?(?:implementation|solution|code|program|answer)|^test ?cases? generator|, [0-9]+ bytes$").is_match(line.label());
    let is_capitalised = line.label().starts_with(char::is_uppercase);
    line.block.is_none()
        && (is_marked || opens_code || is_capitalised && usual.is_match(line.label()))
}

/// If the lines have a code block, all other text is prose. Otherwise only sentences and links are.
fn mark_prose(mut lines: Vec<Line>) -> Vec<Line> {
    let has_code = lines.iter().any(|line| line.block.is_some());
    let is_inline_data = regex!(r"^\s*\|.*\||^(?:[-*] )?`[^`]*`(?:\W*`[^`]*`)+$");
    for line in lines.iter_mut().filter(|line| line.block.is_none()) {
        line.is_prose |= match has_code {
            true => !line.is_blank() && !is_inline_data.is_match(&line.text),
            false => is_sentence(&line.text) || is_about_post(line),
        };
    }
    lines
}

/// Whether the line is a heading, a link, or one of the phrases with which posts end.
pub(crate) fn is_about_post(line: &Line) -> bool {
    regex!(r"(?i)^https?://\S+$|^OEIS\b|try it online|\bcode.golf\b.*\b(?:so|rules)\b|\bwins?\b\W*$|^(?:good luck|happy golfing|have fun)\W*$|^#+ \w{2}|test ?cases?|^\W*(?:\w+ )?examples?\W*$").is_match(&line.text)
}
