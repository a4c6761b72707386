//! Packs JavaScript by replacing repeated substrings with characters that the program does not use, called keys.
//!
//! The data is each substring followed by its key, and then the text. The wrapper splits the data at a key and joins
//! the later parts with the first part. A substring therefore comes after the substrings whose keys it contains.

use std::cmp::Reverse;

use golf_model::random::SeededRng;

const QUOTES: [char; 3] = ['\'', '"', '`'];
/// The longest substring that is searched for. A longer repeat is built from several substrings.
const LONGEST: usize = 250;
/// A text of up to this size gets one full greedy search even if the time is up.
const SHORT_TEXT: usize = 4 << 10;
/// The deadline is checked before sorting a group of at least this many positions.
const LARGE_GROUP: usize = 32;
/// Symbols from this one on stand for substrings. Those from `FIRST_SEPARATOR` on separate the substrings.
const FIRST_SUBSTRING: u32 = 0x11_0000;
const FIRST_SEPARATOR: u32 = 0x12_0000;

/// The data with its quotes, and the keys as the wrapper takes them.
pub(crate) struct Compressed {
    pub data: String,
    pub keys: String,
}

/// Searches one text for substrings to replace.
pub(crate) struct Compressor<'a> {
    text: &'a str,
    /// Whether the wrapper lists the keys as ranges in a regex, and not one by one in a string.
    ranges: bool,
    quote: char,
    /// Ranges of characters that the text does not use, longest first.
    free: Vec<Vec<char>>,
}

impl<'a> Compressor<'a> {
    pub(crate) fn new(text: &'a str, ranges: bool) -> Self {
        let quote = QUOTES.into_iter().min_by_key(|&it| quoted(text, it).len());
        let quote = quote.unwrap_or('"');
        let ascii: Vec<char> = ('\x01'..='\x7f').collect();
        let runs = ascii.split(|&it| text.contains(it) || "\\[]^-$".contains(it));
        let is_key = |it: &char| !['\n', '\r', quote].contains(it);
        let keys = |run: &[char]| run.iter().copied().filter(is_key).collect();
        let mut free: Vec<Vec<char>> = runs.map(keys).collect();
        free.sort_by_key(|run| Reverse(run.len()));
        Compressor {
            text,
            ranges,
            quote,
            free,
        }
    }

    /// Repeatedly replaces the substring that saves most. Each saving is reduced at random by up to the fraction
    /// `noise`, so that different runs give different results.
    pub(crate) fn compress(
        &self,
        noise: f32,
        rng: &mut SeededRng,
        is_over: &dyn Fn() -> bool,
    ) -> Compressed {
        let keys = self.free.concat();
        // The text, and then the substrings.
        let mut parts = vec![self.text.chars().map(u32::from).collect::<Vec<_>>()];
        let is_quick = noise == 0.0 && self.text.len() <= SHORT_TEXT;
        let is_over = || !is_quick && is_over();
        while parts.len() <= keys.len() && !is_over() {
            let used = &keys[..parts.len()];
            let overhead =
                1 + self.key_list(used).len() - self.key_list(&used[..used.len() - 1]).len();
            let Some(substring) = self.best_repeat(&parts, overhead, noise, rng, &is_over) else {
                break;
            };
            let symbol = FIRST_SUBSTRING + parts.len() as u32;
            (parts.iter_mut()).for_each(|part| *part = replaced(part, &substring, symbol));
            parts.push(substring);
        }
        let mut order = Vec::new();
        visit(&parts, 0, &mut order);
        let key = |part: usize| keys[part - 1];
        let encode =
            |&it: &u32| char::from_u32(it).unwrap_or_else(|| key((it - FIRST_SUBSTRING) as usize));
        let mut data = String::new();
        for &part in &order {
            data.extend(parts[part].iter().map(encode));
            data.extend((part > 0).then(|| key(part)));
        }
        let listed: String = order[..order.len() - 1].iter().map(|&it| key(it)).collect();
        Compressed {
            data: quoted(&data, self.quote),
            keys: match self.ranges {
                true => self.key_list(&keys[..parts.len() - 1]),
                false => quoted(&listed, self.quote),
            },
        }
    }

    /// `keys` as the wrapper would list them.
    fn key_list(&self, keys: &[char]) -> String {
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
        overhead: usize,
        noise: f32,
        rng: &mut SeededRng,
        is_over: &dyn Fn() -> bool,
    ) -> Option<Vec<u32>> {
        let separated = parts.iter().zip(FIRST_SEPARATOR..);
        let all: Vec<u32> = (separated
            .flat_map(|(part, separator)| part.iter().copied().chain([separator])))
        .collect();
        let size = |it| {
            char::from_u32(it).map_or(1, |it| {
                it.len_utf8() + usize::from(is_escaped(it, self.quote))
            })
        };
        let (mut places, mut best) = (Vec::from_iter(0..all.len()), (0.0, 0..0));
        // A group is a range of `places` at which the same substring starts, with its length in symbols and in bytes.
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
                let saved = (count * (bytes - 1)).saturating_sub(bytes + overhead);
                if saved as f32 > best.0 {
                    let worth = saved as f32 * (1.0 - noise * rng.fraction());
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

/// Adds `part` to `order`, after every part that it refers to.
fn visit(parts: &[Vec<u32>], part: usize, order: &mut Vec<usize>) {
    if !order.contains(&part) {
        for inner in parts[part]
            .iter()
            .filter_map(|it| it.checked_sub(FIRST_SUBSTRING))
        {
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

/// The inverse of [`quoted`]. Any other spelling of a string gives `None`.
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

/// Expands the data as the wrapper would. Returns `None` if the text would grow past `limit` bytes.
pub(crate) fn expand(data: &str, keys: &str, ranges: bool, limit: usize) -> Option<String> {
    let mut text = unquoted(data)?;
    let class = regex::Regex::new(&character_class(keys)).ok();
    let class = class.filter(|_| !keys.contains(['\\', '^']));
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

fn character_class(keys: &str) -> String {
    let encode = |key: char| match key {
        '-' => "-".to_owned(),
        _ => format!("\\x{{{:x}}}", u32::from(key)),
    };
    format!("[{}]", keys.chars().map(encode).collect::<String>())
}
