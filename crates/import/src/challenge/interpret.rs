//! Turns the text of the cases into values, and chooses the kind of task from them and from the prose.

use anyhow::{Result, bail, ensure};

use super::line::{TextCase, format_line_numbers};
use super::question::Question;
use super::{cleanup, decisions, infer_types, inputless, literal, validate};
use golf_model::value::{LiteralSyntax, Value};

#[derive(Default)]
pub(crate) struct Challenge {
    /// The value of `kind` in `task.toml`.
    pub kind: Option<&'static str>,
    /// The arguments and the result of each case.
    pub cases: Vec<(Vec<Value>, Value)>,
    pub tolerance: Option<f64>,
    /// A description of the interpretation, for the user to check.
    pub summary: String,
    pub notes: Vec<String>,
}

/// The most terms that a sequence task may have.
const MAX_TERMS: usize = 1000;

pub(crate) const NO_CASES: &str = "found no cases: write each on a line as `input -> output`, under a heading `Test cases`; for a fixed output, put it in a code block and give --block N";

/// Interprets a post that lists no cases as a sequence or a fixed output.
pub(crate) fn without_cases(question: &Question, block: Option<usize>) -> Result<Challenge> {
    let prose = question.prose();
    let asks_for_terms = regex!(r"\bn\W{0,6}th\b|first n\b|tag:sequence|sequence (?:rules|i/o|challenge)|(?:output|print|generate)\w* th\w+ (?:\w+ )?sequence").is_match(&prose);
    if block.is_none()
        && asks_for_terms
        && !mentions_decision(&prose)
        && let Some((line, terms)) = inputless::terms(question)?
    {
        return Ok(sequence(
            line,
            terms.into_iter().map(Value::Number).collect(),
        ));
    }
    let Some((line, text)) = inputless::fixed_output(question, block)? else {
        bail!(NO_CASES);
    };
    Ok(Challenge {
        kind: Some("picture"),
        summary: format!(
            "no input, and as output the {} line(s) from line {line}",
            text.lines().count()
        ),
        cases: vec![(Vec::new(), Value::Text(text))],
        ..Challenge::default()
    })
}

fn mentions_decision(prose: &str) -> bool {
    regex!(r"truthy|false?y|decision.problem|two (?:\w+,? ){0,2}(?:distinct|consistent|different) (?:\w+ )?(?:values|outputs)").is_match(prose)
}

fn sequence(line: usize, mut terms: Vec<Value>) -> Challenge {
    terms.truncate(MAX_TERMS);
    let first: Vec<String> = terms.iter().take(5).map(Value::printed).collect();
    Challenge {
        kind: Some("sequence"),
        summary: format!(
            "a sequence, by its {} terms from line {line}: {}, ...",
            terms.len(),
            first.join(", ")
        ),
        cases: vec![(Vec::new(), Value::List(terms))],
        ..Challenge::default()
    }
}

/// Interprets a post that has cases. If `are_calls` is set, each input is the argument list of a call.
pub(crate) fn with_cases(
    question: &Question,
    mut cases: Vec<TextCase>,
    are_calls: bool,
) -> Result<Challenge> {
    let prose = question.prose();
    let mut notes = cleanup::clean_up(&mut cases)?;
    ensure!(!cases.is_empty(), NO_CASES);
    validate::check_text(&cases, &prose)?;
    let as_written =
        |case: &TextCase| literal::parse_row(&case.inputs.join(", ")).filter(|_| are_calls);
    let written = cases.iter().map(as_written).collect::<Option<Vec<_>>>();
    let mut inputs = written.map_or_else(
        || infer_types::inputs(&cases, regex!(r"\b(?:list|array)\b").is_match(&prose)),
        Ok,
    )?;
    let (mut kind, mut outputs) = outputs(&cases, &prose)?;
    infer_types::fix_empty_maps(outputs.iter_mut());
    for at in 0..inputs[0].len() {
        infer_types::fix_empty_maps(inputs.iter_mut().filter_map(|input| input.get_mut(at)));
    }
    let lines: Vec<usize> = cases.iter().map(|case| case.line).collect();
    notes.extend(infer_types::why_strings(&cases, &inputs));
    let cases: Vec<_> = inputs.into_iter().zip(outputs).collect();
    validate::check_values(&cases, &lines, &prose)?;
    // If each output is a permutation of an input, the order is the whole task and must be checked.
    kind.take_if(|kind| *kind == "any-order" && cases.iter().all(is_permutation));
    if kind.is_none()
        && let Some(mut sequence) = as_sequence(question, &prose, &cases, &lines)
    {
        sequence.notes.extend(notes);
        return Ok(sequence);
    }
    let allows_others = regex!(
        r"\b(?:possible|valid) outputs?\b.{0,9}(?:$|:|\n)|\b(?:output|return|print)\w* (?:any|either) (?:one|of|valid|such)\b|\b(?:uniformly|at) random\b|\brandomly\b"
    );
    notes.extend((kind != Some("decision") && allows_others.is_match(&prose)).then(|| {
        "the post may allow other outputs than those that it shows; such answers fail until the task has a checker".into()
    }));
    let tolerance = tolerance(cases.iter().map(|(_, output)| output), &prose);
    notes.extend(tolerance.map(|tolerance| {
        format!("the outputs look rounded, so numbers may be off by {tolerance:e}")
    }));
    Ok(Challenge {
        summary: summary(kind, &cases, lines[0]),
        kind,
        cases,
        tolerance,
        notes,
    })
}

