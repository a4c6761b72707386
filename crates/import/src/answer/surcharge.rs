//! What the text under a header adds to the code: `+1 for -p`, `45 bytes of code + 1 for the option`.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{CODE_END, CODE_START};
use super::sections::{Section, is_text};

/// The cost, and the flags if they are named.
pub(crate) fn in_prose(section: &Section) -> Option<(f64, Vec<String>)> {
    let prose = section.blocks.iter().skip(1).filter(|block| is_text(block));
    let mut lines = prose.map(|block| block.text.as_str());
    lines.clone().find_map(for_flags).or_else(|| {
        let total = section.header.claim.as_ref()?.total;
        Some((lines.find_map(|line| sum_to(total, line))?, Vec::new()))
    })
}

/// The first flags that the text shows as code, alone or after the language's name: `-p`, `perl -pe`.
pub(crate) fn flags_in_prose(section: &Section) -> Option<Vec<String>> {
    static FLAGS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"{CODE_START}(?:(\w+) )?(-[\pL0][^ {CODE_END}]*)")).unwrap()
    });
    let mut prose = section.blocks.iter().skip(1).filter(|block| is_text(block));
    let found = prose.find_map(|block| FLAGS.captures(&block.text))?;
    let command = found.get(1).map_or("", |word| word.as_str());
    let is_own = section.header.language.to_lowercase().starts_with(command);
    shlex::split(&found[2]).filter(|_| is_own)
}

fn for_flags(line: &str) -> Option<(f64, Vec<String>)> {
    static SHAPES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let cost = r"(?<cost>[0-9]{1,2})(?: (?:extra )?(?:bytes?|char(?:acter)?s?))?";
        let stated = format!(r"(?:\+ ?|plus |includes |including |added ){cost}(?: added)? \(?for");
        let flags = format!(
            r"(?:{CODE_START}(?<quoted>-[^{CODE_END}]+){CODE_END}|\B(?<bare>-\pL\w*|-0\w*))"
        );
        let kind = r"(?:(?:command[- ]line )?(?:flags?|options?|switch(?:es)?) )?";
        [
            format!(r"(?i)(?:{stated}|bytes of code,? \+) (?:the |using )?{kind}{flags}"),
            format!(r"(?i){flags} {kind}\(\+ ?{cost}\)"),
        ]
        .map(|pattern| Regex::new(&pattern).unwrap())
    });
    let found = SHAPES.iter().find_map(|shape| shape.captures(line))?;
    let flags = found.name("quoted").or(found.name("bare"))?.as_str();
    let cost = found
        .name("cost")
        .and_then(|cost| cost.as_str().parse().ok());
    Some((
        cost.unwrap_or(golf_model::score::flag_cost(flags) as f64),
        shlex::split(flags)?,
    ))
}

/// The smaller term of a sum, such as `43 bytes for the code, +1 for the argument`, that comes to the claim.
fn sum_to(total: f64, line: &str) -> Option<f64> {
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b([0-9]+) (?:bytes?|char|for|of)[^0-9+]{0,40}(?:\+|plus) ?([0-9]+)\b")
            .unwrap()
    });
    let found = SUM.captures(line)?;
    let (code, extra): (f64, f64) = (found[1].parse().ok()?, found[2].parse().ok()?);
    (code + extra == total && extra < code).then_some(extra)
}
