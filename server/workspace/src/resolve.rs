//! `resolve`: where a place of a snapshot, or of the live text, is in the live text.

use std::ops::Range;

use serde::Deserialize;
use stet_core::merge;
use stet_core::place::Place;

use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;

#[derive(Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResolveRequest {
    pub path: String,
    /// Lines or a symbol
    pub place: String,
    /// The snapshot that the place is in [default: the live text]
    #[arg(long)]
    pub blob: Option<String>,
}

pub struct Resolved {
    pub live: View,
    pub bytes: Range<usize>,
}

impl Workspace {
    pub(crate) fn resolve(&self, ResolveRequest { path, place, blob }: &ResolveRequest) -> Result<Resolved> {
        let live = self.view(path)?;
        let base = blob
            .as_ref()
            .map(|blob| self.snapshot(path, blob))
            .transpose()?
            .map_or_else(|| live.clone(), |(view, _)| view);
        let about = |why: &dyn std::fmt::Display| Error::about(&live.location.name, why);
        let target =
            place.parse::<Place>().map_err(|why| about(&why))?.resolve(base.source()).map_err(|why| about(&why))?;
        let gone = || about(&format!("`{place}` is gone, or could now be in several places; read the file again"));
        let range = merge::locate(base.source(), target.range, live.source()).ok_or_else(gone)?;
        Ok(Resolved { live, bytes: range })
    }
}
