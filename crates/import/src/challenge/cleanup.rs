//! Removes labels and comments from the cases, and leaves out the cases that cannot be judged.

use anyhow::{Result, bail};

use super::line::{TextCase, is_sentence, notes_on};
use super::literal;

/// Drops bullets and labels that every case has.
fn strip_labels(cases: &mut [TextCase]) {
    let label = regex!(r"(?i)^(?:[-*•] |[0-9]+[.)] +|(?:(?:in|out)put|given)[: ] *)");
    let all = |side: fn(&TextCase) -> &String| {
        cases.len() > 1
            && cases
                .iter()
                .all(|case| label.is_match(side(case)) && !side(case).contains('\n'))
    };
    let (inputs, outputs) = (all(|case| &case.inputs[0]), all(|case| &case.output));
    for case in cases {
        for (side, is_labelled) in [(&mut case.inputs[0], inputs), (&mut case.output, outputs)] {
            if is_labelled {
                *side = label.replace(side, "").into_owned();
            }
        }
    }
}

/// Drops the name from outputs such as `sum = 3`, if all have the same name.
fn strip_output_names(cases: &mut [TextCase]) {
    let name = |case: &TextCase| {
        let value = literal::strip_name(&case.output);
        let name = case.output.strip_suffix(value)?.replace(' ', "");
        ((name.len() > 2 || value.starts_with('['))
            && literal::parse_one(value).is_some()
            && !name.is_empty())
        .then_some(name)
    };
    if cases
        .iter()
        .all(|it| name(it).is_some() && name(it) == name(&cases[0]))
    {
        for case in cases {
            case.output = literal::strip_name(&case.output).to_owned();
        }
    }
}

/// Splits an input such as `13    4 4 3` into two at its wide gap.
fn split_wide_gaps(cases: &mut [TextCase]) {
    let parts = |case: &TextCase| match &case.inputs[..] {
        [input]
            if regex!(r"^[-0-9.]+(?: [-0-9.]+)* {3,}[-0-9.]+(?: [-0-9.]+)*$").is_match(input) =>
        {
            Some(
                input
                    .split("   ")
                    .map(str::trim)
                    .filter(|it| !it.is_empty())
                    .map(str::to_owned)
                    .collect::<Vec<_>>(),
            )
        }
        _ => None,
    };
    if let Some(all) = cases.iter().map(parts).collect::<Option<Vec<_>>>() {
        cases
            .iter_mut()
            .zip(all)
            .for_each(|(case, parts)| case.inputs = parts);
    }
}

/// Drops the remark from outputs such as `Truthy, as 1 is odd`, if all start with such a word.
fn strip_explanations(cases: &mut [TextCase]) {
    let verdict = regex!(r"(?i)^(true|false|truthy|false?y|(?:in)?valid)(?:[.,:]?\s.*)?$");
    if cases.iter().all(|case| verdict.is_match(&case.output)) {
        for case in cases {
            case.output = verdict.replace(&case.output, "$1").into_owned();
        }
    }
}

/// Drops the comments from inputs that are values without them, and a remark in brackets after an output.
fn strip_comments(cases: &mut [TextCase]) {
    let bare = |input: &String| match literal::strip_comment(input) {
        bare if regex!(r"#|//|\p{L}{3}|^\s+\(.*\p{L}")
            .is_match(&input[bare.len().min(input.len())..]) =>
        {
            bare
        }
        _ => input.clone(),
    };
    let mut inputs = cases.iter().flat_map(|case| &case.inputs);
    if inputs.all(|input| literal::parse_row(&bare(input)).is_some()) {
        let inputs = cases.iter_mut().flat_map(|case| &mut case.inputs);
        inputs.for_each(|input| *input = bare(input));
    }
    if !cases.iter().any(|case| case.inputs[0].contains('(')) {
        for case in cases {
            let remark =
                regex!(r"^([^\n(]*[^\s(]) +\((?:.*\p{L}{2},? .*\p{L}{2}.*|[0-9]+\.[0-9]+)\)\.?$");
            case.output = remark.replace(&case.output, "$1").into_owned();
        }
    }
}

