//! Names for MCP connections, which outlast a server's restart.
//!
//! A server holds a lock on a numbered file, for its client and folder, while it lives. One that starts takes the place,
//! and so the name, of one that has ended: of the same parent process if there is one, else of the latest.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::{Store, Subfolder, in_folder, key, private};
use crate::unique::unique_name;

pub struct Connection {
    pub name: String,
    _lock: Option<File>,
}

impl Connection {
    /// For `client`, whose server runs in `folder`. With no store, the name is one that no later server will have.
    pub fn open(client: &str, folder: &Path) -> Self {
        let store = Store::default_folder().and_then(|usual| Store::open_for(usual, folder));
        let connection = store.ok().and_then(|store| store.connect(client, folder).ok());
        connection.unwrap_or_else(|| Self { name: unique_name(), _lock: None })
    }
}

impl Store {
    fn connect(&self, client: &str, folder: &Path) -> io::Result<Connection> {
        let owner = folder.join(key(Path::new(client)));
        let path = |number: usize| self.file(Subfolder::Connections, &owner, &format!("-{number}"));
        let claim = |number: usize| -> io::Result<Option<File>> {
            let path = path(number);
            let file = in_folder(&path, || private().read(true).create(true).open(&path))?;
            match file.try_lock() {
                Err(std::fs::TryLockError::WouldBlock) => Ok(None),
                locked => locked.map(|()| Some(file)).map_err(io::Error::from),
            }
        };
        let parent = parent_process();
        let known = (0..).take_while(|&number| path(number).exists()).count();
        let free = (0..known).filter_map(|number| Some((number, claim(number).ok()??)));
        let mut best = free.max_by_key(|(_, file)| {
            let mut last_parent = String::new();
            let has_same_parent = (&*file).read_to_string(&mut last_parent).is_ok() && last_parent == parent;
            (has_same_parent, file.metadata().and_then(|about| about.modified()).ok())
        });
        let mut numbers = known..;
        let (number, mut file) = loop {
            if let Some(best) = best {
                break best;
            }
            let number = numbers.next().unwrap_or_default();
            best = claim(number)?.map(|file| (number, file));
        };
        file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(parent.as_bytes()))?;
        Ok(Connection { name: format!("{}-{number}", &key(&owner)[..6]), _lock: Some(file) })
    }
}

#[cfg(unix)]
fn parent_process() -> String {
    std::os::unix::process::parent_id().to_string()
}

#[cfg(not(unix))]
fn parent_process() -> String {
    "unknown".to_owned()
}
