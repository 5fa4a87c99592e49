//! The record of a commit under way, from which the next process can end it.
//!
//! The file is one letter for the phase, which is rewritten in place so that a full disk cannot stop it, and then JSON.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::durable::{sync, sync_folder};
use super::step::{Action, Step};
use crate::error::{Context, Result};
use crate::history::Record;
use crate::parallel::try_each_syncing;
use crate::store::{in_folder, private};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    /// No user's file has changed.
    Staging = b'S',
    Applying = b'A',
    /// Every file and buffer has its edit. Only scratch files are left.
    Done = b'D',
    RollingBack = b'R',
}

#[derive(Serialize, Deserialize)]
pub struct Journal {
    #[serde(skip)]
    file: PathBuf,
    pub steps: Vec<Step>,
    /// To be made, outermost first.
    pub folders: Vec<PathBuf>,
    /// Each buffer to be edited, with a digest of its text after.
    pub buffers: Vec<(PathBuf, String)>,
    pub log: PathBuf,
    pub record: Record,
}

impl Journal {
    pub fn new(file: PathBuf, log: PathBuf, record: Record) -> Self {
        Self { file, steps: Vec::new(), folders: Vec::new(), buffers: Vec::new(), log, record }
    }

    /// A journal that does not parse was never finished, so nothing followed it and it is dropped.
    pub fn load(file: &Path) -> Option<(Self, Phase)> {
        let bytes = fs::read(file).ok()?;
        let parsed = bytes.split_first().and_then(|(&letter, json)| {
            let phase = [Phase::Staging, Phase::Applying, Phase::Done, Phase::RollingBack]
                .into_iter()
                .find(|&phase| phase as u8 == letter)?;
            Some((Self { file: file.to_owned(), ..serde_json::from_slice(json).ok()? }, phase))
        });
        if parsed.is_none() {
            let _ = fs::remove_file(file);
        }
        parsed
    }

    pub fn open(&self) -> Result<()> {
        let mut bytes = vec![Phase::Staging as u8];
        serde_json::to_writer(&mut bytes, self).cannot("write", &self.file)?;
        in_folder(&self.file, || private().create(true).truncate(true).open(&self.file))
            .and_then(|mut file| file.write_all(&bytes))
            .cannot("write", &self.file)?;
        self.folders.iter().try_for_each(|folder| fs::create_dir_all(folder).cannot("create", folder))
    }

    /// Also holds the scratch files of steps that write in place.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// One rename is atomic by itself, so the commonest commit syncs only its new content.
    fn is_atomic(&self) -> bool {
        matches!(&self.steps[..], [] | [Step { action: Action::Swap | Action::Create, .. }])
    }

    /// The renames must all be on disk before the journal and the backups go.
    pub fn sync_folders(&self) -> Result<()> {
        let names = self.steps.iter().flat_map(Step::paths).chain(self.folders.iter().map(PathBuf::as_path));
        let folders: BTreeSet<&Path> = names.filter(|_| !self.is_atomic()).filter_map(Path::parent).collect();
        try_each_syncing(&Vec::from_iter(folders), |folder| sync_folder(folder).cannot("sync", folder))
    }

    pub fn enter(&self, phase: Phase) -> Result<()> {
        let write = || -> io::Result<()> {
            let mut file = private().open(&self.file)?;
            file.write_all(&[phase as u8])?;
            if self.is_atomic() || phase == Phase::Done {
                Ok(())
            } else {
                sync(&file).and_then(|()| sync_folder(self.folder()))
            }
        };
        write().cannot("write", &self.file)
    }

    /// If this fails the journal stays, and the next command tries again.
    pub fn roll_back(&self) -> Result<()> {
        let _ = self.enter(Phase::RollingBack);
        self.steps.iter().rev().try_for_each(|step| step.revert().cannot("restore", &step.path))?;
        // The files are as they were, whether or not this works.
        let _ = self.sync_folders();
        Ok(())
    }

    /// Removes the scratch files, then the journal. Any that cannot go keep the journal, for the next command.
    pub fn close(&self, finished: bool) {
        let cleared = self.steps.iter().filter(|step| step.clear().is_err()).count() == 0;
        for folder in self.folders.iter().rev().filter(|_| !finished) {
            let _ = fs::remove_dir(folder);
        }
        if cleared {
            let _ = fs::remove_file(&self.file);
        }
    }
}
