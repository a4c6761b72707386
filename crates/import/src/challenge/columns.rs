//! Reads cases in a table, in columns, or with a separator other than an arrow.

use anyhow::{Result, bail, ensure};

use super::arrows;
use super::decisions;
use super::line::{Line, TextCase, consume, count_leading, side};
use super::literal;

fn cells(row: &str) -> Vec<String> {
    let row = row.trim().trim_start_matches('|');
    let cell = regex!(r"(?:`[^`]*`|\\.|[^|])*(?:\||$)").find_iter(row);
    let cell = cell
        .map(|cell| cell.as_str())
        .filter(|cell| !cell.is_empty());
    cell.map(|cell| {
        side(
            &cell
                .strip_suffix('|')
                .unwrap_or(cell)
                .replace("\\|", "|")
                .replace("<br>", "\n"),
        )
    })
    .collect()
}

fn names_output(title: &str) -> bool {
    regex!(r"(?i)^\W*(?:out\b|outputs?|results?|expected|ans\b|answers?|returns?|[a-z]{1,2}\(.*\))")
        .is_match(title)
}

/// Reads Markdown tables. HTML tables have already been converted to Markdown.
pub(crate) fn read_tables(lines: &mut [Line], is_whole_post: bool) -> Result<Vec<TextCase>> {
    let (mut cases, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        let length = count_leading(&lines[at..], |line| {
            line.text.contains('|') || (line.is_rule() && lines[at].text.contains('|'))
        });
        let table = &mut lines[at..at + length];
        at += length.max(1);
        let rows: Vec<_> = table
            .iter()
            .filter(|line| !line.is_rule())
            .map(|line| (line.number, cells(&line.text)))
            .collect();
        let [(_, titles), _, ..] = &rows[..] else {
            continue;
        };
        let is_named = titles
            .iter()
            .any(|title| names_output(title) || decisions::parse_bool(title).is_some());
        let is_marked = (!table[0].is_code || (titles.len() > 2 && table[1].is_rule()))
            && !is_whole_post
            && titles
                .iter()
                .all(|title| title.contains(char::is_alphabetic))
            && (table[1].is_rule() || table[0].text.starts_with('|'));
        if titles.len() > 1 && (is_named || is_marked) {
            cases.extend(read_titled_table(&rows)?);
            consume(table);
        }
    }
    Ok(cases)
}

/// Reads a table whose first row says which columns are inputs and which is the output.
fn read_titled_table(rows: &[(usize, Vec<String>)]) -> Result<Vec<TextCase>> {
    let (number, titles) = &rows[0];
    let answers: Option<Vec<bool>> = titles
        .iter()
        .map(|title| decisions::parse_bool(title.trim_matches('*')))
        .collect();
    if let Some(answers) = answers {
        let cells = rows[1..]
            .iter()
            .flat_map(|(line, row)| row.iter().zip(&answers).map(move |cell| (line, cell)));
        let filled = cells.filter(|(_, (cell, _))| !cell.is_empty());
        return Ok(filled
            .map(|(line, (cell, answer))| TextCase::new(*line, cell, &answer.to_string()))
            .collect());
    }
    let is_remark = |at: &usize| {
        regex!(r"(?i)^\(.*\)$|^\W*(?:#$|no\.|case|test|expla|note|comment|reason|why|descr|remark|visual)")
            .is_match(&titles[*at])
    };
    let is_variable = |at: &usize| regex!(r"^\p{L}_?\w?$").is_match(&titles[*at]);
    let mut kept: Vec<usize> = (0..titles.len()).filter(|at| !is_remark(at)).collect();
    let named: Vec<usize> = kept
        .iter()
        .copied()
        .filter(|&at| names_output(&titles[at]))
        .collect();
    let output = match (&named[..], &kept[..]) {
        ([output], [.., last]) if output == last => *output,
        ([output], [_, _]) | ([], [_, output]) => *output,
        // Columns after `Input` and `Output` are explanations.
        ([1], [0, 1, ..]) if titles[0].eq_ignore_ascii_case("input") => {
            kept.truncate(2);
            1
        }
        ([], [inputs @ .., last]) if inputs.iter().all(is_variable) && !is_variable(last) => *last,
        _ => bail!(
            "line {number}: it is not plain which column is the output; make it the last, title it `Output`, and title any remarks `Note`"
        ),
    };
    let is_explained = |row: &[String]| row[titles.len()].starts_with(['(', '#']);
    let case = |(line, row): &(usize, Vec<String>)| {
        ensure!(
            (row.len() <= titles.len() || is_explained(row))
                && kept.iter().all(|&at| at < row.len()),
            "line {line} has {} columns where line {number} has {}; give each case one row",
            row.len(),
            titles.len()
        );
        let inputs = kept
            .iter()
            .filter(|&&at| at != output)
            .map(|&at| row[at].clone());
        Ok(TextCase {
            line: *line,
            inputs: inputs.collect(),
            output: row[output].clone(),
        })
    };
    rows[1..].iter().map(case).collect()
}

