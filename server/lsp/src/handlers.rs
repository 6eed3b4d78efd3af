//! The protocol's methods, each handed on to the module that does its work.

use std::sync::Arc;
use std::time::Duration;

use lsp_types::*;
use serde_json::Value;
use tornado_workspace::{Description, Entry, Events, Features};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::{Client, LanguageServer};

use crate::documents::{OpenDocument, file_of, path_of};
use crate::editor::{Abilities, Settings};
use crate::host::Awaited;
use crate::state::{Located, State};
use crate::{actions, commits, execute, findings, lenses, lifeline, publish, show};

/// How long a request waits for a project's first snapshot. A refresh follows one that is later.
const FIRST_SNAPSHOT_WAIT: Duration = Duration::from_secs(3);
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub(crate) struct Handlers(Arc<State>);

impl Handlers {
    pub fn new(client: Client, features: Features) -> Self {
        Self(Arc::new(State::new(client, features)))
    }

    pub async fn list_commands(&self, _: Value) -> Result<Vec<Description>> {
        let published: Vec<_> = self.0.all_projects().iter().filter_map(|it| it.newest()).collect();
        let describe = |entry: &Entry| Description {
            listed: entry
                .listed_if
                .is_none_or(|holds| published.iter().any(|it| holds(&it.snapshot))),
            ..entry.describe()
        };
        Ok(self.0.features.editor_commands().map(describe).collect())
    }

    pub async fn refresh_page(&self, page: TextDocumentIdentifier) -> Result<Option<Url>> {
        execute::refresh_page(&self.0, &page.uri).await.map_err(failure)
    }

    pub async fn commit_diff(&self, commit: commits::GitObject) -> Result<commits::Diff> {
        commits::diff(&self.0, commit).await.map_err(failure)
    }

    pub async fn stored_text(&self, version: commits::GitObject) -> Result<String> {
        commits::text(&self.0, version).await.map_err(failure)
    }

    async fn locate(&self, uri: &Url, cursor: Option<u32>) -> Option<Located> {
        let located = self.0.locate(uri)?;
        if let Some(line) = cursor {
            self.0.note_place(&located.file, line);
        }
        _ = tokio::time::timeout(FIRST_SNAPSHOT_WAIT, located.project.ready()).await;
        Some(located)
    }

    async fn take_settings(&self, value: &Value) {
        match Settings::parse(value) {
            Some(Ok(settings)) => {
                self.0.settings.send_replace(settings);
                self.0.outdated.notify_one();
            }
            Some(Err(error)) => {
                show::message(
                    &self.0,
                    MessageType::WARNING,
                    &format!("tornado's settings are not valid: {error}"),
                )
                .await
            }
            None => {}
        }
    }

