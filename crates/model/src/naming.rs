//! Matches the names of files and folders to the names of tasks.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// Combining accents, which macOS stores separately from their letters in file names.
const ACCENTS: std::ops::Range<char> = '\u{300}'..'\u{370}';

/// Names with more words than this get no fuzzy matching.
const MAX_WORDS: usize = 12;

/// An index of names that ignores letter case, punctuation and leading zeros.
#[derive(Default)]
pub struct NameIndex {
    by_lower_case: HashMap<String, String>,
    /// The value is `None` if several names have the same normalised form.
    by_normalized: HashMap<String, Option<String>>,
}

impl NameIndex {
    /// Indexes `names`. If several differ only in letter case, the first one wins.
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> NameIndex {
        let mut spellings = NameIndex::default();
        for name in names {
            let lower_case = spellings.by_lower_case.entry(name.to_ascii_lowercase());
            lower_case.or_insert_with(|| name.to_owned());
            spellings.add(name, name);
        }
        spellings
    }

    /// Makes `spelling` an alias of `name`.
    pub fn add(&mut self, spelling: &str, name: &str) {
        let slot = self.by_normalized.entry(normalize(spelling));
        (slot.or_insert_with(|| Some(name.to_owned()))).take_if(|known| known != name);
    }

    /// Returns the name that `spelling` stands for, unless it is unknown or ambiguous.
    pub fn find(&self, spelling: &str) -> Option<&str> {
        let loosely = || self.by_normalized.get(&normalize(spelling))?.as_ref();
        let name = self.by_lower_case.get(&spelling.to_ascii_lowercase());
        name.or_else(loosely).map(String::as_str)
    }

    /// Returns the name that `spelling` contains, misspells or abbreviates, if only one name fits.
    pub(crate) fn guess(&self, spelling: &str) -> Option<&str> {
        let words = words(spelling);
        if words.len() > MAX_WORDS || words.iter().any(|word| word.starts_with("test")) {
            return None;
        }
        let runs = (1..=words.len()).rev().flat_map(|len| words.windows(len));
        let mut runs = runs.map(|run| run.join(" "));
        runs.find_map(|run| self.find(&run).or_else(|| self.misspelled_by(&run)))
            .or_else(|| self.shortened_to(&words))
    }

    /// Allows about one typo in eight letters, and none in a number.
    fn misspelled_by(&self, spelling: &str) -> Option<&str> {
        let own = normalize(spelling);
        let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
        let is_near = |known: &str| {
            let max_typos = own.len().min(known.len()).div_ceil(7).saturating_sub(1);
            own.len().abs_diff(known.len()) <= max_typos
                && digits(known) == digits(&own)
                && strsim::osa_distance(known, &own) <= max_typos
        };
        let near = self
            .by_normalized
            .iter()
            .filter(|(known, _)| is_near(known));
        unambiguous(near.filter_map(|(_, name)| name.as_deref()))
    }

    /// Matches abbreviations such as `leap` and `look_say`. The first word must be a prefix of the name's first word,
    /// and the others must be prefixes of later words.
    fn shortened_to(&self, short: &[String]) -> Option<&str> {
        let short: Vec<&String> = short.iter().filter(|word| *word != "the").collect();
        let (first, later) = short.split_first()?;
        let begins = |word: &str, short: &str| match short.contains(char::is_alphabetic) {
            true => word.starts_with(short.strip_suffix('s').unwrap_or(short)),
            false => word == short,
        };
        let fits = |name: &&str| {
            let mut words = words(name).into_iter();
            words.next().is_some_and(|word| begins(&word, first))
                && (later.iter()).all(|short| words.any(|word| begins(&word, short)))
        };
        let is_long_enough = short.iter().map(|word| word.len()).sum::<usize>() >= 4;
        let names = self.by_lower_case.values().map(String::as_str);
        unambiguous(names.filter(fits).filter(|_| is_long_enough))
    }
}

/// Returns the shortest name if all the others extend it, as `primes-long` extends `primes`.
fn unambiguous<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let names: Vec<&str> = names.collect();
    let shortest = *names.iter().min_by_key(|name| name.len())?;
    (names.iter().all(|name| name.starts_with(shortest))).then_some(shortest)
}

