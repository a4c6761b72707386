//! Reads cases that take several lines, with the output below the input.

use std::sync::LazyLock;

use regex::Regex;

use super::super::line::{Line, TextCase, cell, join};
use super::super::literal;
use super::{ARROW, Layout, hanging, paragraphs, split_before};

/// Splits a line at its first arrow.
fn at_arrow(line: &Line) -> Option<[&str; 2]> {
    static SIDES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"^(?:(.*?)\s+)??{ARROW}(?: (.*))?$")).unwrap());
    let sides = SIDES.captures(line.text.trim_end())?;
    Some([1, 2].map(|at| sides.get(at).map_or("", |side| side.as_str())))
}

pub(super) fn with_arrows(lines: &[Line]) -> Vec<Layout> {
    // An arrow in the text around code blocks is an explanation.
    let has_code = lines.iter().any(|line| line.block.is_some());
    let is_remark = |line: &&Line| {
        has_code && line.is_prose && at_arrow(line).is_some_and(|[_, rest]| !rest.is_empty())
    };
    let lines = &Vec::from_iter(lines.iter().filter(|line| !is_remark(line)).cloned());
    let ends_in_arrow = |line: &Line| {
        Some(cell(
            &regex!(r"^(.*[\w\])\x22'`])\s*(?:-+>|=+>|→)\s*$").captures(&line.text)?[1],
        ))
    };
    vec![
        around_arrows(lines),
        below_marked_inputs(lines, ends_in_arrow),
    ]
}

