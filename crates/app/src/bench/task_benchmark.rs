//! Takes all the measurements of one task's programs, and summarises them.

use std::sync::Arc;

use anyhow::Result;

use super::inputs::Inputs;
use super::options::{BenchOptions, PHASE_BUDGET, SCALE_ROUNDS, Scaling, TIME_ROUNDS, WORK_ROUNDS};
use super::program::TimedProgram;
use super::ranking::{self, Series};
use super::results::{
    BenchResults, Identity, MaybeWork, ProgramKind, ScalingResults, TaskBenchmark, Timing,
};
use super::samples::{Measurement, Samples};
use super::scale::{SizeSweep, SweepResult};
use super::scheduler::{Schedule, Scheduler, TimingMode};
use super::slowest::{self, WorstCase};
use super::statistics::{TimeSummary, median};
use golf_engine::Judge;
use golf_model::task::Task;

/// Adds the task's benchmark to `results`, unless every program fails. Failed submissions are listed as not timed.
pub(crate) fn run(
    judge: &Judge,
    task: &Arc<Task>,
    programs: Vec<(Identity, TimedProgram)>,
    options: &BenchOptions,
    results: &mut BenchResults,
) -> Result<()> {
    let (identities, programs): (Vec<_>, _) = programs.into_iter().unzip();
    let mut scheduler = Scheduler::new(programs);
    scheduler.add_baselines(judge, task)?;
    let inputs = match &options.user_inputs[..] {
        [] => Inputs::from_suite(judge, task, &mut scheduler, options.inputs)?,
        files => Inputs::from_user(judge, task, files)?,
    };

    let mut measure = |mode, rounds| {
        scheduler.run(&Schedule {
            cases: &inputs.cases,
            runs: &|_, index| mode != TimingMode::Cold || inputs.cold.contains(&index),
            rounds: options.rounds_or(rounds),
            budget: PHASE_BUDGET * scheduler.processes(),
            mode,
        })
    };
    let cold = measure(TimingMode::Cold, TIME_ROUNDS)?;
    let warm = measure(TimingMode::Precise, WORK_ROUNDS)?;
    let worst = slowest::find(&mut scheduler, &inputs, [&cold, &warm])?;

    let (mut timings, mut series) = (Vec::new(), Vec::new());
    for (at, (identity, worst)) in identities.into_iter().zip(worst).enumerate() {
        let program = &scheduler.programs[at];
        if let Some(worst) = worst {
            let samples = [&cold[at], &warm[at]];
            let timing = summarise(identity, program.kind(), program.calls(), samples, worst);
            series.extend(unscaled_series(&timing, &warm[at]));
            timings.push(timing);
        } else if let (Identity::Submission(record), Some(failure)) = (identity, &program.failure) {
            results.add_failure(*record, failure);
        }
    }
    let Some(first) = timings.first() else {
        return Ok(());
    };
    scheduler.programs.retain(|it| it.failure.is_none());
    let mut benchmark = TaskBenchmark {
        task: first.identity.task(),
        comparisons: ranking::pairs(series),
        notes: [inputs.notes.clone(), disagreements(&inputs, &cold)].concat(),
        timings,
    };
    if let Some(scaling) = options.scaling {
        let rounds = options.rounds_or(SCALE_ROUNDS);
        scale(judge, task, &mut scheduler, scaling, rounds, &mut benchmark)?;
    }
    for pair in &mut benchmark.comparisons {
        pair.task = benchmark.task.clone();
    }
    sort_and_set_ratios(&mut benchmark.timings);
    results.tasks.push(benchmark);
    Ok(())
}

/// Computes a program's figures from its samples. The ratios are set later, as they depend on the other programs.
fn summarise(
    identity: Identity,
    kind: ProgramKind,
    calls: usize,
    [cold, warm]: [&Samples; 2],
    worst: WorstCase,
) -> Timing {
    let (cold_rounds, warm_rounds) = (cold.rounds(), warm.rounds());
    let start_ups = cold_rounds.iter().map(|round| Some(round.baseline?[0]));
    let start_up = start_ups.collect::<Option<_>>().and_then(median);
    Timing {
        inputs: cold.cases_run().count(),
        rounds: cold_rounds.len(),
        time: TimeSummary::of(&cold.wall_times()).unwrap_or_default(),
        ratio: 1.0,
        work: MaybeWork(start_up.and(Measurement::estimate(&warm_rounds))),
        work_ratio: None,
        work_inputs: warm.0.len(),
        work_rounds: warm_rounds.len(),
        warm: Measurement::mean(&warm_rounds).is_warm,
        typical: median(warm.work_by_case().flatten().collect()).unwrap_or_default(),
        slowest: worst.slowest,
        peak_memory: worst.peak_memory,
        scaled: None,
        identity,
        kind,
        start_up,
        calls,
    }
}

fn unscaled_series(timing: &Timing, warm: &Samples) -> Option<Series> {
    Some(Series {
        name: timing.identity.label(),
        kind: timing.kind,
        rank: timing.work.0?.seconds,
        sizes: vec![(None, warm.rounds())],
    })
}

/// Returns a note for each input that has no expected output and on which the programs' outputs differ.
fn disagreements(inputs: &Inputs, samples: &[Samples]) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, name) in inputs.names.iter().enumerate() {
        let mut hashes = samples
            .iter()
            .filter_map(|it| it.0[index].first()?.output_hash);
        let first = hashes.next();
        if hashes.any(|other| Some(other) != first) {
            notes.push(format!(
                "The programs print different outputs for {name}; see `golf compare`."
            ));
        }
    }
    notes
}

