// One of the server's pages: drawn, with its actions as buttons, and kept current.

import { randomUUID } from "node:crypto";
import { Uri, type WebviewPanel } from "vscode";
import type { Command } from "vscode-languageclient";
import { withCommitLinks } from "./commits";
import { read, reveal } from "./files";
import { pickAction } from "./prompts";
import { REFRESH_PAGE } from "./protocol";
import type { Server } from "./server";
import { escapeHtml, messageOf, unescapeHtml } from "./text";

/** The rest of a page's actions are behind the last button. */
const BUTTON_LIMIT = 5;
const MORE = "more";

interface Content {
  uri: Uri;
  /** The server has escaped the users' text in it. */
  html: string;
  /** Its place in `actionLists`. */
  list: number;
}

interface Click {
  button?: string;
  list?: string;
  uri?: string;
}

export class Page {
  private content: Content | undefined;
  /** Each that it has had, as JSON: a click can come from a drawing that is just being replaced. */
  private readonly actionLists: string[] = [];
  private readonly nonce = randomUUID();
  private isClosed = false;
  private isRefreshWaiting = false;
  /** One drawing at a time, so that an older one never lands on a newer. */
  private drawn: Promise<void> = Promise.resolve();

  constructor(
    private readonly panel: WebviewPanel,
    private readonly media: Uri,
    private readonly server: Server,
  ) {
    panel.onDidDispose(() => {
      this.isClosed = true;
    });
    panel.onDidChangeViewState(() => this.refresh());
    panel.webview.onDidReceiveMessage(async (click: Click) => {
      if (click.uri !== undefined) await reveal(Uri.parse(click.uri));
      if (click.button !== undefined) await this.press(click.button, Number(click.list));
    });
  }

  open(uri: Uri): Promise<void> {
    this.panel.reveal();
    return this.redraw(async () => uri);
  }

  /** A hidden page is left until it is next in sight. */
  refresh(): void {
    if (this.isRefreshWaiting || !this.panel.visible) return;
    this.isRefreshWaiting = true;
    void this.redraw(async () => {
      this.isRefreshWaiting = false;
      const uri = this.content?.uri.toString();
      const fresh = uri && (await this.server.fetch(REFRESH_PAGE, { uri }));
      return fresh ? Uri.parse(fresh) : undefined;
    });
  }

  private redraw(locate: () => Promise<Uri | undefined>): Promise<void> {
    this.drawn = this.drawn.then(async () => {
      try {
        const uri = await locate();
        if (!uri) return;
        const [hatch, html, listed] = await Promise.all([
          read(Uri.joinPath(this.media, "hatch.html")),
          read(beside(uri, "html")),
          read(beside(uri, "json")),
        ]);
        const actions: Command[] = JSON.parse(listed);
        if (!this.actionLists.includes(listed)) this.actionLists.push(listed);
        const list = this.actionLists.indexOf(listed);
        this.content = { uri, html: withCommitLinks(html, uri) + hatch, list };
        const isOnPage = (_: Command, place: number) => html.includes(`<button value="${place}">`);
        this.draw(actions.every(isOnPage) ? "" : buttons(actions));
      } catch (error) {
        this.draw(`<p role="alert">This page is out of date: ${escapeHtml(messageOf(error))}</p>`);
      }
    });
    return this.drawn;
  }

  private draw(top: string): void {
    if (this.isClosed) return;
    const { panel, content, nonce } = this;
    panel.title = unescapeHtml(/^<h1>(.+)<\/h1>/.exec(content?.html ?? "")?.[1] ?? "Tornado");
    const asset = (name: string) => panel.webview.asWebviewUri(Uri.joinPath(this.media, name));
    // Charts place their marks with style attributes.
    const styles = `style-src ${panel.webview.cspSource} 'unsafe-inline'`;
    panel.webview.html = `<!DOCTYPE html>
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; ${styles}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset("charts.css")}">
      <link rel="stylesheet" href="${asset("page.css")}">
      <script nonce="${nonce}" src="${asset("page.js")}"></script>
      <nav aria-label="Actions" data-list="${content?.list}">${top}</nav>
      <main>${content?.html ?? ""}</main>`;
  }

  private async press(button: string, list: number): Promise<void> {
    const actions: Command[] = JSON.parse(this.actionLists[list] ?? "[]");
    const action =
      button === MORE
        ? await pickAction(this.panel.title, actions.slice(BUTTON_LIMIT - 1))
        : actions[Number(button)];
    if (action) await this.server.run(action);
    if (!this.isClosed) this.refresh();
  }
}

/** The server keeps a page's HTML and its actions beside its Markdown. */
function beside(page: Uri, extension: string): Uri {
  return page.with({ path: page.path.replace(/md$/, extension) });
}

function buttons(actions: Command[]): string {
  const button = (value: number | string, title: string) =>
    `<button value="${value}">${escapeHtml(title)}</button>`;
  const all = actions.map(({ title }, place) => button(place, title));
  if (all.length > BUTTON_LIMIT) all.splice(BUTTON_LIMIT - 1, Infinity, button(MORE, "More…"));
  return all.join("");
}
