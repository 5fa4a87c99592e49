//! The record of a commit under way, from which the next process can end it.
//!
//! The file is one letter for the phase, which is rewritten in place so that a full disk cannot stop it, and then JSON.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::step::{Action, Step};
use crate::error::{Context, Result};
use crate::history::Record;
use crate::store::private;

const NAME: &str = "journal";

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
    pub fn new(store: &Path, log: PathBuf, record: Record) -> Self {
        Self { file: store.join(NAME), steps: Vec::new(), folders: Vec::new(), buffers: Vec::new(), log, record }
    }

    pub fn exists(store: &Path) -> bool {
        store.join(NAME).exists()
    }

    /// A journal that does not parse was never finished, so nothing followed it and it is dropped.
    pub fn load(store: &Path) -> Option<(Self, Phase)> {
        let file = store.join(NAME);
        let bytes = fs::read(&file).ok()?;
        let parsed = bytes.split_first().and_then(|(&letter, json)| {
            let phase = [Phase::Staging, Phase::Applying, Phase::Done, Phase::RollingBack]
                .into_iter()
                .find(|&phase| phase as u8 == letter)?;
            Some((Self { file: file.clone(), ..serde_json::from_slice(json).ok()? }, phase))
        });
        if parsed.is_none() {
            let _ = fs::remove_file(&file);
        }
        parsed
    }

    pub fn open(&self) -> Result<()> {
        let mut bytes = vec![Phase::Staging as u8];
        serde_json::to_writer(&mut bytes, self).cannot("write", &self.file)?;
        private()
            .create(true)
            .truncate(true)
            .open(&self.file)
            .and_then(|mut file| file.write_all(&bytes))
            .cannot("write", &self.file)?;
        self.folders.iter().try_for_each(|folder| fs::create_dir_all(folder).cannot("create", folder))
    }

    pub fn enter(&self, phase: Phase) -> Result<()> {
        // One rename is atomic by itself, so the commonest commit needs no sync here.
        let is_atomic = matches!(&self.steps[..], [] | [Step { action: Action::Swap | Action::Create, .. }]);
        let write = || -> io::Result<()> {
            let mut file = private().open(&self.file)?;
            file.write_all(&[phase as u8])?;
            if is_atomic || phase == Phase::Done { Ok(()) } else { file.sync_all() }
        };
        write().cannot("write", &self.file)
    }

    /// If this fails the journal stays, and the next command tries again.
    pub fn roll_back(&self) -> Result<()> {
        let _ = self.enter(Phase::RollingBack);
        self.steps.iter().rev().try_for_each(|step| step.revert().cannot("restore", &step.path))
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
