// The language client, as tornado needs it.

import { type LogOutputChannel, MarkdownString, window, workspace } from "vscode";
import {
  type ClientCapabilities,
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  type ShowDocumentParams,
  ShowMessageRequest,
  type StaticFeature,
} from "vscode-languageclient/node";
import { linkCommitsOnCard } from "./commits";
import { oneAddressEach } from "./folder-findings";
import { ask, offer } from "./prompts";
import { CURSOR, OVERVIEW, type Place, PROMPT, type Project } from "./protocol";
import { renameInTurn } from "./renames";

/** Where what the server sends ends up. */
export interface Listener {
  /** Undefined once the server has stopped. */
  overview(projects: Project[] | undefined): void;
  show(request: ShowDocumentParams): Promise<boolean>;
}

export class Client extends LanguageClient {
  constructor(
    program: { command: string; cwd: string },
    log: LogOutputChannel,
    listener: Listener,
    onCrash: () => void,
  ) {
    super(
      "tornado",
      "Tornado",
      { command: program.command, args: ["lsp"], options: { cwd: program.cwd } },
      {
        documentSelector: [{ scheme: "file" }],
        outputChannel: log,
        initializationOptions: () => {
          const settings = workspace.getConfiguration("tornado");
          return {
            trusted: workspace.isTrusted,
            lenses: settings.get("lenses"),
            diagnostics: settings.get("diagnostics"),
          };
        },
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            onCrash();
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
        middleware: {
          handleDiagnostics: oneAddressEach(),
          provideHover: async (document, position, token, next) => {
            const hover = await next(document, position, token);
            for (const card of hover?.contents ?? []) {
              if (card instanceof MarkdownString) linkCommitsOnCard(card, document.uri);
            }
            return hover;
          },
          workspace: { handleApplyEdit: renameInTurn },
          window: { showDocument: async (request) => ({ success: await listener.show(request) }) },
        },
      },
    );
    this.onRequest(PROMPT, ask);
    this.onRequest(CURSOR, cursor);
    this.onRequest(ShowMessageRequest.type, offer);
    this.onNotification(OVERVIEW, ({ projects }) => listener.overview(projects));
  }

  /** The library's commands would vanish with the server, and fail with a modal dialog. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  /** Only logged: the extension says in its own words that the server has failed. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(request: InitializeParams): void {
    super.fillInitializeParams(request);
    const capabilities: ClientCapabilities = request.capabilities;
    capabilities.experimental = { tornado: { links: true, html: true } };
  }
}

function cursor(): Place | null {
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
    (editor) => editor?.document.uri.scheme === "file",
  );
  return editor
    ? { uri: editor.document.uri.toString(), line: editor.selection.active.line }
    : null;
}
