//! Keeps copies of the best accepted programs, for `golf verify --watch` and the workbench. The copies are in the
//! user's data folder, and golf never deletes them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use golf_engine::discovered::Discovered;
use golf_model::node::{DOCUMENT_LIMIT, FileNode};
use golf_model::submission::{Submission, settings_file};
use golf_model::{access, save};

/// Where a saved copy is, and what it restores.
#[derive(Clone)]
pub struct Backup {
    /// The copy of the program, followed by the copy of its settings if it has any.
    pub(crate) copies: Vec<PathBuf>,
    /// The files that were copied. This is empty if the program is only a part of its file, as in a post.
    pub(crate) originals: Vec<PathBuf>,
    /// An earlier copy that has a lower score.
    pub(crate) shorter: Option<PathBuf>,
}

/// Returns the folder that holds all copies.
pub fn folder() -> Result<PathBuf> {
    let home = etcetera::choose_base_strategy().context("cannot keep the best")?;
    Ok(home.data_dir().join("golf/best"))
}

/// The folder of the copies of `file`. For a folder, it holds those of every file below it.
pub fn folder_for(file: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(file)?;
    let parent = access::resolve(path.parent().unwrap_or(&path));
    let name = path.file_name().unwrap_or_default();
    Ok(folder()?.join(parent.strip_prefix("/")?).join(name))
}

/// Saves a version of `file`, with the contents of its settings file if it has one, and returns the path of the copy.
/// A copy is named by its score and a hash, so it never replaces a different one.
pub fn save_version(
    file: &Path,
    source: &[u8],
    settings: Option<&[u8]>,
    score: usize,
) -> Result<PathBuf> {
    let directory = folder_for(file)?;
    let hash = blake3::hash(&[source, settings.unwrap_or_default()].concat());
    let mut copy = directory.join(format!("{score}-{:.8}", hash.to_hex()));
    copy.set_extension(file.extension().unwrap_or_default());
    save::make_folder(&directory)?;
    if let Some(settings) = settings {
        save::replace(
            settings_file(&FileNode::Disk(copy.clone())).path(),
            settings,
        )?;
    }
    save::replace(&copy, source)?;
    Ok(copy)
}

/// Saves the exact bytes that were judged, with the settings file that is beside them.
pub fn save(found: &Discovered, score: usize) -> Result<Backup> {
    let Submission { file, source, .. } = &found.submission;
    let own_settings = settings_file(file);
    let settings = own_settings
        .exists()
        .then(|| own_settings.read(DOCUMENT_LIMIT));
    let settings = settings.transpose()?;
    let copy = save_version(file.path(), source, settings.as_deref(), score)?;
    let mut copies = vec![copy.clone()];
    let mut originals = vec![Path::new(".").join(file.path())];
    if settings.is_some() {
        copies.push(settings_file(&FileNode::Disk(copy)).path().to_owned());
        originals.push(Path::new(".").join(own_settings.path()));
    }
    originals.retain(|_| found.posted.is_none());
    // In natural order the lowest score is first, and a program comes before its settings.
    let all = FileNode::Disk(folder_for(file.path())?).children()?;
    let score_of = |copy: &FileNode| copy.name().split('-').next()?.parse::<usize>().ok();
    let shorter = all
        .first()
        .filter(|copy| score_of(copy).is_some_and(|it| it < score));
    Ok(Backup {
        shorter: shorter.map(|it| it.path().to_owned()),
        copies,
        originals,
    })
}
