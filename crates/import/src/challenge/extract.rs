//! Finds a post's cases as text. It tries each layout on the test cases, then the examples, then the whole post.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::line::{Line, TextCase, is_sentence, notes_on};
use super::sections::{self, Section};
use super::{arrows, columns, decisions, labels, literal, sentences, stacked};

#[derive(Default)]
pub(crate) struct ExtractedCases {
    pub cases: Vec<TextCase>,
    pub notes: Vec<String>,
    /// Whether the file has only arrows and labels, with no prose around them.
    pub is_bare: bool,
}

pub(crate) fn read(post: &[Line]) -> Result<ExtractedCases> {
    let mut post = post.to_vec();
    post.iter_mut().for_each(arrows::shorten);
    decisions::prepare(&mut post);
    let whole = read_sections(&post);
    match &whole {
        Ok(listing) if !listing.cases.is_empty() => whole,
        _ => read_largest_block(&post).map_or(whole, Ok),
    }
}

/// Reads only the largest block of a section that cannot be read whole, if that block is all cases of plain values.
fn read_largest_block(post: &[Line]) -> Option<ExtractedCases> {
    let is_plain = |case: &TextCase| {
        let output = literal::strip_comment(&case.output);
        case.inputs.iter().all(|input| literal::has_values(input))
            && (literal::has_values(&output) || decisions::parse_bool(&output).is_some())
    };
    let lines = [Section::Tests, Section::Examples].map(|part| sections::lines_of(part, post));
    let lines = lines
        .iter()
        .find(|lines| lines.iter().any(Line::holds_data))?;
    let read = |block: &[Line]| {
        let mut block = block.to_vec();
        let (cases, _) = cases_in(&mut block, false).ok()?;
        let is_read = block
            .iter()
            .all(|line| line.is_blank() || line.is_annotation());
        (is_read && cases.len() > 2 && cases.iter().all(is_plain)).then_some(cases)
    };
    let blocks = lines.split(|line| !line.is_data && !line.is_blank() || line.number == 0);
    // Only the largest block is tried, because a smaller one may be a table of something else.
    let size = |block: &&[Line]| {
        block
            .iter()
            .filter(|it| it.holds_data() && !has_words(it))
            .count()
    };
    let block = blocks
        .rev()
        .max_by_key(|block| (size(block), block.len()))?;
    let cases = read(block)?;
    let first = cases[0].line;
    let last = block.iter().rfind(|line| !line.is_blank())?.number;
    Some(ExtractedCases {
        notes: vec![format!(
            "only lines {first} to {last} could be read as cases"
        )],
        is_bare: false,
        cases,
    })
}

