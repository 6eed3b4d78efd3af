// A user's machine: a home of its own, projects, and code-server with the extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const MAKE_DEMO = fileURLToPath(new URL("../../../fixtures/make-demo", import.meta.url));

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "update.mode": "none",
  "window.autoDetectColorScheme": false,
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function which(program) {
  return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

export class Machine {
  home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "tornado-vscode-")));
  workspace = this.path("work.code-workspace");
  #launcher = which("code-server");
  #env = {
    // conda-forge's code-server runs the first Node on PATH, and needs the one beside it.
    PATH: `${path.dirname(this.#launcher)}:${process.env.PATH}`,
    HOME: this.home,
    LANG: "C.UTF-8",
    TORNADO: process.env.TORNADO,
    EXTENSIONS_GALLERY: "{}",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  #server;

  path(name) {
    return path.join(this.home, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, text, options) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text, options);
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  remove(name) {
    fs.rmSync(this.path(name));
  }

  tornado(folder, ...words) {
    return this.run(folder, process.env.TORNADO, ...words);
  }

  run(folder, program, ...words) {
    return execFileSync(program, words, {
      cwd: this.path(folder),
      env: this.#env,
      encoding: "utf8",
    });
  }

  makeDemo(folder) {
    this.run(".", MAKE_DEMO, folder);
    this.demoStatus = this.run(folder, "git", "status", "--porcelain");
  }

  /** Adds a line to each file, and commits them. */
  commit(folder, subject, files) {
    for (const file of files) this.write(`${folder}/${file}`, `// ${subject}\n`, { flag: "a" });
    this.run(folder, "git", "add", "--", ...files);
    const author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
    this.run(folder, "git", ...author, "commit", "--quiet", "--message", subject);
  }

  /** Every workspace names a binary of its own, which must never be tried. */
  setWorkspace(folders, settings = {}) {
    const content = {
      folders: folders.map((path) => ({ path })),
      settings: { ...settings, "tornado.path": "/not/this/one" },
    };
    fs.writeFileSync(this.workspace, JSON.stringify(content));
  }

  setMachineSettings(settings) {
    this.write("data/Machine/settings.json", JSON.stringify(settings));
  }

  /** Gives the workbench's address. */
  async serve(settings = {}) {
    this.write("data/User/settings.json", JSON.stringify({ ...SETTINGS, ...settings }));
    this.setMachineSettings({});
    // The launcher splits its arguments at spaces, which the checkout's path may have.
    fs.copyFileSync(process.env.VSIX, this.path("tornado.vsix"));
    const folders = ["--user-data-dir", this.path("data"), "--extensions-dir", this.path("added")];
    this.run(".", this.#launcher, ...folders, "--install-extension", this.path("tornado.vsix"));

    const quiet = ["telemetry", "update-check", "getting-started-override", "proxy"];
    const words = [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none"];
    this.#server = spawn(this.#launcher, [...words, ...quiet.map((what) => `--disable-${what}`)], {
      env: this.#env,
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    for await (const line of createInterface(this.#server.stdout)) {
      const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (origin) return `${origin}/?workspace=${encodeURIComponent(this.workspace)}`;
    }
    throw new Error("code-server ended before it listened");
  }

  async stop(logs) {
    if (this.#server?.exitCode === null) {
      // Its whole group, because its file watcher outlives it.
      process.kill(-this.#server.pid, "SIGKILL");
      await once(this.#server, "exit");
    }
    if (fs.existsSync(this.path("data/logs"))) {
      fs.cpSync(this.path("data/logs"), logs, { recursive: true });
    }
    fs.rmSync(this.home, { recursive: true, maxRetries: 10 });
  }
}
