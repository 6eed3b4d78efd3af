import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { TORNADO, PATH } = process.env;
const scratch = fs.mkdtempSync(join(tmpdir(), "tornado-mcp-"));
const env = { TORNADO, PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1" };
const demo = join(scratch, "demo");
execFileSync(fileURLToPath(new URL("../../../fixtures/make-demo", import.meta.url)), [demo], { env });
after(() => fs.rmSync(scratch, { recursive: true }));

/** A copy of the demo with nothing uncommitted, and a client whose server was started in it. */
async function start(t, options = {}) {
  const root = fs.mkdtempSync(join(scratch, "project-"));
  fs.cpSync(demo, root, { recursive: true });
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd: root, env, encoding: "utf8" });
  const commit = () => {
    run("git", "add", "--all");
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Work");
  };
  commit();
  const client = new Client({ name: "test", version: "1" }, options);
  const cwd = join(root, "src");
  await client.connect(new StdioClientTransport({ command: TORNADO, args: ["mcp"], cwd, env }));
  t.after(() => client.close());
  // From here on, the client checks each result against its tool's schema.
  const { tools } = await client.listTools();
  const call = async (name, given = {}) => {
    const result = await client.callTool({ name, arguments: given });
    const verdict = result.isError ? "error" : result.structuredContent.verdict;
    return { verdict, text: result.content[0].text };
  };
  const append = (file, text) => fs.appendFileSync(join(root, file), text);
  return { root, run, commit, tools, call, append };
}

function assertSays(result, verdict, pattern) {
  assert.equal(result.verdict, verdict, result.text);
  assert.match(result.text, pattern);
}

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`read-only tools answer briefly and write nothing: ${JSON.stringify(mode)}`, async (t) => {
    const { tools, call, run } = await start(t, { versionNegotiation: { mode } });
    const files = () => run("git", "status", "--porcelain", "--ignored");
    const before = files();
    const names = (isReadOnly) =>
      tools.filter((it) => it.annotations.readOnlyHint === isReadOnly).map((it) => it.name);
    assert.deepEqual(names(false).sort(), [
      "goal_admit_move",
      "goal_commit_move",
      "goal_read",
      "hunt_probe",
    ]);
    assert.equal(names(true).length, 8);
    for (const name of names(true)) {
      const cluster = { folder: "src/storefront", prefix: "checkout" };
      const { verdict, text } = await call(name, name === "cluster_preview" ? cluster : {});
      if (name === "cluster_preview") assert.match(text, /^git mv src\/storefront\/checkout-/m);
      assert.notEqual(verdict, "error", text);
      assert.ok(text.length > 20 && text.length < 8000, `${name}: ${text}`);
    }
    assert.equal(files(), before);
  });
}

test("schemas say what is a list, a choice and required", async (t) => {
  const { tools } = await start(t);
  const schema = (name) => tools.find((tool) => tool.name === name).inputSchema;
  assert.deepEqual(schema("context").properties.files.items, { type: "string" });
  assert.deepEqual(schema("hunt_probe").required, ["area", "lens"]);
  assert.ok(schema("hunt_probe").properties.lens.enum.includes("correctness"));
  assert.equal(schema("review").properties.staged.type, "boolean");
});

test("context names the partner, and review sees each edit at once", async (t) => {
  const { call, append, commit, run } = await start(t);
  for (let number = 0; number < 8; number++) {
    append("src/door.ts", `open(${number});\n`);
    append("src/hinge.ts", `turn(${number});\n`);
    commit();
  }
  const briefing = await call("context", { files: ["src/door.ts"] });
  assertSays(briefing, "fine", /src\/hinge\.ts/);
  assert.equal(briefing.text, run(TORNADO, "context", "src/door.ts").trimEnd());
  append("src/door.ts", "close();\n");
  assert.match((await call("review")).text, /src\/hinge\.ts/);
  append("src/hinge.ts", "rest();\n");
  assert.doesNotMatch((await call("review")).text, /src\/hinge\.ts/);
});

