//! The package managers, and the commands with which each installs a language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use golf_model::config::Packages;
use golf_model::toolchain_version::VersionRequirement;
use golf_runner::cache::Cache;
use golf_runner::language::command::substitute;
use golf_runner::language::{Language, programs};

#[derive(Clone, Copy)]
enum Registry {
    Conda,
    Pip,
    Cargo,
}

/// A package manager that works without root.
struct Manager {
    /// The names that its program may have.
    names: &'static [&'static str],
    registry: Registry,
    /// Command templates, with the placeholders `{program}`, `{folder}` and `{packages}`.
    steps: &'static [&'static str],
    /// The subfolder that will contain `bin`.
    prefix: &'static str,
}

/// In order of preference.
const MANAGERS: [Manager; 4] = [
    Manager {
        names: &["micromamba", "mamba", "conda"],
        registry: Registry::Conda,
        steps: &[
            "{program} create --yes --prefix {folder}/env --override-channels --channel conda-forge {packages}",
        ],
        prefix: "env",
    },
    Manager {
        names: &["pixi"],
        registry: Registry::Conda,
        steps: &[
            "{program} init --channel conda-forge {folder}",
            "{program} add --manifest-path {folder}/pixi.toml {packages}",
        ],
        prefix: ".pixi/envs/default",
    },
    Manager {
        names: &["python3"],
        registry: Registry::Pip,
        steps: &[
            "{program} -m venv {folder}/env",
            "{folder}/env/bin/python3 -m pip install {packages}",
        ],
        prefix: "env",
    },
    Manager {
        names: &["cargo"],
        registry: Registry::Cargo,
        steps: &["{program} install --locked --root {folder}/env {packages}"],
        prefix: "env",
    },
];

impl Registry {
    /// Returns the arguments that request a language's packages. A `wanted` version replaces the version of the first
    /// package.
    fn arguments(
        self,
        packages: &Packages,
        wanted: Option<&VersionRequirement>,
    ) -> Option<Vec<String>> {
        let (listed, before, after) = match self {
            Registry::Conda => (&packages.conda, "=", ""),
            Registry::Pip => (&packages.pip, "==", ".*"),
            Registry::Cargo => (&packages.cargo, "@=", ""),
        };
        let mut arguments = shlex::split(listed.as_deref()?)?;
        let first = arguments.first_mut()?;
        if let Some(wanted) = wanted {
            let name = first.split(['=', '<', '>', '~', '@']).next()?;
            *first = format!("{name}{before}{wanted}{after}");
        }
        Some(arguments)
    }
}

/// The commands that install a toolchain, and the folder that will contain its `bin`.
pub(crate) struct InstallPlan {
    pub steps: Vec<Vec<OsString>>,
    pub prefix: PathBuf,
}

/// Plans the installation with the first package manager on `PATH` that has the language.
pub(crate) fn plan(language: &Language, folder: &Path, cache: &Cache) -> Result<InstallPlan> {
    let wanted = language.spec.version.as_ref();
    ensure!(
        wanted.is_none() || language.spec.folder_holds.is_none(),
        "its version is that of its checkout"
    );
    let packages = &language.spec.packages.clone().unwrap_or_default();
    let mut absent: Vec<&str> = Vec::new();
    for manager in &MANAGERS {
        let Some(arguments) = manager.registry.arguments(packages, wanted) else {
            continue;
        };
        let find = |name: &&str| programs::find(name, Path::new("/"), cache);
        let Some(program) = manager.names.iter().find_map(find) else {
            absent.extend(manager.names);
            continue;
        };
        let place = |name: &str| match name {
            "program" => Some(&*program),
            _ => Some(folder),
        };
        let expand = |word: &str| match word {
            "{packages}" => arguments.iter().map(OsString::from).collect(),
            word => vec![substitute(word, place)],
        };
        let command = |step: &&str| step.split(' ').flat_map(expand).collect();
        return Ok(InstallPlan {
            steps: manager.steps.iter().map(command).collect(),
            prefix: folder.join(manager.prefix),
        });
    }
    match absent[..] {
        [] => bail!("no package manager has it without root"),
        [only] => bail!("it needs {only} on PATH"),
        _ => bail!("it needs one of {} on PATH", absent.join(", ")),
    }
}

/// Returns the command for the system's own package manager, if that manager has the language.
pub(crate) fn system_command(packages: &Packages) -> Option<String> {
    let commands = [
        ("apt-get", "sudo apt-get install", &packages.apt),
        ("dnf", "sudo dnf install", &packages.dnf),
        ("pacman", "sudo pacman -S", &packages.pacman),
        ("brew", "brew install", &packages.brew),
    ];
    commands.iter().find_map(|(program, command, names)| {
        programs::on_path(program).first()?;
        Some(format!("{command} {}", names.as_ref()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_registry_is_asked_for_a_version_in_its_own_way() {
        let packages = Packages {
            conda: Some("python=2.7 numpy".into()),
            pip: Some("vyxal<3".into()),
            cargo: Some("uiua --features binary".into()),
            ..Packages::default()
        };
        let wanted = "2.6".parse().unwrap();
        let arguments =
            |registry: Registry, wanted| registry.arguments(&packages, wanted).unwrap().join(" ");
        assert_eq!(arguments(Registry::Conda, None), "python=2.7 numpy");
        assert_eq!(
            arguments(Registry::Conda, Some(&wanted)),
            "python=2.6 numpy"
        );
        assert_eq!(arguments(Registry::Pip, Some(&wanted)), "vyxal==2.6.*");
        assert_eq!(
            arguments(Registry::Cargo, Some(&wanted)),
            "uiua@=2.6 --features binary"
        );
    }
}
