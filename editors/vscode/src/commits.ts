// Opens a commit's diff. The server reads it from git's objects, so no program runs for it.

import { commands, type Disposable, type MarkdownString, Uri, workspace } from "vscode";
import { COMMIT_DIFF, type GitObject, STORED_TEXT } from "./protocol";
import type { Server } from "./server";

export const SHOW_COMMIT = "tornado.vscode.commit";
const SCHEME = "tornado-commit";

function addressOf(id: string, uri: Uri): string {
  const commit: GitObject = { uri: uri.toString(), id };
  return `command:${SHOW_COMMIT}?${encodeURIComponent(JSON.stringify([commit]))}`;
}

/** Makes a link of each commit in the server's HTML. `uri` is the file that it came from. */
export function withCommitLinks(html: string, uri: Uri): string {
  return html.replace(
    /<code data-commit="([0-9a-f]+)">\w+<\/code>/g,
    (code, id) =>
      `<a href="${addressOf(id, uri)}" title="Show what this commit changed">${code}</a>`,
  );
}

/** The same for a card on the file `uri`, where a commit starts an item of a list. */
export function linkCommitsOnCard(card: MarkdownString, uri: Uri): void {
  card.isTrusted = { enabledCommands: [SHOW_COMMIT] };
  card.value = card.value.replace(
    /(?<=^- )`([0-9a-f]{8})`/gm,
    (code, id) => `[${code}](<${addressOf(id, uri)}>)`,
  );
}

export function serveCommits(server: Server): Disposable[] {
  return [
    commands.registerCommand(SHOW_COMMIT, (commit: GitObject) => show(server, commit)),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (version) => {
        const uri = version.with({ scheme: "file", query: "" }).toString();
        return server.fetch(STORED_TEXT, { uri, id: version.query });
      },
    }),
  ];
}

async function show(server: Server, commit: GitObject): Promise<void> {
  const diff = await server.request((client) => client.sendRequest(COMMIT_DIFF, commit));
  if (!diff) return;
  const side = (version: GitObject | null) =>
    version ? Uri.parse(version.uri).with({ scheme: SCHEME, query: version.id }) : undefined;
  const files = diff.files.map(([old, now]) => [side(now ?? old), side(old), side(now)]);
  await commands.executeCommand(
    "vscode.changes",
    `${commit.id.slice(0, 8)} ${diff.subject}`,
    files,
  );
}
