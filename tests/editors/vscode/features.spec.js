import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./session.js";

test("opening the demo shows its findings and figures, and writes nothing", async ({
  code,
  machine,
}) => {
  await code.filterProblems("flat_prefix_cluster");
  await expect(code.problem(/^\s*storefront\s*src/)).toBeVisible();
  await expect(code.problem(/^\s*checkout-form\.ts\s*src\/storefront/)).toBeVisible();
  await expect(code.problem('start with "checkout"')).toHaveCount(2);
  await code.filterProblems("");

  await code.open("src/billing/tax.ts");
  await expect(code.lens("files/change")).toContainText("alarm");
  await expect(code.lens("hazard: ")).toBeVisible();
  await expect(code.status).toContainText("11 files changed");
  await expect(code.status).toContainText("1 alarm");
  await expect(async () => {
    await code.page.mouse.move(0, 0);
    await code.text.getByText("Bill with tax").hover();
    await expect(code.hover).toContainText("tax.ts usually touches", { timeout: 10_000 });
  }).toPass();
  await expect(code.hover).toContainText("Reviews and bugs of src/billing");

  expect(machine.run("shop", "git", "status", "--porcelain")).toBe(machine.demoStatus);
});

test("the side view opens with Fix first, whose items become goals", async ({ code }) => {
  await expect(code.row(/./).first()).toContainText("Fix first");
  const row = code.row("Wide changes in src/billing");
  await row.hover();
  await row.getByRole("button", { name: "Make It a Goal" }).click();
  await expect(code.lens("Record this goal")).toBeVisible();
});

test("a cluster's folder has a badge, until the cluster is dismissed", async ({
  code,
  machine,
}) => {
  const row = code.row("checkout in src/storefront");
  await row.hover();
  await row.getByRole("button", { name: "Go to File or Folder" }).click();
  await expect.poll(() => code.badge("storefront")).toContain("▼");

  await code.explorerItem("storefront").click({ button: "right" });
  await code.menu("Tornado Actions…");
  await code.choose("Dismiss this cluster");
  await code.answer("right where they are", "the pages' own names");
  await expect.poll(() => code.badge("storefront")).not.toContain("▼");
  const answer = fs.readdirSync(machine.path("shop/.tornado")).find((it) => it.endsWith(".toml"));
  expect(machine.read(`shop/.tornado/${answer}`)).toContain("the pages' own names");
  await code.filterProblems("flat_prefix_cluster");
  await expect(code.problem("start with")).toHaveCount(0);
  machine.remove(`shop/.tornado/${answer}`);
  await expect(code.problem('start with "checkout"')).toHaveCount(2);
  await code.filterProblems("");
});

test("a find recorded from the lens reaches the ledger, and stays text", async ({
  code,
  machine,
}) => {
  const find = "drops <b>rows</b> [silently](command:workbench.action.quit) $(bug)";
  await code.open("src/ingest/dedup.ts");
  await expect(code.lens("hazard")).toContainText("2 bugs, 4 of 9");
  await code.lens("hazard").click();
  await code.panel.getByRole("button", { name: "Record a bug here" }).click();
  await code.answer("What is the bug", find);
  await code.open("src/ingest/dedup.ts");
  await expect(code.lens("hazard")).toContainText("3 bugs, 0 of 9");
  await expect(code.status).toContainText("3 open bugs");
  expect(machine.read("shop/.forward/hunt.jsonl").trim().split("\n").at(-1)).toContain(
    "src/ingest",
  );

  await code.row(/^\s*src\/ingest/).click();
  await expect(code.panel.locator("main")).toContainText(find);
  await code.panel.getByRole("link", { name: "src/ingest/dedup.ts" }).first().click();
  await expect(code.tab).toContainText("dedup.ts");
});

test("a page's buttons run its actions, and the page keeps up", async ({ code, machine }) => {
  await code.row(/^\s*src\/ingest/).click();
  await expect(code.panel.locator("main")).toContainText("0 of 9 clean reviews");
  await code.panel.getByRole("button", { name: "Record a clean review" }).click();
  await expect(code.panel.locator("main")).toContainText("1 of 9 clean reviews");
  machine.tornado("shop", "hunt", "probe", "src/ingest", "--lens", "invariants");
  await expect(code.panel.locator("main")).toContainText("2 of 9 clean reviews");
});

