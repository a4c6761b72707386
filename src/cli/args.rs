//! Flags that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::{Context, Globals};

use golf_app::discovery::DiscoveryOptions;
use golf_engine::{Disclosure, Judge, Options};
use golf_model::Course;
use golf_model::submission::Settings;
use golf_model::task::Comparison;
use golf_model::toml_file::LimitValue;
use golf_web::{Workspace, WorkspaceLoader};

/// What a submission is judged against, and how it is to be read.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct TaskArgs {
    /// In place of a task: a folder of NAME.in and NAME.out, a .json file of cases, or a folder with one for each task
    #[arg(
        long,
        value_name = "DIR",
        conflicts_with = "task",
        help_heading = "Cases"
    )]
    pub tests: Option<PathBuf>,
    /// How output is compared [default: the task's, usually lines]
    #[arg(long, value_name = "HOW", help_heading = "Cases")]
    pub compare: Option<Comparison>,
    /// Compare by tokens, and accept a number within this absolute or relative error
    #[arg(long, value_name = "ERROR", help_heading = "Cases")]
    pub tolerance: Option<f64>,
    /// Contest rules: any crash fails, even with the right output
    #[arg(long, help_heading = "Cases")]
    pub contest: bool,
    #[command(flatten)]
    pub settings: Settings,
}

impl TaskArgs {
    pub(crate) fn options(&self) -> DiscoveryOptions {
        DiscoveryOptions {
            tests: self.tests.clone(),
            compare: self.compare,
            tolerance: self.tolerance,
            contest: self.contest,
            settings: self.settings.clone(),
            ..DiscoveryOptions::default()
        }
    }
}

// The flags that select an answer from a post.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct PostArgs {
    /// Only the Nth answer of a file that holds several
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub answer: Option<usize>,
    /// The code block that holds the program [default: the first]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub block: Option<usize>,
    /// Take the file itself as the program
    #[arg(long, conflicts_with_all = ["answer", "block"], help_heading = HEADING)]
    pub raw: bool,
}

const HEADING: &str = "Posted answers (.md, .html, .json)";

impl PostArgs {
    /// Returns `choices` with these flags added.
    pub(crate) fn over(&self, choices: DiscoveryOptions) -> DiscoveryOptions {
        DiscoveryOptions {
            answer: self.answer,
            block: self.block,
            raw: self.raw,
            ..choices
        }
    }
}

/// Which cases are tried, and how programs are run.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct JudgeArgs {
    /// How many cases to generate; 0 for the published ones only [default: 1000]
    #[arg(long, value_name = "N", help_heading = "Cases", value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    pub cases: Option<u64>,
    /// Which cases are generated [default: 0]
    #[arg(long, value_name = "N|random", value_parser = parse_seed, help_heading = "Cases")]
    pub seed: Option<u64>,
    /// Also try every small input, where the task has such a set
    #[arg(long, help_heading = "Cases")]
    pub exhaustive: bool,
    #[command(flatten)]
    pub running: RunArgs,
    #[arg(skip)]
    pub purpose: Purpose,
}

/// What a command does with its verdicts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    /// It shows them to the person who has the task's files, with any case.
    Inspect,
    /// It reports them without secret cases.
    #[default]
    Report,
    /// It publishes or grades them, so the published cases also run in fresh processes.
    Publish,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunArgs {
    /// Cases run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// For each case [default: the task's, or 5]
    #[arg(long, value_name = "SECONDS")]
    pub time_limit: Option<LimitValue>,
    /// For each case [default: the task's, or 512]
    #[arg(long, value_name = "MIB")]
    pub memory_limit: Option<LimitValue>,
    /// Start a new process for every case, never a warm interpreter
    #[arg(long)]
    pub cold: bool,
    /// Run programs with all your rights
    #[arg(long)]
    pub no_sandbox: bool,
}

impl JudgeArgs {
    pub(crate) fn to(&self, purpose: Purpose) -> JudgeArgs {
        JudgeArgs {
            purpose,
            ..self.clone()
        }
    }

    /// Returns a judge, after checking that the sandbox works.
    pub(crate) fn judge(&self, context: &Context, selection: &TaskArgs) -> Result<Judge> {
        let judge = self.lazy_judge(context, selection.tests.as_deref())?;
        judge.host.sandbox()?;
        Ok(judge)
    }

    /// Returns a judge that checks the sandbox only when it first runs a program. Programs cannot read the `hidden`
    /// paths.
    pub(crate) fn lazy_judge<'a>(
        &self,
        context: &Context,
        hidden: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Judge> {
        let running = &self.running;
        let options = Options {
            cases: self.cases,
            seed: self.seed.unwrap_or(0),
            exhaustive: self.exhaustive,
            time_limit: running.time_limit,
            memory_limit: running.memory_limit,
            cold: running.cold,
            skip_analysis: false,
            cold_published: self.purpose == Purpose::Publish,
            disclosure: match self.purpose {
                Purpose::Inspect => Disclosure::Everything,
                _ => Disclosure::NotSecret,
            },
        };
        let mut engine = context.engine().sandbox(!running.no_sandbox).hide(hidden);
        if let Some(jobs) = running.jobs {
            engine = engine.jobs(jobs.get());
        }
        Ok(engine.build()?.start(&context.job(options)))
    }
}

impl From<&RunArgs> for JudgeArgs {
    fn from(running: &RunArgs) -> JudgeArgs {
        JudgeArgs {
            running: running.clone(),
            ..JudgeArgs::default()
        }
    }
}

// The flags of both servers.
#[derive(clap::Args)]
pub(crate) struct ServerArgs {
    /// Cases run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
}

impl ServerArgs {
    /// Returns what opens the course for each request. Programs cannot read the `hidden` paths.
    pub(crate) fn loader(
        &self,
        globals: &Globals,
        is_confined: bool,
        hidden: Vec<PathBuf>,
    ) -> WorkspaceLoader {
        let (folder, globals, jobs) = (globals.course.clone(), globals.clone(), self.jobs);
        let open = move || Course::open(folder.as_deref(), &crate::embedded::COURSE);
        WorkspaceLoader::new(open, move |course| {
            let context = Context::of(course, &globals)?;
            let mut engine = context.engine().sandbox(is_confined).hide(&hidden);
            if let Some(jobs) = jobs {
                engine = engine.jobs(jobs.get());
            }
            Ok(Workspace {
                engine: engine.build()?.into(),
                course: context.course,
                languages: context.languages,
            })
        })
    }
}

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    match text.eq_ignore_ascii_case("random") {
        true => Ok(RandomState::new().hash_one(0) % 1_000_000_000),
        false => text
            .parse()
            .map_err(|_| "expected a whole number or `random`"),
    }
}

/// Gives the searches of `expr`, `shrink` and `pack` as many threads as the judge has jobs.
pub(crate) fn size_search_pool(judge: &Judge) -> Result<()> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(judge.host.pool.capacity());
    Ok(builder.build_global()?)
}
