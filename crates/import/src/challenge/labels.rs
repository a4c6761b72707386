//! Reads cases whose sides have labels, such as `Input:` and `Output:`.

use anyhow::{Result, bail};

use super::arrows;
use super::line::{Line, TextCase, consume, count_leading, is_sentence, join, side};
use super::literal;

/// Parses a label. Returns whether it labels an input (and not an output), and the text after it.
pub(crate) fn label(line: &Line) -> Option<(bool, String)> {
    let label = regex!(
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
    // Without a colon, the word may start a sentence, so a value must follow it.
    let value = found.name("value").map(|value| value.as_str());
    value
        .is_none_or(|value| literal::parse_row(&side(value)).is_some())
        .then_some(())?;
    let rest = found.name("rest").map(|rest| rest.as_str()).or(value);
    Some((is_input, rest.unwrap_or_default().to_owned()))
}

fn is_remark(line: &Line) -> bool {
    regex!(r"(?i)^\W*(?:explanation|why|because|note|reason|calculat\w+|example)\b|^\W*test\b.*[0-9:]|^\(.*\p{L}{4}.*\)$|^(?:process|work\w*|steps?)\b[a-z ]*:")
            .is_match(&line.text)
}

/// Reads the side whose label is the first of `lines`. Returns how many lines it takes, and its text.
fn value(rest: &str, lines: &[Line]) -> (usize, String) {
    let is_part = |line: &Line| line.is_data && label(line).is_none() && !is_remark(line);
    let (rest, below) = (side(rest), &lines[1..]);
    if !rest.is_empty() && !regex!(r"^(?:#|//) ?[A-Za-z]{3}").is_match(&rest) {
        let is_more =
            |line: &Line| is_part(line) && !line.is_blank() && line.is_code == lines[0].is_code;
        return match count_leading(below, |line| {
            is_more(line) && !(line.is_annotation() && line.text.contains(char::is_alphabetic))
        }) {
            0 => (1, rest),
            more => (1 + more, beside(&rest, &lines[0], &below[..more])),
        };
    }
    let gap = count_leading(below, Line::is_blank);
    let is_in_block = below.get(gap).is_some_and(|first| first.is_code);
    // Under a label, even a sentence is data.
    let is_text = below.get(gap).is_some_and(|first| !first.is_data) && lines[0].text.contains(':');
    let mut length = count_leading(&below[gap..], |line| {
        (is_part(line) || (is_text && label(line).is_none() && !is_remark(line)))
            && if is_in_block {
                line.is_code
            } else {
                !line.is_blank()
                    && !regex!(r"^(?:\(?[0-9]+[.)] )?[A-Z][a-z ]+:$").is_match(&line.text)
            }
    });
    if lines[0].is_code {
        // If the labels are in a code block, a rule or a comment after a blank line separates the cases.
        let parts = below[gap..gap + length].windows(2).position(|pair| {
            pair[0].is_blank() && (pair[1].is_annotation() || arrows::has_spaced(&pair[1].text))
        });
        length = parts.unwrap_or(length);
    }
    let text = join(&below[gap..gap + length]);
    // If nothing is below `Input 5`, the number is the input and not the case's number.
    let number = regex!(r"(?i)put ([0-9]+)\s*$").captures(&lines[0].text);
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

/// Reads text that starts on its label's line. If it continues in the same column, that indentation is removed.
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

/// Returns the index of the line after the side whose label is at `start`.
fn end_of_side(lines: &[Line], start: usize) -> usize {
    let (_, rest) = label(&lines[start]).unwrap_or_default();
    start + value(&rest, &lines[start..]).0
}

/// Reads the cases. `is_whole_post` is set if the lines include the description, which may use the same labels.
pub(crate) fn read(lines: &mut [Line], is_whole_post: bool) -> Result<Vec<TextCase>> {
    let (mut cases, mut input) = (Vec::new(), None::<(usize, String)>);
    let (mut unpaired, mut earlier_inputs) = (None, Vec::new());
    let is_further = |line: &Line| regex!(r"(?i)^\W*input ?[2-4]\W*:").is_match(&line.text);
    for at in 0..lines.len() {
        let Some((is_input, rest)) = label(&lines[at]) else {
            continue;
        };
        let both =
            regex!(r"(?i)^(.*?)[\s,;]*(?:->|=>|→)?[\s*]*\bout(?:put)?\**:\**(.*)$").captures(&rest);
        if let Some(both) = both.filter(|_| is_input) {
            let (length, output) = value(&both[2], &lines[at..]);
            cases.push(TextCase::new(lines[at].number, &side(&both[1]), &output));
            consume(&mut lines[at..at + length]);
            continue;
        }
        let (length, text) = value(&rest, &lines[at..]);
        if is_whole_post
            && !lines[at + length - 1].is_code
            && (text.is_empty() || is_sentence(&text))
        {
            continue;
        }
        match (is_input, input.take()) {
            (true, Some((start, given))) if is_further(&lines[at]) => {
                let end = end_of_side(lines, start);
                consume(&mut lines[start..end]);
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
                    let is_stray = |line: &&Line| !line.is_blank() && !line.is_annotation();
                    let between = lines[end.min(at)..at].iter();
                    let stray = between.take_while(|line| !is_remark(line)).find(is_stray);
                    if let Some(stray) = stray.filter(|_| !lines[end - 1].is_code) {
                        bail!(
                            "line {} may be a part of the input above it; put each input and output in a code block",
                            stray.number
                        );
                    }
                    consume(&mut lines[start..end]);
                    consume(&mut lines[at..at + length]);
                }
            }
            (false, None) => unpaired = unpaired.or(Some(at)),
        }
    }
    if let (Some(at), false) = (
        unpaired.or(input.map(|(at, _)| at)),
        cases.is_empty() || is_whole_post,
    ) {
        bail!(
            "line {} has no partner; each `Input:` needs one `Output:` after it",
            lines[at].number
        );
    }
    Ok(cases)
}

/// Makes one case. Under the plural labels `Inputs:` and `Outputs:`, makes one for each line or item.
fn paired(label: &Line, input: &str, output: &str) -> Result<Vec<TextCase>> {
    if regex!(r"\n\s*\p{L}\p{Ll}{2,}(?: \p{Ll}+)?: ").is_match(input)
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
            .map(|(input, output)| TextCase::new(label.number, input, output))
            .collect());
    }
    if !are_plural || !output.contains('\n') {
        return Ok(vec![TextCase::new(label.number, input, output)]);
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
        .map(|(input, output)| TextCase::new(label.number, &side(input), &side(output)))
        .collect())
}

/// Whether the line is an input label followed by a value.
pub(crate) fn has_input(line: &Line) -> bool {
    label(line)
        .is_some_and(|(is_input, rest)| is_input && literal::parse_one(&side(&rest)).is_some())
}
