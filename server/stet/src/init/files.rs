//! The files that one run of `stet init` changes: read once, changed in memory, then written together.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::ledger::{Before, Ledger, WHOLE};
use super::write::{naming, write};

const BOM: &str = "\u{feff}";

pub struct File {
    /// With links followed, so that a link stays a link.
    pub path: PathBuf,
    has_bom: bool,
    /// `None`: there is no such file.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self, String> {
        let existing = path.ancestors().find(|each| each.symlink_metadata().is_ok()).unwrap_or(path);
        let mut real =
            dunce::canonicalize(existing).map_err(|error| format!("its link can't be followed ({error})"))?;
        real.extend(path.strip_prefix(existing).into_iter().flatten());
        let saved = match existing == path {
            true if !real.is_file() => return Err("it is not a file".to_owned()),
            true => Some(fs::read_to_string(&real).map_err(|error| format!("it can't be read ({error})"))?),
            false if !existing.is_dir() => return Err(format!("{} is not a folder", existing.display())),
            false => None,
        };
        let has_bom = saved.as_ref().is_some_and(|saved| saved.starts_with(BOM));
        let before = saved.map(|saved| saved.strip_prefix(BOM).unwrap_or(&saved).to_owned());
        Ok(Self { path: real, has_bom, after: before.clone(), before })
    }

    pub fn is_changed(&self) -> bool {
        self.before != self.after
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().skip(1)
    }

    pub fn note_new_folders(&self, ledger: &mut Ledger) {
        for folder in self.folders().take_while(|folder| !folder.exists()) {
            ledger.spots(folder).insert(WHOLE.to_owned(), Before::Nothing);
        }
    }

    /// Writes or deletes the file. The folders that were made for it go with it, unless they hold more by now.
    pub fn save(&self, ledger: &mut Ledger, private: bool) -> io::Result<()> {
        if let Some(after) = &self.after {
            return write(&self.path, &String::from_iter([if self.has_bom { BOM } else { "" }, after]), private);
        }
        fs::remove_file(&self.path).map_err(naming(&self.path))?;
        for folder in self.folders() {
            if !ledger.spots(folder).contains_key(WHOLE) || fs::remove_dir(folder).is_err() {
                break;
            }
            ledger.spots(folder).clear();
        }
        Ok(())
    }
}
