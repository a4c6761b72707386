//! Finds the answer headers among a post's headings, and splits the post into one section for each.

use super::header::{self, Header};
use crate::markup::blocks::{Block, CODE_START, Style};

/// A line of more bytes than this is never a header.
const HEADER_LIMIT: usize = 4096;
/// The length limit for a header that is neither a heading nor bold.
const PLAIN_HEADER_LIMIT: usize = 80;

pub(crate) struct Section<'a> {
    pub line: usize,
    pub header: Header,
    /// The section's blocks, starting with its header.
    pub blocks: &'a [Block],
}

/// Whether a heading comments on an answer, as `Explanation` does, instead of starting one.
fn is_commentary(text: &str) -> bool {
    regex!(concat!(
        r"(?i)^[-−+]\s*[0-9]|\b(?:thanks|saved?|saving|edit|update|explanation|explained|",
        r"ungolfed|commented|examples?|tests?|steps?|cases?|how|usage|input|output|part|notes?|",
        r"answers|rules|hexdump|try)\b",
    ))
    .is_match(text)
}

/// Whether a heading, such as `Old version`, starts another program in the language of the one before it.
fn is_variant(text: &str) -> bool {
    regex!(concat!(
        r"(?i)^(?:$|(?:an? |my |the )?(?:old|older|original|previous|earlier|first|second|",
        r"another|other|alternat\w+|version|solution|approach|also|or)\b)",
    ))
    .is_match(text)
}

pub(crate) fn is_text(block: &Block) -> bool {
    !matches!(block.style, Style::Code | Style::Comment) && !block.text.is_empty()
}

fn is_prominent(block: &Block) -> bool {
    matches!(block.style, Style::Heading(_) | Style::Bold)
}

/// Splits a post into answers. If `is_one_answer` is set, there is a section even if no header or code is found.
pub(crate) fn split(blocks: &[Block], is_one_answer: bool) -> Vec<Section<'_>> {
    let mut starts = headers(blocks, is_prominent);
    if starts.is_empty() {
        starts = headers(blocks, |block| {
            is_text(block) && block.text.len() <= PLAIN_HEADER_LIMIT
        });
    }
    if starts.is_empty() {
        return section_without_claim(blocks, is_one_answer)
            .into_iter()
            .collect();
    }
    let ends: Vec<usize> = starts.iter().skip(1).map(|(index, _)| *index).collect();
    let spans = starts
        .into_iter()
        .zip(ends.into_iter().chain([blocks.len()]));
    let section = |((start, header), end): ((usize, Header), usize)| Section {
        line: blocks[start].line,
        header,
        blocks: &blocks[start..end],
    };
    // A later header with no code under it only mentions a score, unless it is a main heading.
    let is_answer = |(index, section): &(usize, Section)| {
        let has_code = |block: &Block| {
            block.style == Style::Code
                || block.text.starts_with(CODE_START)
                || !block.links.is_empty()
        };
        *index == 0
            || matches!(section.blocks[0].style, Style::Heading(1 | 2))
            || section.blocks.iter().any(has_code)
    };
    let sections = spans.map(section).enumerate().filter(is_answer);
    sections.map(|(_, section)| section).collect()
}

/// The headers among the lines that are `eligible`, each with the index of its block.
fn headers(blocks: &[Block], eligible: impl Fn(&Block) -> bool) -> Vec<(usize, Header)> {
    let opening = blocks.iter().position(is_text);
    let mut starts: Vec<(usize, Header)> = Vec::new();
    let mut last_has_code = false;
    for (index, block) in blocks.iter().enumerate() {
        last_has_code |= block.style == Style::Code;
        if !eligible(block) || block.text.len() > HEADER_LIMIT {
            continue;
        }
        let mut header = header::read(&block.text);
        let first_style = starts.first().map(|(first, _)| blocks[*first].style);
        if !is_header(block, &header, first_style, opening == Some(index)) {
            continue;
        }
        // The language may be on a line of its own, as with `# Ruby` above `61 bytes`.
        let title = blocks[..index]
            .last()
            .filter(|title| is_prominent(title) && title.text.len() <= HEADER_LIMIT);
        let title = title.map(|title| header::read(&title.text));
        let title = title.filter(|title| title.claim.is_none() && !is_commentary(&title.language));
        if let Some(title) =
            title.filter(|title| header.language.is_empty() && !is_variant(&title.language))
        {
            header.language = title.language;
            header.flags.extend(title.flags);
        } else if let Some((_, before)) = starts.last().filter(|_| is_variant(&header.language)) {
            if !last_has_code {
                continue;
            }
            header.language.clone_from(&before.language);
            header.warnings.push(format!(
                "the header names no language; {} is taken from the one before it",
                before.language
            ));
        }
        starts.push((index, header));
        last_has_code = false;
    }
    starts
}

/// Whether a line starts an answer. `first_style` is the style of the post's first header, if one was found.
fn is_header(block: &Block, header: &Header, first_style: Option<Style>, is_opening: bool) -> bool {
    let Some(claim) = &header.claim else {
        return false;
    };
    let name = header.language.split('(').next().unwrap_or_default();

    match (claim.unit, block.style) {
        // This is a paragraph that starts in bold and happens to contain a number.
        (_, Style::Bold) if name.len() > PLAIN_HEADER_LIMIT => false,
        (None, Style::Plain) => false,
        (None, style) => {
            !name.is_empty()
                && first_style.is_none_or(|first| first == style)
                && !is_commentary(&block.text)
        }
        (Some(_), Style::Plain) => {
            name.split_whitespace().count() <= 3 && !is_commentary(&block.text)
        }
        // A post's first heading names a language, even if the name is also a word such as `Test`.
        (Some(_), Style::Heading(_)) if is_opening => true,
        (Some(_), _) => !is_commentary(if name.is_empty() { &block.text } else { name }),
    }
}

/// Returns the section of a post that claims no score. Its code can still be counted.
fn section_without_claim(blocks: &[Block], is_one_answer: bool) -> Option<Section<'_>> {
    let code = blocks.iter().position(|block| block.style == Style::Code);
    if code.is_none() && !is_one_answer {
        return None;
    }
    let mut titles = blocks[..code.unwrap_or(0)]
        .iter()
        .filter(|block| is_prominent(block));
    let title = titles.find(|block| block.text.len() <= HEADER_LIMIT);
    let header = title
        .map(|block| header::read(&block.text))
        .unwrap_or_default();
    Some(Section {
        line: title.or(blocks.first()).map_or(1, |block| block.line),
        header: Header {
            claim: None,
            warnings: Vec::new(),
            ..header
        },
        blocks,
    })
}
