//! Installs a language's toolchain in the user's data folder. This is the only part of golf that uses the network.
//!
//! An environment cannot be moved after it is created, so each is built in its final place. It counts as installed only
//! after it has run in the sandbox and its receipt file has been written.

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
use golf_runner::{RunContext, version};
use managers::InstallPlan;

/// The settings of one `golf install` command.
pub struct Installer<'a> {
    /// Runs the new toolchain to check it.
    pub host: &'a RunContext,
    /// The `golf.toml` in use, whose own packages need the user's consent.
    pub config: &'a Config,
    /// Whether the commands are only shown.
    pub is_dry_run: bool,
    /// Whether packages that `golf.toml` names may be installed.
    pub trusts_course: bool,
    /// Cancelling it stops the installation and removes its files.
    pub stop: &'a golf_sandbox::CancelToken,
    /// Receives each line of progress.
    pub progress: &'a dyn Fn(&str) -> Result<()>,
}

impl Installer<'_> {
    /// Installs the language, unless a suitable version is already installed.
    pub fn install(&self, language: &Language) -> Result<()> {
        let wanted = language.spec.version.as_ref();
        let label = installed::label(&language.name, wanted);
        let found = match wanted {
            Some(_) => Installed::newest(&language.name, wanted),
            None => Installed::unversioned(&language.name),
        };
        let has_checkout = language.spec.folder_holds.is_some();
        match (found, &language.spec.packages) {
            (Some(found), _) => (self.progress)(&describe(&label, "already installed", &found))?,
            (None, None) if has_checkout => {}
            (None, None) => return self.check_preinstalled(language),
            (None, Some(packages)) => self.install_packages(language, &label).map_err(|error| {
                let system = managers::system_command(packages).filter(|_| wanted.is_none());
                let instead = system.map(|command| format!(". On this system: {command}"));
                let instead = instead.unwrap_or_default();
                anyhow!("cannot install {label}: {error:#}{instead}")
            })?,
        }
        if has_checkout && !self.is_dry_run {
            language
                .definition()
                .check_runnable()
                .map_err(anyhow::Error::msg)?;
        }
        Ok(())
    }

    /// Records `folder` as the checkout of the language's interpreter. It is used in place, so `git pull` updates it.
    pub fn use_checkout(&self, language: &Language, folder: &Path) -> Result<()> {
        let title = language.title();
        let held = language.spec.folder_holds.as_ref();
        let held = held
            .with_context(|| format!("{title} does not run from a checkout; leave out --from"))?;
        let real = folder
            .canonicalize()
            .with_context(|| format!("--from {}", folder.display()))?;
        ensure!(
            real.join(held).is_file(),
            "{} is not a checkout of {title}: it has no {held}",
            folder.display()
        );
        let link = installed::checkout_link(&language.name)
            .context("there is no home folder; set GOLF_DATA_DIR")?;
        if !self.is_dry_run {
            fs::create_dir_all(link.parent().unwrap_or(&link))?;
            let _ = fs::remove_file(&link);
            std::os::unix::fs::symlink(&real, &link).with_context(|| link.display().to_string())?;
        }
        (self.progress)(&format!("{title} runs from {}", real.display()))
    }

    fn check_preinstalled(&self, language: &Language) -> Result<()> {
        match version::usable_toolchain(self.host, language)? {
            Ok(_) => (self.progress)(&format!("{} is already installed", language.name)),
            Err(why) => bail!("{why}, and its definition names no `packages`"),
        }
    }

    fn install_packages(&self, language: &Language, label: &str) -> Result<()> {
        ensure!(
            !label.contains('/') && !label.starts_with('.') && !label.is_empty(),
            "its name cannot be a folder's"
        );
        if let (Some(wanted), Some(oldest)) =
            (&language.spec.version, &language.spec.oldest_version)
        {
            ensure!(
                !wanted.is_older_than(oldest),
                "golf needs {} {oldest} or later",
                language.title()
            );
        }
        let root = installed::root().context("there is no home folder; set GOLF_DATA_DIR")?;
        let folder = root.join(label);
        let plan = managers::plan(language, &folder, &self.host.cache)?;
        for step in &plan.steps {
            (self.progress)(&format!("$ {}", quoted(step)))?;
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
            None => self.run_plan(language, &plan, &folder)?,
        };
        (self.progress)(&describe(label, "installed", &installed))
    }

    /// Refuses packages from `golf.toml` without the user's consent, because a package's code runs outside the sandbox.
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

    /// Runs the plan, checks the result and writes the receipt.
    fn run_plan(
        &self,
        language: &Language,
        plan: &InstallPlan,
        folder: &Path,
    ) -> Result<Installed> {
        let guard = CleanupGuard::new(folder).with_context(|| folder.display().to_string())?;
        for step in &plan.steps {
            // The manager's folder goes first on `PATH`. Otherwise rustup's `rustc` proxy would obey the toolchain file
            // of each dependency.
            let inherited = env::var_os("PATH").unwrap_or_default();
            let own = Path::new(&step[0]).parent().map(Path::to_owned);
            let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited)))?;
            // The manager does not run in the course, where it could mistake files for its own settings or modules.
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
            version: self.check_toolchain(language, &plan.prefix)?,
            prefix: plan.prefix.clone(),
        };
        installed.write(&guard.0)?;
        Ok(installed)
    }

    /// Checks that the installed toolchain runs and suits the language, and returns its version.
    fn check_toolchain(&self, language: &Language, prefix: &Path) -> Result<Option<String>> {
        // These packages only support a checkout of the interpreter, which may not exist yet.
        if language.spec.folder_holds.is_some() {
            return Ok(None);
        }
        let toolchain = language
            .definition()
            .locate_in(Some(prefix), &self.host.cache);
        let is_new = |program: &PathBuf| program.starts_with(prefix);
        let toolchain = toolchain.ok().filter(|it| {
            let programs = [&it.builder, &it.runner, &it.prober];
            programs.into_iter().flatten().any(is_new)
        });
        let toolchain = toolchain.context("the packages do not hold its programs")?;
        if let Some(why) = version::unusable_reason(self.host, language, &toolchain)? {
            bail!(why);
        }
        if let Some(why) = version::command_failure(self.host, language, &toolchain)? {
            bail!("what was installed does not run here: {why}");
        }
        let version = version::detect(self.host, language, &toolchain)?;
        ensure!(
            version.is_some() || language.spec.version_command.is_none(),
            "what was installed does not print its version"
        );
        Ok(version)
    }
}