fn outputs(cases: &[TextCase], prose: &str) -> Result<(Option<&'static str>, Vec<Value>)> {
    let is_decision = mentions_decision(prose);
    let truth = |case: &TextCase| match case.output.to_lowercase().as_str() {
        "1" | "yes" | "y" | "t" | "valid" if is_decision => Some(true),
        "0" | "no" | "n" | "f" | "invalid" if is_decision => Some(false),
        word => decisions::parse_bool(word),
    };
    if let Some(answers) = cases.iter().map(truth).collect::<Option<Vec<bool>>>() {
        ensure!(
            cases.len() == 1 || answers.contains(&!answers[0]),
            "line {}: every case is {}, so a constant would pass; add a case of the other kind",
            cases[0].line,
            answers[0]
        );
        return Ok((
            Some("decision"),
            answers.into_iter().map(Value::Bool).collect(),
        ));
    }
    let is_table = |case: &TextCase| {
        let width = |row: &str| {
            literal::parse_row(row)
                .filter(|_| !row.contains(['"', '\'']))
                .map(|row| row.len())
        };
        let mut widths = case.output.lines().map(width);
        widths
            .next()
            .is_some_and(|first| first.is_some() && widths.all(|width| width == first))
    };
    let are_matrices = regex!(r"\bmatri[xc]").is_match(prose)
        && !prose.contains("ascii")
        && cases.iter().all(is_table);
    let is_multiline =
        |case: &TextCase| case.output.contains('\n') && literal::parse_one(&case.output).is_none();
    if cases.iter().any(is_multiline) && !are_matrices {
        let picture = |case: &TextCase| match literal::means_empty(&case.output) {
            true => Value::Text(String::new()),
            false => Value::Text(case.output.clone()),
        };
        return Ok((Some("picture"), cases.iter().map(picture).collect()));
    }
    let column: Vec<_> = cases
        .iter()
        .map(|case| (case.line, case.output.as_str()))
        .collect();
    let mentions_lists = regex!(r"\b(?:list|array|all)\b").is_match(prose);
    let values = match infer_types::word_lists(&column).filter(|_| mentions_lists) {
        Some(lists) => lists,
        None => infer_types::single(&column, "output")?,
    };
    let allows_trailing_space = |sentence: &str| {
        regex!(r"trailing (?:\w+ (?:and|or) )?(?:white ?)?space").is_match(sentence)
            && regex!(r"\b(?:may|allowed|fine|ok|okay|acceptable|permitted)\b").is_match(sentence)
            && !regex!(r"\b(?:not?|input)\b|n.t\b").is_match(sentence)
    };
    let is_trimmed = |value: &Value| matches!(value, Value::Text(text) if text.trim_end() == text);
    if values.iter().all(is_trimmed) && prose.split(['.', '\n']).any(allows_trailing_space) {
        return Ok((Some("picture"), values));
    }
    let allows_any_order = |sentence: &str| {
        regex!(r"\b(?:any|arbitrary) order|\border (?:of (?:the )?(?:output|result|element|item)\w* )?(?:is|does)\W*(?:n.?t matter|not (?:matter|important)|irrelevant|unimportant)").is_match(sentence)
            && !regex!(r"\b(?:take|taken|arguments?|inputs? (?:\w+ ){0,4}in any)\b|order of (?:the )?input").is_match(sentence)
    };
    let is_unordered = values.iter().all(|value| value.items().is_some())
        && prose.split(['.', '\n']).any(allows_any_order);
    Ok((is_unordered.then_some("any-order"), values))
}

fn is_permutation((input, output): &(Vec<Value>, Value)) -> bool {
    let items = |value: &Value| {
        let mut items: Vec<String> = value.items()?.iter().map(Value::printed).collect();
        items.sort();
        Some(items)
    };
    input.iter().any(|value| items(value) == items(output))
}

