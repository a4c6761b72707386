//! Flags that several commands share.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::context::Context;

use golf_app::gather::{Choices, Found};
use golf_engine::{Judge, Options};
use golf_model::submission::Settings;
use golf_model::task::Comparison;
use golf_model::toml_file::Amount;

/// What a submission is judged against, and how it is to be read.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Selection {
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

impl Selection {
    pub(crate) fn choices(&self) -> Choices {
        let Selection {
            tests,
            compare,
            tolerance,
            contest,
            settings,
        } = self.clone();
        Choices {
            tests,
            compare,
            tolerance,
            contest,
            settings,
            ..Choices::default()
        }
    }

    /// These flags as they could be typed.
    pub(crate) fn words(&self) -> Vec<OsString> {
        let settings = &self.settings;
        let mut words = Words::default();
        words.value("tests", self.tests.as_ref());
        words.value("task", settings.task.as_ref());
        words.value("lang", settings.lang.as_ref());
        words.value("compare", self.compare.and_then(name_of));
        words.value("tolerance", self.tolerance.map(|error| error.to_string()));
        words.switch("contest", self.contest);
        words.value("form", settings.form.and_then(name_of));
        words.value(
            "takes",
            settings.takes.as_ref().map(|takes| takes.join(",")),
        );
        words.value("base", settings.base.map(|base| base.to_string()));
        words.value("join", settings.join.as_ref());
        words.value("passed", settings.passed.and_then(name_of));
        words.value(
            "final-newline",
            settings.final_newline.map(|it| it.to_string()),
        );
        words.value("terms", settings.terms.and_then(name_of));
        words.value("result", settings.result.and_then(name_of));
        words.value("result-as", settings.result_as.and_then(name_of));
        words.value("yes", settings.yes.as_ref());
        words.value("no", settings.no.as_ref());
        words.value("flags", settings.flags.as_ref());
        words.value("entry", settings.entry.as_ref());
        words.value("header", settings.header.as_ref());
        words.value("footer", settings.footer.as_ref());
        words.value("expect", settings.expect.and_then(name_of));
        for &verdict in &settings.also_expect {
            words.value("also-expect", name_of(verdict));
        }
        words.switch("trim", settings.trim);
        words.0
    }
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct Reading {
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

impl Reading {
    /// The flags that read this same answer again, as they could be typed.
    pub(crate) fn words_for(&self, found: &Found) -> impl Iterator<Item = OsString> {
        let source = found.posted.as_ref().map(|posted| &posted.source);
        let words = [
            source
                .filter(|source| source.of > 1)
                .map(|source| format!("--answer={}", source.number)),
            self.block.map(|block| format!("--block={block}")),
            self.raw.then(|| "--raw".to_owned()),
        ];
        words.into_iter().flatten().map(OsString::from)
    }

    pub(crate) fn over(&self, choices: Choices) -> Choices {
        Choices {
            answer: self.answer,
            block: self.block,
            raw: self.raw,
            ..choices
        }
    }
}

/// Which cases are tried, and how programs are run.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Judging {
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
    pub running: Running,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct Running {
    /// Cases run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// For each case [default: the task's, or 5]
    #[arg(long, value_name = "SECONDS")]
    pub time_limit: Option<Amount>,
    /// For each case [default: the task's, or 512]
    #[arg(long, value_name = "MIB")]
    pub memory_limit: Option<Amount>,
    /// Start a new process for every case, never a warm interpreter
    #[arg(long)]
    pub cold: bool,
    /// Run programs with all your rights
    #[arg(long)]
    pub no_sandbox: bool,
}

impl Judging {
    /// A judge that is known to be able to run programs.
    pub(crate) fn judge(&self, context: &Context, selection: &Selection) -> Result<Judge> {
        let judge = self.lazy_judge(context, selection.tests.as_deref())?;
        judge.host.sandbox()?;
        Ok(judge)
    }

    /// One that needs a sandbox only once it runs a program.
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
        };
        let mut engine = context.engine().sandbox(!running.no_sandbox).hide(hidden);
        if let Some(jobs) = running.jobs {
            engine = engine.jobs(jobs.get());
        }
        Ok(engine.build()?.start(&context.job(options)))
    }

    /// The flags that can change a verdict, as they could be typed.
    pub(crate) fn words(&self) -> Vec<OsString> {
        let mut words = Words::default();
        words.value("seed", self.seed.map(|seed| seed.to_string()));
        words.value("cases", self.cases.map(|cases| cases.to_string()));
        words.switch("exhaustive", self.exhaustive);
        words.value(
            "time-limit",
            self.running.time_limit.map(|limit| limit.0.to_string()),
        );
        words.value(
            "memory-limit",
            self.running.memory_limit.map(|limit| limit.0.to_string()),
        );
        words.switch("cold", self.running.cold);
        words.switch("no-sandbox", self.running.no_sandbox);
        words.0
    }
}

impl From<&Running> for Judging {
    fn from(running: &Running) -> Judging {
        Judging {
            running: running.clone(),
            ..Judging::default()
        }
    }
}

pub(crate) fn parse_seed(text: &str) -> Result<u64, &'static str> {
    match text.eq_ignore_ascii_case("random") {
        true => Ok(RandomState::new().hash_one(0) % 1_000_000_000),
        false => text
            .parse()
            .map_err(|_| "expected a whole number or `random`"),
    }
}

fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

#[derive(Default)]
struct Words(Vec<OsString>);

impl Words {
    fn value(&mut self, flag: &str, value: Option<impl Into<OsString>>) {
        let Some(value) = value.map(Into::into) else {
            return;
        };
        let flag = OsString::from(format!("--{flag}"));
        match value.as_encoded_bytes().starts_with(b"-") {
            true => self.0.push([flag, value].join("=".as_ref())),
            false => self.0.extend([flag, value]),
        }
    }

    fn switch(&mut self, flag: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{flag}").into()));
    }
}

/// Gives the searches of `expr`, `shrink` and `pack` as many threads as the judge has jobs.
pub(crate) fn size_search_pool(judge: &Judge) -> Result<()> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(judge.host.pool.capacity());
    Ok(builder.build_global()?)
}
