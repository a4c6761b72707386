//! What one student handed in: whatever may be a program, and why each other file is not.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::documents;
use super::shelf::{Item, Kind, Shelf, is_litter};
use crate::gather::kinds::{TOOL_FOLDERS, is_boilerplate, other_kind};
use golf_model::node::{CASE_LIMIT, SOURCE_LIMIT, SizeLimit, natural_order};
use golf_model::text;
use golf_runner::language::{Language, Languages};

const MOST_NESTING: usize = 4;
const MOST_FILES_READ: usize = 64;
const ZIP_LIMIT: SizeLimit = SizeLimit {
    what: "a student's zip",
    ..CASE_LIMIT
};
const NOTEBOOK_LIMIT: SizeLimit = SizeLimit {
    what: "a notebook or a page",
    mebibytes: 16,
};

const TEXTS: [&str; 7] = ["", "txt", "text", "md", "ipynb", "html", "htm"];
/// What a virtual environment keeps beside its `pyvenv.cfg`.
const ENVIRONMENT: [&str; 6] = ["bin", "scripts", "lib", "lib64", "include", "share"];

pub struct Candidate {
    /// Within the hand-in, through any archives.
    pub(crate) path: String,
    pub(crate) source: Vec<u8>,
    /// `None` for text whose name does not say.
    pub(crate) language: Option<Arc<Language>>,
}

#[derive(Default)]
pub struct Work {
    pub(crate) candidates: Vec<Candidate>,
    /// A sentence for each file that is none.
    pub(crate) unusable: Vec<String>,
    files_read: usize,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn extension(path: &str) -> String {
    let parts = file_name(path).rsplit_once('.');
    parts.map_or("", |(_, end)| end).trim().to_lowercase()
}

/// Without the extensions that are known as such: a dot may also be part of a person's name.
pub(crate) fn stem<'a>(name: &'a str, languages: &Languages) -> &'a str {
    let end = &*extension(name);
    let is_known = end == "zip" || TEXTS.contains(&end) || other_kind(end).is_some();
    match name.rsplit_once('.') {
        Some((rest, _)) if is_known && !rest.is_empty() => match &*extension(rest) {
            inner if inner.len() > 1 => stem(rest, languages),
            _ => rest,
        },
        Some((rest, _)) if languages.by_extension(end).is_some() => rest,
        _ => name,
    }
}

impl Work {
    pub(crate) fn read(shelf: &mut Shelf, items: &[Item], languages: &Languages) -> Work {
        let mut work = Work::default();
        work.add_all(shelf, items, &[], languages);
        if work.candidates.is_empty() && work.unusable.is_empty() {
            let is_tools = |item: &Item| item.path.split('/').any(|it| TOOL_FOLDERS.contains(&it));
            let files = items
                .iter()
                .filter(|it| it.kind == Kind::File && !is_tools(it));
            let why = |it: &Item| format!("{} is hidden, or a file that any project has", it.path);
            work.unusable.extend(files.map(why));
        }
        work
    }

    /// `archives` are those that the items are in, outermost first.
    fn add_all(
        &mut self,
        shelf: &mut Shelf,
        items: &[Item],
        archives: &[&str],
        languages: &Languages,
    ) {
        for item in own_files(items) {
            let path = [archives, &[&item.path]].concat().join("/");
            let added = self.add(shelf, item, &path, archives, languages);
            self.unusable
                .extend(added.err().map(|why| format!("{why:#}")));
        }
    }

