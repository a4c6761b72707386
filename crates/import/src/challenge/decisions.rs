//! Reads inputs that are listed under labels such as `Truthy` and `Falsy`.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::line::{Line, TextCase, consume, count_leading, join, side};
use super::literal::{self, bracket_balance};
use super::{arrows, cleanup};

/// Parses a word such as `true`, `truthy` or `falsey`.
pub(crate) fn parse_bool(word: &str) -> Option<bool> {
    let found = regex!(r"(?i)^(?:(true|truthy|truthful|truey)|false|fals[ei]?y)(?: value)?$")
        .captures(word)?;
    Some(found.get(1).is_some())
}

/// Parses a label. Returns the answer that it stands for, and any inputs after its colon.
pub(crate) fn label(line: &Line) -> Option<(bool, String)> {
    (!line.is_answer).then_some(())?;
    let (caption, rest) = match regex!(r"^([^:]*):[*_]*(.*)$").captures(&line.text) {
        Some(parts) => (parts[1].to_owned(), parts[2].trim().to_owned()),
        None => (line.text.clone(), String::new()),
    };
    let caption = regex!(r"\([^()]*\)")
        .replace_all(&caption, "")
        .to_lowercase();
    let words: Vec<&str> = caption
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let filler = regex!(
        r"^(?:test|testcase|case|input|example|value|output|result|one|string|number|list|return|give|yield|instance|some|all|the|these|those|following|for|that|which|should|must|be|are|is|a|an|here|and|below|expected|to|in|evaluate|produce|of|with|more|your|program|code)s?$"
    );
    let has_colon = line.text.contains(':');
    let mut rest_words = words.iter().filter(|word| !filler.is_match(word));
    let is_marked =
        has_colon || words.len() > 1 || line.text.trim_start().starts_with(['#', '*', '/']);
    let answer = match *rest_words.next()? {
        "valid" | "yes" | "accept" | "accepted" if is_marked => true,
        "invalid" | "no" | "reject" | "rejected" if is_marked => false,
        word @ ("positive" | "negative") if caption.contains("cases") => word == "positive",
        word => parse_bool(word)?,
    };
    let is_plain = match has_colon {
        true => rest_words.all(|word| parse_bool(word).is_none()) && words.len() <= 12,
        false => {
            rest_words.next().is_none()
                && !regex!(r#"["'\[>→|=]|\S(?:  |\t)\s*\S"#)
                    .is_match(caption.trim_matches(['=', ' ']))
        }
    };
    let is_listing = rest.is_empty()
        || literal::parse_row(&side(rest.trim_end_matches(['.', ',', ' ', '…']))).is_some();
    let is_output =
        regex!(r"(?i)^\W*(?:expected )?(?:output|result)s?\W+(?:true|false|truthy|false?y)\W*$")
            .is_match(&line.text)
            && !line.text.ends_with(':');
    let is_statement = regex!(r"^\s+return (?:[Tt]rue|[Ff]alse);?$").is_match(&line.text);
    (is_plain && is_listing && !is_output && !is_statement).then_some((answer, rest))
}

/// Makes the two decisions that need the whole post: whether a lone `True` is a label or an output, and whether two
/// captions, such as `Primes` and `Non-primes`, are opposites.
pub(crate) fn prepare(post: &mut [Line]) {
    let is_lone = |line: &Line| regex!(r"(?i)^(?:true|false)$").is_match(line.text.trim());
    let are_many = post.iter().filter(|line| is_lone(line)).count() > 2;
    let mut is_awaited = false;
    for line in post.iter_mut().filter(|line| !line.is_blank()) {
        line.is_answer = is_lone(line) && (are_many || is_awaited);
        is_awaited = regex!(r"(?i)(?:^\W*output\W*|[-=]>|→)\s*$").is_match(&line.text);
    }
    if post.iter().any(|line| label(line).is_some()) {
        return;
    }
    let caption = |line: &Line| {
        let words = line.label().to_lowercase();
        let is_caption =
            line.text.trim_end_matches(['*', ' ']).ends_with(':') || line.text.starts_with('#');
        let plain = regex!(r"\b(?:not|non)\b[- ]?(?:an? )?|^(?:an? )").replace_all(&words, "");
        let is_denied = regex!(r"\b(?:not|non)\b").is_match(&words);
        (is_caption && (3..50).contains(&plain.len())).then(|| (plain.into_owned(), is_denied))
    };
    let captions: Vec<_> = post.iter().map(caption).collect();
    let all: HashSet<_> = captions.iter().flatten().collect();
    let has_opposite =
        |(words, is_denied): &&(String, bool)| all.contains(&(words.clone(), !is_denied));
    // More than one pair of opposites would mean more than two possible answers.
    if all.iter().copied().filter(has_opposite).count() != 2 {
        return;
    }
    for (line, caption) in post.iter_mut().zip(&captions) {
        if let Some((_, is_denied)) = caption.as_ref().filter(has_opposite) {
            line.text = if *is_denied { "Falsy:" } else { "Truthy:" }.into();
        }
    }
}

pub(crate) fn read(lines: &mut [Line]) -> Result<Vec<TextCase>> {
    let labels: Vec<_> = (0..lines.len())
        .filter_map(|at| Some((at, label(&lines[at])?)))
        .collect();
    let has = |answer| labels.iter().any(|(_, label)| label.0 == answer);
    let data = lines
        .iter()
        .filter(|line| line.holds_data() && label(line).is_none());
    let (arrowed, plain): (Vec<&Line>, Vec<&Line>) =
        data.partition(|line| arrows::has_spaced(&line.text));
    if !has(true) || !has(false) || arrowed.len() > plain.len() {
        return Ok(Vec::new());
    }
    let mut groups = Vec::new();
    for (index, (at, (answer, rest))) in labels.iter().enumerate() {
        let end = labels.get(index + 1).map_or(lines.len(), |next| next.0);
        let is_undefined =
            |line: &Line| line.is_annotation() && cleanup::says_undefined(&line.text);
        let end = at + 1 + count_leading(&lines[at + 1..end], |line| !is_undefined(line));
        let mut group = lines[*at..end].to_vec();
        (group[0].text, group[0].is_data) = (rest.clone(), true);
        for (line, original) in group.iter_mut().zip(&mut lines[*at..end]).skip(1) {
            match line.is_data
                && !(line.is_annotation()
                    && line.text.contains(|c: char| c.is_alphabetic() || c == '.'))
            {
                true => original.consume(),
                false => line.consume(),
            }
        }
        consume(&mut lines[*at..=*at]);
        groups.push((answer.to_string(), joined(&group)));
    }
    if let Some(((at, _), _)) = labels
        .iter()
        .zip(&groups)
        .find(|(_, (_, group))| group.iter().all(Line::is_blank))
    {
        bail!(
            "line {}: no inputs follow this label; list them below it, or write each case as `input -> output`",
            lines[*at].number
        );
    }
    let lengths: Vec<usize> = groups.iter().map(|(_, group)| row_length(group)).collect();
    let is_one_row = lengths.iter().all(|&length| length > 1)
        && lengths.iter().sum::<usize>() >= 3 * lengths.len();
    let are_grids = are_grids(&groups)?;
    let mut cases = Vec::new();
    for (answer, group) in &groups {
        for paragraph in paragraphs(group) {
            let case = |line: &Line, input: &str| TextCase::new(line.number, input, answer);
            match paragraph {
                [row] if is_one_row => cases.extend(items(row).iter().map(|item| case(row, item))),
                _ if are_grids => cases.push(case(&paragraph[0], &join(paragraph))),
                _ => cases.extend(
                    paragraph
                        .iter()
                        .map(|line| case(line, &literal::strip_comment(&side(&line.text)))),
                ),
            }
        }
    }
    Ok(cases)
}

fn paragraphs(group: &[Line]) -> impl Iterator<Item = &[Line]> {
    group
        .split(Line::is_blank)
        .filter(|lines| !lines.is_empty())
}

/// Joins the lines that are continued by an open bracket or a trailing comma.
fn joined(group: &[Line]) -> Vec<Line> {
    let (mut lines, mut at) = (Vec::new(), 0);
    while at < group.len() {
        let paragraph =
            &group[at..at + count_leading(&group[at..], |line| !line.is_blank()).max(1)];
        let mut open = 0;
        let runs_on = regex!(r"[\w\]],\s*$|^\s*\[\s*$|^\s*\[\[.*\w").is_match(&paragraph[0].text)
            && !regex!(r#"^\s*["']"#).is_match(&paragraph[0].text);
        let last = paragraph.iter().take_while(|_| runs_on).position(|line| {
            open += bracket_balance(&line.text);
            open == 0 && !regex!(r"\w,\s*$").is_match(&line.text)
        });
        let length = last.unwrap_or(0) + 1;
        let texts: Vec<&str> = paragraph[..length]
            .iter()
            .map(|line| line.text.as_str())
            .collect();
        lines.push(Line {
            text: texts.join(" "),
            ..group[at].clone()
        });
        at += length;
    }
    lines
}

fn items(row: &Line) -> Vec<String> {
    let row = side(row.text.trim_end_matches(['.', '…', ',', ' ']));
    literal::split(&row)
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// How many inputs a label has, if they are all on one line.
fn row_length(group: &[Line]) -> usize {
    let filled: Vec<_> = group.iter().filter(|line| !line.is_blank()).collect();
    let [row] = filled[..] else {
        return 0;
    };
    let items = items(row);
    let are_values = items.iter().all(|item| literal::parse_one(item).is_some());
    let are_words = regex!(r"^\s*\w+(?:,\s+\w+)+[.,\s]*$").is_match(&row.text);
    items.len() * usize::from(are_values || are_words)
}

/// Whether blank lines separate multi-line inputs, and not groups of one-line inputs.
fn are_grids(groups: &[(String, Vec<Line>)]) -> Result<bool> {
    let all: Vec<&[Line]> = groups
        .iter()
        .flat_map(|(_, group)| paragraphs(group))
        .collect();
    let lines = || all.iter().copied().flatten();
    let value = |line: &Line| literal::strip_comment(&side(&line.text));
    let is_enclosed = |line: &Line| {
        value(line).starts_with(['"', '\'', '[', '(']) && literal::parse_row(&value(line)).is_some()
    };
    let Some(tall) = all
        .iter()
        .find(|lines| lines.len() > 1)
        .filter(|_| !lines().all(is_enclosed))
    else {
        return Ok(false);
    };
    let is_even = |lines: &&[Line]| {
        let same = |measure: fn(&str) -> usize| {
            lines
                .iter()
                .all(|line| measure(&line.text) == measure(&lines[0].text))
        };
        same(|text| text.chars().count())
            || (lines[0].text.trim().contains(' ') && same(|text| text.split_whitespace().count()))
    };
    let are_values = lines().all(|line| literal::parse_row(&value(line)).is_some());
    let is_drawn = !are_values
        && lines().any(|line| line.text.starts_with(' '))
        && lines().any(|line| !line.text.starts_with(' '));
    match (all.len() > groups.len(), all.iter().all(is_even)) {
        (true, true) => Ok(true),
        (true, false) if is_drawn => Ok(true),
        _ if are_values => Ok(false),
        (false, _) if !is_drawn => Ok(false),
        _ => bail!(
            "line {}: this may be one input of several lines, or several inputs; quote each input, or end each with a line `-> true` or `-> false`",
            tall[0].number
        ),
    }
}
