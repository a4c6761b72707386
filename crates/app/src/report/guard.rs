//! Decides which files `-o` may overwrite.

use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path};

use anyhow::{Result, bail, ensure};

use super::format::Format;
use golf_import::{POST_LIMIT, answer};
use golf_model::node::FileNode;
use golf_model::submission::settings_file;
use golf_model::{Course, save, text};
use golf_runner::language::Languages;

use golf_model::score::{Measure, Size};
use golf_model::{access, case_file, cases};

const CASES: [&str; 3] = ["in", "out", "ans"];
const TASK_FOLDERS: [&str; 2] = ["tasks", "reference"];

/// The kind of output. Each kind may overwrite an earlier file of the same kind.
pub enum OutputKind {
    /// A report, or the manual page.
    Report,
    /// An answer from `golf post`.
    Post,
    /// A program, with the file extensions of its language and what its score counts.
    Program(Vec<String>, Measure),
}

/// Checks one output file before a command starts its work.
pub struct OutputGuard<'a> {
    /// The file that `-o` names.
    pub target: &'a Path,
    /// What will be written to the file.
    pub content: &'a OutputKind,
}

impl OutputGuard<'_> {
    /// Refuses a target that cannot be written, or that is someone's work, such as a program or a part of a task.
    pub fn check(&self, course: &Course, languages: &Languages) -> Result<()> {
        let (target, name) = (self.target, self.target.display());
        ensure!(!target.is_dir(), "-o {name} is a folder");
        access::check_links(target)?;
        if target.exists() && !target.is_file() {
            return Ok(());
        }
        // For a link, both its own name and the name of its target are checked.
        let path = std::path::absolute(target)?;
        let folder = path.parent().and_then(|it| it.canonicalize().ok());
        let in_place = folder.zip(path.file_name()).map(|(it, name)| it.join(name));
        let names = [target.canonicalize().ok(), in_place, Some(path)];
        let mut names = names.into_iter().flatten().map(FileNode::Disk);
        let kind = names.find_map(|file| self.protected_kind(&file, languages));
        match kind.or_else(|| self.is_linked_from(course).then_some("a part of a task")) {
            Some(kind) if target.exists() => {
                bail!("-o {name} would overwrite {kind}; give the output a name of its own")
            }
            Some(kind) => bail!("-o {name} would be taken for {kind}; choose another name"),
            None => save::check_writable(target),
        }
    }

    /// Refuses to replace a file that the command has read, or a program that is shorter than `contents`.
    pub fn check_replacement(&self, contents: &[u8]) -> Result<()> {
        self.refuse_if_input([])?;
        let existing = self.target.is_file().then(|| std::fs::read(self.target));
        let existing = existing.transpose()?.unwrap_or_default();
        let lengths = match self.content {
            OutputKind::Program(_, by) => {
                [&existing[..], contents].map(|it| Some(by.of(&Size::of(it, None))))
            }
            OutputKind::Post => [&existing[..], contents]
                .map(|it| Some(posted_answers(self.target, it).first()?.code.len())),
            OutputKind::Report => [None, None],
        };
        if let [Some(old @ 1..), Some(new)] = lengths
            && old < new
        {
            let name = self.target.display();
            bail!(
                "-o {name} would overwrite a shorter program ({old} against {new}); choose another name"
            );
        }
        Ok(())
    }

    /// Refuses a target that the command has read, or that is one of these inputs. A folder among them stands for
    /// the cases in it.
    pub fn refuse_if_input<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let target = FileNode::Disk(self.target.to_owned());
        if !self.target.is_file() {
            return Ok(());
        }
        if let Some(file) = access::as_input(self.target) {
            bail!(
                "-o {target} would overwrite the original {}, which is an input",
                file.display()
            );
        }
        // This catches `-o *.apl`, where the shell passes the first program to `-o` and golf does not know the
        // language.
        let is_source = !matches!(self.content, OutputKind::Program(..))
            && Format::of(self.target).is_none()
            && !["", "txt"].contains(&&*target.extension());
        for input in inputs
            .into_iter()
            .map(|path| FileNode::Disk(path.to_owned()))
        {
            let mut files = input.files().unwrap_or_default();
            files.retain(|file| CASES.contains(&&*file.extension()));
            files.extend([settings_file(&input), input.clone()]);
            if let Some(file) = files.iter().find(|file| self.is_same_file(file)) {
                bail!("-o {target} would overwrite the original {file}, which is an input");
            }
            ensure!(
                !is_source || input.extension() != target.extension(),
                "-o {target} would overwrite a file like {input}; give the output a name of its own"
            );
        }
        Ok(())
    }

    /// Describes the file if it must not be overwritten.
    fn protected_kind(&self, file: &FileNode, languages: &Languages) -> Option<&'static str> {
        let (extension, path) = (file.extension(), file.path());
        let extension = extension.trim();
        let has_language = languages.by_extension(extension).is_some();
        let is_program = match self.content {
            OutputKind::Program(own, _) if own.iter().any(|own| own == extension) => false,
            OutputKind::Program(..) => has_language && file.exists(),
            _ => has_language || settings_file(file).exists(),
        };
        let is_read_only = path.metadata().is_ok_and(|it| {
            it.permissions().readonly()
                || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
        });
        let is_for_post = matches!(self.content, OutputKind::Post);
        // This does not go through `FileNode`, which would record the file as an input.
        let is_small = file
            .size()
            .is_ok_and(|size| size <= POST_LIMIT.bytes() as u64);
        let existing = is_small
            .then(|| std::fs::read(path).ok())
            .flatten()
            .unwrap_or_default();
        let answers = posted_answers(path, &existing).len();
        Some(match extension {
            _ if is_in_task(path) => "a part of a task",
            _ if is_program => "a program",
            "toml" => "a settings file",
            _ if CASES.contains(&extension) && file.exists() => "a case",
            _ if file.exists() && is_case(file) => "a case",
            _ if !is_for_post && answers > 0 => "a posted answer",
            _ if is_for_post && answers != 1 && !existing.trim_ascii().is_empty() => {
                "a document that is not one answer"
            }
            _ if is_read_only => "a read-only file",
            _ => return None,
        })
    }

    /// Whether the target is a file of one of the course's tasks, under another name.
    fn is_linked_from(&self, course: &Course) -> bool {
        let roots = course.root.iter().filter(|root| has_tasks(root));
        let folders =
            roots.flat_map(|root| TASK_FOLDERS.map(|name| FileNode::Disk(root.join(name))));
        let mut files = folders.flat_map(|folder| folder.files().unwrap_or_default());
        self.target.exists() && files.any(|file| self.is_same_file(&file))
    }

    fn is_same_file(&self, file: &FileNode) -> bool {
        let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
        identity(file.path()).is_some_and(|it| Some(it) == identity(self.target))
    }
}

