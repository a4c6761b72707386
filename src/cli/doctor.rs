//! `golf doctor`: reports on the installed languages and the sandbox.

use anyhow::Result;

use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::status::Status;
use golf_app::report::doctor::Doctor;
use golf_app::report::format::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Say in full how these stand [default: every language, in brief]
    languages: Vec<String>,
    #[arg(long, value_parser = format_parser(Format::PLAIN), default_value = "text")]
    format: Format,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let named = args.languages.iter();
    let named = named.map(|name| context.languages.named(name));
    let named: Vec<_> = named.collect::<Result<_>>()?;
    let languages = match named.is_empty() {
        true => context.languages.all(),
        false => &named,
    };
    let doctor = Doctor {
        course: &context.course,
        host: &*context.host(true)?,
        is_brief: named.is_empty(),
    };
    output::emit(&doctor.render(languages, args.format)?)?;
    Ok(Status::AsExpected)
}
