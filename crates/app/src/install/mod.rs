//! Puts a language's toolchain in the user's data folder. Nothing else in `golf` leads to the network.
//!
//! Environments cannot be moved once they are made, so each is built where it will stay, and counts as installed
//! only once it has run in the sandbox and has been given a receipt.

mod managers;

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

use golf_model::config::Config;
use golf_runner::language::Language;
use golf_runner::language::installed::{self, Installed};
use golf_runner::{Host, version};
use managers::Plan;

pub struct Installer<'a> {
    pub host: &'a Host,
    pub config: &'a Config,
    /// Only shows the commands.
    pub is_dry_run: bool,
    /// May install packages that `golf.toml` names.
    pub trusts_course: bool,
    /// Cancelling it stops the installation and removes its files.
    pub stop: &'a golf_sandbox::CancelToken,
    pub say: &'a dyn Fn(&str) -> Result<()>,
}

impl Installer<'_> {
    pub fn install(&self, language: &Language) -> Result<()> {
        let wanted = language.spec.version.as_ref();
        let label = installed::label(&language.name, wanted);
        let found = match wanted {
            Some(_) => Installed::newest(&language.name, wanted),
            None => Installed::usual(&language.name),
        };
        let has_checkout = language.spec.folder_holds.is_some();
        match (found, &language.spec.packages) {
            (Some(found), _) => (self.say)(&described(&label, "already installed", &found))?,
            (None, None) if has_checkout => {}
            (None, None) => return self.without_packages(language),
            (None, Some(packages)) => self.by_manager(language, &label).map_err(|error| {
                let system = managers::system_command(packages).filter(|_| wanted.is_none());
                let instead = system.map(|command| format!(". On this system: {command}"));
                anyhow!(
                    "cannot install {label}: {error:#}{}",
                    instead.unwrap_or_default()
                )
            })?,
        }
        match has_checkout && !self.is_dry_run {
            true => language
                .definition()
                .check_runnable()
                .map_err(|it| anyhow!(it)),
            false => Ok(()),
        }
    }

    fn without_packages(&self, language: &Language) -> Result<()> {
        match version::usable(self.host, language)? {
            Ok(_) => (self.say)(&format!("{} is already installed", language.name)),
            Err(why) => bail!("{why}, and its definition names no `packages`"),
        }
    }

    fn by_manager(&self, language: &Language, label: &str) -> Result<()> {
        ensure!(
            !label.contains('/') && !label.starts_with('.') && !label.is_empty(),
            "its name cannot be a folder's"
        );
        let root = installed::root().context("there is no home folder; set GOLF_DATA_DIR")?;
        let folder = root.join(label);
        let plan = plan(language, &folder, self.host)?;
        for step in &plan.steps {
            (self.say)(&format!("$ {}", quoted(step)))?;
        }
        if self.is_dry_run {
            return Ok(());
        }
        self.check_trust(language)?;
        self.host.sandbox()?;
        let _lock = lock(&root).with_context(|| root.display().to_string())?;
        let installed = match Installed::read(&folder) {
            // Another `golf install` held the lock.
            Some(installed) => installed,
            None => self.fill(language, &plan, &folder)?,
        };
        (self.say)(&described(label, "installed", &installed))
    }

    /// A package's own code runs outside the sandbox, so a course may not choose one unasked.
    fn check_trust(&self, language: &Language) -> Result<()> {
        let mut own = self.config.languages.iter();
        let is_own =
            own.any(|(name, spec)| name.to_lowercase() == language.name && spec.packages.is_some());
        ensure!(
            !is_own || self.trusts_course,
            "{} names these packages, and they are installed with all your rights; to agree, pass --yes",
            self.config.file().display()
        );
        Ok(())
    }

    fn fill(&self, language: &Language, plan: &Plan, folder: &Path) -> Result<Installed> {
        let unfinished = Unfinished::new(folder).with_context(|| folder.display().to_string())?;
        for step in &plan.steps {
            // Its own helpers come first: rustup's `rustc` would obey the toolchain file of each dependency.
            let inherited = env::var_os("PATH").unwrap_or_default();
            let own = Path::new(&step[0]).parent().map(Path::to_owned);
            let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited)))?;
            // Not in the course, whose files could otherwise be taken for the manager's settings or modules.
            let status = Command::new(&step[0])
                .args(&step[1..])
                .env("PATH", path)
                .current_dir(folder)
                .stdin(Stdio::null())
                .stdout(std::io::stderr())
                .status()
                .with_context(|| format!("cannot start {}", step[0].display()))?;
            ensure!(!self.stop.is_cancelled(), "it was interrupted");
            ensure!(status.success(), "{} failed ({status})", step[0].display());
        }
        let installed = Installed {
            version: self.try_out(language, &plan.prefix)?,
            prefix: plan.prefix.clone(),
        };
        installed.write(&unfinished.0)?;
        Ok(installed)
    }

    /// The version of what was installed, if that is what the language needs.
    fn try_out(&self, language: &Language, prefix: &Path) -> Result<Option<String>> {
        // Such packages only serve a checkout, which may not be here yet.
        if language.spec.folder_holds.is_some() {
            return Ok(None);
        }
        let toolchain = language
            .definition()
            .locate_in(Some(prefix), &self.host.cache);
        let is_new = |program: &PathBuf| program.starts_with(prefix);
        let toolchain = toolchain
            .ok()
            .filter(|it| {
                [&it.builder, &it.runner, &it.prober]
                    .into_iter()
                    .flatten()
                    .any(is_new)
            })
            .context("the packages do not hold its programs")?;
        if let Some(why) = version::objection(self.host, language, &toolchain)? {
            bail!(why);
        }
        let version = version::of(self.host, language, &toolchain)?;
        ensure!(
            version.is_some() || language.spec.version_command.is_none(),
            "what was installed does not run here"
        );
        Ok(version)
    }
}

