//! Extracts the possible programs from one student's files, and says why each other file is not a program.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::file_listing::{FileListing, Item, ItemKind, is_tool_file};
use super::{documents, notebook};
use crate::discovery::file_types::{TOOL_FOLDERS, is_boilerplate, non_program_type};
use golf_model::node::{CASE_LIMIT, SOURCE_LIMIT, SizeLimit, natural_order};
use golf_model::text;
use golf_runner::language::{Language, Languages};

const MAX_NESTING: usize = 4;
const MAX_FILES_READ: usize = 64;
const ZIP_LIMIT: SizeLimit = SizeLimit {
    what: "a student's zip",
    ..CASE_LIMIT
};
const NOTEBOOK_LIMIT: SizeLimit = SizeLimit {
    what: "a notebook or a page",
    mebibytes: 16,
};

const TEXTS: [&str; 7] = ["", "txt", "text", "md", "ipynb", "html", "htm"];
/// The folders that a virtual environment has next to its `pyvenv.cfg`.
const ENVIRONMENT: [&str; 6] = ["bin", "scripts", "lib", "lib64", "include", "share"];

/// A file that may be the student's solution.
pub(crate) struct Candidate {
    /// The path within the hand-in, including the names of any archives.
    pub(crate) path: String,
    pub(crate) source: Vec<u8>,
    /// The code cells that make up the source, if the file is a notebook.
    pub(crate) cells: Vec<String>,
    /// `None` for a text file whose name gives no language.
    pub(crate) language: Option<Arc<Language>>,
}

/// Everything that one student handed in.
#[derive(Default)]
pub(crate) struct HandInFiles {
    pub(crate) candidates: Vec<Candidate>,
    /// The reason why each other file is not a program.
    pub(crate) unusable: Vec<String>,
    files_read: usize,
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn extension(path: &str) -> String {
    let parts = file_name(path).rsplit_once('.');
    parts.map_or("", |(_, end)| end).trim().to_lowercase()
}

/// Removes the known extensions only, because a dot can also be part of a person's name.
pub(crate) fn stem<'a>(name: &'a str, languages: &Languages) -> &'a str {
    let end = &*extension(name);
    let is_known = end == "zip" || TEXTS.contains(&end) || non_program_type(end).is_some();
    match name.rsplit_once('.') {
        Some((rest, _)) if is_known && !rest.is_empty() => match &*extension(rest) {
            inner if inner.len() > 1 => stem(rest, languages),
            _ => rest,
        },
        Some((rest, _)) if languages.by_extension(end).is_some() => rest,
        _ => name,
    }
}

impl HandInFiles {
    pub(crate) fn read(
        listing: &mut FileListing,
        items: &[Item],
        languages: &Languages,
    ) -> HandInFiles {
        let mut work = HandInFiles::default();
        work.add_all(listing, items, &[], languages);
        if work.candidates.is_empty() && work.unusable.is_empty() {
            let is_tools = |item: &Item| item.path.split('/').any(|it| TOOL_FOLDERS.contains(&it));
            let files = items
                .iter()
                .filter(|it| it.kind == ItemKind::File && !is_tools(it));
            let why = |it: &Item| format!("{} is hidden, or a file that any project has", it.path);
            work.unusable.extend(files.map(why));
        }
        work
    }

    /// Adds the student's own files among `items`. `archives` lists the zips that contain the items, outermost first.
    fn add_all(
        &mut self,
        listing: &mut FileListing,
        items: &[Item],
        archives: &[&str],
        languages: &Languages,
    ) {
        for item in own_files(items) {
            let path = [archives, &[&item.path]].concat().join("/");
            let added = self.add(listing, item, &path, archives, languages);
            self.unusable
                .extend(added.err().map(|why| format!("{why:#}")));
        }
    }

