//! Finds a post's cases: the first part of it that has any, by each reader in turn.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::line::{Case, Line, is_sentence, notes_on, pattern};
use super::sections::{self, Part};
use super::{arrows, columns, decisions, labels, literal, sentences, stacked};

#[derive(Default)]
pub(crate) struct Listing {
    pub cases: Vec<Case>,
    pub notes: Vec<String>,
    /// Whether it is only arrows and labels, with no post around them.
    pub is_bare: bool,
}

pub(crate) fn read(post: &[Line]) -> Result<Listing> {
    let mut post = post.to_vec();
    post.iter_mut().for_each(arrows::shorten);
    decisions::prepare(&mut post);
    let whole = read_parts(&post);
    match &whole {
        Ok(listing) if !listing.cases.is_empty() => whole,
        _ => cleanest_block(&post).map_or(whole, Ok),
    }
}

/// Where a part cannot be read as a whole, one of its blocks may still be nothing but cases of plain values.
fn cleanest_block(post: &[Line]) -> Option<Listing> {
    let is_plain = |case: &Case| {
        let output = literal::without_comment(&case.output);
        case.inputs.iter().all(|input| literal::has_values(input))
            && (literal::has_values(&output) || decisions::truth(&output).is_some())
    };
    let lines = [Part::Tests, Part::Examples].map(|part| sections::lines_of(part, post));
    let lines = lines
        .iter()
        .find(|lines| lines.iter().any(Line::holds_data))?;
    let read = |block: &[Line]| {
        let mut block = block.to_vec();
        let (cases, _) = cases_in(&mut block, false).ok()?;
        let is_read = block.iter().all(|line| line.is_blank() || line.is_aside());
        (is_read && cases.len() > 2 && cases.iter().all(is_plain)).then_some(cases)
    };
    let blocks = lines.split(|line| !line.is_data && !line.is_blank() || line.number == 0);
    // Values come in many forms, so a smaller block may be a table of something else.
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
    let (first, last) = (
        cases[0].line,
        block.iter().rfind(|line| !line.is_blank())?.number,
    );
    Some(Listing {
        notes: vec![format!(
            "only lines {first} to {last} could be read as cases"
        )],
        is_bare: false,
        cases,
    })
}

fn read_parts(post: &[Line]) -> Result<Listing> {
    let mut unread_test = None;
    for part in [Part::Tests, Part::Examples, Part::Whole] {
        let mut lines = sections::lines_of(part, post);
        let reindexed = lines.split_off(sections::second_indexing(&lines));
        let before: HashSet<usize> = lines.iter().map(|line| line.number).collect();
        let has_arrows = (lines.iter()).any(|it| it.is_data && arrows::has_any(&it.text));
        let (mut cases, is_plain) = cases_in(&mut lines, part == Part::Whole)?;
        if cases.is_empty() {
            let is_value = |line: &&Line| line.holds_data() && !has_words(line);
            let mut values = lines.iter().filter(is_value);
            unread_test = unread_test.or(values
                .nth(2)
                .filter(|_| part == Part::Tests)
                .map(|it| it.number));
            continue;
        }
        if let Some(number) = unread_test.filter(|_| part == Part::Whole) {
            bail!(
                "line {number} and those around it cannot be read as cases; write each as `input -> output`"
            );
        }
        cases.sort_by_key(|case| case.line);
        let is_left =
            |line: &&Line| !line.is_blank() && !line.is_aside() && decisions::label(line).is_none();
        let left = lines
            .iter()
            .filter(is_left)
            .filter(|line| line.is_data || part != Part::Whole);
        let left: Vec<&Line> = left.collect();
        // Lines of values that no reader took are cases in some other form, or parts of the ones that were read.
        let unread: Vec<_> = left
            .iter()
            .filter(|line| line.is_data && part != Part::Whole && !has_words(line))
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
            part == Part::Examples && has_arrows || part == Part::Whole && cases.len() < 3;
        // So are those in words that are strewn over the whole post.
        let is_apart = |pair: &&[Case]| {
            let between = |line: &&Line| (pair[0].line..pair[1].line).contains(&line.number);
            lines
                .iter()
                .filter(between)
                .any(|line| !line.is_blank() && !line.is_data)
        };
        let is_worded = |case: &Case| {
            literal::several(&case.inputs[0]).is_none() && case.inputs[0].contains(' ')
        };
        let is_strewn = part == Part::Whole
            && has_arrows
            && cases.iter().any(is_worded)
            && cases.windows(2).filter(is_apart).count() > 1;
        // And one or two in words that nothing marks as cases.
        let is_labelled = |case: &Case| {
            let line = post.iter().find(|line| line.number == case.line);
            part != Part::Whole && line.and_then(labels::label).is_some()
        };
        let has_phrase = |case: &Case| {
            [&case.inputs[0], &case.output].into_iter().any(|side| {
                literal::several(side).is_none()
                    && pattern!(r"\A.*\p{L}{2}\W? +\p{L}{2}.*\z").is_match(side)
            })
        };
        let is_lone = cases.len() < 3
            && part != Part::Tests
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
        if is_strewn || is_lone || is_scarce && others.len() > 2 * cases.len() {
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
        return Ok(Listing {
            is_bare: is_plain
                && post.iter().all(|line| {
                    line.is_aside()
                        || !is_sentence(&line.text)
                        || arrows::has_any(&line.text)
                        || line.text.contains("put:")
                }),
            notes: notes_on(&notes),
            cases,
        });
    }
    Ok(Listing::default())
}

fn has_words(line: &Line) -> bool {
    pattern!(r"\p{L}{3}").is_match(&line.text)
}

/// Also says whether they all have arrows or labels.
fn cases_in(lines: &mut [Line], is_anywhere: bool) -> Result<(Vec<Case>, bool)> {
    let mut cases = columns::read_tables(lines, is_anywhere)?;
    cases.extend(decisions::read(lines)?);
    let is_plain = cases.is_empty();
    cases.extend(labels::read(lines, is_anywhere)?);
    let data = lines.iter().filter(|line| line.holds_data());
    // One arrow among many lines is more likely a part of the data.
    let (spaced, all) = (
        data.clone()
            .filter(|line| arrows::has_spaced(&line.text))
            .count(),
        data.clone().count(),
    );
    if spaced > 0 || data.filter(|line| arrows::has_any(&line.text)).count() * 3 > all {
        cases.extend(arrows::read(lines)?);
    }
    if !cases.is_empty() {
        return Ok((cases, is_plain));
    }
    let mut cases = sentences::read(lines, is_anywhere);
    // Beside a picture that a sentence introduces, columns are the picture's own.
    let has_pictures = lines
        .iter()
        .any(|line| sentences::told(line).is_some_and(|it| it.1.is_empty()));
    if has_pictures {
        cases.extend(stacked::read_headed(lines));
    } else if cases.len() < 3 {
        cases.extend(columns::read(lines, is_anywhere)?);
    }
    for read in [
        stacked::read_alternating,
        stacked::read_headed,
        stacked::read_closed,
        stacked::read_pairs,
    ] {
        if cases.is_empty() && !is_anywhere {
            cases = read(lines);
        }
    }
    Ok((cases, false))
}
