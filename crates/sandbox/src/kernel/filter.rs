//! Compiles rules to a seccomp BPF program. Existing crates allow one action for each filter, and this needs four.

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
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Allow,
    Fail(i32),
    /// Reports success and does nothing.
    FakeSuccess,
    /// The supervisor decides.
    Trace,
}

/// True if the low 32 bits of an argument, after masking, equal a value.
#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub argument: u32,
    pub mask: u32,
    pub equals: u32,
}

/// The action for one system call. The first condition that is true selects it.
pub(crate) struct Rule {
    pub syscall: c_long,
    pub conditions: Vec<(Condition, Action)>,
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

fn return_action(action: Action) -> sock_filter {
    let code = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::FakeSuccess => libc::SECCOMP_RET_ERRNO,
        Action::Trace => libc::SECCOMP_RET_TRACE,
    };
    statement(BPF_RET | BPF_K, code)
}

/// Compiles an allow-list. Any other call, including an x32 call, fails as if the kernel lacked it.
fn compile(rules: &[Rule]) -> Vec<sock_filter> {
    let unknown = return_action(Action::Fail(libc::ENOSYS));
    let mut skip_if_native = skip_unless_equal(ARCHITECTURE, 0);
    skip_if_native.jt = 1;
    let mut program = vec![load(ARCHITECTURE_OFFSET), skip_if_native, unknown];
    program.push(load(NUMBER_OFFSET));
    for rule in rules {
        let rule_length = rule.conditions.len() * 4 + 1;
        program.push(skip_unless_equal(rule.syscall as u32, rule_length));
        for &(condition, action) in &rule.conditions {
            program.push(load(ARGUMENTS_OFFSET + 8 * condition.argument));
            program.push(statement(BPF_ALU | BPF_AND | BPF_K, condition.mask));
            program.extend([
                skip_unless_equal(condition.equals, 1),
                return_action(action),
            ]);
        }
        program.push(return_action(rule.otherwise));
    }
    program.push(unknown);
    program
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