test("the palette asks for each argument, and Escape gives up", async ({ code, machine }) => {
  const before = machine.read("shop/.forward/hunt.jsonl");
  await code.command("Tornado: Hunt: Record a Review");
  await code.answer("Which file or folder", "src/mail");
  await expect(code.prompt.getByText("correctness")).toBeVisible();
  await code.input.press("Escape");
  await expect(code.prompt).toBeHidden();

  await code.command("Tornado: Hunt: Record a Review");
  await code.answer("Which file or folder", "src/mail");
  await code.choose("efficiency");
  await code.answer("What bug did you find", "");
  await expect(code.row(/^\s*src\/mail/).last()).toContainText("1 of ");
  const added = machine.read("shop/.forward/hunt.jsonl").slice(before.length);
  expect(JSON.parse(added)).toMatchObject({ area: "src/mail", lens: "efficiency" });
});

test("commits from outside change the figure", async ({ code, machine }) => {
  await code.open("src/money/format.ts");
  await expect(code.lens("files/change")).toBeVisible();
  for (const subject of ["Price in yen", "Price in rupees", "Price in zloty", "Price in krone"]) {
    const files = ["format", "parse", "round", "symbol"].map((name) => `src/money/${name}.ts`);
    machine.commit("shop", subject, files);
  }
  await expect(code.lens("files/change")).toHaveText(/^files\/change:\susually\s4\b/);
});

test("a lens and a kind of diagnostic can be switched off", async ({ code, machine }) => {
  await code.filterProblems("idempotency");
  await code.open("src/ingest/retry.ts");
  const switched = [code.lens("hazard"), code.problem("idempotency")];
  for (const shown of switched) await expect(shown).toBeVisible();
  const off = { "tornado.lenses.hazard": false, "tornado.diagnostics.open_find": false };
  machine.setWorkspace(["shop"], off);
  for (const shown of switched) await expect(shown).toBeHidden();
  await expect(code.lens("files/change")).toBeVisible();
  machine.setWorkspace(["shop"]);
  for (const shown of switched) await expect(shown).toBeVisible();
  await code.filterProblems("");
});

test("a folder's diagnostic that is switched off loses its badge and its count", async ({
  code,
  machine,
}) => {
  const row = code.row("checkout in src/storefront");
  await row.hover();
  await row.getByRole("button", { name: "Go to File or Folder" }).click();
  await expect.poll(() => code.badge("storefront")).toContain("▼");
  await expect(code.status).toContainText("cluster");

  machine.setWorkspace(["shop"], { "tornado.diagnostics.flat_prefix_cluster": false });
  await expect.poll(() => code.badge("storefront")).not.toContain("▼");
  await expect(code.status).not.toContainText("cluster");
  machine.setWorkspace(["shop"]);
  await expect.poll(() => code.badge("storefront")).toContain("▼");
});

test("a folded section opens when it gains a warning", async ({ code, machine }) => {
  const section = code.row(/^\s*Hazard areas/);
  await section.locator(".monaco-tl-twistie").click();
  await expect(section).toHaveAttribute("aria-expanded", "false");
  machine.tornado("shop", "hunt", "probe", "src/mail", "--lens=correctness", "--find=sends twice");
  await expect(section).toHaveAttribute("aria-expanded", "true");
  await expect(section.locator(".codicon-warning")).toBeVisible();
});

test("a model's keys are completed from its schema", async ({ code, machine }) => {
  machine.write("shop/plans/new.tornado.json", "{\n\n}");
  await code.open("plans/new.tornado.json");
  await code.page.keyboard.press("ArrowDown");
  await expect(async () => {
    await code.page.keyboard.press("Control+Space");
    await expect(code.page.locator(".suggest-widget")).toContainText("drivers", { timeout: 5000 });
  }).toPass();
  machine.remove("shop/plans/new.tornado.json");
});

test("the report opens in a panel", async ({ code }) => {
  await code.command("Tornado: Show Report");
  await expect(code.tab).toContainText("Tornado Report");
  await expect(code.panel.locator("body")).toContainText("src/billing");
  await expect(code.panel.locator("svg:visible").first()).toBeVisible();
});
