//! Cases whose sides have labels, as `Input:` and `Output:` are.

use anyhow::{Result, bail};

use super::arrows;
use super::line::{Case, Line, is_sentence, join, pattern, run_of, side, spend};
use super::literal;

/// Whether the line labels an input or else an output, and what follows the label.
pub(crate) fn label(line: &Line) -> Option<(bool, String)> {
    let label = pattern!(
        r"(?ix)^[\s\#*_]*(?:(?:sample|example|test|expected|final)\ )?(?:
            (?:(in)|out)puts?[\ \#0-9]*[*_]*$
          | \[?(?:std)?(?:(in|i|given)|out|o|result|returns?|answer)(?:puts?)?\]?(?:\ ?\#?[0-9]+)?(?:\ \([^()]*\))?
                \ ?(?:\*\*|__)?:(?:\*\*|__)?(?<rest>.*)
          | (?:(?<in>in)|out)(?:put)?(?:\ *=\ |\ +)(?<value>\S.*))"
    );
    let found = label
        .captures(&line.text)
        .filter(|_| !arrows::is_title(&line.text))?;
    let is_input = found.get(1).or(found.get(2)).or(found.name("in")).is_some();
    // Without a colon, it could be the start of a sentence.
    let value = found.name("value").map(|value| value.as_str());
    value
        .is_none_or(|value| literal::several(&side(value)).is_some())
        .then_some(())?;
    let rest = found.name("rest").map(|rest| rest.as_str()).or(value);
    Some((is_input, rest.unwrap_or_default().to_owned()))
}

fn is_remark(line: &Line) -> bool {
    pattern!(r"(?i)^\W*(?:explanation|why|because|note|reason|calculat\w+|example)\b|^\W*test\b.*[0-9:]|^\(.*\p{L}{4}.*\)$|^(?:process|work\w*|steps?)\b[a-z ]*:")
            .is_match(&line.text)
}

/// What the label at the head of `lines` stands for, and how many lines that takes.
fn value(rest: &str, lines: &[Line]) -> (usize, String) {
    let is_part = |line: &Line| line.is_data && label(line).is_none() && !is_remark(line);
    let (rest, below) = (side(rest), &lines[1..]);
    if !rest.is_empty() && !pattern!(r"^(?:#|//) ?[A-Za-z]{3}").is_match(&rest) {
        let is_more =
            |line: &Line| is_part(line) && !line.is_blank() && line.is_code == lines[0].is_code;
        return match run_of(below, |line| {
            is_more(line) && !(line.is_aside() && line.text.contains(char::is_alphabetic))
        }) {
            0 => (1, rest),
            more => (1 + more, beside(&rest, &lines[0], &below[..more])),
        };
    }
    let gap = run_of(below, Line::is_blank);
    let is_in_block = below.get(gap).is_some_and(|first| first.is_code);
    // Under a label, even a sentence is data.
    let is_text = below.get(gap).is_some_and(|first| !first.is_data) && lines[0].text.contains(':');
    let mut length = run_of(&below[gap..], |line| {
        (is_part(line) || (is_text && label(line).is_none() && !is_remark(line)))
            && if is_in_block {
                line.is_code
            } else {
                !line.is_blank()
                    && !pattern!(r"^(?:\(?[0-9]+[.)] )?[A-Z][a-z ]+:$").is_match(&line.text)
            }
    });
    if lines[0].is_code {
        // In the labels' own block, a rule or a comment after a blank line parts the cases.
        let parts = below[gap..gap + length].windows(2).position(|pair| {
            pair[0].is_blank() && (pair[1].is_aside() || arrows::has_spaced(&pair[1].text))
        });
        length = parts.unwrap_or(length);
    }
    let text = join(&below[gap..gap + length]);
    // With nothing below it, the number in `Input 5` counts no cases.
    let number = pattern!(r"(?i)put ([0-9]+)\s*$").captures(&lines[0].text);
    if let Some(number) = number.filter(|_| text.is_empty()) {
        return (1, number[1].to_owned());
    }
    (
        1 + gap + length,
        if is_in_block || length > 1 {
            text
        } else {
            side(&text)
        },
    )
}

/// A text that starts beside its label. If it goes on in the same column, the label's width is no part of it.
fn beside(first: &str, label: &Line, below: &[Line]) -> String {
    let colon = label
        .text
        .rfind(first)
        .and_then(|at| label.text[..at].rfind(':'));
    let right = &label.text[colon.map_or(0, |at| at + 1)..];
    match arrows::aligned(label, right, below) {
        (count, text) if count == below.len() && colon.is_some() => text,
        _ => format!("{first}\n{}", join(below)),
    }
}

/// Where the side whose label is at `start` ends.
fn end_of_side(lines: &[Line], start: usize) -> usize {
    let (_, rest) = label(&lines[start]).unwrap_or_default();
    start + value(&rest, &lines[start..]).0
}

/// `is_anywhere` is set where the same labels may open a description instead.
pub(crate) fn read(lines: &mut [Line], is_anywhere: bool) -> Result<Vec<Case>> {
    let (mut cases, mut input) = (Vec::new(), None::<(usize, String)>);
    let (mut unpaired, mut earlier_inputs) = (None, Vec::new());
    let is_further = |line: &Line| pattern!(r"(?i)^\W*input ?[2-4]\W*:").is_match(&line.text);
    for at in 0..lines.len() {
        let Some((is_input, rest)) = label(&lines[at]) else {
            continue;
        };
        let both = pattern!(r"(?i)^(.*?)[\s,;]*(?:->|=>|→)?[\s*]*\bout(?:put)?\**:\**(.*)$")
            .captures(&rest);
        if let Some(both) = both.filter(|_| is_input) {
            let (length, output) = value(&both[2], &lines[at..]);
            cases.push(Case::new(lines[at].number, &side(&both[1]), &output));
            spend(&mut lines[at..at + length]);
            continue;
        }
        let (length, text) = value(&rest, &lines[at..]);
        if is_anywhere && !lines[at + length - 1].is_code && (text.is_empty() || is_sentence(&text))
        {
            continue;
        }
        match (is_input, input.take()) {
            (true, Some((start, given))) if is_further(&lines[at]) => {
                let end = end_of_side(lines, start);
                spend(&mut lines[start..end]);
                earlier_inputs.push(given);
                input = Some((at, text));
            }
            (true, earlier) => {
                unpaired = unpaired.or(earlier.map(|(start, _)| start));
                input = Some((at, text));
            }
            (false, Some((start, given))) => {
                if !given.is_empty() || (!text.is_empty() && lines[start].text.contains(':')) {
                    let mut found = paired(&lines[start], &given, &text)?;
                    if let Some(case) = found.first_mut() {
                        case.inputs.splice(..0, earlier_inputs.drain(..));
                    }
                    cases.extend(found);
                    let end = end_of_side(lines, start);
                    let is_stray = |line: &&Line| !line.is_blank() && !line.is_aside();
                    let between = lines[end.min(at)..at].iter();
                    let stray = between.take_while(|line| !is_remark(line)).find(is_stray);
                    if let Some(stray) = stray.filter(|_| !lines[end - 1].is_code) {
                        bail!(
                            "line {} may be a part of the input above it; put each input and output in a code block",
                            stray.number
                        );
                    }
                    spend(&mut lines[start..end]);
                    spend(&mut lines[at..at + length]);
                }
            }
            (false, None) => unpaired = unpaired.or(Some(at)),
        }
    }
    if let (Some(at), false) = (
        unpaired.or(input.map(|(at, _)| at)),
        cases.is_empty() || is_anywhere,
    ) {
        bail!(
            "line {} has no partner; each `Input:` needs one `Output:` after it",
            lines[at].number
        );
    }
    Ok(cases)
}

/// One case; or under `Inputs:` and `Outputs:`, one for each line.
fn paired(label: &Line, input: &str, output: &str) -> Result<Vec<Case>> {
    if pattern!(r"\n\s*\p{L}\p{Ll}{2,}(?: \p{Ll}+)?: ").is_match(input)
        && !label.text.trim_end().ends_with(':')
    {
        bail!(
            "line {}: the labelled line below it may be another input or a remark; move it into the input, or take it out",
            label.number
        );
    }
    let (inputs, outputs) = (literal::split(input), literal::split(output));
    let are_plural = label.text.to_lowercase().contains("inputs");
    if are_plural && !output.contains('\n') && inputs.len() > 4 && inputs.len() == outputs.len() {
        let pairs = inputs.into_iter().zip(outputs);
        return Ok(pairs
            .map(|(input, output)| Case::new(label.number, input, output))
            .collect());
    }
    if !are_plural || !output.contains('\n') {
        return Ok(vec![Case::new(label.number, input, output)]);
    }
    if input.lines().count() != output.lines().count() {
        bail!(
            "line {}: these inputs and their outputs differ in number; write each case as `input -> output`",
            label.number
        );
    }
    let pairs = input
        .lines()
        .zip(output.lines())
        .filter(|(input, _)| !input.trim().is_empty());
    Ok(pairs
        .map(|(input, output)| Case::new(label.number, &side(input), &side(output)))
        .collect())
}

/// Whether it labels a value as an input.
pub(crate) fn has_input(line: &Line) -> bool {
    label(line).is_some_and(|(is_input, rest)| is_input && literal::one(&side(&rest)).is_some())
}
