//! Test cases as challenge posts list them: `input -> output`.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

const ARROWS: [&str; 9] = ["-->", "==>", "->", "=>", "→", "⇒", "↦", "⟶", "⟹"];

#[derive(Debug, PartialEq)]
pub struct Case {
    pub line: usize,
    pub input: String,
    pub output: String,
}

#[derive(Debug, Default)]
pub struct List {
    pub cases: Vec<Case>,
    /// The lines that are neither a case, a comment nor a label.
    pub strays: Vec<usize>,
}

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^\s*(in|out)(?:put)?\s*:(.*)").unwrap());

pub fn mentions_a_case(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.contains(arrow)) || text.lines().any(|line| LABEL.is_match(line))
}

type Line<'a> = (usize, &'a str);

/// Reads pieces of text, each with the number of its first line.
pub fn read(pieces: &[(usize, String)]) -> Result<List> {
    let mut lines: Vec<Line> = Vec::new();
    for (first, text) in pieces {
        lines.extend((*first..).zip(text.lines()).chain([(0, "")]));
    }
    let arrow = commonest_arrow(&lines);
    let mut list = List::default();
    for paragraph in lines.split(|(_, line)| line.trim().is_empty()) {
        if let Some(cases) = labelled(paragraph) {
            list.cases.extend(cases);
        } else if let Some(case) = stacked(paragraph, arrow) {
            list.cases.push(case);
        } else {
            for &line in paragraph {
                read_line(line, arrow, &mut list)?;
            }
        }
    }
    ensure!(
        !list.cases.is_empty(),
        "no line has the form `input -> output`"
    );
    Ok(list)
}

/// A list keeps to one arrow, so any other is data.
fn commonest_arrow(lines: &[Line]) -> &'static str {
    let uses = |arrow: &&str| {
        let count =
            |test: &dyn Fn(&str) -> bool| lines.iter().filter(|(_, line)| test(line)).count();
        let spaced = count(&|line| line.split_whitespace().any(|word| word == *arrow));
        (spaced, count(&|line| line.contains(arrow)))
    };
    ARROWS.into_iter().rev().max_by_key(uses).unwrap_or("->")
}

fn join(lines: &[Line]) -> String {
    let lines: Vec<&str> = lines.iter().map(|(_, line)| *line).collect();
    lines.join("\n")
}

/// The text after a label or an arrow, and the lines below it.
fn continued(rest: &str, below: &[Line]) -> String {
    match (rest.trim(), join(below)) {
        ("", below) => below,
        (rest, below) if below.is_empty() => rest.to_owned(),
        (rest, below) => format!("{rest}\n{below}"),
    }
}

/// `Input: ...` and `Output: ...`, in turn.
fn labelled(paragraph: &[Line]) -> Option<Vec<Case>> {
    let mut parts = Vec::new();
    for part in paragraph.chunk_by(|_, (_, next)| !LABEL.is_match(next)) {
        let found = LABEL.captures(part[0].1)?;
        let is_input = found[1].eq_ignore_ascii_case("in");
        parts.push((is_input, part[0].0, continued(&found[2], &part[1..])));
    }
    let case = |pair: &[(bool, usize, String)]| match pair {
        [(true, line, input), (false, _, output)] => Some(Case {
            line: *line,
            input: input.clone(),
            output: output.clone(),
        }),
        _ => None,
    };
    parts.chunks(2).map(case).collect()
}

/// An input of several lines, with the paragraph's only arrow opening a line below it.
fn stacked(paragraph: &[Line], arrow: &str) -> Option<Case> {
    let mut arrows = (0..paragraph.len()).filter(|&at| paragraph[at].1.contains(arrow));
    let at = arrows
        .next()
        .filter(|&at| at > 0 && arrows.next().is_none())?;
    let rest = paragraph[at].1.trim_start().strip_prefix(arrow)?;
    Some(Case {
        line: paragraph[0].0,
        input: join(&paragraph[..at]),
        output: continued(rest, &paragraph[at + 1..]),
    })
}

