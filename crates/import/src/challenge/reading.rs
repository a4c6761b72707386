//! Reads a whole post: chooses the lines, the layout and the types, and collects the doubts about each choice.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::layout::{self, Layout};
use super::line::{Doubts, Line, Side, TextCase};
use super::question::Question;
use super::{arguments, inputless, kind, literal, section};
use crate::request::{ImportArgs, SourceKind};
use golf_model::case_list::{ListedCase, on_one_line};
use golf_model::task::{InputKind, TaskKind};
use golf_model::value::Value;

const NO_CASES: &str = "found no cases: write each on a line as `input -> output`, under a heading `Test cases`; for a fixed output, put it in a code block and give --block N";

/// One way to understand a post.
pub(crate) struct Reading {
    /// What the cases hold: a function's values, or a program's text.
    pub input: InputKind,
    pub kind: Option<TaskKind>,
    pub cases: Vec<ListedCase>,
    pub tolerance: Option<f64>,
    pub doubts: Doubts,
    pub notes: Vec<String>,
}

impl Reading {
    pub(crate) fn new(input: InputKind) -> Reading {
        Reading {
            input,
            kind: None,
            cases: Vec::new(),
            tolerance: None,
            doubts: Doubts::default(),
            notes: Vec::new(),
        }
    }
}

pub(crate) fn read(question: &Question, request: &ImportArgs) -> Result<Reading> {
    let reader = Reader {
        question,
        request,
        prose: question.prose(),
    };
    let blocks = question.blocks();
    if let Some(number) = request.block {
        let block = blocks.get(number.wrapping_sub(1)).with_context(|| {
            format!(
                "--block counts from 1, and the post has {} block(s)",
                blocks.len()
            )
        })?;
        let cases = reader
            .cases_in(block)
            .filter(|_| request.input != Some(InputKind::None));
        let fixed = || inputless::fixed_output(block);
        return Ok(match cases {
            Some(reading)
                if reading.doubts.is_empty()
                    || inputless::likely_fixed_output(question, &reader.prose).is_none() =>
            {
                reading
            }
            _ => fixed(),
        });
    }
    let mut unread = None;
    let mut readings = section::candidates(&question.lines)
        .into_iter()
        .filter_map(|lines| {
            let mut reading = reader.cases_in(&lines);
            match &mut reading {
                Some(reading) => reading.doubts.add(unread, "no cases could be read here"),
                None => {
                    unread = unread.or(lines.iter().find(|it| it.is_data()).map(|it| it.number))
                }
            }
            reading
        });
    let reading = readings.next();
    let without_cases = || {
        inputless::sequence(question, &reader.prose)
            .or_else(|| inputless::likely_fixed_output(question, &reader.prose))
    };
    let mut reading = match reading {
        Some(reading) if reading.doubts.is_empty() => reading,
        Some(reading) => match without_cases() {
            Some(mut other) if reading.cases.len() == 1 => {
                let line = reading.cases[0].line;
                other
                    .doubts
                    .add_if(line != other.cases[0].line, line, "this may be a case");
                other
            }
            _ => reading,
        },
        None => without_cases().context(NO_CASES)?,
    };
    if !reading.doubts.is_empty()
        && blocks.len() > 1
        && question.lines.iter().any(|it| it.block.is_some())
    {
        let starts = (1..).zip(&blocks).filter_map(|(number, block)| {
            Some(format!("{number} at line {}", block.first()?.number))
        });
        reading.notes.push(format!(
            "--block N reads only one code block: {}",
            Vec::from_iter(starts).join(", ")
        ));
    }
    Ok(reading)
}

struct Reader<'a> {
    question: &'a Question,
    request: &'a ImportArgs,
    prose: String,
}

