//! Puts off Ctrl-C and SIGTERM while stopping would leave something half done.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::locked;

#[derive(Default)]
struct Handlers {
    /// How many [`Uninterrupted`] there are. A handler can take no lock, so it reads `may_stop`.
    holders: Mutex<usize>,
    may_stop: Arc<AtomicBool>,
    /// The last signal's number, or 0.
    received: Arc<AtomicUsize>,
}

/// A handler cannot be taken back, so these stay, and do what the signal would have done when nothing is put off.
static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers::default();
    for signal in [SIGINT, SIGTERM] {
        // A signal is noted before `may_stop` is read, so one that comes as the last holder leaves is not lost.
        // Without its handler it only ends the program sooner.
        _ = flag::register_usize(signal, handlers.received.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, handlers.may_stop.clone()));
    }
    handlers
});

/// A signal that comes while any of these lives ends the program when the last is dropped.
pub(crate) struct Uninterrupted(());

impl Uninterrupted {
    pub fn begin() -> Uninterrupted {
        let mut holders = locked(&HANDLERS.holders);
        *holders += 1;
        HANDLERS.may_stop.store(false, Ordering::SeqCst);
        Uninterrupted(())
    }
}

impl Drop for Uninterrupted {
    fn drop(&mut self) {
        let mut holders = locked(&HANDLERS.holders);
        *holders -= 1;
        if *holders > 0 {
            return;
        }
        HANDLERS.may_stop.store(true, Ordering::SeqCst);
        match HANDLERS.received.load(Ordering::SeqCst) {
            0 => {}
            signal => _ = low_level::emulate_default_handler(signal as c_int),
        }
    }
}
