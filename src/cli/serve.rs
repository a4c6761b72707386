//! `golf serve`: starts the workbench, and opens it in the browser.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context as _, Result};

use super::args::ServerArgs;
use super::context::Context;
use super::output;
use super::status::Status;
use golf_web::workbench::Server;

/// A browser keeps drafts for each port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 4653;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 picks a free one [default: 4653 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    server: ServerArgs,
    /// Run programs with all your rights
    #[arg(long, help_heading = "Running")]
    no_sandbox: bool,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    context.host(!args.no_sandbox)?.sandbox()?;
    let listener = match args.port {
        Some(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?,
        None => bind_loopback(USUAL_PORT)?,
    };
    let server = Server::new(
        listener,
        args.server
            .loader(&context.globals, !args.no_sandbox, Vec::new()),
    )?;
    output::emit(&format!("{}\n", server.url()))?;
    output::note("The workbench is at that address. Press Ctrl-C to stop it.");
    if !args.no_open {
        let url = server.launch_url();
        // The opener may not return until the browser is closed.
        std::thread::spawn(move || {
            if open::that(url).is_err() {
                output::warning("no browser could be opened; open the address yourself");
            }
        });
    }
    server.run()?;
    Ok(Status::AsExpected)
}

/// Listens on the usual port, or on a free one if that is taken.
pub(super) fn bind_loopback(usual_port: u16) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    Ok(bind(usual_port).or_else(|_| bind(0))?)
}
