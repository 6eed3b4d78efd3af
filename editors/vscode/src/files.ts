// Files and folders, as the server names them.

import { posix } from "node:path";
import { commands, FileType, type Uri, workspace } from "vscode";

export function nameOf(uri: Uri): string {
  return posix.basename(uri.path);
}

/** The same for every spelling of one file or folder. */
export function keyOf(uri: Uri): string {
  return uri.toString().replace(/\/$/, "");
}

export async function read(uri: Uri): Promise<string> {
  return new TextDecoder().decode(await workspace.fs.readFile(uri));
}

export async function isFolder(uri: Uri): Promise<boolean> {
  return workspace.fs.stat(uri).then(
    ({ type }) => (type & FileType.Directory) !== 0,
    () => false,
  );
}

/** An editor cannot open a folder, so that is shown in the explorer. */
export async function reveal(uri: Uri): Promise<void> {
  await commands.executeCommand((await isFolder(uri)) ? "revealInExplorer" : "vscode.open", uri);
}
