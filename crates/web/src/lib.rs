//! The servers of `golf`: the [`workbench`] of `golf serve`, and the [`contest`] of `golf host`.
//!
//! They are thin layers over the judge's library, and make no verdict themselves. A handler turns a request into a
//! submission, calls the library on a blocking thread, and replies with JSON. Long work replies with server-sent
//! events, and is cancelled when the browser closes the connection.
//!
//! Pages and their parts are rendered here, by templates that escape users' text. The scripts in `assets/` are plain
//! ES modules with JSDoc types, which are embedded as they are, so a build needs no Node.
//!
//! ```no_run
//! # fn example(loader: golf_web::WorkspaceLoader) -> anyhow::Result<()> {
//! let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
//! let server = golf_web::workbench::Server::new(listener, loader)?;
//! println!("{}", server.url());
//! server.run()
//! # }
//! ```

pub mod contest;
mod http;
mod program;
mod running;
mod view;
pub mod workbench;
mod workspace;

pub use workspace::{Workspace, WorkspaceLoader};
