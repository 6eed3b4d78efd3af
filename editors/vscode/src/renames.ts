// Renaming files at the pace of VS Code's own TypeScript support. It mends imports only after a
// rename, and goes wrong if another file moves before it has finished.

import { posix } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  CancellationTokenSource,
  commands,
  Position,
  ProgressLocation,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditRequest,
  type ApplyWorkspaceEditResult,
  RenameFile,
} from "vscode-languageclient/node";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const NEVER_IMPORTED = /\.(test|spec|stories|cy|e2e)\.[^/]*$|\/__(tests|mocks)__\//;
const RELATIVE_IMPORT = /\b(from|import|require)\s*\(?\s*["']\.\.?[/"']/;
/** Milliseconds with no edit and no save, after which a mending counts as over. */
const QUIET = 500;

export async function renameInTurn(
  request: ApplyWorkspaceEditParams,
  next: ApplyWorkspaceEditRequest.HandlerSignature,
): Promise<ApplyWorkspaceEditResult> {
  async function apply(request: ApplyWorkspaceEditParams) {
    const result = await next(request, new CancellationTokenSource().token);
    if (result instanceof Error) throw result;
    return result;
  }
  const changes = request.edit.documentChanges ?? [];
  const renames = changes.filter(RenameFile.is);
  if (renames.length < changes.length || !renames.some(isMended)) return apply(request);
  for (const [failedChange, rename] of renames.entries()) {
    const edit = { documentChanges: [rename] };
    const step = () => apply({ ...request, edit, metadata: { isRefactoring: true } });
    const result = await (isMended(rename) ? andAwaitMending(rename, step) : step());
    if (!result.applied) return { ...result, failedChange };
  }
  return { applied: true };
}

function isMended({ oldUri }: RenameFile): boolean {
  const language = /\.[cm]?tsx?$/.test(oldUri) ? "typescript" : "javascript";
  const setting = (section: string) =>
    workspace.getConfiguration(section).get("updateImportsOnFileMove.enabled");
  const isOff = setting("js/ts") === "never" || setting(language) === "never";
  return SCRIPT.test(oldUri) && workspace.isTrusted && !isOff;
}

async function andAwaitMending(
  { oldUri, newUri }: RenameFile,
  rename: () => Promise<ApplyWorkspaceEditResult>,
) {
  // TypeScript learns at once that an open file has gone, but of others only when it next looks.
  const document = await workspace.openTextDocument(Uri.parse(oldUri));
  // It is told of an opened file only with the next question, so any question will do.
  await commands
    .executeCommand("vscode.executeDefinitionProvider", document.uri, new Position(0, 0))
    .then(undefined, () => undefined);
  const changesFolder = posix.dirname(oldUri) !== posix.dirname(newUri);
  const needsMending =
    !NEVER_IMPORTED.test(oldUri) || (changesFolder && RELATIVE_IMPORT.test(document.getText()));
  const usersOwn = new Set(workspace.textDocuments.filter((open) => open.isDirty));
  const edited = new Set<TextDocument>();
  let events = 0;
  const listener = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (document.uri.scheme !== "file" || !SCRIPT.test(document.uri.path)) return;
    if (contentChanges.length > 0) edited.add(document);
    events += 1;
  });
  try {
    const result = await rename();
    if (!result.applied) return result;
    // Nothing tells of a "No" to its question, or that it found nothing to mend, so the user has to.
    const name = posix.basename(Uri.parse(newUri).path).replaceAll("](", "] (");
    const title = `Waiting for TypeScript to update imports for ${name}. Cancel to go on without.`;
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    await window.withProgress(options, async (_, waiting) => {
      for (let seen = -1; !waiting.isCancellationRequested; ) {
        if (seen === events && (edited.size > 0 || !needsMending)) return;
        seen = events;
        await pause(QUIET);
      }
    });
    // VS Code saves a refactoring only if it spans several files.
    for (const mended of edited) if (mended.isDirty && !usersOwn.has(mended)) await mended.save();
    return result;
  } finally {
    listener.dispose();
  }
}
