// Joins the server to the views. No rule lives here: every word and figure comes from the server.

import { setTimeout } from "node:timers/promises";
import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import { offerToAgent } from "./agent";
import { Badges } from "./badges";
import { serveCommits } from "./commits";
import { nameOf, reveal } from "./files";
import { showEvidenceInstead } from "./folder-findings";
import { Panels } from "./panels";
import { pickAction } from "./prompts";
import { Server } from "./server";
import { Item, SideView } from "./side-view";
import { StatusBar } from "./status-bar";
import { addToPath } from "./terminal";
import { withoutLinks } from "./text";

interface Contributions {
  commands: { command: string }[];
  tomlValidation: { url: string }[];
}

const WALKTHROUGHS_LOAD_MS = 1000;

let running: Server | undefined;

export function activate(context: ExtensionContext): Promise<void> {
  const [sideView, statusBar, badges] = [new SideView(), new StatusBar(), new Badges()];
  const server: Server = new Server(context, {
    overview: (projects) => {
      sideView.update(projects ?? []);
      badges.update(projects ?? []);
      statusBar.update(projects);
      panels.refresh();
      void server.updatePalette();
    },
    show: (request) => panels.show(request),
  });
  const panels = new Panels(Uri.joinPath(context.extensionUri, "media"), server);
  running = server;

  const own = ownCommands(server, context);
  const contributions: Contributions = context.extension.packageJSON.contributes;
  server.register(contributions.commands.map(({ command }) => command).filter((id) => !own[id]));
  // TOML extensions read these from the loaded manifest, and take only full addresses.
  for (const rule of contributions.tomlValidation) {
    rule.url = Uri.joinPath(context.extensionUri, rule.url).toString();
  }

  context.subscriptions.push(
    sideView,
    statusBar,
    badges,
    server.log,
    ...Object.entries(own).map(([id, run]) => commands.registerCommand(id, run)),
    ...serveCommits(server),
    window.tabGroups.onDidChangeTabs(({ opened }) => {
      for (const tab of opened) void showEvidenceInstead(server, tab);
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tornado.path")) {
        addToPath(context);
        await server.restart();
      } else if (change.affectsConfiguration("tornado")) {
        await server.settingsChanged();
      }
    }),
  );
  addToPath(context);
  offerToAgent(context, server.log);
  return server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function ownCommands(
  server: Server,
  context: ExtensionContext,
): Record<string, (target?: Item | Uri) => unknown> {
  const placeOf = (target?: Item | Uri) => (target instanceof Item ? target.place : target);
  const runAction = (target?: Item | Uri) =>
    target instanceof Item && target.action && server.run(target.action);
  return {
    "tornado.vscode.restart": () => server.restart(),
    "tornado.vscode.log": () => server.log.show(),
    "tornado.vscode.commands": () =>
      commands.executeCommand("workbench.action.quickOpen", ">Tornado: "),
    "tornado.vscode.tour": () => openTour(`${context.extension.id}#tour`),
    "tornado.vscode.details": runAction,
    "tornado.vscode.goal": runAction,
    "tornado.vscode.reveal": (target) => {
      const place = placeOf(target);
      return place && reveal(place);
    },
    "tornado.vscode.actions": (target) => {
      const place = placeOf(target);
      return place && offerActions(server, place);
    },
  };
}

/** A folder has no editor, so this is the way to its code actions. */
async function offerActions(server: Server, place: Uri): Promise<void> {
  const actions = await server.actionsAt(place);
  if (actions?.length === 0) {
    void window.showInformationMessage(
      withoutLinks(`Tornado has nothing to offer for ${nameOf(place)}.`),
    );
  } else if (actions) {
    const action = await pickAction(workspace.asRelativePath(place), actions);
    if (action) await server.run(action);
  }
}

/** VS Code loads walkthroughs when the first is asked for, and shows one of its own meanwhile. */
async function openTour(category: string): Promise<void> {
  const tour = { category, step: "fix-first" };
  await commands.executeCommand("workbench.action.openWalkthrough", tour);
  await setTimeout(WALKTHROUGHS_LOAD_MS);
  if (window.tabGroups.activeTabGroup.activeTab?.input !== undefined) return;
  await commands.executeCommand("workbench.action.openWalkthrough", tour);
}
