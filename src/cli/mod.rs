//! The command line: one file for each command.

mod args;
mod bench;
mod board;
mod cases;
mod compare;
mod completions;
mod context;
mod count;
mod destination;
mod doctor;
mod expr;

mod import;
mod install;
mod man;
mod mark;
mod merge;
mod new;
mod output;
mod pack;
mod post;
mod rewritten;
mod run;
mod show;
mod shrink;
mod signals;
mod solve;
mod status;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::slice;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use context::{Context, Globals};
use golf_model::task::doubt_tolerance;
use status::Status;

/// A judge and workbench for code golf: is it right, how long is it, and which approach is faster?
#[derive(Parser)]
#[command(name = "golf", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str =
    "Exit codes: 0 all is as expected; 1 a submission is not; 2 the judge could not do its job.";

#[derive(Subcommand)]
enum Command {
    /// Judge files or folders; with no path, the whole course
    Verify(verify::Args),
    /// Give sizes, without running anything
    Count(count::Args),
    /// Rank the accepted submissions, against par and against a git revision
    Board(board::Args),
    /// Show two submissions' scores, the edit between them, and an input on which they differ
    Compare(compare::Args),
    /// Time submissions and references on the same inputs
    Bench(bench::Args),
    /// Run a submission on your own input, beside the reference
    Run(run::Args),
    /// Mark a class's hand-ins, from a folder or a zip: one row a student
    Mark(mark::Args),
    /// Search for a shorter program that is still accepted
    Shrink(shrink::Args),
    /// Make a program self-extracting if that scores less, or show what a packed one holds
    Pack(pack::Args),
    /// Find the shortest expressions that give a table of values
    Expr(expr::Args),
    /// List the tasks, or print one with its examples
    Show(show::Args),
    /// Print the reference's answer to the input on stdin
    Solve(solve::Args),
    /// Write generated cases as NAME.in and NAME.out
    Cases(cases::Args),
    /// Start a task of your own
    New(new::Args),
    /// Bring in a Kattis package, a folder or list of cases, a posted answer or a permalink
    Import(golf_import::Request),
    /// Write a submission as an answer that is ready to paste
    Post(post::Args),
    /// Join the JSON reports of `verify --shard` into one report
    Merge(merge::Args),
    /// Say which languages are installed and what the sandbox enforces here
    Doctor(doctor::Args),
    /// Put a language's toolchain in your own data folder, with no root
    Install(install::Args),
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Args),
    /// Print the manual page
    Man(man::Args),
}

pub(crate) fn main() -> ExitCode {
    signals::install();
    ExitCode::from(parse().and_then(dispatch).unwrap_or_else(Status::of_error) as u8)
}

fn parse() -> Result<Cli> {
    let matches = Cli::command().get_matches();
    let flags = matches.subcommand().map(|(_, flags)| flags);
    let tolerance = flags.and_then(|flags| flags.try_get_one("tolerance").ok()?.copied());
    if let Some(doubt) = tolerance.and_then(doubt_tolerance) {
        output::warning(&doubt);
    }
    Ok(Cli::from_arg_matches(&matches)?)
}

fn dispatch(Cli { globals, command }: Cli) -> Result<Status> {
    let near = |named: &[PathBuf]| Context::open(&globals, named);
    let beside = |file| near(slice::from_ref(file));
    let lenient = || Context::open_or_built_in(&globals);
    match &command {
        Command::Verify(args) if args.watch => verify::watch(&near(&args.paths)?, args),
        Command::Verify(args) => near(&args.paths)?.run(|it| verify::run(it, args)),
        Command::Count(args) => count::run(&near(&args.paths)?, args),
        Command::Board(args) => near(&args.targets)?.run(|it| board::run(it, args)),
        Command::Compare(args) => near(&args.files())?.run(|it| compare::run(it, args)),
        Command::Bench(args) => near(&args.targets)?.run(|it| bench::run(it, args)),
        Command::Run(args) => beside(&args.file)?.run(|it| run::run(it, args)),
        Command::Mark(args) => near(&[])?.run(|it| mark::run(it, args)),
        Command::Shrink(args) => beside(&args.file)?.run(|it| shrink::run(it, args)),
        Command::Pack(args) => beside(&args.file)?.run(|it| pack::run(it, args)),
        Command::Expr(args) => expr::run(&lenient()?, args),
        Command::Show(args) => near(&[])?.run(|it| show::run(it, args)),
        Command::Solve(args) => solve::run(&near(&[])?, args),
        Command::Cases(args) => cases::run(&near(&[])?, args),
        Command::New(args) => new::run(globals.course.clone(), args),
        Command::Import(request) => import::run(&globals, request),
        Command::Post(args) => post::run(&beside(&args.file)?, args),
        Command::Merge(args) => merge::run(&lenient()?, args),
        Command::Doctor(args) => doctor::run(&near(&[])?, args),
        Command::Install(args) => install::run(&near(&[])?, args),
        Command::Completions(args) => completions::run(Cli::command(), args),
        Command::Man(args) => man::run(&lenient()?, Cli::command(), args),
    }
}
