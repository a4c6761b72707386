//! The judge's side of a session: starts the launcher, sends it each run and enforces the limits.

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

use crate::meter::{Activity, Meter, SAMPLE_INTERVAL};
use crate::protocol::{self, LauncherConfig};
use crate::registry::{ProcessGroup, TempFolder, write_files};
use crate::streams::Streams;
use crate::types::{Ending, Limit, Limits, Outcome, Policy, Request};
use crate::{CancelToken, SandboxError, helper, kernel, scratch, shortages};

/// The time limit for a launcher or a warm server to become ready.
const START_LIMIT: Duration = Duration::from_secs(20);

/// Runs programs one after another under one [`Policy`]. Each run starts in an empty scratch folder.
pub struct SandboxSession {
    // This field comes first, so that its processes are killed before the scratch folder is removed.
    launcher: Option<Launcher>,
    scratch: TempFolder,
    is_scratch_used: bool,
    config: LauncherConfig,
    limits: Limits,
    cancel: CancelToken,
}

/// A launcher or warm server that is running, with the measurements of its current run.
struct Launcher {
    /// The supervisor leads this group, if there is a supervisor.
    group: ProcessGroup,
    process: Pid,
    control: UnixStream,
    streams: Streams,
    runs_left: u64,
    meter: Meter,
    peak_memory: u64,
}

/// The `done` line with which a launcher reports a run.
struct RunReport {
    ending: Ending,
    peak_memory: u64,
    has_leftover_processes: bool,
    cpu: Duration,
}

/// What ended a wait for the launcher.
enum Event {
    Reply(String),
    Exceeded(Limit),
    Disconnected,
}

impl SandboxSession {
    pub(super) fn new(
        config: LauncherConfig,
        policy: &Policy,
    ) -> Result<SandboxSession, SandboxError> {
        shortages::record_oom_kills();
        Ok(SandboxSession {
            launcher: None,
            scratch: TempFolder::new()?,
            is_scratch_used: false,
            config,
            limits: policy.limits,
            cancel: policy.cancel.clone(),
        })
    }

    /// Runs a request. The result is `None` only if a warm server failed or declined, so that a cold run is needed.
    pub fn run(&mut self, request: Request) -> Result<Option<Outcome>, SandboxError> {
        let mut result = self.run_once(request)?;
        // If the judge was suspended meanwhile, the program may have slept past its limit unobserved.
        if let Some((_, true)) = result {
            result = self.run_once(request)?;
        }
        Ok(result.map(|(outcome, _)| outcome))
    }

    /// Returns the outcome, and whether it is uncertain that the run kept to the time limit.
    fn run_once(&mut self, request: Request) -> Result<Option<(Outcome, bool)>> {
        ensure!(!self.cancel.is_cancelled(), SandboxError::Cancelled);
        if std::mem::replace(&mut self.is_scratch_used, true) {
            scratch::clear(self.scratch.path()).context("cannot empty a scratch folder")?;
        }
        write_files(self.scratch.path(), request.files)?;
        let is_warm = self.config.server.is_some();
        let mut launcher = match self.launcher.take().map_or_else(|| self.start(), Ok) {
            Ok(launcher) => launcher,
            Err(_) if is_warm => return Ok(None),
            Err(error) => return Err(error.context("the sandbox failed")),
        };
        launcher.streams.reset(request.stdin)?;
        let started = Instant::now();
        let event = match protocol::send_words(&launcher.control, request.words) {
            Ok(()) => self.wait(
                &mut launcher,
                started,
                self.limits.time,
                request.output_limit,
            )?,
            Err(_) if is_warm => return Ok(None),
            Err(error) => return Err(error).context("cannot start the program"),
        };
        let time = started.elapsed();

        let (ending, is_reusable) = match event {
            Event::Exceeded(limit) => (Ending::Exceeded(limit), false),
            Event::Reply(line) => match RunReport::parse(&line) {
                Some(report) => {
                    launcher.peak_memory = launcher.peak_memory.max(report.peak_memory);
                    if launcher.meter.baseline_cpu.is_some() {
                        launcher.sample_cpu(&[]);
                    }
                    launcher.meter.finish(time, report.cpu);
                    (report.ending, !report.has_leftover_processes)
                }
                None if is_warm => return Ok(None),
                None => bail!("{}", line.trim_start_matches("error ")),
            },
            Event::Disconnected if is_warm => return Ok(None),
            Event::Disconnected => bail!("the sandbox failed: its launcher was killed"),
        };
        launcher.streams.drain(request.output_limit)?;
        let disk = scratch::usage(self.scratch.path(), self.limits.disk);
        self.is_scratch_used = disk > 0;
        let has_excess_output = launcher.streams.stdout.received.len() > request.output_limit;
        let exceeded = match has_excess_output {
            true => Some(Limit::Output),
            false => self.exceeded(&launcher, disk, self.limits.time),
        };
        let outcome = Outcome {
            ending: exceeded.map_or(ending, Ending::Exceeded),
            stdout: std::mem::take(&mut launcher.streams.stdout.received),
            stderr: std::mem::take(&mut launcher.streams.stderr.received),
            wall_time: time,
            cpu_time: launcher.meter.cpu,
            load_adjusted_time: launcher.meter.load_adjusted(time),
            peak_memory: launcher.peak_memory,
        };
        let is_uncertain = !matches!(outcome.ending, Ending::Exceeded(_))
            && launcher.meter.may_have_exceeded(self.limits.time);
        launcher.runs_left -= 1;
        // Dropping the launcher kills any process that the program left behind.
        let is_reusable = is_reusable && !has_excess_output && launcher.runs_left > 0;
        self.launcher = is_reusable.then_some(launcher);
        if ending != Ending::Exited(0) || disk > 0 || !outcome.stderr.is_empty() {
            shortages::check(&outcome, &self.config, self.scratch.path())?;
        }
        Ok(Some((outcome, is_uncertain)))
    }

