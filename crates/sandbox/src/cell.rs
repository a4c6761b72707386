//! A private scratch folder and a launcher, in which runs happen one after another.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::Pid;

use super::meter::Meter;
use super::streams::Streams;
use super::terms::{Ending, Limit, Limits, Outcome, Policy, Request};
use super::wire::{self, Plan};
use super::workspace::{Folder, Group, write_files};
use super::{CancelToken, SandboxError, helper, kernel, machine, scratch};

/// Most runs end sooner than this, and are not woken for their output.
const QUIET_START: Duration = Duration::from_millis(4);
/// How often time, memory and disk are measured.
const TICK: Duration = Duration::from_millis(10);
const START_LIMIT: Duration = Duration::from_secs(20);

pub struct Cell {
    // Declared first, so that its processes end before their folder is removed.
    launcher: Option<Launcher>,
    scratch: Folder,
    scratch_used: bool,
    plan: Plan,
    limits: Limits,
    cancel: CancelToken,
}

struct Launcher {
    /// Led by the supervisor, if there is one.
    group: Group,
    process: Pid,
    control: UnixStream,
    streams: Streams,
    runs_left: u64,
    // Of the run in hand.
    meter: Meter,
    peak_memory: u64,
}

/// A launcher's report of a run.
struct Done {
    ending: Ending,
    peak_memory: u64,
    leftovers: bool,
    cpu: Duration,
}

enum Heard {
    Line(String),
    Exceeded(Limit),
    Gone,
}

impl Cell {
    pub(super) fn new(plan: Plan, policy: &Policy) -> Result<Cell, SandboxError> {
        machine::note_start();
        Ok(Cell {
            launcher: None,
            scratch: Folder::new()?,
            scratch_used: false,
            plan,
            limits: policy.limits,
            cancel: policy.cancel.clone(),
        })
    }

    /// Runs once. `None` means that a warm server could not do it faithfully; a cold cell never says so.
    pub fn run(&mut self, request: Request) -> Result<Option<Outcome>, SandboxError> {
        let mut ran = self.run_once(request)?;
        // If the judge was stopped meanwhile, the program may have slept past its limit unseen.
        if let Some((_, true)) = ran {
            ran = self.run_once(request)?;
        }
        Ok(ran.map(|(outcome, _)| outcome))
    }

    /// Also says whether the time that it took is in doubt.
    fn run_once(&mut self, request: Request) -> Result<Option<(Outcome, bool)>> {
        ensure!(!self.cancel.is_cancelled(), SandboxError::Cancelled);
        self.prepare_scratch(request.files)?;
        let (warm, limits) = (self.plan.server.is_some(), self.limits);
        let mut launcher = match self.launcher.take().map_or_else(|| self.start(), Ok) {
            Ok(launcher) => launcher,
            Err(_) if warm => return Ok(None),
            Err(error) => return Err(error.context("the sandbox failed")),
        };
        launcher.streams.reset(request.stdin)?;
        let started = Instant::now();
        let heard = match wire::send_words(&launcher.control, request.words) {
            Ok(()) => self.watch(&mut launcher, limits.time, request.output_limit)?,
            Err(_) if warm => Heard::Gone,
            Err(error) => return Err(error).context("cannot start the program"),
        };
        let time = started.elapsed();

        let (ending, reusable) = match heard {
            Heard::Exceeded(limit) => (Ending::Exceeded(limit), false),
            Heard::Line(line) => match Done::parse(&line) {
                Some(done) => {
                    launcher.peak_memory = launcher.peak_memory.max(done.peak_memory);
                    launcher.meter.finish(done.cpu);

                    (done.ending, !done.leftovers)
                }
                None if warm => return Ok(None),
                None => bail!("{}", line.trim_start_matches("error ")),
            },
            Heard::Gone if warm => return Ok(None),
            Heard::Gone => bail!("the sandbox failed: its launcher was killed"),
        };
        launcher.streams.drain(request.output_limit)?;
        let mut outcome = Outcome {
            ending,
            stdout: std::mem::take(&mut launcher.streams.stdout.received),
            stderr: std::mem::take(&mut launcher.streams.stderr.received),
            time,
            cpu: launcher.meter.cpu,
            undisturbed: launcher.meter.undisturbed(time),
            peak_memory: launcher.peak_memory,
        };
        let (charged, unseen) = (launcher.meter.charged(), launcher.meter.unseen);
        let flooded = outcome.stdout.len() > request.output_limit;
        launcher.runs_left -= 1;
        // Dropping a launcher kills whatever the program left behind.
        self.launcher =
            Some(launcher).filter(|launcher| reusable && !flooded && launcher.runs_left > 0);
        let disk = scratch::usage(self.scratch.path(), limits.disk);
        self.scratch_used = disk > 0;
        let passed = [
            (flooded, Limit::Output),
            (outcome.peak_memory > limits.memory, Limit::Memory),
            (disk >= limits.disk, Limit::Disk),
            (charged > limits.time, Limit::Time),
        ];
        if let Some(&(_, limit)) = passed.iter().find(|(passed, _)| *passed) {
            outcome.ending = Ending::Exceeded(limit);
        }
        if ending != Ending::Exited(0) || disk > 0 || !outcome.stderr.is_empty() {
            machine::check(&outcome, &self.plan, self.scratch.path())?;
        }
        let in_doubt =
            !matches!(outcome.ending, Ending::Exceeded(_)) && charged + unseen > limits.time;
        Ok(Some((outcome, in_doubt)))
    }

