//! `golf serve`: the workbench. It runs programs for whoever can reach it, so `guard` admits only its own page.

mod best;
mod challenge;
mod compare;
mod course;
mod files;
mod guard;
mod judging;
mod page;
mod request;
mod tools;

use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::WorkspaceLoader;
use crate::http::jobs::Jobs;
use crate::http::{self, token};

/// Two sources of the largest size fit in this, in Base64.
const MAX_REQUEST: usize = 4 << 20;
/// Further jobs wait. This leaves room for verdicts while some searches run.
const MAX_RUNNING_JOBS: usize = 8;

/// The state that the handlers share.
struct Workbench {
    loader: WorkspaceLoader,
    jobs: Jobs,
    token: String,
    /// The secret of [`Server::launch_url`], until it is used.
    ticket: Mutex<Option<String>>,
    /// Held from the check for a conflict until the file is written.
    saving: Mutex<()>,
}

type App = State<Arc<Workbench>>;

/// A workbench that is ready to serve.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    ticket: String,
    state: Arc<Workbench>,
}

impl Server {
    /// Fails if the course cannot be opened, or if the listener is not on loopback.
    pub fn new(listener: TcpListener, loader: WorkspaceLoader) -> Result<Server> {
        let (address, ticket) = (listener.local_addr()?, token::generate()?);
        ensure!(
            address.ip().is_loopback(),
            "the workbench listens only on loopback"
        );
        loader.load()?;
        let state = Arc::new(Workbench {
            loader,
            jobs: Jobs::new(MAX_RUNNING_JOBS),
            token: token::generate()?,
            ticket: Mutex::new(Some(ticket.clone())),
            saving: Mutex::default(),
        });
        Ok(Server {
            listener,
            address,
            ticket,
            state,
        })
    }

    /// The address of the page, with the token.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.state.token)
    }

    /// An address that leads to the page only once. It is for a browser's command line, which other users can read.
    pub fn launch_url(&self) -> String {
        format!("http://{}/launch?ticket={}", self.address, self.ticket)
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let api = Router::new()
            .route("/course", get(course::describe))
            .route("/task", get(course::task))
            .route("/board", post(course::board))
            .route("/file", get(files::read).put(files::write))
            .route("/best", post(best::update))
            .route("/count", post(judging::count))
            .route("/verify", post(judging::verify))
            .route("/check", post(judging::check))
            .route("/run", post(judging::run))
            .route("/diff", post(compare::diff))
            .route("/compare", post(compare::compare))
            .route("/bench", post(compare::bench))
            .route("/shrink", post(tools::shrink))
            .route("/pack", post(tools::pack))
            .route("/expr", post(tools::expr))
            .route("/post", post(tools::post))
            .route("/stop", post(tools::stop))
            .route("/challenge", post(challenge::read).put(challenge::save))
            .layer(middleware::from_fn_with_state(
                self.state.clone(),
                guard::require_token,
            ));
        let router = Router::new()
            .route("/", get(guard::page))
            .route("/launch", get(guard::launch))
            .nest("/api", api)
            .with_state(self.state);
        let router = http::with_defaults(router, MAX_REQUEST);
        http::serve(
            self.listener,
            router.layer(middleware::from_fn(guard::require_own_origin)),
        )
    }
}
