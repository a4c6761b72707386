//! Decides the calls that a fixed filter cannot: whom a program may signal, and how many tasks it may have.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::process::Pid;

use super::processes;
use crate::sandbox::MAX_TASKS;

pub struct Supervisor {
    listener: OwnedFd,
    leader: Pid,
    /// Never less than the tasks alive; counted anew when it reaches the limit.
    tasks_at_most: usize,
}

enum Decision {
    Proceed,
    Done,
    Fail(i32),
}

impl Supervisor {
    pub fn new(listener: OwnedFd, leader: Pid) -> Supervisor {
        Supervisor {
            listener,
            leader,
            tasks_at_most: 1,
        }
    }

    pub fn listener(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    /// Answers one waiting call. The `ioctl`s fail only if the caller has died, and then nobody waits.
    pub fn answer(&mut self) {
        // SAFETY: the structure is plain numbers, and is the one that this request fills.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut call,
            ) != 0
            {
                return;
            }
            call
        };
        // Only numbers in registers are judged, so the caller cannot change them after the check.
        let [first, second, ..] = call.data.args.map(|argument| argument as i32);
        let decision = match libc::c_long::from(call.data.nr) {
            libc::SYS_kill if first == 0 || first == -self.leader.as_raw_nonzero().get() => {
                self.signal_all(second)
            }
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => self.signal_one(first),
            _ => self.new_task(),
        };
        let (error, flags) = match decision {
            Decision::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Decision::Done => (0, 0),
            Decision::Fail(errno) => (-errno, 0),
        };
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: the structure is the one that this request reads.
        unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut response,
            )
        };
    }

    fn new_task(&mut self) -> Decision {
        if self.tasks_at_most >= MAX_TASKS {
            self.tasks_at_most = processes::task_count(self.leader);
        }
        if self.tasks_at_most >= MAX_TASKS {
            return Decision::Fail(libc::EAGAIN);
        }
        self.tasks_at_most += 1;
        Decision::Proceed
    }

    fn signal_one(&self, target: i32) -> Decision {
        let target = Pid::from_raw(target.max(0)).filter(|&target| target != self.leader);
        match target.map(|target| rustix::process::getpgid(Some(target))) {
            Some(Ok(group)) if group == self.leader => Decision::Proceed,
            Some(Err(_)) => Decision::Fail(libc::ESRCH),
            _ => Decision::Fail(libc::EPERM),
        }
    }

    /// The program's own process group, but for the launcher.
    fn signal_all(&self, signal: i32) -> Decision {
        for process in processes::descendants(self.leader) {
            // SAFETY: takes no pointer.
            unsafe { libc::kill(process.as_raw_nonzero().get(), signal) };
        }
        Decision::Done
    }
}
