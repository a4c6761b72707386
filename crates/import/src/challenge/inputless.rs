//! Reads challenges that list no cases, but only the first terms of a sequence or one fixed output.

use anyhow::{Context, Result, bail};

use super::line::{Line, join};
use super::question::Question;

/// Returns the line on which the post lists the terms of a sequence, and those terms.
pub(crate) fn terms(question: &Question) -> Result<Option<(usize, Vec<String>)>> {
    let lines: Vec<&Line> = question
        .lines
        .iter()
        .filter(|line| !line.is_blank())
        .collect();
    let row = regex!(
        r"(?:^|[:\s\[(`$])((?:-?[0-9]+(?:, *| +)){4,}-?[0-9]+)[\s,.…\])`$\\]*(?:[lc]?dots|etc|and so on)?[\s.$\\\])`]*$"
    );
    let number = regex!(r"-?[0-9]+");
    let (mut lists, mut at) = (Vec::<(usize, Vec<String>)>::new(), 0);
    while at < lines.len() {
        let first = at;
        at += 1;
        let mut text = lines[first].text.clone();
        while lines[at - 1].text.trim_end().ends_with(',')
            && lines
                .get(at)
                .is_some_and(|next| regex!(r"^[-0-9, .…\]]+$").is_match(&next.text))
        {
            text = format!("{text} {}", lines[at].text.trim());
            at += 1;
        }
        let Some(found) = row.captures(&text) else {
            continue;
        };
        let introduction: String = lines[first.saturating_sub(1)..=first]
            .iter()
            .map(|line| line.text.as_str())
            .collect();
        if regex!(r"(?i)first|terms|begins|starts|sequence|test ?cases|goes")
            .is_match(&introduction)
        {
            lists.push((
                lines[first].number,
                number
                    .find_iter(&found[1])
                    .map(|term| term.as_str().to_owned())
                    .collect(),
            ));
        }
    }
    let Some(longest) = lists.iter().max_by_key(|(_, terms)| terms.len()) else {
        return Ok(None);
    };
    if let Some((other, _)) = lists
        .iter()
        .find(|(_, terms)| !longest.1.starts_with(terms))
    {
        bail!(
            "lines {other} and {} list different sequences; take out the one that is not asked for",
            longest.0
        );
    }
    Ok(Some(longest.clone()))
}

/// Returns the line and the text of the code block that is the fixed output. `block` chooses one, counting from 1.
pub(crate) fn fixed_output(
    question: &Question,
    block: Option<usize>,
) -> Result<Option<(usize, String)>> {
    let blocks: Vec<_> = question.code_blocks().collect();
    let text =
        |code: &[Line]| Some((code[0].number, join(code))).filter(|(_, text)| !text.is_empty());
    if let Some(number) = block {
        let chosen = blocks.get(number.wrapping_sub(1));
        let chosen = chosen.with_context(|| {
            format!(
                "--block counts from 1, and the post has {} code block(s)",
                blocks.len()
            )
        })?;
        return Ok(text(chosen.1));
    }
    let prose = question.prose();
    let is_inputless =
        regex!(r"\bno input|without (?:\w+ )?input|not take (?:any )?input").is_match(&prose);
    if !is_inputless
        && regex!(r"\bgiven\b|\bn\W{0,6}th\b|\binputs?\b|\btakes? an?\b|\brandom").is_match(&prose)
    {
        return Ok(None);
    }
    // Indented rules look like code.
    let is_rules = |line: &Line| regex!(r"(?i)code.golf|shortest \w+ wins").is_match(&line.text);
    let mut blocks = blocks;
    let is_program = |before: &[Line]| {
        let caption = before.iter().rfind(|line| !line.is_blank());
        caption.is_some_and(|line| regex!(r"(?i)implementation|ungolfed|\b(?:example|sample|reference) (?:\w+ )?(?:code|program|solution|answer)|\bin (?:python|javascript)").is_match(&line.text))
    };
    blocks.retain(|(before, code)| !code.iter().any(is_rules) && !is_program(before));
    let asks = regex!(r"(?i)\b(?:output|print|draw|display|produce|reproduce|recreate)s?\b");
    let is_asked_for = |(before, _): &&(&[Line], &[Line])| {
        before
            .iter()
            .rfind(|line| !line.is_blank())
            .is_some_and(|line| asks.is_match(&line.text))
    };
    match (
        &blocks.iter().filter(is_asked_for).collect::<Vec<_>>()[..],
        &blocks[..],
    ) {
        ([(_, code)], _) => Ok(text(code)),
        ([], [(_, code)]) if is_inputless || prose.contains("kolmogorov") => Ok(text(code)),
        ([(_, first), (_, second), ..], _) => bail!(
            "the output may be the code block at line {} or at line {}; --block N chooses one",
            first[0].number,
            second[0].number
        ),
        _ => Ok(None),
    }
}
