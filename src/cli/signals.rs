//! Signal handling. Only the binary installs handlers; the libraries take a cancel token.

use std::sync::Mutex;

use golf_engine::CancelToken;
use golf_model::shared::lock;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// The token that the next Ctrl-C cancels, if a command has asked for one.
static STOP: Mutex<Option<CancelToken>> = Mutex::new(None);

/// From now on, a signal kills the running programs and removes their folders before `golf` exits.
pub(crate) fn install() {
    // If the handlers cannot be installed, the sandbox's cleanup process does the same work a moment later.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP]) else {
        return;
    };
    let handle = move || {
        for signal in signals.forever() {
            match lock(&STOP).take() {
                Some(stop) if signal == SIGINT => stop.cancel(),
                _ => {
                    golf_sandbox::shut_down();
                    std::process::exit(128 + signal);
                }
            }
        }
    };
    std::thread::spawn(handle);
}

/// Returns a token that the next Ctrl-C cancels, so that a command can stop in good order. A second Ctrl-C exits.
pub(crate) fn stop_on_interrupt() -> CancelToken {
    lock(&STOP).insert(CancelToken::new()).clone()
}

/// Makes the next Ctrl-C exit at once again, as a user expects while a command waits for an answer.
pub(crate) fn exit_on_interrupt() {
    lock(&STOP).take();
}
