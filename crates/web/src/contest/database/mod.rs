//! The contest's SQLite database. Each method that writes returns only once its change is on disk.

mod players;
mod submissions;

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, Transaction, params};
use serde::Serialize;

use super::standings::Scores;
use crate::http::token;
use golf_model::save;
use golf_model::shared::lock;
pub(super) use players::{Player, fold};
pub(super) use submissions::{Attempt, NewAttempt, Selection};

/// The schema's version is the number of these that have been applied.
const MIGRATIONS: &[&str] = &[include_str!("1.sql")];

pub(super) struct Database {
    writer: Mutex<Connection>,
    /// A second connection, so that no page waits for a write to reach the disk.
    reader: Mutex<Connection>,
    /// The scores, with the reader's `data_version` at the time that they were read.
    scores: Mutex<Option<(i64, Arc<Scores>)>>,
    /// Selects the generated cases. Only the host sees it.
    pub seed: u64,
    pub host_token: String,
    _exclusive: File,
}

/// An announcement, or a message for one player.
#[derive(Serialize)]
pub(super) struct Notice {
    id: i64,
    text: String,
    sent_at: Timestamp,
}

impl Database {
    /// Opens the database in `folder`, and creates or upgrades it if need be.
    pub(super) fn open(folder: &Path) -> Result<Database> {
        let file = folder.join("contest.db");
        Database::open_file(folder, &file).with_context(|| file.display().to_string())
    }

    fn open_file(folder: &Path, file: &Path) -> Result<Database> {
        golf_model::access::check_links(file)?;
        if !folder.exists() {
            DirBuilder::new().mode(0o700).create(folder)?;
            save::replace(&folder.join(".gitignore"), b"*\n")?;
        }
        let exclusive = File::open(folder)?;
        exclusive
            .try_lock()
            .map_err(|_| anyhow!("another `golf host` is using it"))?;
        let mut writer = Connection::open(file)?;
        migrate(&mut writer, MIGRATIONS)?;
        writer.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
        )?;
        let new_seed = i64::from_str_radix(&token::generate()?[..15], 16)?;
        writer.execute(
            "INSERT INTO contest (seed, host_token) SELECT ?, ? WHERE NOT EXISTS (SELECT * FROM contest)",
            params![new_seed, token::generate()?],
        )?;
        let (seed, host_token): (i64, _) =
            writer.query_one("SELECT seed, host_token FROM contest", [], |row| {
                row.try_into()
            })?;
        Ok(Database {
            reader: Connection::open(file)?.into(),
            writer: writer.into(),
            scores: Mutex::default(),
            seed: seed as u64,
            host_token,
            _exclusive: exclusive,
        })
    }

    fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.writer);
        let transaction = connection.transaction()?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    fn read<T>(
        &self,
        sql: &str,
        values: impl Params,
        convert: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let connection = lock(&self.reader);
        let mut statement = connection.prepare_cached(sql)?;
        Ok(statement
            .query_map(values, convert)?
            .collect::<Result<_, _>>()?)
    }

    /// The players and their best submissions. They are read again only after a write.
    pub(super) fn scores(&self) -> Result<Arc<Scores>> {
        let mut cached = lock(&self.scores);
        let version = self.read("PRAGMA data_version", [], |row| row.get(0))?[0];
        if let Some((_, scores)) = cached.as_ref().filter(|(known, _)| *known == version) {
            return Ok(scores.clone());
        }
        // The players are read last, so that each submission's player is among them.
        let bests = self.attempts(Selection::Bests)?;
        let mut players = self.players()?;
        players.retain(|player| player.removed.is_none());
        Ok(cached
            .insert((version, Scores { players, bests }.into()))
            .1
            .clone())
    }

    pub(super) fn ended_at(&self) -> Result<Option<Timestamp>> {
        let sql = "SELECT ended_at FROM contest WHERE ended_at IS NOT NULL";
        Ok(self.read(sql, [], |row| timestamp(row, 0))?.pop())
    }

    pub(super) fn end(&self, now: Timestamp) -> Result<()> {
        let sql = "UPDATE contest SET ended_at = ? WHERE ended_at IS NULL";
        self.write(|database| Ok(database.execute(sql, [now.as_microsecond()]).map(drop)?))
    }

    pub(super) fn announce(&self, text: &str, now: Timestamp) -> Result<()> {
        self.write(|database| notify(database, None, text, now))
    }

    /// The messages for a player, or else the announcements, latest first.
    pub(super) fn notices(&self, player: Option<i64>) -> Result<Vec<Notice>> {
        let sql = "SELECT id, text, sent_at FROM notices WHERE player IS ? ORDER BY id DESC";
        self.read(sql, [player], |row| {
            Ok(Notice {
                id: row.get(0)?,
                text: row.get(1)?,
                sent_at: timestamp(row, 2)?,
            })
        })
    }
}

fn notify(database: &Transaction, player: Option<i64>, text: &str, now: Timestamp) -> Result<()> {
    let sql = "INSERT INTO notices (player, text, sent_at) VALUES (?, ?, ?)";
    database.execute(sql, params![player, text, now.as_microsecond()])?;
    Ok(())
}

fn timestamp(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    let microseconds = row.get(column)?;
    Timestamp::from_microsecond(microseconds)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, microseconds))
}

/// Applies all the migrations that the database lacks, or none of them.
fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    let transaction = connection.transaction()?;
    let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let latest = migrations.len() as u32;
    ensure!(
        version <= latest,
        "it has version {version}, and this golf reads up to version {latest}; upgrade golf"
    );
    for (number, migration) in (1..).zip(migrations).skip(version as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_apply_once_and_wholly_and_a_newer_database_is_refused() {
        let mut connection = Connection::open_in_memory().unwrap();
        let (first, second) = (
            "CREATE TABLE t (n); INSERT INTO t VALUES (1)",
            "UPDATE t SET n = n + 1",
        );
        migrate(&mut connection, &[first]).unwrap();
        assert!(migrate(&mut connection, &[first, second, "broken"]).is_err());
        migrate(&mut connection, &[first, second]).unwrap();
        migrate(&mut connection, &[first, second]).unwrap();
        assert_eq!(
            connection.query_one("SELECT n FROM t", [], |row| row.get(0)),
            Ok(2)
        );
        let error = migrate(&mut connection, &[first]).unwrap_err();
        assert!(error.to_string().contains("it has version 2"), "{error}");
    }
}