impl Reader<'_> {
    /// Reads the lines in each layout that fits best. If several give different cases without a doubt, that is a doubt.
    fn cases_in(&self, lines: &[Line]) -> Option<Reading> {
        let mut readings =
            Vec::from_iter(layout::best(lines).iter().map(|it| self.parse(it, lines)));
        readings.sort_by_key(|reading| reading.doubts.sentences().len());
        let mut readings = readings.into_iter();
        let mut best = readings.next()?;
        let is_ambiguous =
            readings.any(|other| other.doubts.is_empty() && other.cases != best.cases);
        let line = best.cases[0].line;
        best.doubts
            .add_if(is_ambiguous, line, "the cases fit more than one layout");
        Some(best)
    }

    fn parse(&self, layout: &Layout, lines: &[Line]) -> Reading {
        let mut reading = Reading::new(self.input_kind(layout));
        reading.doubts = layout.doubts.clone();
        let has_bare_strings = match reading.input {
            InputKind::Json => self.parse_values(layout, &mut reading),
            _ => self.parse_text(layout, &mut reading),
        };
        let unexplained = layout
            .skipped
            .iter()
            .filter(|it| needs_explanation(it, lines, has_bare_strings));
        let last = layout.cases[layout.cases.len() - 1].line;
        let end = layout
            .skipped
            .iter()
            .filter(|it| it.number > last && opens_text(it, lines))
            .map(|it| it.number)
            .min();
        let unexplained =
            unexplained.filter(|it| end.is_none_or(|end| it.number < end) || looks_like_a_case(it));
        reading.doubts.add(
            unexplained.map(|line| line.number),
            "left out, as it does not fit the layout of the cases",
        );
        let mut by_input = HashMap::new();
        for case in &reading.cases {
            let earlier = by_input
                .entry(on_one_line(&case.input, InputKind::Json))
                .or_insert(case);
            let reason = format!(
                "line {} has the same input and another output",
                earlier.line
            );
            reading
                .doubts
                .add_if(earlier.output != case.output, case.line, &reason);
        }
        kind::apply_rules(self.question, &self.prose, &mut reading);
        match reading.input {
            InputKind::Json if reading.kind.is_none() => {
                inputless::sequence_from_cases(&self.prose, reading)
            }
            InputKind::Json => reading,
            _ => Reading {
                kind: None,
                ..reading
            },
        }
    }

    /// The cases are text if the post fixes the format of standard input, or is a bare list without literals.
    fn input_kind(&self, layout: &Layout) -> InputKind {
        let fixes_format = regex!(
            r"(?m)^\W*(?:time|memory) limit|\b(?:first|only|single|each|next \w+) (?:\w+ ){0,3}lines? (?:of (?:the )?input )?(?:has|have|contains?|consists)|(?:input|line) (?:contains|consists of) (?:only )?(?:a single|one|two) |^\W*sample input\b"
        );
        let is_golf_post = regex!(
            r"code.golf|shortest (?:code|answer|program|solution|submission)|\bfunction\b|\bbytes\b.*\bwins\b"
        );
        let is_judge_page =
            regex!(r"(?m)^\W*(?:time|memory) limit\W+[0-9]|^exec is denied|^\W*sample input:_");
        let is_strict = layout.is_labelled
            && (is_judge_page.is_match(&self.prose)
                || fixes_format.is_match(&self.prose) && !is_golf_post.is_match(&self.prose));
        let is_literal = |text: &String| {
            literal::parse_row(text).is_some()
                && regex!(r#"(?i)["'\[({]|true|false"#).is_match(text)
        };
        let has_literals = |case: &TextCase| {
            case.inputs.iter().chain([&case.output]).any(is_literal)
                || kind::mentions_decision(&case.output)
        };
        let is_bare_list = !self.question.is_post
            && layout.skipped.is_empty()
            && !layout.cases.iter().any(has_literals);
        self.request.input.unwrap_or(match self.request.kind {
            _ if self.request.unquote || is_strict => InputKind::Text,
            None | Some(SourceKind::List) if is_bare_list => InputKind::Text,
            _ => InputKind::Json,
        })
    }

    /// Parses the cases as values. Returns whether any column holds strings without quotes.
    fn parse_values(&self, layout: &Layout, reading: &mut Reading) -> bool {
        let inputs = arguments::parse(layout, &self.prose, &mut reading.doubts);
        let side = |case: &TextCase| Side {
            line: case.line,
            text: case.output.clone(),
        };
        let (kind, outputs) = kind::outputs(
            layout.cases.iter().map(side).collect(),
            &self.prose,
            &mut reading.doubts,
        );
        let case = |(at, case): (usize, &TextCase)| ListedCase {
            line: case.line,
            input: inputs.iter().map(|it| it.values[at].clone()).collect(),
            output: outputs.values[at].clone(),
        };
        (reading.kind, reading.cases) = (kind, layout.cases.iter().enumerate().map(case).collect());
        let has_bare_inputs = inputs.iter().any(|it| it.is_bare);
        let line = layout.cases[0].line;
        let takes_list =
            regex!(r"\b(?:given|takes?) an? (?:[\w-]+ )?(?:list|array)").is_match(&self.prose);
        let is_reversed = |case: &ListedCase| {
            matches!(
                (&case.input[..], &case.output),
                ([Value::Number(_)], Value::List(_))
            )
        };
        reading.doubts.add_if(
            takes_list && reading.cases.iter().all(is_reversed),
            line,
            "the output may come before the input",
        );
        let is_lone = layout.cases.len() == 1
            && self.question.is_post
            && (has_bare_inputs || !layout.is_labelled);
        reading.doubts.add_if(
            is_lone,
            line,
            "this is the only case, and it may be a description",
        );
        has_bare_inputs || outputs.is_bare
    }

    /// Takes the cases as a program's input and output.
    fn parse_text(&self, layout: &Layout, reading: &mut Reading) -> bool {
        let text = |text: &str| match literal::unquote(text).filter(|_| self.request.unquote) {
            // Anarchy Golf shows an empty input in this way.
            _ if text == "* NOTHING *" => String::new(),
            inside => inside.unwrap_or_else(|| text.to_owned()),
        };
        for case in &layout.cases {
            let mut input = text(&case.inputs.join(" "));
            if reading.input == InputKind::Arguments {
                let words = shlex::split(&input).filter(|_| input.contains(['"', '\'']));
                let words =
                    words.unwrap_or_else(|| input.split_whitespace().map(str::to_owned).collect());
                input = words.join("\n");
            }
            let has_remark = !layout.is_labelled && literal::split_remark(&case.output).is_some();
            reading
                .doubts
                .add_if(has_remark, case.line, "the output may end in a remark");
            reading
                .doubts
                .add_if(case.output.is_empty(), case.line, "the output is empty");
            reading.cases.push(ListedCase {
                line: case.line,
                input: vec![Value::Text(input)],
                output: Value::Text(text(&case.output)),
            });
        }
        !layout.is_labelled
    }
}

