//! Builds the tables of a `golf bench` report.

use super::wording::{describe_failure, shapes, with_commas};
use crate::bench::{BenchResults, Estimate, Identity, TaskBenchmark, Timing};
use crate::report::phrases::{duration, not_counted, pluralize, three_figures};
use crate::report::scores;
use crate::report::table::{Table, or_blank};
use golf_model::score::Size;

const INPUT_SHOWN: usize = 24;

/// Returns the program's file, task and language.
pub(crate) fn names(timing: &Timing) -> [String; 3] {
    match &timing.identity {
        Identity::Submission(record) => [
            record.label(),
            or_blank(record.task.as_ref()),
            or_blank(record.language.as_ref()),
        ],
        Identity::Reference {
            file,
            task,
            language,
        } => [file, task, language].map(String::clone),
    }
}

pub(crate) fn size(timing: &Timing) -> Option<&Size> {
    match &timing.identity {
        Identity::Submission(record) => Some(&record.size),
        Identity::Reference { .. } => None,
    }
}

fn work(seconds: f64) -> String {
    if seconds > 0.0 {
        duration(seconds)
    } else {
        "0".into()
    }
}

pub(crate) fn interval(estimate: Estimate) -> String {
    format!("{} to {}", work(estimate.low), work(estimate.high))
}

fn multiple(ratio: f64) -> String {
    format!("{}x", three_figures(ratio))
}

fn memory(bytes: u64) -> String {
    format!("{} MiB", three_figures(bytes as f64 / f64::from(1 << 20)))
}

/// Sorts the programs by work, with the built-in references last.
pub(crate) fn ranked(benchmark: &TaskBenchmark) -> Vec<&Timing> {
    let work = |timing: &Timing| timing.work.0.map_or(f64::MAX, |it| it.seconds);
    let mut ranked = Vec::from_iter(&benchmark.timings);
    ranked.sort_by(|a, b| {
        a.is_built_in()
            .cmp(&b.is_built_in())
            .then(work(a).total_cmp(&work(b)))
    });
    ranked
}

pub(crate) fn summary(benchmark: &TaskBenchmark) -> Table {
    let heading = [
        "program",
        "language",
        "score",
        "work",
        "95% interval",
        "ratio",
        "slowest",
        "new process",
        "memory",
        "",
    ];
    let (mut table, ranked) = (Table::new(heading), ranked(benchmark));
    for &timing in &ranked {
        let ([file, _, language], estimate) = (names(timing), timing.work.0);
        let in_process = timing.is_built_in();
        let is_peer = |other: &&&Timing| other.is_built_in() == in_process;
        let least = ranked.iter().find(is_peer).and_then(|it| it.work.0);
        let ratio = estimate.zip(least.filter(|it| it.low > 0.0));
        let remarks = [
            in_process.then(|| "no process".to_owned()),
            (!in_process && !timing.warm).then(|| "cold".to_owned()),
            (timing.calls > 1).then(|| pluralize(timing.calls, "call")),
            (timing.start_up.is_none()).then(|| "start-up unknown".to_owned()),
            size(timing).and_then(|size| not_counted(&size.uncounted)),
        ];
        table.push([
            file,
            language,
            or_blank(size(timing).map(scores::score)),
            or_blank(estimate.map(|it| work(it.seconds))),
            or_blank(estimate.map(interval)),
            or_blank(ratio.map(|(it, least)| multiple(it.seconds / least.seconds))),
            work(timing.slowest.work),
            or_blank((!in_process).then(|| duration(timing.time.seconds))),
            or_blank(timing.peak_memory.map(memory)),
            remarks.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]);
    }
    table
}

/// Returns the table of slowest inputs and the tables of growth, each with its title.
pub(crate) fn details(benchmark: &TaskBenchmark) -> Vec<(String, Table)> {
    let among = benchmark.timings[0].slowest.among as usize;
    let slowest =
        (among > 1).then(|| (format!("The slowest of {among} inputs"), slowest(benchmark)));
    slowest.into_iter().chain(growth(benchmark)).collect()
}

