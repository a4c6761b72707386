//! The queries about players. Only the hash of a token is stored, so a copy of the database signs in no player.

use anyhow::{Result, ensure};
use rusqlite::{Row, params};
use unicode_normalization::UnicodeNormalization;

use super::Database;
use crate::contest::MAX_PLAYERS;
use crate::http::token;

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub id: i64,
    pub name: String,
    /// The host's reason, if the player was removed.
    pub removed: Option<String>,
}

fn player(row: &Row) -> rusqlite::Result<Player> {
    let (id, name, removed) = row.try_into()?;
    Ok(Player { id, name, removed })
}

/// Removes the differences between two names or codes that a person would not notice, such as letter case.
pub(crate) fn fold(text: &str) -> String {
    String::from_iter(text.trim().nfkc()).to_lowercase()
}

fn hash(token: &str) -> [u8; 32] {
    blake3::hash(token.as_bytes()).into()
}

impl Database {
    /// Returns the new player's token, or `None` if the name is taken.
    pub(crate) fn add_player(&self, name: &str) -> Result<Option<String>> {
        let (token, folded) = (token::generate()?, fold(name));
        self.write(|database| {
            let count: u32 =
                database.query_one("SELECT count(*) FROM players", [], |row| row.get(0))?;
            ensure!(
                (count as usize) < MAX_PLAYERS,
                "the contest is full: it takes {MAX_PLAYERS} players"
            );
            let sql =
                "INSERT OR IGNORE INTO players (name, folded_name, token_hash) VALUES (?, ?, ?)";
            Ok((database.execute(sql, params![name, folded, hash(&token)])? == 1).then_some(token))
        })
    }

    pub(crate) fn player_with(&self, token: &str) -> Result<Option<Player>> {
        let sql = "SELECT id, name, removed FROM players WHERE token_hash = ?";
        Ok(self.read(sql, [hash(token)], player)?.pop())
    }

    pub(crate) fn players(&self) -> Result<Vec<Player>> {
        self.read(
            "SELECT id, name, removed FROM players ORDER BY folded_name",
            [],
            player,
        )
    }

    /// Gives the player a new token. The old one stops working.
    pub(crate) fn renew_token(&self, player: i64) -> Result<String> {
        let token = token::generate()?;
        self.update_player(
            "UPDATE players SET token_hash = ? WHERE id = ?",
            params![hash(&token), player],
        )?;
        Ok(token)
    }

    /// Removes the player for this reason, or restores them if there is none.
    pub(crate) fn set_player_removed(&self, player: i64, reason: Option<&str>) -> Result<()> {
        self.update_player(
            "UPDATE players SET removed = ? WHERE id = ?",
            params![reason, player],
        )
    }

    fn update_player(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        let changed = self.write(|database| Ok(database.execute(sql, values)?))?;
        ensure!(changed == 1, "there is no such player");
        Ok(())
    }
}