    /// The regular files that the last run left, with their paths relative to the scratch folder.
    pub fn files_left(&self) -> io::Result<Vec<(OsString, Vec<u8>)>> {
        let mut files = Vec::new();
        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            for entry in self.scratch.path().join(&folder).read_dir()? {
                let entry = entry?;
                let name = folder.join(entry.file_name());
                if entry.file_type()?.is_dir() {
                    pending.push(name);
                } else if entry.file_type()?.is_file() {
                    files.push((name.into_os_string(), fs::read(entry.path())?));
                }
            }
        }
        Ok(files)
    }

    fn start(&self) -> Result<Launcher> {
        let streams = Streams::new()?;
        let (control, launcher_end) = UnixStream::pair()?;
        let group = ProcessGroup::spawn(
            helper::command(helper::LAUNCHER)?
                .current_dir(self.scratch.path())
                .stdin(OwnedFd::from(launcher_end))
                .stdout(streams.stdout.writer.try_clone()?)
                .stderr(streams.stderr.writer.try_clone()?),
        )?;
        protocol::send_descriptor(&control, streams.input.as_fd())?;
        protocol::send_json(&control, &self.config)?;
        let id: Result<i32, SandboxError> = protocol::receive_json(&control)?;
        let mut launcher = Launcher {
            group,
            process: Pid::from_raw(id?).context("its launcher has no process ID")?,
            control,
            streams,
            runs_left: 0,
            meter: Meter::default(),
            peak_memory: 0,
        };
        if let Event::Reply(line) = self.wait(&mut launcher, Instant::now(), START_LIMIT, 0)? {
            let runs = line.strip_prefix("ready ").unwrap_or_default();
            launcher.runs_left = runs.parse().unwrap_or(0);
        }
        launcher.streams.drain(0)?;
        let is_ready = launcher.runs_left > 0 && launcher.streams.stdout.received.is_empty();
        ensure!(is_ready, "its launcher did not start");
        Ok(launcher)
    }

    /// Collects output and samples the program until the launcher replies or a limit is exceeded.
    fn wait(
        &self,
        launcher: &mut Launcher,
        started: Instant,
        time_limit: Duration,
        output_limit: usize,
    ) -> Result<Event> {
        launcher.meter = Meter::default();
        launcher.peak_memory = 0;
        let mut next_sample = Instant::now() + SAMPLE_INTERVAL;
        let mut line = Vec::new();
        loop {
            ensure!(!self.cancel.is_cancelled(), SandboxError::Cancelled);
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [has_reply, has_stdout, has_stderr] = launcher.poll(timeout)?;
            if has_stdout || has_stderr {
                launcher.streams.drain(output_limit)?;
                if launcher.streams.stdout.received.len() > output_limit {
                    return Ok(Event::Exceeded(Limit::Output));
                }
            }
            if has_reply {
                let mut buffer = [0; 1024];
                match launcher.control.read(&mut buffer) {
                    Ok(length @ 1..) if line.len() < 8 << 10 => line.extend(&buffer[..length]),
                    _ => return Ok(Event::Disconnected),
                }
                if let Some(line) = line.strip_suffix(b"\n") {
                    return Ok(Event::Reply(String::from_utf8_lossy(line).into_owned()));
                }
            }
            if Instant::now() >= next_sample {
                let disk = self.sample(launcher, started);
                if let Some(limit) = self.exceeded(launcher, disk, time_limit) {
                    return Ok(Event::Exceeded(limit));
                }
                next_sample = Instant::now() + SAMPLE_INTERVAL;
            }
        }
    }

    /// Updates the run's time and peak memory, and returns its disk usage.
    fn sample(&self, launcher: &mut Launcher, started: Instant) -> u64 {
        let mut processes = kernel::descendants(launcher.process);
        kernel::unpin(&processes);
        launcher.sample_cpu(&processes);
        let now = started.elapsed();
        let activity = launcher.activity(&processes);
        launcher.meter.record_activity(now, activity);
        processes.extend(self.config.server.is_some().then_some(launcher.process));
        let memory = kernel::memory_in_use(&processes, self.limits.memory);
        launcher.peak_memory = launcher.peak_memory.max(memory);
        scratch::usage(self.scratch.path(), self.limits.disk)
            + kernel::deleted_file_bytes(&processes)
    }

    fn exceeded(&self, launcher: &Launcher, disk: u64, time_limit: Duration) -> Option<Limit> {
        if launcher.peak_memory > self.limits.memory {
            Some(Limit::Memory)
        } else if disk >= self.limits.disk {
            Some(Limit::Disk)
        } else {
            (launcher.meter.charged() > time_limit).then_some(Limit::Time)
        }
    }
}