    async fn fetch_settings(&self) {
        if self.0.abilities().configuration {
            let section = ConfigurationItem { scope_uri: None, section: Some("tornado".into()) };
            for value in self.0.client.configuration(vec![section]).await.unwrap_or_default() {
                self.take_settings(&value).await;
            }
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handlers {
    async fn initialize(&self, request: InitializeParams) -> Result<InitializeResult> {
        _ = self.0.abilities.set(Abilities::of(&request));
        let options = request.initialization_options.unwrap_or_default();
        _ = self.0.is_trusted.set(options["trusted"] != false);
        self.take_settings(&options).await;
        if let Some(editor) = request.process_id {
            lifeline::end_with_process(editor);
        }
        let mut folders = uris(request.workspace_folders.unwrap_or_default());
        #[expect(deprecated, reason = "an old editor sends nothing else")]
        let root_path = request.root_path.and_then(|path| Url::from_file_path(path).ok());
        let only_root = request.root_uri.or(root_path).filter(|_| folders.is_empty());
        folders.extend(only_root);
        self.0.change_folders(&[], &folders);
        let server_info =
            ServerInfo { name: "tornado".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        let capabilities = capabilities(self.0.abilities(), execute::ids(&self.0));
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        if !self.0.is_initialized.send_replace(true) {
            tokio::spawn(publish::keep_publishing(self.0.clone()));
        }
        self.fetch_settings().await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.projects.clear();
        Ok(())
    }

    async fn did_change_configuration(&self, notice: DidChangeConfigurationParams) {
        self.take_settings(&notice.settings).await;
        self.fetch_settings().await;
    }

    async fn did_change_workspace_folders(&self, notice: DidChangeWorkspaceFoldersParams) {
        self.0.change_folders(&uris(notice.event.removed), &uris(notice.event.added));
    }

    async fn did_open(&self, notice: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, text, .. } = notice.text_document;
        let Some((path, file)) = path_of(&uri).zip(file_of(&uri)) else { return };
        self.0.find_projects();
        self.0.adopt(&file, &uri);
        self.0.note_place(&file, 0);
        self.0.forgotten.insert(path.clone());
        self.0.documents.insert(path, OpenDocument { uri, file, text: text.into() });
        self.0.outdated.notify_one();
    }

    async fn did_change(&self, notice: DidChangeTextDocumentParams) {
        let uri = &notice.text_document.uri;
        if let Some(mut document) = path_of(uri).and_then(|path| self.0.documents.get_mut(&path)) {
            let columns = self.0.abilities().columns;
            let edited = notice.content_changes.last().and_then(|change| change.range);
            self.0.note_place(&document.file, edited.map_or(0, |range| range.start.line));
            notice.content_changes.into_iter().for_each(|change| document.apply(change, columns));
        }
        if self.0.locate(uri).is_some_and(|located| findings::follows_typing(&located)) {
            self.0.outdated.notify_one();
        }
    }

    async fn did_save(&self, notice: DidSaveTextDocumentParams) {
        let uri = &notice.text_document.uri;
        self.0.find_projects();
        if let Some(file) = file_of(uri) {
            self.0.adopt(&file, uri);
        }
        // A project that is polled would not see this for some seconds.
        if let Some(located) = self.0.locate(uri)
            && let Some(path) = located.document(None).path
        {
            located.project.notice(Events::at(path));
        }
        self.0.outdated.notify_one();
    }

    async fn did_close(&self, notice: DidCloseTextDocumentParams) {
        let Some(path) = path_of(&notice.text_document.uri) else { return };
        self.0.documents.remove(&path);
        // Neovim drops a deleted buffer's diagnostics.
        self.0.forgotten.insert(path);
        self.0.stop_unused_projects();
    }

    async fn code_lens(&self, request: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = &request.text_document.uri;
        let Some((located, file)) = self.locate(uri, None).await.zip(path_of(uri)) else {
            return Ok(None);
        };
        let shown = lenses::shown(&self.0, &located, None);
        let titles = shown.iter().map(|lens| lens.title.clone()).collect();
        tokio::spawn(publish::note_lenses(self.0.clone(), file, titles));
        Ok(Some(lenses::code_lenses(shown, &located, uri)))
    }

    async fn hover(&self, request: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } =
            request.text_document_position_params;
        let located = self.locate(&text_document.uri, Some(position.line)).await;
        Ok(located.and_then(|located| lenses::hover(&self.0, &located, position.line)))
    }

    async fn code_action(&self, request: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let located = self.locate(&request.text_document.uri, Some(request.range.start.line)).await;
        Ok(located.map(|located| actions::code_actions(&self.0, &located, &request)))
    }

    async fn execute_command(&self, request: ExecuteCommandParams) -> Result<Option<Value>> {
        // In a task of its own, so that a cancelled request still finishes what it began to write.
        let (state, waiting) = (self.0.clone(), Arc::new(()));
        let awaited = Awaited(Arc::downgrade(&waiting));
        let running = tokio::spawn(async move {
            execute::execute(&state, &request.command, request.arguments, &awaited).await
        });
        let outcome = running.await.map_err(|_| Error::internal_error())?;
        drop(waiting);
        outcome.map(Some).map_err(failure)
    }
}

fn uris(folders: Vec<WorkspaceFolder>) -> Vec<Url> {
    folders.into_iter().map(|folder| folder.uri).collect()
}

fn failure(error: tornado_base::Error) -> Error {
    Error {
        code: REQUEST_FAILED,
        message: show::one_line(&show::complaint(&error)).into(),
        data: None,
    }
}

fn capabilities(editor: Abilities, commands: Vec<String>) -> ServerCapabilities {
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(editor.columns.kind()),
        text_document_sync: Some(synchronisation.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        hover_provider: Some(true.into()),
        code_action_provider: Some(if editor.action_literals {
            actions.into()
        } else {
            true.into()
        }),
        execute_command_provider: Some(ExecuteCommandOptions { commands, ..Default::default() }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..Default::default()
    }
}
