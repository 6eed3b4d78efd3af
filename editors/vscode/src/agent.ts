// Offers `tornado mcp` to the editor's own agent, one server for each open folder.

import * as vscode from "vscode";
import { binaryOf } from "./server";

/** The same as in the manifest's `mcpServerDefinitionProviders`. */
const PROVIDER = "tornado";

interface Definition {
  cwd?: vscode.Uri;
}

/** What VS Code has had since 1.101. The extension is typed against the oldest that it runs in. */
interface Api {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => Definition;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): Definition[];
      },
    ): vscode.Disposable;
  };
}

export function offerToAgent(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): void {
  const { workspace } = vscode;
  const changed = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    changed,
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tornado.path")) changed.fire();
    }),
  );
  try {
    const { lm, McpStdioServerDefinition: Definition } = vscode as unknown as Api;
    if (!Definition || !lm?.registerMcpServerDefinitionProvider) return;
    const registration = lm.registerMcpServerDefinitionProvider(PROVIDER, {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions(context, Definition),
    });
    context.subscriptions.push(registration);
  } catch (error) {
    // Where the API was still a proposal, it is there but refuses the call.
    log.info(`This editor's agent is not offered tornado's tools: ${error}`);
  }
}

function definitions(
  context: vscode.ExtensionContext,
  Definition: NonNullable<Api["McpStdioServerDefinition"]>,
): Definition[] {
  // A goal's metric may run a program, and none runs in a workspace that is not trusted.
  if (!vscode.workspace.isTrusted) return [];
  const folders = vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file");
  return (folders ?? []).map(({ name, uri }, _, all) => {
    const label = all.length > 1 ? `tornado (${name})` : "tornado";
    const { version } = context.extension.packageJSON;
    const server = new Definition(label, binaryOf(context), ["mcp", "-C", uri.fsPath], {}, version);
    // Not the workspace, where a relative path would find a program of the repository's.
    server.cwd = context.extensionUri;
    return server;
  });
}