impl Launcher {
    /// Waits for data, and says which of the control socket, stdout and stderr have some.
    fn poll(&self, timeout: Duration) -> io::Result<[bool; 3]> {
        let Streams { stdout, stderr, .. } = &self.streams;
        let mut polled = [
            self.control.as_fd(),
            stdout.reader.as_fd(),
            stderr.reader.as_fd(),
        ]
        .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match rustix::event::poll(&mut polled, Some(&timeout)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(polled.map(|it| !it.revents().is_empty())),
            Err(error) => Err(error.into()),
        }
    }

    /// `processes` lists parents before their children, so a child that ends meanwhile is not counted twice.
    fn sample_cpu(&mut self, processes: &[Pid]) {
        let launcher = kernel::cpu_times(self.process).iter().flatten().sum();
        let with_times = |&process: &Pid| Some((process, kernel::cpu_times(process)?));
        let times: Vec<_> = processes.iter().filter_map(with_times).collect();
        self.meter.record_cpu(launcher, &times);
    }

    fn activity(&self, processes: &[Pid]) -> Activity {
        let states = |processes: &[Pid]| -> Vec<u8> {
            let all = processes.iter().chain([&self.process, &self.group.0]);
            all.copied().flat_map(kernel::thread_states).collect()
        };
        if states(processes).contains(&b'R') || self.streams.is_full() {
            return Activity::Runnable;
        }
        // Processes that take turns can each be asleep at the moment they are read, so read them all again.
        match states(&kernel::descendants(self.process)) {
            states if states.contains(&b'R') => Activity::Runnable,
            states if states.contains(&b'D') => Activity::WaitingForDisk,
            _ if kernel::descendants(self.process).is_empty() => Activity::NoProcesses,
            _ => Activity::Asleep,
        }
    }
}

impl RunReport {
    fn parse(line: &str) -> Option<RunReport> {
        let words = line.strip_prefix("done ")?.split(' ');
        let mut numbers = words.map_while(|number| number.parse::<u64>().ok());
        let status = ExitStatus::from_raw(numbers.next()? as i32);
        Some(RunReport {
            ending: match status.signal() {
                Some(libc::SIGXFSZ) => Ending::Exceeded(Limit::Disk),
                Some(signal) => Ending::Signalled(signal),
                None => Ending::Exited(status.code()?),
            },
            peak_memory: numbers.next()? << 10,
            has_leftover_processes: numbers.next()? != 0,
            cpu: Duration::from_micros(numbers.next().unwrap_or(0)),
        })
    }
}