const SPLIT_COUNT: usize = 10;
/// The index of the first split that is made at whitespace.
const FIRST_WHITESPACE_SPLIT: usize = 7;
const PAIR_SPLIT: usize = 9;

/// Splits a line at each possible separator, the least ambiguous first.
fn candidate_splits(text: &str) -> [Option<Vec<String>>; SPLIT_COUNT] {
    let commented = regex!(r"^(.*\S)\s+(?://|#) ?(\S+)$").captures(text.trim());
    let commented = commented.map(|sides| vec![sides[1].to_owned(), sides[2].to_owned()]);
    let text = &literal::strip_marked_comment(text.trim());
    let at = |mark: &str| {
        let at = arrows::find_separator(text, mark)?;
        let sides = [side(&text[..at]), side(&text[at + mark.len()..])];
        (literal::bracket_balance(&sides[0]) == 0 && sides.iter().all(|side| !side.is_empty()))
            .then(|| sides.to_vec())
    };
    let columns = |gap: &regex::Regex| {
        let cells: Vec<String> = literal::split_at(text, gap).into_iter().map(side).collect();
        (cells.len() > 1).then_some(cells)
    };
    let call = regex!(r"^`?[A-Za-z_]\w*\((.*)\)`? *(?:={1,3}|returns|is|gives|should return) +(.*)$|^[A-Za-z_]\w*\((.*)\)=(.*)$|^(.*?\S)[,;]? +(?i:output|result) *[=:] *(.*)$").captures(text);
    let call = call.map(|call| {
        call.iter()
            .skip(1)
            .flatten()
            .map(|part| side(part.as_str()))
            .collect::<Vec<_>>()
    });
    let are_values =
        |cells: &Vec<String>| cells.iter().all(|cell| literal::parse_row(cell).is_some());
    let is_truth = |cell: &String| decisions::parse_bool(cell).is_some();
    let is_value = |cell: &String| literal::parse_one(cell).is_some();
    let pair = columns(regex!(r"^ +"))
        .filter(|cells| cells.len() == 2 && (cells.iter().all(is_value) || is_truth(&cells[1])));
    [
        call.filter(|sides| !sides[0].contains(")(")),
        at(" >> ").or(at(" > ")),
        at(" = ")
            .or(at(" == "))
            .or(at(" === "))
            .or(at("=").filter(are_values)),
        at(": ").or(at(":\t")),
        at(" | "),
        at("; ").or(at(" - ")).or(at(" — ")),
        commented.filter(|sides| is_truth(&sides[1])),
        columns(regex!(r"^ *\t\s*")),
        columns(regex!(r"^\s{2,}")),
        pair,
    ]
}

