//! What stood in each spot before `stet init` wrote there.
//!
//! A config can't show whether its `mcpServers`, or the file itself, was there before. The ledger, kept in the store,
//! can. Without it (in someone else's checkout) removal still works, and leaves the emptied containers.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Before {
    Nothing,
    Text(String),
}

/// One file's or folder's spots: `WHOLE`, or a path of keys inside it.
pub type Spots = BTreeMap<String, Before>;

pub const WHOLE: &str = "";

pub struct Ledger {
    file: PathBuf,
    paths: BTreeMap<String, Spots>,
}

impl Ledger {
    pub fn open(store: &Path) -> io::Result<Self> {
        let file = store.join("init.json");
        let paths = match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(io::Error::from),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            Err(error) => Err(error),
        };
        Ok(Self { paths: paths.map_err(super::write::naming(&file))?, file })
    }

    pub fn spots(&mut self, path: &Path) -> &mut Spots {
        self.paths.entry(path.to_string_lossy().into_owned()).or_default()
    }

    pub fn save(&mut self) -> io::Result<()> {
        self.paths.retain(|_, spots| !spots.is_empty());
        super::write::write(&self.file, &serde_json::to_string_pretty(&self.paths)?, true)
    }
}
