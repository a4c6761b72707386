//! `golf host`: a contest. It runs strangers' programs, so its design follows from two rules.
//!
//! **Nothing is lost.** A submission is committed to the `database` before it is acknowledged. The `queue` in memory
//! only orders the work, and is rebuilt from the database at each start. A failure of the machine is never a verdict:
//! the submission stays queued, and is tried again.
//!
//! **Nothing leaks.** Only a verdict is kept from the job that has the secret and generated cases. Everything else that
//! a player sees comes from a separate job, which has the samples alone (`judging`).

mod auth;
mod config;
mod database;
mod export;
mod host_api;
mod judging;
mod player_api;
mod preflight;
mod public_api;
mod queue;
mod rate_limit;
mod standings;
mod trying;
mod views;

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use jiff::Timestamp;
use serde::Serialize;

use crate::WorkspaceLoader;
use crate::http::{self, jobs::Jobs};
use config::ContestConfig;
use database::Database;
use golf_engine::CancelToken;
use queue::Queue;
use rate_limit::RateLimit;

// The limits that `docs/reference/contest.md` states. All but the first are for each player, so a class can share one address.
const WRONG_CODES_PER_MINUTE: usize = 120;
const SUBMISSIONS_PER_MINUTE: usize = 60;
const TRIES_PER_MINUTE: usize = 120;
const MAX_WAITING: usize = 50;
const MAX_PLAYERS: usize = 2000;
const MAX_SOURCE: usize = 64 << 10;
const MAX_REQUEST: usize = 512 << 10;
/// This many submissions for each of the engine's jobs can be in progress at once, and as many tries.
const RUNNING_PER_JOB: usize = 4;

/// Tells the time, which a test can then control.
pub type Clock = Box<dyn Fn() -> Timestamp + Send + Sync>;

/// The state that the handlers and the workers share.
struct Contest {
    config: ContestConfig,
    loader: WorkspaceLoader,
    database: Database,
    queue: Queue,
    tries: Jobs,
    clock: Clock,
    wrong_codes: RateLimit<IpAddr>,
    submission_rate: RateLimit<i64>,
    try_rate: RateLimit<i64>,
    /// Each player's latest try, which their next one cancels.
    latest_tries: Mutex<HashMap<i64, CancelToken>>,
}

type App = State<Arc<Contest>>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Phase {
    Waiting,
    Running,
    Ended,
}

impl Contest {
    /// The time in `contest.toml`, unless the host has ended the contest early.
    fn end(&self) -> Result<Option<Timestamp>> {
        Ok(self
            .config
            .end
            .into_iter()
            .chain(self.database.ended_at()?)
            .min())
    }

    fn phase_at(&self, time: Timestamp) -> Result<Phase> {
        Ok(match (self.config.start, self.end()?) {
            (Some(start), _) if time < start => Phase::Waiting,
            (_, Some(end)) if time >= end => Phase::Ended,
            _ => Phase::Running,
        })
    }

    fn phase(&self) -> Result<Phase> {
        self.phase_at((self.clock)())
    }
}

/// The folder of the database for this `contest.toml`. No program may be able to read it.
pub fn data_folder(config_file: &Path) -> PathBuf {
    let name = config_file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    config_file.with_file_name(format!("{name}-data"))
}

/// A contest that has passed its checks, and is ready to serve.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    contest: Arc<Contest>,
    workers: usize,
    /// What the host should know about the contest, but does not keep it from opening.
    pub warnings: Vec<String>,
}

impl Server {
    /// Reads the contest's file, opens its database, and checks each task and language. The error lists every fault.
    pub fn new(
        config_file: &Path,
        listener: TcpListener,
        loader: WorkspaceLoader,
        clock: Clock,
    ) -> Result<Server> {
        let mut config = ContestConfig::read(config_file)?;
        let database = Database::open(&data_folder(config_file))?;
        let (workspace, address) = (loader.load()?, listener.local_addr()?);
        let mut warnings = preflight::check(config_file, &mut config, &workspace, database.seed)?;
        if config.join_code.is_none() && !address.ip().is_loopback() {
            warnings.push(
                "there is no `join_code`, so anyone who can reach this address can join".into(),
            );
        }
        let jobs = workspace
            .engine
            .start(&Default::default())
            .host
            .pool
            .capacity();
        let contest = Contest {
            queue: Queue::new(jobs),
            tries: Jobs::new(jobs * RUNNING_PER_JOB),
            wrong_codes: RateLimit::per_minute(WRONG_CODES_PER_MINUTE, "wrong join codes"),
            submission_rate: RateLimit::per_minute(SUBMISSIONS_PER_MINUTE, "submissions"),
            try_rate: RateLimit::per_minute(TRIES_PER_MINUTE, "tries"),
            latest_tries: Mutex::default(),
            config,
            loader,
            database,
            clock,
        };
        contest.queue.extend(contest.database.pending()?);
        Ok(Server {
            contest: contest.into(),
            workers: jobs * RUNNING_PER_JOB,
            listener,
            address,
            warnings,
        })
    }

    /// The address for players.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// The address of the host's page. The token is in the fragment, so that it reaches no proxy's log.
    pub fn host_url(&self) -> String {
        format!(
            "{}host#token={}",
            self.url(),
            self.contest.database.host_token
        )
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        for _ in 0..self.workers {
            let contest = self.contest.clone();
            std::thread::Builder::new().spawn(move || judging::work(&contest))?;
        }
        let router = Router::new()
            .route("/", get(views::pages::player))
            .route("/projector", get(views::pages::projector))
            .route("/host", get(views::pages::host))
            .route("/api/contest", get(public_api::contest))
            .route("/api/standings", get(public_api::standings))
            .route("/api/solutions", get(public_api::solutions))
            .route("/api/join", post(player_api::join))
            .route("/api/me", get(player_api::me))
            .route("/api/task", get(player_api::task))
            .route("/api/submissions", post(player_api::submit))
            .route("/api/submissions/{id}", get(player_api::submission))
            .route("/api/count", post(trying::count))
            .route("/api/check", post(trying::check))
            .route("/api/run", post(trying::run))
            .route("/api/host", get(host_api::overview))
            .route("/api/host/announce", post(host_api::announce))
            .route("/api/host/rejudge", post(host_api::rejudge))
            .route("/api/host/end", post(host_api::end))
            .route(
                "/api/host/players/{id}/removal",
                post(host_api::remove_player),
            )
            .route("/api/host/players/{id}/link", post(host_api::renew_link))
            .route(
                "/api/host/submissions/{id}/removal",
                post(host_api::remove_submission),
            )
            .route("/api/host/export/{name}", get(export::download))
            .with_state(self.contest);
        http::serve(self.listener, http::with_defaults(router, MAX_REQUEST))
    }
}
