//! `golf cases`: writes a task's generated cases to a folder.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::JudgeArgs;
use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::{escape, json};
use golf_engine::reference::Role;
use golf_model::save;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task's name
    task: String,
    /// The folder to write to; no file in it is overwritten with other text
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_parser = format_parser(Format::PLAIN), default_value = "text")]
    format: Format,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let task = context.course.task(&args.task)?;
    let folder = args.output.display().to_string();
    let place = args.output.ancestors().find(|place| place.exists());
    ensure!(
        place.is_none_or(|it| it.is_dir()),
        "-o {folder} is not a folder"
    );
    let judge = args.judging.lazy_judge(context, None)?;
    let name = &task.name;
    ensure!(
        judge.reference(&task)?.has_role(Role::Generate),
        "task {name} has no reference/{name}/generate.EXT"
    );
    let suite = judge.suite(&task, None)?;
    let count = suite.len() - suite.published();
    let files_of = |number: u64| -> Result<[(PathBuf, Vec<u8>); 2]> {
        let case = suite.case(suite.published() + number - 1)?;
        let path = |extension: &str| args.output.join(format!("{number:04}.{extension}"));
        Ok([
            (path("in"), case.input),
            (path("out"), case.expected.unwrap_or_default()),
        ])
    };
    if args.output.exists() {
        for number in 1..=count {
            for (path, contents) in files_of(number)? {
                let is_safe = path.symlink_metadata().is_err()
                    || std::fs::read(&path).is_ok_and(|there| there == contents);
                ensure!(
                    is_safe,
                    "{} exists with other text; choose another folder",
                    path.display()
                );
            }
        }
    }
    save::make_folder(&args.output)?;
    for number in 1..=count {
        for (path, contents) in files_of(number)?.iter().filter(|(path, _)| !path.exists()) {
            save::replace(path, contents)?;
        }
    }
    let seed = suite.seed;
    let result = serde_json::json!({"task": name, "cases": count, "seed": seed, "folder": folder});
    let sentence = format!("wrote {count} cases of {name} with seed {seed} to {folder}");
    output::emit(&match args.format {
        Format::Json => json::results(&[result])?,
        _ => escape::visible(&sentence) + "\n",
    })?;
    Ok(Status::AsExpected)
}
