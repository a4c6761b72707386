//! Classifies files by name when their extension belongs to no language.

use golf_model::cases;
use golf_model::node::FileNode;

/// Folders that tools create. They hold no submissions, and can be huge.
pub(crate) const TOOL_FOLDERS: [&str; 5] = [
    ".git",
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
];

const DATA: &str = "data, not a program";
/// Lists of extensions, each with a description of such a file.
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
/// Names of files that many repositories have, with any extension.
const BOILERPLATE: &str =
    "readme license licence requirements pyvenv makefile dockerfile cmakelists";
/// Prefixes of the names of text files that are not programs.
const PROSE_PREFIXES: &str = "readme licen notes statement input output expected sample example";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Describes a file with this extension, if such a file is known not to be a program.
pub(crate) fn non_program_type(extension: &str) -> Option<&'static str> {
    let row = NOT_PROGRAMS.iter().find(|row| is_among(row.0, extension));
    row.map(|(_, kind)| *kind)
}

pub(crate) fn is_data(extension: &str) -> bool {
    non_program_type(extension) == Some(DATA)
}

pub(crate) fn is_boilerplate(name: &str) -> bool {
    let name = name.to_lowercase();
    is_among(BOILERPLATE, name.split('.').next().unwrap_or_default())
}

/// Whether the file is normal among programs, such as a README or a case, and so is skipped without a warning.
pub(crate) fn is_support_file(file: &FileNode) -> bool {
    let (name, extension) = (file.name(), file.extension());
    is_data(&extension)
        || is_among("md html", &extension)
        || cases::extensions().any(|it| it == extension)
        || is_boilerplate(&name)
        || cases::is_named_as_case(&name)
}

pub(crate) fn is_unit_test(file: &FileNode) -> bool {
    let name = file.name();
    name.starts_with("test_") || name.ends_with("_test.go")
}

/// Whether the file may be a program that was saved as `.txt`.
pub(crate) fn may_be_program(file: &FileNode) -> bool {
    let name = file.name().to_lowercase();
    file.extension() == "txt"
        && !PROSE_PREFIXES
            .split(' ')
            .any(|start| name.starts_with(start))
        && !is_boilerplate(&name)
        && !cases::is_named_as_case(&name)
}
