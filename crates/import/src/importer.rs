//! Detects the format of an import's source, chooses the task that it belongs to, and calls that format's reader.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::challenge::question::Question;
use crate::challenge::reading::{self, Reading};
use crate::markup::PostFormat;
use crate::plan::{self, ImportPlan};
use crate::request::{ImportArgs, SourceKind};
use crate::source_dir::SourceDir;
use crate::{
    POST_LIMIT, answer, archive, case_folder, challenge, code_golf, kattis, permalink, programs,
    recognise,
};
use golf_model::node::FileNode;
use golf_model::{Course, text};
use golf_runner::language::Languages;

/// The folder in `golfed/` for programs whose task is unknown.
const FALLBACK_TASK: &str = "imported";

/// One run of `golf import`.
pub struct Importer<'a> {
    /// What to import, and the flags that say how.
    pub request: &'a ImportArgs,
    /// The course that will receive the files.
    pub course: &'a Course,
    /// The languages that imported programs are matched against.
    pub languages: &'a Languages,
    /// Cancelling this token stops the import before anything is written.
    pub stop: &'a golf_sandbox::CancelToken,
}

impl Importer<'_> {
    /// Reads the source and returns the files to write. The course is not changed.
    pub fn plan(&self) -> Result<ImportPlan> {
        let source = &self.request.source;
        let written = source.to_string_lossy();
        if let Some(name) = &self.request.name {
            plan::check_name(name, "--name")?;
        }
        if source == Path::new("-") {
            let bytes = POST_LIMIT.read(&"standard input", std::io::stdin().lock(), 0)?;
            let plan =
                text::decode(bytes).and_then(|text| self.text(&text, PostFormat::detect(&text)));
            return plan.context("cannot import standard input");
        }
        if source.symlink_metadata().is_err() {
            let is_link = matches!(self.request.kind, None | Some(SourceKind::Permalink))
                && permalink::is_permalink(&written);
            match is_link {
                true => return self.permalink(&written),
                false if written.contains("://") => bail!(
                    "{written} is not a TIO or ATO permalink, and import fetches nothing; save the page and import the file"
                ),
                false => bail!("{written}: no such file or folder"),
            }
        }
        let file = FileNode::Disk(source.clone());
        let plan = match file.extension().as_str() {
            _ if file.is_dir() => SourceDir::open(source)
                .and_then(|source_dir| self.folder(&source_dir, &folder_name(source)?)),
            _ if file.name() == "problem.yaml" => {
                let folder = std::path::absolute(source)?.with_file_name("");
                self.folder(&SourceDir::open(&folder)?, &folder_name(&folder)?)
            }
            "zip" | "kpp" => file.size().and_then(|_| self.archive(source)),
            _ => self.text(&text::read(&file, POST_LIMIT)?, PostFormat::of(source)),
        };
        plan.with_context(|| format!("cannot import {file}"))
    }

    fn stem(&self) -> String {
        let stem = self.request.source.file_stem().unwrap_or_default();
        plan::name_from(&stem.to_string_lossy())
    }

    /// Finds a task of the course by its name in any letter case.
    fn find_task(&self, name: &str) -> Option<String> {
        let mut names = self.course.task_names();
        names
            .find(|known| known.eq_ignore_ascii_case(name))
            .map(str::to_owned)
    }

    fn new_task(&self, default_name: &str) -> Result<ImportPlan> {
        let mut plan =
            ImportPlan::for_new_task(self.request.task.as_deref().unwrap_or(default_name))?;
        if let Some(known) = self.find_task(&plan.task) {
            let is_own = self.course.own_tasks().contains(&known);
            ensure!(
                !is_own,
                "tasks/{known} already exists, and import never overwrites; choose another name with --task"
            );
            plan.note(format!(
                "in this course it takes the place of the built-in task {known}"
            ));
        }
        Ok(plan)
    }

    /// Starts a plan that adds submissions to a task. The task is the one that `--task` names, or else `from_post`,
    /// the one that the source's path names, or the course's only task.
    fn existing_task(&self, from_post: Option<String>) -> Result<ImportPlan> {
        let only = match self.course.own_tasks() {
            [only] => Some(only.clone()),
            _ => None,
        };
        let task = match &self.request.task {
            Some(asked) => self.find_task(asked).or(Some(asked.clone())),
            None => from_post
                .and_then(|name| self.find_task(&name))
                .or(self.course.task_named_by(&self.request.source))
                .or(only),
        };
        let mut plan = ImportPlan::for_task(task.as_deref().unwrap_or(FALLBACK_TASK))?;
        if self.find_task(&plan.task).is_none() {
            let hint = golf_model::suggest::did_you_mean(&plan.task, self.course.task_names());
            plan.note(format!(
                "there is no task `{}` to judge it by{hint}; --task names the task that it solves",
                plan.task
            ));
        }
        Ok(plan)
    }

    fn folder(&self, source_dir: &SourceDir, name: &str) -> Result<ImportPlan> {
        let detected = if kattis::is_package(source_dir) {
            SourceKind::Kattis
        } else if code_golf::site::is_source(source_dir) {
            SourceKind::CodeGolf
        } else {
            SourceKind::Oj
        };
        match self.request.kind.unwrap_or(detected) {
            SourceKind::Kattis => kattis::plan(source_dir, self.languages, self.new_task(name)?),
            SourceKind::CodeGolf => code_golf::site::plan(source_dir, self.course),
            SourceKind::Oj => match self.replies_in(source_dir)? {
                Some(plan) => Ok(plan),
                None => case_folder::plan(source_dir, self.new_task(name)?),
            },
            _ => bail!("it is a folder, and that --kind is a file"),
        }
    }

    /// Imports a folder that holds nothing but saved replies of code.golf. Returns `None` for any other folder.
    fn replies_in(&self, source_dir: &SourceDir) -> Result<Option<ImportPlan>> {
        let paths = Vec::from_iter(source_dir.files("")?.into_keys());
        if paths.is_empty()
            || !paths
                .iter()
                .all(|path| path.to_lowercase().ends_with(".json"))
        {
            return Ok(None);
        }
        let mut plan = ImportPlan::default();
        for path in paths {
            let stem = Path::new(&path)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let (text, name) = (
                source_dir.text(&path)?.unwrap_or_default(),
                self.request.task.as_deref().unwrap_or(&stem),
            );
            code_golf::replies::add(&text, name, self.course, &mut plan)
                .with_context(|| path.clone())?;
        }
        Ok(Some(plan))
    }

    fn archive(&self, file: &Path) -> Result<ImportPlan> {
        let (scratch, contents) = archive::unpack(file, self.stop)?;
        let mut plan = self.folder(&SourceDir::open(&contents)?, &self.stem())?;
        plan.unpacked = Some(scratch);
        Ok(plan)
    }

    fn permalink(&self, link: &str) -> Result<ImportPlan> {
        programs::permalink(
            permalink::decode(link)?,
            self.request.name.as_deref(),
            self.languages,
            self.existing_task(None)?,
        )
    }

    fn text(&self, text: &str, format: Option<PostFormat>) -> Result<ImportPlan> {
        if code_golf::replies::is_reply(text) {
            let stem = self
                .request
                .source
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let mut plan = ImportPlan::default();
            code_golf::replies::add(
                text,
                self.request.task.as_deref().unwrap_or(&stem),
                self.course,
                &mut plan,
            )?;
            return Ok(plan);
        }
        let is_export = |kind| kind == SourceKind::CodeGolf;
        if (self.request.kind).map_or_else(|| code_golf::export::is_export(text), is_export) {
            return code_golf::export::plan(text, self.course, self.languages);
        }
        if format == Some(PostFormat::Json) && recognise::is_case_file(text) {
            return self.new_challenge(&Question::default(), reading::of_case_file(text)?);
        }
        let answers = answer::read(
            text,
            format.unwrap_or(PostFormat::Markdown),
            self.request.block,
        );
        let found = || answers.iter().flatten().flatten();
        let kind = self.request.kind.unwrap_or_else(|| match format {
            _ if permalink::is_permalink(text) => SourceKind::Permalink,
            _ if recognise::is_answer(text, format, found(), self.languages) => SourceKind::Answer,
            _ => SourceKind::List,
        });
        match kind {
            SourceKind::Permalink => self.permalink(permalink::find(text).next().unwrap_or(text)),
            SourceKind::List | SourceKind::Challenge => self.challenge(text, format),
            SourceKind::Answer => {
                let from_post = found().find_map(|answer| answer.own_settings(None).ok()?.task);
                let from_post =
                    from_post.or_else(|| recognise::task_for_answers(text, self.course));
                let has_task = from_post.is_some() || self.request.kind.is_some();
                let mut plan = self.existing_task(from_post)?;
                // If the answers have no task and the page also holds the question, the question becomes their task.
                if !has_task
                    && !self.course.task_names().any(|known| known == plan.task)
                    && recognise::holds_question(text)
                {
                    match self.challenge(text, format) {
                        Ok(with_task) => plan = with_task,
                        Err(error) => plan.note(format!("its question is left out: {error:#}")),
                    }
                }
                let stem = Some(self.stem()).filter(|stem| !stem.is_empty());
                let name = self
                    .request
                    .name
                    .clone()
                    .or(stem)
                    .unwrap_or_else(|| "answer".into());
                programs::answers(answers?, &name, self.languages, plan)
            }
            SourceKind::Kattis | SourceKind::Oj | SourceKind::CodeGolf => {
                bail!("it is a file, and that --kind is a folder or a .zip")
            }
        }
    }

    fn challenge(&self, text: &str, format: Option<PostFormat>) -> Result<ImportPlan> {
        let question = Question::read(text, format)?;
        self.new_challenge(&question, reading::read(&question, self.request)?)
    }

    /// Plans the task of a challenge. If an earlier import made a task of that name, it is brought up to date.
    fn new_challenge(&self, question: &Question, reading: Reading) -> Result<ImportPlan> {
        let stem = Some(self.stem()).filter(|stem| !stem.is_empty());
        let name = (self.request.task.clone().or(stem)).unwrap_or_else(|| question.task_name());
        let is_own = self.course.own_tasks().contains(&name);
        let earlier = is_own.then(|| self.course.task(&name)).transpose()?;
        let earlier = earlier.filter(|task| task.case_list().is_some());
        let plan = match earlier {
            Some(_) => ImportPlan::for_task(&name)?,
            None => self.new_task(&name)?,
        };
        challenge::task::plan(question, reading, earlier.as_deref(), plan)
    }
}

/// The name of a problem's folder, which for `problem/test` is `problem`.
fn folder_name(folder: &Path) -> Result<String> {
    let real = folder.canonicalize()?;
    let mut names = real.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !golf_model::cases::CASE_FOLDERS.contains(&name.as_ref()));
    Ok(plan::name_from(&name.unwrap_or_default()))
}
