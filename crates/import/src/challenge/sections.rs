//! Finds the sections of a post that hold its cases. This is needed because worked examples and rules have arrows too.

use super::arrows;
use super::decisions;
use super::line::{Line, is_sentence};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Section {
    Tests,
    Examples,
    Whole,
}

/// Returns the lines of that section, with `is_data` set and with a blank line for each gap.
pub(crate) fn lines_of(part: Section, lines: &[Line]) -> Vec<Line> {
    let mut within = None;
    let mut chosen = Vec::new();
    for line in lines {
        let opened = opens(line);
        within = match opened {
            // An example heading inside the test cases does not end them.
            Some(Section::Examples) if within == Some(Section::Tests) => within,
            Some(_) => opened,
            None => within.filter(|_| !closes(line)),
        };
        if part == Section::Whole || within == Some(part) {
            chosen.push(line.clone());
            if opened.is_some()
                && decisions::label(line).is_none()
                && !has_label(line)
                && base(line).is_none()
            {
                chosen.last_mut().into_iter().for_each(Line::consume);
            }
        } else if chosen.last().is_some_and(|last| !last.is_blank()) {
            chosen.push(Line::default());
        }
    }
    mark_data(&mut chosen, part);
    chosen
}

/// Parses a caption such as `0-indexed`, and returns whether it counts from 0.
fn base(line: &Line) -> Option<bool> {
    let caption =
        regex!(r"(?i)^[a-z (]{0,20}\b(?:(0|zero)|1|one)[- ](?:index|based)[a-z )]{0,20}$");
    Some(caption.captures(line.label())?.get(1).is_some())
}

/// Returns the index at which the cases are repeated with the other indexing, or else the number of lines.
pub(crate) fn second_indexing(lines: &[Line]) -> usize {
    let first = lines.iter().find_map(base);
    let is_other = |line: &Line| base(line).is_some() && base(line) != first;
    lines.iter().position(is_other).unwrap_or(lines.len())
}

fn has_label(line: &Line) -> bool {
    regex!(r"(?i)^\w+ (?:in|out)put[ #0-9]*(?::|$)").is_match(line.label())
}

fn opens(line: &Line) -> Option<Section> {
    let tests = regex!(
        r"(?i)^(?:\w+ ){0,4}?(?:test[ -]?(?:cases?|suite|data|battery|vectors)\b(?:.{0,80})|tests)$"
    );
    let examples = regex!(
        r"(?i)^(?:\w+ ){0,4}?(?:examples?|samples?)\b(?:[\w /&#,-]{0,30})(?:[:*]* *\(.*\))?$"
    );
    let label = line.label();
    let is_caption =
        !is_sentence(&line.text) || line.text.trim_end_matches(['*', ' ']).ends_with(':');
    if decisions::label(line).is_some() {
        Some(Section::Tests)
    } else if line.is_code || (arrows::has_spaced(label) && !label.contains('(')) {
        None
    } else if tests.is_match(label)
        && (is_caption || label.to_lowercase().starts_with("test cases:"))
    {
        Some(Section::Tests)
    } else {
        (is_caption
            && examples.is_match(label)
            && !regex!(r"(?i)code|implement|program|solution|for example").is_match(label))
        .then_some(Section::Examples)
    }
}

fn closes(line: &Line) -> bool {
    let heading = regex!(
        r"(?i)^(?:\w+ )?(?:rules?|scor(?:e|ing)|winn(?:er|ing)|notes?|specs?|specifications?|leaderboards?|catalog(?:ue)?|attribution|credits?|references?|related|task|challenge|clarifications?|remarks?|bonus(?:es)?|hints?|restrictions?|implementation|solution|code)\b[\w /]{0,20}(?:\(.*)?$"
    );
    let closing_sentence = regex!(r"(?i)\bcode.golf\b|\b(?:shortest|fewest)\b.*\bwins?\b");
    let is_case = regex!(r"(?i)\S(?:  |\t)\s*\S|^code.?golf$").is_match(line.text.trim());
    let text = &line.text;
    !line.is_code
        && (!is_case || is_sentence(text))
        && !arrows::has_spaced(text)
        && (heading.is_match(line.label())
            || (closing_sentence.is_match(text) && (is_sentence(text) || text.contains("[tag:"))))
}

fn mark_data(lines: &mut [Line], part: Section) {
    let has_code = lines
        .iter()
        .any(|line| line.is_code && (part != Section::Whole || arrows::has_any(&line.text)));
    let arrowed: Vec<bool> = lines
        .iter()
        .map(|line| arrows::has_spaced(&line.text))
        .collect();
    let is_row = |line: &Line| {
        regex!(r#"^\s*(?:-?[0-9]+|"[^"]*"|\[.*\])(?::? {2}|: )|\S\t+\S"#).is_match(&line.text)
    };
    let rows: Vec<bool> = lines.iter().map(is_row).collect();
    for (at, line) in lines.iter_mut().enumerate() {
        if !line.is_code
            && let Some(bullet) =
                regex!(r"^ *(?:[-*+]|[0-9]+\.) +(`|\**(?i:in|out)put)").captures(&line.text)
        {
            line.text = line.text[bullet.get(1).map_or(0, |rest| rest.start())..].to_owned();
        }
        let text = line.text.trim();
        let is_among = |alike: &[bool]| {
            alike[at] && (alike.get(at + 1) == Some(&true) || (at > 0 && alike[at - 1]))
        };
        let is_listed =
            is_among(&arrowed) || is_among(&rows) || (arrowed[at] && !text.ends_with(['.', ':']));
        let is_inline = regex!(r"^`[^`]*`(?:[^\w`]*`[^`]*`)*(?: *\S{1,3} *\S+)?$").is_match(text);
        let is_heading = regex!(r"^#+ ?[A-Za-z]{2}|^\*\*.*\p{L}.*\*\*:?$|^\[\w+\]: ")
            .is_match(text)
            && !arrowed[at];
        let is_source =
            regex!(r"^\s+(?:if|for|while|return)\b.*[(:;=]|^(?:def|instance|function) .*\(")
                .is_match(&line.text);
        line.is_data = line.is_code
            || is_inline
            || (!has_code && !is_source && (is_listed || !(is_sentence(text) || is_heading)));
    }
}