/// Whether a line that is in no case could be a part of one, or could change what the cases mean.
fn needs_explanation(line: &Line, lines: &[Line], has_bare_strings: bool) -> bool {
    let limits_cases = regex!(
        r"(?i)\b(?:optional|bonus|undefined|invalid|don.t (?:need|have) to|do not (?:need|have) to|not required)\b.*:\s*$"
    );
    if limits_cases.is_match(&line.text) {
        return true;
    }
    let is_caption = line.is_caption()
        || regex!(r"(?i)\p{L}{3}.*:\s*$|^\W*(?:input|in)\b.*\b(?:output|out)\W*$")
            .is_match(&line.text);
    let is_beside_data = || {
        let at = lines.partition_point(|it| it.number < line.number);
        let around = lines[at.saturating_sub(1)..lines.len().min(at + 2)].iter();
        around
            .filter(|it| it.block == line.block && it.number != line.number)
            .any(Line::is_data)
    };
    match line.is_prose || is_text(line) {
        _ if is_caption => false,
        true => {
            has_bare_strings
                && !section::is_about_post(line)
                && is_beside_data()
                && !is_closing_remark(line, lines)
        }
        false => true,
    }
}

/// Whether the line is a long sentence at the end of a paragraph. A part of an input would have its output below it.
fn is_closing_remark(line: &Line, lines: &[Line]) -> bool {
    let below = lines.get(lines.partition_point(|it| it.number <= line.number));
    line.text.split(' ').count() > 7 && below.is_none_or(|it| it.is_blank())
}

/// Whether the line has only words, or starts with a few of them.
fn is_text(line: &Line) -> bool {
    regex!(r"^[\s(]*\p{L}\p{Ll}+(?:[\p{L}\s.,()'!/-]*$| \p{L}+,? \p{Ll}{2})").is_match(&line.text)
        && !looks_like_a_case(line)
}

/// Whether the line starts a paragraph of text.
fn opens_text(line: &Line, lines: &[Line]) -> bool {
    let above = lines[..lines.partition_point(|it| it.number < line.number)].last();
    line.is_prose && is_closing_remark(line, lines)
        || (line.is_prose || is_text(line)) && above.is_none_or(Line::is_blank)
}

fn looks_like_a_case(line: &Line) -> bool {
    let has_words = regex!(r"\p{L}{2}").is_match(&line.text);
    !line.is_prose
        && (!has_words
            || regex!(r#"(?i)[-=]>|→|^\W*(?:in|out)put:|^\s*[\["]"#).is_match(&line.text))
}

/// Reads the cases of a JSON file that `--tests` also takes.
pub(crate) fn of_case_file(text: &str) -> Result<Reading> {
    let mut reading = Reading::new(InputKind::Json);
    for (line, case) in (1..).zip(golf_model::case_file::parse(text)?) {
        let (input, output) = case.read()?;
        let [input, output] = [input, output].map(|it| Value::parse(&String::from_utf8_lossy(&it)));
        let input = input?.items().unwrap_or_default().to_vec();
        reading.cases.push(ListedCase {
            line,
            input,
            output: output?,
        });
    }
    ensure!(!reading.cases.is_empty(), "it holds no cases");
    let is_decision = reading
        .cases
        .iter()
        .all(|case| matches!(case.output, Value::Bool(_)));
    reading.kind = is_decision.then_some(TaskKind::Decision);
    Ok(reading)
}
