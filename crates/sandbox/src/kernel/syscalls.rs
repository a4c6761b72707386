//! The rules for the system calls that a confined program may make.

use libc::*;

use super::filter::Action::{self, Allow, Fail, FakeSuccess, Trace};
use super::filter::{Condition, Rule};

/// Calls that touch only the program itself, or files that Landlock guards.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv,
    SYS_pwritev, SYS_preadv2, SYS_pwritev2, SYS_close, SYS_lseek, SYS_dup,
    SYS_dup3, SYS_pipe2, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_mkdirat, SYS_mknodat,
    SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_msync,
    SYS_mincore, SYS_brk, SYS_membarrier, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group,
    SYS_wait4, SYS_waitid, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq,
    SYS_restart_syscall, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigsuspend, SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_getpid, SYS_getppid,
    SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getpriority, SYS_getrusage,
    SYS_getrandom, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_setsockopt, SYS_sendfile,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Older variants of the same calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_LEGACY: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_mknod, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe,
    SYS_fadvise64, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
    SYS_eventfd, SYS_signalfd, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_getrlimit,
    SYS_setrlimit, SYS_arch_prctl,
];

/// `renameat`, `getrlimit` and `setrlimit`, which `libc` does not name for this target.
#[cfg(target_arch = "aarch64")]
const HARMLESS_LEGACY: &[c_long] = &[38, 163, 164];

/// Calls that change a file's metadata, which Landlock does not control.
const METADATA: &[c_long] = &[SYS_fchown, SYS_fchownat];

#[cfg(target_arch = "x86_64")]
const METADATA_LEGACY: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];

const NEW_NAMESPACE: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// `libc` does not define these two for every target.
const F_SETOWN_EX: c_int = 15;
const F_SETSIG: c_int = 10;

pub(crate) fn rules(abi: u32, compiler: bool) -> Vec<Rule> {
    let metadata = if compiler { FakeSuccess } else { Fail(EPERM) };
    let terminal_requests =
        [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|it| it as c_int);
    // These aim signals at other processes, or lock files against them.
    let intrusive_commands = [F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE, F_NOTIFY];
    let own_settings = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_SET_PDEATHSIG,
        PR_GET_DUMPABLE,
        PR_SET_VMA,
    ];
    let mut rules = vec![
        open(SYS_openat, 2),
        Rule {
            syscall: SYS_clone,
            conditions: vec![(masked(0, NEW_NAMESPACE | CLONE_UNTRACED, 0), Trace)],
            otherwise: Fail(EPERM),
        },
        one_of(SYS_ioctl, 1, &terminal_requests, Allow, Fail(ENOTTY)),
        one_of(SYS_fcntl, 1, &intrusive_commands, Fail(EPERM), Allow),
        one_of(SYS_prctl, 0, &own_settings, Allow, Fail(EINVAL)),
        // Without explicit times, as from `touch`, the call would only set the times that a new file already has.
        one_of(SYS_utimensat, 2, &[0], FakeSuccess, metadata),
        one_of(SYS_prlimit64, 0, &[0], Allow, Fail(EPERM)),
        one_of(SYS_sched_setaffinity, 0, &[0], Allow, Fail(EPERM)),
        // A datagram socket could address any other socket.
        Rule {
            syscall: SYS_socketpair,
            conditions: [SOCK_STREAM, SOCK_SEQPACKET]
                .map(|kind| (masked(1, 0xf, kind), Allow))
                .into(),
            otherwise: Fail(EACCES),
        },
    ];
    let mut always = |syscalls: &[c_long], action: Action| {
        for &syscall in syscalls {
            rules.push(one_of(syscall, 0, &[], action, action));
        }
    };
    always(HARMLESS, Allow);
    always(HARMLESS_LEGACY, Allow);
    always(METADATA, metadata);
    always(&[SYS_kill, SYS_tkill, SYS_tgkill], Trace);
    always(&[SYS_fchmod, SYS_fchmodat, SYS_close_range], Trace);
    // All processes must stay in one group, so that one signal kills them all.
    always(&[SYS_setsid, SYS_setpgid], FakeSuccess);
    always(&[SYS_flock], FakeSuccess);
    // Mono gives up if it cannot set a thread's priority.
    always(&[SYS_sched_setscheduler, SYS_sched_setparam], FakeSuccess);
    always(&[SYS_socket], Fail(EACCES));
    always(&[SYS_truncate], if abi >= 3 { Allow } else { Fail(EACCES) });
    always(
        &[SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr],
        Fail(EOPNOTSUPP),
    );
    #[cfg(target_arch = "x86_64")]
    {
        always(METADATA_LEGACY, metadata);
        always(&[SYS_fork, SYS_vfork, SYS_chmod], Trace);
        rules.push(open(SYS_open, 1));
    }
    rules
}

/// Before ABI 3, Landlock lets `O_TRUNC` empty a file that is not opened for writing.
fn open(syscall: c_long, flags: u32) -> Rule {
    let truncating = |mode| (masked(flags, O_TRUNC | 3, O_TRUNC | mode), Fail(EACCES));
    Rule {
        syscall,
        conditions: vec![truncating(O_RDONLY), truncating(3)],
        otherwise: Allow,
    }
}

fn one_of(
    syscall: c_long,
    argument: u32,
    values: &[c_int],
    action: Action,
    otherwise: Action,
) -> Rule {
    let condition = |&value| (masked(argument, !0, value), action);
    Rule {
        syscall,
        conditions: values.iter().map(condition).collect(),
        otherwise,
    }
}

fn masked(argument: u32, mask: c_int, equals: c_int) -> Condition {
    Condition {
        argument,
        mask: mask as u32,
        equals: equals as u32,
    }
}