/// Adds the results on growing inputs. The scheduler's programs must be in the order of the benchmark's timings.
fn scale(
    judge: &Judge,
    task: &Arc<Task>,
    scheduler: &mut Scheduler,
    scaling: Scaling,
    rounds: [usize; 2],
    benchmark: &mut TaskBenchmark,
) -> Result<()> {
    for timing in &mut benchmark.timings {
        timing.scaled = Some(ScalingResults::default());
    }
    let reference = judge.reference(task)?;
    let shapes = reference.shapes().unwrap_or_else(|why| {
        benchmark.notes.push(match &benchmark.task {
            Some(task) => format!("{task} cannot grow: {why}."),
            None => "The inputs cannot grow without a task that has a generator.".into(),
        });
        Vec::new()
    });
    for &shape in &shapes {
        let budget = scaling.budget / shapes.len() as u32;
        let sweep = SizeSweep {
            reference: &*reference,
            seed: judge.options.seed,
            scaling: Scaling { budget, ..scaling },
            shape,
            rounds,
        };
        let results = sweep.run(scheduler, &mut benchmark.notes)?;
        let timings = benchmark.timings.iter_mut().zip(results);
        let series = timings.filter_map(|(timing, result)| add_curve(timing, result));
        for mut pair in ranking::pairs(series.collect()) {
            pair.shape = Some(shape);
            benchmark.comparisons.push(pair);
        }
    }
    Ok(())
}

/// Adds one shape's results to a timing, and returns them as a series if the program passed any size.
fn add_curve(timing: &mut Timing, result: SweepResult) -> Option<Series> {
    let scaled = timing.scaled.get_or_insert_default();
    scaled.shapes.push(result.curve);
    scaled.sizes.extend(&result.points);
    let exponents = scaled.shapes.iter().filter_map(|curve| curve.growth);
    scaled.growth = exponents.reduce(f64::max);
    let last = result.points.last()?;
    let sizes = result.points.iter().map(|point| Some(point.size));
    Some(Series {
        name: timing.identity.label(),
        kind: timing.kind,
        // Programs reach different sizes, so they are ranked by their work for each unit of size.
        rank: last.work.seconds / last.size as f64,
        sizes: sizes.zip(result.samples.0).collect(),
    })
}

fn sort_and_set_ratios(timings: &mut [Timing]) {
    timings.sort_by(|a, b| {
        let by_time = a.time.seconds.total_cmp(&b.time.seconds);
        a.is_built_in().cmp(&b.is_built_in()).then(by_time)
    });
    let work = |timing: &Timing| timing.work.0.map(|it| it.seconds).filter(|&it| it > 0.0);
    let least_work = timings.iter().filter_map(work).reduce(f64::min);
    for group in timings.chunk_by_mut(|a, b| a.is_built_in() == b.is_built_in()) {
        let fastest = group[0].time.seconds.max(f64::MIN_POSITIVE);
        for timing in group {
            timing.ratio = timing.time.seconds / fastest;
            timing.work_ratio = work(timing).zip(least_work).map(|(it, least)| it / least);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fault::Faults;
    use crate::report::{bench::render, format::Format};

    /// The JSON report on two programs with made-up times, by case and then by round.
    fn report(a: &[&[f64]], b: &[&[f64]]) -> serde_json::Value {
        let (mut timings, mut series) = (Vec::new(), Vec::new());
        for (file, samples) in [("a", Samples::fake(a)), ("b", Samples::fake(b))] {
            let identity = Identity::Reference {
                file: file.into(),
                task: "sum".into(),
                language: "perl".into(),
            };
            let (kind, worst) = (ProgramKind::Reference, WorstCase::default());
            let timing = summarise(identity, kind, 1, [&samples; 2], worst);
            series.extend(unscaled_series(&timing, &samples));
            timings.push(timing);
        }
        sort_and_set_ratios(&mut timings);
        let mut results = BenchResults::default();
        results.tasks.push(TaskBenchmark {
            task: None,
            comparisons: ranking::pairs(series),
            notes: Vec::new(),
            timings,
        });
        serde_json::from_str(&render(&results, &Faults::default(), Format::Json).unwrap()).unwrap()
    }

    #[test]
    fn work_leaves_out_the_start_up_and_decides_the_conclusion() {
        let report = report(&[&[2.0; 3], &[3.0; 3], &[10.0; 3]], &[&[2.0; 3]]);
        let slower = &report["results"][1];
        assert_eq!(slower["file"], "a");
        let names = ["seconds", "ratio", "start_up", "work", "work_ratio"];
        assert_eq!(
            names.map(|it| slower[it].as_f64()),
            [5.0, 2.5, 1.0, 4.0, 4.0].map(Some)
        );
        assert_eq!(slower["typical"], 2.0);
        let conclusion = &report["conclusions"][0];
        assert_eq!(conclusion, "b is faster than a, by 4.00 times.");
    }

    #[test]
    fn a_difference_within_the_noise_has_no_winner() {
        let report = report(&[&[2.0, 4.0, 3.0]], &[&[4.0, 2.0, 3.5]]);
        assert_eq!(report["conclusions"][0], "a and b cannot be told apart.");
        assert!(report["notes"].to_string().contains("varies by over 10%"));
    }
}
