//! The server for coding agents. This crate alone knows the Model Context Protocol, and it holds
//! no rules.

mod answer;
mod host;
mod project;
mod tools;

use std::path::Path;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tornado_base::{Context as _, Result};
use tornado_workspace::{Features, Snapshot, find_root};

use crate::project::Project;

const INSTRUCTIONS: &str = "tornado reads this project's git history and files, and knows which \
    files change together and where the structure is decaying. Call context before you edit, and \
    review before you finish. Give paths from the project's root. Where a result names a \
    `tornado` command that has no tool here, it runs in a terminal. Leave approving, waiving, \
    dismissing and allowing programs to a person.";

/// Serves the project that holds `folder` on standard input and output, until the agent leaves.
pub fn serve(folder: &Path, features: Features) -> Result<()> {
    let root = find_root(folder)?;
    // gix opens nothing once the working folder is gone, and an agent may well remove it.
    _ = std::env::set_current_dir("/");
    let project = Arc::new(Project::start(Snapshot::new(root, features)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.context("cannot start the server")?;
    let served = runtime.block_on(async {
        match (Server { features, project }).serve((tokio::io::stdin(), tokio::io::stdout())).await
        {
            Ok(running) => running.waiting().await.map(drop).context("the server failed"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("cannot start the server"),
        }
    });
    // Nobody is waiting for the work that is still going on.
    runtime.shutdown_background();
    served
}

struct Server {
    features: Features,
    project: Arc<Project>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tornado", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let described = tools::all(self.features).map(|offer| offer.describe());
        Ok(ListToolsResult::with_all_items(described.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(offer) = tools::all(self.features).find(|offer| offer.tool.name == request.name)
        else {
            let complaint = format!("there is no tool called {:?}", request.name);
            return Err(ErrorData::invalid_params(complaint, None));
        };
        let (project, arguments) = (self.project.clone(), request.arguments.unwrap_or_default());
        let work = tokio::task::spawn_blocking(move || {
            let arguments = offer.parse(&arguments)?;
            let snapshot = project.current()?;
            // The wait for a first snapshot can be long, and a call that was given up records nothing.
            if call.ct.is_cancelled() {
                return Err(tornado_base::Error::new("cancelled"));
            }
            host::perform(offer.entry, &arguments, &snapshot)
        });
        let outcome = work.await.context("tornado has a bug").and_then(|outcome| outcome);
        Ok(answer::result(outcome, offer.entry).into())
    }
}
