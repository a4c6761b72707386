//! `golf install`: installs the toolchains of languages.

use anyhow::Result;

use super::context::Context;
use super::output;
use super::status::Status;
use golf_app::fault::Faults;
use golf_app::install::Installer;
use golf_app::report::escape;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as python2, or python@3.14 [default version: the course's, or else the newest]
    #[arg(required = true, value_name = "LANGUAGE[@VERSION]")]
    languages: Vec<String>,
    /// Only show the commands
    #[arg(long)]
    dry_run: bool,
    /// Agree to install the packages that a golf.toml names
    #[arg(short, long)]
    yes: bool,
    /// Try out what was installed with all your rights
    #[arg(long)]
    no_sandbox: bool,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let languages = args.languages.iter();
    let languages = languages.map(|name| context.languages.named(name));
    let stop = super::signals::stop_on_interrupt();
    let installer = Installer {
        host: &*context.host(!args.no_sandbox)?,
        config: &context.course.config,
        is_dry_run: args.dry_run,
        trusts_course: args.yes,
        stop: &stop,
        progress: &|line| output::emit(&(escape::visible(line) + "\n")),
    };
    let mut faults = Faults::default();
    for language in languages.collect::<Result<Vec<_>>>()? {
        faults.ok_or_record(installer.install(&language));
        if stop.is_cancelled() {
            break;
        }
    }
    Ok(Status::conclude(&faults, false))
}
