//! The course as it is on disk now, with an engine for it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use golf_engine::Engine;
use golf_model::Course;
use golf_model::node::FileNode;
use golf_model::shared::lock;
use golf_runner::language::Languages;

/// What a request works with.
#[derive(Clone)]
pub struct Workspace {
    /// The tasks.
    pub course: Arc<Course>,
    /// The languages, as the course's `golf.toml` defines them.
    pub languages: Arc<Languages>,
    /// The judge.
    pub engine: Arc<Engine>,
}

/// The course's folder and the contents of its `golf.toml`, which are all that an engine depends on.
type EngineKey = (Option<PathBuf>, Option<Vec<u8>>);

/// Opens the course again for each request, so that an edit to a task takes effect at once. The engine is kept, with
/// the toolchains that it has found, until `golf.toml` changes.
pub struct WorkspaceLoader {
    open_course: Box<dyn Fn() -> Result<Course> + Send + Sync>,
    set_up: Box<dyn Fn(Course) -> Result<Workspace> + Send + Sync>,
    latest: Mutex<Option<(EngineKey, Workspace)>>,
}

impl WorkspaceLoader {
    /// `set_up` builds the languages and the engine for a course that `open_course` returned.
    pub fn new(
        open_course: impl Fn() -> Result<Course> + Send + Sync + 'static,
        set_up: impl Fn(Course) -> Result<Workspace> + Send + Sync + 'static,
    ) -> WorkspaceLoader {
        WorkspaceLoader {
            open_course: Box::new(open_course),
            set_up: Box::new(set_up),
            latest: Mutex::default(),
        }
    }

    pub(crate) fn load(&self) -> Result<Workspace> {
        let course = (self.open_course)()?;
        let key = (
            course.root.clone(),
            std::fs::read(course.config.file()).ok(),
        );
        let mut latest = lock(&self.latest);
        match &*latest {
            Some((known, workspace)) if *known == key => Ok(Workspace {
                course: course.into(),
                ..workspace.clone()
            }),
            _ => Ok(latest.insert((key, (self.set_up)(course)?)).1.clone()),
        }
    }
}

impl Workspace {
    /// The canonical folder that holds `tasks/` and `golfed/`, or that will hold them.
    pub(crate) fn root(&self) -> Result<PathBuf> {
        let course = &self.course;
        let root = match (&course.root, course.golfed()) {
            (Some(root), _) => root.clone(),
            (_, FileNode::Disk(golfed)) => golfed.with_file_name("."),
            _ if course.config.folder.is_absolute() => course.config.folder.clone(),
            _ => ".".into(),
        };
        Ok(root.canonicalize()?)
    }
}