    fn add(
        &mut self,
        listing: &mut FileListing,
        item: &Item,
        path: &str,
        archives: &[&str],
        languages: &Languages,
    ) -> Result<()> {
        let end = &*extension(path);
        let language = languages.by_extension(end);
        match (item.kind, non_program_type(end)) {
            (ItemKind::Unreadable(what), _) => bail!("{path} is {what}"),
            (_, Some(what)) if language.is_none() => bail!("{path} is {what}"),
            _ => self.files_read += 1,
        }
        ensure!(
            self.files_read <= MAX_FILES_READ,
            "{path} is past the limit of {MAX_FILES_READ} files in a hand-in"
        );
        let limit = match end {
            "zip" => ZIP_LIMIT,
            "ipynb" | "html" | "htm" => NOTEBOOK_LIMIT,
            _ => SOURCE_LIMIT,
        };
        let bytes = listing.read(item, path, limit)?;
        if end == "zip" || bytes.starts_with(b"PK\x03\x04") {
            ensure!(
                archives.len() < MAX_NESTING,
                "{path}: zips are nested more than {MAX_NESTING} deep"
            );
            let packed = Box::new(Cursor::new(bytes));
            let (mut inner, items) = FileListing::zip(packed).context(path.to_owned())?;
            ensure!(!own_files(&items).is_empty(), "{path} holds no files");
            let archives = [archives, &[&item.path]].concat();
            self.add_all(&mut inner, &items, &archives, languages);
            return Ok(());
        }
        self.candidates
            .push(candidate(path, bytes, language, languages)?);
        Ok(())
    }
}

/// Returns the files that the student may have written. Shallow paths come first, and a later version comes before an
/// earlier one.
fn own_files(items: &[Item]) -> Vec<&Item> {
    let roots = items
        .iter()
        .filter_map(|item| item.path.strip_suffix("pyvenv.cfg"));
    let roots: Vec<&str> = roots.take(MAX_FILES_READ).collect();
    let is_installed = |path: &str| {
        let mut folders = roots
            .iter()
            .filter_map(|root| path.strip_prefix(root)?.split_once('/'));
        folders.any(|(folder, _)| ENVIRONMENT.contains(&&*folder.to_lowercase()))
    };
    let is_own = |item: &&Item| {
        let path = &item.path;
        item.kind != ItemKind::Folder
            && !path.split('/').any(is_tool_file)
            && !is_installed(path)
            && !is_boilerplate(file_name(path))
    };
    let mut own: Vec<&Item> = items.iter().filter(is_own).collect();
    fn bare(item: &Item) -> &str {
        item.path.rsplit_once('.').map_or(&item.path, |it| it.0)
    }
    own.sort_by(|a, b| natural_order(bare(b), bare(a)).then(a.path.cmp(&b.path)));
    own.sort_by_key(|item| item.path.matches('/').count());
    own
}

fn candidate(
    path: &str,
    bytes: Vec<u8>,
    language: Option<Arc<Language>>,
    languages: &Languages,
) -> Result<Candidate> {
    for (opening, end) in [(b"%PDF-", "pdf"), (br"{\rtf", "rtf")] {
        let what = non_program_type(end).unwrap_or_default();
        ensure!(!bytes.starts_with(opening), "{path} is {what}");
    }
    // A program keeps its exact bytes unless it is in UTF-16, which no language reads.
    let mut cells = Vec::new();
    let (source, language) = match language {
        Some(language) if !text::is_utf_16(&bytes) => (bytes, Some(language)),
        language => {
            let bytes = text::clean(bytes).context(path.to_owned())?;
            ensure!(!bytes.contains(&0), "{path} is not text");
            let (source, named) = program_in(
                path,
                &String::from_utf8_lossy(&bytes),
                languages,
                &mut cells,
            )?;
            (source.into_bytes(), language.or(named))
        }
    };
    ensure!(!source.trim_ascii().is_empty(), "{path} holds no code");
    SOURCE_LIMIT.check(&path, source.len() as u64)?;
    Ok(Candidate {
        path: path.to_owned(),
        source,
        cells,
        language,
    })
}

/// Extracts the code from a document, along with the language if the document names one. A notebook also fills in
/// `cells`.
fn program_in(
    path: &str,
    text: &str,
    languages: &Languages,
    cells: &mut Vec<String>,
) -> Result<(String, Option<Arc<Language>>)> {
    let inner = extension(path.rsplit_once('.').map_or("", |it| it.0));
    Ok(match (&*extension(path), &*inner) {
        ("ipynb", _) | (_, "ipynb") => {
            let language;
            (*cells, language) = notebook::code_cells(text).context(path.to_owned())?;
            (
                cells.concat(),
                language.and_then(|name| languages.find(&name)),
            )
        }
        ("html" | "htm", _) => {
            ensure!(
                file_name(path) != "link.html",
                "{path} is a link, and nothing is fetched"
            );
            (documents::html_program(text), None)
        }
        ("md", _) => {
            let why = || format!("{path} is a document with no block of code");
            (documents::fenced_code(text).with_context(why)?, None)
        }
        ("txt" | "text", _) => (
            documents::pasted_program(text),
            languages.by_extension(&inner),
        ),
        _ => (text.to_owned(), None),
    })
}
