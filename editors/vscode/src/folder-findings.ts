// A click on a folder's row in Problems asks VS Code to open the folder as a file, which fails.
// That tab is closed as it opens, and the finding's evidence is shown instead.

import { type Diagnostic, languages, type Tab, TabInputText, type Uri, window } from "vscode";
import type { Command } from "vscode-languageclient";
import { reveal } from "./files";
import type { Server } from "./server";

/** The server gives `data` to a folder's diagnostics alone. */
type OnFolder = Diagnostic & { data?: { evidence: Command | null } };
type Publish = (uri: Uri, diagnostics: Diagnostic[]) => void;

/**
 * A tab tells its address and not which row was clicked, so each of a folder's findings after the
 * first gets a fragment of its own. Problems still lists them together.
 */
export function oneAddressEach(): (uri: Uri, found: OnFolder[], publish: Publish) => void {
  const published = new Map<string, number>();
  return (uri, found, publish) => {
    const groups = found.some(({ data }) => data) ? found.map((one) => [one]) : [found];
    const count = Math.max(groups.length, published.get(uri.toString()) ?? 0);
    published.set(uri.toString(), groups.length);
    for (let place = 0; place < count; place++) {
      publish(place === 0 ? uri : uri.with({ fragment: `finding${place}` }), groups[place] ?? []);
    }
  };
}

export async function showEvidenceInstead(server: Server, tab: Tab): Promise<void> {
  if (!(tab.input instanceof TabInputText)) return;
  const { uri } = tab.input;
  const found: OnFolder[] = languages.getDiagnostics(uri);
  const data = found.find(({ source }) => source === "tornado")?.data;
  if (!data) return;
  await window.tabGroups.close(tab, true);
  await (data.evidence ? server.run(data.evidence) : reveal(uri.with({ fragment: "" })));
}
