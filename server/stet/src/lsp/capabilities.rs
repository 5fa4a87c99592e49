//! What the client says that it can do.

use serde_json::{Map, Value, json};
use tower_lsp_server::ls_types::ClientCapabilities;

#[derive(Debug, Clone, Copy, Default)]
pub struct Capabilities {
    pub applies_edits: bool,
    pub has_document_changes: bool,
    pub nests_symbols: bool,
}

impl Capabilities {
    pub fn of(declared: &ClientCapabilities) -> Self {
        // A script that declares nothing at all gets versioned edits, the safest kind.
        let is_bare = *declared == ClientCapabilities::default();
        let workspace = declared.workspace.as_ref();
        let edits = workspace.and_then(|workspace| workspace.workspace_edit.as_ref());
        let symbols = declared.text_document.as_ref().and_then(|document| document.document_symbol.as_ref());
        Self {
            applies_edits: is_bare || workspace.is_some_and(|workspace| workspace.apply_edit == Some(true)),
            // Neovim names only its resource operations, which can come in no other form.
            has_document_changes: is_bare
                || edits.is_some_and(|edits| edits.document_changes.unwrap_or(edits.resource_operations.is_some())),
            nests_symbols: symbols.is_some_and(|symbols| symbols.hierarchical_document_symbol_support == Some(true)),
        }
    }

    /// A `WorkspaceEdit` in a form that the client knows. `None` if that form cannot create, move or delete its files.
    pub fn workspace_edit(self, document_changes: Vec<Value>) -> Option<Value> {
        if self.has_document_changes {
            return Some(json!({ "documentChanges": document_changes }));
        }
        let by_uri =
            |mut change: Value| Some((change["textDocument"]["uri"].as_str()?.to_owned(), change["edits"].take()));
        Some(json!({ "changes": document_changes.into_iter().map(by_uri).collect::<Option<Map<_, _>>>()? }))
    }
}
