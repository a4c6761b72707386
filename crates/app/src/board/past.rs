//! Finds the best scores at earlier commits. Old files are judged too, because a wrong one never held a best score.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::best::{BestScore, BestScores, Category};
use super::changes::{History, Since};
use super::git::{Id, Repository};
use super::since::since;
use super::standings::{Board, competes};
use super::versions::{Version, Versions};
use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_model::node::{CASE_LIMIT, DOCUMENT_LIMIT, FileNode, SOURCE_LIMIT};
use golf_model::submission::{Settings, Submission, Verdict, settings_file};
use golf_model::task::Task;
use golf_model::{text, toml_file};

const GOLFED: &str = "golfed";

/// A commit of the course's repository, with the name by which the user gave it.
pub struct Revision {
    git: Repository,
    name: String,
    commit: Id,
}

impl Revision {
    /// Resolves `name` in the repository that contains the folder of submissions.
    pub fn find(folder: Option<&FileNode>, name: &str) -> Result<Revision> {
        let mut git = repository(folder)?;
        Ok(Revision {
            commit: git.resolve(name)?,
            name: name.to_owned(),
            git,
        })
    }
}

/// Returns the folder of submissions, and its path relative to the folder in which git runs. Git runs at the top of
/// a course, or else in the folder of submissions itself.
fn locate(folder: Option<&FileNode>) -> Result<(&FileNode, &'static str)> {
    match folder {
        Some(FileNode::BuiltIn(..)) => bail!("the built-in course is in no git repository"),
        Some(folder) => Ok((folder, if folder.name() == GOLFED { GOLFED } else { "." })),
        None => bail!("the past is read for one folder; name only that"),
    }
}

fn repository(folder: Option<&FileNode>) -> Result<Repository> {
    let (folder, below) = locate(folder)?;
    let path = std::path::absolute(folder.path())?;
    Repository::open(path.parent().filter(|_| below == GOLFED).unwrap_or(&path))
}

/// Reads and judges the submissions of earlier commits.
pub(crate) struct HistoryReader<'a> {
    pub judge: &'a Judge,
    pub folder: Option<&'a FileNode>,
    pub board: &'a Board,
    /// Today's submissions, with their verdicts.
    pub today: HashMap<PathBuf, (Submission, Option<Verdict>)>,
    /// Finds a submission's task and language. It returns `None` if the board does not include that task.
    pub complete: &'a dyn Fn(Submission) -> Result<Option<Discovered>>,
}

