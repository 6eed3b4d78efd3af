// From a row to its page, and from there to charts and commits. Nothing here changes the demo.

import { expect } from "@playwright/test";
import { test } from "./session.js";

for (const [kind, folder, words, evidence] of [
  ["change_amplification", "billing", /^\s*Changes in src\/billing/, "Charge tax in Japan"],
  ["flat_prefix_cluster", "storefront", 'start with "checkout"', "checkout-form.ts"],
  ["wide_change", "src", "11 files", "src/mail/receipt.ts"],
]) {
  test(`a click on ${kind} of the folder ${folder} opens its evidence`, async ({ code }) => {
    await code.filterProblems(kind);
    await code
      .problem(words)
      .first()
      .click({ position: { x: 120, y: 10 } });
    await expect(code.panel.locator("main")).toContainText(evidence);
    await expect(code.page.locator(".tab")).toHaveCount(1);
    await expect(code.page.getByText("it is a directory")).toBeHidden();
    await code.filterProblems("");
  });
}

test("a page draws the report's chart, and a commit on it opens its diff", async ({ code }) => {
  await code.row("Wide changes in src/billing").click();
  await expect(code.panel.locator(".plot .blamed").first()).toBeVisible();
  await expect(code.panel.locator("pre")).toHaveCount(0);

  await code.panel.locator("li", { hasText: "Charge tax in Japan" }).getByRole("link").click();
  await expect(code.tab).toContainText("Charge tax in Japan (9 files)");
  const diff = code.page.locator(".multiDiffEntry", { hasText: "discount.ts" });
  await expect(diff.locator(".editor.modified .view-lines")).toContainText("japaneseTax");
  await expect(diff.locator(".line-insert").first()).toBeVisible();
});

test("a commit in the report opens its diff", async ({ code }) => {
  await code.command("Tornado: Show Report");
  await code.panel.locator("tr", { hasText: "Charge tax in Italy" }).getByRole("link").click();
  await expect(code.tab).toContainText("Charge tax in Italy (9 files)");
});

test("a model's tornado is drawn in the colours of each theme", async ({ code, machine }) => {
  await code.row(/^\s*LTV\/CAC/).click();
  const figure = code.panel.locator(".bars i span").first();
  // A panel that is still loading misses a change of theme.
  await expect(figure).toBeVisible();
  const lightness = async (part, property) => {
    const colour = await part.evaluate((it, name) => getComputedStyle(it)[name], property);
    return Number(/\d+/.exec(colour)[0]);
  };
  for (const [theme, kind] of [
    ["Default High Contrast", "vscode-high-contrast"],
    ["Default High Contrast Light", "vscode-high-contrast-light"],
    ["Visual Studio Dark", "vscode-dark"],
    ["Visual Studio Light", "vscode-light"],
  ]) {
    machine.setMachineSettings({ "workbench.colorTheme": theme });
    await expect(code.panel.locator("body")).toHaveAttribute("data-vscode-theme-kind", kind);
    const card = await lightness(code.panel.locator("figure"), "backgroundColor");
    expect(Math.abs(card - (await lightness(figure, "color")))).toBeGreaterThan(150);
  }
  machine.setMachineSettings({});
});

test("a wrong answer is asked for again, with the reason", async ({ code }) => {
  await code.command("Tornado: Hunt: Record a Review");
  await code.answer("Which file or folder", "src/ingst");
  await expect(code.prompt).toContainText(/Did you mean src\/ingest/);
  await expect(code.input).toHaveValue("src/ingst");
  await code.input.fill("src/ingest");
  await expect(code.prompt).not.toContainText("Did you mean");
  await code.input.press("Escape");
});

test("the tour opens, and its buttons lead somewhere", async ({ code }) => {
  await code.command("Tornado: Take the Tour");
  await code.page.getByText("Show your team").click();
  await code.page.getByRole("button", { name: "Show the Report" }).click();
  await expect(code.page.locator(".tab", { hasText: "Tornado Report" })).toBeVisible();
});

test("in a narrow editor, no column of a table is out of sight", async ({ code }) => {
  const size = code.page.viewportSize();
  await code.row(/^\s*LTV\/CAC/).click();
  const table = code.panel.locator("main > table");
  await expect(table.getByRole("columnheader", { name: "Source" })).toBeVisible();
  await code.page.setViewportSize({ ...size, width: 800 });
  await expect(table.getByRole("columnheader", { name: "Source" })).toBeHidden();
  expect(await table.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await expect(table.locator('[data-column="Source"]').first()).toBeVisible();
  await code.page.setViewportSize(size);
});
