//! Decides what `-o` may replace.

use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path};

use anyhow::{Result, bail, ensure};

use super::format::Format;
use golf_import::{POST_LIMIT, answer};
use golf_model::node::Node;
use golf_model::submission::settings_file;
use golf_model::{Course, save, text};
use golf_runner::language::Languages;

const CASES: [&str; 3] = ["in", "out", "ans"];
const TASK_FOLDERS: [&str; 2] = ["tasks", "reference"];

/// What is to be written. Each may replace an earlier file of its own kind.
pub enum Content {
    Report,
    Post,
    /// With the extensions of its language.
    Program(Vec<String>),
}

pub struct Guard<'a> {
    pub target: &'a Path,
    pub content: &'a Content,
}

impl Guard<'_> {
    /// Refuses a target that cannot be written, or that is somebody's work whatever the command reads.
    pub fn check(&self, course: &Course, languages: &Languages) -> Result<()> {
        let (target, name) = (self.target, self.target.display());
        ensure!(!target.is_dir(), "-o {name} is a folder");
        if target.exists() && !target.is_file() {
            return Ok(());
        }
        // Both a link and what it leads to have a name that counts.
        let path = std::path::absolute(target)?;
        let folder = path.parent().and_then(|it| it.canonicalize().ok());
        let in_place = folder.zip(path.file_name()).map(|(it, name)| it.join(name));
        let names = [target.canonicalize().ok(), in_place, Some(path)];
        let mut names = names.into_iter().flatten().map(Node::Disk);
        let kind = names.find_map(|file| self.kind_of(&file, languages));
        match kind.or_else(|| self.is_linked_from(course).then_some("a part of a task")) {
            Some(kind) if target.exists() => {
                bail!("-o {name} would overwrite {kind}; give the output a name of its own")
            }
            Some(kind) => bail!("-o {name} would be taken for {kind}; choose another name"),
            None => save::rehearse(target),
        }
    }

    /// Refuses a target that is one of the inputs. A folder stands for the cases in it.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let target = Node::Disk(self.target.to_owned());
        if !self.target.is_file() {
            return Ok(());
        }
        // As in `-o *.apl`, where the shell gives -o the first program of a language that golf does not know.
        let is_source = !matches!(self.content, Content::Program(_))
            && Format::of(self.target).is_none()
            && !["", "txt"].contains(&&*target.extension());
        for input in inputs.into_iter().map(|path| Node::Disk(path.to_owned())) {
            let mut files = input.files().unwrap_or_default();
            files.retain(|file| CASES.contains(&&*file.extension()));
            files.extend([settings_file(&input), input.clone()]);
            if let Some(file) = files.iter().find(|file| self.is(file)) {
                bail!("-o {target} would overwrite the original {file}, which is an input");
            }
            ensure!(
                !is_source || input.extension() != target.extension(),
                "-o {target} would overwrite a file like {input}; give the output a name of its own"
            );
        }
        Ok(())
    }

    fn kind_of(&self, file: &Node, languages: &Languages) -> Option<&'static str> {
        let (extension, path) = (file.extension(), file.path());
        let extension = extension.trim();
        let has_language = languages.by_extension(extension).is_some();
        let is_program = match self.content {
            Content::Program(own) if own.iter().any(|own| own == extension) => false,
            Content::Program(_) => has_language && file.exists(),
            _ => has_language || settings_file(file).exists(),
        };
        let is_read_only = path.metadata().is_ok_and(|it| {
            it.permissions().readonly()
                || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
        });
        Some(match extension {
            _ if is_in_task(path) => "a part of a task",
            _ if is_program => "a program",
            "toml" => "a settings file",
            _ if CASES.contains(&extension) && file.exists() => "a case",
            _ if !matches!(self.content, Content::Post) && is_post(file) => "a posted answer",
            _ if is_read_only => "a read-only file",
            _ => return None,
        })
    }

    /// Whether the course's tasks hold the target under another name.
    fn is_linked_from(&self, course: &Course) -> bool {
        let roots = course.root.iter().filter(|root| has_tasks(root));
        let folders = roots.flat_map(|root| TASK_FOLDERS.map(|name| Node::Disk(root.join(name))));
        let mut files = folders.flat_map(|folder| folder.files().unwrap_or_default());
        self.target.exists() && files.any(|file| self.is(&file))
    }

    fn is(&self, file: &Node) -> bool {
        let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        identity(file.path()).is_some_and(|it| Some(it) == identity(self.target))
    }
}

/// Whether it is under `tasks/` or `reference/` of any course.
fn is_in_task(path: &Path) -> bool {
    let is_task_folder = |folder: &Path| {
        let name = Node::Disk(folder.to_owned()).name().to_lowercase();
        TASK_FOLDERS.contains(&&*name) && folder.parent().is_some_and(has_tasks)
    };
    // `..` may lead out again, and the path is also checked without it.
    !path.components().any(|part| part == Component::ParentDir)
        && path.ancestors().skip(1).any(is_task_folder)
}

/// Not every folder named `tasks` makes a course of all that is in it.
fn has_tasks(root: &Path) -> bool {
    let tasks = Node::Disk(root.join("tasks"))
        .children()
        .unwrap_or_default();
    let parts = ["cases", "task.toml", "statement.md"];
    (tasks.iter()).any(|task| parts.iter().any(|part| task.join(part).exists()))
}

/// No report reads as an answer that claims a score, except perhaps the board's page.
fn is_post(file: &Node) -> bool {
    let format = answer::Format::of(file.path()).filter(|&it| it != answer::Format::Html);
    let read = |format| answer::read(&text::read(file, POST_LIMIT).ok()?, format, None).ok();
    let answers = format.and_then(read).unwrap_or_default();
    answers.iter().flatten().any(|it| it.claim.is_some())
}
