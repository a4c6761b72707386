//! Where in a post its cases are. Worked examples and rules have arrows too.

use super::arrows;
use super::decisions;
use super::line::{Line, is_sentence, pattern};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Tests,
    Examples,
    Whole,
}

/// The lines of that part, with a blank one for each gap, and each marked as data or not.
pub(crate) fn lines_of(part: Part, lines: &[Line]) -> Vec<Line> {
    let mut within = None;
    let mut chosen = Vec::new();
    for line in lines {
        let opened = opens(line);
        within = match opened {
            // An example among the tests is one of them.
            Some(Part::Examples) if within == Some(Part::Tests) => within,
            Some(_) => opened,
            None => within.filter(|_| !closes(line)),
        };
        if part == Part::Whole || within == Some(part) {
            chosen.push(line.clone());
            if opened.is_some()
                && decisions::label(line).is_none()
                && !has_label(line)
                && base(line).is_none()
            {
                chosen.last_mut().into_iter().for_each(Line::spend);
            }
        } else if chosen.last().is_some_and(|last| !last.is_blank()) {
            chosen.push(Line::default());
        }
    }
    mark_data(&mut chosen, part);
    chosen
}

/// Whether a caption says that its cases count from 0, if it says.
fn base(line: &Line) -> Option<bool> {
    let caption =
        pattern!(r"(?i)^[a-z (]{0,20}\b(?:(0|zero)|1|one)[- ](?:index|based)[a-z )]{0,20}$");
    Some(caption.captures(line.label())?.get(1).is_some())
}

/// Where cases that count from 0 are given again from 1, or the other way round; else the end.
pub(crate) fn second_indexing(lines: &[Line]) -> usize {
    let first = lines.iter().find_map(base);
    let is_other = |line: &Line| base(line).is_some() && base(line) != first;
    lines.iter().position(is_other).unwrap_or(lines.len())
}

fn has_label(line: &Line) -> bool {
    pattern!(r"(?i)^\w+ (?:in|out)put[ #0-9]*(?::|$)").is_match(line.label())
}

fn opens(line: &Line) -> Option<Part> {
    let tests = pattern!(
        r"(?i)^(?:\w+ ){0,4}?(?:test[ -]?(?:cases?|suite|data|battery|vectors)\b(?:.{0,80})|tests)$"
    );
    let examples = pattern!(
        r"(?i)^(?:\w+ ){0,4}?(?:examples?|samples?)\b(?:[\w /&#,-]{0,30})(?:[:*]* *\(.*\))?$"
    );
    let label = line.label();
    let is_caption =
        !is_sentence(&line.text) || line.text.trim_end_matches(['*', ' ']).ends_with(':');
    if decisions::label(line).is_some() {
        Some(Part::Tests)
    } else if line.is_code || (arrows::has_spaced(label) && !label.contains('(')) {
        None
    } else if tests.is_match(label)
        && (is_caption || label.to_lowercase().starts_with("test cases:"))
    {
        Some(Part::Tests)
    } else {
        (is_caption
            && examples.is_match(label)
            && !pattern!(r"(?i)code|implement|program|solution|for example").is_match(label))
        .then_some(Part::Examples)
    }
}

fn closes(line: &Line) -> bool {
    let heading = pattern!(
        r"(?i)^(?:\w+ )?(?:rules?|scor(?:e|ing)|winn(?:er|ing)|notes?|specs?|specifications?|leaderboards?|catalog(?:ue)?|attribution|credits?|references?|related|task|challenge|clarifications?|remarks?|bonus(?:es)?|hints?|restrictions?|implementation|solution|code)\b[\w /]{0,20}(?:\(.*)?$"
    );
    let farewell = pattern!(r"(?i)\bcode.golf\b|\b(?:shortest|fewest)\b.*\bwins?\b");
    let is_case = pattern!(r"(?i)\S(?:  |\t)\s*\S|^code.?golf$").is_match(line.text.trim());
    let text = &line.text;
    !line.is_code
        && (!is_case || is_sentence(text))
        && !arrows::has_spaced(text)
        && (heading.is_match(line.label())
            || (farewell.is_match(text) && (is_sentence(text) || text.contains("[tag:"))))
}

fn mark_data(lines: &mut [Line], part: Part) {
    let has_code = lines
        .iter()
        .any(|line| line.is_code && (part != Part::Whole || arrows::has_any(&line.text)));
    let arrowed: Vec<bool> = lines
        .iter()
        .map(|line| arrows::has_spaced(&line.text))
        .collect();
    let is_row = |line: &Line| {
        pattern!(r#"^\s*(?:-?[0-9]+|"[^"]*"|\[.*\])(?::? {2}|: )|\S\t+\S"#).is_match(&line.text)
    };
    let rows: Vec<bool> = lines.iter().map(is_row).collect();
    for (at, line) in lines.iter_mut().enumerate() {
        if !line.is_code
            && let Some(bullet) =
                pattern!(r"^ *(?:[-*+]|[0-9]+\.) +(`|\**(?i:in|out)put)").captures(&line.text)
        {
            line.text = line.text[bullet.get(1).map_or(0, |rest| rest.start())..].to_owned();
        }
        let text = line.text.trim();
        let is_among = |alike: &[bool]| {
            alike[at] && (alike.get(at + 1) == Some(&true) || (at > 0 && alike[at - 1]))
        };
        let is_listed =
            is_among(&arrowed) || is_among(&rows) || (arrowed[at] && !text.ends_with(['.', ':']));
        let is_inline = pattern!(r"^`[^`]*`(?:[^\w`]*`[^`]*`)*(?: *\S{1,3} *\S+)?$").is_match(text);
        let is_heading = pattern!(r"^#+ ?[A-Za-z]{2}|^\*\*.*\p{L}.*\*\*:?$|^\[\w+\]: ")
            .is_match(text)
            && !arrowed[at];
        let is_source =
            pattern!(r"^\s+(?:if|for|while|return)\b.*[(:;=]|^(?:def|instance|function) .*\(")
                .is_match(&line.text);
        line.is_data = line.is_code
            || is_inline
            || (!has_code && !is_source && (is_listed || !(is_sentence(text) || is_heading)));
    }
}