/// Reads a table in which each row has one word for each word of the title row, whatever the spacing.
fn read_word_table(lines: &[Line], rows: &[usize]) -> Option<Vec<TextCase>> {
    let words = |&at: &usize| {
        let text = literal::strip_marked_comment(lines[at].text.trim());
        let words = literal::split_at(&text, regex!(r"^\s+")).into_iter();
        (lines[at].number, words.map(side).collect::<Vec<_>>())
    };
    let table: Vec<_> = rows.iter().map(words).collect();
    let (_, titles) = table.first().filter(|_| table.len() > 2)?;
    let is_title = |title: &String| regex!(r"^\p{L}[\w()/?]*$").is_match(title);
    let is_named = titles.len() > 2 || titles.last().is_some_and(|last| names_output(last));
    let is_even = table.iter().all(|(_, row)| row.len() == titles.len());
    let has_values = table[1..]
        .iter()
        .all(|(_, row)| literal::parse_one(&row[0]).is_some());
    (is_even && is_named && has_values && titles.iter().all(is_title))
        .then(|| read_titled_table(&table).ok())?
}

/// Reads cases by the first separator that at least three lines in four have.
pub(crate) fn read(lines: &mut [Line], is_whole_post: bool) -> Result<Vec<TextCase>> {
    let is_row = |line: &Line| {
        line.holds_data()
            && !line.is_annotation()
            && (!is_whole_post || line.is_code || !lines.iter().take(400).any(|line| line.is_code))
    };
    let rows: Vec<usize> = (0..lines.len()).filter(|&at| is_row(&lines[at])).collect();
    if let Some(table) = read_word_table(lines, &rows).filter(|_| !is_whole_post) {
        rows.iter().for_each(|&at| lines[at].consume());
        return Ok(table);
    }
    let parted: Vec<_> = rows
        .iter()
        .map(|&at| candidate_splits(&lines[at].text))
        .collect();
    let count = |split: usize| {
        parted
            .iter()
            .filter(|splits| splits[split].is_some())
            .count()
    };
    // In `n = 1: 2`, the `=` is not the separator, because every case would have the input `n`.
    let varies = |split: usize| {
        let mut inputs = parted
            .iter()
            .filter_map(|splits| splits[split].as_ref()?.first());
        let first = inputs.next();
        split >= FIRST_WHITESPACE_SPLIT || inputs.any(|input| Some(input) != first)
    };
    let is_usual =
        |&split: &usize| count(split) >= 2 && count(split) * 4 >= rows.len() * 3 && varies(split);
    let Some(split) = (0..SPLIT_COUNT).find(is_usual) else {
        return Ok(Vec::new());
    };
    let found = rows.iter().zip(&parted).filter_map(|(&at, splits)| {
        Some((
            at,
            splits[split].clone().or(splits[PAIR_SPLIT]
                .clone()
                .filter(|_| split >= FIRST_WHITESPACE_SPLIT))?,
        ))
    });
    let (used, mut table): (Vec<usize>, Vec<_>) = found
        .map(|(at, cells)| (at, (lines[at].number, cells)))
        .unzip();
    let are_values = |(_, cells): &(usize, Vec<String>)| literal::parse_row(&cells[0]).is_some();
    if (is_whole_post && !table[1..].iter().all(are_values))
        || (split == PAIR_SPLIT && used.windows(2).any(|pair| pair[1] > pair[0] + 1))
    {
        return Ok(Vec::new());
    }
    let is_underlined = lines.get(used[0] + 1).is_some_and(Line::is_rule) && !are_values(&table[0]);
    let has_titles = is_underlined
        || table[0].1.join(" ").eq_ignore_ascii_case("before after")
        || table[0].1[1..].iter().any(|title| names_output(title))
        || (!are_values(&table[0]) && table[1..].iter().all(are_values));
    if has_titles && table[0].1.len() < table[1].1.len() {
        table[0].1 = table[0]
            .1
            .iter()
            .flat_map(|title| title.split(' '))
            .map(str::to_owned)
            .collect();
    }
    if !has_titles {
        let last = |(_, cells): &(usize, Vec<String>)| cells.len();
        if let Some((line, _)) = table.iter().find(|row| last(row) > 2) {
            bail!("line {line} has more than two columns; put an arrow `->` before the output");
        }
        table.insert(0, (table[0].0, vec!["input".into(), "output".into()]));
    }
    let cases = read_titled_table(&table)?;
    for at in used {
        lines[at].consume();
    }
    Ok(cases)
}
