//! Language servers, as a client: started when a request needs one, asked within a deadline, and stopped when idle.

mod bases;
mod connection;
mod crates;
mod doubts;
mod errors;
mod moves;
mod process;
mod session;
mod table;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use self::connection::{Deadline, Failure};
use self::session::Session;
use self::table::{Row, SERVERS};
use crate::Workspace;
use crate::refs::Tree;

const WAIT: Duration = Duration::from_secs(10);
const IDLE: Duration = Duration::from_secs(300);
/// A server is stopped once it has missed this many deadlines in a row.
const MISSES: usize = 3;

/// For each row of the table, its server for one root.
pub(crate) struct Servers(Vec<Mutex<Slot>>);

#[derive(Default)]
struct Slot {
    session: Option<Session>,
    /// It failed, and is left alone until then.
    rests_until: Option<Instant>,
}

impl Default for Servers {
    fn default() -> Self {
        Self(SERVERS.iter().map(|_| Mutex::default()).collect())
    }
}

fn seconds(variable: &str, default: Duration) -> Duration {
    let set = std::env::var(variable).ok().and_then(|seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok());
    set.unwrap_or(default).min(Duration::from_secs(86_400))
}

fn is_enabled(row: &Row) -> bool {
    std::env::var("STET_SERVERS").map_or(true, |names| names.split(',').any(|name| name.trim() == row.program))
}

impl Servers {
    /// Another call may have it for a while.
    fn lock(&self, position: usize, deadline: Deadline) -> Result<MutexGuard<'_, Slot>, Failure> {
        loop {
            match self.0[position].try_lock() {
                Ok(slot) => return Ok(slot),
                Err(TryLockError::Poisoned(slot)) => return Ok(slot.into_inner()),
                Err(TryLockError::WouldBlock) if Instant::now() > deadline.at => return Err(Failure::Slow),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    fn stop_when_idle(self: &Arc<Self>, position: usize) {
        let (servers, idle) = (Arc::downgrade(self), seconds("STET_SERVER_IDLE", IDLE));
        let mut left = Some(idle);
        std::thread::spawn(move || {
            while let Some(pause) = left {
                std::thread::sleep(pause);
                let Some(servers) = servers.upgrade() else { return };
                let mut slot = servers.0[position].lock().unwrap_or_else(PoisonError::into_inner);
                left = slot.session.as_ref().and_then(|session| idle.checked_sub(session.last_used.elapsed()));
                slot.session.take_if(|_| left.is_none());
            }
        });
    }
}

impl Workspace {
    /// Runs `work` on the language's server, if there is one. The error says why it did not finish.
    fn with_server(
        &self,
        language: &str,
        tree: &Tree,
        work: impl FnOnce(&mut Session, Deadline) -> Result<(), Failure>,
    ) -> Result<(), String> {
        let deadline = Deadline { at: Instant::now() + seconds("STET_SERVER_WAIT", WAIT), control: &self.call.control };
        let rows = SERVERS.iter().enumerate().filter(|(_, row)| row.languages.contains(&language) && is_enabled(row));
        let mut rows: Vec<(usize, &Row)> = rows.collect();
        rows.sort_by_key(|(position, _)| self.servers.0[*position].try_lock().is_ok_and(|slot| slot.session.is_none()));
        for (position, row) in rows {
            let explain = |failure| match failure {
                Failure::Slow => format!("{} did not answer in time", row.program),
                Failure::Dead => format!("{} stopped", row.program),
            };
            let mut slot = self.servers.lock(position, deadline).map_err(explain)?;
            if slot.session.is_none() && slot.rests_until.is_none_or(|until| Instant::now() > until) {
                let started = Session::start(row, self.root(), tree, deadline);
                let has_failed = !matches!(started, Ok(Some(_))) && !deadline.control.is_cancelled();
                slot.rests_until = has_failed.then(|| Instant::now() + IDLE);
                slot.session = started.map_err(explain)?;
                slot.session.is_some().then(|| self.servers.stop_when_idle(position));
            }
            let Some(session) = &mut slot.session else { continue };
            session.catch_up(tree);
            let done = work(session, deadline);
            session.last_used = Instant::now();
            session.misses = if done.is_ok() { 0 } else { session.misses + 1 };
            if done == Err(Failure::Dead) || session.misses >= MISSES {
                slot.rests_until = (done == Err(Failure::Slow)).then(|| Instant::now() + IDLE);
                slot.session = None;
            }
            return done.map_err(explain);
        }
        Ok(())
    }
}
