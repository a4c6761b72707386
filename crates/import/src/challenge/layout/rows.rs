//! Reads cases that take one line each: `1, 2 -> 3`, `f(1, 2) = 3`, or a row of a table.

use std::sync::LazyLock;

use regex::Regex;

use super::super::line::{Line, TextCase, cell};
use super::super::literal::{self, parse_row};
use super::{ARROW, Layout};

pub(super) fn with_arrows(lines: &[Line]) -> Vec<Layout> {
    static ARROWS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [format!(r"^\s+{ARROW}(?:\s+|$)"), format!(r"^\s*{ARROW}\s*")]
            .map(|pattern| Regex::new(&pattern).unwrap())
    });
    let read = |arrow| read(lines, &|text| split_at_arrows(text, arrow), true);
    let [spaced, any] = [&ARROWS[0], &ARROWS[1]].map(read);
    vec![if any.unexplained() < spaced.unexplained() {
        any
    } else {
        spaced
    }]
}

pub(super) fn with_other_delimiters(lines: &[Line]) -> Vec<Layout> {
    let delimiters = [
        regex!(r"^\s*\|\s*"),
        regex!(r"^ *\t\s*"),
        regex!(r"^\s*:\s+"),
        regex!(r"^\s*=+\s*"),
        regex!(r"^\s+(?:--?|//|[—–;]|>+|outputs|returns|gives)\s+"),
        regex!(r"^\s{2,}"),
    ];
    let read_with = |delimiter| read(lines, &|text| literal::split_at(text, delimiter), false);
    let mut layouts = Vec::from(delimiters.map(read_with));
    // Any line can be split at its spaces, so that needs a heading, brackets around each input, or many rows of two values.
    let is_clear = |it: &Layout| {
        let are_values = |case: &TextCase| {
            [&case.inputs[0], &case.output]
                .iter()
                .all(|it| literal::parse_one(it).is_some())
        };
        it.has_named_arguments
            || it.cases.iter().all(are_values)
                && (it.cases.len() > 4
                    || it.cases.iter().all(|case| case.inputs[0].starts_with('[')))
    };
    layouts.extend(Some(read_with(regex!(r"^\s+"))).filter(is_clear));
    layouts
}

/// Unlike other delimiters an arrow also counts inside brackets, as a string such as `)(` leaves them unbalanced.
fn split_at_arrows<'a>(text: &'a str, arrow: &Regex) -> Vec<&'a str> {
    let starts_with_arrow = arrow.find(&format!(" {text}")).map(|found| found.end() - 1);
    match starts_with_arrow {
        Some(end) => vec!["", &text[end..]],
        None => literal::split_outside_quotes(text, arrow),
    }
}

struct Row<'a> {
    line: &'a Line,
    cells: Vec<String>,
}

fn read(lines: &[Line], split: &dyn Fn(&str) -> Vec<&str>, is_arrow: bool) -> Layout {
    let mut layout = Layout::default();
    let has_code = lines.iter().any(|line| line.block.is_some());
    let mut rows = Vec::new();
    for line in lines.iter().filter(|it| !it.is_blank() && !it.is_rule()) {
        let cells = Vec::from_iter(split(content(line)).into_iter().map(cell));
        // A case with words can look like a sentence.
        let may_be_case = !line.is_prose
            || !has_code
                && (is_arrow || cells.len() == 2 && cells.iter().any(|it| parse_row(it).is_some()));
        match cells.len() > 1 && may_be_case && !line.is_caption() {
            true => rows.push(Row { line, cells }),
            false => layout.skipped.push(line.clone()),
        }
    }
    let heading = is_heading(&rows).then(|| rows.remove(0).cells);
    let (inputs, output) = match &heading {
        Some(names) => columns(names, rows[0].line.number, &mut layout),
        None => (vec![0], 1),
    };
    let width = heading.as_ref().map_or(2, Vec::len);
    for Row { line, cells } in rows {
        if Some(&cells) == heading.as_ref() {
            continue;
        }
        let is_remark = |text: &String| regex!(r"^(?:#|//|\(\p{L})").is_match(text);
        let has_remark = cells.len() > width
            && (is_remark(&cells[width]) || literal::split_remark(&cells[width - 1]).is_some());
        if cells.len() <= output || cells.len() > width && !has_remark && !is_arrow {
            layout.skipped.push(line.clone());
            continue;
        }
        let has_steps = cells.len() > width && !has_remark;
        let reason = "it has several arrows, and the text between them is left out";
        layout.doubts.add_if(has_steps, line.number, reason);
        layout.cases.push(TextCase {
            line: line.number,
            inputs: inputs.iter().map(|&at| cells[at].clone()).collect(),
            output: cells[if has_steps { cells.len() - 1 } else { output }].clone(),
        });
    }
    let is_open = |case: &&TextCase| case.output.is_empty() || case.inputs[0].is_empty();
    if layout.cases.iter().filter(is_open).count() * 2 > layout.cases.len() {
        layout.cases.clear();
    }
    layout
}

