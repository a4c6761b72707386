//! A new task from a challenge, or from a bare list of cases.

use anyhow::{Context, Result, ensure};

use super::answer::Format;
use super::challenge::line::{Case, numbered};
use super::challenge::listing::{self, Listing};
use super::challenge::literal;
use super::challenge::meaning::{self, Challenge};
use super::challenge::question::Question;
use super::plan::{Plan, counted, task_file};
use golf_model::task::InputKind;
use golf_model::value::{Dialect, Value};

/// What the flags say of how to read it.
#[derive(Clone, Copy)]
pub(crate) struct Wishes {
    pub input: Option<InputKind>,
    pub unquote: bool,
    /// The code block that is a fixed output.
    pub block: Option<usize>,
    /// Whether even a bare list of numbers and words holds values.
    pub is_challenge: bool,
}

pub(crate) fn plan(
    text: &str,
    format: Option<Format>,
    wishes: Wishes,
    mut plan: Plan,
) -> Result<Plan> {
    let question = Question::read(text, format)?;
    let listing = match wishes.block {
        Some(_) => Listing::default(),
        None => listing::read(&question.lines)?,
    };
    let is_post = format.is_some() || !listing.is_bare || wishes.is_challenge;
    let is_text = match wishes.input {
        Some(kind) => kind != InputKind::Json,
        None => wishes.unquote || !(is_post || listing.cases.iter().any(has_literals)),
    };
    let mut keys = toml::Table::new();
    keys.extend(
        question
            .title
            .clone()
            .map(|title| ("title".into(), title.into())),
    );
    keys.extend(
        question
            .id
            .and_then(|id| Some(("question".into(), i64::try_from(id).ok()?.into()))),
    );
    if is_text {
        ensure!(!listing.cases.is_empty(), meaning::NO_CASES);
        keys.extend(
            wishes
                .input
                .map(|kind| ("input".into(), kind.name().into())),
        );
        add_text(listing.cases, wishes, &mut plan)?;
    } else {
        if wishes.input.is_some() {
            listing.cases.iter().try_for_each(check_literals)?;
        }
        let challenge = match listing.cases.is_empty() {
            true => meaning::without_cases(&question, wishes.block)?,
            false => meaning::of(&question, listing.cases, wishes.input.is_some())?,
        };
        add_values(challenge, &mut keys, &mut plan)?;
    }
    plan.notes.extend(listing.notes);
    if question.prose().contains("restricted-source") {
        plan.note("the rules on the source are not read; put them under [source] in task.toml");
    }
    if is_post {
        plan.add_bytes(
            plan.folder("tasks").join("statement.md"),
            question.statement,
        )?;
    }
    plan.add_bytes(plan.folder("tasks").join("task.toml"), task_file(keys))?;
    Ok(plan)
}

/// Whether it is written for a function, and not as a program would read and print it.
fn has_literals(case: &Case) -> bool {
    let is_literal =
        |side: &String| literal::one(side).is_some_and(|value| !matches!(value, Value::Number(_)));
    let output = literal::without_comment(&case.output);
    let are_values = case
        .inputs
        .iter()
        .chain([&output])
        .all(|side| literal::several(side).is_some());
    let parts = case
        .inputs
        .iter()
        .flat_map(|input| literal::split(input))
        .map(str::to_owned);
    (are_values
        && (output != case.output || parts.chain([output.clone()]).any(|part| is_literal(&part))))
        || ["truthy", "falsy", "falsey"].contains(&output.to_lowercase().as_str())
}

fn check_literals(case: &Case) -> Result<()> {
    let (input, output) = (
        case.inputs.join(", "),
        literal::without_comment(&case.output),
    );
    ensure!(
        literal::several(&input).is_some(),
        "line {}: the input is not JSON, nor Python's literals",
        case.line
    );
    ensure!(
        literal::one(&output).is_some()
            || output.contains('\n')
            || output.to_lowercase().ends_with('y'),
        "line {}: the output is not JSON, nor a Python literal",
        case.line
    );
    Ok(())
}

fn add_cases(cases: Vec<(String, String)>, understood: &str, plan: &mut Plan) -> Result<()> {
    let folder = plan.folder("tasks");
    plan.summary.push(format!(
        "{}: {}",
        folder.display(),
        counted(cases.len(), "case")
    ));
    plan.note(understood);
    for (number, (given, expected)) in (1..).zip(cases) {
        plan.add_bytes(folder.join(format!("cases/{number}.in")), given + "\n")?;
        plan.add_bytes(folder.join(format!("cases/{number}.out")), expected + "\n")?;
    }
    Ok(())
}

fn add_values(challenge: Challenge, keys: &mut toml::Table, plan: &mut Plan) -> Result<()> {
    keys.insert("input".into(), "json".into());
    keys.insert("free".into(), true.into());
    keys.extend(challenge.kind.map(|kind| ("kind".into(), kind.into())));
    keys.extend(
        challenge
            .tolerance
            .map(|tolerance| ("absolute_tolerance".into(), tolerance.into())),
    );
    let json = |(input, output): (_, Value)| {
        (
            Value::List(input).literal(Dialect::Json),
            output.literal(Dialect::Json),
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

fn add_text(cases: Vec<Case>, wishes: Wishes, plan: &mut Plan) -> Result<()> {
    let side = |text: &String| {
        literal::unquote(text)
            .filter(|_| wishes.unquote)
            .unwrap_or_else(|| text.clone())
    };
    let mut texts = Vec::new();
    for case in &cases {
        let case = Case {
            inputs: case.inputs.iter().map(side).collect(),
            output: side(&case.output),
            ..*case
        };
        let given = match wishes.input {
            Some(InputKind::Arguments) => as_arguments(&case)?,
            _ => case.inputs.join(" "),
        };
        texts.push((given, case.output));
    }
    let understood = "understood as text, to be read and printed as it stands; --kind challenge makes values of it, for functions too";
    add_cases(texts, understood, plan)?;
    let mut mention = |what: &str, test: &dyn Fn(&Case) -> bool| {
        let lines: Vec<usize> = cases
            .iter()
            .filter(|case| test(case))
            .map(|case| case.line)
            .collect();
        if !lines.is_empty() {
            plan.note(format!("{what}: {}", numbered(&lines)));
        }
    };
    mention(
        "quotes are kept as a part of the case (--unquote drops them)",
        &|case| {
            !wishes.unquote
                && case
                    .inputs
                    .iter()
                    .chain([&case.output])
                    .any(|side| literal::unquote(side).is_some())
        },
    );
    mention(
        "what may be a comment is kept as a part of the output",
        &|case| literal::without_comment(&case.output) != case.output,
    );
    Ok(())
}

/// Words, with a shell's quoting if any quote is used.
fn as_arguments(case: &Case) -> Result<String> {
    let input = case.inputs.join(" ");
    if !input.contains(['"', '\'']) {
        return Ok(input.split_whitespace().collect::<Vec<_>>().join("\n"));
    }
    let words = shlex::split(&input)
        .with_context(|| format!("line {}: a quote is not closed", case.line))?;
    Ok(words.join("\n"))
}
