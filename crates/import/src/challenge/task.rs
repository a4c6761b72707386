//! Creates the files of a task from a challenge, or from a bare list of cases.

use anyhow::{Context, Result, ensure};

use super::extract::{self, ExtractedCases};
use super::interpret::{self, Challenge};
use super::line::{TextCase, notes_on};
use super::literal;
use super::question::Question;
use crate::markup::PostFormat;
use crate::plan::{ImportPlan, pluralize, set_optional};
use crate::request::{ImportArgs, SourceKind};
use golf_model::task::InputKind;
use golf_model::value::{LiteralSyntax, Value};

pub(crate) fn plan(
    text: &str,
    format: Option<PostFormat>,
    request: &ImportArgs,
    mut plan: ImportPlan,
) -> Result<ImportPlan> {
    let question = Question::read(text, format)?;
    let listing = match request.block {
        Some(_) => ExtractedCases::default(),
        None => extract::read(&question.lines)?,
    };
    let is_post =
        format.is_some() || !listing.is_bare || request.kind == Some(SourceKind::Challenge);
    let is_text = match request.input {
        Some(kind) => kind != InputKind::Json,
        None => request.unquote || !(is_post || listing.cases.iter().any(has_literals)),
    };
    let mut keys = toml::Table::new();
    set_optional(&mut keys, "title", question.title.clone());
    set_optional(
        &mut keys,
        "question",
        question.id.and_then(|id| i64::try_from(id).ok()),
    );
    if is_text {
        ensure!(!listing.cases.is_empty(), interpret::NO_CASES);
        set_optional(&mut keys, "input", request.input.map(|kind| kind.name()));
        add_text(listing.cases, request, &mut plan)?;
    } else {
        if request.input.is_some() {
            listing.cases.iter().try_for_each(check_literals)?;
        }
        let challenge = match listing.cases.is_empty() {
            true => interpret::without_cases(&question, request.block)?,
            false => interpret::with_cases(&question, listing.cases, request.input.is_some())?,
        };
        add_values(challenge, &mut keys, &mut plan)?;
    }
    plan.notes.extend(listing.notes);
    if question.prose().contains("restricted-source") {
        plan.note("the rules on the source are not read; put them under [source] in task.toml");
    }
    if is_post {
        plan.add_to_task("statement.md", question.statement)?;
    }
    plan.add_task_settings(keys)?;
    Ok(plan)
}

/// Whether the case is written as a function's arguments and result, and not as a program's input and output.
fn has_literals(case: &TextCase) -> bool {
    let is_literal = |side: &String| {
        literal::parse_one(side).is_some_and(|value| !matches!(value, Value::Number(_)))
    };
    let output = literal::strip_comment(&case.output);
    let are_values = case
        .inputs
        .iter()
        .chain([&output])
        .all(|side| literal::parse_row(side).is_some());
    let parts = case
        .inputs
        .iter()
        .flat_map(|input| literal::split(input))
        .map(str::to_owned);
    (are_values
        && (output != case.output || parts.chain([output.clone()]).any(|part| is_literal(&part))))
        || ["truthy", "falsy", "falsey"].contains(&output.to_lowercase().as_str())
}

fn check_literals(case: &TextCase) -> Result<()> {
    let input = case.inputs.join(", ");
    let output = literal::strip_comment(&case.output);
    ensure!(
        literal::parse_row(&input).is_some(),
        "line {}: the input is not JSON, nor Python's literals",
        case.line
    );
    ensure!(
        literal::parse_one(&output).is_some()
            || output.contains('\n')
            || output.to_lowercase().ends_with('y'),
        "line {}: the output is not JSON, nor a Python literal",
        case.line
    );
    Ok(())
}

fn add_cases(cases: Vec<(String, String)>, understood: &str, plan: &mut ImportPlan) -> Result<()> {
    plan.summarize(&plan.folder("tasks"), pluralize(cases.len(), "case"));
    plan.note(understood);
    for (number, (given, expected)) in (1..).zip(cases) {
        plan.add_to_task(&format!("cases/{number}.in"), given + "\n")?;
        plan.add_to_task(&format!("cases/{number}.out"), expected + "\n")?;
    }
    Ok(())
}

fn add_values(challenge: Challenge, keys: &mut toml::Table, plan: &mut ImportPlan) -> Result<()> {
    keys.insert("input".into(), "json".into());
    keys.insert("free".into(), true.into());
    set_optional(keys, "kind", challenge.kind);
    set_optional(keys, "absolute_tolerance", challenge.tolerance);
    let json = |(input, output): (_, Value)| {
        (
            Value::List(input).literal(LiteralSyntax::Json),
            output.literal(LiteralSyntax::Json),
        )
    };
    let cases = challenge.cases.into_iter().map(json).collect();
    add_cases(
        cases,
        &format!("understood as: {}", challenge.summary),
        plan,
    )?;
    plan.notes.extend(challenge.notes);
    Ok(())
}

fn add_text(cases: Vec<TextCase>, request: &ImportArgs, plan: &mut ImportPlan) -> Result<()> {
    let side = |text: &String| {
        literal::unquote(text)
            .filter(|_| request.unquote)
            .unwrap_or_else(|| text.clone())
    };
    let mut texts = Vec::new();
    for case in &cases {
        let case = TextCase {
            inputs: case.inputs.iter().map(side).collect(),
            output: side(&case.output),
            ..*case
        };
        let given = match request.input {
            Some(InputKind::Arguments) => as_arguments(&case)?,
            _ => case.inputs.join(" "),
        };
        texts.push((given, case.output));
    }
    let understood = "understood as text, to be read and printed as it stands; --kind challenge makes values of it, for functions too";
    add_cases(texts, understood, plan)?;
    let lines_where = |test: &dyn Fn(&TextCase) -> bool| {
        let matching = cases.iter().filter(|case| test(case));
        matching.map(|case| case.line).collect()
    };
    let quoted = lines_where(&|case| {
        !request.unquote && case.sides().any(|side| literal::unquote(side).is_some())
    });
    let commented = lines_where(&|case| literal::strip_comment(&case.output) != case.output);
    plan.notes.extend(notes_on(&[
        (
            "quotes are kept as a part of the case (--unquote drops them)",
            quoted,
        ),
        (
            "what may be a comment is kept as a part of the output",
            commented,
        ),
    ]));
    Ok(())
}

/// Splits the input into arguments, one on each line. Shell quoting applies if the input has any quote.
fn as_arguments(case: &TextCase) -> Result<String> {
    let input = case.inputs.join(" ");
    if !input.contains(['"', '\'']) {
        return Ok(input.split_whitespace().collect::<Vec<_>>().join("\n"));
    }
    let words = shlex::split(&input)
        .with_context(|| format!("line {}: a quote is not closed", case.line))?;
    Ok(words.join("\n"))
}
