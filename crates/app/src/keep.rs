//! Keeps a copy of an accepted program among the user's data, which nothing prunes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use golf_engine::found::Found;
use golf_model::node::{DOCUMENT_LIMIT, Node};
use golf_model::save;
use golf_model::submission::settings_file;

#[derive(Clone)]
pub struct Kept {
    /// The program, and then its settings if it has any.
    pub(crate) copies: Vec<PathBuf>,
    /// Where they came from; empty if the program is only a part of its file.
    pub(crate) originals: Vec<PathBuf>,
    /// A copy with a lower score that was there already.
    pub(crate) shorter: Option<PathBuf>,
}

pub fn folder() -> Result<PathBuf> {
    let home = etcetera::choose_base_strategy().context("cannot keep the best")?;
    Ok(home.data_dir().join("golf/best"))
}

/// Keeps the very bytes that were judged. A copy is named by its score and its content, so none replaces another.
pub fn keep(found: &Found, score: usize) -> Result<Kept> {
    let (file, source) = (&found.submission.file, &found.submission.source);
    let path = std::path::absolute(file.path())?;
    let parent = path.parent().unwrap_or(&path).canonicalize()?;
    let shelf = folder()?.join(parent.strip_prefix("/")?).join(file.name());
    let own_settings = settings_file(file);
    let settings = own_settings
        .exists()
        .then(|| own_settings.read(DOCUMENT_LIMIT));
    let settings = settings.transpose()?;
    let hash = blake3::hash(&[&source[..], settings.as_deref().unwrap_or_default()].concat());
    let mut copy = shelf.join(format!("{score}-{:.8}", hash.to_hex()));
    copy.set_extension(path.extension().unwrap_or_default());
    save::make_folder(&shelf)?;
    save::replace(&copy, source)?;
    let (mut copies, mut originals) = (vec![copy.clone()], vec![Path::new(".").join(file.path())]);
    if let Some(settings) = settings {
        copies.push(settings_file(&Node::Disk(copy)).path().to_owned());
        originals.push(Path::new(".").join(own_settings.path()));
        save::replace(&copies[1], &settings)?;
    }
    originals.retain(|_| found.posted.is_none());
    // In natural order the lowest score is first, and a program comes before its settings.
    let first = Node::Disk(shelf).children()?.into_iter().next();
    let is_shorter = |copy: &Node| {
        copy.name()
            .split('-')
            .next()
            .and_then(|it| it.parse().ok())
            .is_some_and(|it: usize| it < score)
    };
    Ok(Kept {
        shorter: first.filter(is_shorter).map(|it| it.path().to_owned()),
        copies,
        originals,
    })
}
