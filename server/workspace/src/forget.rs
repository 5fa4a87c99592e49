//! `forget`: removes the store's copies of some files, or of the whole root.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Workspace;
use crate::error::{Context, Result};
use crate::paths::Location;
use crate::store::{self, Subfolder};

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForgetRequest {
    /// Files or folders, which need not exist any more [default: the whole root]
    #[arg(value_name = "PATH")]
    #[serde(alias = "path")]
    pub paths: Vec<String>,
}

pub struct Forgotten {
    pub copies: usize,
}

impl Workspace {
    pub(crate) fn forget(&self, request: &ForgetRequest) -> Result<Forgotten> {
        let targets: Vec<Location> = match request.paths.is_empty() {
            true => vec![self.top()],
            false => request.paths.iter().map(|path| self.root.locate(path)).collect::<Result<_>>()?,
        };
        // A commit under way may yet need its copies.
        let _lock = self.write_lock()?;
        let snapshots = self.store.listing(Subfolder::Snapshots);
        let keys = self.keys_under(&targets, &snapshots);
        let is_wanted = |file: &&PathBuf| store::key_of(file).is_some_and(|key| keys.contains(key));
        let copies: Vec<_> = snapshots.iter().filter(is_wanted).collect();
        let traces = [Subfolder::Vi, Subfolder::Known].map(|subfolder| self.store.listing(subfolder)).concat();
        let refused = self.refused_scripts_about(&targets);
        for file in copies.iter().copied().chain(traces.iter().filter(is_wanted)).chain(&refused) {
            if file.exists() {
                let removed = fs::remove_file(file).cannot("remove", file);
                removed.map_err(|error| error.with_hint("in a sandbox, run `stet forget` outside it"))?;
            }
        }
        Ok(Forgotten { copies: copies.len() })
    }

    /// The keys of the files at or under `targets`.
    fn keys_under(&self, targets: &[Location], snapshots: &[PathBuf]) -> HashSet<String> {
        let is_under = |path: &Path| targets.iter().any(|target| path.starts_with(&target.path));
        let owners: Vec<Option<PathBuf>> = snapshots.iter().map(|file| store::owner_of(file)).collect();
        let logged = self.log().into_iter().flat_map(|record| record.files);
        let logged = logged.flat_map(|file| [Some(file.path), file.moved_to]).flatten();
        let mut paths: Vec<PathBuf> = logged.map(|name| self.root().join(name)).collect();
        paths.extend(owners.iter().flatten().cloned().chain(targets.iter().map(|target| target.path.clone())));
        // A snapshot of format 1 does not name its file.
        if owners.contains(&None) {
            let walks =
                targets.iter().map(|target| ignore::WalkBuilder::new(&target.path).standard_filters(false).build());
            paths.extend(walks.flatten().flatten().map(ignore::DirEntry::into_path));
        }
        paths.iter().filter(|path| is_under(path)).map(|path| store::key(path)).collect()
    }

    /// A script holds new text for the files that it names.
    fn refused_scripts_about(&self, targets: &[Location]) -> Vec<PathBuf> {
        let root = store::key(self.root());
        let names = |script: &str, target: &Location| {
            target.path == self.root()
                || target.path.file_name().is_some_and(|name| script.contains(&*name.to_string_lossy()))
        };
        let mut scripts = self.store.listing(Subfolder::Refused);
        scripts.retain(|file| {
            let script = || fs::read_to_string(file).unwrap_or_default();
            store::key_of(file) == Some(&root) && targets.iter().any(|target| names(&script(), target))
        });
        scripts
    }
}
