//! Decides whose submission is judged next.
//!
//! Each player has at most one submission running, and the next turn goes to the player who has used the least time.
//! A submission that runs for long stops counting against the limit on running ones, so that slow programs cannot keep
//! quick ones waiting. That is safe, as the time limit applies to CPU time and sharing a core changes no verdict.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use golf_engine::CancelToken;
use golf_model::shared::lock;

/// After this time, a running submission no longer keeps another from starting.
const LONG_RUN: Duration = Duration::from_secs(2);
/// How often a waiting worker looks for a run that has become long, or for a retry that is due.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// The wait before a retry doubles from a second up to this.
const MAX_BACKOFF: Duration = Duration::from_secs(60);

/// A submission's place in the queue.
#[derive(Clone, Debug)]
pub(super) struct QueueItem {
    pub id: i64,
    pub player: i64,
    /// A player's new submissions go before those that are judged again.
    is_rejudge: bool,
    failures: u32,
    not_before: Option<Instant>,
}

impl QueueItem {
    pub(super) fn new(id: i64, player: i64, is_rejudge: bool) -> QueueItem {
        QueueItem {
            id,
            player,
            is_rejudge,
            failures: 0,
            not_before: None,
        }
    }
}

#[derive(Default)]
struct PlayerQueue {
    /// In the order in which they run.
    waiting: BTreeMap<(bool, i64), QueueItem>,
    running: Option<Running>,
    used: Duration,
}

struct Running {
    id: i64,
    since: Instant,
    cancel: CancelToken,
}

#[derive(Default)]
struct Scheduler {
    players: HashMap<i64, PlayerQueue>,
    /// The time used by the player who got the latest turn. An idle player starts from here, and saves up no credit.
    virtual_time: Duration,
    /// Why each submission that waits for a retry could not be judged.
    errors: BTreeMap<i64, String>,
}

impl Scheduler {
    fn add(&mut self, item: QueueItem) {
        let queue = self.players.entry(item.player).or_default();
        if queue.waiting.is_empty() && queue.running.is_none() {
            queue.used = queue.used.max(self.virtual_time);
        }
        queue.waiting.insert((item.is_rejudge, item.id), item);
    }

    fn start(&mut self, slots: usize, now: Instant) -> Option<(QueueItem, CancelToken)> {
        let running = self.players.values().flat_map(|queue| &queue.running);
        if running.filter(|it| now - it.since < LONG_RUN).count() >= slots {
            return None;
        }
        let idle = self
            .players
            .values_mut()
            .filter(|queue| queue.running.is_none());
        let ready = idle.filter_map(|queue| {
            let is_due = |item: &QueueItem| item.not_before.is_none_or(|time| time <= now);
            Some((
                *queue.waiting.iter().find(|(_, item)| is_due(item))?.0,
                queue,
            ))
        });
        let (key, queue) = ready.min_by_key(|(key, queue)| (queue.used, *key))?;
        let (item, cancel) = (queue.waiting.remove(&key)?, CancelToken::new());
        queue.running = Some(Running {
            id: item.id,
            since: now,
            cancel: cancel.clone(),
        });
        self.virtual_time = self.virtual_time.max(queue.used);
        Some((item, cancel))
    }

    fn finish(&mut self, mut item: QueueItem, error: Option<String>, now: Instant) {
        let queue = self.players.entry(item.player).or_default();
        queue.used += queue
            .running
            .take()
            .map_or(Duration::ZERO, |it| now - it.since);
        self.errors.remove(&item.id);
        if let Some(error) = error {
            self.errors.insert(item.id, error);
            item.not_before =
                Some(now + MAX_BACKOFF.min(Duration::from_secs(1 << item.failures.min(16))));
            item.failures += 1;
            queue.waiting.insert((item.is_rejudge, item.id), item);
        }
    }
}

pub(super) struct Queue {
    scheduler: Mutex<Scheduler>,
    changed: Condvar,
    slots: usize,
}

impl Queue {
    pub(super) fn new(slots: usize) -> Queue {
        Queue {
            scheduler: Mutex::default(),
            changed: Condvar::new(),
            slots,
        }
    }

