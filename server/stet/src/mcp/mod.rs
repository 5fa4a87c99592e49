//! `stet mcp`: the command line's operations and text, as MCP tools on stdio.

mod engine;
mod hosts;
mod progress;
mod queue;
mod root;
mod stdio;
mod tools;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InputRequest,
    InputRequiredResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::sync::{Mutex, oneshot};

use engine::Engine;
use hosts::Extras;
use progress::ProgressReporter;
use queue::Queue;
use root::Roots;
use stet_hosts::settings::codex::SANDBOX_STATE;
use stet_workspace::store::Connection;
use stet_workspace::{Call, Caller, Control, Output, Request, Settings, work_tree};

use crate::render::Status;

const BUDGET: usize = 32_000;
/// As much as the command line's main thread has, so that deeply nested code parses here too.
const STACK: usize = 8 << 20;

struct Server {
    settings: Settings,
    budget: Option<usize>,
    working_folder: PathBuf,
    /// Tells this connection from every other.
    connection: OnceLock<Connection>,
    queue: Queue,
    roots: Mutex<Roots>,
    engine: Arc<Engine>,
}

pub fn run(settings: Settings, budget: Option<usize>) -> io::Result<()> {
    let queue = Queue::default();
    let server = Server {
        settings,
        budget,
        working_folder: dunce::canonicalize(".")?,
        connection: OnceLock::new(),
        queue: queue.clone(),
        roots: Mutex::default(),
        engine: Arc::default(),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK).build()?;
    let outcome = runtime.block_on(stdio::with(async |streams| {
        let outcome = match server.serve(streams).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        };
        // An edit that has begun finishes, even if the client has gone.
        drop(queue.enter(false).await);
        outcome
    }));
    // The thread that reads stdin may never return.
    runtime.shutdown_background();
    outcome
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.experimental = Some([(SANDBOX_STATE.to_owned(), Default::default())].into());
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("stet", env!("CARGO_PKG_VERSION")))
            .with_instructions(crate::guide::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        let extras = Extras::take(&mut arguments);
        let decoded = match tools::decode(&request.name, arguments) {
            Ok(decoded) => decoded,
            Err(fault) if !Request::names().iter().any(|name| *name == request.name) => {
                return Err(ErrorData::invalid_params(fault, None));
            }
            Err(fault) => return Ok(result(false, fault)),
        };
        let reporter = ProgressReporter::new(&self.queue, decoded.is_a_change());
        let roots = request.input_responses.and_then(|mut answers| answers.remove("roots"));
        reporter.follow(&context, self.run(decoded, extras, roots, &context, reporter.control.clone())).await
    }
}

impl Server {
    /// `sent_roots`: the client's answer, if it was asked for its roots in an earlier reply.
    async fn run(
        &self,
        decoded: Request,
        mut extras: Extras,
        sent_roots: Option<Value>,
        context: &RequestContext<RoleServer>,
        control: Control,
    ) -> Result<CallToolResponse, ErrorData> {
        let turn = self.queue.enter(!decoded.is_a_change()).await;
        let mut roots = self.roots.lock().await;
        if self.settings.root.is_none() && context.client_capabilities().is_some_and(|it| it.roots.is_some()) {
            // From this version on a server can't ask: it replies that it needs them, and is called again.
            let is_stateless = context.protocol_version().is_some_and(|it| it >= ProtocolVersion::V_2026_07_28);
            match sent_roots {
                Some(answer) => roots.take(&answer),
                None if is_stateless => return Ok(roots_needed()),
                None => roots.ask(context).await,
            }
        }
        let client = context.client_info().map(|info| info.name).unwrap_or_default();
        let host_rules = context.meta.get(SANDBOX_STATE).cloned().or(extras.host_rules.take()).unwrap_or_default();
        // Codex's threads share a server.
        let session = context.meta.get("threadId").and_then(Value::as_str);
        let connection =
            || self.connection.get_or_init(|| Connection::open(&client, &self.working_folder)).name.clone();
        let caller = Caller::of_mcp(&client, session, connection, host_rules);
        let (mut settings, engine) = (self.settings.clone(), Arc::clone(&self.engine));
        settings.root = settings.root.or_else(|| roots.choose(&self.working_folder));
        let further_roots = roots.folders.clone();
        drop(roots);
        match extras.root(settings.root.as_deref().unwrap_or_else(|| work_tree(&self.working_folder)), caller.host()) {
            Ok(root) => settings.root = root.or(settings.root),
            Err(fault) => return Ok(result(false, fault)),
        }
        let budget = self.budget.or(caller.host().and_then(|host| host.reply_bytes)).unwrap_or(BUDGET);
        let call = Call { caller, output: Output { budget, json: false }, control };
        let (sender, reply) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            engine.run(&call, decoded, settings, further_roots, |reply| drop((turn, sender.send(reply))));
        });
        let reply = reply.await.map_err(|_| ErrorData::internal_error("the call panicked", None))?;
        Ok(result(reply.status == Status::Done, reply.into_parts().0))
    }
}

fn result(is_done: bool, text: String) -> CallToolResponse {
    let content = vec![ContentBlock::text(text)];
    if is_done { CallToolResult::success(content) } else { CallToolResult::error(content) }.into()
}

fn roots_needed() -> CallToolResponse {
    InputRequiredResult::from_input_requests([("roots".to_owned(), InputRequest::ListRoots(Default::default()))].into())
        .into()
}
