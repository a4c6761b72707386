//! Opens the course and its languages, which nearly every command needs.

use anyhow::bail;
use golf_app::report::escape;
use golf_model::{access, relative_to_working_folder};
use golf_runner::language::trust;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{output, progress};
use golf_app::discovery::{Discovery, DiscoveryOptions};

use golf_engine::{Engine, EngineBuilder, Job, Options};
use golf_model::Course;
use golf_model::config::Config;
use golf_runner::RunContext;
use golf_runner::cache::Cache;
use golf_runner::event::EventSink;
use golf_runner::language::Languages;

#[derive(Clone, clap::Args)]
pub(crate) struct Globals {
    /// The course [default: the nearest folder at or above this one that has tasks/]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Course")]
    pub course: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long, global = true, help_heading = "Running")]
    pub no_cache: bool,
    /// Say what is happening, and why a program ran cold
    #[arg(short, long, global = true, help_heading = "Running")]
    pub verbose: bool,
}

pub(crate) struct Context {
    pub course: Arc<Course>,
    pub languages: Arc<Languages>,
    pub globals: Globals,
    pub listener: EventSink,
}

impl Context {
    /// Opens the course. If there is neither a course nor a `golf.toml`, it uses the `golf.toml` above the `named`
    /// files.
    pub(crate) fn open(globals: &Globals, named: &[PathBuf]) -> Result<Context> {
        let working = named.is_empty().then_some(Path::new("."));
        let paths = named.iter().map(PathBuf::as_path).chain(working);
        paths.for_each(access::add_named_path);
        let mut course = Course::open(globals.course.as_deref(), &crate::embedded::COURSE)?;
        course.notes.iter().for_each(|note| output::warning(note));
        if course.root.is_none() && !course.config.file().is_file() {
            course.config = config_above(named, &course.notes)?.unwrap_or_default();
        }
        Context::of(course, globals)
    }

    /// Falls back to the built-in course, for commands that must work inside a broken course too.
    pub(crate) fn open_or_built_in(globals: &Globals) -> Result<Context> {
        Context::open(globals, &[])
            .or_else(|_| Context::of(Course::built_in(&crate::embedded::COURSE)?, globals))
    }

    pub(crate) fn of(course: Course, globals: &Globals) -> Result<Context> {
        if let Some(why) = need_for_trust(&course.config)? {
            bail!("{} is not trusted: {why}", course.config.file().display());
        }
        Ok(Context {
            languages: Languages::load(&course.config)?.into(),
            course: course.into(),
            globals: globals.clone(),
            listener: progress::listener(globals.verbose),
        })
    }

    /// Starts building an engine for this course, with the user's cache.
    pub(crate) fn engine(&self) -> EngineBuilder {
        let builder = Engine::builder().course(self.course.clone(), self.languages.clone());
        match Cache::folder().filter(|_| !self.globals.no_cache) {
            Some(folder) => builder.cache(folder),
            None => builder,
        }
    }

    /// Returns a job whose events are shown on the terminal.
    pub(crate) fn job(&self, options: Options) -> Job {
        Job {
            options,
            events: self.listener.clone(),
            ..Job::default()
        }
    }

    /// Returns the means to run toolchains, for commands that judge no submission.
    pub(crate) fn host(&self, is_confined: bool) -> Result<Arc<RunContext>> {
        let engine = self.engine().sandbox(is_confined).build()?;
        Ok(engine.start(&self.job(Options::default())).host)
    }

    pub(crate) fn discovery(&self, choices: DiscoveryOptions) -> Result<Discovery<'_>> {
        if let Some(tests) = &choices.tests {
            access::add_named_path(tests);
        }
        Discovery::new(&self.course, &self.languages, choices, &self.listener)
    }

    /// Does the work, and then warns about likely mistakes in the tasks that it read.
    pub(crate) fn run<T>(&self, work: impl FnOnce(&Context) -> T) -> T {
        let result = work(self);
        (self.course.warnings().iter()).for_each(|warning| output::warning(warning));
        result
    }
}

/// Loads the `golf.toml` above the named files. Such files may be someone else's, such as a student's, so one that
/// would need the user's trust is ignored. `shown` are the warnings that were already given.
fn config_above(named: &[PathBuf], shown: &[String]) -> Result<Option<Config>> {
    let ignore = |file: &Path, why: &str| {
        let warning = format!("{} is ignored, as {why}", file.display());
        if !shown.contains(&warning) {
            output::warning(&warning);
        }
    };
    let shared = Config::find_above(named);
    let nearest: BTreeSet<_> = named.chunks(1).filter_map(Config::find_above).collect();
    for file in nearest.iter().filter(|&it| Some(it) != shared.as_ref()) {
        ignore(file, "it is not above every file");
    }
    let Some(file) = shared else { return Ok(None) };
    if !named
        .iter()
        .any(|path| access::has_expected_owner(&file, path))
    {
        ignore(&file, "it belongs to another user");
        return Ok(None);
    }
    let config = Config::load(&file)?;
    let why = need_for_trust(&config)?;
    why.iter().for_each(|why| ignore(&file, why));
    Ok(why.is_none().then_some(config))
}

/// Explains what the file does that the user has not allowed, and how to allow it.
fn need_for_trust(config: &Config) -> Result<Option<String>> {
    let requests = trust::ungranted_requests(config)?;
    let folder = relative_to_working_folder(&config.folder);
    let command = format!(
        "golf trust {}",
        escape::shell_word(folder.as_os_str().as_encoded_bytes())
    );
    Ok((!requests.is_empty()).then(|| {
        format!(
            "it {}; if that is what you want, run `{command}`",
            requests.join(" and ")
        )
    }))
}