    /// An item may be added twice, so a worker must skip a submission that has its verdict.
    pub(super) fn extend(&self, items: impl IntoIterator<Item = QueueItem>) {
        let mut scheduler = lock(&self.scheduler);
        items.into_iter().for_each(|item| scheduler.add(item));
        self.changed.notify_all();
    }

    /// Waits for the next submission to judge. The caller must pass it to [`Queue::finish`].
    pub(super) fn take(&self) -> (QueueItem, CancelToken) {
        let mut scheduler = lock(&self.scheduler);
        loop {
            if let Some(turn) = scheduler.start(self.slots, Instant::now()) {
                return turn;
            }
            scheduler = self
                .changed
                .wait_timeout(scheduler, POLL_INTERVAL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
    }

    /// Ends a turn. After an error the submission is tried again later.
    pub(super) fn finish(&self, item: QueueItem, error: Option<String>) {
        lock(&self.scheduler).finish(item, error, Instant::now());
        self.changed.notify_one();
    }

    /// Kills the player's running submission, if `is_target` accepts its id.
    pub(super) fn cancel(&self, player: i64, is_target: impl Fn(i64) -> bool) {
        let scheduler = lock(&self.scheduler);
        let running = scheduler
            .players
            .get(&player)
            .and_then(|queue| queue.running.as_ref());
        running
            .filter(|it| is_target(it.id))
            .inspect(|it| it.cancel.cancel());
    }

    /// How many of the player's new submissions have not started yet.
    pub(super) fn waiting(&self, player: i64) -> usize {
        let scheduler = lock(&self.scheduler);
        scheduler
            .players
            .get(&player)
            .map_or(0, |queue| queue.waiting.range(..(true, 0)).count())
    }

    /// How many submissions are waiting or running.
    pub(super) fn length(&self) -> usize {
        let scheduler = lock(&self.scheduler);
        scheduler
            .players
            .values()
            .map(|queue| queue.waiting.len() + usize::from(queue.running.is_some()))
            .sum()
    }

    /// The submissions that could not be judged, each with the latest cause.
    pub(super) fn errors(&self) -> BTreeMap<i64, String> {
        lock(&self.scheduler).errors.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The tens of an id are its player.
    fn scheduler(ids: &[i64]) -> Scheduler {
        let mut scheduler = Scheduler::default();
        ids.iter()
            .for_each(|&id| scheduler.add(QueueItem::new(id, id / 10, false)));
        scheduler
    }

    #[test]
    fn a_player_with_slow_programs_waits_for_the_others() {
        let (mut scheduler, mut now, mut order) = (
            scheduler(&[10, 11, 12, 20, 21, 22, 30]),
            Instant::now(),
            Vec::new(),
        );
        scheduler.add(QueueItem::new(5, 2, true));
        while let Some((item, _)) = scheduler.start(1, now) {
            now += SECOND * if item.player == 1 { 9 } else { 1 };
            order.push(item.id);
            scheduler.finish(item, None, now);
        }
        assert_eq!(order, [10, 20, 30, 21, 22, 5, 11, 12]);
    }

    #[test]
    fn a_long_run_makes_room_but_not_for_its_own_player() {
        let (mut scheduler, now) = (scheduler(&[10, 11, 20]), Instant::now());
        let mut next = |time| scheduler.start(1, time).map(|(item, _)| item.id);
        let turns = [now, now + SECOND, now + LONG_RUN, now + LONG_RUN * 9].map(&mut next);
        assert_eq!(turns, [Some(10), None, Some(20), None]);
    }

    #[test]
    fn an_error_is_retried_later_and_blocks_nothing() {
        let (mut scheduler, now) = (scheduler(&[10, 11]), Instant::now());
        let mut turn = |time, error: Option<&str>| {
            let (item, _) = scheduler.start(1, time)?;
            scheduler.finish(item.clone(), error.map(str::to_owned), time);
            Some((item.id, scheduler.errors.len()))
        };
        assert_eq!(turn(now, Some("full")), Some((10, 1)));
        assert_eq!(
            [turn(now, None), turn(now, None), turn(now + SECOND, None)],
            [Some((11, 1)), None, Some((10, 0))]
        );
    }
}
