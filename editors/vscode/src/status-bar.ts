// The status bar item, for the project that the user is working in.

import { Disposable, MarkdownString, StatusBarAlignment, ThemeColor, Uri, window } from "vscode";
import { keyOf, nameOf } from "./files";
import type { Project } from "./protocol";
import { withoutIcons } from "./text";
import { ICONS, needsAttention, toneOf } from "./tones";

export class StatusBar implements Disposable {
  private projects: Project[] | undefined = [];
  private root: string | undefined;
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  private readonly follower = window.onDidChangeActiveTextEditor(() => this.draw());

  constructor() {
    this.item.name = "Tornado";
  }

  /** Undefined once the server has stopped. */
  update(projects: Project[] | undefined): void {
    this.projects = projects;
    this.draw();
  }

  dispose(): void {
    Disposable.from(this.item, this.follower).dispose();
  }

  private draw(): void {
    const project = this.projects && this.current(this.projects);
    this.root = project?.root;
    if (project) this.drawProject(project);
    if (!this.projects) this.drawStopped();
    if (project || !this.projects) this.item.show();
    else this.item.hide();
  }

  /** The innermost that holds the active file, or else the one that was showing. */
  private current(projects: Project[]): Project | undefined {
    const file = window.activeTextEditor?.document.uri.toString();
    const holds = ({ root }: Project) => file?.startsWith(`${keyOf(Uri.parse(root))}/`);
    // They come in order of root, so an inner one is later.
    return (
      projects.findLast(holds) ?? projects.find(({ root }) => root === this.root) ?? projects[0]
    );
  }

  private drawProject({ root, sections }: Project): void {
    const speaking = sections.filter(({ brief }) => brief);
    const worst = speaking.find(({ tone }) => tone === "bad") ?? speaking.find(needsAttention);
    const words = speaking.map(({ brief }) => brief).join(" · ") || "Tornado";
    this.item.text = `$(${worst ? ICONS[worst.tone].id : "list-filter"}) ${withoutIcons(words)}`;
    const tooltip = new MarkdownString("**Tornado** · ", true).appendText(nameOf(Uri.parse(root)));
    for (const section of sections) {
      const icon = ICONS[toneOf(section)].id;
      tooltip.appendMarkdown(`\n\n$(${icon}) **${section.title}** `).appendText(section.summary);
    }
    this.item.tooltip = tooltip;
    this.item.command = "tornado.overview.focus";
    this.item.backgroundColor = undefined;
  }

  private drawStopped(): void {
    this.item.text = "$(error) Tornado stopped";
    this.item.tooltip = "Click to start Tornado again";
    this.item.command = "tornado.vscode.restart";
    this.item.backgroundColor = new ThemeColor("statusBarItem.errorBackground");
  }
}
