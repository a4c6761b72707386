//! What a file's name says of it, where no language has its extension.

use golf_model::cases;
use golf_model::node::Node;

/// Folders that tools make, which can be huge.
pub(crate) const TOOL_FOLDERS: [&str; 5] = [
    ".git",
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
];

const DATA: &str = "data, not a program";
/// Extensions, and what such a file is.
const NOT_PROGRAMS: [(&str, &str); 6] = [
    ("pdf", "a PDF, not a program"),
    ("doc docx odt rtf pages pptx", "a document, not a program"),
    ("png jpg jpeg gif heic webp svg", "a picture, not a program"),
    (
        "rar 7z tar gz tgz bz2 xz",
        "an archive, but only zips are opened",
    ),
    (
        "in out ans csv xlsx ods json xml toml yml yaml ini cfg iml lock log mod sum",
        DATA,
    ),
    ("exe pyc class jar o lnk", "not source code"),
];
/// Names that any repository has, whatever their extension.
const BOILERPLATE: &str =
    "readme license licence requirements pyvenv makefile dockerfile cmakelists";
/// How the names of other text files that are no programs begin.
const PROSE: &str = "readme licen notes statement input output expected sample example";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// What a file with this extension is instead of a program.
pub(crate) fn other_kind(extension: &str) -> Option<&'static str> {
    let row = NOT_PROGRAMS.iter().find(|row| is_among(row.0, extension));
    row.map(|(_, kind)| *kind)
}

pub(crate) fn is_data(extension: &str) -> bool {
    other_kind(extension) == Some(DATA)
}

pub(crate) fn is_boilerplate(name: &str) -> bool {
    let name = name.to_lowercase();
    is_among(BOILERPLATE, name.split('.').next().unwrap_or_default())
}

/// Whether it is expected among programs, and so is passed over without a word.
pub(crate) fn is_companion(file: &Node) -> bool {
    let (name, extension) = (file.name(), file.extension());
    is_data(&extension)
        || is_among("md html", &extension)
        || cases::extensions().any(|it| it == extension)
        || is_boilerplate(&name)
        || cases::is_named_as_case(&name)
}

pub(crate) fn is_unit_test(file: &Node) -> bool {
    let name = file.name();
    name.starts_with("test_") || name.ends_with("_test.go")
}

/// Whether it may be a program that was saved as `.txt`.
pub(crate) fn may_be_program(file: &Node) -> bool {
    let name = file.name().to_lowercase();
    file.extension() == "txt"
        && !PROSE.split(' ').any(|start| name.starts_with(start))
        && !is_boilerplate(&name)
        && !cases::is_named_as_case(&name)
}
