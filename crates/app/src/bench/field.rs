//! The contenders of one task, taking turns.

use std::collections::{BTreeMap, HashMap};

use std::time::{Duration, Instant};

use anyhow::Result;

use super::contender::{Contender, Reading};
use super::figures::trimmed_mean;
use golf_engine::Judge;
use golf_engine::case::Case;
use golf_model::task::Task;

/// Work is steady once its interval reaches no further than this share of the whole cost.
const STEADY: f64 = 0.015;
/// A run that costs more seconds than this hardly gains from one before it.
pub(crate) const QUICK: f64 = 0.02;
/// A round of work goes over its inputs again while it has taken less than this, up to `MOST_PASSES` times.
const SHORT_ROUND: Duration = Duration::from_millis(40);
const MOST_PASSES: usize = 15;

pub(crate) struct Field {
    pub contenders: Vec<Contender>,
    /// By language.
    empties: BTreeMap<String, Contender>,
    turns: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    /// A new process for each run.
    Time,
    /// Warm where it can be.
    Work,
    /// As `Work`, with new servers for each round, so that one server's luck shows as noise, not as a difference.
    CarefulWork,
}

pub(crate) struct Race<'a> {
    pub cases: &'a [Case],
    /// Whether the contender with the first index runs the case with the second.
    pub runs: &'a dyn Fn(usize, usize) -> bool,
    pub measure: Measure,
    /// The least and the most.
    pub rounds: [usize; 2],
    /// No round beyond the least is begun if it would end later than this.
    pub patience: Duration,
}

/// One contender's readings, by case and then by round.
#[derive(Clone)]
pub(crate) struct Laps(pub Vec<Vec<Reading>>);

impl Laps {
    /// The mean over the cases that it ran, in each round that it finished.
    pub(crate) fn rounds(&self) -> Vec<Reading> {
        let finished = self.ran().map(Vec::len).min().unwrap_or(0);
        let mean = |round| Reading::mean(&Vec::from_iter(self.ran().map(|it| it[round])));
        (0..finished).map(mean).collect()
    }

    pub(crate) fn ran(&self) -> impl Iterator<Item = &Vec<Reading>> {
        self.0.iter().filter(|rounds| !rounds.is_empty())
    }

    fn is_steady(&self) -> bool {
        let rounds = self.rounds();
        let work: Vec<f64> = rounds.iter().map(Reading::work).collect();
        trimmed_mean(&work).is_none_or(|(_, margin)| margin < STEADY * Reading::mean(&rounds).cost)
    }
}

/// The one with the median work.
pub(crate) fn middle(mut readings: Vec<Reading>) -> Option<Reading> {
    readings.sort_by(|a, b| a.work().total_cmp(&b.work()));
    readings.get(readings.len().saturating_sub(1) / 2).copied()
}

impl Field {
    /// With no empty programs, so that nothing is taken off.
    pub(crate) fn new(contenders: Vec<Contender>) -> Field {
        Field {
            contenders,
            empties: BTreeMap::new(),
            turns: 0,
        }
    }

    pub(crate) fn add_empties(&mut self, judge: &Judge, task: &Task) -> Result<()> {
        for language in self.contenders.iter().filter_map(|it| it.language.as_ref()) {
            if !self.empties.contains_key(&language.name)
                && let Some(empty) = Contender::empty(judge, language, task)?
            {
                self.empties.insert(language.name.clone(), empty);
            }
        }
        Ok(())
    }

    /// How many have a process to start, or else 1.
    pub(crate) fn processes(&self) -> u32 {
        let processes = self.contenders.iter().filter(|it| it.language.is_some());
        processes.count().max(1) as u32
    }

    pub(crate) fn restart(&mut self, time: Duration) {
        for contender in &mut self.contenders {
            contender.restart(time);
        }
    }

    /// Runs those that `runs` picks on one case, and an empty program for each way in which they started.
    pub(crate) fn turn(
        &mut self,
        case: &Case,
        runs: impl Fn(usize) -> bool,
        measure: Measure,
    ) -> Result<Vec<Option<Reading>>> {
        let count = self.contenders.len();
        let (mut readings, mut empties) = (vec![None; count], HashMap::new());
        self.turns += 1;
        // Who goes first follows no pattern that the cases could fall in step with.
        let first = usize::from(blake3::hash(&self.turns.to_le_bytes()).as_bytes()[0]);
        let order = (0..count).map(|place| (first + place) % count);
        for at in order.filter(|&at| runs(at)) {
            readings[at] = self.contenders[at].run(case, measure != Measure::Time)?;
        }
        for (contender, reading) in self.contenders.iter().zip(&mut readings) {
            let (Some(language), Some(reading)) = (&contender.language, reading) else {
                continue;
            };
            let way = (&language.name, reading.is_warm);
            if !empties.contains_key(&way)
                && let Some(empty) = self.empties.get_mut(way.0)
            {
                empties.insert(way, empty.run(case, way.1)?);
            }
            let empty = empties.get(&way).copied().flatten();
            reading.empty = empty.map(|empty: Reading| [empty.clock, empty.cost]);
        }
        Ok(readings)
    }

    /// The laps of each contender.
    pub(crate) fn race(&mut self, race: &Race) -> Result<Vec<Laps>> {
        let mut laps = vec![Laps(vec![Vec::new(); race.cases.len()]); self.contenders.len()];
        let (started, [least, most]) = (Instant::now(), race.rounds);
        for done in 1..=most {
            self.round(race, &mut laps)?;
            let is_late = started.elapsed() / done as u32 * (done as u32 + 1) > race.patience;
            let is_steady =
                race.measure == Measure::CarefulWork && laps.iter().all(Laps::is_steady);
            if done >= least && (is_late || is_steady) {
                break;
            }
        }
        Ok(laps)
    }

    fn round(&mut self, race: &Race, laps: &mut [Laps]) -> Result<()> {
        let is_careful = race.measure == Measure::CarefulWork;
        if is_careful && let Some(first) = race.cases.first() {
            self.restart(Duration::MAX);
            // A server's first run builds the program's patterns.
            let is_quick = |at: usize| laps[at].0[0].last().is_none_or(|it| it.cost < QUICK);
            self.turn(first, |at| (race.runs)(at, 0) && is_quick(at), race.measure)?;
        }
        let mut passes = vec![vec![Vec::new(); race.cases.len()]; laps.len()];
        let started = Instant::now();
        for _ in 0..MOST_PASSES {
            for (index, case) in race.cases.iter().enumerate() {
                let readings = self.turn(case, |at| (race.runs)(at, index), race.measure)?;
                for (passes, reading) in passes.iter_mut().zip(readings) {
                    passes[index].extend(reading);
                }
            }
            if !is_careful || started.elapsed() > SHORT_ROUND * self.processes() {
                break;
            }
        }
        for (laps, passes) in laps.iter_mut().zip(passes) {
            for (rounds, passes) in laps.0.iter_mut().zip(passes) {
                rounds.extend(middle(passes));
            }
        }
        Ok(())
    }
}
