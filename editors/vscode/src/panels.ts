// Shows what a command produced: a page or the report in a panel, and any other file as it is.

import { randomUUID } from "node:crypto";
import MarkdownIt from "markdown-it";
import {
  env,
  Range,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { Command, ShowDocumentParams } from "vscode-languageclient";
import { nameOf, reveal } from "./files";
import { pickAction } from "./prompts";
import type { Server } from "./server";

/** How the server names a page: after its command, then its content. */
const PAGE = /^(.*\/pages\/[^/]+)-[0-9a-f]{6}\.md$/;
/** The rest of a page's actions are behind one more button. */
const BUTTON_LIMIT = 5;

const markdown = new MarkdownIt();
markdown.validateLink = (address) => address.startsWith("file:");

interface Shown {
  panel: WebviewPanel;
  actions: Command[];
}

export class Panels {
  /** A command that runs again reuses its panel. */
  private readonly shown = new Map<string, Shown>();

  constructor(
    private readonly media: Uri,
    private readonly server: Server,
  ) {}

  async show({ uri: address, external, selection }: ShowDocumentParams): Promise<boolean> {
    const uri = Uri.parse(address);
    const page = PAGE.exec(uri.path)?.[1];
    if (page) {
      await this.showPage(page, uri);
    } else if (external && /\.html?$/i.test(uri.path)) {
      await this.showReport(uri);
    } else if (external) {
      // This machine's viewer cannot read another machine's file.
      return env.remoteName === undefined && env.openExternal(uri);
    } else {
      const line = selection?.start.line;
      const at = line === undefined ? undefined : new Range(line, 0, line, 0);
      await window.showTextDocument(uri, { selection: at, preview: false });
    }
    return true;
  }

  private async showPage(key: string, uri: Uri): Promise<void> {
    const [text, actions = []] = await Promise.all([read(uri), this.server.actionsAt(uri)]);
    const heading = /^# (.*)/.exec(text)?.[1] ?? nameOf(uri);
    const webview = this.open(key, markdown.utils.unescapeAll(heading), actions);
    const titles = actions.map(({ title }) => title);
    if (titles.length > BUTTON_LIMIT + 1) titles.splice(BUTTON_LIMIT, Infinity, "More…");
    const buttons = titles.map(
      (title, place) => `<button value="${place}">${markdown.utils.escapeHtml(title)}</button>`,
    );
    const asset = (name: string) => webview.asWebviewUri(Uri.joinPath(this.media, name));
    const nonce = randomUUID();
    // Tables align their columns with style attributes.
    const styles = `style-src ${webview.cspSource} 'unsafe-inline'`;
    webview.html = `<!DOCTYPE html>
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; ${styles}; script-src 'nonce-${nonce}'">
      <link rel="stylesheet" href="${asset("page.css")}">
      <script nonce="${nonce}" src="${asset("page.js")}"></script>
      <nav aria-label="Actions">${buttons.join("")}</nav>
      <main>${markdown.render(text)}</main>`;
  }

  private async showReport(uri: Uri): Promise<void> {
    const html = await read(uri);
    this.open(uri.path, "Tornado Report", []).html = html;
  }

  private open(key: string, title: string, actions: Command[]): Webview {
    const panel = this.shown.get(key)?.panel ?? this.create(key, title);
    this.shown.set(key, { panel, actions });
    panel.title = title;
    panel.reveal();
    return panel.webview;
  }

  private create(key: string, title: string): WebviewPanel {
    const panel = window.createWebviewPanel("tornado.page", title, ViewColumn.Active, {
      enableScripts: true,
      enableFindWidget: true,
      localResourceRoots: [this.media],
    });
    panel.onDidDispose(() => this.shown.delete(key));
    panel.webview.onDidReceiveMessage(
      async ({ action, uri }: { action?: number; uri?: string }) => {
        if (uri !== undefined) await reveal(Uri.parse(uri));
        if (action !== undefined) await this.press(action, key);
      },
    );
    return panel;
  }

  private async press(button: number, key: string): Promise<void> {
    const { panel, actions = [] } = this.shown.get(key) ?? {};
    const isMore = button === BUTTON_LIMIT && actions.length > BUTTON_LIMIT + 1;
    const action = isMore
      ? await pickAction(panel?.title ?? "", actions.slice(BUTTON_LIMIT))
      : actions[button];
    if (action) await this.server.run(action);
  }
}

async function read(uri: Uri): Promise<string> {
  return new TextDecoder().decode(await workspace.fs.readFile(uri));
}
