//! Writes the sentences of a `golf bench` report.

use crate::bench::{BenchResults, PairComparison, SizeFailure, TaskBenchmark, Timing};
use crate::report::phrases::{duration, left_out, pluralize, three_figures};
use golf_model::submission::Verdict;

/// An input is named if it takes more than this many times the typical work.
const OUTLIER_RATIO: f64 = 10.0;

/// Returns lines that name the submissions that were not timed, and say why.
pub fn omissions(bench: &BenchResults) -> Vec<String> {
    let mut lines = left_out(&bench.rejected, "not timed");
    for crash in &bench.crashed {
        let file = crash.record.label();
        lines.push(format!("not timed: {file} ({})", crash.reason));
    }
    lines
}

pub(crate) fn title(benchmark: &TaskBenchmark) -> String {
    let task = benchmark.task.as_deref().unwrap_or("no task");
    format!("{task}: {}", sample_counts(benchmark))
}

pub(crate) fn sample_counts(benchmark: &TaskBenchmark) -> String {
    let (inputs, rounds) = (
        benchmark.timings[0].work_inputs,
        benchmark.timings[0].work_rounds,
    );
    format!(
        "{}, {}",
        pluralize(inputs, "input"),
        pluralize(rounds, "round")
    )
}

pub(crate) fn shapes(benchmark: &TaskBenchmark) -> Vec<&'static str> {
    benchmark.timings[0]
        .curves()
        .map(|curve| curve.shape)
        .collect()
}

/// Formats a number with commas between the thousands.
pub(crate) fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

pub(crate) fn describe_failure(stop: &SizeFailure) -> String {
    let what = match stop.verdict {
        Some(Verdict::TimeLimit) => "too slow".to_owned(),
        Some(verdict) => verdict.to_string(),
        None => stop.message.clone(),
    };
    let limits = match stop.valid {
        Some(false) => ", past the task's limits",
        _ if stop.is_a_bug() => ", on a valid input",
        _ => "",
    };
    format!("{what} at size {}{limits}", with_commas(stop.size))
}

/// Says in one sentence which of the two best programs is faster, by how much, and from what size.
pub(crate) fn conclusion(benchmark: &TaskBenchmark) -> String {
    let is_process = |timing: &&Timing| !timing.is_built_in();
    let processes: Vec<&Timing> = benchmark.timings.iter().filter(is_process).collect();
    let is_named = |name: &str| processes.iter().any(|it| it.identity.label() == name);
    let best = |shape: Option<&str>| {
        let first = benchmark.comparisons.iter().find(|it| it.shape == shape);
        first.filter(|it| processes.is_empty() || is_named(&it.faster))
    };
    let scaled = shapes(benchmark)
        .into_iter()
        .filter_map(|it| best(Some(it)));
    let scaled: Vec<String> = scaled.map(describe_pair).collect();
    match (scaled.is_empty(), best(None), &processes[..]) {
        (false, ..) => sentence(&scaled.join("; ")),
        (true, Some(pair), _) => format!("{}.", describe_pair(pair)),
        (true, None, [only]) => describe_only_program(only),
        (true, None, _) => {
            "The programs' work cannot be compared, as a start-up is unknown.".into()
        }
    }
}

/// Capitalises a clause and adds a full stop. The clause must not begin with a file name.
fn sentence(clause: &str) -> String {
    format!("{}{}.", clause[..1].to_uppercase(), &clause[1..])
}

fn describe_pair(pair: &PairComparison) -> String {
    let PairComparison { faster, slower, .. } = pair;
    let on = (pair.shape).map_or(String::new(), |shape| format!("on {shape} inputs "));
    let phrase = |word: &str, size: u64| format!(" {word} size {}", with_commas(size));
    let from = pair.from.map_or(String::new(), |it| phrase("from", it));
    let at = pair.size.map_or(String::new(), |it| phrase("at", it));
    if !pair.told_apart {
        return format!("{on}{faster} and {slower} cannot be told apart{at}");
    }
    let by = match pair.ratio {
        Some(ratio) => format!("{} times", three_figures(ratio)),
        None => duration(pair.difference),
    };
    match pair.overtakes {
        true => format!("{on}{faster} overtakes {slower} and is faster{from}, by {by}{at}"),
        false => format!("{on}{faster} is faster than {slower}{from}, by {by}{at}"),
    }
}

