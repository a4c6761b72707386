//! Parses the outputs, and takes from the prose how they are compared.

use super::arguments::strip_name;
use super::column::{self, Column};
use super::line::{Doubts, Side};
use super::question::Question;
use super::reading::Reading;
use golf_model::case_list::ListedCase;
use golf_model::task::TaskKind;
use golf_model::value::Value;

pub(crate) fn mentions_decision(prose: &str) -> bool {
    regex!(r"truthy|false?y|decision.problem|two (?:\w+,? ){0,2}(?:distinct|consistent|different) (?:\w+ )?(?:values|outputs)").is_match(prose)
}

/// Parses the outputs. Returns the kind of task too, if they show it.
pub(crate) fn outputs(
    mut sides: Vec<Side>,
    prose: &str,
    doubts: &mut Doubts,
) -> (Option<TaskKind>, Column) {
    let is_picture = sides.iter().any(|side| side.text.contains('\n'));
    if !is_picture {
        column::strip_remarks(&mut sides, false, doubts);
        strip_name(&mut sides);
        for side in &mut sides {
            side.text = regex!(r"^[~≈] ?(-?[0-9])")
                .replace(&side.text, "$1")
                .into_owned();
        }
    }
    let is_decision = mentions_decision(prose);
    let truth = |side: &Side| match side.text.trim().to_lowercase().as_str() {
        "true" | "truthy" => Some(true),
        "false" | "falsy" | "falsey" => Some(false),
        "1" | "yes" | "y" | "t" | "valid" if is_decision => Some(true),
        "0" | "no" | "n" | "f" | "invalid" if is_decision => Some(false),
        _ => None,
    };
    if let Some(answers) = sides.iter().map(truth).collect::<Option<Vec<bool>>>() {
        let reason = "every case has the same answer, so a constant would pass";
        doubts.add_if(!answers.contains(&!answers[0]), sides[0].line, reason);
        let values = answers.into_iter().map(Value::Bool).collect();
        return (
            Some(TaskKind::Decision),
            Column {
                values,
                is_bare: false,
            },
        );
    }
    let is_art = prose.contains("ascii");
    let column = column::parse(&sides, "output", !is_art && prose.contains("matri"), doubts);
    if !(is_picture && column.is_bare) {
        return (None, column);
    }
    let are_numbers = |side: &Side| regex!(r"^[-0-9.,\s]*$").is_match(&side.text);
    let reason = "the output is read as a picture, but may be a list of numbers";
    doubts.add_if(
        !is_art && sides.iter().all(are_numbers),
        sides[0].line,
        reason,
    );
    (Some(TaskKind::Picture), column)
}