impl HistoryReader<'_> {
    /// Returns the changes since `revision`, and a warning for each old file that could not be judged.
    pub(crate) fn since(&self, revision: Revision) -> Result<(Since, BTreeSet<String>)> {
        let Revision {
            mut git,
            name: revision,
            commit,
        } = revision;
        let mut versions = Versions::default();
        let snapshot = self.snapshot(&mut git, &commit, &mut versions)?;
        let snapshots = std::slice::from_ref(&snapshot);
        versions.judge_shortest(snapshots, self.judge);
        // A file that passed its commit's cases held its score then, even if a newer case rejects it. To report
        // that score as lost, the file is judged again against the task as it was.
        let (now, mut old_tasks) = (self.board.bests(), HashMap::new());
        for version in &mut versions.all {
            let is_lost = now
                .get(&version.category)
                .is_none_or(|best| version.is_unchanged && version.score.score < best.score);
            if is_lost && version.accepted == Some(false) && self.can_run(&version.entry) {
                let name = &version.category.task;
                if !old_tasks.contains_key(name) {
                    let folder = tempfile::tempdir()?;
                    let task = restore_task(&mut git, &commit, name, folder.path())?;
                    old_tasks.insert(name.clone(), (task, folder));
                }
                if let (Some(task), _) = &old_tasks[name] {
                    (version.entry.task, version.accepted) = (Some(task.clone()), None);
                    rename_for_commit(&mut version.entry, &commit);
                }
            }
        }
        versions.judge_shortest(snapshots, self.judge);
        let since = since(self.board, &revision, &commit, versions.bests(&snapshot));
        Ok((since, versions.warnings))
    }

    pub(crate) fn history(&self, limit: usize) -> Result<History> {
        let mut git = repository(self.folder)?;
        let commits = git.commits(locate(self.folder)?.1, limit)?;
        let (mut versions, mut snapshots) = (Versions::default(), Vec::new());
        for commit in &commits {
            let known = versions.all.len();
            snapshots.push(self.snapshot(&mut git, &commit.id, &mut versions)?);
            for version in &mut versions.all[known..] {
                rename_for_commit(&mut version.entry, &commit.id);
            }
        }
        versions.judge_shortest(&snapshots, self.judge);
        let mut steps = BTreeMap::<Category, Vec<(usize, Option<BestScore>)>>::new();
        let mut before = BestScores::new();
        let moments = snapshots.iter().map(|snapshot| versions.bests(snapshot));
        for (at, bests) in moments.chain([self.board.bests()]).enumerate() {
            let gone = before
                .keys()
                .filter(|category| !bests.contains_key(category));
            for category in bests.keys().chain(gone) {
                let score = |bests: &BestScores| bests.get(category).map(|mark| mark.score);
                if score(&bests) != score(&before) {
                    let step = (at, bests.get(category).cloned());
                    steps.entry(category.clone()).or_default().push(step);
                }
            }
            before = bests;
        }
        Ok(History {
            commits,
            steps,
            missing: None,
        })
    }

    fn can_run(&self, entry: &Discovered) -> bool {
        let language = entry.language.as_ref();
        language.is_some_and(|language| language.toolchain(&self.judge.host.cache).is_ok())
    }

    /// The submissions of a commit, shortest first.
    fn snapshot(
        &self,
        git: &mut Repository,
        commit: &str,
        versions: &mut Versions,
    ) -> Result<Vec<usize>> {
        let (golfed, below) = locate(self.folder)?;
        let files: BTreeMap<PathBuf, Id> = git.files(commit, below.as_ref())?.into_iter().collect();
        let mut snapshot = Vec::new();
        for (path, source) in &files {
            let below = FileNode::Disk(path.clone());
            let settings = files.get(settings_file(&below).path());
            let language = self.judge.languages.by_extension(&below.extension());
            if settings.is_none() && language.is_none() {
                continue;
            }
            let key = (path.clone(), source.clone(), settings.cloned());
            if !versions.by_contents.contains_key(&key) {
                let file = golfed.join(path);
                let name = settings_file(&file).to_string();
                let source = git.read(source, &file.to_string(), SOURCE_LIMIT)?;
                let settings = settings.map(|id| git.read(id, &name, DOCUMENT_LIMIT));
                let settings = settings.transpose()?.map_or_else(
                    || Ok(Settings::default()),
                    |bytes| toml_file::parse(&name, &text::decode(bytes?).context(name.clone())?),
                );
                let version = source
                    .and_then(|source| self.version(Submission::new(file, source, settings?)));
                let index = versions.add(version);
                versions.by_contents.insert(key.clone(), index);
            }
            snapshot.extend(versions.by_contents[&key]);
        }
        snapshot.sort_by_key(|&index| {
            let mark = &versions.all[index].score;
            (mark.score, mark.uncounted.len())
        });
        Ok(snapshot)
    }

    fn version(&self, submission: Submission) -> Result<Option<Version>> {
        let Some(entry) = (self.complete)(submission)?.filter(competes) else {
            return Ok(None);
        };
        if entry.task.is_none() {
            // Outside golfed/, not every program is a submission.
            let is_expected = locate(self.folder)?.1 == GOLFED;
            return is_expected.then(|| entry.entry()).transpose().map(|_| None);
        }
        let (old, record) = (&entry.submission, entry.counted()?);
        let unchanged = self.today.get(old.file.path()).filter(|(new, _)| {
            old.source == new.source
                && format!("{:?}", old.settings) == format!("{:?}", new.settings)
        });
        let verdict = unchanged.and_then(|&(_, verdict)| verdict);
        Ok(Some(Version {
            category: Category::of(&record),
            score: BestScore::of(&record, self.board.by),
            accepted: verdict.map(|verdict| verdict == Verdict::Accepted),
            is_unchanged: unchanged.is_some(),
            entry,
        }))
    }
}

/// Renames an old file, so that it does not replace the failing input that is cached under the current file's name.
fn rename_for_commit(entry: &mut Discovered, commit: &str) {
    let file = &mut entry.submission.file;
    *file = FileNode::Disk(format!("{commit:.7}:{file}").into());
}

/// Writes a task as it was into `folder`. `None` if the commit has no such task, or one that cannot be read.
fn restore_task(
    git: &mut Repository,
    commit: &str,
    name: &str,
    folder: &Path,
) -> Result<Option<Arc<Task>>> {
    for part in ["tasks", "reference"] {
        for (path, id) in git.files(commit, &Path::new(part).join(name))? {
            let contents = git.read(&id, &path.display().to_string(), CASE_LIMIT)??;
            let file = folder.join(part).join(path);
            std::fs::create_dir_all(file.parent().unwrap_or(folder))?;
            std::fs::write(file, contents)?;
        }
    }
    let (task, reference) = (
        FileNode::Disk(folder.join("tasks")),
        folder.join("reference"),
    );
    let task = task
        .exists()
        .then(|| Task::load(name, task, Some(reference)));
    Ok(task.and_then(Result::ok).map(Arc::new))
}
