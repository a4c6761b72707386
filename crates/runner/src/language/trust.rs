//! Decides whether a `golf.toml` needs the user's consent, and remembers that consent.
//!
//! The file may come from a stranger. It is free to add a language and to set limits. It needs consent to change what
//! a built-in language means, or to let programs read outside its folder.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::{BUILT_IN, Languages, command, installed, toolchain};
use golf_model::config::{Config, LanguageSpec};
use golf_model::save;
use golf_model::score::code_page::CodePage;

/// The keys that change neither how a built-in language runs nor how it is counted.
const HARMLESS_KEYS: [&str; 4] = ["cases", "cases_if_cold", "version", "install"];
const COUNTING_KEYS: [&str; 3] = ["code_page", "also_counted", "alphabet"];

/// What the file does that needs consent. Each item is the rest of a sentence that begins with "it".
pub fn requests(config: &Config) -> Result<Vec<String>> {
    let mut requests = Vec::new();
    if !config.languages.is_empty() {
        let built_in = Languages::load(&Config::default())?;
        for (name, spec) in &config.languages {
            requests.extend(redefinition(&name.to_lowercase(), spec, &built_in)?);
            let outside = outside_paths(spec, &config.folder).into_iter();
            requests.extend(outside.map(|path| format!("lets programs read {}", path.display())));
        }
    }
    let pages = config.code_pages.keys();
    let replaced = pages.filter(|name| CodePage::built_in(name).is_some());
    requests.extend(replaced.map(|name| format!("redefines the code page {name}")));
    requests.dedup();
    Ok(requests)
}

/// The requests that the user has not allowed, either with [`grant`] or by setting `GOLF_TRUST=1`.
pub fn ungranted_requests(config: &Config) -> Result<Vec<String>> {
    let requests = requests(config)?;
    let is_granted = || {
        let record = record_path(config).and_then(|path| std::fs::read_to_string(path).ok());
        record == Some(fingerprint(config, &requests))
    };
    let trusts_all = std::env::var_os("GOLF_TRUST").is_some_and(|value| value == "1");
    match requests.is_empty() || trusts_all || is_granted() {
        true => Ok(Vec::new()),
        false => Ok(requests),
    }
}

/// Allows the file's requests until its text changes.
pub fn grant(config: &Config) -> Result<()> {
    let path = record_path(config).context("there is no data folder; set GOLF_DATA_DIR")?;
    path.parent().map(save::make_folder).transpose()?;
    save::replace(&path, fingerprint(config, &requests(config)?).as_bytes())
}

fn record_path(config: &Config) -> Option<PathBuf> {
    let name = blake3::hash(config.folder.as_os_str().as_encoded_bytes()).to_string();
    Some(installed::data_folder()?.join("trusted").join(name))
}

/// The requests are included, because a link can change what a path means while the text stays the same.
fn fingerprint(config: &Config, requests: &[String]) -> String {
    blake3::hash(format!("{:?}", (&config.text, requests)).as_bytes()).to_string()
}

fn redefinition(name: &str, own: &LanguageSpec, built_in: &Languages) -> Result<Option<String>> {
    let keys = toml::Table::try_from(own)?;
    let mut keys = keys.keys().map(String::as_str);
    let is_redefined = match BUILT_IN.get(name) {
        Some(base) if base.run.is_some() => keys.any(|key| !HARMLESS_KEYS.contains(&key)),
        // To give commands to a language that could only be counted is to add a language.
        Some(_) => keys.any(|key| COUNTING_KEYS.contains(&key)),
        None => false,
    };
    if is_redefined {
        return Ok(Some(format!("redefines the language {name}")));
    }
    let words = own.extension.iter().chain(&own.aliases).flatten();
    let words = words.chain(&own.title).map(String::as_str).chain([name]);
    let mut taken = words.filter_map(|word| Some((word, built_in.find(word)?)));
    let taken = taken.find(|(_, other)| other.name != name && other.spec.run.is_some());
    Ok(taken.map(|(word, other)| format!("makes `{word}` mean {name} instead of {}", other.name)))
}

/// The paths that a definition would make readable, and that are neither in `folder` nor readable anyway.
fn outside_paths(own: &LanguageSpec, folder: &Path) -> Vec<PathBuf> {
    let mut spec = own.clone();
    command::fill_in_folder(&mut spec, folder);
    let mut paths = toolchain::granted_paths(&spec, folder);
    let named = toolchain::named_paths(&spec, folder).into_iter();
    paths.extend(named.filter(|path| path.is_file() && path != Path::new("/dev/stdin")));
    let commands = spec.commands().into_iter().flat_map(|(_, words)| words);
    let programs = commands
        .flat_map(|words| words.first())
        .flat_map(|it| it.split('|'));
    for word in programs.filter(|word| word.contains('/')) {
        let program = command::resolve(word, folder);
        paths.extend(paths_in_shebang(&program));
        paths.push(program);
    }
    // These are beside the installation of a program, which can be anywhere.
    paths.extend(
        spec.installation
            .iter()
            .flatten()
            .map(|it| Path::new("...").join(it)),
    );

    let real = paths
        .into_iter()
        .map(|path| match path.as_os_str() == golf_sandbox::OWN_PROCESS {
            true => folder.to_owned(),
            false => path.canonicalize().unwrap_or(path),
        });
    let is_allowed = |path: &PathBuf| {
        let mut system = golf_sandbox::SYSTEM_PATHS.iter();
        !path.components().any(|part| part == Component::ParentDir)
            && (path.starts_with(folder) || system.any(|known| path.starts_with(known)))
    };
    real.filter(|path| !is_allowed(path)).collect()
}

fn paths_in_shebang(program: &Path) -> Vec<PathBuf> {
    let mut start = Vec::new();
    if program.is_file() {
        let _ = std::fs::File::open(program).and_then(|it| it.take(256).read_to_end(&mut start));
    }
    let start = String::from_utf8_lossy(&start);
    let line = start
        .strip_prefix("#!")
        .and_then(|rest| rest.lines().next());
    let words = line.unwrap_or_default().split_whitespace();
    let paths = words.filter(|word| word.contains('/'));
    paths.map(|word| Path::new("/").join(word)).collect()
}
