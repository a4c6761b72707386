//! The files of `definitions/`, each in the format of `golf.toml`. Parsing them all would take longer than the rest
//! of `golf`'s start, so a file is parsed only when its text has the word that is looked up.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};

use golf_model::config::{Config, LanguageSpec};
use golf_model::toml_file;

pub(crate) type Specs = BTreeMap<&'static str, &'static LanguageSpec>;

struct File {
    text: &'static str,
    in_lower_case: String,
    parsed: OnceLock<Config>,
}

static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/definitions");
    let file = |text: &'static str| File {
        text,
        in_lower_case: text.to_ascii_lowercase(),
        parsed: OnceLock::new(),
    };
    let texts = FOLDER.files().filter_map(|file| file.contents_utf8());
    texts.map(file).collect()
});

pub(crate) fn all() -> Specs {
    of_files(|_| true)
}

/// At least those that have one of the words as their name, title, alias or extension.
pub(crate) fn mentioning(words: &[&str]) -> Specs {
    let spellings = |word: &&str| {
        let word = word.to_ascii_lowercase();
        [
            format!("\"{word}\""),
            format!(".{word}]"),
            format!("\n{word} ="),
        ]
    };
    let spellings: Vec<String> = words.iter().flat_map(spellings).collect();
    of_files(|text| spellings.iter().any(|it| text.contains(it.as_str())))
}

fn of_files(is_wanted: impl Fn(&str) -> bool) -> Specs {
    let mut specs = Specs::new();
    let files: &'static [File] = &FILES;
    for file in files.iter().filter(|file| is_wanted(&file.in_lower_case)) {
        let parse = || toml_file::parse("definitions", file.text).expect("the tests parse each");
        let languages = &file.parsed.get_or_init(parse).languages;
        specs.extend(languages.iter().map(|(name, spec)| (name.as_str(), spec)));
    }
    specs
}
