//! Collects the files of an import, and then writes all of them or none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use golf_model::case_list::ListedCase;
use golf_model::save;
use golf_model::task::InputKind;
use golf_model::toml_file::FORMAT_VERSION;

#[derive(Clone)]
pub(crate) enum Content {
    Bytes(Vec<u8>),
    /// A regular file, by its real path.
    CopyOf(PathBuf),
}

/// The files that an import will create, and what to tell the user about them.
#[derive(Default)]
pub struct ImportPlan {
    /// The files to create, by their path in the course.
    files: BTreeMap<PathBuf, Content>,
    /// The files to replace once the new ones are in place, and whether a copy of each is kept.
    replacements: Vec<(PathBuf, String, bool)>,
    /// Paths that must not exist yet, because their contents would be mixed with the imported files.
    must_not_exist: Vec<PathBuf>,
    /// One line for each file or folder that is created.
    pub summary: Vec<String>,
    /// Notes on what was left out, and on each choice that the import made.
    pub notes: Vec<String>,
    /// Why the plan may not be what the user wants. If there is a reason, the user must agree before it is written.
    pub doubts: Vec<String>,
    /// The cases that were read from a challenge, for the user to check, and what they hold.
    pub preview: Option<(InputKind, Vec<ListedCase>)>,
    /// The task that the import creates or adds to.
    pub(crate) task: String,
    /// An unpacked archive that files are copied from. It is deleted when the plan is dropped.
    pub(crate) unpacked: Option<tempfile::TempDir>,
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

/// Refuses a name that is not a single safe path component. The error tells the user to set `flag`.
pub(crate) fn check_name(name: &str, flag: &str) -> Result<()> {
    ensure!(
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(is_name_character)
            && name.len() <= 200,
        "{name:?} cannot be a name here; give {flag} one of letters, digits, `-` and `_`"
    );
    Ok(())
}

/// Makes a task or file name from arbitrary text, by joining its words with `-`.
pub(crate) fn name_from(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c| !is_name_character(c))
        .filter(|word| !word.is_empty())
        .collect();
    words
        .join("-")
        .trim_start_matches(['-', '_', '.'])
        .to_owned()
}

impl ImportPlan {
    pub(crate) fn for_task(task: &str) -> Result<ImportPlan> {
        check_name(task, "--task")?;
        Ok(ImportPlan {
            task: task.to_owned(),
            ..ImportPlan::default()
        })
    }

    pub(crate) fn for_new_task(task: &str) -> Result<ImportPlan> {
        let mut plan = ImportPlan::for_task(task)?;
        plan.must_not_exist = vec![plan.folder("tasks"), plan.folder("reference")];
        Ok(plan)
    }

    /// The task's folder in `tasks`, `reference` or `golfed`.
    pub(crate) fn folder(&self, part: &str) -> PathBuf {
        Path::new(part).join(&self.task)
    }

    pub(crate) fn add(&mut self, path: PathBuf, content: Content) -> Result<()> {
        ensure!(
            path.components()
                .all(|part| matches!(part, Component::Normal(_))),
            "{} would lie outside the course",
            path.display()
        );
        ensure!(
            !self.contains(&path),
            "two files would both become {}",
            path.display()
        );
        self.files.insert(path, content);
        Ok(())
    }

    pub(crate) fn add_bytes(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.add(path, Content::Bytes(bytes.into()))
    }

    /// Adds a file by its path in the task's folder.
    pub(crate) fn add_to_task(&mut self, name: &str, text: String) -> Result<()> {
        self.add_bytes(self.folder("tasks").join(name), text)
    }

    /// Replaces a file that only golf writes.
    pub(crate) fn replace(&mut self, path: PathBuf, text: String) {
        self.replacements.push((path, text, false));
    }

    /// Replaces a file, and keeps the old one beside it with the extension `bak`.
    pub(crate) fn replace_with_backup(&mut self, path: PathBuf, text: String) {
        self.replacements.push((path, text, true));
    }

    pub(crate) fn add_task_settings(&mut self, keys: toml::Table) -> Result<()> {
        self.add_to_task("task.toml", versioned_toml(keys))
    }

    /// Adds a line to the summary that says what `path` will hold.
    pub(crate) fn summarize(&mut self, path: &Path, contents: impl AsRef<str>) {
        let line = format!("{}: {}", path.display(), contents.as_ref());
        self.summary.push(line);
    }

