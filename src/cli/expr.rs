//! Implements `golf expr`: parses the table, runs the search, and checks the answers in the real language.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::args::{JudgeArgs, RunArgs};
use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::status::Status;
use golf_app::report::expr::{self as report, Progress};
use golf_app::report::format::Format;
use golf_expr::{GoalSyntax, Grammar, SearchLimits, Table, search};
use golf_model::toml_file::LimitValue;
use golf_optimize::expr_check::check;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Each variable's value in each row, such as n=69,87,78,83 or i=0..9
    #[arg(required = true, value_name = "NAME=VALUES")]
    variables: Vec<String>,
    /// For each row: a number, a range such as 1..5, true, false, or _ for anything
    #[arg(
        long,
        value_name = "VALUES",
        allow_hyphen_values = true,
        required_unless_present = "distinct"
    )]
    goal: Option<String>,
    /// Only the truth of the goal's numbers matters
    #[arg(long, conflicts_with = "distinct")]
    truthy: bool,
    /// Any results will do that are equal just where the goal's entries are; with no goal, all must differ
    #[arg(long)]
    distinct: bool,
    /// The distinct results lie from 0 to N-1
    #[arg(long, value_name = "N", requires = "distinct", value_parser = clap::value_parser!(i32).range(1..))]
    below: Option<i32>,
    /// python, javascript, c, ruby, perl or rust
    #[arg(short, long, value_name = "NAME", default_value = "python")]
    lang: String,
    /// The most time for the search
    #[arg(long, value_name = "SECONDS", default_value = "10")]
    budget: LimitValue,
    /// Look for nothing longer
    #[arg(long, value_name = "N")]
    max_length: Option<NonZeroUsize>,
    /// The largest literal of the complete search; the shortcuts go beyond it
    #[arg(long, value_name = "N", default_value = "999", value_parser = clap::value_parser!(i32).range(9..=99_999))]
    max_literal: i32,
    /// For the search's tables
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    #[arg(long, value_parser = format_parser(Format::PLAIN), default_value = "text")]
    format: Format,
    /// Threads [default: the number of cores]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    /// Check the answers with all your rights
    #[arg(long, help_heading = "Running")]
    no_sandbox: bool,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let language = context.languages.named(&args.lang)?;
    let grammar = Grammar::named(&language.name)
        .with_context(|| report::unknown_language(language.title()))?;
    let syntax = match (args.distinct, args.truthy) {
        (true, _) => GoalSyntax::Labels { below: args.below },
        (_, true) => GoalSyntax::Truths,
        _ => GoalSyntax::Values,
    };
    let table = Table::read(&args.variables, args.goal.as_deref(), syntax)?;
    table.check_goal_types(grammar)?;
    let running = RunArgs {
        jobs: args.jobs,
        no_sandbox: args.no_sandbox,
        ..RunArgs::default()
    };
    let judge = JudgeArgs::from(&running).lazy_judge(context, None)?;
    super::args::size_search_pool(&judge)?;

    let stop = super::signals::stop_on_interrupt();
    let progress = Progress::start();
    let deadline = Instant::now() + Duration::from_secs_f64(args.budget.0);
    let limits = SearchLimits {
        max_length: args.max_length.map_or(usize::MAX, NonZeroUsize::get),
        max_literal: args.max_literal,
        memory: (args.memory_limit as usize) << 20,
        is_over: &|| Instant::now() >= deadline || stop.is_cancelled(),
    };
    let outcome = search(&table, grammar, &limits, &|expression| {
        progress.show(expression)
    });
    let checked = check(&judge.host, &language, &table, outcome.expressions.clone())?;
    output::emit(&report::conclude(
        &outcome,
        &checked,
        language.title(),
        args.format,
    )?)?;
    Ok(if checked.answers.is_empty() {
        Status::Unexpected
    } else {
        Status::AsExpected
    })
}
