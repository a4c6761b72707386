//! Tells headers from other headings, and cuts a post into one section for each.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{Block, CODE_END, CODE_START, Style};
use super::header::{self, Header};

/// A longer line is prose.
const HEADER_LIMIT: usize = 4096;

pub struct Section<'a> {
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

fn is_text(block: &Block) -> bool {
    !matches!(block.style, Style::Code | Style::Comment) && !block.text.is_empty()
}

fn is_prominent(block: &Block) -> bool {
    matches!(block.style, Style::Heading(_) | Style::Bold)
}

/// `is_one_answer`: the post is known to be an answer, so it yields a section whatever it holds.
pub fn split(blocks: &[Block], is_one_answer: bool) -> Vec<Section<'_>> {
    let opening = blocks.iter().position(is_text);
    let mut starts: Vec<(usize, Header)> = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let is_opening = opening == Some(index);
        if !(is_prominent(block) || is_opening) || block.text.len() > HEADER_LIMIT {
            continue;
        }
        let mut header = header::read(&block.text);
        let Some(claim) = &header.claim else { continue };
        let like_the_first = starts
            .first()
            .is_none_or(|(first, _)| blocks[*first].style == block.style);
        let is_header = match claim.unit {
            Some(_) => is_prominent(block) || header.language.split(' ').count() <= 3,
            None => is_prominent(block) && like_the_first && !header.language.is_empty(),
        };
        let name = header.language.split('(').next().unwrap_or_default();
        let subject = if claim.unit.is_some() && !name.is_empty() {
            name
        } else {
            &block.text
        };
        // A post that opens so is in a language of that name, whatever else the name means.
        let is_title =
            is_opening && claim.unit.is_some() && matches!(block.style, Style::Heading(_));
        if !is_header || (COMMENTARY.is_match(subject) && !is_title) {
            continue;
        }
        if let Some((_, before)) = starts.last().filter(|_| VARIANT.is_match(&header.language)) {
            header.language.clone_from(&before.language);
            header.doubts.push(format!(
                "the header names no language; {} is taken from the one before it",
                before.language
            ));
        }
        starts.push((index, header));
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
    spans.map(section).collect()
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

impl Section<'_> {
    /// The cost and the flags of `112 bytes of code, +1 for -s`, in the text under the header.
    pub fn surcharge_in_prose(&self) -> Option<(f64, Vec<String>)> {
        static SURCHARGE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!(
                r"(?i)(?:\+ ?|plus |includes )([0-9]{{1,2}})(?: bytes?)? \(?for (?:the |using )?(?:flags? )?(?:{CODE_START}(-[^{CODE_END}]+)|(-\w+))"
            ))
            .unwrap()
        });
        let mut prose = self.blocks.iter().skip(1).filter(|block| is_text(block));
        let found = prose.find_map(|block| SURCHARGE.captures(&block.text))?;
        let (_, [cost, flags]) = found.extract();
        Some((cost.parse().ok()?, shlex::split(flags)?))
    }
}
