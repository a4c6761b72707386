//! Reads cases of the form `input -> output`. Either side may span several lines.

use anyhow::{Result, bail, ensure};

use super::line::{Line, TextCase, consume, count_leading, is_sentence, join, side};
use super::literal::{self, bracket_balance, strip_marked_comment};

const ARROWS: [&str; 15] = [
    "#=>", "<->", "<=>", "--->", "===>", "-->", "==>", "->", "=>", "→", "⇒", "↦", "⟶", "⟹", "➞",
];

pub(crate) fn has_any(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.contains(arrow))
}

pub(crate) fn has_spaced(text: &str) -> bool {
    text.split_whitespace().any(|word| ARROWS.contains(&word))
}

/// Shortens a long arrow to `--->`. Its tip stays in the same column.
pub(crate) fn shorten(line: &mut Line) {
    let padded = |found: &regex::Captures| format!("{}{}", " ".repeat(found[1].len()), &found[2]);
    let long = regex!(r"( -+)(--->(?: |$))").replace(&line.text, padded);
    line.text = long.into_owned();
}

/// Whether the line only names the columns, as `input -> output` does.
pub(crate) fn is_title(text: &str) -> bool {
    regex!(
        r"(?i)^\W*(?:inputs?\b.{0,40}?|in\W+|\w{1,9}(?:,? \w{1,9})*\W*(?:->|=>|→)\W*)(?:expected )?(?:outputs?|results?|expected|out)(?:\W*|\W*\(.*\)\W*)$|^\W*[a-z] *(?:->|=>|→) *[a-z]\([a-z]\)$|^\W*(?:inputs?\b[^:]*?|in\s*)(?:->|=>|→)\W*(?:outputs?|out[0-9]?|results?)(?:\s.*)?$"
    )
    .is_match(strip_marked_comment(text).trim())
}

pub(crate) fn read(lines: &mut [Line]) -> Result<Vec<TextCase>> {
    let usual = most_common_arrow(lines);
    // A line that uses a different arrow is still a case.
    let arrow_of = |line: &Line| match line.is_data
        && !regex!(r"^\s*(?:# |//)[ A-Za-z]{4}").is_match(&line.text)
    {
        true if line.text.contains(usual) => Some(usual),
        true => ARROWS
            .into_iter()
            .find(|other| line.text.contains(&format!(" {other} "))),
        false => None,
    };
    let (mut cases, mut at, mut adjacent_strays) = (Vec::new(), 0, [Vec::new(), Vec::new()]);
    let mut multiline_end = None;
    while at < lines.len() {
        let Some(arrow) = arrow_of(&lines[at]) else {
            at += 1;
            continue;
        };
        // A title such as `input -> binary -> output` shows that the middle columns are intermediate steps.
        let steps = lines[at].text.matches(arrow).count();
        if cases.is_empty()
            && steps > 1
            && regex!(r"(?i)\bin(?:put)?\b.*\b(?:out(?:put)?|result)\W*$").is_match(&lines[at].text)
        {
            lines[at].consume();
            lines[at..]
                .iter_mut()
                .for_each(|line| skip_steps(line, arrow, steps));
            continue;
        }
        // If only the first line has a horizontal rule under it, that line is a title.
        let is_underlined = || {
            lines.get(at + 1).is_some_and(Line::is_rule)
                && lines.iter().filter(|line| line.is_rule()).count() <= 2
                && regex!(r"(?:>|→)\W*\p{L}[\p{L}\W]*$").is_match(&lines[at].text)
        };
        if cases.is_empty() && (is_title(&lines[at].text) || is_underlined()) {
            lines[at].consume();
            continue;
        }
        let (left, right) = split_at_arrow(&lines[at], arrow)?;
        let (start, input) = input_above(lines, at, &left);
        ensure!(
            !(input.is_empty() && multiline_end == Some(at) && right.trim().is_empty()),
            "line {}: its input may have run into the output above; put a blank line between the cases",
            lines[at].number
        );
        let free = count_leading(&lines[at + 1..], |line| arrow_of(line).is_none());
        let next_is_stacked = lines
            .get(at + 1 + free)
            .is_some_and(|next| next.text.trim_start().starts_with(usual));
        let below = &lines[at + 1..at + 1 + free];
        let (length, output) = output_below(&lines[at], &right, below, start < at, next_is_stacked);
        cases.push(TextCase::new(lines[start].number, &input, &output));
        consume(&mut lines[start..=at + length]);
        at += 1 + length;
        multiline_end = (length > 1 && !output.is_empty()).then_some(at);
        let after = lines
            .get(at)
            .filter(|line| arrow_of(line).is_none() && !next_is_stacked);
        let after = after.filter(|_| !next_is_open(lines, at));
        for (unpaired, line) in adjacent_strays
            .iter_mut()
            .zip([lines[..start].last(), after])
        {
            unpaired.extend(
                line.filter(|line| line.holds_data() && !line.is_annotation())
                    .cloned(),
            );
        }
    }
    // If the inputs are unquoted strings, a line of words may be a part of the next case.
    let are_bare = cases
        .iter()
        .any(|case| literal::parse_row(&case.inputs[0]).is_none());
    let ends = cases.first().zip(cases.last());
    let is_amid = |line: &Line| ends.is_some_and(|(a, b)| (a.line..b.line).contains(&line.number));
    let has_captions = adjacent_strays[0]
        .first()
        .is_some_and(|first| !is_amid(first));
    for unpaired in adjacent_strays {
        let is_words = |line: &&Line| {
            regex!(r"^\W{0,2}\p{L}{2}[\p{L} ]|\p{L}{3} \p{L}{2}|^(?:\p{L}+\s+)+\p{L}{3,}$")
                .is_match(line.text.trim())
        };
        let is_common = unpaired.len() >= 2 && unpaired.len() * 2 > cases.len();
        if let Some(stray) = unpaired.iter().find(|line| {
            is_common || !is_words(line) || (are_bare && !has_captions && is_amid(line))
        }) {
            bail!(
                "line {} has no arrow, so the cases may span lines; if they do, start a line of its own with each arrow, and if it is a comment, start it with `// `",
                stray.number
            );
        }
    }
    // One or two arrows in prose are not a list of cases.
    let is_prose = |case: &TextCase| {
        let is_code = lines
            .iter()
            .any(|line| line.number == case.line && line.is_code);
        !is_code && is_sentence(&format!("{} {}", case.inputs[0], case.output))
    };
    if cases.len() < 3 && lines.len() > 9 && cases.iter().all(is_prose) {
        cases.retain(|case| literal::parse_row(&case.inputs[0]).is_some());
    }
    ensure!(
        cases.is_empty() || cases.iter().any(|case| !case.output.is_empty()),
        "line {}: no output follows the arrow; put it after the arrow or on the lines below, in the same code block",
        cases[0].line
    );
    Ok(cases)
}

