//! All that is measured of one task's programs.

use std::sync::Arc;

use anyhow::Result;

use super::contender::{Contender, Reading};
use super::field::{Field, Laps, Measure, Race, middle};
use super::figures::{Sample, median};
use super::inputs::Inputs;
use super::plan::{PATIENCE, Plan, SCALE_ROUNDS, Scaling, TIME_ROUNDS, WORK_ROUNDS};
use super::results::{Heat, Identity, Kind, MaybeWork, Scaled, Timing, Versus};
use super::scale::{Climbed, Ladder};
use super::slowest::{self, Worst};
use super::versus::{self, Side};
use golf_engine::Judge;
use golf_engine::record::Record;
use golf_model::task::Task;

pub(crate) struct Entrant {
    pub identity: Identity,
    pub kind: Kind,
    pub contender: Contender,
}

/// `None` if every entrant goes wrong. The submissions that do are added to `not_timed`.
pub(crate) fn run(
    judge: &Judge,
    task: &Arc<Task>,
    entrants: Vec<Entrant>,
    plan: &Plan,
    not_timed: &mut Vec<Record>,
) -> Result<Option<Heat>> {
    let split = |it: Entrant| ((it.identity, it.kind), it.contender);
    let (labels, contenders): (Vec<_>, _) = entrants.into_iter().map(split).unzip();

    let mut field = Field::new(contenders);
    field.add_empties(judge, task)?;
    let inputs = match &plan.given[..] {
        [] => Inputs::picked(judge, task, &mut field, plan.inputs)?,
        given => Inputs::given(task, &*judge.reference(task)?, given)?,
    };

    let mut race = |measure, rounds| {
        field.race(&Race {
            cases: &inputs.cases,
            runs: &|_, index| measure != Measure::Time || inputs.cold.contains(&index),
            rounds: plan.rounds_for(rounds),
            patience: PATIENCE * field.processes(),
            measure,
        })
    };
    let times = race(Measure::Time, TIME_ROUNDS)?;
    let works = race(Measure::CarefulWork, WORK_ROUNDS)?;
    let slowest = slowest::find(&mut field, &inputs, [&times, &works])?;

    let (mut timings, mut sides) = (Vec::new(), Vec::new());
    for (at, ((identity, kind), slowest)) in labels.into_iter().zip(slowest).enumerate() {
        let contender = &field.contenders[at];
        match (slowest, Sample::of(&clocks(&times[at])), identity) {
            (Some(slowest), Some(time), identity) => {
                let laps = [&times[at], &works[at]];
                let timing = timing((identity, kind), contender.calls(), time, laps, slowest);
                sides.extend(usual_side(&timing, &works[at]));
                timings.push(timing);
            }
            (_, _, Identity::Submission(mut record)) => {
                record.judgement = contender.rejection.clone();
                not_timed.push(*record);
            }
            _ => {}
        }
    }
    if timings.is_empty() {
        return Ok(None);
    }
    field.contenders.retain(|it| it.rejection.is_none());
    let mut heat = Heat {
        task: task_of(&timings[0].identity),
        comparisons: versus::pairs(sides),
        notes: [inputs.notes.clone(), disagreements(&inputs, &times)].concat(),
        timings,
    };
    if let Some(scaling) = plan.scaling {
        scale(
            judge,
            task,
            &mut field,
            scaling,
            plan.rounds_for(SCALE_ROUNDS),
            &mut heat,
        )?;
    }
    for versus in &mut heat.comparisons {
        versus.task = heat.task.clone();
    }
    set_ratios(&mut heat.timings);
    Ok(Some(heat))
}

fn task_of(identity: &Identity) -> Option<String> {
    match identity {
        Identity::Submission(record) => record.task.clone(),
        Identity::Reference { task, .. } => Some(task.clone()),
    }
}

pub(crate) fn clocks(laps: &Laps) -> Vec<f64> {
    laps.rounds().iter().map(|round| round.clock).collect()
}

