// Marks the explorer's folders that need attention, and says why on hover.

import { type Disposable, EventEmitter, FileDecoration, Uri, window } from "vscode";
import { isFolder, keyOf } from "./files";
import type { Project } from "./protocol";
import { needsAttention } from "./tones";

/** Not a letter, which would read as one of git's. */
const BADGE = "▼";

export class Badges implements Disposable {
  private reasons = new Map<string, string[]>();
  private readonly changed = new EventEmitter<undefined>();
  private readonly registration = window.registerFileDecorationProvider({
    onDidChangeFileDecorations: this.changed.event,
    provideFileDecoration: async (uri) => {
      const reasons = this.reasons.get(keyOf(uri));
      if (!reasons || !(await isFolder(uri))) return undefined;
      return new FileDecoration(BADGE, reasons.join("; "));
    },
  });

  update(projects: Project[]): void {
    const reasons = new Map<string, string[]>();
    for (const { title, rows } of projects.flatMap(({ sections }) => sections)) {
      for (const { uri, label, detail, goal } of rows.filter(needsAttention)) {
        // An item of Fix first is in its own feature's section too.
        if (!uri || goal) continue;
        const key = keyOf(Uri.parse(uri));
        reasons.set(key, [...(reasons.get(key) ?? []), `${title}: ${label}, ${detail}`]);
      }
    }
    if (JSON.stringify([...reasons]) === JSON.stringify([...this.reasons])) return;
    this.reasons = reasons;
    this.changed.fire(undefined);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
