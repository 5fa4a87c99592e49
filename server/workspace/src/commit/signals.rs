//! SIGINT and SIGTERM wait for the commits under way, and then end the process as they would have.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct State {
    holders: Mutex<usize>,
    is_idle: Arc<AtomicBool>,
    /// The signal that came meanwhile, or 0.
    pending: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let state = State { holders: Mutex::new(0), is_idle: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal ends a commit as a kill does, which the journal covers.
        let _ = flag::register_conditional_default(signal, Arc::clone(&state.is_idle))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&state.pending), signal as usize));
    }
    state
});

/// The signals wait for as long as any of these lives.
pub struct HeldSignals(());

impl HeldSignals {
    pub fn hold() -> Self {
        let mut holders = STATE.holders.lock().unwrap_or_else(PoisonError::into_inner);
        *holders += 1;
        STATE.is_idle.store(false, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        let mut holders = STATE.holders.lock().unwrap_or_else(PoisonError::into_inner);
        *holders -= 1;
        if *holders == 0 {
            STATE.is_idle.store(true, Ordering::SeqCst);
            if let signal @ 1.. = STATE.pending.swap(0, Ordering::SeqCst) {
                let _ = low_level::emulate_default_handler(signal as i32);
            }
        }
    }
}
