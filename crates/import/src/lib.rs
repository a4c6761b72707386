//! Other people's formats. An import reads local files, makes a plan, and writes all of it or nothing.

pub mod answer;
pub mod archive;
mod case_folder;
mod challenge;
mod code_golf;
pub mod demonstration;
pub mod file_names;
mod kattis;
mod link_writer;
mod listed;
pub mod permalink;
pub mod plan;
pub mod programs;
pub mod recognise;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use answer::Format;
use golf_model::node::{Node, SizeLimit};
use golf_model::task::InputKind;
use golf_model::{Course, text};
use golf_runner::language::Languages;
use plan::Plan;
pub use programs::shell_words;
use tree::Tree;

/// Room for a page of answers, or for the hex dump of the largest source.
pub const POST_LIMIT: SizeLimit = SizeLimit {
    what: "a post or a list of cases",
    mebibytes: 16,
};
/// Where programs go when nothing says which task they solve.
const UNSORTED: &str = "imported";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// A Kattis problem package: a folder, .zip or .kpp
    Kattis,
    /// A folder of NAME.in and NAME.out, or the folder that holds it as test/
    Oj,
    /// Lines of `input -> output`, alone or in a challenge post
    List,
    /// A challenge as text, Markdown, HTML or API JSON, whose cases are values
    Challenge,
    /// Stack Exchange answers as Markdown, HTML or API JSON
    Answer,
    /// The source of code.golf, or a player's export from it
    CodeGolf,
    /// A TIO or ATO permalink, or a file that holds one
    Permalink,
}

/// The arguments of `golf import`.
#[derive(clap::Args)]
pub struct Request {
    /// A folder, a file or a permalink; nothing is fetched
    #[arg(value_name = "PATH|PERMALINK")]
    pub(crate) source: PathBuf,
    /// The task to create, or the one that an answer solves [default: from the source's name]
    #[arg(long, value_name = "NAME")]
    pub(crate) task: Option<String>,
    /// What the source is [default: detected]
    #[arg(long)]
    pub(crate) kind: Option<Kind>,
    /// The file name, without extension, for an answer or a permalink
    #[arg(long, value_name = "NAME")]
    pub(crate) name: Option<String>,
    /// The code block that holds an answer's program, or a challenge's fixed output [default: detected]
    #[arg(long, value_name = "N")]
    pub(crate) block: Option<usize>,
    /// What the inputs of a list are [default: detected]
    #[arg(long)]
    pub(crate) input: Option<InputKind>,
    /// Drop the quotes around a list's inputs and outputs
    #[arg(long)]
    pub(crate) unquote: bool,
}

pub struct Importer<'a> {
    pub request: &'a Request,
    pub course: &'a Course,
    pub languages: &'a Languages,
    /// Cancelling it stops the import before anything is written.
    pub stop: &'a golf_sandbox::CancelToken,
}

