-- Version 1 of the contest's database. Never change this file: add a migration instead.
-- A time is in microseconds since 1970. No row is ever deleted; `removed` holds the host's reason.

CREATE TABLE contest (
    seed INTEGER NOT NULL,
    host_token TEXT NOT NULL,
    ended_at INTEGER
) STRICT;

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name without the differences that are hard to see, such as letter case.
    folded_name TEXT NOT NULL UNIQUE,
    token_hash BLOB NOT NULL UNIQUE,
    removed TEXT
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players,
    task TEXT NOT NULL,
    language TEXT NOT NULL,
    score INTEGER NOT NULL,
    arrived_at INTEGER NOT NULL,
    -- How many judgements were asked for, and which of them gave the verdict. It is queued while they differ.
    rounds_wanted INTEGER NOT NULL DEFAULT 1,
    rounds_done INTEGER NOT NULL DEFAULT 0,
    rejudge_reason TEXT,
    verdict TEXT,
    -- What the player may know about a rejection.
    message TEXT,
    removed TEXT
) STRICT;
CREATE INDEX submissions_by_player ON submissions (player);
CREATE INDEX queued_submissions ON submissions (player) WHERE rounds_done < rounds_wanted;

-- The sources are apart, so that the standings need not read past them.
CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    source BLOB NOT NULL
) STRICT;

CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    -- Null for an announcement to everyone.
    player INTEGER REFERENCES players,
    text TEXT NOT NULL,
    sent_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_player ON notices (player);
