//! Cases with no arrow and no pair of labels, whose output stands below their input.

use super::labels::label;
use super::line::{Case, Line, join, pattern, run_of, side, spend};
use super::literal::{self, openness};
use super::sentences;

/// Lists that take turns with single values, a line each: the only sign of which lines are the inputs.
pub(crate) fn read_alternating(lines: &mut [Line]) -> Vec<Case> {
    let rows: Vec<&Line> = lines.iter().filter(|line| line.holds_data()).collect();
    let is_list = |line: &Line| literal::one(&line.text).map(|value| value.items().is_some());
    let case = |pair: &[&Line]| match pair {
        [input, output] if (is_list(input), is_list(output)) == (Some(true), Some(false)) => Some(
            Case::new(input.number, &side(&input.text), &side(&output.text)),
        ),
        _ => None,
    };
    let cases: Option<Vec<Case>> = rows.chunks(2).map(case).collect();
    spending(cases.filter(|cases| cases.len() > 2), lines)
}

/// The input that a line such as `3`, `"ab":`, `n = 3`, `>>> f(3)` or `Input: 3` gives, and whether it is marked as one.
fn head(line: &Line) -> Option<(String, bool)> {
    let text = &literal::without_remark(line.text.trim());
    if let Some(call) = pattern!(r"^>+ *\w+\((.*)\);?$|^>+ (.+)$").captures(text) {
        let input = call.get(1).or(call.get(2))?.as_str();
        return literal::several(input).map(|_| (input.to_owned(), true));
    }
    if let Some((input, output)) = sentences::told(line) {
        return output.is_empty().then_some((input, true));
    }
    let bare = match line.is_code {
        true => text.to_owned(),
        false => text.trim_matches(['#', '*', ' ']).replace(['`', '*'], ""),
    };
    let found = pattern!(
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
        found.get(1).is_some() || !found[3].is_empty() || pattern!(r"^\w+ ?=").is_match(&input);
    (is_marked || line.is_data).then_some((input, is_marked))
}

/// Each input on a line that opens a paragraph, and its output on the lines below.
pub(crate) fn read_headed(lines: &mut [Line]) -> Vec<Case> {
    let opening = |line: &Line| {
        Some(
            pattern!(r"^\s*>+|^[^=(]*")
                .find(&line.text)?
                .as_str()
                .to_owned(),
        )
    };
    let first = lines.iter().find(|line| head(line).is_some());
    let is_like_first = |at: usize| first.and_then(opening) == opening(&lines[at]);
    let opens = |at: usize| {
        let is_labelled = label(&lines[at]).is_some() || lines[at].text.trim_end().ends_with(':');
        let is_prompt = pattern!(r"^\s*(?:>|\w+ ?= ?\S)").is_match(&lines[at].text);
        at == 0 || lines[at - 1].is_blank() || is_labelled || is_prompt && is_like_first(at)
    };
    let mut heads: Vec<_> = (0..lines.len())
        .filter(|&at| opens(at))
        .filter_map(|at| Some((at, head(&lines[at])?)))
        .collect();
    let is_marked = heads.iter().any(|(_, (_, is_marked))| *is_marked);
    heads.retain(|(_, head)| head.1 == is_marked);
    let mut found = Vec::new();
    for (index, (at, (input, _))) in heads.iter().enumerate() {
        let below = &lines[at + 1..heads.get(index + 1).map_or(lines.len(), |next| next.0)];
        let gap = run_of(below, Line::is_blank);
        let is_prompt = |line: &Line| line.text.starts_with(">>> ");
        let length = gap + run_of(&below[gap..], |line| line.is_data && !is_prompt(line));
        let output = join(&below[..length]);
        // `k = 2` under `n = 1` may be either side.
        let is_named = pattern!(r"^[A-Za-z]\w? = \S+(?:\n|$)").is_match(&output);
        // Bare rows of numbers under a bare number could as well be more input.
        let rows = || output.lines().filter(|row| literal::has_values(row));
        let is_doubtful = !is_marked
            && (rows().count() > 1 || pattern!(r#"\n\n[\["0-9]"#).is_match(&output))
            && openness(output.lines().next().unwrap_or_default()) == 0;
        let is_other =
            |line: &Line| label(line).is_some() || closing(line).is_some_and(|_| !line.is_answer);
        if is_doubtful || is_named || below[..length].iter().any(is_other) {
            return Vec::new();
        }
        found.push((
            *at..at + 1 + length,
            Case::new(lines[*at].number, input, &output),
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
            spend(&mut lines[range]);
            case
        })
        .collect()
}

/// Paragraphs of two lines each.
pub(crate) fn read_pairs(lines: &mut [Line]) -> Vec<Case> {
    let paragraphs = lines.split(|line| !line.holds_data());
    let case = |paragraph: &[Line]| match paragraph {
        [input, output] if !input.is_aside() && !output.is_rule() && !input.text.contains(" (") => {
            Some(Case::new(
                input.number,
                &side(&input.text),
                &side(&output.text),
            ))
        }
        _ => None,
    };
    let cases: Option<Vec<Case>> = paragraphs.filter(|it| !it.is_empty()).map(case).collect();
    // Rows of one width could as well be a picture.
    let is_uneven = |case: &Case| case.inputs[0].len().abs_diff(case.output.len()) > 1;
    let cases = cases.filter(|cases| cases.len() > 2 && cases.iter().any(is_uneven));
    spending(cases, lines)
}

/// The output that a line such as `Result: 3`, `This returns 3.` or `True` gives.
fn closing(line: &Line) -> Option<String> {
    let said = pattern!(
        r"(?i)^\W*(?:(?:this|which|it) )?(?:should |would )?(?:return|output|give)s? (.*?)\.?$"
    );
    match (label(line), said.captures(line.text.trim())) {
        (Some((false, rest)), _) if !rest.trim().is_empty() => Some(side(&rest)),
        (_, Some(said)) => sentences::values(&said[1], true),
        _ => line.is_answer.then(|| side(&line.text)),
    }
}

/// Inputs without a mark, each closed by a line that gives its output.
pub(crate) fn read_closed(lines: &mut [Line]) -> Vec<Case> {
    let is_caption =
        |line: &Line| pattern!(r"(?i)^\W*(?:example|test|case)\b").is_match(&line.text);
    let (mut cases, mut used) = (Vec::new(), vec![false; lines.len()]);
    for at in 0..lines.len() {
        let Some(output) = closing(&lines[at]) else {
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
        cases.push(Case::new(lines[start].number, &input, &output));
        used[start..=at].fill(true);
    }
    let is_read =
        |(line, is_used): (&Line, &bool)| *is_used || !line.holds_data() || line.is_aside();
    if cases.len() < 2 || !lines.iter().zip(&used).all(is_read) {
        return Vec::new();
    }
    let read = lines.iter_mut().zip(used).filter(|(_, is_used)| *is_used);
    read.for_each(|(line, _)| line.spend());
    cases
}

/// For a reader that takes all of the data or none.
fn spending(cases: Option<Vec<Case>>, lines: &mut [Line]) -> Vec<Case> {
    let data = lines
        .iter_mut()
        .filter(|line| line.is_data && cases.is_some());
    data.for_each(Line::spend);
    cases.unwrap_or_default()
}