impl Importer<'_> {
    pub fn plan(&self) -> Result<Plan> {
        let source = &self.request.source;
        let written = source.to_string_lossy();
        if let Some(name) = &self.request.name {
            plan::check_name(name, "--name")?;
        }
        if source.symlink_metadata().is_err() {
            let is_link = matches!(self.request.kind, None | Some(Kind::Permalink))
                && permalink::is_permalink(&written);
            match is_link {
                true => return self.permalink(&written),
                false if written.contains("://") => bail!(
                    "{written} is not a TIO or ATO permalink, and import fetches nothing; save the page and import the file"
                ),
                false => bail!("{written}: no such file or folder"),
            }
        }
        let file = Node::Disk(source.clone());
        let plan = match file.extension().as_str() {
            _ if file.is_dir() => {
                Tree::open(source).and_then(|tree| self.folder(&tree, &folder_name(source)?))
            }
            _ if file.name() == "problem.yaml" => {
                let folder = std::path::absolute(source)?.with_file_name("");
                self.folder(&Tree::open(&folder)?, &folder_name(&folder)?)
            }
            "zip" | "kpp" => file.size().and_then(|_| self.archive(source)),
            _ => self.text(&text::read(&file, POST_LIMIT)?),
        };
        plan.with_context(|| format!("cannot import {file}"))
    }

    fn stem(&self) -> String {
        plan::name_from(
            &self
                .request
                .source
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy(),
        )
    }

    fn new_task(&self, default_name: &str) -> Result<Plan> {
        let mut plan = Plan::for_new_task(self.request.task.as_deref().unwrap_or(default_name))?;
        if let Some(known) = self
            .course
            .task_names()
            .find(|known| known.eq_ignore_ascii_case(&plan.task))
        {
            let is_own = self.course.own_tasks().iter().any(|own| own == known);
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

    /// A plan that adds to the submissions of the task that is asked for, or that anything points to.
    fn existing_task(&self, remembered: Option<String>) -> Result<Plan> {
        let known = |name: &str| {
            self.course
                .task_names()
                .find(|known| known.eq_ignore_ascii_case(name))
                .map(str::to_owned)
        };
        let only = match self.course.own_tasks() {
            [only] => Some(only.clone()),
            _ => None,
        };
        let task = match &self.request.task {
            Some(asked) => known(asked).or(Some(asked.clone())),
            None => remembered
                .and_then(|name| known(&name))
                .or(self.course.task_named_by(&self.request.source))
                .or(only),
        };
        let mut plan = Plan::for_task(task.as_deref().unwrap_or(UNSORTED))?;
        if known(&plan.task).is_none() {
            let hint = golf_model::suggest::did_you_mean(&plan.task, self.course.task_names());
            plan.note(format!(
                "there is no task `{}` to judge it by{hint}; --task names the task that it solves",
                plan.task
            ));
        }
        Ok(plan)
    }

    fn folder(&self, tree: &Tree, name: &str) -> Result<Plan> {
        let detected = if kattis::is_package(tree) {
            Kind::Kattis
        } else if code_golf::site::is_source(tree) {
            Kind::CodeGolf
        } else {
            Kind::Oj
        };
        match self.request.kind.unwrap_or(detected) {
            Kind::Kattis => kattis::plan(tree, self.languages, self.new_task(name)?),
            Kind::CodeGolf => code_golf::site::plan(tree, self.course),
            Kind::Oj => case_folder::plan(tree, self.new_task(name)?),
            _ => bail!("it is a folder, and that --kind is a file"),
        }
    }

    fn archive(&self, file: &Path) -> Result<Plan> {
        let (scratch, contents) = archive::unpack(file, self.stop)?;
        let mut plan = self.folder(&Tree::open(&contents)?, &self.stem())?;
        plan.unpacked = Some(scratch);
        Ok(plan)
    }

    fn permalink(&self, link: &str) -> Result<Plan> {
        programs::permalink(
            permalink::decode(link)?,
            self.request.name.as_deref(),
            self.languages,
            self.existing_task(None)?,
        )
    }

    fn text(&self, text: &str) -> Result<Plan> {
        let is_export = |kind| kind == Kind::CodeGolf;
        if (self.request.kind).map_or_else(|| code_golf::export::is_export(text), is_export) {
            return code_golf::export::plan(text, self.course, self.languages);
        }
        let format = Format::of(&self.request.source);
        let answers = answer::read(text, format.unwrap_or(Format::Markdown), self.request.block);
        let found = || answers.iter().flatten().flatten();
        let kind = self.request.kind.unwrap_or_else(|| match format {
            _ if permalink::is_permalink(text) => Kind::Permalink,
            _ if recognise::is_answer(text, format, found(), self.languages) => Kind::Answer,
            _ => Kind::List,
        });
        match kind {
            Kind::Permalink => self.permalink(permalink::find(text).next().unwrap_or(text)),
            Kind::List | Kind::Challenge => self.challenge(text, format),
            Kind::Answer => {
                let remembered = found().find_map(|answer| answer.own_settings(None).ok()?.task);
                let remembered = remembered.or_else(|| recognise::task_asked_in(text, self.course));
                let has_task = remembered.is_some() || self.request.kind.is_some();
                let mut plan = self.existing_task(remembered)?;
                // A page that has the question too brings the task that its answers lack.
                if !has_task
                    && !self.course.task_names().any(|known| known == plan.task)
                    && recognise::holds_question(text)
                {
                    match self.challenge(text, format) {
                        Ok(with_task) => plan = with_task,
                        Err(error) => plan.note(format!("its question is left out: {error:#}")),
                    }
                }
                let name = self.request.name.clone().unwrap_or_else(|| self.stem());
                programs::answers(answers?, &name, self.languages, plan)
            }
            Kind::Kattis | Kind::Oj | Kind::CodeGolf => {
                bail!("it is a file, and that --kind is a folder or a .zip")
            }
        }
    }

    fn challenge(&self, text: &str, format: Option<Format>) -> Result<Plan> {
        let Request {
            input,
            unquote,
            block,
            kind,
            ..
        } = *self.request;
        let wishes = listed::Wishes {
            input,
            unquote,
            block,
            is_challenge: kind == Some(Kind::Challenge),
        };
        listed::plan(text, format, wishes, self.new_task(&self.stem())?)
    }
}

/// The name of a problem's folder, which for `problem/test` is `problem`.
fn folder_name(folder: &Path) -> Result<String> {
    let real = folder.canonicalize()?;
    let mut names = real.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !golf_model::cases::CASE_FOLDERS.contains(&name.as_ref()));
    Ok(plan::name_from(&name.unwrap_or_default()))
}