    /// The regular files that the last run left, by their path below the scratch folder.
    pub fn files_left(&self) -> io::Result<Vec<(OsString, Vec<u8>)>> {
        let (mut files, mut pending) = (Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = pending.pop() {
            for entry in self.scratch.path().join(&folder).read_dir()? {
                let entry = entry?;
                let (kind, name) = (entry.file_type()?, folder.join(entry.file_name()));
                if kind.is_dir() {
                    pending.push(name);
                } else if kind.is_file() {
                    files.push((name.into_os_string(), fs::read(entry.path())?));
                }
            }
        }
        Ok(files)
    }

    fn prepare_scratch(&mut self, files: &[(OsString, Vec<u8>)]) -> Result<()> {
        if std::mem::replace(&mut self.scratch_used, true) {
            scratch::clear(self.scratch.path()).context("cannot empty a scratch folder")?;
        }
        Ok(write_files(self.scratch.path(), files)?)
    }

    fn start(&self) -> Result<Launcher> {
        let streams = Streams::new()?;
        let (control, far_end) = UnixStream::pair()?;
        let group = Group::spawn(
            helper::command(helper::LAUNCHER)?
                .current_dir(self.scratch.path())
                .stdin(OwnedFd::from(far_end))
                .stdout(streams.stdout.writer.try_clone()?)
                .stderr(streams.stderr.writer.try_clone()?),
        )?;
        wire::send(
            &control,
            &serde_json::to_vec(&self.plan)?,
            Some(streams.input.as_fd()),
        )?;
        let answer = String::from_utf8(wire::receive(&control)?.0)?;
        let process = answer
            .strip_prefix(wire::CONFINED)
            .and_then(|id| Pid::from_raw(id.parse().ok()?))
            .context(answer)?;
        let mut launcher = Launcher {
            group,
            process,
            control,
            streams,
            runs_left: 0,
            meter: Meter::start(process),
            peak_memory: 0,
        };
        if let Heard::Line(line) = self.watch(&mut launcher, START_LIMIT, 0)? {
            launcher.runs_left = line
                .strip_prefix("ready ")
                .and_then(|runs| runs.parse().ok())
                .unwrap_or(0);
        }
        launcher.streams.drain(0)?;
        ensure!(
            launcher.runs_left > 0 && launcher.streams.stdout.received.is_empty(),
            "its launcher did not start"
        );
        Ok(launcher)
    }

    /// Serves the running program and holds it to its limits, until the launcher speaks.
    fn watch(
        &self,
        launcher: &mut Launcher,
        time_limit: Duration,
        output_limit: usize,
    ) -> Result<Heard> {
        let (mut next_tick, mut quiet) = (Instant::now() + QUIET_START, true);
        let mut line = Vec::new();
        (launcher.meter, launcher.peak_memory) = (Meter::start(launcher.process), 0);
        loop {
            ensure!(!self.cancel.is_cancelled(), SandboxError::Cancelled);
            let timeout = next_tick.saturating_duration_since(Instant::now());
            let [spoke, stdout, stderr] = launcher.poll(timeout, !quiet)?;
            if stdout || stderr {
                launcher.streams.drain(output_limit)?;
                if launcher.streams.stdout.received.len() > output_limit {
                    return Ok(Heard::Exceeded(Limit::Output));
                }
            }
            if spoke {
                let mut buffer = [0; 1024];
                match launcher.control.read(&mut buffer) {
                    Ok(length @ 1..) if line.len() < 8 * buffer.len() => {
                        line.extend_from_slice(&buffer[..length])
                    }
                    _ => return Ok(Heard::Gone),
                }
                if let Some(line) = line.strip_suffix(b"\n") {
                    return Ok(Heard::Line(String::from_utf8_lossy(line).into_owned()));
                }
            }
            if Instant::now() >= next_tick {
                if !quiet && let Some(limit) = self.measure(launcher, time_limit) {
                    return Ok(Heard::Exceeded(limit));
                }
                (next_tick, quiet) = (Instant::now() + TICK, false);
            }
        }
    }

    fn measure(&self, launcher: &mut Launcher, time_limit: Duration) -> Option<Limit> {
        let mut processes = kernel::descendants(launcher.process);
        kernel::unseat(&processes);
        let held_up = || launcher.streams.is_full();
        launcher.meter.sample(&processes, launcher.group.0, held_up);
        processes.extend(self.plan.server.is_some().then_some(launcher.process));
        launcher.peak_memory = launcher
            .peak_memory
            .max(kernel::memory_in_use(&processes, self.limits.memory));
        let disk = scratch::usage(self.scratch.path(), self.limits.disk)
            + kernel::deleted_files_held(&processes);
        let passed = [
            (launcher.peak_memory > self.limits.memory, Limit::Memory),
            (disk >= self.limits.disk, Limit::Disk),
            (launcher.meter.charged() > time_limit, Limit::Time),
        ];
        passed.iter().find(|(passed, _)| *passed).map(|it| it.1)
    }
}

impl Launcher {
    /// Which of the control socket, stdout and stderr are ready.
    fn poll(&self, timeout: Duration, with_output: bool) -> io::Result<[bool; 3]> {
        let (stdout, stderr) = (&self.streams.stdout.reader, &self.streams.stderr.reader);
        let mut polled = [self.control.as_fd(), stdout.as_fd(), stderr.as_fd()]
            .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match rustix::event::poll(
            &mut polled[..if with_output { 3 } else { 1 }],
            Some(&timeout),
        ) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(polled.map(|polled| !polled.revents().is_empty()))
    }
}

impl Done {
    fn parse(line: &str) -> Option<Done> {
        let words = line.strip_prefix("done ")?.split(' ');
        let mut numbers = words.map_while(|number| number.parse::<u64>().ok());
        let status = ExitStatus::from_raw(numbers.next()? as i32);
        Some(Done {
            ending: match status.signal() {
                Some(libc::SIGXFSZ) => Ending::Exceeded(Limit::Disk),
                Some(signal) => Ending::Signalled(signal),
                None => Ending::Exited(status.code()?),
            },
            peak_memory: numbers.next()? << 10,
            leftovers: numbers.next()? != 0,
            cpu: Duration::from_micros(numbers.next().unwrap_or(0)),
        })
    }
}