/// Splits a name at punctuation, digits and camel case into lower-case words without accents.
pub fn words(name: &str) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '√';
    let is_ignored = |c: &char| ACCENTS.contains(c) || "'’".contains(*c);
    let name: Vec<char> = name.nfd().filter(|c| !is_ignored(c)).collect();
    let same_word = |&a: &char, &b: &char| {
        is_in_word(a)
            && is_in_word(b)
            && a.is_ascii_digit() == b.is_ascii_digit()
            && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = name.chunk_by(same_word).filter(|word| is_in_word(word[0]));
    words
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

/// Normalises a name, so that `Fizz Buzz` equals `fizz_buzz` and `task7` equals `task007`.
fn normalize(name: &str) -> String {
    let is_separator = |c: char| {
        c.is_ascii_punctuation() || c.is_whitespace() || "’–—".contains(c) || ACCENTS.contains(&c)
    };
    let (mut kept, mut before) = (String::new(), ' ');
    let mut rest = name.chars().flat_map(char::to_lowercase).peekable();
    while let Some(c) = rest.next() {
        let is_padding =
            c == '0' && !before.is_ascii_digit() && rest.peek().is_some_and(char::is_ascii_digit);
        if is_padding {
            continue;
        }
        // Keep numbers apart, so that `1-12` differs from `11-2`.
        if c.is_ascii_digit() && !before.is_ascii_digit() {
            kept.push('-');
        }
        kept.extend(Some(c).filter(|&c| !is_separator(c)));
        before = c;
    }
    if kept.is_empty() {
        name.to_owned()
    } else {
        kept
    }
}

/// Calls `find` on the file's folder, then on prefixes of its name, then on the folders above, until one matches. So
/// `cannon/a.py`, `cannon.py` and `cannon_v2.py` all match `cannon`.
pub fn named_by<T>(file: &Path, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    let file = std::path::absolute(file).ok()?;
    let mut folders = (file.ancestors().skip(1)).filter_map(|dir| dir.file_name()?.to_str());
    let by_name = || {
        let stem = file.file_stem()?.to_str()?;
        let ends = stem.rmatch_indices(['-', '_', '.', ' ']).map(|(at, _)| at);
        [stem.len()]
            .into_iter()
            .chain(ends)
            .find_map(|end| find(&stem[..end]))
    };
    (folders.next().and_then(&find))
        .or_else(by_name)
        .or_else(|| folders.find_map(&find))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_finds_its_task_however_it_is_spelled() {
        let names = [
            "fizz-buzz",
            "primes",
            "primes-long",
            "task007",
            "1-12",
            "11-2",
            "ab",
            "a-b",
        ];
        let spellings = NameIndex::of(names.into_iter());
        for (path, task) in [
            ("/Fizz Buzz/python.py", Some("fizz-buzz")),
            ("/c/FizzBuzz.c", Some("fizz-buzz")),
            ("/Primes (Long)/old/a.py", Some("primes-long")),
            ("/primes_long_v2.py", Some("primes-long")),
            ("/task7.py", Some("task007")),
            ("/task70.py", None),
            ("/01_12.py", Some("1-12")),
            ("/112.py", None),
            ("/AB.py", Some("ab")),
            ("/a+b.py", None),
        ] {
            assert_eq!(
                named_by(path.as_ref(), |it| spellings.find(it)),
                task,
                "{path}"
            );
        }
    }

    #[test]
    fn a_guess_is_made_where_only_one_name_fits() {
        let names = "odd-numbers odd-numbers-long tall-tales tall-ships rule-30 sierpiński-gasket √5 day-of-rest";
        let spellings = NameIndex::of(names.split(' '));
        for (spelling, name) in [
            ("hole 7 - Odd Numbers (Long) ", Some("odd-numbers-long")),
            ("myOddNumbersMINI", Some("odd-numbers")),
            ("Golden ( √5 )", Some("√5")),
            ("odd_number", Some("odd-numbers")),
            ("tall-tails", None),
            ("tall-shpis", Some("tall-ships")),
            ("tall_t", Some("tall-tales")),
            ("sierpinski", Some("sierpiński-gasket")),
            ("day-of-the-rest", Some("day-of-rest")),
            ("tall", None),
            ("odd", None),
            ("rule-31", None),
            ("rule3", None),
            ("test_odd_numbers", None),
        ] {
            assert_eq!(spellings.guess(spelling), name, "{spelling}");
        }
    }
}
