//! `golf new`: writes the files of an example task.

use std::path::PathBuf;

use anyhow::Result;

use super::output;
use super::status::Status;
use golf_app::report::escape;
use golf_model::task::InputKind;
use golf_model::{Course, relative_to_working_folder, starter};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The new task's name
    task: String,
    /// What its cases hold
    #[arg(long, value_enum, default_value_t)]
    input: InputKind,
}

pub(crate) fn run(course: Option<PathBuf>, args: &Args) -> Result<Status> {
    let root = match course {
        Some(folder) => Some(folder),
        None => {
            let course = Course::open(None, &crate::embedded::COURSE)?;
            course.root.as_deref().map(relative_to_working_folder)
        }
    };
    let root = root.unwrap_or_default();
    golf_model::access::add_named_path(&root.join("."));
    for path in starter::write(&root, &args.task, args.input)? {
        output::emit(&(escape::visible(&format!("wrote {}", path.display())) + "\n"))?;
    }
    output::emit(
        "\nThis is a working example. Judge it with `golf verify`, then make it your own task.\n",
    )?;
    Ok(Status::AsExpected)
}