/// Whether the path is under `tasks/` or `reference/` of any course.
fn is_in_task(path: &Path) -> bool {
    let is_task_folder = |folder: &Path| {
        let name = FileNode::Disk(folder.to_owned()).name().to_lowercase();
        TASK_FOLDERS.contains(&&*name) && folder.parent().is_some_and(has_tasks)
    };
    // A path with `..` may leave the folder again. The caller also checks the resolved path.
    !path.components().any(|part| part == Component::ParentDir)
        && path.ancestors().skip(1).any(is_task_folder)
}

/// Whether `root` is a course. A folder named `tasks` is not enough: it must hold a task.
fn has_tasks(root: &Path) -> bool {
    let tasks = FileNode::Disk(root.join("tasks"))
        .children()
        .unwrap_or_default();
    let parts = ["cases", "task.toml", "statement.md"];
    (tasks.iter()).any(|task| parts.iter().any(|part| task.join(part).exists()))
}

/// Whether the file is a case, or a file of cases, of any task.
fn is_case(file: &FileNode) -> bool {
    let has_input_beside = |number: &str| {
        let siblings = file.with_path(file.path().with_file_name(".")).children();
        let names = siblings.into_iter().flatten().map(|it| it.name());
        names
            .filter(|it| cases::is_named_as_case(it) && it.contains(number))
            .count()
            > 1
    };
    let number: String = file.name().matches(|c: char| c.is_ascii_digit()).collect();
    case_file::is_json_case_file(file)
        || file.extension() == "expected"
        || !number.is_empty() && cases::is_named_as_case(&file.name()) && has_input_beside(&number)
}

/// The answers that claim a score. HTML is not checked, because the board's page could look like one.
fn posted_answers(file: &Path, contents: &[u8]) -> Vec<answer::Answer> {
    let format = answer::PostFormat::of(file).unwrap_or(answer::PostFormat::Markdown);
    let text = text::decode(contents.to_vec())
        .ok()
        .filter(|_| format != answer::PostFormat::Html);
    let answers = text.and_then(|text| answer::read(&text, format, None).ok());
    let answers = answers.into_iter().flatten().flatten();
    answers.filter(|it| it.claim.is_some()).collect()
}