fn read_line((number, line): Line, arrow: &str, list: &mut List) -> Result<()> {
    static TITLES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(?:#+ |// ?)?inputs?\W+(?:expected )?(?:outputs?|results?|expected)\W*$")
            .unwrap()
    });
    static BULLET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[-*+]|[0-9]+\.) +`").unwrap());
    let mut line = line.trim();
    if TITLES.is_match(line) {
        return Ok(());
    }
    if let Some(bullet) = BULLET.find(line) {
        line = &line[bullet.end() - 1..];
    }
    // A stray line in another arrow is still plainly a case.
    let spaced = |other: &&str| line.contains(&format!(" {other} "));
    let arrow = if line.contains(arrow) {
        Some(arrow)
    } else {
        ARROWS.into_iter().find(spaced)
    };
    let Some(arrow) = arrow else {
        if !(line.starts_with("# ") || line.starts_with("//") || line.ends_with(':')) {
            list.strays.push(number);
        }
        return Ok(());
    };
    let Some(at) = parting(line, arrow) else {
        bail!(
            "line {number} is ambiguous: it has `{arrow}` more than once; quote the one that is data"
        );
    };
    let side = |text: &str| {
        let text = text.trim();
        let code = text
            .strip_prefix('`')
            .and_then(|text| text.strip_suffix('`'));
        code.filter(|code| !code.contains('`'))
            .unwrap_or(text)
            .to_owned()
    };
    list.cases.push(Case {
        line: number,
        input: side(&line[..at]),
        output: side(&line[at + arrow.len()..]),
    });
    Ok(())
}

/// Where the arrow is that parts input from output: the only one outside quotes, or between spaces.
fn parting(line: &str, arrow: &str) -> Option<usize> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:\\.|[^"\\])*"|`[^`]*`|\B'[^']*'\B"#).unwrap());
    let mut found: Vec<usize> = line.match_indices(arrow).map(|(at, _)| at).collect();
    if found.len() > 1 {
        let quotes: Vec<_> = QUOTED.find_iter(line).map(|quote| quote.range()).collect();
        found.retain(|at| {
            let next = quotes.partition_point(|quote| quote.end <= *at);
            !quotes.get(next).is_some_and(|quote| quote.contains(at))
        });
    }
    if found.len() > 1 {
        let is_space = char::is_whitespace;
        found.retain(|&at| {
            line[..at].ends_with(is_space) && line[at + arrow.len()..].starts_with(is_space)
        });
    }
    (found.len() == 1).then(|| found[0])
}

/// The text inside, if all of `side` is one quoted string.
pub fn unquote(side: &str) -> Option<String> {
    serde_json::from_str(side).ok().or_else(|| {
        let quote = side
            .chars()
            .next()
            .filter(|first| matches!(first, '"' | '\''))?;
        let inside = side[1..].strip_suffix(quote)?;
        (!inside.contains(quote)).then(|| inside.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn pairs(text: &str) -> Vec<[String; 2]> {
        let cases = read(&[(1, text.to_owned())]).unwrap().cases.into_iter();
        cases.map(|case| [case.input, case.output]).collect()
    }

    #[test]
    fn titles_comments_and_alignment_are_not_data() {
        let text = "Input -> Output\n# small\nTruthy:\n#.#   -> 2\n-> 0\n- `a b` -> ` c`\n5 => 6";
        assert_eq!(
            pairs(text),
            [["#.#", "2"], ["", "0"], ["a b", " c"], ["5", "6"]]
        );
    }

    #[test]
    fn an_arrow_in_the_data_is_told_apart_or_refused() {
        let text = "\"a -> b\" -> 1\nx->y -> 2\n{1 => 2} -> 3";
        assert_eq!(
            pairs(text),
            [["\"a -> b\"", "1"], ["x->y", "2"], ["{1 => 2}", "3"]]
        );
        let error = read(&[(7, "1 -> 2\n1 -> 2 -> 3".into())]).unwrap_err();
        assert!(error.to_string().starts_with("line 8 is ambiguous"));
    }

    #[test]
    fn a_case_may_span_lines() {
        let text =
            " a\nb\n->\n c\nd\n\ne\nf\n-> 1\n\nInput: 1\nOutput:\nx\ny\nInput:\n2\nOutput: z";
        assert_eq!(
            pairs(text),
            [[" a\nb", " c\nd"], ["e\nf", "1"], ["1", "x\ny"], ["2", "z"]]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_list_reads_back(
            cases in prop::collection::vec(["[-#é0-9\"\\[]{1,4}( [0-9])?", "[-é0-9\"]{1,4}"], 1..5),
            arrow in prop::sample::select(&ARROWS[..]),
        ) {
            let lines: Vec<_> = cases.iter().map(|[input, output]| format!("{input}  {arrow} {output}")).collect();
            prop_assert_eq!(pairs(&lines.join("\n")), cases);
        }
    }
}
