//! Reads and writes `cases.txt`, which holds a task's cases in a form that a person can edit.
//!
//! A case is one line, `INPUT -> OUTPUT`. A side that is a string of several lines may be written below or above the
//! arrow instead, with `<` before each line of the input and `>` before each line of the output.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::cases::PublishedCase;
use super::node::{CASE_LIMIT, FileNode};
use super::task::InputKind;
use super::text;
use super::value::{LiteralSyntax, Value};

/// The name of the file in a task's folder.
pub const CASE_LIST: &str = "cases.txt";

/// Splits a line at its first arrow outside double quotes.
static ARROW: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^((?:"(?:\\.|[^"\\])*"|[^"])*?)\s*->\s*(.*)$"#).unwrap());

/// A case of the list. If the task's input is text, the input and the output are one string each.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedCase {
    /// The line on which the case starts.
    pub line: usize,
    /// The arguments.
    pub input: Vec<Value>,
    /// The expected result.
    pub output: Value,
}

/// A case as it is written, before its values are parsed.
#[derive(Default)]
struct WrittenCase<'a> {
    line: usize,
    input_lines: Vec<&'a str>,
    beside_arrow: Option<[&'a str; 2]>,
    output_lines: Vec<&'a str>,
}

pub(crate) fn read(file: &FileNode, kind: InputKind) -> Result<Vec<PublishedCase>> {
    let cases = parse(&text::read(file, CASE_LIMIT)?, kind).with_context(|| file.to_string())?;
    let contents = |value: &Value| match value {
        Value::Text(text) if kind != InputKind::Json && text.is_empty() => Vec::new(),
        Value::Text(text) if kind != InputKind::Json => format!("{text}\n").into(),
        _ => (value.literal(LiteralSyntax::Json) + "\n").into(),
    };
    let publish = |case: ListedCase| {
        let input = match kind {
            InputKind::Json => contents(&Value::List(case.input)),
            _ => contents(&case.input[0]),
        };
        let name = format!("{CASE_LIST}:{}", case.line);
        PublishedCase::in_memory(name, input, contents(&case.output))
    };
    Ok(cases.into_iter().map(publish).collect())
}

/// Parses the contents of a `cases.txt`. An error names the line.
pub fn parse(text: &str, kind: InputKind) -> Result<Vec<ListedCase>> {
    let values = |case: &WrittenCase| {
        case.values(kind)
            .with_context(|| format!("line {}", case.line))
    };
    split(text)?.iter().map(values).collect()
}

fn split(text: &str) -> Result<Vec<WrittenCase<'_>>> {
    let mut cases = Vec::<WrittenCase>::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let after_mark = || line[1..].strip_prefix(' ').unwrap_or(&line[1..]);
        let has_only_input =
            |case: &WrittenCase| case.beside_arrow.is_none() && case.output_lines.is_empty();
        if !line.starts_with('>') && !cases.last().is_some_and(has_only_input) {
            cases.push(WrittenCase {
                line: number,
                ..WrittenCase::default()
            });
        }
        match cases.last_mut() {
            None => bail!("line {number}: this output has no input above it"),
            Some(case) if line.starts_with('<') => case.input_lines.push(after_mark()),
            Some(case) if line.starts_with('>') => case.output_lines.push(after_mark()),
            Some(case) => {
                let sides = ARROW.captures(line).with_context(|| {
                    format!(
                        "line {number}: write a case as `INPUT -> OUTPUT`, and close each quote"
                    )
                })?;
                case.beside_arrow = Some(sides.extract().1);
            }
        }
    }
    Ok(cases)
}

impl WrittenCase<'_> {
    fn values(&self, kind: InputKind) -> Result<ListedCase> {
        let [input, output] = self.beside_arrow.unwrap_or_default();
        ensure!(
            !output.is_empty() || !self.output_lines.is_empty(),
            "the case has no output; write \"\" for an empty one"
        );
        let side = |beside: &str, lines: &[&str], name: &str| -> Result<Vec<Value>> {
            if !lines.is_empty() {
                ensure!(beside.is_empty(), "the case has two {name}s");
                return Ok(vec![Value::Text(lines.join("\n"))]);
            }
            if kind != InputKind::Json && !beside.starts_with('"') {
                return Ok(vec![Value::Text(beside.to_owned())]);
            }
            match Value::parse(&format!("[{beside}]")) {
                Ok(Value::List(values)) => Ok(values),
                _ => bail!("the {name} is not JSON; put each string in double quotes"),
            }
        };
        let input = side(input, &self.input_lines, "input")?;
        ensure!(
            kind == InputKind::Json || input.len() == 1,
            "the input of this task is text, so it must be one string"
        );
        let Ok([output]) = <[Value; 1]>::try_from(side(output, &self.output_lines, "output")?)
        else {
            bail!("the output must be one value; put a list in brackets");
        };
        Ok(ListedCase {
            line: self.line,
            input,
            output,
        })
    }
}

