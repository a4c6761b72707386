//! Tells headers from other headings, and cuts a post into one section for each.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{Block, CODE_START, Style};
use super::header::{self, Header};

/// A longer line is prose.
const HEADER_LIMIT: usize = 4096;
/// The same for a line that is neither a heading nor bold.
const PLAIN_HEADER_LIMIT: usize = 80;

pub(crate) struct Section<'a> {
    pub line: usize,
    pub header: Header,
    /// From the header on.
    pub blocks: &'a [Block],
}

/// Words that show a heading to be about an answer, not the start of one.
static COMMENTARY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)^[-−+]\s*[0-9]|\b(?:thanks|saved?|saving|edit|update|explanation|explained|",
        r"ungolfed|commented|examples?|tests?|steps?|cases?|how|usage|input|output|part|notes?|",
        r"answers|rules|hexdump|try)\b",
    ))
    .unwrap()
});

/// Words that head a second program in the language of the one before it.
static VARIANT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)^(?:$|(?:an? |my |the )?(?:old|older|original|previous|earlier|first|second|",
        r"another|other|alternat\w+|version|solution|approach|also|or)\b)",
    ))
    .unwrap()
});

pub(crate) fn is_text(block: &Block) -> bool {
    !matches!(block.style, Style::Code | Style::Comment) && !block.text.is_empty()
}

fn is_prominent(block: &Block) -> bool {
    matches!(block.style, Style::Heading(_) | Style::Bold)
}

/// `is_one_answer`: the post is known to be an answer, so it yields a section whatever it holds.
pub(crate) fn split(blocks: &[Block], is_one_answer: bool) -> Vec<Section<'_>> {
    let mut starts = headers(blocks, is_prominent);
    if starts.is_empty() {
        starts = headers(blocks, |block| {
            is_text(block) && block.text.len() <= PLAIN_HEADER_LIMIT
        });
    }
    if starts.is_empty() {
        return unclaimed(blocks, is_one_answer).into_iter().collect();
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
    // A later line that is no main heading, and has no code under it, only mentions a score.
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
        // `# Ruby`, and `61 bytes` on the line below.
        let title = blocks[..index]
            .last()
            .filter(|title| is_prominent(title) && title.text.len() <= HEADER_LIMIT);
        let title = title.map(|title| header::read(&title.text));
        let title =
            title.filter(|title| title.claim.is_none() && !COMMENTARY.is_match(&title.language));
        if let Some(title) =
            title.filter(|title| header.language.is_empty() && !VARIANT.is_match(&title.language))
        {
            header.language = title.language;
            header.flags.extend(title.flags);
        } else if let Some((_, before)) =
            starts.last().filter(|_| VARIANT.is_match(&header.language))
        {
            if !last_has_code {
                continue;
            }
            header.language.clone_from(&before.language);
            header.doubts.push(format!(
                "the header names no language; {} is taken from the one before it",
                before.language
            ));
        }
        starts.push((index, header));
        last_has_code = false;
    }
    starts
}

/// `first_style` is that of the post's first header, if there has been one.
fn is_header(block: &Block, header: &Header, first_style: Option<Style>, is_opening: bool) -> bool {
    let Some(claim) = &header.claim else {
        return false;
    };
    let name = header.language.split('(').next().unwrap_or_default();
    let is_commentary = |text| COMMENTARY.is_match(text);
    match (claim.unit, block.style) {
        // A paragraph that opens in bold, and comes to a number sooner or later.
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
        // A post that opens so is in a language of that name, whatever else the name means.
        (Some(_), Style::Heading(_)) if is_opening => true,
        (Some(_), _) => !is_commentary(if name.is_empty() { &block.text } else { name }),
    }
}

/// A post with code but no score can still be counted.
fn unclaimed(blocks: &[Block], is_one_answer: bool) -> Option<Section<'_>> {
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
            doubts: Vec::new(),
            ..header
        },
        blocks,
    })
}