    /// Adds a note that lists `names` after `what`, unless there are none.
    pub(crate) fn note_list(&mut self, what: &str, names: impl IntoIterator<Item = impl ToString>) {
        let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
        if !names.is_empty() {
            self.note(format!("{what}: {}", names.join(", ")));
        }
    }

    /// Adds a program, and a settings file beside it unless `settings` is empty.
    pub(crate) fn add_program(
        &mut self,
        file: PathBuf,
        source: Vec<u8>,
        settings: String,
    ) -> Result<()> {
        let settings_file = append_extension(&file, "toml");
        match settings.is_empty() {
            // Settings left over from another file of this name would apply to the new one.
            true => self.must_not_exist.push(settings_file),
            false => self.add_bytes(settings_file, settings)?,
        }
        self.add_bytes(file, source)
    }

    pub(crate) fn contains(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Writes all of the files or none. They are created in a staging folder inside the course, and then renamed into
    /// place.
    pub fn write(&self, course: &Path, stop: &golf_sandbox::CancelToken) -> Result<()> {
        let exists = |path: &Path| course.join(path).symlink_metadata().is_ok();
        let mut paths = self.must_not_exist.iter().chain(self.files.keys());
        if let Some(taken) = paths.find(|path| exists(path)) {
            anyhow::bail!(
                "{} already exists, and import never overwrites; move it away, or choose another name",
                taken.display()
            );
        }
        let outermost_new = |path: &'_ PathBuf| {
            let new = path.ancestors().take_while(|path| !exists(path));
            new.last().map(Path::to_owned)
        };
        let new_roots: BTreeSet<PathBuf> = self.files.keys().filter_map(outermost_new).collect();
        for parent in new_roots.iter().filter_map(|root| root.parent()) {
            let real = course.join(parent).canonicalize()?;
            ensure!(
                real.starts_with(course.canonicalize()?),
                "{} is a link that leads out of the course",
                parent.display()
            );
        }

        let stage = tempfile::Builder::new()
            .prefix(".golf-import-")
            .tempdir_in(course);
        let stage = stage.with_context(|| format!("cannot write in {}", course.display()))?;
        for (path, content) in &self.files {
            ensure!(!stop.is_cancelled(), "interrupted; nothing was written");
            create(&stage.path().join(path), content)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        // `tasks` sorts last, so a task never appears before its checker and submissions.
        for (done, root) in new_roots.iter().enumerate() {
            if let Err(error) = rename_no_clobber(&stage.path().join(root), &course.join(root)) {
                for root in new_roots.iter().take(done) {
                    let _ = fs::rename(course.join(root), stage.path().join(root));
                }
                return Err(error).with_context(|| format!("cannot write {}", root.display()));
            }
        }
        for (path, text, is_kept) in &self.replacements {
            let file = course.join(path);
            if *is_kept {
                let mut backup = append_extension(&file, "bak");
                for number in 2.. {
                    if backup.symlink_metadata().is_err() {
                        break;
                    }
                    backup = append_extension(&file, &format!("{number}.bak"));
                }
                save::replace(&backup, &fs::read(&file)?)?;
            }
            save::replace(&file, text.as_bytes())?;
        }
        Ok(())
    }
}

fn create(path: &Path, content: &Content) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = fs::File::create_new(path)?;
    // `fs::copy` is avoided because it would also copy the untrusted file's permissions.
    match content {
        Content::Bytes(bytes) => std::io::copy(&mut bytes.as_slice(), &mut file)?,
        Content::CopyOf(source) => std::io::copy(&mut fs::File::open(source)?, &mut file)?,
    };
    Ok(())
}

/// Renames a staged file or folder into place. Fails if the destination has been created in the meantime.
fn rename_no_clobber(staged: &Path, place: &Path) -> std::io::Result<()> {
    if staged.is_dir() {
        return fs::rename(staged, place);
    }
    Ok(TempPath::try_from_path(staged)?.persist_noclobber(place)?)
}

pub(crate) fn versioned_toml(keys: toml::Table) -> String {
    format!("version = {FORMAT_VERSION}\n{keys}")
}

/// Sets `key` if there is a value for it.
pub(crate) fn set_optional(
    keys: &mut toml::Table,
    key: &str,
    value: Option<impl Into<toml::Value>>,
) {
    keys.extend(value.map(|value| (key.to_owned(), value.into())));
}

/// Writes a count with its noun, as in `1 case` and `2 cases`.
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn append_extension(file: &Path, extension: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(format!(".{extension}"));
    path.into()
}
