//! Reads challenges whose answer takes no input of the post's choosing: a sequence, or one fixed output.

use super::kind::mentions_decision;
use super::line::{Line, format_line_numbers, join};
use super::question::Question;
use super::reading::Reading;
use golf_model::case_list::ListedCase;
use golf_model::task::{InputKind, TaskKind};
use golf_model::value::Value;

/// The fewest terms that make a sequence task, and the most that it may have.
const TERMS: std::ops::RangeInclusive<usize> = 5..=1000;

fn without_input(kind: TaskKind, line: usize, output: Value) -> Reading {
    let input = Vec::new();
    Reading {
        kind: Some(kind),
        cases: vec![ListedCase {
            line,
            input,
            output,
        }],
        ..Reading::new(InputKind::Json)
    }
}

fn sequence_of(line: usize, mut terms: Vec<Value>) -> Reading {
    terms.truncate(*TERMS.end());
    without_input(TaskKind::Sequence, line, Value::List(terms))
}

/// Whether the post lets an answer choose how it gives the terms, or where their numbering starts.
fn has_sequence_rules(prose: &str) -> bool {
    regex!(
        r"tag:sequence\]\W+(?:\w+ )?(?:rules|i/o|challenge)|sequence\W+(?:rules|i/o)|\b(?:0|1|zero|one)\W*(?:indexed |based )?or\W+(?:0|1|zero|one)\W*(?:index|based)|\bindefinitely|\binfinite(?:ly| (?:list|sequence))"
    )
    .is_match(prose)
}

/// Reads a post that asks for the terms of a sequence, and lists the first of them.
pub(crate) fn sequence(question: &Question, prose: &str) -> Option<Reading> {
    let asks_for_terms = regex!(
        r"\bn\W{0,6}th\b|first n\b|tag:sequence|sequence (?:rules|i/o|challenge)|(?:output|print|generate)\w* th\w+ (?:\w+ )?sequence"
    );
    (asks_for_terms.is_match(prose) && !mentions_decision(prose)).then_some(())?;
    let is_terms = |line: &Line| {
        regex!(r"^\s*\[?(?:-?[0-9]+(?:, *| +)){2,}[-0-9,.…\] ]*$").is_match(&line.text)
    };
    let terms = |lines: &[Line]| {
        let text = join(lines);
        let numbers = regex!(r"-?[0-9]+").find_iter(&text);
        Vec::from_iter(numbers.map(|term| Value::Number(term.as_str().to_owned())))
    };
    let runs = (question.lines)
        .chunk_by(|a, b| is_terms(a) && a.text.trim_end().ends_with(',') && is_terms(b));
    let lists = runs
        .filter(|run| is_terms(&run[0]))
        .map(|run| (run[0].number, terms(run)));
    let lists = Vec::from_iter(lists.filter(|(_, terms)| terms.len() >= *TERMS.start()));
    let (line, longest) = lists.iter().max_by_key(|(_, terms)| terms.len())?;
    let mut reading = sequence_of(*line, longest.clone());
    let others = lists
        .iter()
        .filter(|(_, terms)| !longest.starts_with(terms));
    let reason = "this may be the sequence that is asked for";
    reading.doubts.add(others.map(|(line, _)| *line), reason);
    let asks_for_one_term = regex!(r"(?:output|print|return)\w* the n\W{0,6}th ").is_match(prose);
    let reason = "these are taken as the first terms of a sequence, which an answer may give in any usual way";
    reading.doubts.add_if(
        !has_sequence_rules(prose) && !asks_for_one_term,
        *line,
        reason,
    );
    Some(reading)
}

/// Turns cases of the form `n -> term` into a sequence, if the post leaves the numbering or the form of output free.
pub(crate) fn sequence_from_cases(prose: &str, reading: Reading) -> Reading {
    let index = |case: &ListedCase| match (&case.input[..], &case.output) {
        ([Value::Number(index)], Value::Number(_)) => index.parse::<usize>().ok(),
        _ => None,
    };
    let indexes = reading.cases.iter().map(index).collect::<Option<Vec<_>>>();
    let Some(indexes) = indexes.filter(|_| has_sequence_rules(prose)) else {
        return reading;
    };
    let run = (indexes[0].min(1)..)
        .zip(&indexes)
        .take_while(|(expected, index)| expected == *index)
        .count();
    let (first, rest) = reading.cases.split_at(run);
    if run < *TERMS.start() {
        return reading;
    }
    let mut sequence = sequence_of(
        first[0].line,
        first.iter().map(|case| case.output.clone()).collect(),
    );
    if !rest.is_empty() {
        let lines = format_line_numbers(&Vec::from_iter(rest.iter().map(|case| case.line)));
        sequence.notes.push(format!(
            "{lines}: left out, because the terms before are not listed"
        ));
    }
    sequence.doubts = reading.doubts;
    sequence
}

/// Takes a block as the one output of a task without input.
pub(crate) fn fixed_output(block: &[Line]) -> Reading {
    let line = block.first().map_or(1, |line| line.number);
    without_input(TaskKind::Picture, line, Value::Text(join(block)))
}

/// Reads a post that has no cases, and seems to take no input, as asking for its largest block.
pub(crate) fn likely_fixed_output(question: &Question, prose: &str) -> Option<Reading> {
    let has_no_input =
        regex!(r"\bno input|without (?:\w+ )?input|not take (?:any )?input|kolmogorov")
            .is_match(prose);
    let asks =
        regex!(r"\b(?:output|print|draw|display|produce|reproduce|recreate)\b").is_match(prose);
    (has_no_input
        || asks && !regex!(r"\bgiven\b|\binputs?\b|\btakes? an?\b|\brandom").is_match(prose))
    .then_some(())?;
    let blocks = question.blocks();
    let largest = blocks.iter().max_by_key(|block| join(block).len())?;
    let mut reading = fixed_output(largest);
    let is_clear = blocks.len() == 1
        && largest.first()?.block.is_some()
        && !regex!(r"\.\.\.|…").is_match(&join(largest));
    let reason = "this block is taken as the only output; --block N chooses another";
    reading
        .doubts
        .add_if(!is_clear, reading.cases[0].line, reason);
    Some(reading)
}
