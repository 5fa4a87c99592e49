//! Asks a server what a file's move changes in the files that import it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use stet_core::references::{FileId, Files};
use stet_core::{Edit, Replacement};

use super::session::{offset, path_of, uri};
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
        let mut answer = Value::Null;
        _ = self.with_server(language, tree, |session, deadline| {
            if session.capabilities.pointer("/workspace/fileOperations/willRename").is_some() {
                session.show(moves.iter().filter_map(|(file, _)| tree.try_view(*file).ok()).chain(tree.unsaved()));
                session.wait_until_loaded(deadline)?;
                let files = moves
                    .iter()
                    .map(|(file, to)| json!({ "oldUri": uri(&tree.location(*file).path), "newUri": uri(&to.path) }));
                answer = session.connection.request(
                    "workspace/willRenameFiles",
                    json!({ "files": Vec::from_iter(files) }),
                    deadline,
                )?;
            }
            Ok(())
        });
        let by_uri = answer["changes"].as_object().into_iter().flatten().map(|(uri, edits)| (json!(uri), edits));
        let listed = answer["documentChanges"].as_array().into_iter().flatten();
        let edit = |(uri, edits): (Value, &Value)| {
            let path = path_of(&uri).filter(|path| path.starts_with(self.root()))?;
            let file = tree.paths().binary_search(&self.root.name(&path)).ok()?;
            let text = tree.try_view(file).ok()?.text();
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
