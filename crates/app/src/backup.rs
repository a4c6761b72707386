//! Saves a copy of the best accepted program during `golf verify --watch`. The copies are in the user's data folder,
//! and golf never deletes them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use golf_engine::discovered::Discovered;
use golf_model::node::{DOCUMENT_LIMIT, FileNode};
use golf_model::save;
use golf_model::submission::{Submission, settings_file};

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

/// Saves the exact bytes that were judged. A copy is named by its score and a hash, so it never replaces a different
/// one.
pub fn save(found: &Discovered, score: usize) -> Result<Backup> {
    let Submission { file, source, .. } = &found.submission;
    let path = std::path::absolute(file.path())?;
    let parent = path.parent().unwrap_or(&path).canonicalize()?;
    let directory = folder()?.join(parent.strip_prefix("/")?).join(file.name());
    let own_settings = settings_file(file);
    let settings = own_settings
        .exists()
        .then(|| own_settings.read(DOCUMENT_LIMIT));
    let settings = settings.transpose()?;
    let hash = blake3::hash(&[&source[..], settings.as_deref().unwrap_or_default()].concat());
    let mut copy = directory.join(format!("{score}-{:.8}", hash.to_hex()));
    copy.set_extension(path.extension().unwrap_or_default());
    save::make_folder(&directory)?;
    save::replace(&copy, source)?;
    let mut copies = vec![copy.clone()];
    let mut originals = vec![Path::new(".").join(file.path())];
    if let Some(settings) = settings {
        copies.push(settings_file(&FileNode::Disk(copy)).path().to_owned());
        originals.push(Path::new(".").join(own_settings.path()));
        save::replace(&copies[1], &settings)?;
    }
    originals.retain(|_| found.posted.is_none());
    // In natural order the lowest score is first, and a program comes before its settings.
    let first = FileNode::Disk(directory).children()?.into_iter().next();
    let score_of = |copy: &FileNode| copy.name().split('-').next()?.parse::<usize>().ok();
    let shorter = first.filter(|copy| score_of(copy).is_some_and(|it| it < score));
    Ok(Backup {
        shorter: shorter.map(|it| it.path().to_owned()),
        copies,
        originals,
    })
}