/// Reads inputs that a mark sets apart from the outputs below them.
pub(super) fn below_marks(lines: &[Line]) -> Vec<Layout> {
    let marks = [
        // `n = 3` and `a = 1, b = 2:`
        regex!(r"^\s*(?:[Ff]or )?([A-Za-z]\w* ?= ?[^=]+?(?:,? +[A-Za-z]\w* ?= ?[^=]+?)*):?\s*$"),
        // `>>> f(3)`
        regex!(r"^>+ *([\w\[\x22].*)$"),
        // `Given 3, print:`
        regex!(
            r"^(?:Given|For|With)(?: (?:an |the )?input(?: of)?)? (.+?),? (?:you|your|the|print|output)\b[a-z ]*:\s*$"
        ),
        // `f(3)`, `f(3):` and `f(3) =`
        regex!(r"^\s*(\w+\(.*\)) ?[:=]?\s*$"),
        // `3:`, `"ab":` and `Size 3:`
        regex!(r#"^\s*(?:(?i:size|input|for|for input) )?([-0-9"\[(].*?) ?:\s*$"#),
    ];
    let read = |mark: &Regex| {
        below_marked_inputs(lines, |line| Some(cell(&mark.captures(&line.text)?[1])))
    };
    marks.map(read).into()
}

/// Reads each line that `input` accepts as an input, and the lines below it as the output.
fn below_marked_inputs(lines: &[Line], input: impl Fn(&Line) -> Option<String>) -> Layout {
    let mut layout = Layout::default();
    let (above, cases) = split_before(lines, input);
    layout.skip(above);
    for (input, line, below) in cases {
        let output = layout.side(below);
        layout
            .cases
            .push(TextCase::new(line.number, &input, &output));
    }
    layout
}

/// Reads each paragraph as a case, with the input above its arrow and the output below.
fn around_arrows(lines: &[Line]) -> Layout {
    let is_lone_arrow =
        |line: &Line| at_arrow(line).is_some_and(|sides| sides.concat().trim().is_empty());
    let mut merged = Vec::<Vec<Line>>::new();
    for paragraph in paragraphs(lines) {
        match merged.last_mut() {
            Some(above)
                if is_lone_arrow(&paragraph[0]) || above.last().is_some_and(is_lone_arrow) =>
            {
                above.extend_from_slice(paragraph)
            }
            _ => merged.push(paragraph.to_vec()),
        }
    }
    let mut layout = Layout::default();
    for paragraph in &merged {
        let (heading, paragraph) = paragraph.split_at(
            paragraph
                .iter()
                .take_while(|it| it.is_prose && at_arrow(it).is_none() || it.is_caption())
                .count(),
        );
        layout.skip(heading);
        let (above, arrows) = split_before(paragraph, |line| {
            at_arrow(line).map(|it| it.map(str::to_owned))
        });
        let [([left, right], line, below)] = &arrows[..] else {
            layout.skip(paragraph);
            continue;
        };
        let mut input = above.to_vec();
        input.push(Line {
            text: left.clone(),
            ..(*line).clone()
        });
        let output = match right.is_empty() {
            true => below.to_vec(),
            false => hanging(line, right, below),
        };
        let is_hanging = below
            .first()
            .is_none_or(|first| first.text != output[output.len() - below.len()].text);
        let is_continued = above.is_empty() && is_hanging
            || below.is_empty()
                && !above
                    .iter()
                    .any(|it| it.text.trim_end().len() > left.len() + 2);
        let is_beside = !left.trim().is_empty() && !right.is_empty() && !is_continued;
        let reason = "the lines around this arrow may belong to either side";
        layout.doubts.add_if(is_beside, line.number, reason);
        let output = layout.side(&output);
        layout
            .cases
            .push(TextCase::new(paragraph[0].number, &join(&input), &output));
    }
    layout
}

/// Reads each paragraph as a case. Either its first line is the input, or its last line is the output.
pub(super) fn in_paragraphs(lines: &[Line]) -> Vec<Layout> {
    vec![
        split_paragraphs(lines, true),
        split_paragraphs(lines, false),
        alternating(lines),
    ]
}

/// Reads lines that take turns as inputs and outputs, if all outputs have one type and no input has it.
fn alternating(lines: &[Line]) -> Layout {
    let data = Vec::from_iter(lines.iter().filter(|line| line.is_data()));
    let kind = |line: &Line| {
        literal::parse_one(&line.text)
            .as_ref()
            .map(std::mem::discriminant)
    };
    let is_case = |pair: &[&Line]| {
        pair.len() == 2
            && kind(pair[1]).is_some()
            && kind(pair[1]) == kind(data[1])
            && kind(pair[0]) != kind(pair[1])
    };
    let case =
        |pair: &[&Line]| TextCase::new(pair[0].number, &cell(&pair[0].text), &cell(&pair[1].text));
    let fits = data.len() > 4 && data.chunks(2).all(is_case);
    Layout {
        cases: data.chunks(2).filter(|_| fits).map(case).collect(),
        ..Layout::default()
    }
}

fn split_paragraphs(lines: &[Line], is_input_first: bool) -> Layout {
    let mut layout = Layout::default();
    for paragraph in paragraphs(lines) {
        let (own, others): (Vec<Line>, Vec<Line>) =
            (paragraph.iter().cloned()).partition(|it| !it.is_prose && !it.is_caption());
        layout.skip(&others);
        if own.len() < 2 {
            layout.skip(&own);
            continue;
        }
        let (input, output) = own.split_at(if is_input_first { 1 } else { own.len() - 1 });
        let (single, several) = if is_input_first {
            (input, output)
        } else {
            (output, input)
        };
        let is_value = |line: &Line| literal::parse_row(&line.text).is_some();
        let width = |line: &Line| {
            (
                line.text.split_whitespace().count(),
                line.text.trim().len().min(3),
            )
        };
        let is_grid = several
            .iter()
            .all(|it| width(it) == width(&several[0]) && width(it) > width(&single[0]));
        let stands_out =
            own.len() == 2 || is_value(&single[0]) && (is_grid || !several.iter().any(is_value));
        let reason = "it is not clear where the input ends and the output starts";
        layout.doubts.add_if(!stands_out, own[0].number, reason);
        layout
            .cases
            .push(TextCase::new(own[0].number, &join(input), &join(output)));
    }
    if layout.cases.len() < 2 {
        layout.cases.clear();
    }
    layout
}
