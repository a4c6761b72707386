//! Turns the players' best submissions into points and ranks.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::config::Scoring;
use super::database::{Attempt, Player};

const FULL_POINTS: u32 = 1000;

/// Everything that the standings depend on.
pub(super) struct Scores {
    /// Those who are not removed, by name.
    pub players: Vec<Player>,
    /// Each player's best submission for each task and language.
    pub bests: Vec<Attempt>,
}

pub(super) struct Row<'a> {
    pub player: &'a Player,
    pub rank: usize,
    pub points: u32,
    /// For each task, the submission that counts and its points.
    pub results: Vec<Option<(&'a Attempt, u32)>>,
}

impl Row<'_> {
    /// Of two players with equal points, the one whose last counted submission came first is ahead. Ids are
    /// given in order of arrival, and unlike the clock they never go back.
    fn order(&self) -> impl Ord + use<> {
        let latest = self
            .results
            .iter()
            .flatten()
            .map(|(attempt, _)| attempt.id)
            .max();
        (Reverse(self.points), latest.is_none(), latest)
    }
}

/// The shortest score divided by the player's own, in thousandths, with a half rounded up.
fn points(shortest: u32, own: u32) -> u32 {
    (2 * FULL_POINTS * shortest + own)
        .checked_div(2 * own)
        .unwrap_or(FULL_POINTS)
}

impl Scores {
    /// The standings on these tasks, best first. With a `language`, only its submissions compete.
    pub(super) fn standings<'a>(
        &'a self,
        tasks: &[String],
        language: Option<&str>,
        scoring: Scoring,
    ) -> Vec<Row<'a>> {
        let competing = || {
            self.bests
                .iter()
                .filter(|it| language.is_none_or(|name| name == it.language))
        };
        fn group(attempt: &Attempt, scoring: Scoring) -> (&str, Option<&str>) {
            (
                &attempt.task,
                (scoring == Scoring::PerLanguage).then_some(&attempt.language),
            )
        }
        let mut shortest = HashMap::new();
        for attempt in competing() {
            let known = shortest
                .entry(group(attempt, scoring))
                .or_insert(attempt.score);
            *known = attempt.score.min(*known);
        }
        let mut counted = HashMap::new();
        for attempt in competing() {
            let result = (
                attempt,
                points(shortest[&group(attempt, scoring)], attempt.score),
            );
            let known = counted
                .entry((attempt.player, &attempt.task))
                .or_insert(result);
            *known = std::cmp::min_by_key(*known, result, |(it, points)| {
                (Reverse(*points), it.score, it.id)
            });
        }
        let row = |player: &'a Player| {
            let results = Vec::from_iter(
                tasks
                    .iter()
                    .map(|task| counted.get(&(player.id, task)).copied()),
            );
            let points = results.iter().flatten().map(|(_, points)| points).sum();
            Row {
                player,
                rank: 0,
                points,
                results,
            }
        };
        let mut rows = Vec::from_iter(self.players.iter().map(row));
        rows.sort_by_cached_key(Row::order);
        for index in 0..rows.len() {
            // Only players without any accepted submission can be level.
            let is_level = index > 0 && rows[index].order() == rows[index - 1].order();
            rows[index].rank = if is_level {
                rows[index - 1].rank
            } else {
                index + 1
            };
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Each is a player, a task, a language and a score, in order of arrival. Returns the ranks, players and points.
    fn ranked(
        bests: &[(i64, &str, &str, u32)],
        language: Option<&str>,
        scoring: Scoring,
    ) -> Vec<(usize, i64, u32)> {
        let players = (1..=4)
            .map(|id| Player {
                id,
                name: id.to_string(),
                removed: None,
            })
            .collect();
        let attempt = |(id, &(player, task, language, score)): (i64, &(i64, &str, &str, u32))| {
            let mut attempt = Attempt::default();
            (attempt.id, attempt.player, attempt.score) = (id, player, score);
            (attempt.task, attempt.language) = (task.into(), language.into());
            attempt
        };
        let scores = Scores {
            players,
            bests: (1..).zip(bests).map(attempt).collect(),
        };
        let rows = scores.standings(&["a".into(), "b".into()], language, scoring);
        rows.iter()
            .map(|row| (row.rank, row.player.id, row.points))
            .collect()
    }

    #[test]
    fn points_follow_the_shortest_score_and_a_tie_goes_to_the_earlier_submission() {
        let bests = [
            (1, "a", "c", 30),
            (2, "a", "perl", 20),
            (2, "b", "c", 30),
            (1, "b", "c", 20),
            (2, "a", "c", 60),
            (3, "gone", "c", 1),
        ];
        assert_eq!(
            ranked(&bests, None, Scoring::Overall),
            [(1, 2, 1667), (2, 1, 1667), (3, 3, 0), (3, 4, 0)]
        );
        assert_eq!(
            ranked(&bests, Some("c"), Scoring::Overall)[..2],
            [(1, 1, 2000), (2, 2, 1167)]
        );
        assert_eq!(
            ranked(&bests, None, Scoring::PerLanguage)[..2],
            [(1, 1, 2000), (2, 2, 1667)]
        );
    }

    #[test]
    fn an_empty_program_divides_nothing_by_zero() {
        let bests = [(4, "a", "sed", 5), (3, "a", "sed", 0)];
        assert_eq!(
            ranked(&bests, None, Scoring::Overall)[..3],
            [(1, 3, 1000), (2, 4, 0), (3, 1, 0)]
        );
    }

    proptest! {
        #[test]
        fn points_are_the_rounded_ratio(shortest in 1..70_000u32, excess in 0..70_000u32) {
            let own = shortest + excess;
            prop_assert_eq!(points(shortest, own), (1000.0 * f64::from(shortest) / f64::from(own)).round() as u32);
        }
    }
}
