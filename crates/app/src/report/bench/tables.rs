//! The tables of a report on timings.

use super::wording::{grouped, shapes, stopped};
use crate::bench::{Bench, Estimate, Heat, Identity, Kind, Timing};
use crate::report::bytes;
use crate::report::table::{Table, or_blank};
use crate::report::words::{counted, duration, not_counted, three_figures};
use golf_model::score::Size;

const INPUT_SHOWN: usize = 24;

/// File, task and language.
fn names(timing: &Timing) -> [String; 3] {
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

fn times(ratio: f64) -> String {
    format!("{}x", three_figures(ratio))
}

fn memory(bytes: u64) -> String {
    format!("{} MiB", three_figures(bytes as f64 / f64::from(1 << 20)))
}

/// By work, with the built-in references last.
pub(crate) fn ranked(heat: &Heat) -> Vec<&Timing> {
    let in_process = |timing: &Timing| timing.kind == Kind::BuiltInReference;
    let work = |timing: &Timing| timing.work.0.map_or(f64::MAX, |it| it.seconds);
    let mut ranked = Vec::from_iter(&heat.timings);
    ranked.sort_by(|a, b| (in_process(a).cmp(&in_process(b))).then(work(a).total_cmp(&work(b))));
    ranked
}

pub(crate) fn figures(heat: &Heat) -> Table {
    let heading = [
        "program",
        "language",
        "score",
        "work",
        "95% interval",
        "ratio",
        "time",
        "start-up",
        "memory",
        "",
    ];
    let (mut table, ranked) = (Table::new(heading), ranked(heat));
    for &timing in &ranked {
        let ([file, _, language], estimate) = (names(timing), timing.work.0);
        let in_process = timing.kind == Kind::BuiltInReference;
        let is_peer = |other: &&&Timing| (other.kind == Kind::BuiltInReference) == in_process;
        let least = ranked.iter().find(is_peer).and_then(|it| it.work.0);
        let ratio = estimate.zip(least.filter(|it| it.low > 0.0));
        let remarks = [
            in_process.then(|| "no process".to_owned()),
            (!in_process && !timing.warm).then(|| "cold".to_owned()),
            (timing.calls > 1).then(|| counted(timing.calls, "call")),
            (timing.start_up.is_none()).then(|| "start-up unknown".to_owned()),
            size(timing).and_then(|size| not_counted(&size.uncounted)),
        ];
        table.push([
            file,
            language,
            or_blank(size(timing).map(bytes::score)),
            or_blank(estimate.map(|it| work(it.seconds))),
            or_blank(estimate.map(interval)),
            or_blank(ratio.map(|(it, least)| times(it.seconds / least.seconds))),
            duration(timing.time.seconds),
            or_blank(timing.start_up.filter(|_| !in_process).map(duration)),
            or_blank(timing.peak_memory.map(memory)),
            remarks.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]);
    }
    table
}

/// The other tables, with their titles.
pub(crate) fn details(heat: &Heat) -> Vec<(String, Table)> {
    let among = heat.timings[0].slowest.among as usize;
    let slowest = (among > 1).then(|| (format!("The slowest of {among} inputs"), slowest(heat)));
    let in_shape = |shape| (format!("Growth on {shape} inputs"), growth(heat, shape));
    slowest
        .into_iter()
        .chain(shapes(heat).into_iter().map(in_shape))
        .collect()
}

fn slowest(heat: &Heat) -> Table {
    let mut table = Table::new(["program", "typical", "slowest", "ratio", "on", "input"]);
    for timing in ranked(heat) {
        let (typical, slowest) = (timing.typical, &timing.slowest);
        let input = slowest.input.trim_end().replace('\n', "\\n");
        let cut = input.char_indices().nth(INPUT_SHOWN);
        table.push([
            timing.identity.label(),
            work(typical),
            work(slowest.work),
            or_blank((typical > 0.0).then(|| times(slowest.work / typical))),
            slowest.case.clone(),
            cut.map_or(input.clone(), |(end, _)| format!("{}…", &input[..end])),
        ]);
    }
    table
}

fn growth(heat: &Heat, shape: &str) -> Table {
    let mut table = Table::new([
        "program",
        "growth",
        "largest size",
        "work",
        "95% interval",
        "memory",
        "ends",
    ]);
    for timing in ranked(heat) {
        let last = timing.points(shape).last();
        for curve in timing.curves().filter(|curve| curve.shape == shape) {
            table.push([
                timing.identity.label(),
                or_blank(curve.growth.map(|growth| format!("{growth:.2}"))),
                or_blank(last.map(|point| grouped(point.size))),
                or_blank(last.map(|point| work(point.work.seconds))),
                or_blank(last.map(|point| interval(point.work))),
                or_blank(curve.peak_memory.map(memory)),
                or_blank(curve.ends.as_ref().map(stopped)),
            ]);
        }
    }
    table
}

pub(crate) fn spreadsheet(bench: &Bench) -> Table {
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
