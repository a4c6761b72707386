//! `golf install`: installs the toolchains of languages.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use golf_runner::language::Languages;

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
    /// The checkout of an interpreter that has no package, such as Jelly's
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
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
    let stop = super::signals::stop_on_interrupt();
    let installer = Installer {
        host: &*context.host(!args.no_sandbox)?,
        config: &context.course.config,
        is_dry_run: args.dry_run,
        trusts_course: args.yes,
        stop: &stop,
        progress: &|line| output::emit(&(escape::visible(line) + "\n")),
    };
    if let Some(folder) = &args.from {
        ensure!(args.languages.len() == 1, "--from is for one language");
        installer.use_checkout(&*context.languages.named(&args.languages[0])?, folder)?;
    }
    // The definitions are read again, because they include the checkout.
    let known = Languages::load(&context.course.config)?;
    let languages = args.languages.iter().map(|name| known.named(name));
    let mut faults = Faults::default();
    for language in languages.collect::<Result<Vec<_>>>()? {
        faults.ok_or_record(installer.install(&language));
        if stop.is_cancelled() {
            break;
        }
    }
    Ok(Status::conclude(&faults, false))
}