/// Drops a horizontal rule that separates the cases and has been read as the last line of their outputs.
fn strip_rules(cases: &mut [TextCase]) {
    let parts = |case: &TextCase| {
        let (above, last) = case.output.rsplit_once('\n')?;
        let is_rule = regex!(r"^(?:--+|==+|<=+>)$").is_match(last);
        is_rule.then(|| (above.trim_end_matches('\n').to_owned(), last.to_owned()))
    };
    let all: Vec<_> = cases.iter().map(parts).collect();
    let [Some((_, rule)), others @ .., last] = &all[..] else {
        return;
    };
    let has_it = |parts: &Option<(String, String)>| parts.as_ref().is_some_and(|it| it.1 == *rule);
    let are_values = (all.iter().flatten()).all(|(output, _)| literal::parse_row(output).is_some());
    // A line that is the base of a picture would be about as wide as the rest of the picture.
    let is_foreign = |(output, _): &(String, String)| {
        let width = output.lines().map(str::len).max().unwrap_or(0);
        rule.len() > 9 && width.abs_diff(rule.len()) > 4
    };
    let parts_them = (!others.is_empty() && (last.is_none() || are_values))
        || all.iter().flatten().any(is_foreign);
    if others.iter().all(has_it) && parts_them {
        for (case, parts) in cases.iter_mut().zip(&all).filter(|(_, it)| has_it(it)) {
            case.output = parts.clone().unwrap_or_default().0;
        }
    }
}

/// Drops the next case's caption from the end of a picture. In plain text, only its wording identifies a caption.
fn strip_captions(cases: &mut [TextCase]) {
    let is_caption = |line: &str| {
        regex!(r"^\p{Lu}\p{Ll}+(?:(?: \p{L}[\p{L}']*,?){1,9}[.:!]?|:)$").is_match(line)
    };
    let bare = |case: &TextCase| match case.output.rsplit_once('\n') {
        Some((above, last)) if is_caption(last) => above.trim_end_matches('\n').to_owned(),
        _ => case.output.clone(),
    };
    let has_words = |case: &TextCase| {
        bare(case)
            .lines()
            .chain(case.inputs[0].lines())
            .any(is_caption)
    };
    if !cases.iter().any(has_words) && cases.iter().any(|case| bare(case) == case.output) {
        cases.iter_mut().for_each(|case| case.output = bare(case));
    }
}

/// Drops the lines of words at the end of one output, if no other output has a letter.
fn strip_trailing_words(cases: &mut [TextCase]) {
    let is_lettered = |text: &str| text.contains(char::is_alphabetic);
    let lettered: Vec<usize> = (0..cases.len())
        .filter(|&at| is_lettered(&cases[at].output))
        .collect();
    if let ([at], 3..) = (&lettered[..], cases.len()) {
        let case = &mut cases[*at];
        let words = regex!(r"(?:\n+\p{Lu}\p{Ll}{3}.*)+$")
            .replace(&case.output, "")
            .into_owned();
        // As in Fizz Buzz, a longer list may be the first to hold a word.
        let is_one_line = !words.contains('\n');
        if !is_lettered(&words)
            && !is_lettered(&case.inputs[0])
            && (is_one_line || literal::parse_row(&words).is_none())
        {
            case.output = words;
        }
    }
}