fn timing(
    (identity, kind): (Identity, Kind),
    calls: usize,
    time: Sample,
    [times, works]: [&Laps; 2],
    Worst {
        slowest,
        peak_memory,
    }: Worst,
) -> Timing {
    let (cold, rounds) = (times.rounds(), works.rounds());
    let start_ups = cold.iter().map(|round| round.empty.map(|[clock, _]| clock));
    let start_up = start_ups.collect::<Option<_>>().and_then(median);
    let of_inputs = works.0.iter().filter_map(|rounds| middle(rounds.clone()));
    let typical = median(of_inputs.map(|it| it.work().max(0.0)).collect());
    Timing {
        inputs: times.ran().count(),
        work_inputs: works.0.len(),
        rounds: cold.len(),
        ratio: 1.0,
        work: MaybeWork(start_up.and(Reading::estimate(&rounds))),
        work_ratio: None,
        work_rounds: rounds.len(),
        warm: Reading::mean(&rounds).is_warm,
        typical: typical.unwrap_or_default(),
        peak_memory,
        scaled: None,
        identity,
        kind,
        time,
        start_up,
        calls,
        slowest,
    }
}

fn usual_side(timing: &Timing, works: &Laps) -> Option<Side> {
    Some(Side {
        name: timing.identity.label(),
        kind: timing.kind,
        rank: timing.work.0?.seconds,
        sizes: vec![(None, works.rounds())],
    })
}

/// A line for each input that nothing can check, and for which the programs print different things.
fn disagreements(inputs: &Inputs, times: &[Laps]) -> Vec<String> {
    let differ = |&(index, _): &(usize, _)| {
        let mut printed = times
            .iter()
            .filter_map(|laps| laps.0[index].first()?.fingerprint);
        let first = printed.next();
        printed.any(|other| Some(other) != first)
    };
    let note =
        |(_, name)| format!("The programs print different outputs for {name}; see `golf compare`.");
    inputs
        .names
        .iter()
        .enumerate()
        .filter(differ)
        .map(note)
        .collect()
}

/// `field` holds the contenders of the heat's timings, in their order.
fn scale(
    judge: &Judge,
    task: &Arc<Task>,
    field: &mut Field,
    scaling: Scaling,
    rounds: [usize; 2],
    heat: &mut Heat,
) -> Result<()> {
    for timing in &mut heat.timings {
        timing.scaled = Some(Scaled::default());
    }
    let reference = judge.reference(task)?;
    let shapes = reference.shapes().unwrap_or_else(|why| {
        heat.notes.push(match &heat.task {
            Some(task) => format!("{task} cannot grow: {why}."),
            None => "The inputs cannot grow without a task that has a generator.".into(),
        });
        Vec::new()
    });
    for &shape in &shapes {
        let budget = scaling.budget / shapes.len() as u32;
        let ladder = Ladder {
            reference: &*reference,
            seed: judge.options.seed,
            scaling: Scaling { budget, ..scaling },
            shape,
            rounds,
        };
        let climbed = ladder.run(field, &mut heat.notes)?;
        let sides = heat.timings.iter_mut().zip(climbed).filter_map(add_curve);
        let in_shape = |versus| Versus {
            shape: Some(shape),
            ..versus
        };
        let pairs = versus::pairs(sides.collect());
        heat.comparisons.extend(pairs.into_iter().map(in_shape));
    }
    Ok(())
}

fn add_curve(
    (
        timing,
        Climbed {
            curve,
            points,
            laps,
        },
    ): (&mut Timing, Climbed),
) -> Option<Side> {
    let (last, sizes) = (
        points.last().copied(),
        points.iter().map(|it| Some(it.size)),
    );
    let sizes = sizes.zip(laps.0).collect();
    let scaled = timing.scaled.get_or_insert_default();
    scaled.growth = scaled
        .growth
        .into_iter()
        .chain(curve.growth)
        .reduce(f64::max);
    scaled.shapes.push(curve);
    scaled.sizes.extend(points);
    Some(Side {
        name: timing.identity.label(),
        kind: timing.kind,
        // They reach different sizes.
        rank: last.map(|last| last.work.seconds / last.size as f64)?,
        sizes,
    })
}

fn set_ratios(timings: &mut [Timing]) {
    let in_process = |timing: &Timing| timing.kind == Kind::BuiltInReference;
    timings.sort_by(|a, b| {
        (in_process(a).cmp(&in_process(b))).then(a.time.seconds.total_cmp(&b.time.seconds))
    });
    let work = |timing: &Timing| timing.work.0.map(|it| it.seconds).filter(|&it| it > 0.0);
    let least_work = timings.iter().filter_map(work).reduce(f64::min);
    for alike in timings.chunk_by_mut(|a, b| in_process(a) == in_process(b)) {
        let fastest = alike[0].time.seconds.max(f64::MIN_POSITIVE);
        for timing in alike {
            timing.ratio = timing.time.seconds / fastest;
            timing.work_ratio = work(timing)
                .zip(least_work)
                .map(|(work, least)| work / least);
        }
    }
}