fn slowest(benchmark: &TaskBenchmark) -> Table {
    let mut table = Table::new(["program", "typical", "slowest", "ratio", "on", "input"]);
    for timing in ranked(benchmark) {
        let (typical, slowest) = (timing.typical, &timing.slowest);
        let input = slowest.input.trim_end().replace('\n', "\\n");
        let cut = input.char_indices().nth(INPUT_SHOWN);
        table.push([
            timing.identity.label(),
            work(typical),
            work(slowest.work),
            or_blank((typical > 0.0).then(|| multiple(slowest.work / typical))),
            slowest.case.clone(),
            cut.map_or(input.clone(), |(end, _)| format!("{}…", &input[..end])),
        ]);
    }
    table
}

/// Returns the table of `--scale` with its title, if the inputs could grow.
pub(crate) fn growth(benchmark: &TaskBenchmark) -> Option<(String, Table)> {
    let mut table = Table::new([
        "inputs",
        "program",
        "score",
        "growth",
        "size",
        "work",
        "95% interval",
        "largest size",
        "memory",
        "ends",
    ]);
    for shape in shapes(benchmark) {
        // The work is shown at the size that the conclusion speaks of.
        let best = benchmark
            .comparisons
            .iter()
            .find(|it| it.shape == Some(shape));
        let compared_at = best.and_then(|it| it.size).unwrap_or(u64::MAX);
        for timing in ranked(benchmark) {
            let last = timing.points(shape).last();
            let shown = timing
                .points(shape)
                .take_while(|it| it.size <= compared_at)
                .last();
            for curve in timing.curves().filter(|curve| curve.shape == shape) {
                table.push([
                    shape.to_owned(),
                    timing.identity.label(),
                    or_blank(size(timing).map(scores::score)),
                    or_blank(curve.growth.map(|growth| format!("{growth:.2}"))),
                    or_blank(shown.map(|point| with_commas(point.size))),
                    or_blank(shown.map(|point| work(point.work.seconds))),
                    or_blank(shown.map(|point| interval(point.work))),
                    or_blank(last.map(|point| with_commas(point.size))),
                    or_blank(curve.peak_memory.map(memory)),
                    or_blank(curve.ends.as_ref().map(describe_failure)),
                ]);
            }
        }
    }
    let task = benchmark.task.as_deref().unwrap_or_default();
    (!table.is_empty()).then(|| (format!("{task}: inputs that grow"), table))
}

pub(crate) fn csv_table(bench: &BenchResults) -> Table {
    let mut table = Table::new([
        "file",
        "task",
        "language",
        "score",
        "inputs",
        "rounds",
        "seconds",
        "spread",
        "min",
        "max",
        "ratio",
        "start_up",
        "work",
        "work_ratio",
        "uncounted",
        "work_low",
        "work_high",
        "typical",
        "slowest",
        "peak_memory",
        "growth",
    ]);
    for timing in bench.timings() {
        let (time, work, size) = (timing.time, timing.work.0, size(timing));
        let seconds = |seconds: f64| format!("{seconds:.9}");
        let ratio = |ratio: f64| format!("{ratio:.3}");
        table.push(names(timing).into_iter().chain([
            or_blank(size.map(|size| size.score)),
            timing.inputs.to_string(),
            timing.rounds.to_string(),
            seconds(time.seconds),
            seconds(time.spread),
            seconds(time.min),
            seconds(time.max),
            ratio(timing.ratio),
            or_blank(timing.start_up.map(seconds)),
            or_blank(work.map(|work| seconds(work.seconds))),
            or_blank(timing.work_ratio.map(ratio)),
            or_blank(size.map(|size| size.uncounted.join(", "))),
            or_blank(work.map(|work| seconds(work.low))),
            or_blank(work.map(|work| seconds(work.high))),
            seconds(timing.typical),
            seconds(timing.slowest.work),
            or_blank(timing.peak_memory),
            or_blank(timing.scaled.as_ref().and_then(|it| it.growth).map(ratio)),
        ]));
    }
    table
}