/// Whether the first case only shows the format, as `s, n -> length` does above cases of literals.
fn is_title(first: &TextCase, rest: &[&TextCase]) -> bool {
    let has_values = |case: &&TextCase| {
        literal::parse_row(&case.inputs[0]).is_some()
            && literal::parse_row(&literal::strip_comment(&case.output)).is_some()
    };
    let sides = format!("{} {}", first.inputs[0], first.output);
    let is_named = regex!(r"(?i)^\W?(?:\w+ )?(?:output|result)\W?$").is_match(&first.output)
        && (rest.len() > 3
            || rest.iter().all(has_values)
            || regex!(r"(?i)input").is_match(&first.inputs[0]));
    let is_words = regex!(r"^[\[(]?[A-Za-z][A-Za-z ,()\[\]_:/'?|]*$").is_match(&sides);
    // Above a few plain numbers, a word may well be a case of its own.
    let is_marked = |case: &&TextCase| case.inputs[0].contains(['"', '\'', '[', ',']);
    let has_digits = |case: &&TextCase| case.inputs[0].contains(|c: char| c.is_ascii_digit());
    let is_bracketed = first.inputs[0].starts_with(['[', '(']);
    let is_unlike = rest.iter().all(|case| is_marked(case) && has_values(case))
        && (!is_bracketed || rest.iter().all(has_digits));
    let is_above_many = rest.len() > 2 && rest.iter().all(has_digits) && !has_digits(&first);
    let are_named =
        [&first.inputs[0], &first.output].map(|side| regex!(r"^\p{L}{3}").is_match(side));
    let is_noun = |side: &str| {
        regex!(
            r"(?i)^(?:\p{L}+ ){0,2}(?:words?|strings?|text|numbers?|list|array|name|value|(?:in|out)put|result|(?:en|de)coded|original|before|after)(?: \(.*\))?$"
        )
        .is_match(side)
    };
    // The title may be a formula, as in `n, 1 -> the nth prime`.
    let is_formula = rest.len() > 3
        && rest
            .iter()
            .all(|case| has_digits(case) && literal::parse_row(&case.inputs[0]).is_some())
        && literal::parse_row(&first.inputs[0]).is_none()
        && regex!(r"^\p{L}\W").is_match(&first.inputs[0]);
    rest.len() > 1
        && !literal::means_empty(&first.inputs[0])
        && (is_named
            || (is_noun(&first.inputs[0])
                && is_noun(&first.output)
                && first.inputs[0] != first.output)
            || is_formula
            || (is_words && is_unlike)
            || (is_above_many && (is_words && rest.len() > 3 || are_named == [true; 2])))
}

/// Whether the text says that an input need not be handled.
pub(crate) fn says_undefined(text: &str) -> bool {
    regex!(
        r"(?i)^[\s(<\[#*/]*(?:undefined|unspecified|invalid input.*\bany|negl\w+ cases|(?:you )?(?:do(?:es)? ?n.t|need not|not) (?:need|have|required|matter|care|handle)|any(?:thing| output)\W*$|behaviou?r \w+ (?:specified|defined))"
    )
    .is_match(text)
}

fn is_cut_short(side: &str) -> bool {
    literal::parse_one(side).is_none()
        && regex!(r"[0-9\]],? ?(?:\.\.\.|…)|\[\.{2,}[0-9]|[0-9].* etc\b").is_match(side)
        && !side.contains('\n')
}

/// Whether the output is `a or b`. The choices must be values, or single words if `are_words` is set.
fn has_choices(output: &str, are_words: bool) -> bool {
    let choices = literal::split_at(output, regex!(r"^,?\s+(?:or|OR)\s+"));
    let is_one =
        |text: &str| literal::parse_row(text).is_some() || (are_words && !text.contains(' '));
    choices.len() > 1 && is_one(choices[0].trim())
        || regex!(r"\nor\n| \(or [^()]*\)$").is_match(output)
}

/// Whether the output continues in English prose, although its start and the input have none.
fn ends_in_prose(case: &TextCase) -> bool {
    let is_description = regex!(r"(?i)\b(?:the output|this (?:test )?case)\b");
    if is_sentence(&case.output) && is_description.is_match(&case.output) {
        return !case.inputs.iter().any(|input| is_sentence(input));
    }
    let prose = regex!(
        r"(?i)\b(?:the|is|to|of|because|for|this|that|are|be|not|with|as|it|so|in|we|you|if|or|see|note)[ ,:]+\S*\w|\w,? (?:is|are|of|to|the|or)\b"
    );
    let start = regex!(r"\n|  |[,.;] | - |(?:^| )[(<]").find(&case.output);
    let (value, rest) = case
        .output
        .split_at(start.map_or(case.output.len(), |it| it.start()));
    let is_text = |input: &String| prose.is_match(input) || is_sentence(input);
    prose.is_match(rest)
        && !prose.is_match(value)
        && literal::parse_row(&case.output).is_none()
        && !case.inputs.iter().any(is_text)
}

