//! `golf trust`: allows a `golf.toml` to redefine built-in languages and to grant paths outside its folder.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output;
use super::status::Status;
use golf_app::report::escape;
use golf_model::config::Config;
use golf_runner::language::trust;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder of the golf.toml, or one inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let file = Config::find_above(std::slice::from_ref(&args.dir));
    let file =
        file.with_context(|| format!("there is no golf.toml at or above {}", args.dir.display()))?;
    let config = Config::load(&file)?;
    let (file, requests) = (file.display(), trust::requests(&config)?);
    let sentence = match requests.is_empty() {
        true => format!("{file} needs no trust"),
        false => {
            trust::grant(&config)?;
            format!(
                "{file} is trusted until it changes: it {}",
                requests.join(" and ")
            )
        }
    };
    output::emit(&(escape::visible(&sentence) + "\n"))?;
    Ok(Status::AsExpected)
}
