// Lets the editor's terminals run the same tornado as the editor.

import { delimiter, dirname, isAbsolute } from "node:path";
import type { ExtensionContext } from "vscode";
import { binaryOf } from "./server";

/** Last on PATH, so that it hides none of the user's own programs. */
export function addToPath(context: ExtensionContext): void {
  const [variables, binary] = [context.environmentVariableCollection, binaryOf(context)];
  variables.description = "Lets you run `tornado` in the terminal";
  if (!isAbsolute(binary)) {
    variables.delete("PATH");
    return;
  }
  // Twice, because a login shell may set PATH afresh.
  const when = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  variables.append("PATH", delimiter + dirname(binary), when);
}
