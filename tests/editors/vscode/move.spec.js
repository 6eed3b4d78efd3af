import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { test } from "./session.js";

const MAKE_PROJECT = fileURLToPath(
  new URL("../../support/typescript/make-project", import.meta.url),
);

test("a cluster moves with its tests, and VS Code's TypeScript mends the imports", async ({
  code,
  machine,
}) => {
  await code.trust();
  machine.run(".", MAKE_PROJECT, "moving");
  // A mistake that only a server which has read the project can see.
  const mistake = 'import { price } from "@/shop/price"; export const label: string = price;';
  machine.write("moving/src/label.ts", mistake);
  machine.setWorkspace(["shop", "moving"]);
  await code.dialog.getByRole("button", { name: "Yes" }).click();
  await code.filterProblems("not assignable");
  await code.open("src/label.ts");
  await expect(code.problem("not assignable")).toBeVisible();
  await code.filterProblems('start with "tax"');
  await code.open("src/shop/taxTotal.ts");
  machine.remove("moving/src/label.ts");
  await expect(code.problem("taxTotal.ts").first()).toBeVisible();

  const action = code.page.locator(".action-widget").getByText("Move into a folder");
  // VS Code drops its search for actions whenever a diagnostic changes.
  await expect(async () => {
    await code.page.keyboard.press("Control+.");
    await expect(action).toBeVisible({ timeout: 10_000 });
  }).toPass();
  // The menu ignores the mouse until that has moved.
  await action.hover({ force: true });
  await action.click();
  await expect(code.dialog).toContainText("Move 5 source files and 2 tests");
  expect(machine.has("moving/src/shop/tax")).toBe(false);
  await code.dialog.getByRole("button", { name: "Confirm" }).click();
  const question = code.dialog.filter({ hasText: "Update imports" });
  await expect(question).toContainText("regions.ts");
  await question.getByRole("button", { name: "Yes" }).click();
  await expect(question).toContainText("rates.ts");
  await question.getByRole("button", { name: "Always" }).click();

  await expect(code.tab).toContainText("Moved 7 files");
  await expect(code.panel.locator("main")).toContainText("Still to mend: 1 line in 1 file");
  await expect(code.panel.locator("main")).toContainText("README.md:1");
  await expect(code.problem('start with "tax"')).toHaveCount(0);
  expect(machine.has("moving/src/shop/tax/__tests__/rates.test.ts")).toBe(true);
  machine.run("moving", "tsc");
  machine.setWorkspace(["shop"]);
});
