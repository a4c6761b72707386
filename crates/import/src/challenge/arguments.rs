//! Splits the input of each case into arguments, and parses them.

use super::column::{self, Column};
use super::layout::Layout;
use super::line::{Doubts, Side};
use super::literal::{self, parse_one};
use golf_model::value::Value;

/// More numbers than this in a row are one list, even if every case has the same number of them.
const MAX_ARGUMENTS: usize = 4;
/// With fewer cases than this, it can be chance that all of them have the same number of parts.
const MIN_CASES: usize = 3;

/// Returns one column for each argument.
pub(crate) fn parse(layout: &Layout, prose: &str, doubts: &mut Doubts) -> Vec<Column> {
    let width = layout.cases.iter().map(|case| case.inputs.len()).max();
    let sides = |at: usize| {
        let side = |case: &super::line::TextCase| Side {
            line: case.line,
            text: case.inputs.get(at).cloned().unwrap_or_default(),
        };
        Vec::from_iter(layout.cases.iter().map(side))
    };
    let mut columns = Vec::from_iter((0..width.unwrap_or(0)).map(sides));
    if let [sides] = &mut columns[..] {
        column::strip_remarks(sides, true, doubts);
        // A call or a tuple holds the arguments.
        strip_all(
            sides,
            regex!(r"^[A-Za-z_]\w*\((.*)\);?$|^f (\[.*)$|^\(([^()]+,[^()]+)\)$"),
            |text| literal::parse_row(text).is_some(),
        );
        let takes_two =
            regex!(r"\b(?:given|takes?|input) (?:\w+ ){0,2}two (?:[\w-]+ )?(?:strings|words)")
                .is_match(prose);
        if let Some(parts) = split(sides, layout.has_named_arguments, takes_two, doubts) {
            columns = parts;
        }
    }
    let parse = |mut sides: Vec<Side>| {
        strip_name(&mut sides);
        column::parse(&sides, "input", true, doubts)
    };
    columns.into_iter().map(parse).collect()
}

/// Removes `name =` or `name:` if every side starts with the same one. Returns whether it did.
pub(crate) fn strip_name(sides: &mut [Side]) -> bool {
    let named = regex!(r"^[A-Za-z_]\w*(?:\s*=\s*|:\s+)([^=\n]*)$");
    let name = |side: &Side| side.text.split(['=', ':', ' ']).next().map(str::to_owned);
    sides.iter().all(|side| name(side) == name(&sides[0])) && strip_all(sides, named, |_| true)
}

/// Replaces each side by the group that `pattern` captures, if that passes `test` for all of them.
fn strip_all(sides: &mut [Side], pattern: &regex::Regex, test: impl Fn(&str) -> bool) -> bool {
    let inside = |side: &Side| {
        let group = pattern
            .captures(&side.text)?
            .iter()
            .skip(1)
            .flatten()
            .next()?;
        test(group.as_str()).then(|| group.as_str().trim().to_owned())
    };
    let Some(texts) = sides.iter().map(inside).collect::<Option<Vec<_>>>() else {
        return false;
    };
    sides
        .iter_mut()
        .zip(texts)
        .for_each(|(side, text)| side.text = text);
    true
}

/// Splits the inputs at the first delimiter that gives each of them the same number of parts.
fn split(
    sides: &[Side],
    has_heading: bool,
    takes_two: bool,
    doubts: &mut Doubts,
) -> Option<Vec<Vec<Side>>> {
    let has_lines = sides.iter().any(|side| side.text.contains('\n'));
    let delimiters = [
        regex!(r"^,?\s*\n\s*"),
        regex!(r"^\s*;\s*|^\s+\|\s+|^\t+"),
        regex!(r"^\s*,\s+"),
        regex!(r"^\s{2,}"),
        regex!(r"^\s+"),
        regex!(r"^\s*,\s*"),
    ];
    let texts = Vec::from_iter(
        sides
            .iter()
            .map(|side| regex!(r"\b([A-Za-z_]\w*) = ").replace_all(side.text.trim(), "$1=")),
    );
    let usable = if has_lines {
        &delimiters[..1]
    } else {
        &delimiters[1..]
    };
    let (delimiter, rows) = usable.iter().find_map(|delimiter| {
        let rows = Vec::from_iter(texts.iter().map(|text| literal::split_at(text, delimiter)));
        let is_even = rows
            .iter()
            .all(|row| row.len() == rows[0].len() && !row.contains(&""));
        (is_even && rows[0].len() > 1).then_some((delimiter, rows))
    })?;
    let width = rows[0].len();
    let column = |at: usize| {
        let side = |(side, row): (&Side, &Vec<&str>)| Side {
            line: side.line,
            text: row[at].trim_end_matches(',').to_owned(),
        };
        Vec::from_iter(sides.iter().zip(&rows).map(side))
    };
    let mut columns = Vec::from_iter((0..width).map(column));
    if columns.clone().iter_mut().all(|sides| strip_name(sides)) {
        return Some(columns);
    }
    let all = |test: &dyn Fn(Value) -> bool| {
        let passes = |side: &Side| parse_one(&side.text).is_some_and(test);
        columns
            .iter()
            .filter(|sides| sides.iter().all(passes))
            .count()
    };
    let numbers = all(&|value| matches!(value, Value::Number(_)));
    let literals = all(&|_| true);
    let is_word = |sides: &Vec<Side>| {
        sides
            .iter()
            .all(|side| regex!(r"^[\w.-]*\w$").is_match(&side.text))
    };
    let words = columns.iter().filter(|sides| is_word(sides)).count();
    let is_space = delimiter.is_match(" x");
    if width > MAX_ARGUMENTS && (numbers == width || literals < width) || has_lines && literals == 0
    {
        return None;
    }
    // Lines of digits are more likely a grid than one argument each.
    if has_lines
        && words == width
        && sides
            .iter()
            .all(|it| it.text.lines().all(|line| line.len() > 2))
    {
        return None;
    }
    let has_enough_cases = sides.len() >= MIN_CASES || has_heading;
    let is_clear = match literals == width {
        true => has_enough_cases || numbers < width || width == 2,
        false if takes_two && width == 2 => true,
        false if is_space => {
            has_enough_cases && literals > 0 && (words == width || literals > numbers)
        }
        false => has_enough_cases && (literals > 0 || words == width),
    };
    let reason = format!("the input is read as {width} arguments, but may be one");
    doubts.add_if(!is_clear, sides[0].line, &reason);
    // A word or a symbol that is the same in every case, such as the `+` in `1 + 2`, is not an argument.
    let is_filler = |sides: &Vec<Side>| {
        let text = &sides[0].text;
        let is_repeated = sides.len() > 1 || !text.contains(char::is_alphanumeric);
        is_repeated && parse_one(text).is_none() && sides.iter().all(|it| it.text == *text)
    };
    if !columns.iter().all(is_filler) {
        for filler in columns.extract_if(.., |sides| is_filler(sides)) {
            let reason = format!("`{}` is left out of the input", filler[0].text);
            doubts.add([sides[0].line], &reason);
        }
    }
    Some(columns)
}
