//! The requests that the server answers: the handshake, symbols and commands.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use stet_workspace::bridge::Host;
use stet_workspace::store::Store;
use stet_workspace::{Control, ErrorKind, Output, Settings, work_tree};
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{
    DidChangeWorkspaceFoldersParams, DocumentSymbolParams, DocumentSymbolResponse, ExecuteCommandParams,
    InitializeParams, InitializeResult, TextDocumentSyncKind, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::capabilities::Capabilities;
use super::client::{Client, Identity};
use super::commands::{self, Command, Done};
use super::documents::canonical;
use super::roots::Roots;
use super::{lock, symbols, uri};

#[derive(Clone)]
pub struct Server {
    client: Arc<Client>,
    roots: Arc<Roots>,
    output: Output,
}

#[derive(Default, Deserialize)]
struct Options {
    symbols: Option<bool>,
    editor: Option<bool>,
    edited: Option<bool>,
    commands: Option<bool>,
}

impl Server {
    pub fn new(client: &Arc<Client>, settings: Settings, budget: usize) -> Self {
        let roots = Arc::new(Roots::new(client, settings));
        Self { client: Arc::clone(client), roots, output: Output { budget, json: true } }
    }

    /// `workspace/executeCommand`. It blocks.
    pub fn execute(&self, params: Value, control: Control) -> Result<Done> {
        let params: ExecuteCommandParams =
            serde_json::from_value(params).map_err(|why| Error::invalid_params(why.to_string()))?;
        let command = Command::parse(&params.command, params.arguments).map_err(Error::invalid_params)?;
        let run = AssertUnwindSafe(|| command.run(&self.client, &self.roots, self.output, control));
        let done = catch_unwind(run).map_err(|_| failed("the command panicked"))?;
        if done.result["kind"] == json!(ErrorKind::Cancelled) { Err(Error::request_cancelled()) } else { Ok(done) }
    }

    /// Gives the folder in which other processes find this server.
    fn listen(&self) -> std::result::Result<String, String> {
        let store = Store::default_folder().and_then(Store::open).map_err(|why| why.to_string())?;
        let host = Host::listen(store.folder(), self.client.name(), self.client.clone());
        let host = host.map_err(|why| format!("cannot listen in {}: {why}", store.folder().display()))?;
        Ok(lock(&self.client.documents).host.insert(host).folder().display().to_string())
    }

    fn publish_folders(&self) {
        let folders = self.roots.all().into_iter().flatten().map(|folder| canonical(&folder));
        let roots = folders.map(|folder| work_tree(&folder).to_owned()).collect();
        self.client.rescope(|scope| scope.roots = roots);
    }

    async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(&Client, &Roots) -> T + Send + 'static) -> Result<T> {
        let (client, roots) = (Arc::clone(&self.client), Arc::clone(&self.roots));
        tokio::task::spawn_blocking(move || work(&client, &roots)).await.map_err(failed)
    }
}

fn failed(why: impl ToString) -> Error {
    Error { code: ErrorCode::InternalError, message: why.to_string().into(), data: None }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // Lua writes an empty table as a list.
        let options = params.initialization_options.filter(Value::is_object).map(serde_json::from_value::<Options>);
        let options = options.transpose().map_err(|why| Error::invalid_params(why.to_string()))?.unwrap_or_default();
        let name = params.client_info.map_or_else(|| "an editor".to_owned(), |info| info.name);
        let name = format!("{name} (process {})", params.process_id.unwrap_or_else(std::process::id));
        let has_extension = options.editor == Some(true);
        self.client.identity.get_or_init(|| Identity {
            name,
            has_extension,
            follows_edits: options.edited == Some(true),
            capabilities: Capabilities::of(&params.capabilities),
        });

        #[expect(deprecated, reason = "clients with one folder still send only this")]
        let root = params.root_uri;
        let mut folders: Vec<_> = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).collect();
        folders.extend(root.filter(|_| folders.is_empty()));
        *lock(&self.roots.folders) = folders.iter().filter_map(|folder| uri::to_path(folder.as_str())).collect();

        let bridge = self.listen().map(|folder| json!({ "folder": folder })).unwrap_or_else(|why| {
            self.client.warn(&format!("agents cannot reach this editor's buffers: {why}"));
            json!({ "error": why })
        });
        self.publish_folders();
        // Ranged changes drift in some clients, and a wrong text means a wrong edit.
        let change = if has_extension { TextDocumentSyncKind::NONE } else { TextDocumentSyncKind::FULL };
        let symbols = (options.symbols != Some(false)).then_some(true);
        let capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": change, "save": !has_extension },
            "documentSymbolProvider": symbols,
            "workspaceSymbolProvider": symbols,
            "executeCommandProvider": (options.commands != Some(false)).then(|| json!({ "commands": commands::names() })),
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            "experimental": { "bridge": bridge },
        });
        let about = json!({ "name": "stet", "version": env!("CARGO_PKG_VERSION") });
        serde_json::from_value(json!({ "capabilities": capabilities, "serverInfo": about })).map_err(failed)
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [added, removed] = [params.event.added, params.event.removed]
            .map(|folders| folders.iter().filter_map(|folder| uri::to_path(folder.uri.as_str())).collect::<Vec<_>>());
        let mut folders = lock(&self.roots.folders);
        folders.retain(|folder| !removed.contains(folder) && !added.contains(folder));
        folders.extend(added);
        drop(folders);
        self.publish_folders();
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let uri = params.text_document.uri;
        self.blocking(move |client, roots| {
            let nested = symbols::of_document(client, roots, uri.as_str())?;
            Some(match client.capabilities().nests_symbols {
                true => DocumentSymbolResponse::Nested(nested),
                false => DocumentSymbolResponse::Flat(symbols::flatten(nested, None, &uri)),
            })
        })
        .await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        // Cancelling drops this future, and so tells the search to stop.
        let wanted = Arc::new(());
        let watch = Arc::downgrade(&wanted);
        let is_wanted = move || watch.strong_count() > 0;
        let found = self.blocking(move |client, roots| symbols::search(client, roots, &params.query, &is_wanted));
        Ok(Some(WorkspaceSymbolResponse::Flat(found.await?.map_err(failed)?)))
    }
}
