//! Refused scripts, kept so that the good directives are never typed twice.

use std::path::PathBuf;

use stet_core::document::blob_id;
use stet_core::script::{self, Retry};

use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::store::Subfolder;

const ID_DIGITS: usize = 6;

impl Workspace {
    /// Gives the id for `@@@ retry`, unless the store cannot take it.
    pub(super) fn keep_refused(&self, script: &str) -> Option<String> {
        let digest = blob_id(script.as_bytes());
        let is_free = |id: &&str| self.refused(id).is_none_or(|other| other == script);
        let id = (ID_DIGITS..=digest.len()).map(|digits| &digest[..digits]).find(is_free)?;
        self.store.put(&self.folder_file(id), self.folder()).ok()?;
        self.store.put(&self.refused_file(id), script.as_bytes()).ok().map(|()| id.to_owned())
    }

    /// The refused script less what `retry` drops, followed by the new sections of `typed`.
    pub(super) fn retried(&self, retry: &Retry, typed: &str) -> Result<String> {
        let unknown = || {
            Error::new(ErrorKind::Expired, format!("there is no refused script {}, or it has expired", retry.id))
                .with_hint("send the whole script")
        };
        let kept =
            script::without(&self.refused(&retry.id).ok_or_else(unknown)?, &retry.without).map_err(Error::refused)?;
        // Its paths could name other files from here.
        if let Some(folder) = self.store.read_latest(&self.folder_file(&retry.id)).filter(|was| was != self.folder()) {
            let why = format!("script {} was sent from {}", retry.id, String::from_utf8_lossy(&folder));
            return Err(Error::refused(why).with_hint("send the retry from that folder"));
        }
        let new =
            typed.split_inclusive('\n').skip(retry.line).skip_while(|line| line.trim().is_empty()).collect::<String>();
        if !new.is_empty() && !new.starts_with("@@@") {
            let why = "after `@@@ retry`, new directives need their `@@@ PATH BLOB` line; send the same retry with it";
            return Err(Error::refused(why));
        }
        Ok(kept + &new)
    }

    fn refused(&self, id: &str) -> Option<String> {
        let is_id = id.len() >= ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let script = is_id.then(|| String::from_utf8(self.store.read_latest(&self.refused_file(id))?).ok())??;
        blob_id(script.as_bytes()).starts_with(id).then_some(script)
    }

    fn folder(&self) -> &[u8] {
        self.root.here().as_os_str().as_encoded_bytes()
    }

    fn folder_file(&self, id: &str) -> PathBuf {
        self.refused_file(&format!("{id}-folder"))
    }

    fn refused_file(&self, id: &str) -> PathBuf {
        self.store.file(Subfolder::Refused, self.root(), &format!("-{id}"))
    }
}
