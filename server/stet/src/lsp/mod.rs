//! `stet lsp`: the language server. docs/protocol.md describes what it speaks.
//!
//! One loop takes the client's messages in order, so a document is up to date before any later reply is seen.
//! Commands run on blocking threads, and reach documents through [`client::Client`], as other processes do.

mod capabilities;
mod client;
mod commands;
mod documents;
mod editor;
mod extension;
mod gutter;
mod hunks;
mod marks;
mod peer;
mod plain;
mod positions;
mod review;
mod roots;
mod running;
mod server;
mod symbols;
mod synced;
mod uri;

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use stet_workspace::Settings;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower::Service;
use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Id, Request, Response};

use self::client::Client;
use self::commands::Done;
use self::peer::{Incoming, Peer};
use self::running::Running;
use self::server::Server;
pub use self::uri::path_or_uri;

/// Commands past this many wait their turn.
const MOST_THREADS: usize = 16;

/// Serves until `exit` or the end of input. `budget` limits each reply; 0 is no limit.
pub fn run(settings: Settings, budget: usize) -> io::Result<()> {
    let (sender, messages) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        std::iter::from_fn(|| peer::read(&mut stdin)).try_for_each(|message| sender.send(message).ok())
    });
    let (peer, writer) = Peer::on_stdout();
    let client = Client::new(peer);
    let (service, _) = LspService::new(|_| Server::new(&client, settings, budget));
    let runtime = tokio::runtime::Builder::new_current_thread().max_blocking_threads(MOST_THREADS).build()?;
    let is_orderly = runtime.block_on(serve(service, &client, messages));
    client.peer.finish();
    // It fails only if the client has stopped reading.
    let _ = writer.join();
    if !is_orderly {
        std::process::exit(1);
    }
    Ok(())
}

/// Gives `false` for an `exit` with no `shutdown` before it.
async fn serve(
    mut service: LspService<Server>,
    client: &Arc<Client>,
    mut messages: mpsc::UnboundedReceiver<Incoming>,
) -> bool {
    let mut running = JoinSet::new();
    let (commands, mut is_shut_down, mut is_orderly) = (Running::default(), false, true);
    while let Some(message) = messages.recv().await {
        while running.try_join_next().is_some() {}
        client.is_silent.store(false, Ordering::Relaxed);
        let (method, id, mut params) = match message {
            Incoming::Request(request) => request.into_parts(),
            Incoming::Response(response) => {
                client.peer.answered(response);
                continue;
            }
            Incoming::Malformed(error) => {
                client.peer.send(&error);
                continue;
            }
        };
        if let Some(event) = method.strip_prefix("textDocument/did") {
            if let Err(problem) = client.notice(event, params.unwrap_or_default()) {
                client.warn(&format!("{method} failed, so agents may not see that document: {problem}"));
            }
            continue;
        }
        match (&*method, id.clone()) {
            ("exit", _) => {
                is_orderly = is_shut_down;
                break;
            }
            ("$/cancelRequest", _) => {
                let id = params.as_ref().and_then(|params| Id::deserialize(&params["id"]).ok());
                id.inspect(|id| commands.cancel(id));
            }
            ("shutdown", _) => is_shut_down = client.identity.get().is_some(),
            ("stet/unsaved", _) => {
                let uris = params.as_ref().and_then(|params| params.get("uris"));
                lock(&client.documents).unsaved = uris.and_then(|uris| Vec::deserialize(uris).ok());
                client.publish_saved();
                continue;
            }
            ("stet/reviewMode", _) => {
                client.rescope(|scope| scope.reviews = params.is_some_and(|params| params["on"] == true));
                continue;
            }
            // tower-lsp would copy the result, and would call an edit cancelled that then lands all the same.
            ("workspace/executeCommand", Some(id)) if client.identity.get().is_some() && !is_shut_down => {
                let (params, server, client) =
                    (params.unwrap_or_default(), service.inner().clone(), Arc::clone(client));
                let entry = commands.enter(id.clone(), &client, params["workDoneToken"].clone());
                running.spawn_blocking(move || {
                    let outcome = server.execute(params, entry.control.clone());
                    drop(entry);
                    match outcome {
                        Ok(Done { result, read_in }) => {
                            client.peer.write_reply(id, result);
                            read_in.inspect(|workspace| workspace.prepare());
                        }
                        Err(error) => client.peer.send(&Response::from_error(id, error)),
                    }
                });
                continue;
            }
            _ => {}
        }
        params.iter_mut().for_each(uri::repair);
        let is_in_order = id.is_none() || method == "initialize";
        let request = id.into_iter().fold(Request::build(method), |request, id| request.id(id));
        let call = service.call(params.into_iter().fold(request, |request, params| request.params(params)).finish());
        let client = Arc::clone(client);
        let answer = async move {
            if let Ok(Some(response)) = call.await {
                client.peer.send(&response);
            }
        };
        if is_in_order {
            answer.await;
        } else {
            running.spawn(answer);
        }
    }
    // Commands under way are refused if they need the client, and finished if not.
    client.peer.hang_up();
    while running.join_next().await.is_some() {}
    lock(&client.documents).host = None;
    is_orderly
}

/// A panic in one command must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