/// Turns cases of the form `n -> term` into a sequence task, if the post leaves the indexing or the output form free.
fn as_sequence(
    question: &Question,
    prose: &str,
    cases: &[(Vec<Value>, Value)],
    lines: &[usize],
) -> Option<Challenge> {
    let is_free = regex!(
        r"tag:sequence\]\W+(?:\w+ )?(?:rules|i/o|challenge)|sequence\W+(?:rules|i/o)|\b(?:0|1|zero|one)\W*(?:indexed |based )?or\W+(?:0|1|zero|one)\W*(?:index|based)|\bindefinitely|\binfinite(?:ly| (?:list|sequence))"
    );
    is_free.is_match(prose).then_some(())?;
    let index = |(input, output): &(Vec<Value>, Value)| match (&input[..], output) {
        ([Value::Number(index)], Value::Number(_)) => index.parse::<usize>().ok(),
        _ => None,
    };
    let indexes: Vec<usize> = cases.iter().map(index).collect::<Option<_>>()?;
    let run = (indexes[0]..=usize::MAX)
        .zip(&indexes)
        .take_while(|(expected, index)| expected == *index && indexes[0] <= 1)
        .count();
    let mut found = (
        lines[0],
        cases[..run]
            .iter()
            .map(|(_, term)| term.clone())
            .collect::<Vec<_>>(),
    );
    let mut base = indexes[0];
    if let Ok(Some((line, terms))) = inputless::terms(question)
        && terms.len() > run
    {
        let terms: Vec<Value> = terms.into_iter().map(Value::Number).collect();
        let agrees = |base: &usize| {
            indexes.iter().zip(cases).all(|(index, (_, term))| {
                index
                    .checked_sub(*base)
                    .is_some_and(|at| terms.get(at).is_none_or(|listed| listed == term))
            })
        };
        if let Some(fitting) = [0, 1]
            .into_iter()
            .find(agrees)
            .filter(|_| indexes.iter().any(|&index| index < terms.len()))
        {
            (found, base) = ((line, terms), fitting);
        }
    }
    (found.1.len() >= 5).then_some(())?;
    let beyond: Vec<usize> = indexes
        .iter()
        .zip(lines)
        .filter(|(index, _)| **index >= base + found.1.len())
        .map(|(_, line)| *line)
        .collect();
    let notes = (!beyond.is_empty()).then(|| {
        format!(
            "left out, being past a gap in the terms: {}",
            format_line_numbers(&beyond)
        )
    });
    Some(Challenge {
        notes: notes.into_iter().collect(),
        ..sequence(found.0, found.1)
    })
}

/// Returns one unit in the last decimal place of the most coarsely rounded output, or in the place that the post asks
/// for.
fn tolerance<'a>(outputs: impl Iterator<Item = &'a Value>, prose: &str) -> Option<f64> {
    let asked = regex!(
        r"(?:at least|(?:accura|correct|precis)\w* (?:up )?(?:to|of)(?: within)?) (\w+) (?:decimal|digits after)"
    );
    let words = ["one", "two", "three", "four", "five", "six"];
    let asked = asked.captures(prose).and_then(|found| {
        let spelled = words.iter().position(|word| *word == &found[1]);
        found[1].parse().ok().or(spelled.map(|at| at + 1))
    });
    let (mut pending, mut fewest): (Vec<_>, Option<usize>) = (outputs.collect(), None);
    while let Some(value) = pending.pop() {
        pending.extend(value.items().unwrap_or_default());
        if let Value::Number(digits) = value
            && let Some((_, decimals)) = digits.split_once('.')
            && let Some(unquoted_offsets) = (decimals.len() > 3).then_some(decimals.len()).or(asked)
        {
            fewest = Some(fewest.or(asked).unwrap_or(9).min(unquoted_offsets));
        }
    }
    format!("1e-{}", fewest?).parse().ok()
}

fn summary(kind: Option<&str>, cases: &[(Vec<Value>, Value)], line: usize) -> String {
    let argument = |at: usize| {
        infer_types::describe(
            &cases
                .iter()
                .filter_map(|(input, _)| input.get(at))
                .collect::<Vec<_>>(),
            false,
        )
    };
    let arguments: Vec<String> = (0..cases[0].0.len()).map(argument).collect();
    let result = infer_types::describe(
        &cases.iter().map(|(_, output)| output).collect::<Vec<_>>(),
        false,
    );
    let truthy = cases
        .iter()
        .filter(|(_, output)| *output == Value::Bool(true))
        .count();
    let result = match kind {
        Some("decision") => format!(
            "a decision ({truthy} truthy, {} falsy)",
            cases.len() - truthy
        ),
        Some("picture") => "a picture".to_owned(),
        Some(_) => format!("{result} in any order"),
        None => result,
    };
    let shown = |value: &Value| match value.literal(LiteralSyntax::Json) {
        text if text.chars().count() > 40 => text.chars().take(37).chain("...".chars()).collect(),
        text => text,
    };
    let (input, output) = &cases[0];
    let input: Vec<String> = input.iter().map(shown).collect();
    let arguments = match arguments.len() {
        0 => "no input".to_owned(),
        1 | 2 => arguments.join(" and "),
        count => format!("{count} arguments ({})", arguments.join(", ")),
    };
    format!(
        "from {arguments} to {result}; line {line} is f({}) = {}",
        input.join(", "),
        shown(output)
    )
}
