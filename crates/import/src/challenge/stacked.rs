//! Reads cases whose output is below their input, with no arrow and no pair of labels.

use super::labels::label;
use super::line::{Line, TextCase, consume, count_leading, join, side};
use super::literal::{self, bracket_balance};
use super::sentences;

/// Reads lines that alternate between a list and a single value. The lists are the inputs.
pub(crate) fn read_alternating(lines: &mut [Line]) -> Vec<TextCase> {
    let rows: Vec<&Line> = lines.iter().filter(|line| line.holds_data()).collect();
    let is_list = |line: &Line| literal::parse_one(&line.text).map(|value| value.items().is_some());
    let case = |pair: &[&Line]| match pair {
        [input, output] if (is_list(input), is_list(output)) == (Some(true), Some(false)) => Some(
            TextCase::new(input.number, &side(&input.text), &side(&output.text)),
        ),
        _ => None,
    };
    let cases: Option<Vec<TextCase>> = rows.chunks(2).map(case).collect();
    consume_data(cases.filter(|cases| cases.len() > 2), lines)
}

/// Parses an input line such as `3`, `"ab":`, `n = 3` or `>>> f(3)`. Also returns whether anything marks it as an
/// input.
fn parse_input_line(line: &Line) -> Option<(String, bool)> {
    let text = &literal::strip_marked_comment(line.text.trim());
    if let Some(call) = regex!(r"^>+ *\w+\((.*)\);?$|^>+ (.+)$").captures(text) {
        let input = call.get(1).or(call.get(2))?.as_str();
        return literal::parse_row(input).map(|_| (input.to_owned(), true));
    }
    if let Some((input, output)) = sentences::parse_sentence(line) {
        return output.is_empty().then_some((input, true));
    }
    let bare = match line.is_code {
        true => text.to_owned(),
        false => text.trim_matches(['#', '*', ' ']).replace(['`', '*'], ""),
    };
    let found = regex!(
        r"(?i)^((?:(?:example|for|input|given|with|where|when)\b[:, ]*(?:an |the |of )?)+)?(.*?)(?:,? (?:print|output)s?)?(:?)$"
    )
    .captures(&bare)?;
    let input = match found.get(1) {
        Some(lead) if !lead.as_str().trim().eq_ignore_ascii_case("example") => {
            sentences::values(&found[2], true)?
        }
        Some(_) => return None,
        None => literal::has_values(&found[2]).then(|| found[2].to_owned())?,
    };
    let is_marked =
        found.get(1).is_some() || !found[3].is_empty() || regex!(r"^\w+ ?=").is_match(&input);
    (is_marked || line.is_data).then_some((input, is_marked))
}