/// Applies what the post says about order, white space, precision and other right outputs.
pub(crate) fn apply_rules(question: &Question, prose: &str, reading: &mut Reading) {
    let says = |test: &dyn Fn(&str) -> bool| prose.split(['.', '\n']).any(test);
    let all = |test: fn(&Value) -> bool| reading.cases.iter().all(|case| test(&case.output));
    let allows_trailing_space = says(&|sentence| {
        regex!(r"trailing (?:\w+ (?:and|or) )?(?:white ?)?space").is_match(sentence)
            && regex!(r"\b(?:may|allowed|fine|ok|okay|acceptable|permitted)\b").is_match(sentence)
            && !regex!(r"\b(?:not?|input)\b|n.t\b").is_match(sentence)
    });
    let allows_any_order = says(&|sentence| {
        regex!(r"\b(?:any|arbitrary|whatever|no particular) order|\border (?:of (?:\w+ ){1,5})?(?:is|does)\W*(?:n.?t matter|not (?:matter|important)|irrelevant|unimportant)|\bnot? (?:need|have) to be sorted").is_match(sentence)
            && !regex!(r"\b(?:take|taken|arguments?|inputs? (?:\w+ ){0,4}in any)\b|order of (?:the )?input").is_match(sentence)
    });
    if reading.kind.is_none() {
        if allows_trailing_space
            && all(|it| matches!(it, Value::Text(text) if text.trim_end() == text))
        {
            reading.kind = Some(TaskKind::Picture);
        } else if allows_any_order
            && all(|it| it.items().is_some())
            && !reading.cases.iter().all(is_permutation)
        {
            reading.kind = Some(TaskKind::AnyOrder);
            let length = |case: &ListedCase| case.output.items().map(<[Value]>::len);
            let is_tuple = reading
                .cases
                .iter()
                .all(|it| length(it) == length(&reading.cases[0]));
            let reason = "the items of the output may come in any order, but the post may mean one fixed order";
            reading
                .doubts
                .add_if(is_tuple, reading.cases[0].line, reason);
        }
    }
    reading.tolerance = tolerance(&reading.cases, prose);
    let has_decimals = |case: &&ListedCase| {
        !matches!(case.output, Value::Text(_))
            && regex!(r"\.[0-9]*[1-9]").is_match(&case.output.printed())
    };
    if reading.tolerance.is_none() && mentions_rounding(prose) {
        let line = reading
            .cases
            .iter()
            .find(has_decimals)
            .map(|case| case.line);
        reading
            .doubts
            .add(line, "the output is taken as exact, but may be rounded");
    }
    let allows_others = regex!(
        r"\b(?:possible|valid|acceptable|correct) outputs\b|\b(?:multiple|several|many|more than one) (?:\w+ )?(?:solution|answer|output)s?\b|\b(?:output|return|print|choose|pick)\w* (?:any|either) (?:one|of|valid|such)\b|\bany (?:valid|such) \w+ (?:is|will)|\b(?:uniformly|at) random\b|\b(?:output|generate|choose|pick|print)\w* (?:\w+ ){0,2}random|\b(?:output|result)s? (?:may|might|can|could) (?:vary|differ)\b"
    );
    let is_unordered_text = allows_any_order
        && reading
            .cases
            .iter()
            .any(|it| matches!(&it.output, Value::Text(text) if text.contains(|c: char| !c.is_alphanumeric())));
    let reason = "the post may allow any order, but the output is not read as a list";
    reading
        .doubts
        .add_if(is_unordered_text, reading.cases[0].line, reason);
    if reading.kind != Some(TaskKind::Decision) {
        let line = question
            .line_that_says(allows_others)
            .map(|line| line.number);
        let reason =
            "the post may allow other outputs than those that it shows, which needs a checker";
        reading.doubts.add(line, reason);
    }
}

fn mentions_rounding(prose: &str) -> bool {
    regex!(r"\bround(?:ed|ing)\b|precis|accura|approxim|decimal (?:place|digit)").is_match(prose)
}

/// If each output is a permutation of an input, the order is the whole task and must be checked.
fn is_permutation(case: &ListedCase) -> bool {
    let items = |value: &Value| {
        let mut items: Vec<String> = value.items()?.iter().map(Value::printed).collect();
        items.sort();
        Some(items)
    };
    case.input
        .iter()
        .any(|value| items(value) == items(&case.output))
}

/// Returns one unit in the last decimal place of the most coarsely rounded output, or in the place that the post asks
/// for. An output with up to three decimals is taken as exact, unless the post speaks of rounding.
fn tolerance(cases: &[ListedCase], prose: &str) -> Option<f64> {
    let asked = regex!(
        r"(?:at least|(?:accura|correct|precis|round)\w* (?:up )?(?:to|of)(?: within)?) (\w+) (?:decimal|digits after)"
    );
    let words = ["one", "two", "three", "four", "five", "six"];
    let asked = asked.captures(prose).and_then(|found| {
        let spelled = words.iter().position(|word| *word == &found[1]);
        found[1].parse().ok().or(spelled.map(|at| at + 1))
    });
    let exact_decimals = if mentions_rounding(prose) { 1 } else { 3 };
    let mut pending = Vec::from_iter(cases.iter().map(|case| &case.output));
    let mut fewest: Option<usize> = None;
    while let Some(value) = pending.pop() {
        pending.extend(value.items().unwrap_or_default());
        if let Value::Number(digits) = value
            && let Some((_, decimals)) = digits.split_once('.')
            && let Some(places) = (decimals.len() > exact_decimals)
                .then_some(decimals.len())
                .or(asked)
        {
            fewest = Some(fewest.or(asked).unwrap_or(9).min(places));
        }
    }
    format!("1e-{}", fewest?).parse().ok()
}
