// Renaming files at the pace of VS Code's own TypeScript support. It mends imports only after a
// rename, and goes wrong if another file moves before it has finished.

import { posix } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  CancellationTokenSource,
  commands,
  extensions,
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
  TextDocumentEdit,
} from "vscode-languageclient/node";

/** It may be disabled, and Restricted Mode does not always disable it. */
const TYPESCRIPT = "vscode.typescript-language-features";
const SCRIPT = /\.[cm]?[jt]sx?$/;
/** The last part of each path that a script imports. */
const IMPORTED = /\b(?:from|import|require)\s*\(?\s*["'][^"'\n]*\/([^"'\n/]+)["']/g;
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
  if (renames.length === 0) return apply(request);
  if (!renames.some(isMended)) return apply({ ...request, edit: { documentChanges: renames } });
  // The other changes are empty, and name the scripts that move or that import one which does.
  let involved = changes.filter(TextDocumentEdit.is).map(({ textDocument }) => textDocument.uri);
  for (const [failedChange, rename] of renames.entries()) {
    const edit = { documentChanges: [rename] };
    const step = () => apply({ ...request, edit, metadata: { isRefactoring: true } });
    const result = await (isMended(rename) ? andAwaitMending(rename, involved, step) : step());
    if (!result.applied) return { ...result, failedChange };
    involved = involved.map((uri) => (uri === rename.oldUri ? rename.newUri : uri));
  }
  return { applied: true };
}

function isMended({ oldUri }: RenameFile): boolean {
  const language = /\.[cm]?tsx?$/.test(oldUri) ? "typescript" : "javascript";
  const setting = (section: string) =>
    workspace.getConfiguration(section).get("updateImportsOnFileMove.enabled");
  const isOff = setting("js/ts") === "never" || setting(language) === "never";
  return SCRIPT.test(oldUri) && extensions.getExtension(TYPESCRIPT) !== undefined && !isOff;
}

function imports(document: TextDocument, file: Uri): boolean {
  const stem = (path: string) => posix.basename(path).replace(SCRIPT, "");
  const names = [...document.getText().matchAll(IMPORTED)].map(([, name]) => stem(name ?? ""));
  return names.includes(stem(file.path));
}

async function andAwaitMending(
  { oldUri, newUri }: RenameFile,
  involved: string[],
  rename: () => Promise<ApplyWorkspaceEditResult>,
) {
  // TypeScript learns at once that an open file has gone, but of others only when it next looks.
  // With no tsconfig.json it knows only the open files, and what they import.
  const open = (uri: string) => workspace.openTextDocument(Uri.parse(uri));
  const opened = await Promise.allSettled(involved.map(open));
  const document = await open(oldUri);
  // It is told of an opened file only with the next question, so any question will do.
  await commands
    .executeCommand("vscode.executeDefinitionProvider", document.uri, new Position(0, 0))
    .then(undefined, () => undefined);
  const changesFolder = posix.dirname(oldUri) !== posix.dirname(newUri);
  const isImported = opened.some(
    (it) => it.status === "fulfilled" && imports(it.value, document.uri),
  );
  const needsMending = isImported || (changesFolder && RELATIVE_IMPORT.test(document.getText()));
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
