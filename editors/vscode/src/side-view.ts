// The side view: each project's sections, and their rows.

import {
  type Disposable,
  EventEmitter,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
} from "vscode";
import type { Command } from "vscode-languageclient";
import { nameOf } from "./files";
import type { Project, Row, Section } from "./protocol";
import { ICONS, needsAttention, toneOf } from "./tones";

/** A longer section starts folded, so that every section's summary is in sight. */
const UNFOLDED_LIMIT = 8;

export class Item extends TreeItem {
  children: Item[] = [];
  action: Command | undefined;
  place: Uri | undefined;
}

export class SideView implements Disposable {
  private items: Item[] = [];
  /** By section: what needs attention in it, and how often that has grown. */
  private readonly warned = new Map<string, { about: string[]; times: number }>();
  private readonly changed = new EventEmitter<void>();
  private readonly view = window.createTreeView<Item>("tornado.overview", {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: (item) => item,
      getChildren: (item) => item?.children ?? this.items,
    },
  });

  update(projects: Project[]): void {
    const items = projects.map(({ root, sections }) =>
      projectItem(
        root,
        sections.map((section) => sectionItem(this.idOf(root, section), section)),
      ),
    );
    this.items = items.length > 1 ? items : (items[0]?.children ?? []);
    this.changed.fire();
  }

  dispose(): void {
    this.view.dispose();
  }

  /**
   * VS Code keeps an id folded, so a section that gains a warning, or its first row, gets a new
   * one, and opens.
   */
  private idOf(root: string, section: Section): string {
    const key = `${root} ${section.title}`;
    const { about: earlier, times } = this.warned.get(key) ?? { about: [], times: 0 };
    const about = section.rows.filter(needsAttention).map(({ tone, label }) => `${tone} ${label}`);
    // Where no row is the cause, the section's few words are, such as "2 open bugs".
    if (about.length === 0 && needsAttention(section)) about.push(`${section.brief}`);
    if (section.tone === "bad") about.push(section.tone);
    if (section.rows.length > 0) about.push("rows");
    const now = about.some((it) => !earlier.includes(it)) ? times + 1 : times;
    this.warned.set(key, { about, times: now });
    return `${key} ${now}`;
  }
}

function projectItem(root: string, sections: Item[]): Item {
  const uri = Uri.parse(root);
  const item = new Item(nameOf(uri), TreeItemCollapsibleState.Expanded);
  item.id = root;
  item.tooltip = uri.fsPath;
  item.iconPath = new ThemeIcon("repo");
  item.children = sections;
  return item;
}

function sectionItem(id: string, section: Section): Item {
  const { title, summary, command, rows } = section;
  const tone = toneOf(section);
  const item = new Item(title);
  item.id = id;
  item.description = summary;
  item.tooltip = `${title}: ${summary}`;
  item.iconPath = ICONS[tone];
  item.action = command ?? undefined;
  item.contextValue = command ? "section" : undefined;
  item.children = rowItems(rows);
  if (rows.length === 0) {
    item.command = command ?? undefined;
  } else if (rows.length <= UNFOLDED_LIMIT || needsAttention({ tone })) {
    item.collapsibleState = TreeItemCollapsibleState.Expanded;
  } else {
    item.collapsibleState = TreeItemCollapsibleState.Collapsed;
  }
  return item;
}

function rowItems(rows: Row[]): Item[] {
  const items: Item[] = [];
  for (const row of rows) {
    const parent = row.nested ? items.at(-1) : undefined;
    (parent?.children ?? items).push(rowItem(row));
    if (parent) parent.collapsibleState = TreeItemCollapsibleState.Expanded;
  }
  return items;
}

function rowItem({ label, detail, tone, uri, command, goal }: Row): Item {
  const item = new Item(label);
  item.description = detail;
  item.tooltip = detail ? `${label}: ${detail}` : label;
  item.iconPath = ICONS[tone];
  item.command = command ?? undefined;
  if (uri) {
    item.place = Uri.parse(uri);
    item.contextValue = "place";
    const reveal = { title: "Go to", command: "tornado.vscode.reveal", arguments: [item.place] };
    item.command ??= reveal;
  }
  if (goal) {
    item.action = goal;
    item.tooltip = detail;
    item.contextValue = uri ? "placedItem" : "item";
  }
  return item;
}