    fn add(
        &mut self,
        shelf: &mut Shelf,
        item: &Item,
        path: &str,
        archives: &[&str],
        languages: &Languages,
    ) -> Result<()> {
        let end = &*extension(path);
        let language = languages.by_extension(end);
        match (item.kind, other_kind(end)) {
            (Kind::Unread(what), _) => bail!("{path} is {what}"),
            (_, Some(what)) if language.is_none() => bail!("{path} is {what}"),
            _ => self.files_read += 1,
        }
        ensure!(
            self.files_read <= MOST_FILES_READ,
            "{path} is past the limit of {MOST_FILES_READ} files in a hand-in"
        );
        let limit = match end {
            "zip" => ZIP_LIMIT,
            "ipynb" | "html" | "htm" => NOTEBOOK_LIMIT,
            _ => SOURCE_LIMIT,
        };
        let bytes = shelf.read(item, path, limit)?;
        if end == "zip" || bytes.starts_with(b"PK\x03\x04") {
            ensure!(
                archives.len() < MOST_NESTING,
                "{path}: zips are nested more than {MOST_NESTING} deep"
            );
            let packed = Box::new(Cursor::new(bytes));
            let (mut inner, items) = Shelf::zip(packed).context(path.to_owned())?;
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

/// The files that the student may have written: the shallowest first, and of several versions the last.
fn own_files(items: &[Item]) -> Vec<&Item> {
    let roots = items
        .iter()
        .filter_map(|item| item.path.strip_suffix("pyvenv.cfg"));
    let roots: Vec<&str> = roots.take(MOST_FILES_READ).collect();
    let is_installed = |path: &str| {
        let mut folders = roots
            .iter()
            .filter_map(|root| path.strip_prefix(root)?.split_once('/'));
        folders.any(|(folder, _)| ENVIRONMENT.contains(&&*folder.to_lowercase()))
    };
    let is_own = |item: &&Item| {
        let path = &item.path;
        item.kind != Kind::Folder
            && !path.split('/').any(is_litter)
            && !is_installed(path)
            && !is_boilerplate(file_name(path))
    };
    let mut own: Vec<&Item> = items.iter().filter(is_own).collect();
    let bare = |item: &Item| {
        item.path
            .rsplit_once('.')
            .map_or(&*item.path, |it| it.0)
            .to_owned()
    };
    own.sort_by(|a, b| natural_order(&bare(b), &bare(a)).then(a.path.cmp(&b.path)));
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
        ensure!(
            !bytes.starts_with(opening),
            "{path} is {}",
            other_kind(end).unwrap_or_default()
        );
    }
    // A program is exact bytes, unless it is in UTF-16, which no language reads.
    let (source, language) = match language {
        Some(language) if !text::is_utf_16(&bytes) => (bytes, Some(language)),
        language => {
            let bytes = text::clean(bytes).context(path.to_owned())?;
            ensure!(!bytes.contains(&0), "{path} is not text");
            let (source, named) = program_in(path, &String::from_utf8_lossy(&bytes), languages)?;
            (source.into_bytes(), language.or(named))
        }
    };
    ensure!(!source.trim_ascii().is_empty(), "{path} holds no code");
    SOURCE_LIMIT.check(&path, source.len() as u64)?;
    Ok(Candidate {
        path: path.to_owned(),
        source,
        language,
    })
}

fn program_in(
    path: &str,
    text: &str,
    languages: &Languages,
) -> Result<(String, Option<Arc<Language>>)> {
    let inner = path
        .rsplit_once('.')
        .map(|(rest, _)| extension(rest))
        .unwrap_or_default();
    Ok(match (&*extension(path), &*inner) {
        ("ipynb", _) | (_, "ipynb") => {
            let (program, language) = documents::notebook(text).context(path.to_owned())?;
            (program, language.and_then(|name| languages.find(&name)))
        }
        ("html" | "htm", _) => {
            ensure!(
                file_name(path) != "link.html",
                "{path} is a link, and nothing is fetched"
            );
            (documents::page(text), None)
        }
        ("md", _) => {
            let why = || format!("{path} is a document with no block of code");
            (documents::fenced(text).with_context(why)?, None)
        }
        ("txt" | "text", _) => (documents::typed(text), languages.by_extension(&inner)),
        _ => (text.to_owned(), None),
    })
}
