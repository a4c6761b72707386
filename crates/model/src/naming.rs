//! Tells from a file's path which task it is for.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// As macOS writes them in names, apart from their letters.
const ACCENTS: std::ops::Range<char> = '\u{300}'..'\u{370}';

/// A longer name is not guessed at.
const MOST_WORDS: usize = 12;

/// Names, to be found however a file or a folder spells them.
#[derive(Default)]
pub struct Spellings {
    by_lower_case: HashMap<String, String>,
    /// `None` where several names share the key.
    by_letters: HashMap<String, Option<String>>,
}

impl Spellings {
    /// Of names that differ only in case, the first is found.
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Spellings {
        let mut spellings = Spellings::default();
        for name in names {
            let lower_case = spellings.by_lower_case.entry(name.to_ascii_lowercase());
            lower_case.or_insert_with(|| name.to_owned());
            spellings.add(name, name);
        }
        spellings
    }

    pub fn add(&mut self, spelling: &str, name: &str) {
        let slot = self.by_letters.entry(letters(spelling));
        (slot.or_insert_with(|| Some(name.to_owned()))).take_if(|known| known != name);
    }

    pub fn find(&self, spelling: &str) -> Option<&str> {
        let loosely = || self.by_letters.get(&letters(spelling))?.as_ref();
        let name = self.by_lower_case.get(&spelling.to_ascii_lowercase());
        name.or_else(loosely).map(String::as_str)
    }

    /// For a spelling that is not found: the name that it holds, misspells or shortens, if only one fits.
    pub(crate) fn guess(&self, spelling: &str) -> Option<&str> {
        let words = words(spelling);
        if words.len() > MOST_WORDS || words.iter().any(|word| word.starts_with("test")) {
            return None;
        }
        let runs = (1..=words.len()).rev().flat_map(|len| words.windows(len));
        let mut runs = runs.map(|run| run.join(" "));
        runs.find_map(|run| self.find(&run).or_else(|| self.misspelled_by(&run)))
            .or_else(|| self.shortened_to(&words))
    }

    /// One slip in eight letters, and none in a number.
    fn misspelled_by(&self, spelling: &str) -> Option<&str> {
        let own = letters(spelling);
        let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
        let is_near = |known: &str| {
            let most = own.len().min(known.len()).div_ceil(7).saturating_sub(1);
            own.len().abs_diff(known.len()) <= most
                && digits(known) == digits(&own)
                && strsim::osa_distance(known, &own) <= most
        };
        let near = self.by_letters.iter().filter(|(known, _)| is_near(known));
        only(near.filter_map(|(_, name)| name.as_deref()))
    }

    /// `leap`, `look_say` and `tongue_twist` begin their name's first word, and then later ones.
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
        let is_telling = short.iter().map(|word| word.len()).sum::<usize>() >= 4;
        let names = self.by_lower_case.values().map(String::as_str);
        only(names.filter(fits).filter(|_| is_telling))
    }
}

/// The one name, which others may only lengthen, as `primes-long` does `primes`.
fn only<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let names: Vec<&str> = names.collect();
    let shortest = *names.iter().min_by_key(|name| name.len())?;
    (names.iter().all(|name| name.starts_with(shortest))).then_some(shortest)
}

/// In lower case and without accents. Digits are apart from letters, and a capital after a small letter begins one.
pub fn words(name: &str) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '√';
    let is_silent = |c: &char| ACCENTS.contains(c) || "'’".contains(*c);
    let name: Vec<char> = name.nfd().filter(|c| !is_silent(c)).collect();
    let goes_on = |&a: &char, &b: &char| {
        is_in_word(a)
            && is_in_word(b)
            && a.is_ascii_digit() == b.is_ascii_digit()
            && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = name.chunk_by(goes_on).filter(|word| is_in_word(word[0]));
    words
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

/// What `Fizz Buzz`, `fizz_buzz` and `FizzBuzz` have in common, and `task7` and `task007`.
fn letters(name: &str) -> String {
    let is_filler = |c: char| {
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
        // `1-12` is not `11-2`.
        if c.is_ascii_digit() && !before.is_ascii_digit() {
            kept.push('-');
        }
        kept.extend(Some(c).filter(|&c| !is_filler(c)));
        before = c;
    }
    if kept.is_empty() {
        name.to_owned()
    } else {
        kept
    }
}

/// What a file's folder, its name or a folder further up points to: `cannon/a.py`, `cannon.py`, `cannon_v2.py`.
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
        let spellings = Spellings::of(names.into_iter());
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
        let spellings = Spellings::of(names.split(' '));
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
