//! One thing that `stet init` puts in one file: the server, the rules, a hook or an approval.

use std::path::{Path, PathBuf};

use super::block::Block;
use super::entry::{Entry, Found};
use super::files::File;
use super::ledger::{Before, Spots, WHOLE};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Server,
    Rules,
    /// What tells stet the rights of the agent that is calling.
    Permissions,
    Hook,
    Approval,
}

pub enum Form {
    Entry(Entry),
    Block(Block),
}

pub struct Piece {
    pub role: Role,
    /// Where it may be, in the agent's order of preference.
    pub files: Vec<PathBuf>,
    /// Which of them to make, if there is none.
    pub new_file: usize,
    /// What such a file holds before the piece is added.
    pub blank: &'static str,
    pub form: Form,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Rules => "rules",
            Self::Permissions => "permissions",
            Self::Hook => "hook",
            Self::Approval => "approval",
        }
    }
}

impl Piece {
    pub fn new(role: Role, files: Vec<PathBuf>, blank: &'static str, form: Form) -> Self {
        Self { role, files, new_file: 0, blank, form }
    }

    /// The file that has it, or else the one that should.
    pub fn file(&self) -> &Path {
        let has_it = |path: &&PathBuf| File::read(path).is_ok_and(|file| self.is_in(&file) == Ok(true));
        let existing = || self.files.iter().find(|path| path.is_file());
        self.files.iter().find(has_it).or_else(existing).unwrap_or(&self.files[self.new_file])
    }

    pub fn is_in(&self, file: &File) -> Result<bool, String> {
        match (&self.form, &file.after) {
            (Form::Block(block), Some(text)) => block.is_in(text),
            _ => Ok(self.entry_in(file)?.is_some()),
        }
    }

    pub fn entry_in(&self, file: &File) -> Result<Option<Found>, String> {
        match (&self.form, &file.after) {
            // A broken file that never names stet stands in the way of no removal.
            (Form::Entry(entry), Some(text)) if text.contains("stet") => entry.find(text),
            _ => Ok(None),
        }
    }

    pub fn is_outdated(&self, file: &File) -> bool {
        matches!((&self.form, &file.after), (Form::Block(block), Some(text)) if block.add(text).as_ref() != Ok(text))
    }

    pub fn add(&self, file: &mut File, program: &str, spots: &mut Spots) -> Result<(), String> {
        let text = match &file.after {
            Some(text) if !text.trim().is_empty() => text,
            blank => {
                spots.insert(WHOLE.to_owned(), blank.clone().map_or(Before::Nothing, Before::Text));
                self.blank
            }
        };
        file.after = Some(match &self.form {
            Form::Entry(entry) => entry.add(text, program, spots)?,
            Form::Block(block) => block.add(text)?,
        });
        Ok(())
    }

    pub fn remove(&self, file: &mut File, spots: &mut Spots) -> Result<(), String> {
        let (true, Some(text)) = (self.is_in(file)?, &file.after) else { return Ok(()) };
        let rest = match &self.form {
            Form::Entry(entry) => entry.remove(text, spots)?,
            Form::Block(block) => block.remove(text)?,
        };
        let is_named_for_stet = file.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("stet."));
        file.after = match (rest == self.blank).then(|| spots.remove(WHOLE)) {
            Some(Some(Before::Nothing)) => None,
            Some(Some(Before::Text(before))) => Some(before),
            Some(None) if is_named_for_stet => None,
            _ => Some(rest),
        };
        Ok(())
    }
}
