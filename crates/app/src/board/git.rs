//! Reads commits and files from git, with plumbing only.
//!
//! A course may be a stranger's, and its `.git/config` with it, so nothing here may start a program that
//! the configuration names: no filter, pager, file monitor or fetch.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use golf_model::node::{CASE_LIMIT, SizeLimit};

const MAX_DEPTH: usize = 32;
/// Limits a listing, because a few small trees that refer to each other can expand to billions of files.
const MAX_ITEMS: usize = 1_000_000;

/// An object's name, in hexadecimal.
pub(crate) type Id = Rc<str>;

#[derive(Clone, Serialize)]
pub(crate) struct Commit {
    #[serde(rename = "commit")]
    pub(crate) id: String,
    pub(crate) date: String,
    pub(crate) subject: String,
}

struct Object {
    id: Id,
    kind: String,
    size: u64,
    /// Empty if the object is larger than the limit of the request.
    contents: Vec<u8>,
}

struct TreeEntry {
    mode: Vec<u8>,
    name: OsString,
    id: Id,
}

pub(crate) struct Repository {
    folder: PathBuf,
    /// One `git cat-file --batch` answers every question about objects.
    batch: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    trees: HashMap<Id, Rc<[TreeEntry]>>,
}

impl Repository {
    /// Opens the repository that contains `folder`. All paths are relative to `folder`.
    pub(crate) fn open(folder: &Path) -> Result<Repository> {
        output_of(git(folder).args(["rev-parse", "--show-toplevel"]))
            .context("git cannot read the course")?;
        let mut batch = git(folder)
            .args(["cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot run git")?;
        Ok(Repository {
            folder: folder.to_owned(),
            requests: batch.stdin.take().context("git has no input")?,
            replies: BufReader::new(batch.stdout.take().context("git has no output")?),
            trees: HashMap::new(),
            batch,
        })
    }

    /// The commit that a revision names. It goes to git as data, never as an argument.
    pub(crate) fn resolve(&mut self, revision: &str) -> Result<Id> {
        let mut find = |name: &str| self.read_object(name.as_bytes(), 0).ok().flatten();
        match find(revision).and_then(|object| find(&format!("{}^{{commit}}", object.id))) {
            Some(commit) => Ok(commit.id),
            None if revision == "HEAD" => bail!("the repository has no commits yet"),
            None => bail!("git knows no commit `{revision}` (a shallow clone may lack it)"),
        }
    }

    /// The last commits that changed `path`, oldest first.
    pub(crate) fn commits(&mut self, path: &str, limit: usize) -> Result<Vec<Commit>> {
        let head = self.resolve("HEAD")?;
        let listing = output_of(
            git(&self.folder)
                .args(["rev-list", "--first-parent", "--encoding=UTF-8"])
                .arg(format!("--max-count={limit}"))
                .args(["--format=%H%x00%cs%x00%s", &head, "--", path]),
        )?;
        let commit = |line: &str| {
            let mut fields = line.splitn(3, '\0').map(str::to_owned);
            Some(Commit {
                id: fields.next()?,
                date: fields.next()?,
                subject: fields.next()?,
            })
        };
        Ok(listing.lines().rev().filter_map(commit).collect())
    }

    /// The files that were below `folder`, by their path from it. Hidden ones are left out, as on disk.
    pub(crate) fn files(&mut self, commit: &str, folder: &Path) -> Result<Vec<(PathBuf, Id)>> {
        let Some(top) = self.find(commit, folder, "tree")? else {
            return Ok(Vec::new());
        };
        let (mut files, mut pending, mut items) = (Vec::new(), vec![(PathBuf::new(), top)], 0);
        while let Some((parent, tree)) = pending.pop() {
            let tree = self.tree(&tree)?;
            items += tree.len();
            ensure!(
                items <= MAX_ITEMS && parent.iter().count() <= MAX_DEPTH,
                "{} at {commit} has more than {MAX_ITEMS} files or {MAX_DEPTH} levels",
                folder.display()
            );
            for item in tree.iter() {
                let path = parent.join(&item.name);
                match &item.mode[..] {
                    b"40000" => pending.push((path, item.id.clone())),
                    b"120000" => {
                        let target = self.find(commit, &folder.join(&path), "blob")?;
                        files.extend(target.map(|id| (path, id)));
                    }
                    mode if mode.starts_with(b"100") => files.push((path, item.id.clone())),
                    _ => {}
                }
            }
        }
        Ok(files)
    }

    /// A file's bytes as they were committed. The inner error is a file past the limit.
    pub(crate) fn read(
        &mut self,
        id: &Id,
        name: &str,
        limit: SizeLimit,
    ) -> Result<Result<Vec<u8>>> {
        let object = self.read_object(id.as_bytes(), limit.mebibytes << 20)?;
        let object = object
            .with_context(|| format!("git does not have {name}; is this a partial clone?"))?;
        Ok(limit.check(&name, object.size).map(|()| object.contents))
    }

    fn find(&mut self, commit: &str, path: &Path, kind: &str) -> Result<Option<Id>> {
        let name = [commit.as_bytes(), b":./", path.as_os_str().as_bytes()].concat();
        let object = self
            .read_object(&name, 0)?
            .filter(|object| object.kind == kind);
        Ok(object.map(|object| object.id))
    }

    fn tree(&mut self, id: &Id) -> Result<Rc<[TreeEntry]>> {
        if let Some(tree) = self.trees.get(id) {
            return Ok(tree.clone());
        }
        let contents = self.read(id, &format!("the folder {id}"), CASE_LIMIT)??;
        let tree: Rc<[TreeEntry]> = parse_tree(&contents, id.len() / 2)
            .with_context(|| format!("git's folder {id} is damaged"))?
            .into();
        self.trees.insert(id.clone(), tree.clone());
        Ok(tree)
    }

    fn read_object(&mut self, name: &[u8], limit: u64) -> Result<Option<Object>> {
        if name.iter().any(|byte| b"\n\0".contains(byte)) {
            return Ok(None);
        }
        let mut header = Vec::new();
        self.requests
            .write_all(&[name, b"\n"].concat())
            .and_then(|()| self.replies.read_until(b'\n', &mut header))
            .ok()
            .filter(|&length| length > 0)
            .context("git stopped answering; `git fsck` may say why")?;
        let header = String::from_utf8_lossy(&header);
        let words: Vec<&str> = header.split_whitespace().collect();
        let Some(size) = words.last().and_then(|size| size.parse::<u64>().ok()) else {
            return Ok(None);
        };
        let mut contents = Vec::new();
        let mut body = (&mut self.replies).take(size + 1);
        if size <= limit {
            body.read_to_end(&mut contents)?;
            contents.pop();
        }
        io::copy(&mut body, &mut io::sink())?;
        ensure!(body.limit() == 0, "git stopped in the middle of a file");
        // A link that leads nowhere, or out of the repository, has a header of two words.
        Ok(match words[..] {
            [id, kind, _] => Some(Object {
                id: id.into(),
                kind: kind.into(),
                size,
                contents,
            }),
            _ => None,
        })
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        let _ = self.batch.kill();
        let _ = self.batch.wait();
    }
}

/// Each item is `MODE NAME\0` and a binary id. No name that is kept can lead out of its folder.
fn parse_tree(mut rest: &[u8], id_length: usize) -> Option<Vec<TreeEntry>> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        let (label, tail) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
        let (mode, name) = label.split_at(label.iter().position(|&byte| byte == b' ')?);
        let (name, (id, tail)) = (&name[1..], tail[1..].split_at_checked(id_length)?);
        if !matches!(name, [] | [b'.', ..] | b"__pycache__") && !name.contains(&b'/') {
            let digits = id.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            let id: String = digits
                .filter_map(|digit| char::from_digit(digit.into(), 16))
                .collect();
            items.push(TreeEntry {
                mode: mode.to_vec(),
                name: OsStr::from_bytes(name).into(),
                id: id.into(),
            });
        }
        rest = tail;
    }
    Some(items)
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null());
    command.args(["--no-pager", "-c", "core.fsmonitor="]);
    // A partial clone fetches what it lacks, through a program of the configuration's choice.
    command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")]);
    // Git sets these for its hooks, relative to the top of the repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    command
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{}",
        stderr.trim().trim_start_matches("fatal: ")
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse_tree;

    proptest! {
        #[test]
        fn no_name_leads_out_of_its_folder(names in prop::collection::vec("[./a ]{0,3}", 0..6), cut in 0..40usize) {
            let tree: String = names.iter().map(|name| format!("100644 {name}\0id")).collect();
            let plain = |name: &&String| !name.is_empty() && !name.starts_with('.') && !name.contains('/');
            let kept: Vec<_> = parse_tree(tree.as_bytes(), 2).unwrap().into_iter().map(|item| item.name).collect();
            prop_assert_eq!(&kept, &names.iter().filter(plain).map(String::as_str).collect::<Vec<_>>());
            let start = parse_tree(&tree.as_bytes()[..cut.min(tree.len())], 2);
            prop_assert!(start.unwrap_or_default().len() <= kept.len());
        }
    }
}
