//! The layouts in which posts list their cases. Each reader splits the lines into inputs and outputs, as text, and
//! returns the lines that it cannot explain.
//!
//! | Module | Layout |
//! |---|---|
//! | `labels` | `Input:` and `Output:` |
//! | `groups` | Inputs below `Truthy` and `Falsy` |
//! | `rows` | One case on each line, with an arrow or another delimiter, or in a table |
//! | `stacked` | Cases that take several lines |

pub(super) mod groups;
mod labels;
mod rows;
mod stacked;

use super::line::{Doubts, Line, TextCase, join, trim};
use super::literal::bracket_balance;

/// Any of the arrows that posts use.
const ARROW: &str = r"(?:[#<]?[-=]+>+|[→⇒↦⟶⟹➞])";

/// The result of reading some lines in one layout.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub cases: Vec<TextCase>,
    /// The lines that are in no case.
    pub skipped: Vec<Line>,
    /// Whether a heading names each argument.
    pub has_named_arguments: bool,
    /// Whether the cases are labelled `Input` and `Output`.
    pub is_labelled: bool,
    pub doubts: Doubts,
}

impl Layout {
    fn skip(&mut self, lines: &[Line]) {
        let filled = lines.iter().filter(|it| !it.is_blank() && !it.is_rule());
        self.skipped.extend(filled.cloned());
    }

    /// Returns the text of a side that is written on lines of its own, and skips the remarks that follow it.
    ///
    /// A code block has a clear end. In plain text the side ends before a paragraph of prose, and a blank line inside
    /// it is a doubt.
    fn side(&mut self, lines: &[Line]) -> String {
        let lines = trim(lines);
        let code = lines.iter().position(|line| line.block.is_some());
        let (before, lines) = lines.split_at(code.unwrap_or(0));
        self.skip(before);
        let is_past = |at: &usize| {
            let (above, line) = (&lines[at - 1], &lines[*at]);
            let is_last = lines.get(at + 1).is_none_or(Line::is_blank);
            let is_divider = line.is_rule() && line.text.len() > 4 && (above.is_blank() || is_last);
            line.block != lines[0].block
                || (line.is_prose || line.is_caption()) && (above.is_blank() || !lines[0].is_prose)
                || is_divider
                    && (above.is_blank()
                        || !lines[..*at]
                            .iter()
                            .any(|it| it.text.contains(['-', '=', '|'])))
        };
        let (side, after) = lines.split_at((1..lines.len()).find(is_past).unwrap_or(lines.len()));
        self.skip(after);
        let after_gap = trim(side)
            .iter()
            .skip_while(|it| !it.is_blank() || it.block.is_some());
        let unclear = after_gap.filter(|it| regex!(r"\p{Ll}{2}|[0-9]").is_match(&it.text));
        let reason =
            "this is taken as a part of the case above, although a blank line is between them";
        self.doubts
            .add(unclear.map(|line| line.number).take(1), reason);
        join(side)
    }

    fn unexplained(&self) -> usize {
        let is_unexplained = |line: &&Line| line.is_data() && !line.is_caption();
        self.skipped.iter().filter(is_unexplained).count()
    }
}

/// Returns the layouts that explain the most lines. Those that mark each case explicitly take precedence, because
/// the others can be made to fit nearly any text.
pub(crate) fn best(lines: &[Line]) -> Vec<Layout> {
    let joined = join_open_brackets(lines);
    let data = joined.iter().filter(|line| line.is_data()).count();
    let arrows = || {
        [
            rows::with_arrows(&joined),
            stacked::with_arrows(lines),
            rows::with_arrows(&join_at_arrows(&joined)),
        ]
        .concat()
    };
    let delimited = || {
        [
            rows::with_other_delimiters(&joined),
            stacked::below_marks(&joined),
        ]
        .concat()
    };
    // Each group of layouts, with the number of lines that it may leave unexplained and still be chosen.
    let tiers: [(&dyn Fn() -> Vec<Layout>, usize); 5] = [
        (&|| vec![labels::read(lines)], data.div_ceil(2)),
        (&arrows, data.div_ceil(2)),
        (&|| vec![groups::read(&joined)], data.div_ceil(2)),
        (&delimited, 0),
        (&|| stacked::in_paragraphs(&joined), 0),
    ];
    let mut fallback = (usize::MAX, Vec::new());
    for (tier, allowed) in tiers {
        let mut layouts = tier();
        layouts.retain(|layout| !layout.cases.is_empty());
        let cost = |layout: &Layout| {
            layout.unexplained()
                + if layout.doubts.is_empty() {
                    0
                } else {
                    data.div_ceil(2)
                }
        };
        let Some(least) = layouts.iter().map(cost).min() else {
            continue;
        };
        layouts.retain(|layout| cost(layout) == least);
        if least <= allowed {
            return layouts;
        }
        if least < fallback.0 {
            fallback = (least, layouts);
        }
    }
    fallback.1
}

