// One of the server's Markdown pages: rendered, with its actions as buttons, and kept current.
// VS Code's own preview has no place for actions, and does not follow links to files.

import { randomUUID } from "node:crypto";
import MarkdownIt from "markdown-it";
import { Uri, type WebviewPanel } from "vscode";
import type { Command } from "vscode-languageclient";
import { nameOf, read, reveal } from "./files";
import { pickAction } from "./prompts";
import type { Server } from "./server";
import { messageOf } from "./text";

/** The rest of a page's actions are behind the last button. */
const BUTTON_LIMIT = 5;

const markdown = new MarkdownIt();
markdown.validateLink = (address) => address.startsWith("file:");
const { escapeHtml, unescapeAll } = markdown.utils;

interface Content {
  uri: Uri;
  text: string;
  actions: Command[];
}

export class Page {
  private content: Content | undefined;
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
    panel.webview.onDidReceiveMessage(async (click: { button?: number; uri?: string }) => {
      if (click.uri !== undefined) await reveal(Uri.parse(click.uri));
      if (click.button !== undefined) await this.press(click.button);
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
      const fresh = this.content && (await this.server.refresh(this.content.uri));
      return fresh ? Uri.parse(fresh) : undefined;
    });
  }

  private redraw(locate: () => Promise<Uri | undefined>): Promise<void> {
    this.drawn = this.drawn.then(async () => {
      try {
        const uri = await locate();
        if (!uri) return;
        const [text, actions = []] = await Promise.all([read(uri), this.server.actionsAt(uri)]);
        this.content = { uri, text, actions };
        this.draw(buttons(actions));
      } catch (error) {
        this.draw(`<p role="alert">Out of date: ${escapeHtml(messageOf(error))}</p>`);
      }
    });
    return this.drawn;
  }

  private draw(top: string): void {
    if (this.isClosed) return;
    const { panel, content, nonce } = this;
    if (content)
      panel.title = unescapeAll(/^# (.*)/.exec(content.text)?.[1] ?? nameOf(content.uri));
    const asset = (name: string) => panel.webview.asWebviewUri(Uri.joinPath(this.media, name));
    // Tables align their columns with style attributes.
    const styles = `style-src ${panel.webview.cspSource} 'unsafe-inline'`;
    panel.webview.html = `<!DOCTYPE html>
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; ${styles}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset("page.css")}">
      <script nonce="${nonce}" src="${asset("page.js")}"></script>
      <nav aria-label="Actions">${top}</nav>
      <main>${markdown.render(content?.text ?? "")}</main>`;
  }

  private async press(button: number): Promise<void> {
    const actions = this.content?.actions ?? [];
    const isMore = button === BUTTON_LIMIT - 1 && actions.length > BUTTON_LIMIT;
    const action = isMore
      ? await pickAction(this.panel.title, actions.slice(button))
      : actions[button];
    if (action) await this.server.run(action);
    if (!this.isClosed) this.refresh();
  }
}

function buttons(actions: Command[]): string {
  const titles = actions.map(({ title }) => escapeHtml(title));
  if (titles.length > BUTTON_LIMIT) titles.splice(BUTTON_LIMIT - 1, Infinity, "More…");
  return titles.map((title, place) => `<button value="${place}">${title}</button>`).join("");
}
