//! The command line: one file for each command.

mod answers;
mod args;
mod bench;
mod board;
mod cases;
mod compare;
mod completions;
mod count;
mod destination;
mod doctor;
mod gather;
mod import;
mod man;
mod merge;
mod new;
mod output;
mod post;
mod roster;
mod run;
mod show;
mod shrink;
mod shrink_progress;
mod solve;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::course::Course;
use crate::language::Languages;

/// A judge and workbench for code golf: is it right, how long is it, and which approach is faster?
#[derive(Parser)]
#[command(name = "golf", version, after_help = EXIT_CODES)]
struct Cli {
    /// The course [default: the nearest folder at or above this one that has tasks/]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Course")]
    course: Option<PathBuf>,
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
    /// Search for a shorter program that is still accepted
    Shrink(shrink::Args),
    /// List the tasks, or print one with its examples
    Show(show::Args),
    /// Print the reference's answer to the input on stdin
    Solve(solve::Args),
    /// Write generated cases as NAME.in and NAME.out
    Cases(cases::Args),
    /// Start a task of your own
    New(new::Args),
    /// Bring in a Kattis package, a folder or list of cases, a posted answer or a permalink
    Import(crate::import::Request),
    /// Write a submission as an answer that is ready to paste
    Post(post::Args),
    /// Join the JSON reports of `verify --shard` into one report
    Merge(merge::Args),
    /// Say which languages are installed and what the sandbox enforces here
    Doctor(doctor::Args),
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Args),
    /// Print the manual page
    Man(man::Args),
}

/// How a command ended, in order of severity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AsExpected = 0,
    Unexpected = 1,
    Fault = 2,
}

/// What nearly every command starts from.
struct Context {
    course: Course,
    languages: Languages,
    /// As given by `--course`.
    course_flag: Option<PathBuf>,
}

impl Context {
    fn open(course_flag: Option<PathBuf>) -> Result<Context> {
        let course = Course::open(course_flag.as_deref())?;
        Ok(Context {
            languages: Languages::load(&course.config)?,
            course,
            course_flag,
        })
    }
}

pub fn main() -> ExitCode {
    let status = dispatch(Cli::parse()).unwrap_or_else(|error| {
        output::error(&format!("{error:#}"));
        Status::Fault
    });
    ExitCode::from(status as u8)
}

fn dispatch(Cli { course, command }: Cli) -> Result<Status> {
    let context = || Context::open(course.clone());
    match command {
        Command::Verify(args) => verify::run(&context()?, &args),
        Command::Count(args) => count::run(&context()?, &args),
        Command::Board(args) => board::run(&context()?, &args),
        Command::Compare(args) => compare::run(&context()?, &args),
        Command::Bench(args) => bench::run(&context()?, &args),
        Command::Run(args) => run::run(&context()?, &args),
        Command::Shrink(args) => shrink::run(&context()?, &args),
        Command::Show(args) => show::run(&context()?, &args),
        Command::Solve(args) => solve::run(&context()?, &args),
        Command::Cases(args) => cases::run(&context()?, &args),
        Command::New(args) => new::run(course, &args),
        Command::Import(request) => import::run(course, &request),
        Command::Post(args) => post::run(&context()?, &args),
        Command::Merge(args) => merge::run(&args),
        Command::Doctor(args) => doctor::run(&context()?, &args),
        Command::Completions(args) => completions::run(&args),
        Command::Man(args) => man::run(&args),
    }
}
