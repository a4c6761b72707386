//! Compiles rules to a seccomp program. The usual crates give all rules one action, and these need four.

use std::ffi::c_long;
use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

// Offsets in `seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Allow,
    Fail(i32),
    /// Reports success and does nothing.
    Pretend,
    /// The supervisor decides.
    Ask,
}

/// Holds if the low half of an argument, under a mask, equals a value.
#[derive(Clone, Copy)]
pub(crate) struct Test {
    pub argument: u32,
    pub mask: u32,
    pub equals: u32,
}

/// The first test that holds gives the action.
pub(crate) struct Rule {
    pub syscall: c_long,
    pub tests: Vec<(Test, Action)>,
    pub otherwise: Action,
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_unless_equal(k: u32, instructions: usize) -> sock_filter {
    sock_filter {
        jf: instructions as u8,
        ..statement(BPF_JMP | BPF_JEQ | BPF_K, k)
    }
}

fn finish(action: Action) -> sock_filter {
    let code = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_TRACE,
    };
    statement(BPF_RET | BPF_K, code)
}

/// An allow-list: any other call, an x32 one included, fails as if the kernel did not have it.
fn compile(rules: &[Rule]) -> Vec<sock_filter> {
    let mut body = vec![load(NUMBER_AT)];
    for rule in rules {
        body.push(skip_unless_equal(
            rule.syscall as u32,
            rule.tests.len() * 4 + 1,
        ));
        for &(test, action) in &rule.tests {
            body.push(load(ARGUMENTS_AT + 8 * test.argument));
            body.push(statement(BPF_ALU | BPF_AND | BPF_K, test.mask));
            body.extend([skip_unless_equal(test.equals, 1), finish(action)]);
        }
        body.push(finish(rule.otherwise));
    }
    let unknown = finish(Action::Fail(libc::ENOSYS));
    let skip_if_native = sock_filter {
        jt: 1,
        ..skip_unless_equal(ARCHITECTURE, 0)
    };
    [
        vec![load(ARCHITECTURE_AT), skip_if_native, unknown],
        body,
        vec![unknown],
    ]
    .concat()
}

pub(crate) fn install(rules: &[Rule]) -> io::Result<()> {
    let mut instructions = compile(rules);
    let program = libc::sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: `program` points at `instructions`, which outlive the call.
    match unsafe { libc::syscall(libc::SYS_seccomp, mode, 0, &raw const program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
