import { expect } from "@playwright/test";
import { test } from "./session.js";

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
