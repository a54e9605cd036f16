//! Turns a bug of ours into an error, so that it spoils only the piece of work it happened in.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static LAST: Cell<Option<String>> = const { Cell::new(None) };
}

/// It says where the panic was but not its message, which may quote a secret.
#[derive(Debug, thiserror::Error)]
#[error("tfvalues failed by a bug of its own; please report it, with this place: {0}")]
pub struct Panic(String);

/// Keeps panics quiet: whoever catches one decides what it means.
pub fn silence() {
    panic::set_hook(Box::new(|panic| {
        let mut place = panic.location().map(ToString::to_string).unwrap_or_default();
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            place = format!("{place}\n{backtrace}");
        }
        LAST.set(Some(place));
    }));
}

pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| Panic(LAST.take().unwrap_or_default()))
}
