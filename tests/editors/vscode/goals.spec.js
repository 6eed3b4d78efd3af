import { expect } from "@playwright/test";
import { test } from "./session.js";

const WITH_A_PROGRAM = `
intent = "Grind faster"
objective = { metric = "minutes", comparator = "<=", target = 3 }
wall = [{ metric = "finds", comparator = "<=", threshold = 0, kind = "tripwire" }]
metric.minutes = { command = "sh time.sh", max_age = "1d" }
metric.finds = { builtin = "open_finds", max_age = "1d" }
`;

test("the light path: from the alarm to a goal that reads itself", async ({ code, machine }) => {
  await expect(code.row("Fix the bugs found in src/ingest")).toBeVisible();
  const alarm = code.row(/^\s*src\/billing/).first();
  await alarm.hover();
  await alarm.getByRole("button", { name: "Tornado Actions" }).click();
  await code.choose("Draft a goal: narrower changes");
  await expect(code.tab).toContainText(".okr.toml");

  // A mistake shows as it is typed, and what is recorded is the draft as it stands, unsaved.
  await code.filterProblems("invalid_goal_draft");
  await code.text.getByText(/^intent/).click();
  await code.page.keyboard.press("Home");
  await code.page.keyboard.press("Shift+End");
  await code.page.keyboard.insertText("intent = 1");
  await expect(code.problem("invalid_goal_draft")).toBeVisible();
  await code.page.keyboard.press("Backspace");
  await code.page.keyboard.insertText('"Keep tax in one place"');
  await expect(code.problem("invalid_goal_draft")).toBeHidden();
  await code.filterProblems("");
  await code.text.click();
  await code.lens("Record this goal").click();
  await code.dialog.getByRole("button", { name: "Confirm" }).click();

  await code.row("Keep tax in one place").click();
  await expect(code.panel.locator("main")).toContainText("Keep tax in one place");
  await code.panel.getByRole("button", { name: "Read every automatic metric" }).click();
  await expect(code.message(/\(target/)).toBeVisible();
  await expect(code.status).toContainText("goal");
  expect(machine.run("shop", "git", "status", "--porcelain", "-uall")).toContain(
    ".okra/runs/src-billing",
  );
});

test("a second folder is a project of its own", async ({ code, machine }) => {
  machine.run(".", "git", "init", "--quiet", "mill");
  machine.commit("mill", "Start the mill", ["wheel.rs"]);
  machine.write("mill/time.sh", "touch ran; echo 5\n");
  machine.write("goal.okr.toml", WITH_A_PROGRAM);
  machine.tornado("mill", "okr", "frame", "record", "../goal.okr.toml", "--run", "grind");
  machine.setWorkspace(["shop", "mill"]);
  await expect(code.row("Grind faster")).toBeVisible();

  await code.open("wheel.rs");
  await expect(code.status).not.toContainText("alarm");
  await code.command("Tornado: Show Status");
  await expect(code.tab).toContainText("Status · mill");
  await code.open("src/billing/tax.ts");
  await expect(code.status).toContainText("alarm");
});

test("a metric's program needs a trusted workspace, and then a yes", async ({ code, machine }) => {
  const read = async () => {
    await code.open("wheel.rs");
    await code.command("Tornado: Read the Goal's Metrics");
  };
  await read();
  await expect(code.message("not trusted")).toBeVisible();

  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await expect(code.page.locator('[id="status.workspaceTrust"]')).toBeHidden();
  await code.page.getByRole("button", { name: "Close Modal" }).click();
  await read();
  await expect(code.dialog).toContainText("time.sh");
  await code.dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(code.message("not confirmed")).toBeVisible();
  expect(machine.has("mill/ran")).toBe(false);

  await read();
  await code.dialog.getByRole("button", { name: "Confirm" }).click();
  await expect(code.message(/minutes.*5/)).toBeVisible();
  expect(machine.has("mill/ran")).toBe(true);
  machine.setWorkspace(["shop"]);
});
