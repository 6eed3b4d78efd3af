// VS Code's window, as a user sees and works it.

import { chromium, expect } from "@playwright/test";
import { which } from "./machine.js";

/** For steps that are lost if the workbench is not ready for them, and so are tried again. */
const ATTEMPT = { timeout: 5_000 };

export function launchBrowser(...more) {
  const onlyLoopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({
    executablePath: which("chromium"),
    args: ["--disable-gpu", "--disable-quic", onlyLoopback, ...more],
  });
}

export class Workbench {
  constructor(page) {
    this.page = page;
    this.prompt = page.locator(".quick-input-widget");
    this.input = this.prompt.locator(".quick-input-box input");
    this.choices = this.prompt.locator(".monaco-list-row");
    this.status = page.locator('.statusbar-item[id="tornado.tornado.status"]');
    this.dialog = page.locator(".monaco-dialog-box");
    this.hover = page.locator(".monaco-editor .monaco-hover:visible");
    this.text = page.locator(".editor-instance .view-lines");
    this.tab = page.locator(".tab.active");
    this.panel = page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }

  lens(text) {
    return this.page.locator(".codelens-decoration a:visible", { hasText: text });
  }

  message(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  problem(text) {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  /** A row of the side view. */
  row(text) {
    return this.page.locator(".customview-tree .monaco-list-row", { hasText: text });
  }

  explorerItem(name) {
    const label = this.page.getByText(name, { exact: true });
    return this.page.locator(".explorer-item").filter({ has: label });
  }

  /** The explorer draws badges with a style sheet. */
  badge(name) {
    return this.explorerItem(name).evaluate((item) => getComputedStyle(item, "::after").content);
  }

  /** Problems draws only the rows in sight, so a test narrows it to those that it looks for. */
  async filterProblems(text) {
    await this.page.getByPlaceholder(/^Filter \(e\.g\. text, \*\*/).fill(text);
  }

  /** Does nothing if an earlier test has done it. */
  async trust() {
    const restricted = this.page.locator('[id="status.workspaceTrust"]');
    if (await restricted.isHidden()) return;
    await this.command("Workspaces: Manage Workspace Trust");
    await this.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await expect(restricted).toBeHidden();
    await this.page.getByRole("button", { name: "Close Modal" }).click();
  }

  async menu(title) {
    // A menu ignores a click that comes as soon as it opens.
    await this.page.getByRole("menuitem", { name: title }).click({ delay: 200 });
  }

  async command(title) {
    await this.#quickOpen(`>${title}`, title);
  }

  /** VS Code fetches lenses only while the file has the focus, so open it last. */
  async open(file) {
    const name = file.split("/").at(-1);
    await this.#quickOpen(file, name);
    await expect(this.tab).toContainText(name);
    await this.text.waitFor();
  }

  async #quickOpen(typed, label) {
    const entry = this.choices.filter({ has: this.page.getByText(label, { exact: true }) }).first();
    await expect(async () => {
      // By the mouse, because a panel may have the keyboard.
      if (!(await this.input.isVisible()))
        await this.page.locator(".command-center-center").click(ATTEMPT);
      await this.input.fill("", ATTEMPT);
      await this.input.fill(typed, ATTEMPT);
      await entry.click(ATTEMPT);
    }).toPass({ timeout: 90_000 });
  }

  async choose(text) {
    await this.choices.filter({ hasText: text }).first().click();
  }

  /** Waits for a question, and types its answer. */
  async answer(question, answer) {
    await expect(
      this.prompt.getByText(question).or(this.prompt.getByPlaceholder(question)),
    ).toBeVisible();
    await this.input.fill(answer);
    await this.input.press("Enter");
  }
}
