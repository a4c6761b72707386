//! The toolchains that `golf install` has put in the user's data folder.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use golf_model::toolchain_version::{self, VersionRequirement};

/// This file is written last, so a folder without it is an unfinished installation and is never used.
const RECEIPT: &str = "golf-install.json";

/// The record of one finished installation.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Installed {
    /// The folder that contains the installation's `bin`.
    pub prefix: PathBuf,
    /// The version that the toolchain reported when it was installed.
    pub version: Option<String>,
}

/// The folder that holds all installations.
pub fn root() -> Option<PathBuf> {
    Some(data_folder()?.join("toolchains"))
}

/// `GOLF_DATA_DIR`, or else `golf` in the user's data folder.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(
        match std::env::var_os("GOLF_DATA_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => std::path::absolute(folder).ok()?,
            None => etcetera::choose_base_strategy()
                .ok()?
                .data_dir()
                .join("golf"),
        },
    )
}

/// The name of an installation's folder, such as `python` or `python@3.14`.
pub fn label(language: &str, wanted: Option<&VersionRequirement>) -> String {
    wanted.map_or(language.to_owned(), |it| format!("{language}@{it}"))
}

/// The link that `golf install LANGUAGE --from DIR` makes to the checkout of an interpreter.
pub fn checkout_link(language: &str) -> Option<PathBuf> {
    Some(data_folder()?.join("checkouts").join(language))
}

impl Installed {
    /// Reads the record in `folder`, if the installation there is finished.
    pub fn read(folder: &Path) -> Option<Installed> {
        serde_json::from_slice(&fs::read(folder.join(RECEIPT)).ok()?).ok()
    }

    /// Marks the installation in `folder` as finished.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(RECEIPT), serde_json::to_vec(self)?)
    }

    /// The installation that was made without naming a version.
    pub fn unversioned(language: &str) -> Option<Installed> {
        Installed::read(&root()?.join(language))
    }

    /// The newest installation of the language that meets the requirement.
    pub fn newest(language: &str, wanted: Option<&VersionRequirement>) -> Option<Installed> {
        let is_for_language = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().split('@').next() == Some(language)
        };
        let entries = root()?.read_dir().ok()?.flatten().filter(is_for_language);
        entries
            .filter_map(|entry| Installed::read(&entry.path()))
            .filter(|it| wanted.is_none_or(|wanted| wanted.is_met_by(it.version_text())))
            .min_by_key(|it| {
                (
                    Reverse(toolchain_version::sort_key(it.version_text())),
                    it.prefix.clone(),
                )
            })
    }

    fn version_text(&self) -> &str {
        self.version.as_deref().unwrap_or_default()
    }
}