fn skip_steps(line: &mut Line, arrow: &str, arrows: usize) {
    let parts: Vec<&str> = line.text.split(arrow).collect();
    if parts.len() == arrows + 1 {
        line.text = [parts[0], parts[arrows]].join(arrow);
    }
}

fn next_is_open(lines: &[Line], at: usize) -> bool {
    lines
        .get(at)
        .is_some_and(|line| bracket_balance(&line.text) > 0)
}

/// Returns the arrow that most lines use. Any other arrow on such a line is data.
fn most_common_arrow(lines: &[Line]) -> &'static str {
    let uses = |arrow: &&str| {
        let count = |test: &dyn Fn(&str) -> bool| {
            lines
                .iter()
                .filter(|line| line.is_data && test(&line.text))
                .count()
        };
        let spaced = count(&|line| line.split_whitespace().any(|word| word == *arrow));
        (spaced, count(&|line| line.contains(arrow)))
    };
    ARROWS.into_iter().rev().max_by_key(uses).unwrap_or("->")
}

/// Splits a line at its arrow. Fails if it is not clear which of several arrows is the separator.
fn split_at_arrow(line: &Line, arrow: &str) -> Result<(String, String)> {
    let text = &line.text;
    let Some(at) = find_separator(text, arrow) else {
        bail!(
            "line {} is ambiguous: it has `{arrow}` more than once; quote the one that is data, or give each case a line",
            line.number
        );
    };
    Ok((text[..at].to_owned(), text[at + arrow.len()..].to_owned()))
}