/// Reads paragraphs whose first line is the input and whose other lines are the output.
pub(crate) fn read_headed(lines: &mut [Line]) -> Vec<TextCase> {
    let opening = |line: &Line| {
        Some(
            regex!(r"^\s*>+|^[^=(]*")
                .find(&line.text)?
                .as_str()
                .to_owned(),
        )
    };
    let first = lines.iter().find(|line| parse_input_line(line).is_some());
    let is_like_first = |at: usize| first.and_then(opening) == opening(&lines[at]);
    let opens = |at: usize| {
        let is_labelled = label(&lines[at]).is_some() || lines[at].text.trim_end().ends_with(':');
        let is_prompt = regex!(r"^\s*(?:>|\w+ ?= ?\S)").is_match(&lines[at].text);
        at == 0 || lines[at - 1].is_blank() || is_labelled || is_prompt && is_like_first(at)
    };
    let mut heads: Vec<_> = (0..lines.len())
        .filter(|&at| opens(at))
        .filter_map(|at| Some((at, parse_input_line(&lines[at])?)))
        .collect();
    let is_marked = heads.iter().any(|(_, (_, is_marked))| *is_marked);
    heads.retain(|(_, head)| head.1 == is_marked);
    let mut found = Vec::new();
    for (index, (at, (input, _))) in heads.iter().enumerate() {
        let below = &lines[at + 1..heads.get(index + 1).map_or(lines.len(), |next| next.0)];
        let gap = count_leading(below, Line::is_blank);
        let is_prompt = |line: &Line| line.text.starts_with(">>> ");
        let length = gap + count_leading(&below[gap..], |line| line.is_data && !is_prompt(line));
        let output = join(&below[..length]);
        // `k = 2` under `n = 1` may be a second input or the output.
        let is_named = regex!(r"^[A-Za-z]\w? = \S+(?:\n|$)").is_match(&output);
        // Bare rows of numbers under a bare number could as well be more input.
        let rows = || output.lines().filter(|row| literal::has_values(row));
        let is_ambiguous = !is_marked
            && (rows().count() > 1 || regex!(r#"\n\n[\["0-9]"#).is_match(&output))
            && bracket_balance(output.lines().next().unwrap_or_default()) == 0;
        let is_other = |line: &Line| {
            label(line).is_some() || parse_output_line(line).is_some_and(|_| !line.is_answer)
        };
        if is_ambiguous || is_named || below[..length].iter().any(is_other) {
            return Vec::new();
        }
        found.push((
            *at..at + 1 + length,
            TextCase::new(lines[*at].number, input, &output),
        ));
    }
    let filled = found
        .iter()
        .filter(|(_, case)| !case.output.is_empty())
        .count();
    let opens_empty = found
        .first()
        .is_some_and(|(_, case)| ["''", "\"\"", "0"].contains(&&*case.inputs[0]));
    if filled < 2 || found.len() > filled + usize::from(is_marked || opens_empty) {
        return Vec::new();
    }
    found
        .into_iter()
        .map(|(range, case)| {
            consume(&mut lines[range]);
            case
        })
        .collect()
}

/// Reads paragraphs of two lines, an input and an output.
pub(crate) fn read_pairs(lines: &mut [Line]) -> Vec<TextCase> {
    let paragraphs = lines.split(|line| !line.holds_data());
    let case = |paragraph: &[Line]| match paragraph {
        [input, output]
            if !input.is_annotation() && !output.is_rule() && !input.text.contains(" (") =>
        {
            Some(TextCase::new(
                input.number,
                &side(&input.text),
                &side(&output.text),
            ))
        }
        _ => None,
    };
    let cases: Option<Vec<TextCase>> = paragraphs.filter(|it| !it.is_empty()).map(case).collect();
    // Rows of equal width may be a picture.
    let is_uneven = |case: &TextCase| case.inputs[0].len().abs_diff(case.output.len()) > 1;
    let cases = cases.filter(|cases| cases.len() > 2 && cases.iter().any(is_uneven));
    consume_data(cases, lines)
}

/// Parses an output line such as `Result: 3`, `This returns 3.` or `True`.
fn parse_output_line(line: &Line) -> Option<String> {
    let said = regex!(
        r"(?i)^\W*(?:(?:this|which|it) )?(?:should |would )?(?:return|output|give)s? (.*?)\.?$"
    );
    match (label(line), said.captures(line.text.trim())) {
        (Some((false, rest)), _) if !rest.trim().is_empty() => Some(side(&rest)),
        (_, Some(said)) => sentences::values(&said[1], true),
        _ => line.is_answer.then(|| side(&line.text)),
    }
}

/// Reads unmarked inputs, each of which is followed by an output line.
pub(crate) fn read_closed(lines: &mut [Line]) -> Vec<TextCase> {
    let is_caption = |line: &Line| regex!(r"(?i)^\W*(?:example|test|case)\b").is_match(&line.text);
    let (mut cases, mut used) = (Vec::new(), vec![false; lines.len()]);
    for at in 0..lines.len() {
        let Some(output) = parse_output_line(&lines[at]) else {
            continue;
        };
        let end = (0..at)
            .rfind(|&above| !lines[above].is_blank())
            .map_or(0, |last| last + 1);
        let is_input = |&above: &usize| {
            let line = &lines[above];
            !used[above] && !line.is_blank() && !is_caption(line) && label(line).is_none()
        };
        let start = end - (0..end).rev().take_while(is_input).count();
        if start == end {
            return Vec::new();
        }
        let input = join(&lines[start..end]);
        let input = if end - start == 1 {
            side(&input)
        } else {
            input
        };
        cases.push(TextCase::new(lines[start].number, &input, &output));
        used[start..=at].fill(true);
    }
    let is_read =
        |(line, is_used): (&Line, &bool)| *is_used || !line.holds_data() || line.is_annotation();
    if cases.len() < 2 || !lines.iter().zip(&used).all(is_read) {
        return Vec::new();
    }
    let read = lines.iter_mut().zip(used).filter(|(_, is_used)| *is_used);
    read.for_each(|(line, _)| line.consume());
    cases
}

/// If there are cases, marks every data line as read.
fn consume_data(cases: Option<Vec<TextCase>>, lines: &mut [Line]) -> Vec<TextCase> {
    let data = lines
        .iter_mut()
        .filter(|line| line.is_data && cases.is_some());
    data.for_each(Line::consume);
    cases.unwrap_or_default()
}
