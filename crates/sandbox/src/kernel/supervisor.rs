//! The process that decides the system calls that a static filter cannot: which processes a program may signal, how
//! many tasks it may have, and which files' modes it may change.
//!
//! The supervisor is the launcher's parent and traces it. A seccomp listener would be cheaper, but signals interrupt
//! the wait for a listener, so `fork` and `kill` would fail at random. Also, a process tree can have only one
//! listener.

use std::ffi::{CStr, OsStr, c_int};
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, getpgid, getpid};

use super::processes::{self, proc_path};
use super::tracee::Tracee;
use crate::SandboxError;
use crate::types::{MAX_TASKS, OPEN_FILES};

/// The signal number that marks a stop on return from a system call.
const SYSCALL_EXIT_STOP: c_int = libc::SIGTRAP | 0x80;

struct Supervisor {
    launcher: Pid,
    scratch: PathBuf,
    stack: u64,
    /// An upper bound on the number of live tasks. They are only counted when it reaches the limit.
    task_upper_bound: usize,
}

/// Forks, and returns in the child. The parent supervises the child until it ends, and then exits.
pub(crate) fn fork_and_supervise(stack: u64, mut control: &UnixStream) -> Result<()> {
    let scratch = std::env::current_dir()?;
    let (mut start_reader, mut start_writer) = io::pipe()?;
    // SAFETY: this process has one thread.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return Err(io::Error::last_os_error()).context("cannot start a process");
    }
    let Some(launcher) = Pid::from_raw(forked) else {
        drop(start_writer);
        return start_reader
            .read_exact(&mut [0])
            .or_else(|_| std::process::exit(2));
    };
    if let Err(error) = Tracee(launcher).seize() {
        bail!(SandboxError::Unavailable(format!(
            "ptrace failed ({error}), as when golf is itself traced or kernel.yama.ptrace_scope is above 1"
        )));
    }
    start_writer.write_all(&[0])?;
    let mut supervisor = Supervisor {
        launcher,
        scratch,
        stack,
        task_upper_bound: 0,
    };
    if let Err(error) = supervisor.serve() {
        let _ = control.write_all(format!("error {error}\n").as_bytes());
    }
    std::process::exit(0)
}

impl Supervisor {
    fn serve(&mut self) -> Result<()> {
        loop {
            let mut status = 0;
            // SAFETY: writes only to `status`.
            let thread = unsafe { libc::waitpid(-1, &mut status, libc::__WALL) };
            let tracee = Tracee(Pid::from_raw(thread.max(0)).context("the launcher is lost")?);
            match (status >> 16, libc::WSTOPSIG(status)) {
                _ if !libc::WIFSTOPPED(status) && tracee.0 == self.launcher => return Ok(()),
                _ if !libc::WIFSTOPPED(status) => {}
                // This fails only if the tracee has been killed.
                (libc::PTRACE_EVENT_SECCOMP, _) => drop(self.decide(tracee)),
                (0, SYSCALL_EXIT_STOP) => {
                    let result = tracee.call().map_or(0, |mut call| *call.result() as c_int);
                    if [-libc::EAGAIN, -libc::ENOMEM].contains(&result) {
                        let cause = io::Error::from_raw_os_error(-result);
                        bail!("the machine cannot start another process: {cause}");
                    }
                    tracee.resume(0);
                }
                (0, signal) => tracee.resume(signal),
                (_, libc::SIGTRAP) => tracee.resume(0),
                _ => tracee.stay_stopped(),
            }
        }
    }

