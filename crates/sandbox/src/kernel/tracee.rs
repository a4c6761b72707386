//! Controls a thread that is stopped under `ptrace`. The thread may be killed at any moment, so any request may fail.

use std::ffi::{c_int, c_long};
use std::io;

use rustix::process::Pid;

const GENERAL_REGISTERS: usize = libc::NT_PRSTATUS as usize;

#[derive(Clone, Copy)]
pub(crate) struct Tracee(pub Pid);

/// The system call that a tracee is about to make, or has just made.
pub(crate) struct Syscall(Tracee, libc::user_regs_struct);

impl Tracee {
    /// Traces the process and all its future descendants. They are killed if the tracer dies.
    pub(crate) fn seize(self) -> io::Result<()> {
        let options = libc::PTRACE_O_TRACESECCOMP
            | libc::PTRACE_O_TRACEFORK
            | libc::PTRACE_O_TRACEVFORK
            | libc::PTRACE_O_TRACECLONE
            | libc::PTRACE_O_TRACESYSGOOD
            | libc::PTRACE_O_EXITKILL;
        // SAFETY: this request takes a number.
        unsafe { self.request(libc::PTRACE_SEIZE as _, 0, options as usize) }
    }

    pub(crate) fn resume(self, signal: c_int) {
        // SAFETY: this request takes a number.
        let _ = unsafe { self.request(libc::PTRACE_CONT as _, 0, signal as usize) };
    }

    /// Resumes the thread until its system call returns or starts a task.
    pub(crate) fn resume_until_return(self) {
        // SAFETY: this request takes a number.
        let _ = unsafe { self.request(libc::PTRACE_SYSCALL as _, 0, 0) };
    }

    /// Leaves the thread stopped until it gets `SIGCONT`.
    pub(crate) fn stay_stopped(self) {
        // SAFETY: this request takes nothing.
        let _ = unsafe { self.request(libc::PTRACE_LISTEN as _, 0, 0) };
    }

    pub(crate) fn call(self) -> io::Result<Syscall> {
        // SAFETY: registers are plain numbers.
        let mut registers = unsafe { std::mem::zeroed() };
        let request = libc::PTRACE_GETREGSET as _;
        self.transfer(request, GENERAL_REGISTERS, &mut registers)?;
        Ok(Syscall(self, registers))
    }

    fn transfer<T: Copy>(self, request: c_long, set: usize, registers: &mut T) -> io::Result<()> {
        let mut place = libc::iovec {
            iov_base: (&raw mut *registers).cast(),
            iov_len: size_of::<T>(),
        };
        // SAFETY: the kernel reads or writes no more than `place` describes.
        unsafe { self.request(request, set, &raw mut place as usize) }
    }

    /// # Safety
    /// `address` and `data` must be what the request takes.
    unsafe fn request(self, request: c_long, address: usize, data: usize) -> io::Result<()> {
        let thread = c_long::from(self.0.as_raw_nonzero().get());
        // SAFETY: the caller guarantees that the arguments suit the request.
        match unsafe { libc::syscall(libc::SYS_ptrace, request, thread, address, data) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

impl Syscall {
    /// Makes the system call return `result` without running.
    pub(crate) fn skip(mut self, result: c_int) -> io::Result<()> {
        *self.result() = i64::from(result) as u64;
        self.cancel()?;
        self.store()
    }

    pub(crate) fn store(&mut self) -> io::Result<()> {
        self.0
            .transfer(libc::PTRACE_SETREGSET as _, GENERAL_REGISTERS, &mut self.1)
    }
}

#[cfg(target_arch = "x86_64")]
impl Syscall {
    pub(crate) fn number(&self) -> c_long {
        self.1.orig_rax as c_long
    }

    pub(crate) fn arguments(&mut self) -> [&mut u64; 3] {
        [&mut self.1.rdi, &mut self.1.rsi, &mut self.1.rdx]
    }

    pub(crate) fn result(&mut self) -> &mut u64 {
        &mut self.1.rax
    }

    fn cancel(&mut self) -> io::Result<()> {
        self.1.orig_rax = u64::MAX;
        Ok(())
    }
}

#[cfg(target_arch = "aarch64")]
impl Syscall {
    pub(crate) fn number(&self) -> c_long {
        c_long::from(self.1.regs[8] as c_int)
    }

    pub(crate) fn arguments(&mut self) -> [&mut u64; 3] {
        let [first, second, third, ..] = &mut self.1.regs;
        [first, second, third]
    }

    pub(crate) fn result(&mut self) -> &mut u64 {
        &mut self.1.regs[0]
    }

    fn cancel(&mut self) -> io::Result<()> {
        const CALL_NUMBER: usize = 0x404;
        self.0
            .transfer(libc::PTRACE_SETREGSET as _, CALL_NUMBER, &mut -1i32)
    }
}
