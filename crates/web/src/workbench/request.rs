//! Turns the program in a request into a submission.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use crate::Workspace;
use crate::program::Source;
use golf_app::discovery::{Discovery, DiscoveryOptions};
use golf_engine::EventSink;
use golf_engine::discovered::Discovered;
use golf_model::node::{FileNode, SOURCE_LIMIT};
use golf_model::submission::{Settings, Submission};
use golf_model::task::Task;

/// A program that need not be saved.
#[derive(Deserialize)]
pub(super) struct Program {
    /// Absent on the scratch pad.
    pub task: Option<String>,
    pub language: String,
    /// Its path in the course. This only names it, and nothing is read from there.
    pub path: Option<String>,
    #[serde(flatten)]
    pub source: Source,
    #[serde(default)]
    pub settings: Settings,
}

/// Calls `work` with a discovery whose warnings go to `events`.
pub(super) fn with_discovery<T>(
    workspace: &Workspace,
    events: &EventSink,
    work: impl FnOnce(&Discovery) -> Result<T>,
) -> Result<T> {
    let options = DiscoveryOptions::default();
    work(&Discovery::new(
        &workspace.course,
        &workspace.languages,
        options,
        events,
    )?)
}

pub(super) fn no_events() -> EventSink {
    Arc::new(drop)
}

impl Program {
    /// The program as `golf verify` would find it, if it were saved with its settings.
    pub(super) fn resolve(&self, workspace: &Workspace, events: &EventSink) -> Result<Discovered> {
        let (source, language) = (
            self.source.bytes()?,
            workspace.languages.named(&self.language)?,
        );
        SOURCE_LIMIT.check(&"the program", source.len() as u64)?;
        // The judge first tries the inputs on which a file failed before, so unrelated programs need different names.
        let unnamed = || language.file_name(&format!("{:.8}", blake3::hash(&source).to_hex()));
        let file = FileNode::Disk(Path::new(&self.path.clone().unwrap_or_else(unnamed)).into());
        let mut settings = self.settings.clone();
        let by_extension = workspace.languages.by_extension(&file.extension());
        if self.language.contains('@') || by_extension.is_none_or(|it| it.name != language.name) {
            settings.lang.get_or_insert(self.language.clone());
        }
        let task = self
            .task
            .as_ref()
            .map(|name| workspace.course.task(name))
            .transpose()?;
        let submission = Submission::new(file, source, settings);
        let found = with_discovery(workspace, events, |it| {
            it.resolve_with_task(submission, task)
        })?;
        Ok(found.called_by_its_footer())
    }

    /// Like [`Program::resolve`], but a program without a task gets one that has no cases.
    pub(super) fn resolve_for_run(
        &self,
        workspace: &Workspace,
        events: &EventSink,
    ) -> Result<Discovered> {
        let mut found = self.resolve(workspace, events)?;
        found.task.get_or_insert_with(|| Task::placeholder().into());
        Ok(found)
    }
}
