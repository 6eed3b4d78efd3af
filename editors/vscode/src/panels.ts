// Shows what a command produced: a page or the report in a panel, and any other file as it is.

import { env, Range, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { ShowDocumentParams } from "vscode-languageclient";
import { SHOW_COMMIT, withCommitLinks } from "./commits";
import { read } from "./files";
import { Page } from "./page";
import type { Server } from "./server";

/** How the server names a page: after its command, then its content. */
const PAGE = /^(.*\/pages\/[^/]+)-[0-9a-f]{6}\.md$/;

export class Panels {
  /** By project and command, so that a command that runs again reuses its panel. */
  private readonly pages = new Map<string, Page>();
  private report: WebviewPanel | undefined;

  constructor(
    private readonly media: Uri,
    private readonly server: Server,
  ) {}

  async show({ uri: address, external, selection }: ShowDocumentParams): Promise<boolean> {
    const uri = Uri.parse(address);
    const page = PAGE.exec(uri.path)?.[1];
    if (page) {
      await this.page(page).open(uri);
    } else if (external && /\.html?$/i.test(uri.path)) {
      this.showReport(withCommitLinks(await read(uri), uri));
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

  refresh(): void {
    for (const page of this.pages.values()) page.refresh();
  }

  private page(key: string): Page {
    let page = this.pages.get(key);
    if (!page) {
      const panel = this.create("Tornado", () => this.pages.delete(key));
      page = new Page(panel, this.media, this.server);
      this.pages.set(key, page);
    }
    return page;
  }

  private showReport(html: string): void {
    this.report ??= this.create("Tornado Report", () => {
      this.report = undefined;
    });
    this.report.webview.html = html;
    this.report.reveal();
  }

  private create(title: string, onClose: () => void): WebviewPanel {
    const panel = window.createWebviewPanel("tornado.page", title, ViewColumn.Active, {
      enableScripts: true,
      enableCommandUris: [SHOW_COMMIT],
      enableFindWidget: true,
      localResourceRoots: [this.media],
    });
    panel.iconPath = Uri.joinPath(this.media, "icon.png");
    panel.onDidDispose(onClose);
    return panel;
  }
}
