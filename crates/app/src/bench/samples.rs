//! The raw measurements of a program, before statistics are computed from them.

use super::statistics::{Estimate, mean, trimmed_mean};

/// Work is steady once half of its confidence interval is below this fraction of the run's whole cost.
const STEADY_FRACTION: f64 = 0.015;

/// The measurements of one run. Times are in seconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Measurement {
    pub wall_time: f64,
    /// The CPU time, or the wall-clock time if the program slept. Unlike `wall_time`, it excludes waiting for a core.
    pub cost: f64,
    /// The wall-clock time and the cost of an empty program in the same turn, if one ran.
    pub baseline: Option<[f64; 2]>,
    pub is_warm: bool,
    /// In bytes. It may include the sandbox's own memory.
    pub peak_memory: u64,
    /// Set if there was no expected output, so that the programs' outputs can be compared with each other.
    pub output_hash: Option<blake3::Hash>,
}

impl Measurement {
    /// The cost beyond an empty program's. Noise can make it negative.
    pub(crate) fn work(&self) -> f64 {
        self.cost - self.baseline.map_or(0.0, |[_, cost]| cost)
    }

    pub(crate) fn estimate(rounds: &[Measurement]) -> Option<Estimate> {
        Estimate::of(&rounds.iter().map(Measurement::work).collect::<Vec<_>>())
    }

    /// Averages the times. The result has no peak memory and no output hash.
    pub(crate) fn mean(runs: &[Measurement]) -> Measurement {
        let of = |part: &dyn Fn(&Measurement) -> f64| mean(&Vec::from_iter(runs.iter().map(part)));
        let baseline = |at: usize| of(&|it| it.baseline.unwrap_or_default()[at]);
        Measurement {
            wall_time: of(&|it| it.wall_time),
            cost: of(&|it| it.cost),
            baseline: (runs.iter().all(|it| it.baseline.is_some())).then(|| [0, 1].map(baseline)),
            is_warm: runs.iter().all(|it| it.is_warm),
            ..Measurement::default()
        }
    }

    /// The run with the median work.
    pub(crate) fn median(runs: &[Measurement]) -> Option<Measurement> {
        let mut runs = runs.to_vec();
        runs.sort_by(|a, b| a.work().total_cmp(&b.work()));
        runs.get(runs.len().saturating_sub(1) / 2).copied()
    }
}

/// One program's measurements, indexed by case and then by round.
#[derive(Clone)]
pub(crate) struct Samples(pub Vec<Vec<Measurement>>);

impl Samples {
    /// For each round that the program finished, the mean over the cases that it ran.
    pub(crate) fn rounds(&self) -> Vec<Measurement> {
        let finished = self.cases_run().map(Vec::len).min().unwrap_or(0);
        let runs = |round| Vec::from_iter(self.cases_run().map(|it| it[round]));
        (0..finished)
            .map(|round: usize| Measurement::mean(&runs(round)))
            .collect()
    }

    pub(crate) fn cases_run(&self) -> impl Iterator<Item = &Vec<Measurement>> {
        self.0.iter().filter(|rounds| !rounds.is_empty())
    }

    pub(crate) fn wall_times(&self) -> Vec<f64> {
        self.rounds().iter().map(|round| round.wall_time).collect()
    }

    /// The median work on each case, or `None` for a case that the program did not run.
    pub(crate) fn work_by_case(&self) -> impl Iterator<Item = Option<f64>> {
        let medians = self.0.iter().map(|rounds| Measurement::median(rounds));
        medians.map(|run| Some(run?.work().max(0.0)))
    }

    /// Whether more rounds would hardly improve the estimate of the work.
    pub(crate) fn is_steady(&self) -> bool {
        let rounds = self.rounds();
        let work: Vec<f64> = rounds.iter().map(Measurement::work).collect();
        let allowed = STEADY_FRACTION * Measurement::mean(&rounds).cost;
        trimmed_mean(&work).is_none_or(|(_, margin)| margin < allowed)
    }

    /// Made-up samples with these times, by case and then by round. An empty program takes one second.
    #[cfg(test)]
    pub(crate) fn fake(times: &[&[f64]]) -> Samples {
        let run = |&time: &f64| Measurement {
            wall_time: time,
            cost: time,
            baseline: Some([1.0; 2]),
            ..Measurement::default()
        };
        Samples(
            times
                .iter()
                .map(|it| it.iter().map(run).collect())
                .collect(),
        )
    }
}