/// The line without a list's bullet, or the bars at both ends of a table's row.
fn content(line: &Line) -> &str {
    let text = line.text.trim();
    let outer = match line.block {
        None => regex!(r"^\|(.*\|.*)\|$|^[-*] +(`.*)$"),
        Some(_) => regex!(r"^\|( .* \| .* )\|$"),
    };
    let inside = outer
        .captures(text)
        .and_then(|it| it.iter().skip(1).flatten().next());
    inside.map_or(text, |inside| inside.as_str().trim())
}

fn names_output(text: &str) -> bool {
    regex!(r"(?i)\b(?:outputs?|results?|expected|returns?|answer)\b|^\W*out\W*$").is_match(text)
}

fn names_input(text: &str) -> bool {
    regex!(r"(?i)\binputs?\b|^\W*in\W*$").is_match(text)
}

/// Whether the first row names the columns: it says `input` or `output`, or has only words above rows of values.
fn is_heading(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else {
        return false;
    };
    let is_name = |text: &String| {
        text.contains(char::is_alphabetic)
            && !regex!(r#"\b[0-9]+\b|^(?i:true|false)$"#).is_match(text)
    };
    let has_values = |row: &Row| {
        row.cells
            .iter()
            .all(|it| !is_name(it) || parse_row(it).is_some() && !literal::means_empty(it))
    };
    let says_so = first
        .cells
        .iter()
        .any(|it| names_output(it) || names_input(it));
    !rest.is_empty()
        && (says_so && names_output(&first.cells[first.cells.len() - 1])
            || first.cells.iter().all(is_name)
                && (says_so || rest.len() > 1 && !has_values(first) && rest.iter().all(has_values)))
}

/// Returns the indexes of the input columns and of the output column. Other columns explain the case.
fn columns(names: &[String], line: usize, layout: &mut Layout) -> (Vec<usize>, usize) {
    let all =
        |test: fn(&str) -> bool| Vec::from_iter((0..names.len()).filter(|&at| test(&names[at])));
    let (inputs, outputs) = (all(names_input), all(names_output));
    let is_first = |at: &usize| *at == 0 && inputs.first() == Some(&0);
    let output = outputs.iter().copied().find(|at| !is_first(at));
    let is_clear = match output {
        Some(_) => outputs.iter().filter(|at| !is_first(at)).count() == 1,
        None => {
            names.len() == 2
                || names.iter().rev().skip(1).all(|it| it.len() <= 2)
                    && names[names.len() - 1].len() > 2
        }
    };
    let output = output.unwrap_or(names.len() - 1);
    let reason = format!("the column `{}` is taken as the only output", names[output]);
    layout.doubts.add_if(!is_clear, line, &reason);
    layout.has_named_arguments = true;
    let mut inputs = Vec::from_iter(inputs.into_iter().filter(|&at| at != output));
    if inputs.is_empty() {
        inputs = if output == 0 {
            vec![1]
        } else {
            (0..output).collect()
        };
    }
    let between = (0..output).any(|at| !inputs.contains(&at));
    let reason = "a column between the input and the output is left out";
    layout.doubts.add_if(between, line, reason);
    inputs.retain(|&at| at < output || output == 0 && at == 1);
    (inputs, output)
}
