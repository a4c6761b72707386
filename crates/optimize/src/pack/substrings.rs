//! Packs JavaScript by letting characters that it does not use stand for substrings that it repeats.
//!
//! The data is each substring followed by its key, and then the text. The wrapper splits the data at the first key,
//! and joins the other parts with the first. So a substring comes after those whose keys it holds.

use std::cmp::Reverse;

use super::dice::Dice;

const QUOTES: [char; 3] = ['\'', '"', '`'];
/// Substrings are looked for up to this length. A longer one is made of several.
const LONGEST: usize = 250;
/// A text of up to this size is crushed once even if the time is up.
const QUICK: usize = 4 << 10;
/// Sorting this many places is worth a look at the clock.
const LARGE_GROUP: usize = 32;
/// Symbols from here on stand for substrings, and those from `WALL` on part them.
const RULE: u32 = 0x11_0000;
const WALL: u32 = 0x12_0000;

/// The data with its quotes, and the keys as the wrapper takes them.
pub(crate) struct Crushed {
    pub data: String,
    pub keys: String,
}

pub(crate) struct Crusher<'a> {
    text: &'a str,
    /// Whether the keys are named by ranges in a pattern, rather than one by one in a string.
    ranges: bool,
    quote: char,
    /// Runs of characters that the text lacks, the longest first.
    free: Vec<Vec<char>>,
}

impl<'a> Crusher<'a> {
    pub(crate) fn new(text: &'a str, ranges: bool) -> Self {
        let quote = QUOTES.into_iter().min_by_key(|&it| quoted(text, it).len());
        let quote = quote.unwrap_or('"');
        let ascii: Vec<char> = ('\x01'..='\x7f').collect();
        let runs = ascii.split(|&it| text.contains(it) || "\\[]^-$".contains(it));
        let is_key = |it: &char| !['\n', '\r', quote].contains(it);
        let keys = |run: &[char]| run.iter().copied().filter(is_key).collect();
        let mut free: Vec<Vec<char>> = runs.map(keys).collect();
        free.sort_by_key(|run| Reverse(run.len()));
        Crusher {
            text,
            ranges,
            quote,
            free,
        }
    }

    /// Takes the substring that saves most, again and again. `noise` makes it misjudge each by up to that share.
    pub(crate) fn crush(&self, noise: f32, dice: &mut Dice, is_over: &dyn Fn() -> bool) -> Crushed {
        let keys = self.free.concat();
        // The text, and then the substrings.
        let mut parts = vec![self.text.chars().map(u32::from).collect::<Vec<_>>()];
        let is_quick = noise == 0.0 && self.text.len() <= QUICK;
        let is_over = || !is_quick && is_over();
        while parts.len() <= keys.len() && !is_over() {
            let used = &keys[..parts.len()];
            let upkeep = 1 + self.name(used).len() - self.name(&used[..used.len() - 1]).len();
            let Some(substring) = self.best_repeat(&parts, upkeep, noise, dice, &is_over) else {
                break;
            };
            let symbol = RULE + parts.len() as u32;
            (parts.iter_mut()).for_each(|part| *part = replaced(part, &substring, symbol));
            parts.push(substring);
        }
        let mut order = Vec::new();
        visit(&parts, 0, &mut order);
        let key = |part: usize| keys[part - 1];
        let spell = |&it: &u32| char::from_u32(it).unwrap_or_else(|| key((it - RULE) as usize));
        let mut data = String::new();
        for &part in &order {
            data.extend(parts[part].iter().map(spell));
            data.extend((part > 0).then(|| key(part)));
        }
        let listed: String = order[..order.len() - 1].iter().map(|&it| key(it)).collect();
        Crushed {
            data: quoted(&data, self.quote),
            keys: match self.ranges {
                true => self.name(&keys[..parts.len() - 1]),
                false => quoted(&listed, self.quote),
            },
        }
    }

    /// These keys, as the wrapper would name them.
    fn name(&self, keys: &[char]) -> String {
        let used = |run: &Vec<char>| {
            run.iter()
                .filter(|it| keys.contains(it))
                .collect::<String>()
        };
        let shortened = |run: String| match run.len() {
            4.. if self.ranges => format!("{}-{}", &run[..1], &run[run.len() - 1..]),
            _ => run,
        };
        self.free.iter().map(used).map(shortened).collect()
    }

