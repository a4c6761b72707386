//! Fills in the `{placeholders}` of a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use golf_model::config::LanguageSpec;
use golf_model::suggest;

const PLACEHOLDERS: [&str; 13] = [
    "file",
    "exe",
    "dir",
    "support",
    "course",
    "folder",
    "memory",
    "stack",
    "flag_letters",
    "flags",
    "fast_flags",
    "compiler_flags",
    "args",
];

/// A flag with this prefix goes to `{compiler_flags}`, without the prefix, instead of to `{flags}`.
pub const COMPILER_FLAG_PREFIX: &str = "-Wc,";

/// The values of the placeholders for one program.
#[derive(Clone, Copy)]
pub(crate) struct Placeholders<'a> {
    /// The folder that holds the source and what was built from it.
    pub dir: &'a Path,
    pub file_name: &'a str,
    pub support: &'a Path,
    pub course: &'a Path,
    pub memory: u64,
    pub flags: &'a [String],
    pub fast_flags: &'a [String],
}

/// The name of the file that a build must create.
pub(crate) const EXECUTABLE: &str = "main";

impl Placeholders<'_> {
    /// Expands a command template. `program` is the located first word, or `None` if that word is a placeholder.
    pub(crate) fn command(
        &self,
        template: &[String],
        program: Option<&Path>,
        args: &[OsString],
    ) -> Vec<OsString> {
        let mut words: Vec<OsString> = program.iter().map(OsString::from).collect();
        let filled = |word: &str| substitute(word, |name| self.value(name));
        for word in &template[words.len()..] {
            match word.as_str() {
                "{flags}" => {
                    let others = self
                        .flags
                        .iter()
                        .filter(|it| !it.starts_with(COMPILER_FLAG_PREFIX));
                    words.extend(others.map(OsString::from));
                }
                "{compiler_flags}" => {
                    let marked = self
                        .flags
                        .iter()
                        .filter_map(|it| it.strip_prefix(COMPILER_FLAG_PREFIX));
                    words.extend(marked.map(OsString::from));
                }
                "{fast_flags}" => words.extend(self.fast_flags.iter().map(|it| filled(it))),
                "{args}" => words.extend_from_slice(args),
                word => words.push(filled(word)),
            }
        }
        if !has_placeholder(template, "{args}") {
            words.extend_from_slice(args);
        }
        words
    }

    fn value(&self, name: &str) -> Option<OsString> {
        Some(match name {
            "file" => self.dir.join(self.file_name).into(),
            "exe" => self.dir.join(EXECUTABLE).into(),
            "dir" => self.dir.into(),
            "support" => self.support.into(),
            "course" => self.course.into(),
            "memory" => (self.memory >> 20).to_string().into(),
            "stack" => (golf_sandbox::stack_size(self.memory) >> 20)
                .to_string()
                .into(),
            "flag_letters" => {
                let letters = self.flags.iter().map(|it| it.trim_start_matches('-'));
                String::from_iter(letters).into()
            }
            _ => return None,
        })
    }
}

/// Replaces each `{name}` that `value` knows. It makes one pass, so braces inside a value are left alone.
pub fn substitute<T: AsRef<OsStr>>(template: &str, value: impl Fn(&str) -> Option<T>) -> OsString {
    let mut pieces = template.split('{');
    let mut filled = OsString::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(name)?, rest)))
        {
            Some((value, rest)) => filled.extend([value.as_ref(), rest.as_ref()]),
            None => filled.extend([OsStr::new("{"), piece.as_ref()]),
        }
    }
    filled
}

/// Resolves a path in a definition, which is absolute, starts with `~/`, or is relative to the course.
pub(crate) fn resolve(path: &str, course: &Path) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => course.join(
            path.strip_prefix("{course}")
                .map_or(path, |rest| rest.trim_start_matches('/')),
        ),
    }
}

/// Replaces `{folder}` in the commands and the environment with the path of the interpreter's checkout.
pub(crate) fn fill_in_folder(spec: &mut LanguageSpec, course: &Path) {
    let Some(folder) = spec.folder.as_deref().map(|it| resolve(it.trim(), course)) else {
        return;
    };
    let folder = folder.to_string_lossy().into_owned();
    let lists = [
        &mut spec.build,
        &mut spec.run,
        &mut spec.warm,
        &mut spec.version_command,
        &mut spec.probe,
    ];
    let values = spec.env.iter_mut().flat_map(|env| env.values_mut());
    for word in lists.into_iter().flatten().flatten().chain(values) {
        *word = word.replace("{folder}", &folder);
    }
    spec.folder = Some(folder);
}

/// Whether any word of the command contains `placeholder`.
pub fn has_placeholder(template: &[String], placeholder: &str) -> bool {
    template.iter().any(|word| word.contains(placeholder))
}

pub(crate) fn takes_flags(spec: &LanguageSpec) -> bool {
    let mut commands = [&spec.build, &spec.run].into_iter().flatten();
    commands.any(|command| {
        has_placeholder(command, "{flags}") || has_placeholder(command, "{flag_letters}")
    })
}

/// Validates the commands and regular expressions of a definition.
pub(crate) fn check(spec: &LanguageSpec) -> Result<()> {
    ensure!(
        spec.version.is_none() || spec.version_command.is_some(),
        "it has no `version_command`, so its version cannot be checked"
    );
    let patterns = (spec.preamble.iter().map(|it| &it.unless))
        .chain(spec.with_args.iter().map(|it| &it.unless));
    for pattern in patterns.flatten() {
        regex::bytes::Regex::new(pattern).context("`unless`")?;
    }
    for (key, command) in spec.commands() {
        let Some(command) = command else { continue };
        ensure!(
            command.first().is_some_and(|program| !program.is_empty()),
            "`{key}` names no program"
        );
        for word in command {
            // Other braces may belong to a script in the command.
            let name = word
                .strip_prefix('{')
                .and_then(|word| word.strip_suffix('}'))
                .unwrap_or("file");
            if !PLACEHOLDERS.contains(&name) && name.bytes().all(|byte| byte.is_ascii_alphabetic())
            {
                bail!(
                    "`{key}` has the unknown placeholder {word}{}",
                    suggest::did_you_mean(name, PLACEHOLDERS)
                );
            }
        }
    }
    Ok(())
}
