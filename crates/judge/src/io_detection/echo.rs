//! Detects answers and conventions that only pass the input through.

use anyhow::Result;

use crate::assess::Assessor;
use crate::case::Case;
use golf_model::convention_parts::{ResultChannel, ResultFormat};
use golf_model::submission::Form;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::language::result_reader::is_same_value;

/// The texts that a submission can give without doing any work: its input, in the usual spellings.
fn echoes(assessor: &Assessor, case: &Case) -> Result<Vec<String>> {
    let convention = &assessor.convention;
    let arguments = convention.arguments(&case.input, assessor.reference.values(&case.input)?)?;
    let literal = |value: &Value| value.literal(LiteralSyntax::Json);
    let mut texts: Vec<String> = arguments.iter().map(Value::printed).collect();
    texts.extend(arguments.iter().map(literal));
    texts.push(literal(&Value::List(arguments)));
    if convention.form != Form::Function {
        let call = assessor.call(convention, case)?;
        let copied = convention.wrapper.normalize_output(call.stdin);
        texts.push(String::from_utf8_lossy(&copied).into());
        for separator in [" ", "\n"] {
            texts.push(call.args.join(separator.as_ref()).to_string_lossy().into());
        }
    }
    Ok(texts)
}

/// Whether the answer only repeats the submission's input.
pub(super) fn is_echo(assessor: &Assessor, case: &Case, answer: &str) -> Result<bool> {
    Ok(assessor.convention.channel() != ResultChannel::ExitCode
        && echoes(assessor, case)?
            .iter()
            .any(|it| is_same_value(it, answer)))
}

/// Whether the convention does the task's work, by building a list or a string that the input only spells. For
/// example, `123` read as items that are run together is already the list of its digits.
pub(crate) fn solves_task(assessor: &Assessor, cases: &[Case]) -> Result<bool> {
    use ResultFormat::{Chars, Codes, Digits, Rows};
    let convention = &assessor.convention;
    let Some(reader) = convention
        .result_reader
        .as_ref()
        .filter(|_| convention.terms.is_none())
    else {
        return Ok(false);
    };
    let is_reassembled = matches!(reader.format, Chars | Codes | Digits | Rows);
    let mut is_identity_task = true;
    for case in cases {
        let Some(expected) = case
            .result()
            .ok()
            .filter(|it| is_reassembled || it.items().is_some())
        else {
            return Ok(false);
        };
        let mut answers = echoes(assessor, case)?;
        if reader.channel != ResultChannel::Printed {
            let returned = |text: &String| Value::Text(text.clone()).literal(LiteralSyntax::Json);
            answers.extend(Vec::from_iter(answers.iter().map(returned)));
        }
        let passes =
            |answer: &String| matches!(assessor.check_answer(case, answer.as_bytes()), Ok(None));
        if !answers.iter().any(passes) {
            return Ok(false);
        }
        let values = assessor
            .reference
            .values(&case.input)?
            .into_iter()
            .map(|(_, value)| value);
        let values: Vec<Value> = values.collect();
        is_identity_task &= values.contains(&expected) || expected.items() == Some(&values);
    }
    Ok(!is_identity_task)
}
