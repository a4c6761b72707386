//! Limits how often something may happen in any minute.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use crate::http::{ApiError, ApiResult};
use golf_model::shared::lock;

const WINDOW: Duration = Duration::from_secs(60);

pub(super) struct RateLimit<Key> {
    most: usize,
    /// A plural noun for what is counted.
    what: &'static str,
    recent: Mutex<HashMap<Key, VecDeque<Instant>>>,
}

impl<Key: Eq + Hash> RateLimit<Key> {
    pub(super) fn per_minute(most: usize, what: &'static str) -> RateLimit<Key> {
        RateLimit {
            most,
            what,
            recent: Mutex::default(),
        }
    }

    /// Fails if `key` is at its limit. Otherwise this event counts against the limit, if `counts` is set.
    pub(super) fn admit(&self, key: Key, counts: bool, now: Instant) -> ApiResult<()> {
        let mut recent = lock(&self.recent);
        recent.retain(|_, times| {
            times.drain(..times.partition_point(|&time| now - time >= WINDOW));
            !times.is_empty()
        });
        let times = recent.entry(key).or_default();
        if times.len() >= self.most {
            let wait = (WINDOW - (now - times[0])).as_secs_f64().ceil();
            let why = format!(
                "the limit is {} {} a minute; try again in {wait} s",
                self.most, self.what
            );
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, why));
        }
        times.extend(counts.then_some(now));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_own_sliding_minute() {
        let (limit, start) = (RateLimit::per_minute(2, "things"), Instant::now());
        let admits = |(key, counts, second)| {
            limit
                .admit(key, counts, start + Duration::from_secs(second))
                .is_ok()
        };
        let events = [
            (1, false, 0),
            (1, true, 0),
            (1, true, 30),
            (1, false, 59),
            (2, true, 59),
            (1, true, 60),
            (1, true, 61),
        ];
        assert_eq!(
            events.map(admits),
            [true, true, true, false, true, true, false]
        );
    }
}
