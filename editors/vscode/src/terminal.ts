// Lets the editor's terminals run the same tornado as the editor.

import { delimiter, dirname, isAbsolute, parse } from "node:path";
import type { ExtensionContext } from "vscode";
import { binaryOf } from "./server";

/** Last on PATH, so that it hides none of the user's own programs. */
export function addToPath(context: ExtensionContext): void {
  const [variables, binary] = [context.environmentVariableCollection, binaryOf(context)];
  variables.description = "Lets you run `tornado` in the terminal";
  // The bundled one stands in for a binary that has another name, or none that is absolute.
  const isUsable = isAbsolute(binary) && parse(binary).name === "tornado";
  const folder = isUsable ? dirname(binary) : context.asAbsolutePath("bin");
  // Twice, because a login shell may set PATH afresh.
  const when = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  variables.append("PATH", delimiter + folder, when);
}