/// Joins the lines of each list that is written over several lines.
fn join_open_brackets(lines: &[Line]) -> Vec<Line> {
    let continues = regex!(r#"\[[^\[\]]*\]?,\s*$|\[\s*$|\[\[.*\]\s*$"#);
    let (mut joined, mut rest) = (Vec::new(), lines);
    while let [first, ..] = rest {
        let mut depth = 0;
        let mut filled = rest.iter().take_while(|line| !line.is_blank());
        let last = continues.is_match(&first.text).then(|| {
            filled.position(|line| {
                depth += bracket_balance(&line.text);
                depth <= 0
            })
        });
        let (own, after) = rest.split_at(last.flatten().unwrap_or(0) + 1);
        let mut line = first.clone();
        for next in &own[1..] {
            line.text = format!("{} {}", line.text.trim_end(), next.text.trim());
        }
        joined.push(line);
        rest = after;
    }
    joined
}

/// Joins each line that starts with an arrow and an output to the line above it.
fn join_at_arrows(lines: &[Line]) -> Vec<Line> {
    let continues = |above: &Line, line: &Line| {
        !above.is_blank() && regex!(r"^\s*(?:[-=]+>|→) *\S").is_match(&line.text)
    };
    let join = |run: &[Line]| Line {
        text: Vec::from_iter(run.iter().map(|line| &*line.text)).join(" "),
        ..run[0].clone()
    };
    lines.chunk_by(continues).map(join).collect()
}

/// Splits the lines at blank lines and at the ends of code blocks.
fn paragraphs(lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    let runs = lines.chunk_by(|a, b| !a.is_blank() && !b.is_blank() && a.block == b.block);
    runs.filter(|run| !run[0].is_blank())
}

/// The parsed value of a line, the line itself and the lines below it.
type Headed<'a, T> = (T, &'a Line, &'a [Line]);

/// Splits the lines before each one that `parse` accepts. Also returns the lines above the first.
fn split_before<T>(
    lines: &[Line],
    parse: impl Fn(&Line) -> Option<T>,
) -> (&[Line], Vec<Headed<'_, T>>) {
    let (mut parts, mut end) = (Vec::new(), lines.len());
    for (at, line) in lines.iter().enumerate().rev() {
        if let Some(parsed) = parse(line) {
            parts.push((parsed, line, &lines[at + 1..end]));
            end = at;
        }
    }
    parts.reverse();
    (&lines[..end], parts)
}

/// Returns the lines of a side that starts in the middle of `line` with `start`, and goes on in `below`. If those are
/// indented to where it starts, that indentation is removed.
fn hanging(line: &Line, start: &str, below: &[Line]) -> Vec<Line> {
    let column = line
        .text
        .trim_end()
        .chars()
        .count()
        .saturating_sub(start.trim_end().chars().count());
    let margin = " ".repeat(column);
    let own = below.iter().take_while(|it| !it.is_blank()).count();
    let is_indented = below[..own].iter().all(|it| it.text.starts_with(&margin));
    let mut lines = vec![line.clone()];
    lines.extend_from_slice(below);
    for line in lines[1..=own].iter_mut().filter(|_| is_indented) {
        line.text.drain(..column);
    }
    lines[0].text = if own > 0 && is_indented {
        start
    } else {
        start.trim()
    }
    .to_owned();
    lines[0].is_prose &= super::line::is_sentence(start);
    lines
}