fn read_sections(post: &[Line]) -> Result<ExtractedCases> {
    let mut unread_test = None;
    for part in [Section::Tests, Section::Examples, Section::Whole] {
        let mut lines = sections::lines_of(part, post);
        let reindexed = lines.split_off(sections::second_indexing(&lines));
        let before: HashSet<usize> = lines.iter().map(|line| line.number).collect();
        let has_arrows = (lines.iter()).any(|it| it.is_data && arrows::has_any(&it.text));
        let (mut cases, is_plain) = cases_in(&mut lines, part == Section::Whole)?;
        if cases.is_empty() {
            let is_value = |line: &&Line| line.holds_data() && !has_words(line);
            let mut values = lines.iter().filter(is_value);
            unread_test = unread_test.or(values
                .nth(2)
                .filter(|_| part == Section::Tests)
                .map(|it| it.number));
            continue;
        }
        if let Some(number) = unread_test.filter(|_| part == Section::Whole) {
            bail!(
                "line {number} and those around it cannot be read as cases; write each as `input -> output`"
            );
        }
        cases.sort_by_key(|case| case.line);
        let is_left = |line: &&Line| {
            !line.is_blank() && !line.is_annotation() && decisions::label(line).is_none()
        };
        let left = lines
            .iter()
            .filter(is_left)
            .filter(|line| line.is_data || part != Section::Whole);
        let left: Vec<&Line> = left.collect();
        // Unread lines of values are cases in another layout, or parts of the cases that were read.
        let unread: Vec<_> = left
            .iter()
            .filter(|line| line.is_data && part != Section::Whole && !has_words(line))
            .collect();
        if unread.len() > cases.len() {
            bail!(
                "line {} and others are not in the form of the cases around them; write each case as `input -> output`, and take out what is none",
                unread[0].number
            );
        }
        // A few arrows among many other values are the steps of a worked example.
        let others: Vec<_> = left.iter().filter(|line| line.is_data).collect();
        let is_scarce =
            part == Section::Examples && has_arrows || part == Section::Whole && cases.len() < 3;
        // So are arrows between words that are scattered over the whole post.
        let is_apart = |pair: &&[TextCase]| {
            let between = |line: &&Line| (pair[0].line..pair[1].line).contains(&line.number);
            lines
                .iter()
                .filter(between)
                .any(|line| !line.is_blank() && !line.is_data)
        };
        let is_worded = |case: &TextCase| {
            literal::parse_row(&case.inputs[0]).is_none() && case.inputs[0].contains(' ')
        };
        let is_scattered = part == Section::Whole
            && has_arrows
            && cases.iter().any(is_worded)
            && cases.windows(2).filter(is_apart).count() > 1;
        // So are one or two cases in words that no heading, label or code block marks as cases.
        let is_labelled = |case: &TextCase| {
            let line = post.iter().find(|line| line.number == case.line);
            part != Section::Whole && line.and_then(labels::label).is_some()
        };
        let has_phrase = |case: &TextCase| {
            [&case.inputs[0], &case.output].into_iter().any(|side| {
                literal::parse_row(side).is_none()
                    && regex!(r"\A.*\p{L}{2}\W? +\p{L}{2}.*\z").is_match(side)
            })
        };
        let is_lone = cases.len() < 3
            && part != Section::Tests
            && post.iter().any(|line| {
                is_sentence(&line.text)
                    && !arrows::has_any(&line.text)
                    && labels::label(line).is_none()
            })
            && !post
                .iter()
                .any(|line| line.is_code && line.number == cases[0].line)
            && cases
                .iter()
                .any(|case| has_phrase(case) && !is_labelled(case));
        if is_scattered || is_lone || is_scarce && others.len() > 2 * cases.len() {
            bail!(
                "line {} may be a step of a worked example; put the cases under a heading `Test cases`",
                cases[0].line
            );
        }
        if let Some(line) = left
            .iter()
            .find(|line| line.label().eq_ignore_ascii_case("or"))
        {
            bail!(
                "line {}: a case has several right outputs, which needs a checker; keep only cases that have one",
                line.number
            );
        }
        let elsewhere = post
            .iter()
            .filter(|line| arrows::has_spaced(&line.text) || labels::has_input(line))
            .filter(|line| !before.contains(&line.number))
            .filter(|line| {
                reindexed
                    .first()
                    .is_none_or(|first| line.number < first.number)
            });
        let notes = [
            (
                if is_plain {
                    "left out, having no arrow"
                } else {
                    "left out, being no case"
                },
                left.iter().map(|line| line.number).collect::<Vec<_>>(),
            ),
            (
                "left out, being outside the test cases",
                elsewhere.map(|line| line.number).collect(),
            ),
            (
                "left out, being indexed in another way",
                reindexed
                    .iter()
                    .filter(|it| it.holds_data())
                    .map(|it| it.number)
                    .collect(),
            ),
        ];
        return Ok(ExtractedCases {
            is_bare: is_plain
                && post.iter().all(|line| {
                    line.is_annotation()
                        || !is_sentence(&line.text)
                        || arrows::has_any(&line.text)
                        || line.text.contains("put:")
                }),
            notes: notes_on(&notes),
            cases,
        });
    }
    Ok(ExtractedCases::default())
}

fn has_words(line: &Line) -> bool {
    regex!(r"\p{L}{3}").is_match(&line.text)
}

/// Tries each layout on the lines. Returns the cases, and whether all of them have arrows or labels.
fn cases_in(lines: &mut [Line], is_whole_post: bool) -> Result<(Vec<TextCase>, bool)> {
    let mut cases = columns::read_tables(lines, is_whole_post)?;
    cases.extend(decisions::read(lines)?);
    let is_plain = cases.is_empty();
    cases.extend(labels::read(lines, is_whole_post)?);
    let data = lines.iter().filter(|line| line.holds_data());
    // One arrow among many lines is more likely a part of the data.
    let spaced = data
        .clone()
        .filter(|line| arrows::has_spaced(&line.text))
        .count();
    let all = data.clone().count();
    if spaced > 0 || data.filter(|line| arrows::has_any(&line.text)).count() * 3 > all {
        cases.extend(arrows::read(lines)?);
    }
    if !cases.is_empty() {
        return Ok((cases, is_plain));
    }
    let mut cases = sentences::read(lines, is_whole_post);
    // If a sentence introduces a picture, anything that looks like columns is a part of that picture.
    let has_pictures = lines
        .iter()
        .any(|line| sentences::parse_sentence(line).is_some_and(|it| it.1.is_empty()));
    if has_pictures {
        cases.extend(stacked::read_headed(lines));
    } else if cases.len() < 3 {
        cases.extend(columns::read(lines, is_whole_post)?);
    }
    for read in [
        stacked::read_alternating,
        stacked::read_headed,
        stacked::read_closed,
        stacked::read_pairs,
    ] {
        if cases.is_empty() && !is_whole_post {
            cases = read(lines);
        }
    }
    Ok((cases, false))
}
