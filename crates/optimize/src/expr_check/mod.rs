//! Runs the answers of `golf expr` in their real language, in the sandbox.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use golf_expr::Table;
use golf_runner::language::Language;
use golf_runner::language::convention::RunInput;
use golf_runner::{Executor, Program, RunContext, SandboxExecutor, describe_ending};
use golf_sandbox::{Ending, Limits};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 512 << 20,
    disk: 1 << 20,
};
const OUTPUT_LIMIT: usize = 16 << 20;

/// One row of the output of `golf expr`.
#[derive(Serialize)]
pub struct Answer {
    /// The expression's source.
    pub expression: String,
    /// Its length in bytes.
    pub length: usize,
    /// Whether it was run. It is false if the language is not installed.
    pub checked: bool,
}

/// The search's answers, sorted by whether the real language agrees with them.
#[derive(Default)]
pub struct CheckedAnswers {
    /// The expressions that meet the goal, or all of them if the language is not installed.
    pub answers: Vec<Answer>,
    /// Each expression that failed in the real language, with the reason.
    pub dropped: Vec<(String, String)>,
    /// Why the language cannot run here, if it cannot.
    pub missing: Option<String>,
}

/// Runs each expression on every row of the table, and drops those that miss the goal.
pub fn check(
    host: &Arc<RunContext>,
    language: &Arc<Language>,
    table: &Table,
    expressions: Vec<String>,
) -> Result<CheckedAnswers> {
    let mut checked = CheckedAnswers {
        missing: language.toolchain(&host.cache).err(),
        ..CheckedAnswers::default()
    };
    let is_installed = checked.missing.is_none();
    let mismatch_in = |expressions: &[String]| find_mismatch(host, language, table, expressions);
    // One run for all is nearly always enough. If it fails, each expression runs alone to find the wrong ones.
    let all_pass = !is_installed || expressions.is_empty() || mismatch_in(&expressions)?.is_none();
    for expression in expressions {
        let mismatch = match all_pass {
            true => None,
            false => mismatch_in(std::slice::from_ref(&expression))?,
        };
        match mismatch {
            Some(why) => checked.dropped.push((expression, why)),
            None => checked.answers.push(Answer {
                length: expression.len(),
                checked: is_installed,
                expression,
            }),
        }
    }
    Ok(checked)
}

/// Describes the first problem, or returns `None` if all the expressions meet the goal.
fn find_mismatch(
    host: &Arc<RunContext>,
    language: &Arc<Language>,
    table: &Table,
    expressions: &[String],
) -> Result<Option<String>> {
    let source = Template::of(&language.name)?.write(table, expressions);
    let files = vec![(language.file_name("main").into(), source.into_bytes())];
    let program = match Program::build(host, language, &files, "")? {
        Ok(program) => program,
        Err(error) => return Ok(Some(error.message)),
    };
    let outcome = SandboxExecutor::new(Arc::new(program), LIMITS)
        .run_cold(&RunInput::default(), OUTPUT_LIMIT)?;
    if outcome.ending != Ending::Exited(0) {
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        return Ok(Some(format!(
            "it {}\n{}",
            describe_ending(&outcome, LIMITS),
            stderr.trim_end()
        )));
    }
    let printed = String::from_utf8_lossy(&outcome.stdout);
    Ok((0..expressions.len()).find_map(|first| {
        let lines: Vec<&str> = printed
            .lines()
            .skip(first)
            .step_by(expressions.len())
            .collect();
        let values: Option<Vec<i32>> = lines.iter().map(|line| value(line)).collect();
        (!values.is_some_and(|values| table.is_met_by(&values)))
            .then(|| format!("it gives {}", lines.join(",")))
    }))
}

fn value(line: &str) -> Option<i32> {
    line.parse()
        .ok()
        .or(line.parse::<bool>().ok().map(i32::from))
}

#[derive(Deserialize)]
struct Template {
    program: String,
    parameter: String,
    print: String,
    call: String,
}

impl Template {
    fn of(language: &str) -> Result<Template> {
        let mut all: HashMap<String, Template> = toml::from_str(include_str!("programs.toml"))?;
        all.remove(language)
            .with_context(|| format!("expressions cannot be checked in {language}"))
    }

    fn write(&self, table: &Table, expressions: &[String]) -> String {
        let parameters: Vec<String> = table
            .variables
            .iter()
            .map(|it| self.parameter.replace("{name}", &it.name))
            .collect();
        let prints: Vec<String> = expressions
            .iter()
            .map(|it| self.print.replace("{expression}", it))
            .collect();
        let call = |row: usize| {
            let values: Vec<String> = table
                .variables
                .iter()
                .map(|it| it.values[row].to_string())
                .collect();
            self.call.replace("{values}", &values.join(","))
        };
        let calls: Vec<String> = (0..table.rows()).map(call).collect();
        // The expressions go in last, as a string in one may hold any text.
        let program = self
            .program
            .replace("{parameters}", &parameters.join(","))
            .replace("{calls}", &calls.join("\n"));
        program.replace("{prints}", &prints.join("\n"))
    }
}
