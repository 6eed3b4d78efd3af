// Packages the extension. Its palette entries, switches and schemas all come from the binary.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const root = join(here, "../..");
const program = process.platform === "win32" ? "tornado.exe" : "tornado";

/** The files that each of `tornado schema`'s schemas describes. */
const SCHEMAS = {
  config: ["tornado.toml"],
  model: ["*.tornado.json", "*.tornado.toml"],
};

const { values: options } = parseArgs({
  options: { binary: { type: "string" }, output: { type: "string" } },
});
const binary = resolve(options.binary ?? buildRelease());
const output = resolve(options.output ?? join(root, "dist/tornado.vsix"));

const stage = mkdtempSync(join(tmpdir(), "tornado-vsix-"));
try {
  await fill(stage);
  mkdirSync(dirname(output), { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath: output,
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(stage, { recursive: true });
}

function buildRelease() {
  execFileSync("cargo", ["build", "--release", "--locked"], { cwd: root, stdio: "inherit" });
  return resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "release", program);
}

/** @param {string} stage */
async function fill(stage) {
  cpSync(binary, join(stage, "bin", program), { dereference: true });
  cpSync(join(here, "media"), join(stage, "media"), { recursive: true });
  cpSync(join(root, "LICENSE"), join(stage, "LICENSE"));
  cpSync(join(here, "README.md"), join(stage, "README.md"));
  // Pages draw the report's charts, so they take its styles.
  for (const name of ["charts.css", "hatch.html"]) {
    cpSync(join(root, "server/overview/templates", name), join(stage, "media", name));
  }
  writeFileSync(join(stage, ".vscodeignore"), "");
  for (const name of Object.keys(SCHEMAS)) {
    writeFileSync(join(stage, `${name}.schema.json`), tornado("schema", name));
  }
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest(), null, 2));
  await build({
    entryPoints: [join(here, "src/extension.ts")],
    outfile: join(stage, "extension.js"),
    bundle: true,
    minify: true,
    platform: "node",
    external: ["vscode"],
  });
}

function manifest() {
  const manifest = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
  const { contributes } = manifest;
  manifest.version = tornado("--version").trim().split(" ")[1];

  for (const { id, title, listed } of JSON.parse(tornado("schema", "commands")).commands) {
    if (title) contributes.commands.push({ command: id, category: "Tornado", title });
    if (title && !listed) {
      contributes.menus.commandPalette.push({ command: id, when: `${id}.listed` });
    }
  }

  const switches = JSON.parse(tornado("schema", "switches"));
  for (const [group, title] of Object.entries({ lenses: "Lenses", diagnostics: "Diagnostics" })) {
    /** @type {Record<string, object>} */
    const properties = {};
    for (const { name, about } of switches[group]) {
      const setting = { type: "boolean", default: true, markdownDescription: about };
      properties[`tornado.${group}.${name}`] = setting;
    }
    contributes.configuration.push({ title, properties });
  }

  const rules = Object.entries(SCHEMAS).flatMap(([name, patterns]) =>
    patterns.map((fileMatch) => ({ fileMatch, url: `./${name}.schema.json` })),
  );
  contributes.jsonValidation = rules.filter(({ fileMatch }) => fileMatch.endsWith(".json"));
  contributes.tomlValidation = rules.filter(({ fileMatch }) => fileMatch.endsWith(".toml"));
  return manifest;
}

/** @param {string[]} words */
function tornado(...words) {
  return execFileSync(binary, words, { encoding: "utf8" });
}
