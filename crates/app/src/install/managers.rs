//! The package managers, and the commands that make each install a language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use golf_model::config::Packages;
use golf_model::release::Wanted;
use golf_runner::cache::Cache;
use golf_runner::language::command::substitute;
use golf_runner::language::programs;

#[derive(Clone, Copy)]
enum Registry {
    Conda,
    Pip,
    Cargo,
}

/// One that needs no root. Its steps fill in `{program}`, `{folder}` and `{packages}`.
struct Manager {
    names: &'static [&'static str],
    registry: Registry,
    steps: &'static [&'static str],
    /// Where, inside the folder, `bin` comes to be.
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
    /// The words that ask for a language's packages. A version takes the place of any that the first one has.
    fn words(self, packages: &Packages, wanted: Option<&Wanted>) -> Option<Vec<String>> {
        let (listed, before, after) = match self {
            Registry::Conda => (&packages.conda, "=", ""),
            Registry::Pip => (&packages.pip, "==", ".*"),
            Registry::Cargo => (&packages.cargo, "@=", ""),
        };
        let mut words = shlex::split(listed.as_deref()?)?;
        let first = words.first_mut()?;
        if let Some(wanted) = wanted {
            let name = first.split(['=', '<', '>', '~', '@']).next()?;
            *first = format!("{name}{before}{wanted}{after}");
        }
        Some(words)
    }
}

/// The commands that fill a folder.
pub(crate) struct Plan {
    pub steps: Vec<Vec<OsString>>,
    pub prefix: PathBuf,
}

/// By the first manager here that has the language, or else the names of those that would do.
pub(crate) fn plan(
    packages: &Packages,
    wanted: Option<&Wanted>,
    folder: &Path,
    cache: &Cache,
) -> Result<Plan, Vec<&'static str>> {
    let mut absent = Vec::new();
    for manager in &MANAGERS {
        let Some(words) = manager.registry.words(packages, wanted) else {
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
        let fill = |word: &str| match word {
            "{packages}" => words.iter().map(OsString::from).collect(),
            word => vec![substitute(word, place)],
        };
        let command = |step: &&str| step.split(' ').flat_map(fill).collect();
        return Ok(Plan {
            steps: manager.steps.iter().map(command).collect(),
            prefix: folder.join(manager.prefix),
        });
    }
    Err(absent)
}

/// The command of this system's own package manager, if that has the language.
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
        let words =
            |registry: Registry, wanted| registry.words(&packages, wanted).unwrap().join(" ");
        assert_eq!(words(Registry::Conda, None), "python=2.7 numpy");
        assert_eq!(words(Registry::Conda, Some(&wanted)), "python=2.6 numpy");
        assert_eq!(words(Registry::Pip, Some(&wanted)), "vyxal==2.6.*");
        assert_eq!(
            words(Registry::Cargo, Some(&wanted)),
            "uiua@=2.6 --features binary"
        );
    }
}
