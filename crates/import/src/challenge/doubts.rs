//! Signs that cases were misread. Any text can pass for a string, so this is where a wrong reading would go unseen.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::line::{Case, is_sentence, pattern};
use super::literal;
use golf_model::value::{Dialect, Value};

/// For the cases as they are written.
pub(crate) fn check_text(cases: &[Case], prose: &str) -> Result<()> {
    let image =
        pattern!(r"(?im)^\S*(?:i\.sstatic\.net|imgur\.com)/\S+$|enter image description|^\[?!\[");
    let wants_sums = pattern!(r"equation|expression|formula").is_match(prose);
    let empty = cases.iter().filter(|case| case.output.is_empty()).count();
    for case in cases {
        let (input, output) = (&case.inputs[0], &case.output);
        let is_bare = literal::several(output).is_none();
        let why = if image.is_match(input) || image.is_match(output) {
            "the case is an image, and only text can be judged"
        } else if output.is_empty() && empty * 2 > cases.len() {
            "most cases have no output; put each after an arrow `->`, and write an empty one as `\"\"`"
        } else if cases.len() == 1 && is_sentence(input) && is_sentence(&format!("{output}.")) {
            "the only case may be a description; put quotes around its sides, or add others"
        } else if is_bare
            && !wants_sums
            && pattern!(r"[0-9] ?[-+*/] ?[0-9]+ *= ?-?[0-9]").is_match(output)
        {
            "the output may show how it is worked out; keep only the result, or put quotes around it"
        } else if pattern!(r"(?m)\n\p{Lu}\p{Ll}+ [\w ,=]*:$| <- \p{L}{3}").is_match(output)
            && !input.contains(':')
        {
            "the output may run on into a caption or a remark; put each output in a code block"
        } else if output.split_once('\n').is_some_and(|(first, rest)| {
            pattern!(r#"^\s*["\[].*\w"#).is_match(first)
                && literal::one(first).is_some()
                && !rest.contains(['"', '['])
        }) {
            "the output is a value with other lines below it; take those out, or put the whole in quotes"
        } else {
            continue;
        };
        bail!("line {}: {why}", case.line);
    }
    check_alike(cases, "input", |case| &case.inputs[0])?;
    check_alike(cases, "output", |case| &case.output)
}

/// A side in several words, among others that are plain values, is a remark or in a form of its own.
fn check_alike(cases: &[Case], what: &str, side: fn(&Case) -> &String) -> Result<()> {
    let (values, others): (Vec<&Case>, Vec<&Case>) =
        (cases.iter()).partition(|case| literal::has_values(side(case)));
    let are_quoted = values
        .iter()
        .all(|case| literal::unquote(side(case)).is_some());
    let is_worded = |case: &&&Case| {
        let text = side(case);
        pattern!(r"\p{L}.* \S|\S .*\p{L}").is_match(text)
            && !text.contains('\n')
            && !literal::is_nothing(text)
            && (!are_quoted || text.contains(['"', '\'', '(', '<']))
    };
    if let Some(odd) = others
        .iter()
        .find(is_worded)
        .filter(|_| values.len() >= 2 * others.len())
    {
        bail!(unlike_the_others(odd.line, what, side(odd)));
    }
    Ok(())
}

/// The refusal of one case's input or output.
pub(crate) fn unlike_the_others(line: usize, what: &str, text: &str) -> String {
    format!(
        "line {line}: the {what} `{}` is not one value like the others; write it as JSON or Python would, put `#` before a comment, or take the line out",
        text.chars().take(60).collect::<String>()
    )
}

/// For the values that they stand for.
pub(crate) fn check_values(
    cases: &[(Vec<Value>, Value)],
    lines: &[usize],
    prose: &str,
) -> Result<()> {
    ensure!(
        !is_reversed(cases, prose),
        "line {}: the post takes a list, but these cases give one, so their outputs may come first; write each as `input -> output`",
        lines[0]
    );
    let mut seen = HashMap::new();
    for ((input, output), line) in cases.iter().zip(lines) {
        let (first, expected) = *seen
            .entry(Value::List(input.clone()).literal(Dialect::Json))
            .or_insert((line, output));
        ensure!(
            expected == output,
            "lines {first} and {line} give one input different outputs; keep one of them"
        );
    }
    Ok(())
}

fn is_reversed(cases: &[(Vec<Value>, Value)], prose: &str) -> bool {
    let taken = pattern!(
        r"\b(?:given|takes?|input(?: is| will be)?|receives?):? (?:an?|the|one) (?:[\w-]+ ){0,2}?(?:(list|array|tree|matrix)|(?:integer|number|int|n|size|length)\b)"
    );
    let are_lists: Vec<bool> = taken
        .captures_iter(prose)
        .map(|it| it.get(1).is_some())
        .collect();
    let gives_list = |(input, output): &(Vec<Value>, Value)| {
        matches!(input[..], [Value::Number(_)]) && output.items().is_some()
    };
    are_lists.contains(&true) && !are_lists.contains(&false) && cases.iter().all(gives_list)
}