/// Waits for any other installation to finish, and removes what a killed installation left behind.
fn lock(root: &Path) -> std::io::Result<File> {
    fs::create_dir_all(root)?;
    let lock = File::create(root.join(".lock"))?;
    lock.lock()?;
    for entry in root.read_dir()?.flatten() {
        if entry.path().join(MARKER_FILE).exists() {
            drop(CleanupGuard(entry.path()));
        }
    }
    Ok(lock)
}

/// A file that marks a folder as created by golf, and therefore safe to remove.
const MARKER_FILE: &str = ".started-by-golf";

/// Removes a toolchain's folder when dropped, unless the folder has a receipt by then.
struct CleanupGuard(PathBuf);

impl CleanupGuard {
    fn new(folder: &Path) -> std::io::Result<CleanupGuard> {
        fs::create_dir(folder)?;
        let guard = CleanupGuard(folder.to_owned());
        File::create(folder.join(MARKER_FILE))?;
        Ok(guard)
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        if Installed::read(&self.0).is_none() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

fn describe(label: &str, state: &str, installed: &Installed) -> String {
    let version = installed.version.as_ref().map(|it| format!(" ({it})"));
    let (version, prefix) = (version.unwrap_or_default(), installed.prefix.display());
    format!("{label}{version} is {state} in {prefix}")
}

fn quoted(command: &[OsString]) -> String {
    let arguments: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    shlex::try_join(arguments.iter().map(AsRef::as_ref)).unwrap_or_else(|_| arguments.join(" "))
}
