//! The command line. This file parses the arguments and dispatches to one module for each command.
//!
//! A command opens its [`Context`] and its output `Destination`, calls the libraries, and returns a [`Status`].
//! Everything that involves the terminal, signals or exit codes is in this package.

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
mod help;
mod host;
mod import;
mod install;
mod man;
mod mark;
mod merge;
mod new;
mod output;
mod pack;
mod post;
mod progress;
mod rewritten;
mod run;
mod serve;
mod show;
mod shrink;
mod signals;
mod solve;
mod status;
mod trust;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::slice;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use context::{Context, Globals};
use golf_model::task::tolerance_warning;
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
    /// Golf in your browser: an editor that judges as you type
    Serve(serve::Args),
    /// Run a contest: players join, submit and follow the standings in their browsers
    Host(host::Args),
    /// Judge files, folders or a task's submissions; with no path, the whole course
    Verify(verify::Args),
    /// Give sizes, without running anything
    Count(count::Args),
    /// Rank the accepted submissions, against par and against a git revision
    Board(board::Args),
    /// Show two submissions' scores, the edit between them, and an input on which they differ
    Compare(compare::Args),
    /// Time programs on the same inputs, and say which is faster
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
    /// Bring in a challenge, a Kattis package, code.golf's holes, a posted answer or a permalink
    Import(golf_import::ImportArgs),
    /// Write a submission as an answer that is ready to paste
    Post(post::Args),
    /// Join the JSON reports of `verify --shard` into one report
    Merge(merge::Args),
    /// Say which languages are installed and what the sandbox enforces here
    Doctor(doctor::Args),
    /// Put a language's toolchain in your own data folder, with no root
    Install(install::Args),
    /// Allow a golf.toml to redefine a built-in language or to grant paths outside its folder
    Trust(trust::Args),
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Args),
    /// Print the manual page
    Man(man::Args),
}

pub(crate) fn main() -> ExitCode {
    signals::install();
    ExitCode::from(parse().and_then(dispatch).unwrap_or_else(Status::of_error) as u8)
}

fn definition() -> clap::Command {
    help::arrange(Cli::command())
}

fn parse() -> Result<Cli> {
    let matches = definition().get_matches();
    let flags = matches.subcommand().map(|(_, flags)| flags);
    let tolerance = flags.and_then(|flags| flags.try_get_one("tolerance").ok()?.copied());
    if let Some(warning) = tolerance.and_then(tolerance_warning) {
        output::warning(&warning);
    }
    let mut cli = Cli::from_arg_matches(&matches)?;
    if let (Command::Verify(args), Some(flags)) = (&mut cli.command, flags) {
        args.repeated_flags = verify::repeated_flags(flags);
    }
    Ok(cli)
}

fn dispatch(Cli { globals, command }: Cli) -> Result<Status> {
    let open = |named: &[PathBuf]| Context::open(&globals, named);
    let open_for = |file| open(slice::from_ref(file));
    let open_leniently = || Context::open_or_built_in(&globals);
    match &command {
        Command::Serve(args) => serve::run(&open(&[])?, args),
        Command::Host(args) => host::run(&globals, args),
        Command::Verify(args) if args.watch => watch::run(&open(&args.paths)?, args),
        Command::Verify(args) => open(&args.paths)?.run(|it| verify::run(it, args)),
        Command::Count(args) => count::run(&open(&args.paths)?, args),
        Command::Board(args) => open(&args.targets)?.run(|it| board::run(it, args)),
        Command::Compare(args) => open(&args.files())?.run(|it| compare::run(it, args)),
        Command::Bench(args) => open(&args.targets)?.run(|it| bench::run(it, args)),
        Command::Run(args) => open_for(&args.file)?.run(|it| run::run(it, args)),
        Command::Mark(args) => open(&[])?.run(|it| mark::run(it, args)),
        Command::Shrink(args) => open_for(&args.file)?.run(|it| shrink::run(it, args)),
        Command::Pack(args) => open_for(&args.file)?.run(|it| pack::run(it, args)),
        Command::Expr(args) => expr::run(&open_leniently()?, args),
        Command::Show(args) => open(&[])?.run(|it| show::run(it, args)),
        Command::Solve(args) => solve::run(&open(&[])?, args),
        Command::Cases(args) => cases::run(&open(&[])?, args),
        Command::New(args) => new::run(globals.course.clone(), args),
        Command::Import(request) => import::run(&globals, request),
        Command::Post(args) => post::run(&open_for(&args.file)?, args),
        Command::Merge(args) => merge::run(&open_leniently()?, args),
        Command::Doctor(args) => doctor::run(&open(&[])?, args),
        Command::Install(args) => install::run(&open(&[])?, args),
        Command::Trust(args) => trust::run(args),
        Command::Completions(args) => completions::run(definition(), args),
        Command::Man(args) => man::run(&open_leniently()?, definition(), args),
    }
}
