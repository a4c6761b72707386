//! Finds the cost of flags in the text under a header, such as `+1 for -p` or `45 bytes of code + 1 for the option`.

use super::sections::{Section, is_text};
use crate::markup::blocks::{CODE_END, CODE_START};

/// Returns the extra cost that the text states, and the flags if it names them.
pub(crate) fn in_prose(section: &Section) -> Option<(f64, Vec<String>)> {
    let prose = section.blocks.iter().skip(1).filter(|block| is_text(block));
    let mut lines = prose.map(|block| block.text.as_str());
    lines.clone().find_map(for_flags).or_else(|| {
        let total = section.header.claim.as_ref()?.total;
        Some((lines.find_map(|line| sum_to(total, line))?, Vec::new()))
    })
}

/// Returns the first flags that appear as inline code, alone or after the language's name: `-p`, `perl -pe`.
pub(crate) fn flags_in_prose(section: &Section) -> Option<Vec<String>> {
    let mention = regex!(&format!(r"{CODE_START}(?:(\w+) )?(-[\pL0][^ {CODE_END}]*)"));
    let mut prose = section.blocks.iter().skip(1).filter(|block| is_text(block));
    let found = prose.find_map(|block| mention.captures(&block.text))?;
    let command = found.get(1).map_or("", |word| word.as_str());
    let is_own = section.header.language.to_lowercase().starts_with(command);
    shlex::split(&found[2]).filter(|_| is_own)
}

fn for_flags(line: &str) -> Option<(f64, Vec<String>)> {
    const COST: &str = r"(?<cost>[0-9]{1,2})(?: (?:extra )?(?:bytes?|char(?:acter)?s?))?";
    // `\x02` and `\x03` are `CODE_START` and `CODE_END`.
    const FLAGS: &str = r"(?:\x02(?<quoted>-[^\x03]+)\x03|\B(?<bare>-\pL\w*|-0\w*))";
    const NOUN: &str = r"(?:(?:command[- ]line )?(?:flags?|options?|switch(?:es)?) )?";
    let cost_first = regex!(&format!(
        r"(?i)(?:(?:\+ ?|plus |includes |including |added ){COST}(?: added)? \(?for|bytes of code,? \+) (?:the |using )?{NOUN}{FLAGS}"
    ));
    let flags_first = regex!(&format!(r"(?i){FLAGS} {NOUN}\(\+ ?{COST}\)"));
    let found = cost_first
        .captures(line)
        .or_else(|| flags_first.captures(line))?;
    let flags = found.name("quoted").or(found.name("bare"))?.as_str();
    let cost = found
        .name("cost")
        .and_then(|cost| cost.as_str().parse().ok());
    Some((
        cost.unwrap_or(golf_model::score::flag_cost(flags) as f64),
        shlex::split(flags)?,
    ))
}

/// Finds a sum that equals `total`, as in `43 bytes for the code, +1 for the argument`, and returns its extra cost.
fn sum_to(total: f64, line: &str) -> Option<f64> {
    let sum = regex!(r"(?i)\b([0-9]+) (?:bytes?|char|for|of)[^0-9+]{0,40}(?:\+|plus) ?([0-9]+)\b");
    let found = sum.captures(line)?;
    let (code, extra): (f64, f64) = (found[1].parse().ok()?, found[2].parse().ok()?);
    (code + extra == total && extra < code).then_some(extra)
}
