// The server's life: finding it, starting it, running its commands, and saying when it fails.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import {
  CodeActionRequest,
  type Command,
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  Range,
  type RequestType,
} from "vscode-languageclient/node";
import { Client, type Listener } from "./client";
import { messageOf } from "./text";

const ANSWER_WAIT_MS = 30_000;

const REMEDIES = {
  Restart: ["tornado.vscode.restart"],
  "Show Log": ["tornado.vscode.log"],
  "Open Setting": ["workbench.action.openSettings", "tornado.path"],
} as const;

function namedBinary(): string {
  return workspace.getConfiguration("tornado").get("path", "").trim();
}

export function binaryOf(context: ExtensionContext): string {
  const bundled = process.platform === "win32" ? "bin/tornado.exe" : "bin/tornado";
  return namedBinary() || context.asAbsolutePath(bundled);
}

export class Server {
  readonly log = window.createOutputChannel("Tornado", { log: true });
  private client: Client | undefined;
  /** Starts and stops wait for each other, so that two servers never run. */
  private settled: Promise<void> = Promise.resolve();
  private readonly registered = new Set<string>();

  constructor(
    private readonly context: ExtensionContext,
    private readonly listener: Listener,
  ) {}

  restart(): Promise<void> {
    this.settled = this.stop().then(() => this.start());
    return this.settled;
  }

  async stop(): Promise<void> {
    await this.settled;
    const client = this.client;
    this.client = undefined;
    // One that does not answer is killed, and the library logs that.
    await client?.dispose().catch(() => {});
  }

  /** Makes each of the server's commands one of VS Code's. */
  register(ids: string[]): void {
    for (const id of ids.filter((id) => !this.registered.has(id))) {
      this.registered.add(id);
      const run = (...given: unknown[]) => this.run({ command: id, arguments: given });
      this.context.subscriptions.push(commands.registerCommand(id, run));
    }
  }

  /** The command's JSON. A failure is shown to the user, and gives undefined. */
  async run({ command, arguments: given = [] }: Omit<Command, "title">): Promise<unknown> {
    // The server reads from disk the file that an action names, such as a draft.
    const values = given.flatMap((argument) => Object.values(argument ?? {}));
    // Through a Uri, a drive letter has the case that VS Code gives it.
    const files = values.flatMap((it) => (typeof it === "string" ? [Uri.file(it).fsPath] : []));
    const named = workspace.textDocuments.filter(({ fileName }) => files.includes(fileName));
    await Promise.all(named.filter(({ isDirty }) => isDirty).map((document) => document.save()));
    return this.request((client) =>
      client.sendRequest(ExecuteCommandRequest.type, { command, arguments: given }),
    );
  }

  /** What can be done to a file, a folder or a page. It need not be open. */
  async actionsAt(uri: Uri): Promise<Command[] | undefined> {
    const actions = await this.request((client) =>
      client.sendRequest(CodeActionRequest.type, {
        textDocument: { uri: uri.toString() },
        range: Range.create(0, 0, 0, 0),
        context: { diagnostics: [] },
      }),
    );
    if (actions === undefined) return undefined;
    return (actions ?? []).flatMap(({ command }) => (typeof command === "object" ? [command] : []));
  }

  /** For a caller that shows a failure itself, which is thrown. */
  async fetch<Given, Answer>(
    type: RequestType<Given, Answer, void>,
    given: Given & object,
  ): Promise<Answer> {
    await this.settled;
    if (!this.client) throw new Error("Tornado is not running");
    return this.client.sendRequest<Answer>(type.method, given);
  }

  /** Some commands are listed only once a project has a use for them. */
  async updatePalette(): Promise<void> {
    await this.settled;
    const asked = this.client?.sendRequest<{ id: string; listed: boolean }[]>(
      "tornado/commands",
      {},
    );
    for (const { id, listed } of (await asked?.catch(() => undefined)) ?? []) {
      void commands.executeCommand("setContext", `${id}.listed`, listed);
    }
  }

  /** Told only that they have changed, the server fetches the settings itself. */
  async settingsChanged(): Promise<void> {
    await this.settled;
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: null,
    });
  }

  /** A failure is shown to the user, and gives undefined. */
  async request<T>(send: (client: Client) => Promise<T>): Promise<T | undefined> {
    await this.settled;
    const client = this.client;
    if (!client) {
      void this.complain("Tornado is not running.", "Restart", "Show Log");
      return undefined;
    }
    try {
      return await send(client);
    } catch (error) {
      // A crash has its own message.
      if (this.client === client) void window.showErrorMessage(`Tornado: ${messageOf(error)}`);
      return undefined;
    }
  }

  private async start(): Promise<void> {
    const [named, command] = [namedBinary(), binaryOf(this.context)];
    // Not the workspace, where a relative path would find a program of the repository's.
    const cwd = this.context.extensionPath;
    const client = new Client({ command, cwd }, this.log, this.listener, () =>
      this.crashed(client),
    );
    try {
      const options = { cwd, timeout: ANSWER_WAIT_MS };
      const { stdout } = await promisify(execFile)(command, ["--version"], options);
      if (!stdout.startsWith("tornado ")) throw new Error("it is another program");
      this.log.info(`Starting ${stdout.trim()} at ${command}`);
      await commands.executeCommand("setContext", "tornado.stopped", false);
      await client.start();
    } catch (error) {
      const isMissing = error instanceof Error && "code" in error && error.code === "ENOENT";
      const cause = isMissing ? "there is no such file" : messageOf(error).trim();
      const next = named ? "Correct or clear" : "Reinstall the extension, or name a binary in";
      const message = `Tornado cannot start ${command}: ${cause}. ${next} the setting tornado.path.`;
      this.stopped(message, "Open Setting");
      return;
    }
    this.client = client;
    this.register(client.initializeResult?.capabilities.executeCommandProvider?.commands ?? []);
  }

  private crashed(client: Client): void {
    if (this.client !== client) return;
    this.client = undefined;
    this.stopped("Tornado stopped unexpectedly.", "Restart");
  }

  /** Takes down every figure, since none is being kept true. */
  private stopped(message: string, remedy: keyof typeof REMEDIES): void {
    this.log.error(message);
    this.listener.overview(undefined);
    void commands.executeCommand("setContext", "tornado.stopped", true);
    void this.complain(message, remedy, "Show Log");
  }

  private async complain(message: string, ...remedies: (keyof typeof REMEDIES)[]): Promise<void> {
    const chosen = await window.showErrorMessage(messageOf(message), ...remedies);
    if (!chosen) return;
    const [command, ...given] = REMEDIES[chosen];
    await commands.executeCommand(command, ...given);
  }
}
