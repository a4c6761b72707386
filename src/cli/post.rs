//! `golf post`: judges a submission and formats it as an answer.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{JudgeArgs, Purpose, RunArgs};
use super::context::Context;
use super::destination::Destination;
use super::output;
use super::status::Status;
use golf_app::discovery::DiscoveryOptions;
use golf_app::report::format::Format;
use golf_app::report::guard::OutputKind;
use golf_app::report::post;
use golf_import::demonstration;
use golf_model::submission::{Settings, Verdict};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The submission
    pub file: PathBuf,
    /// The language as the header should name it [default: its title]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the link to ATO or TIO
    #[arg(long)]
    no_link: bool,
    /// Write the answer to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    running: RunArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let (target, formats) = (args.output.as_deref(), &[Format::Markdown]);
    let destination = Destination::open(context, target, OutputKind::Post, formats, None)?;
    destination.refuse_if_input([args.file.as_path()])?;
    let choices = DiscoveryOptions {
        settings: args.settings.clone(),
        ..DiscoveryOptions::default()
    };
    let discovery = context.discovery(choices)?;
    let file = discovery.named(&args.file);
    let mut found = discovery.load(&file)?;
    let judge = JudgeArgs::from(&args.running)
        .to(Purpose::Publish)
        .lazy_judge(context, None)?;
    if found.task.is_some() && found.language.is_some() {
        let record;
        (found, record) = found.resolved(&judge)?;
        let judgement = record.judgement.as_ref();
        match judgement.map(|it| (it.verdict, it.message.as_deref())) {
            Some((Verdict::Accepted, _)) => {}
            Some((Verdict::Skipped, why)) => output::warning(&format!(
                "{file} was not judged: {}",
                why.unwrap_or_default()
            )),
            _ => return super::rewritten::refuse(&record, Format::Text, "posted"),
        }
    }
    let shown = demonstration::build(&judge, &found, !args.no_link)?;
    let markdown = post::render(&found, args.title.clone(), &shown)?;
    for note in found.scorer().size()?.notes.iter().chain(&shown.warnings) {
        output::warning(&format!("{file} {note}"));
    }
    destination.write_bytes(markdown.as_bytes())?;
    Ok(Status::AsExpected)
}
