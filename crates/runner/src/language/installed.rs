//! The toolchains that `golf install` has put in the user's data folder.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use golf_model::release::{self, Wanted};

/// Written last, so a folder without it is unfinished and is never used.
const RECEIPT: &str = "golf-install.json";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Installed {
    /// The folder above its `bin`.
    pub prefix: PathBuf,
    pub version: Option<String>,
}

pub fn root() -> Option<PathBuf> {
    let data = match std::env::var_os("GOLF_DATA_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok()?,
        None => etcetera::choose_base_strategy()
            .ok()?
            .data_dir()
            .join("golf"),
    };
    Some(data.join("toolchains"))
}

/// `python`, or `python@3.14`.
pub fn label(language: &str, wanted: Option<&Wanted>) -> String {
    wanted.map_or(language.to_owned(), |it| format!("{language}@{it}"))
}

impl Installed {
    pub fn read(folder: &Path) -> Option<Installed> {
        serde_json::from_slice(&fs::read(folder.join(RECEIPT)).ok()?).ok()
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(RECEIPT), serde_json::to_vec(self)?)
    }

    /// The one that was installed with no version named.
    pub fn usual(language: &str) -> Option<Installed> {
        Installed::read(&root()?.join(language))
    }

    /// The newest of a language that is as wanted.
    pub fn newest(language: &str, wanted: Option<&Wanted>) -> Option<Installed> {
        let is_of_it = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().split('@').next() == Some(language)
        };
        let entries = root()?.read_dir().ok()?.flatten().filter(is_of_it);
        entries
            .filter_map(|entry| Installed::read(&entry.path()))
            .filter(|it| wanted.is_none_or(|wanted| wanted.is_met_by(it.stated())))
            .min_by_key(|it| (Reverse(release::numbers(it.stated())), it.prefix.clone()))
    }

    fn stated(&self) -> &str {
        self.version.as_deref().unwrap_or_default()
    }
}