type Test<'a> = &'a dyn Fn(&TextCase) -> bool;

/// Cleans up the cases, and returns notes on what was changed or left out.
pub(crate) fn clean_up(cases: &mut Vec<TextCase>) -> Result<Vec<String>> {
    strip_labels(cases);
    strip_output_names(cases);
    cases.retain(|case| case.inputs[0] != "..." || case.output != "...");
    let mut titles = Vec::new();
    if let Some(first) = cases.first() {
        let title = (first.inputs.clone(), first.output.clone());
        let is_it = |case: &TextCase| (&case.inputs, &case.output) == (&title.0, &title.1);
        let others: Vec<&TextCase> = cases.iter().filter(|case| !is_it(case)).collect();
        if is_title(first, &others) {
            titles.extend(
                cases
                    .extract_if(.., |case| is_it(case))
                    .map(|case| case.line),
            );
        }
    }
    let mut notes = vec![("left out, being a title", titles)];
    split_wide_gaps(cases);
    let before: Vec<_> = cases
        .iter()
        .map(|case| (case.inputs.clone(), case.output.clone()))
        .collect();
    strip_rules(cases);
    strip_captions(cases);
    strip_trailing_words(cases);
    strip_explanations(cases);
    strip_comments(cases);
    let mut commented = Vec::new();
    for (case, before) in cases.iter_mut().zip(before) {
        let output = literal::strip_comment(&case.output);
        commented.extend(((&case.inputs, &output) != (&before.0, &before.1)).then_some(case.line));
        case.output = regex!(r"^(?:≈ ?|~ ?)(-?[0-9]*\.[0-9]+)$|^(?:≈ ?|~ )(-?[0-9]+)$")
            .replace(&output, "$1$2")
            .into_owned();
    }
    notes.push(("a comment is dropped", commented));
    let are_words =
        (cases.iter()).all(|case| !case.output.contains(' ') || has_choices(&case.output, true));
    let are_remarks_rare =
        cases.iter().filter(|case| ends_in_prose(case)).count() * 2 <= cases.len();
    let exclusions: [(&str, Test); 4] = [
        ("left out, being cut short by `...`", &|case| {
            case.sides().any(|side| is_cut_short(side))
        }),
        ("left out, as it need not be handled", &|case| {
            says_undefined(&case.output)
        }),
        (
            "left out, as a remark may have run into its output",
            &|case| {
                are_remarks_rare && ends_in_prose(case) && !has_choices(&case.output, are_words)
            },
        ),
        ("left out, having several right outputs", &|case| {
            has_choices(&case.output, are_words)
        }),
    ];
    for (why, is_excluded) in exclusions {
        let left_out = cases.extract_if(.., |case| is_excluded(case));
        notes.push((why, left_out.map(|case| case.line).collect()));
    }
    if let Some((_, several)) = notes
        .last()
        .filter(|(_, lines)| lines.len() * 2 > cases.len())
    {
        bail!(
            "line {}: a case has several right outputs, which needs a checker; keep only cases that have one",
            several[0]
        );
    }
    let mut left_out = notes[2..].iter().filter(|(_, lines)| !lines.is_empty());
    if let Some((why, lines)) = left_out.next().filter(|_| cases.len() < 2) {
        bail!(
            "line {} is {why}, and too few cases remain; write two or more as `input -> output` and nothing else",
            lines[0]
        );
    }
    Ok(notes_on(&notes))
}
