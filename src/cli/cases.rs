//! `golf cases`

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::args::{Judging, Selection};
use super::output::{self, TextOrJson};
use super::{Context, Status};
use crate::judge::jury::Role;
use crate::report::{escape, json};

#[derive(clap::Args)]
pub struct Args {
    task: String,
    /// The folder to write to; no file in it is overwritten with other text
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    let task = context.course.task(&args.task)?;
    let mut judging = args.judging.clone();
    // A built-in reference runs no program, so it needs no sandbox.
    judging.running.no_sandbox |= task.built_in.is_some();
    let judge = judging.judge(context, &Selection::default())?;
    let name = &task.name;
    ensure!(
        judge.jury(&task)?.can(Role::Generate),
        "task {name} has no reference/{name}/generate.EXT"
    );
    let suite = judge.suite(&task, judge.generated_cases(&task, None))?;
    let count = suite.len() - suite.published();
    let files_of = |number: u64| -> Result<[(PathBuf, Vec<u8>); 2]> {
        let case = suite.case(suite.published() + number - 1)?;
        let path = |extension: &str| args.output.join(format!("{number:04}.{extension}"));
        Ok([(path("in"), case.input), (path("out"), case.expected)])
    };
    if args.output.exists() {
        for number in 1..=count {
            for (path, contents) in files_of(number)? {
                let is_safe =
                    !path.exists() || std::fs::read(&path).is_ok_and(|there| there == contents);
                ensure!(
                    is_safe,
                    "{} exists with other text; choose another folder",
                    path.display()
                );
            }
        }
    }
    std::fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot make {}", args.output.display()))?;
    for number in 1..=count {
        files_of(number)?
            .iter()
            .try_for_each(|(path, contents)| output::write_file(path, contents))?;
    }
    let (folder, seed) = (args.output.display().to_string(), suite.seed);
    let summary = match args.format {
        TextOrJson::Text => {
            escape::visible(&format!(
                "wrote {count} cases of {name} with seed {seed} to {folder}"
            )) + "\n"
        }
        TextOrJson::Json => json::to_string(&serde_json::json!({
            "version": json::VERSION,
            "results": [{"task": name, "cases": count, "seed": seed, "folder": folder}],
        }))?,
    };
    output::emit(&summary, None)?;
    Ok(Status::AsExpected)
}
