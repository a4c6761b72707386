//! `golf man`: generates the manual page from the definitions of the flags.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use super::context::Context;
use super::destination::Destination;
use super::status::Status;
use golf_app::report::guard::OutputKind;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write the page to a file, such as ~/.local/share/man/man1/golf.1
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const CLOSING: &str = r#".SH "EXIT STATUS"
.TP
0
All is as expected.
.TP
1
A submission is not.
.TP
2
The judge could not do its job: bad usage, a broken course, or a named file's language not installed.
.SH ENVIRONMENT
.TP
\fBGOLF_CACHE_DIR\fR
Where builds, generated cases and verdicts are kept.
.TP
\fBGOLF_CACHE_LIMIT\fR
The most that the cache may hold, in MiB.
.TP
\fBNO_COLOR\fR
Unless it is empty, turns colours off.
.SH FILES
.TP
\fIgolf.toml\fR
A course's own languages, code pages and default limits.
.TP
\fItasks/TASK/\fR
A task: cases/NAME.in and NAME.out, and optionally task.toml and statement.md.
.TP
\fIreference/TASK/\fR
Its solve, generate, validate and check programs, all optional.
.TP
\fIgolfed/TASK/NAME.EXT\fR
A submission, with any settings in NAME.EXT.toml.
"#;

pub(crate) fn run(context: &Context, golf: Command, args: &Args) -> Result<Status> {
    Destination::open(
        context,
        args.output.as_deref(),
        OutputKind::Report,
        &[],
        None,
    )?
    .write_bytes(&page(golf)?)?;
    Ok(Status::AsExpected)
}

/// Renders all commands on one page, so that only one file needs to be installed.
fn page(golf: Command) -> io::Result<Vec<u8>> {
    let mut golf = golf.disable_help_subcommand(true);
    golf.build();
    let (manual, mut page) = (Man::new(golf.clone()).title("GOLF"), Vec::new());
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_description_section(&mut page)?;
    manual.render_options_section(&mut page)?;
    for command in golf
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        writeln!(page, ".SH \"GOLF {}\"", command.get_name().to_uppercase())?;
        page.extend(section(command)?.bytes());
    }
    page.extend(CLOSING.bytes());
    Ok(page)
}

/// Renders one command, with its headings one level lower.
fn section(command: &Command) -> io::Result<String> {
    let (manual, mut text) = (Man::new(command.clone()), Vec::new());
    manual.render_description_section(&mut text)?;
    manual.render_synopsis_section(&mut text)?;
    manual.render_options_section(&mut text)?;
    let text = String::from_utf8_lossy(&text).replace(".SH DESCRIPTION\n", "");
    Ok(text.replace("\n.SH ", "\n.SS "))
}
