//! `golf host`: checks a contest, and serves it.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use jiff::Timestamp;
use signal_hook::consts::SIGXFSZ;

use super::args::ServerArgs;
use super::context::{Context, Globals};
use super::status::Status;
use super::{output, serve};

use golf_model::relative_to_working_folder;
use golf_web::contest::{self, Clock, Server};

/// Players' private links hold the port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 4654;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The contest's settings; its folder is the course, and its database is kept beside it
    #[arg(default_value = "contest.toml")]
    file: PathBuf,
    /// Where to listen; 0.0.0.0:8080 lets other machines in [default: 127.0.0.1:4654 if it is free]
    #[arg(long, value_name = "ADDR:PORT")]
    listen: Option<String>,
    #[command(flatten)]
    server: ServerArgs,
}

pub(crate) fn run(globals: &Globals, args: &Args) -> Result<Status> {
    golf_sandbox::self_test().map_err(|why| {
        anyhow!("a contest runs strangers' programs, so it needs the sandbox: {why:#}")
    })?;
    // Past `ulimit -f`, a write should fail as it does on a full disk, and not end the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let file = golf_model::access::resolve(&std::path::absolute(&args.file)?);
    if let Some(folder) = file
        .parent()
        .filter(|it| globals.course.is_none() && it.is_dir())
    {
        std::env::set_current_dir(folder)?;
    }
    Context::open(globals, &[])?;
    let listener = match &args.listen {
        Some(address) => {
            TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?
        }
        None => serve::bind_loopback(USUAL_PORT)?,
    };
    let address: SocketAddr = listener.local_addr()?;
    let loader = args.server.loader(
        globals,
        true,
        vec![contest::data_folder(&file), file.clone()],
    );
    let shown = if file.exists() {
        relative_to_working_folder(&file)
    } else {
        file
    };
    let server = Server::new(&shown, listener, loader, clock())?;
    server.warnings.iter().for_each(|it| output::warning(it));
    output::emit(&format!(
        "{}\nYour own page, which you should not share: {}\n",
        server.url(),
        server.host_url()
    ))?;
    match address.ip() {
        ip if ip.is_loopback() => output::note(
            "Only this machine can reach the contest; --listen 0.0.0.0:8080 lets others in.",
        ),
        ip if ip.is_unspecified() => output::note(&format!(
            "Players use this machine's name or address in place of {ip}."
        )),
        _ => {}
    }
    server.run()?;
    Ok(Status::AsExpected)
}

/// The real time, unless a test has named a file that holds the time.
fn clock() -> Clock {
    let file = std::env::var_os("GOLF_CLOCK_FILE");
    let fake = move || {
        std::fs::read_to_string(file.as_ref()?)
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    Box::new(move || fake().unwrap_or_else(Timestamp::now))
}