    /// Allows, refuses or emulates a call. A call is only allowed on the strength of its registers, because another
    /// thread could change memory after the check.
    fn decide(&mut self, tracee: Tracee) -> io::Result<()> {
        let mut call = tracee.call()?;
        let [first, second, third] = call.arguments().map(|argument| *argument);
        let chmod = |folder, path, mode| match self.chmod(tracee.0, folder, path, mode) {
            Ok(()) => Some(0),
            Err(error) => Some(-error.raw_os_error().unwrap_or(libc::EPERM)),
        };
        let result = match call.number() {
            libc::SYS_kill if [0, -getpid().as_raw_nonzero().get()].contains(&(first as c_int)) => {
                Some(self.signal_all(second as c_int))
            }
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => {
                self.refuse_signal(first as c_int)
            }
            // The descriptors of the stable paths must stay open.
            libc::SYS_close_range if u64::from(first as u32) >= OPEN_FILES => Some(0),
            libc::SYS_close_range => {
                *call.arguments()[1] = u64::from(second as u32).min(OPEN_FILES - 1);
                call.store()?;
                None
            }
            libc::SYS_fchmod => chmod(first as c_int, None, second),
            libc::SYS_fchmodat => chmod(first as c_int, Some(second), third),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => chmod(libc::AT_FDCWD, Some(first), second),
            _ if !self.admit_task() => Some(-libc::EAGAIN),
            number => {
                if number == libc::SYS_clone && first as c_int & libc::CLONE_THREAD != 0 {
                    self.raise_data_limit(tracee.0);
                }
                tracee.resume_until_return();
                return Ok(());
            }
        };
        if let Some(result) = result {
            call.skip(result)?;
        }
        tracee.resume(0);
        Ok(())
    }

    fn admit_task(&mut self) -> bool {
        if self.task_upper_bound >= MAX_TASKS {
            self.task_upper_bound = processes::task_count(self.launcher);
        }
        self.task_upper_bound += 1;
        self.task_upper_bound <= MAX_TASKS
    }

    /// Raises the data limit by the size of one stack, for a thread that is about to start.
    fn raise_data_limit(&self, thread: Pid) {
        let (thread, data) = (thread.as_raw_nonzero().get(), libc::RLIMIT_DATA);
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: each call reads or writes only `limit`.
        unsafe {
            if libc::prlimit(thread, data, std::ptr::null(), &mut limit) == 0 {
                let raised = limit.rlim_cur.saturating_add(self.stack);
                limit.rlim_cur = raised.min(limit.rlim_max);
                libc::prlimit(thread, data, &limit, std::ptr::null_mut());
            }
        }
    }

    /// The error for a signal to `target`, or `None` if the target belongs to the program.
    fn refuse_signal(&self, target: c_int) -> Option<c_int> {
        let helpers = [getpid(), self.launcher];
        let target = Pid::from_raw(target.max(0)).filter(|target| !helpers.contains(target));
        match target.map(|target| getpgid(Some(target))) {
            Some(Ok(group)) if group == helpers[0] => None,
            Some(Err(_)) => Some(-libc::ESRCH),
            _ => Some(-libc::EPERM),
        }
    }

    /// Signals the program's process group, except for the launcher and the supervisor.
    fn signal_all(&self, signal: c_int) -> c_int {
        for process in processes::descendants(self.launcher) {
            // SAFETY: takes no pointer.
            unsafe { libc::kill(process.as_raw_nonzero().get(), signal) };
        }
        0
    }

    /// Emulates `chmod`. The file is opened first, so it cannot be swapped after the check that it is in the scratch
    /// folder.
    fn chmod(
        &self,
        caller: Pid,
        folder: c_int,
        path_address: Option<u64>,
        mode: u64,
    ) -> io::Result<()> {
        let mut path = match folder {
            libc::AT_FDCWD => proc_path(caller, "cwd"),
            _ => proc_path(caller, &format!("fd/{folder}")),
        };
        if let Some(address) = path_address {
            let mut bytes = [0; libc::PATH_MAX as usize];
            let length = File::open(proc_path(caller, "mem"))?.read_at(&mut bytes, address)?;
            let name = CStr::from_bytes_until_nul(&bytes[..length]).map_err(io::Error::other)?;
            path.push(OsStr::from_bytes(name.to_bytes()));
        }
        let file = File::options()
            .read(true)
            .custom_flags(libc::O_PATH)
            .open(path)?;
        let descriptor_path = format!("/proc/self/fd/{}", file.as_raw_fd());
        let inside = |folder: &Path| folder.starts_with(&self.scratch);
        if !fs::read_link(&descriptor_path)?
            .parent()
            .is_some_and(inside)
        {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        fs::set_permissions(descriptor_path, Permissions::from_mode(mode as u32 & 0o777))
    }
}