test("probes that are sent together are all recorded", async (t) => {
  const { call, run } = await start(t);
  const finds = ["a retry drops its key", "--help is no flag here", "a total is rounded twice"];
  const probe = (find) => call("hunt_probe", { area: "src/ingest", lens: "drift", find: [find] });
  for (const result of await Promise.all(finds.map(probe))) assertSays(result, "fine", /ingest/);
  const recorded = run(TORNADO, "hunt", "status", "src/ingest", "--format", "json");
  for (const find of finds) assert.ok(recorded.includes(find), find);
});

/** Records a goal whose wall is measured by `source`. */
function frame({ root, run }, source) {
  const draft = join(root, ".git/goal.okr.toml");
  fs.writeFileSync(
    draft,
    `intent = "Answer faster"
    objective = { metric = "seconds", comparator = "<=", target = 1 }
    wall = [{ metric = "errors", comparator = "<=", threshold = 5, kind = "tripwire" }]
    metric.seconds = { manual = "the dashboard", max_age = "1d" }
    metric.errors = { ${source}, max_age = "1d" }`,
  );
  run(TORNADO, "okr", "frame", "record", draft, "--run", "speed");
}

test("a move is vetoed, admitted and committed", async (t) => {
  const project = await start(t);
  frame(project, 'manual = "the log"');
  const call = (name, given) => project.call(name, { run: "speed", ...given });
  assertSays(await call("goal_read", { metric: "seconds", value: 3 }), "fine", /Seconds/);
  assertSays(await call("goal_read", { metric: "errors", value: 2.5 }), "fine", /Every limit is kept/);
  const admit = (key, errors) => call("goal_admit_move", { key, project: [`errors=${errors}`] });
  assertSays(await admit("rush", 9), "against", /errors/);
  assertSays(await admit("cache", 3), "fine", /cache/);
  assert.notEqual((await call("goal_commit_move", { key: "cache" })).verdict, "error");
  project.run(TORNADO, "okr", "verify", "--run", "speed");
});

test("a program that no person has allowed does not run", async (t) => {
  const project = await start(t);
  project.append("measure.sh", "touch ran; echo 1\n");
  frame(project, 'command = "sh measure.sh"');
  const { verdict, text } = await project.call("goal_read", { metric: "errors", run: "speed" });
  assert.notEqual(verdict, "fine");
  assert.match(text, /person|allow/);
  assert.ok(!fs.existsSync(join(project.root, "ran")));
});

test("a bad call is told why, and the server goes on", async (t) => {
  const { call, append, root } = await start(t);
  await assert.rejects(call("goal_approve"), /no tool called/);
  assertSays(await call("hunt_next", { bugs: "bugs.csv" }), "error", /no argument "bugs"/);
  assertSays(await call("hunt_probe", { area: "src" }), "error", /lens/);
  assertSays(await call("context", { files: [{}] }), "error", /takes text/);
  assertSays(await call("context", { files: ["../demo"] }), "error", /outside the project/);
  append("tornado.toml", "no-such-key = 1\n");
  assertSays(await call("status"), "error", /no-such-key/);
  fs.rmSync(join(root, "tornado.toml"));
  assert.equal((await call("status")).verdict, "fine");
});

test("a long result is cut, and says so", async (t) => {
  const { call, append, commit } = await start(t);
  for (let number = 0; number < 200; number++) {
    append(`src/${"long".repeat(20)}${number}.ts`, "work();\n");
    if (number % 10 === 9) commit();
  }
  const { text } = await call("hotspots", { limit: 500 });
  assert.ok(text.length < 8200);
  assert.match(text, /leaves out \d+ more lines/);
});

test("it leaves quietly when its input ends", () => {
  assert.equal(execFileSync(TORNADO, ["mcp"], { cwd: demo, env, input: "" }).length, 0);
});
