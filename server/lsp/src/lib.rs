//! The language server. This crate alone knows tower-lsp and URIs, and it holds no rules.

mod actions;
mod ask;
mod call;
mod columns;
mod commits;
mod convert;
mod documents;
mod editor;
mod execute;
mod extensions;
mod findings;
mod folders;
mod forms;
mod framing;
mod handlers;
mod host;
mod interview;
mod leniency;
mod lenses;
mod lifeline;
mod menu;
mod overview;
mod progress;
mod projects;
mod publish;
mod renames;
mod show;
mod state;
mod steps;
mod target;
mod transport;

use tornado_workspace::Features;
use tower_lsp::LspService;

/// Serves standard input and output until the editor leaves, and returns the exit status.
pub fn serve(features: Features) -> std::io::Result<u8> {
    // gix opens nothing once the working folder is gone, and editors start us in the project.
    _ = std::env::set_current_dir("/");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (service, socket) = LspService::build(|client| handlers::Handlers::new(client, features))
        .custom_method(extensions::LIST_COMMANDS, handlers::Handlers::list_commands)
        .custom_method(extensions::REFRESH_PAGE, handlers::Handlers::refresh_page)
        .custom_method(extensions::COMMIT_DIFF, handlers::Handlers::commit_diff)
        .custom_method(extensions::STORED_TEXT, handlers::Handlers::stored_text)
        .finish();
    let status = runtime.block_on(transport::run(service, socket));
    // Nobody is waiting for the work that is still going on.
    runtime.shutdown_background();
    Ok(status)
}