fn plan(language: &Language, folder: &Path, host: &Host) -> Result<Plan> {
    let spec = &language.spec;
    ensure!(
        spec.version.is_none() || spec.folder_holds.is_none(),
        "its version is that of its checkout"
    );
    let packages = spec.packages.clone().unwrap_or_default();
    managers::plan(&packages, spec.version.as_ref(), folder, &host.cache).map_err(|absent| {
        match &absent[..] {
            [] => anyhow!("no package manager has it without root"),
            [only] => anyhow!("it needs {only} on PATH"),
            several => anyhow!("it needs one of {} on PATH", several.join(", ")),
        }
    })
}

/// Waits for any other installation, and clears away what one that was killed has left.
fn lock(root: &Path) -> std::io::Result<File> {
    fs::create_dir_all(root)?;
    let lock = File::create(root.join(".lock"))?;
    lock.lock()?;
    for entry in root.read_dir()?.flatten() {
        if entry.path().join(STARTED).exists() {
            drop(Unfinished(entry.path()));
        }
    }
    Ok(lock)
}

/// Marks a folder as this program's own, and so as safe to remove.
const STARTED: &str = ".started-by-golf";

/// A toolchain's folder, which is removed unless it has a receipt by then.
struct Unfinished(PathBuf);

impl Unfinished {
    fn new(folder: &Path) -> std::io::Result<Unfinished> {
        fs::create_dir(folder)?;
        let unfinished = Unfinished(folder.to_owned());
        File::create(folder.join(STARTED))?;
        Ok(unfinished)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if Installed::read(&self.0).is_none() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

fn described(label: &str, state: &str, installed: &Installed) -> String {
    let version = installed.version.as_ref().map(|it| format!(" ({it})"));
    let (version, prefix) = (version.unwrap_or_default(), installed.prefix.display());
    format!("{label}{version} is {state} in {prefix}")
}

fn quoted(command: &[OsString]) -> String {
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_else(|_| words.join(" "))
}
