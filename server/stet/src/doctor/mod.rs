//! `stet doctor`: checks the binary, the store, each agent's set-up and the editors, and says how to mend each fault.
//!
//! It runs nothing that a config names: a project's config may be a stranger's.

mod agents;

use serde::Serialize;
use serde_json::json;
use stet_core::words;
use stet_workspace::store::Store;
use stet_workspace::{Settings, Workspace, bridge};

use crate::init;
use crate::render::{Reply, Status};

#[derive(Serialize)]
struct Check {
    name: String,
    level: Level,
    found: String,
    mend: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// Worth knowing, but maybe as the user wants it.
    Note,
    Fault,
}

impl Check {
    fn ok(name: &str, found: String) -> Self {
        Self { name: name.to_owned(), level: Level::Ok, found, mend: None }
    }

    fn note(name: &str, found: String, mend: &str) -> Self {
        Self { level: Level::Note, ..Self::fault(name, found, mend) }
    }

    fn fault(name: &str, found: String, mend: &str) -> Self {
        Self { name: name.to_owned(), level: Level::Fault, found, mend: Some(mend.to_owned()) }
    }

    fn text(&self) -> String {
        let level = match self.level {
            Level::Ok => "ok",
            Level::Note => "note",
            Level::Fault => "FAULT",
        };
        let mend = self.mend.as_ref().map(|mend| format!("      {mend}\n")).unwrap_or_default();
        format!("{level:5} {}: {}\n{mend}", self.name, self.found)
    }
}

pub fn run(settings: Settings) -> Reply {
    let mut checks = vec![binary()];
    match Workspace::open(settings) {
        Ok(workspace) => {
            checks.push(Check::ok("root", workspace.root().display().to_string()));
            checks.push(store(workspace.store()));
            checks.extend(agents::check(workspace.root(), is_sandboxed(workspace.store())));
            checks.extend(editors(workspace.store()));
        }
        Err(error) => checks.push(Check::fault("root and store", error.to_string(), MOVE_STORE)),
    }
    let is_well = checks.iter().all(|check| check.level != Level::Fault);
    let status = if is_well { Status::Done } else { Status::Refused };
    Reply::new(status, checks.iter().map(Check::text).collect(), json!({"checks": checks}))
}

const MOVE_STORE: &str = "Mend that folder, or name another: STET_HOME moves the store, and --root the root.";

fn binary() -> Check {
    let this = std::env::current_exe().unwrap_or_default();
    let found = format!("stet {} at {}", env!("CARGO_PKG_VERSION"), this.display());
    match which::which("stet") {
        Ok(path) if init::is_this_binary(&path) => Check::ok("binary", found),
        Ok(other) => {
            let found = format!("{found}, but PATH gives {}", other.display());
            Check::note("binary", found, "Agents and editors will run that one. Replace it, or reorder PATH.")
        }
        Err(_) => {
            Check::note("binary", format!("{found}, not on PATH"), "Add its folder to PATH, for shells and editors.")
        }
    }
}

fn is_sandboxed(store: &Store) -> bool {
    store.writable_folder() != store.folder()
}

fn store(store: &Store) -> Check {
    let folder = store.folder().display();
    if is_sandboxed(store) {
        let stand_in = store.writable_folder().display();
        return Check::ok("store", format!("{folder} is read-only here, as in a sandbox, so {stand_in} stands in"));
    }
    if let Err(error) = tempfile::tempfile_in(store.folder()) {
        return Check::fault("store", format!("{folder} can't be written: {error}"), MOVE_STORE);
    }
    #[cfg(unix)]
    if store.folder().metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o077 != 0) {
        return Check::note("store", format!("{folder} is open to other users"), "It holds your code: chmod 700 it.");
    }
    Check::ok("store", format!("{folder}, {} of {} MiB", store.size().div_ceil(1 << 20), Store::limit() >> 20))
}

fn editors(store: &Store) -> Vec<Check> {
    let check = |attached: bridge::Attached| match attached.fault {
        None => Check::ok(&attached.editor, format!("attached, {} open", words::count(attached.open_files, "file"))),
        Some(_) if is_sandboxed(store) => {
            let found = "attached, but out of this sandbox's reach".to_owned();
            Check::note(&attached.editor, found, "Its unsaved files can be edited only with stet's MCP tools.")
        }
        Some(fault) => Check::fault(&attached.editor, fault, "Answer any prompt in that editor, or restart it."),
    };
    let mut checks: Vec<_> = bridge::attached(store.folder()).into_iter().map(check).collect();
    if checks.is_empty() {
        checks.push(Check::ok("editors", "none is attached, so edits go straight to disk".to_owned()));
    }
    checks
}
