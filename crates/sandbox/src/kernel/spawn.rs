//! Starts a program with as little work as Linux allows.

use std::ffi::{c_char, c_int, c_void};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::c_strings::CStrings;

struct Exec {
    argv: *const *const c_char,
    env: *const *const c_char,
    error: *mut c_int,
}

/// A launcher blocks `SIGCHLD`, since each signal that reaches it is a turn for the supervisor.
fn mask_child_signal(how: c_int) {
    // SAFETY: the set is plain numbers, and the calls touch only it.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        libc::sigprocmask(how, &set, std::ptr::null_mut());
    }
}

extern "C" fn exec_in_child(shared: *mut c_void) -> c_int {
    mask_child_signal(libc::SIG_UNBLOCK);
    // SAFETY: `shared` is the `Exec` of the suspended parent, and its arrays are null-terminated.
    unsafe {
        let exec = shared.cast::<Exec>();
        libc::execve(*(*exec).argv, (*exec).argv, (*exec).env);
        *(*exec).error = *libc::__errno_location();
        libc::_exit(127)
    }
}

/// A place that a copy of this process can write to as well. It is never freed.
fn shared_number() -> io::Result<*mut c_int> {
    let (access, flags) = (
        libc::PROT_READ | libc::PROT_WRITE,
        libc::MAP_SHARED | libc::MAP_ANONYMOUS,
    );
    // SAFETY: a new mapping, which replaces none.
    match unsafe {
        libc::mmap(
            std::ptr::null_mut(),
            size_of::<c_int>(),
            access,
            flags,
            -1,
            0,
        )
    } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        page => Ok(page.cast()),
    }
}

/// The first of `argv` is the program's path.
///
/// Borrowing this process's memory is quickest, but Linux then counts all of it in the program's peak. So the first
/// program starts from a copy, which holds little, and its peak is its own.
pub(crate) fn spawn(argv: &CStrings, env: &CStrings) -> io::Result<libc::pid_t> {
    mask_child_signal(libc::SIG_BLOCK);
    static HAS_SPAWNED: AtomicBool = AtomicBool::new(false);
    let mut own_number = 0;
    let (error, borrowing) = match HAS_SPAWNED.swap(true, Relaxed) {
        true => (&raw mut own_number, libc::CLONE_VM),
        false => (shared_number()?, 0),
    };
    let mut exec = Exec {
        argv: argv.as_ptr(),
        env: env.as_ptr(),
        error,
    };
    let mut stack = std::mem::MaybeUninit::<[u128; 1024]>::uninit();
    let flags = borrowing | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: `CLONE_VFORK` suspends this process until the child has left `stack` and `exec` for good.
    let (child, error) = unsafe {
        let top = stack.as_mut_ptr().add(1).cast();
        let child = libc::clone(exec_in_child, top, flags, (&raw mut exec).cast());
        (child, *error)
    };
    match (child, error) {
        (-1, _) => Err(io::Error::last_os_error()),
        (_, 0) => Ok(child),
        (_, error) => Err(io::Error::from_raw_os_error(error)),
    }
}
