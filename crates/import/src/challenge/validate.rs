//! Refuses cases that were probably misread. Any text is a valid string, so a misreading would otherwise go unnoticed.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::line::{TextCase, is_sentence};
use super::literal;
use golf_model::value::{LiteralSyntax, Value};

/// Checks the text of the cases.
pub(crate) fn check_text(cases: &[TextCase], prose: &str) -> Result<()> {
    let image =
        regex!(r"(?im)^\S*(?:i\.sstatic\.net|imgur\.com)/\S+$|enter image description|^\[?!\[");
    let wants_sums = regex!(r"equation|expression|formula").is_match(prose);
    let empty = cases.iter().filter(|case| case.output.is_empty()).count();
    for case in cases {
        let (input, output) = (&case.inputs[0], &case.output);
        let is_bare = literal::parse_row(output).is_none();
        let why = if image.is_match(input) || image.is_match(output) {
            "the case is an image, and only text can be judged"
        } else if output.is_empty() && empty * 2 > cases.len() {
            "most cases have no output; put each after an arrow `->`, and write an empty one as `\"\"`"
        } else if cases.len() == 1 && is_sentence(input) && is_sentence(&format!("{output}.")) {
            "the only case may be a description; put quotes around its sides, or add others"
        } else if is_bare
            && !wants_sums
            && regex!(r"[0-9] ?[-+*/] ?[0-9]+ *= ?-?[0-9]").is_match(output)
        {
            "the output may show how it is worked out; keep only the result, or put quotes around it"
        } else if regex!(r"(?m)\n\p{Lu}\p{Ll}+ [\w ,=]*:$| <- \p{L}{3}").is_match(output)
            && !input.contains(':')
        {
            "the output may run on into a caption or a remark; put each output in a code block"
        } else if output.split_once('\n').is_some_and(|(first, rest)| {
            regex!(r#"^\s*["\[].*\w"#).is_match(first)
                && literal::parse_one(first).is_some()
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

/// Refuses an input or output of several words if most others are values. It is probably a remark.
fn check_alike(cases: &[TextCase], what: &str, side: fn(&TextCase) -> &String) -> Result<()> {
    let (values, others): (Vec<&TextCase>, Vec<&TextCase>) =
        (cases.iter()).partition(|case| literal::has_values(side(case)));
    let are_quoted = values
        .iter()
        .all(|case| literal::unquote(side(case)).is_some());
    let is_worded = |case: &&&TextCase| {
        let text = side(case);
        regex!(r"\p{L}.* \S|\S .*\p{L}").is_match(text)
            && !text.contains('\n')
            && !literal::means_empty(text)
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

/// The error message for an input or output that does not match the others.
pub(crate) fn unlike_the_others(line: usize, what: &str, text: &str) -> String {
    format!(
        "line {line}: the {what} `{}` is not one value like the others; write it as JSON or Python would, put `#` before a comment, or take the line out",
        text.chars().take(60).collect::<String>()
    )
}

/// Checks the parsed values: the sides must not be swapped, and no input may have two different outputs.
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
            .entry(Value::List(input.clone()).literal(LiteralSyntax::Json))
            .or_insert((line, output));
        ensure!(
            expected == output,
            "lines {first} and {line} give one input different outputs; keep one of them"
        );
    }
    Ok(())
}

fn is_reversed(cases: &[(Vec<Value>, Value)], prose: &str) -> bool {
    let taken = regex!(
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