/// Writes the contents of a `cases.txt`, below a comment that explains how to edit it.
pub fn write(cases: &[ListedCase], kind: InputKind) -> String {
    let mut text = String::from(match kind {
        InputKind::Json => "# Each case is ARGUMENTS -> RESULT, in JSON.\n",
        _ => "# Each case is INPUT -> OUTPUT. A side in double quotes is a JSON string.\n",
    });
    text += "# For a string of several lines, start each line with < in the input and > in the output.\n\n";
    for case in cases {
        let [input, output] = [&case.input[..], std::slice::from_ref(&case.output)];
        let (above, below) = (marked_lines(input, '<'), marked_lines(output, '>'));
        let beside = |values, marked: &Option<String>| match marked {
            Some(_) => String::new(),
            None => on_one_line(values, kind),
        };
        let arrow = format!("{} -> {}", beside(input, &above), beside(output, &below));
        let arrow =
            Some(arrow.trim().to_owned() + "\n").filter(|it| it != "->\n" || above.is_none());
        let gap = (above.is_some() || below.is_some()).then(|| "\n".to_owned());
        text.extend([above, arrow, below, gap].into_iter().flatten());
    }
    text.trim_end().to_owned() + "\n"
}

/// Writes a string of several lines with `mark` before each, unless that would lose white space.
fn marked_lines(values: &[Value], mark: char) -> Option<String> {
    let [Value::Text(text)] = values else {
        return None;
    };
    let is_kept = |line: &str| line == line.trim_end() && !line.contains(char::is_control);
    let marked = |line| format!("{mark} {line}").trim_end().to_owned() + "\n";
    (text.contains('\n') && text.split('\n').all(is_kept))
        .then(|| text.split('\n').map(marked).collect())
}

/// Writes one side of a case as it stands beside the arrow.
pub fn on_one_line(values: &[Value], kind: InputKind) -> String {
    let needs_quotes = |text: &str| {
        text.is_empty()
            || text != text.trim()
            || text.starts_with(['#', '<', '>'])
            || text.contains("->")
            || text.contains(|c: char| c == '"' || c.is_control())
    };
    let write = |value: &Value| match value {
        Value::Text(text) if kind != InputKind::Json && !needs_quotes(text) => text.clone(),
        _ => value.literal(LiteralSyntax::Json),
    };
    Vec::from_iter(values.iter().map(write)).join(", ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_error_names_its_line_and_cause() {
        for (text, cause) in [
            ("1 -> 2\n\n3", "line 3: write a case as"),
            ("> 2", "line 1: this output has no input"),
            ("# a\n1 ->", "line 2: the case has no output"),
            ("ab -> 1", "line 1: the input is not JSON"),
            ("1 -> 2, 3", "line 1: the output must be one value"),
            ("1 -> 2\n> 3", "line 1: the case has two outputs"),
            ("< a\n1 -> 2", "line 1: the case has two inputs"),
        ] {
            let error = format!("{:#}", parse(text, InputKind::Json).unwrap_err());
            assert!(error.starts_with(cause), "{text}: {error}");
        }
    }

    proptest! {
        #[test]
        fn written_cases_read_back(sides in prop::collection::vec(["[-<>#\"\\\\a, \n]{0,5}"; 2], 1..4), is_json: bool) {
            let kind = if is_json { InputKind::Json } else { InputKind::Text };
            let case = |[input, output]: [String; 2]| ListedCase { line: 0, input: vec![Value::Text(input)], output: Value::Text(output) };
            let cases = Vec::from_iter(sides.into_iter().map(case));
            let read = parse(&write(&cases, kind), kind).unwrap();
            prop_assert_eq!(Vec::from_iter(read.into_iter().map(|it| ListedCase { line: 0, ..it })), cases);
        }
    }
}