/// Finds the one `mark` that separates the sides. Of several, the one outside quotes or between spaces counts.
pub(crate) fn find_separator(line: &str, mark: &str) -> Option<usize> {
    let mut found: Vec<usize> = line.match_indices(mark).map(|(at, _)| at).collect();
    if found.len() > 1 {
        let quoted =
            regex!(r#""(?:\\.|[^"\\])*"|`[^`]*`|\B'[^']*'\B|\s(?:#|//) .*|\s\([^()]*\)\s*$"#);
        let quotes: Vec<_> = quoted.find_iter(line).map(|quote| quote.range()).collect();
        found.retain(|at| {
            let next = quotes.partition_point(|quote| quote.end <= *at);
            !quotes.get(next).is_some_and(|quote| quote.contains(at))
        });
    }
    if found.len() > 1 {
        let is_space = char::is_whitespace;
        found.retain(|&at| {
            line[..at].ends_with(is_space) && line[at + mark.len()..].starts_with(is_space)
        });
    }
    (found.len() == 1).then(|| found[0])
}

/// Returns the index of the input's first line, and the input. The input starts on an earlier line if nothing precedes
/// the arrow, or if a bracket was opened there.
fn input_above(lines: &[Line], at: usize, left: &str) -> (usize, String) {
    let is_free = |line: &&Line| {
        line.holds_data()
            && !regex!(r"^\s*(?:# |// )[A-Za-z]{2}|^[A-Za-z].*[a-z]:$|^(?i:example|test)")
                .is_match(&line.text)
    };
    let mut above = lines[..at].iter().rev().take_while(is_free).count();
    if left.trim().is_empty() {
        let mut end = at;
        if above == 0
            && at > 1
            && lines[at - 1].is_blank()
            && lines[at].text.split_whitespace().count() == 1
        {
            end -= 1;
            above = lines[..end].iter().rev().take_while(is_free).count();
        }
        return (end - above, join(&lines[end - above..end]));
    }
    let mut open = bracket_balance(left);
    for start in (at - above..at)
        .rev()
        .take_while(|_| bracket_balance(left) < 0)
    {
        open += bracket_balance(&lines[start].text);
        if open == 0 {
            return (
                start,
                format!("{}\n{}", join(&lines[start..at]), left.trim_end()),
            );
        }
    }
    (at, side(left))
}

/// Returns how many of the lines `below` belong to the output, and the output. Those lines have no arrow.
fn output_below(
    line: &Line,
    right: &str,
    below: &[Line],
    is_stacked: bool,
    next_is_stacked: bool,
) -> (usize, String) {
    let paragraph = count_leading(below, Line::holds_data);
    if right.trim().is_empty() {
        let gap = count_leading(below, Line::is_blank);
        let is_part = |next: &Line| next.is_data && (next.is_code || !is_sentence(&next.text));
        let mut length = gap + count_leading(&below[gap..], is_part);
        if next_is_stacked {
            length = gap + count_leading(&below[gap..], Line::holds_data);
            // With no blank line between the cases, the second of two lines is the next input.
            length -= usize::from(length == 2 && below.len() == 2);
        }
        // Trailing blank lines and the caption of the next case are not output.
        while length > gap + 1
            && (below[length - 1].is_blank()
                || (below[length - 2].is_blank()
                    && below[length - 1].is_annotation()
                    && below[length - 1].text.contains(char::is_alphabetic)))
        {
            length -= 1;
        }
        return (length, join(&below[..length]));
    }
    let with = |length: usize| {
        (
            length,
            format!("{}\n{}", right.trim(), join(&below[..length])),
        )
    };
    let mut open = bracket_balance(right);
    for (index, next) in below[..paragraph]
        .iter()
        .enumerate()
        .take_while(|_| bracket_balance(right) > 0)
    {
        open += bracket_balance(&next.text);
        if open == 0 {
            return with(index + 1);
        }
    }
    if let picture @ (1.., _) = aligned(line, right, below) {
        return picture;
    }
    let is_last_of_paragraph = paragraph < below.len() || !next_is_stacked;
    if is_stacked
        && paragraph > 0
        && is_last_of_paragraph
        && !below[0].is_annotation()
        && !below[0].text.starts_with('[')
    {
        return with(paragraph);
    }
    (0, side(right))
}

/// Reads a picture that starts as `right`, the end of `line`, and continues in the same column. Returns how many of
/// the lines `below` belong to it, and the picture.
pub(crate) fn aligned(line: &Line, right: &str, below: &[Line]) -> (usize, String) {
    let column = line.text.chars().count() - right.chars().count();
    let indent = |text: &str| text.len() - text.trim_start_matches(' ').len();
    let count = count_leading(below, |next| {
        next.holds_data() && indent(&next.text) >= column
    });
    let rest = below[..count].iter().map(|next| &next.text[column..]);
    let rows: Vec<&str> = [right].into_iter().chain(rest).collect();
    let margin = rows.iter().map(|row| indent(row)).min().unwrap_or(0);
    let rows: Vec<&str> = rows.iter().map(|row| &row[margin..]).collect();
    (count, rows.join("\n"))
}
