//! Asks a server what a file's move changes in the files that import it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use stet_core::references::{FileId, Files};
use stet_core::{Edit, Replacement};

use super::session::{offset, path_of, uri};
use super::table::Row;
use crate::Workspace;
use crate::paths::Location;
use crate::refs::Tree;

impl Workspace {
    /// The edits for `moves`, which are in one language. None, unless each one is to a text of the project.
    pub(crate) fn import_updates(
        &self,
        tree: &Tree,
        language: &str,
        moves: &[(FileId, &Location)],
    ) -> BTreeMap<FileId, Edit> {
        let mut edits = BTreeMap::new();
        let uris = |(file, to): &(FileId, &Location)| json!({ "oldUri": uri(&tree.location(*file).path), "newUri": uri(&to.path) });
        let params = json!({ "files": Vec::from_iter(moves.iter().map(uris)) });
        _ = self.with_server(language, tree, |session, deadline| {
            if session.capabilities.pointer("/workspace/fileOperations/willRename").is_none() {
                return Ok(());
            }
            let mut ask = |more: &[FileId]| {
                let files = moves.iter().map(|(file, _)| file).chain(more);
                session.show(files.filter_map(|&file| tree.try_view(file).ok()).chain(tree.unsaved()));
                session.wait_until_loaded(deadline)?;
                let answer = session.connection.request("workspace/willRenameFiles", params.clone(), deadline)?;
                Ok(self.edits_in(&answer, tree, session.row))
            };
            // Its own reading of a file, as of one with a BOM, may have other positions. So it is given each text.
            let touched: Vec<FileId> = ask(&[])?.into_keys().collect();
            edits = ask(&touched)?;
            edits.retain(|file, _| touched.contains(file));
            Ok(())
        });
        edits
    }

    fn edits_in(&self, answer: &Value, tree: &Tree, row: &Row) -> BTreeMap<FileId, Edit> {
        let by_uri = answer["changes"].as_object().into_iter().flatten().map(|(uri, edits)| (json!(uri), edits));
        let listed = answer["documentChanges"].as_array().into_iter().flatten();
        let edit = |(uri, edits): (Value, &Value)| {
            let path = path_of(&uri).filter(|path| path.starts_with(self.root()))?;
            let file = tree.paths().binary_search(&self.root.name(&path)).ok()?;
            let text = tree.try_view(file).ok().filter(|view| row.reads(view))?.text();
            let replacement = |edit: &Value| {
                let range = offset(text, &edit["range"]["start"])?..offset(text, &edit["range"]["end"])?;
                (range.start <= range.end)
                    .then_some(Replacement::new(range, edit["newText"].as_str()?.replace("\r\n", "\n")))
            };
            Some((file, Edit::new(edits.as_array()?.iter().map(replacement).collect::<Option<_>>()?).ok()?))
        };
        let all = by_uri.chain(listed.map(|change| (change["textDocument"]["uri"].clone(), &change["edits"])));
        all.map(edit).collect::<Option<_>>().unwrap_or_default()
    }
}