fn describe_only_program(timing: &Timing) -> String {
    let seconds = timing.work.0.map_or(timing.time.seconds, |it| it.seconds);
    let growth = timing.scaled.as_ref().and_then(|scaled| scaled.growth);
    let growth = growth.map_or(String::new(), |it| format!(", which grows as n^{it:.2}"));
    let (name, time) = (timing.identity.label(), duration(seconds));
    format!(
        "{name} takes {time} for an input{growth}; there is no other program to compare it with."
    )
}

/// Returns the notes, ties and crossovers that the tables and the conclusion do not mention.
pub(crate) fn findings(benchmark: &TaskBenchmark) -> Vec<String> {
    let concluded = conclusion(benchmark).to_lowercase();
    let mut lines = benchmark.notes.clone();
    lines.extend(reversal(benchmark));
    lines.extend(benchmark.timings.iter().filter_map(outlier));
    let mut tied = Vec::new();
    for pair in &benchmark.comparisons {
        let clause = describe_pair(pair);
        if concluded.contains(&clause.to_lowercase()) {
            continue;
        }
        if pair.overtakes {
            lines.push(sentence(&clause));
        // Each program gets one line at most, which keeps the report on many equal submissions short.
        } else if pair.shape.is_none() && !pair.told_apart && !tied.contains(&&pair.slower) {
            tied.push(&pair.slower);
            lines.push(format!("{clause} on the usual inputs."));
        }
    }
    lines
}

/// Explains why the program with less work takes longer as a new process, if it does.
fn reversal(benchmark: &TaskBenchmark) -> Option<String> {
    let pair = benchmark
        .comparisons
        .first()
        .filter(|it| it.told_apart && shapes(benchmark).is_empty())?;
    let time = |name: &str| {
        benchmark
            .timings
            .iter()
            .find(|it| it.identity.label() == name)
            .map(|it| it.time.seconds)
    };
    (time(&pair.slower)? < time(&pair.faster)?).then(|| format!("As a new process {} took less time, because that includes start-up, which varies more than the work does.", pair.slower))
}

/// Names an input on which a program does far more work than usual, as a pattern that backtracks does.
fn outlier(timing: &Timing) -> Option<String> {
    let ratio = timing.slowest.work / timing.typical;
    (timing.typical > 0.0 && ratio > OUTLIER_RATIO).then(|| {
        format!(
            "{} does {} times its typical work on {}.",
            timing.identity.label(),
            three_figures(ratio),
            timing.slowest.case
        )
    })
}

pub(crate) fn notes(bench: &BenchResults) -> Vec<String> {
    let any = |holds: fn(&Timing) -> bool| bench.timings().any(holds);
    let notes = [
        (
            any(|_| true),
            "Work is CPU time for one input, beyond an empty program's, with its 95% interval. It decides who is faster.",
        ),
        (
            any(|timing| !timing.is_built_in() && timing.curves().next().is_none()),
            "Slowest is the work on the hardest input. A new process includes start-up and imports, but not compiling.",
        ),
        (
            any(Timing::is_built_in),
            "The two references run inside golf, regex already built, and are compared only with each other.",
        ),
        (
            any(|timing| timing.curves().next().is_some()),
            "Growth is the power of the size that the work follows, and blank if the work never rose out of the noise.",
        ),
        (
            any(|timing| timing.time.spread > 0.1 * timing.time.seconds),
            "A time varies by over 10%, so the machine may be busy; work suffers less from that.",
        ),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies);
    notes.map(|(_, note)| note.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_says_which_is_faster_by_how_much_and_from_what_size() {
        let mut pair = PairComparison {
            faster: "a.py".into(),
            slower: "b.py".into(),
            difference: 0.002,
            ..PairComparison::default()
        };
        assert_eq!(describe_pair(&pair), "a.py and b.py cannot be told apart");
        pair.told_apart = true;
        assert_eq!(describe_pair(&pair), "a.py is faster than b.py, by 2.00 ms");
        (pair.ratio, pair.shape, pair.overtakes) = (Some(3.5), Some("sparse"), true);
        (pair.from, pair.size) = (Some(512), Some(1 << 20));
        assert_eq!(
            sentence(&describe_pair(&pair)),
            "On sparse inputs a.py overtakes b.py and is faster from size 512, by 3.50 times at size 1,048,576."
        );
    }
}
