//! The queries about submissions.

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::{Row, params};

use super::{Database, notify, timestamp};
use crate::contest::queue::QueueItem;
use golf_model::submission::Verdict;

/// A submission without its source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attempt {
    pub id: i64,
    pub player: i64,
    pub player_name: String,
    pub task: String,
    pub language: String,
    pub score: u32,
    pub arrived_at: Timestamp,
    /// How many judgements have been asked for.
    pub round: u32,
    pub is_queued: bool,
    /// During a rejudge, this is still the earlier verdict.
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    /// The host's reason, if the submission or its player was removed.
    pub removed: Option<String>,
    rejudge_reason: Option<String>,
}

pub(crate) struct NewAttempt<'a> {
    pub player: i64,
    pub task: &'a str,
    pub language: &'a str,
    pub score: u32,
    pub source: &'a [u8],
    pub arrived_at: Timestamp,
}

/// Which submissions to read.
pub(crate) enum Selection<'a> {
    All,
    /// Each player's best for each task and language. The earlier of two equal scores is the better.
    Bests,
    /// The accepted ones for a task that are not removed, in order of arrival.
    Accepted(&'a str),
    /// A page of the latest ones that are below an id, of one player or of all.
    Latest {
        player: Option<i64>,
        below: i64,
        count: u32,
    },
    Id(i64),
}

const COLUMNS: &str = "
    SELECT s.id, player, name, task, language, score, arrived_at, rounds_wanted, rounds_done < rounds_wanted, verdict,
        message, coalesce(s.removed, p.removed), rejudge_reason
    FROM submissions s JOIN players p ON p.id = player";
const COUNTS: &str = "verdict = 'accepted' AND s.removed IS NULL AND p.removed IS NULL";
const BESTS: &str = "
    SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY player, task, language ORDER BY score, id) AS place
        FROM submissions WHERE verdict = 'accepted' AND removed IS NULL
    ) WHERE place = 1";

fn attempt(row: &Row) -> rusqlite::Result<Attempt> {
    let verdict: Option<String> = row.get(9)?;
    Ok(Attempt {
        id: row.get(0)?,
        player: row.get(1)?,
        player_name: row.get(2)?,
        task: row.get(3)?,
        language: row.get(4)?,
        score: row.get(5)?,
        arrived_at: timestamp(row, 6)?,
        round: row.get(7)?,
        is_queued: row.get(8)?,
        verdict: verdict.and_then(|name| serde_json::from_value(name.into()).ok()),
        message: row.get(10)?,
        removed: row.get(11)?,
        rejudge_reason: row.get(12)?,
    })
}

impl Attempt {
    /// Names it in a message to its player.
    fn label(&self) -> String {
        format!(
            "Your submission {} for {} ({} bytes of {})",
            self.id, self.task, self.score, self.language
        )
    }
}

impl Database {
    pub(crate) fn add_attempt(&self, new: &NewAttempt) -> Result<i64> {
        self.write(|database| {
            database.execute(
                "INSERT INTO submissions (player, task, language, score, arrived_at) VALUES (?, ?, ?, ?, ?)",
                params![new.player, new.task, new.language, new.score, new.arrived_at.as_microsecond()],
            )?;
            let id = database.last_insert_rowid();
            database.execute("INSERT INTO sources VALUES (?, ?)", params![id, new.source])?;
            Ok(id)
        })
    }

    pub(crate) fn attempts(&self, selection: Selection) -> Result<Vec<Attempt>> {
        let select = |rest: &str, values: &[&dyn rusqlite::ToSql]| {
            self.read(&format!("{COLUMNS} {rest}"), values, attempt)
        };
        match selection {
            Selection::All => select("ORDER BY s.id", &[]),
            Selection::Bests => select(&format!("WHERE {COUNTS} AND s.id IN ({BESTS})"), &[]),
            Selection::Accepted(task) => select(
                &format!("WHERE {COUNTS} AND task = ? ORDER BY s.id"),
                &[&task],
            ),
            Selection::Latest {
                player: Some(player),
                below,
                count,
            } => select(
                "WHERE player = ? AND s.id < ? ORDER BY s.id DESC LIMIT ?",
                &[&player, &below, &count],
            ),
            Selection::Latest { below, count, .. } => select(
                "WHERE s.id < ? ORDER BY s.id DESC LIMIT ?",
                &[&below, &count],
            ),
            Selection::Id(id) => select("WHERE s.id = ?", &[&id]),
        }
    }

    pub(crate) fn attempt(&self, id: i64) -> Result<Option<Attempt>> {
        Ok(self.attempts(Selection::Id(id))?.pop())
    }

    pub(crate) fn source(&self, id: i64) -> Result<Vec<u8>> {
        let mut rows = self.read(
            "SELECT source FROM sources WHERE submission = ?",
            [id],
            |row| row.get(0),
        )?;
        rows.pop().context("there is no such submission")
    }

    /// The submissions that wait for a verdict, oldest first.
    pub(crate) fn pending(&self) -> Result<Vec<QueueItem>> {
        let sql = "SELECT s.id, player, rounds_done > 0 FROM submissions s JOIN players p ON p.id = player
            WHERE rounds_done < rounds_wanted AND s.removed IS NULL AND p.removed IS NULL ORDER BY s.id";
        self.read(sql, [], |row| {
            Ok(QueueItem::new(row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }

    /// Stores the result of the round that `judged` was in. If that changes an earlier verdict, the player is told.
    pub(crate) fn set_verdict(
        &self,
        judged: &Attempt,
        verdict: Verdict,
        message: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        self.write(|database| {
            let sql =
                "UPDATE submissions SET verdict = ?, message = ?, rounds_done = ? WHERE id = ?";
            database.execute(
                sql,
                params![verdict.to_string(), message, judged.round, judged.id],
            )?;
            let was_accepted = judged.verdict.map(|it| it == Verdict::Accepted);
            if was_accepted.is_none_or(|it| it == (verdict == Verdict::Accepted)) {
                return Ok(());
            }
            let why = judged.rejudge_reason.as_deref().unwrap_or_default();
            let text = format!(
                "{} was judged again, and its verdict is now {verdict}. The host's reason: {why}",
                judged.label()
            );
            notify(database, Some(judged.player), &text, now)
        })
    }

    /// Queues every submission for the task again. Each keeps its verdict until it has a new one.
    pub(crate) fn rejudge(&self, task: &str, reason: &str, now: Timestamp) -> Result<()> {
        self.write(|database| {
            let sql = "UPDATE submissions SET rounds_wanted = rounds_wanted + 1, rejudge_reason = ? WHERE task = ?";
            database.execute(sql, [reason, task])?;
            notify(database, None, &format!("Submissions for {task} are judged again: {reason}"), now)
        })
    }

    /// Removes the submission for this reason, or restores it if there is none, and tells its player.
    pub(crate) fn set_attempt_removed(
        &self,
        attempt: &Attempt,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        self.write(|database| {
            database.execute(
                "UPDATE submissions SET removed = ? WHERE id = ?",
                params![reason, attempt.id],
            )?;
            let change = reason.map_or("restored.".to_owned(), |why| {
                format!("removed. The host's reason: {why}")
            });
            notify(
                database,
                Some(attempt.player),
                &format!("{} was {change}", attempt.label()),
                now,
            )
        })
    }
}