    fn best_repeat(
        &self,
        parts: &[Vec<u32>],
        upkeep: usize,
        noise: f32,
        dice: &mut Dice,
        is_over: &dyn Fn() -> bool,
    ) -> Option<Vec<u32>> {
        let walled = parts.iter().zip(WALL..);
        let all: Vec<u32> =
            (walled.flat_map(|(part, wall)| part.iter().copied().chain([wall]))).collect();
        let size = |it| {
            char::from_u32(it).map_or(1, |it| {
                it.len_utf8() + usize::from(is_escaped(it, self.quote))
            })
        };
        let (mut places, mut best) = (Vec::from_iter(0..all.len()), (0.0, 0..0));
        // Each is a range of `places` at which the same substring starts, with its length and its bytes.
        let mut groups = vec![(0..places.len(), 0, 0)];
        while let Some((group, length, bytes)) = groups.pop() {
            if group.len() >= LARGE_GROUP && is_over() {
                break;
            }
            let mut start = group.start;
            places[group.clone()].sort_by_key(|&at| all[at + length]);
            for alike in places[group].chunk_by(|a, b| all[a + length] == all[b + length]) {
                let (bytes, length) = (bytes + size(all[alike[0] + length]), length + 1);
                let (mut count, mut end) = (0, 0);
                for &at in alike {
                    if at >= end {
                        (count, end) = (count + 1, at + length);
                    }
                }
                let saved = (count * (bytes - 1)).saturating_sub(bytes + upkeep);
                if saved as f32 > best.0 {
                    let worth = saved as f32 * (1.0 - noise * dice.fraction());
                    if worth > best.0 {
                        best = (worth, alike[0]..alike[0] + length);
                    }
                }
                if count > 1 && length < LONGEST {
                    groups.push((start..start + alike.len(), length, bytes));
                }
                start += alike.len();
            }
        }
        (!best.1.is_empty()).then(|| all[best.1].to_vec())
    }
}

fn replaced(mut rest: &[u32], substring: &[u32], symbol: u32) -> Vec<u32> {
    let mut result = Vec::new();
    while let Some((&first, others)) = rest.split_first() {
        let after = rest.strip_prefix(substring);
        result.push(if after.is_some() { symbol } else { first });
        rest = after.unwrap_or(others);
    }
    result
}

/// Lists a part after all that it refers to.
fn visit(parts: &[Vec<u32>], part: usize, order: &mut Vec<usize>) {
    if !order.contains(&part) {
        for inner in parts[part].iter().filter_map(|it| it.checked_sub(RULE)) {
            visit(parts, inner as usize, order);
        }
        order.push(part);
    }
}

fn is_escaped(character: char, quote: char) -> bool {
    [quote, '\\', '\r', '\0'].contains(&character) || character == '\n' && quote != '`'
}

fn quoted(text: &str, quote: char) -> String {
    let mut string = String::from(quote);
    for character in text.chars() {
        match character {
            '\0' => string += "\\x00",
            '\r' => string += "\\r",
            '\n' if quote != '`' => string += "\\n",
            '{' if quote == '`' && string.ends_with('$') => string += "\\{",
            _ if is_escaped(character, quote) => string.extend(['\\', character]),
            _ => string.push(character),
        }
    }
    string.push(quote);
    string
}

/// Only what [`quoted`] writes.
fn unquoted(string: &str) -> Option<String> {
    let quote = string.chars().next()?;
    let inside = string.strip_prefix(quote)?.strip_suffix(quote)?;
    let (mut characters, mut text) = (inside.chars(), String::new());
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next()? {
                'x' => characters.nth(1).map(|_| '\0')?,
                'r' => '\r',
                'n' => '\n',
                other => other,
            },
            _ => character,
        });
    }
    (quoted(&text, quote) == string).then_some(text)
}

/// Does what the wrapper does, unless the text would grow past `limit`.
pub(crate) fn expand(data: &str, keys: &str, ranges: bool, limit: usize) -> Option<String> {
    let class = regex::Regex::new(&class(keys)).ok();
    let (mut text, class) = (
        unquoted(data)?,
        class.filter(|_| !keys.contains(['\\', '^'])),
    );
    let mut listed = if ranges {
        String::new()
    } else {
        unquoted(keys)?
    };
    loop {
        let next = match ranges {
            true => class.as_ref()?.find(&text).map(|it| it.as_str().to_owned()),
            false => (!listed.is_empty()).then(|| listed.remove(0).to_string()),
        };
        let Some(key) = next else {
            return Some(text);
        };
        let (substring, rest) = text.split_once(&key)?;
        if rest.matches(&key).count() * substring.len() + rest.len() > limit {
            return None;
        }
        text = rest.replace(&key, substring);
    }
}

fn class(keys: &str) -> String {
    let spell = |key: char| match key {
        '-' => "-".to_owned(),
        _ => format!("\\x{{{:x}}}", u32::from(key)),
    };
    format!("[{}]", keys.chars().map(spell).collect::<String>())
}
