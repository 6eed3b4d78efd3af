// One editor for the whole run, with the demo repository open as `shop`, and not trusted.

import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { Machine } from "./machine.js";
import { launchBrowser, Workbench } from "./workbench.js";

const ONCE = { scope: "worker", timeout: 300_000 };

export const test = base.extend({
  machine: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use, { project }) => {
      const machine = new Machine();
      await use(machine);
      await machine.stop(path.join(project.outputDir, "logs"));
    },
    ONCE,
  ],

  workbench: [
    async ({ machine }, use) => {
      machine.makeDemo("shop");
      machine.setWorkspace(["shop"]);
      const address = await machine.serve();
      const browser = await launchBrowser();
      const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
      page.setDefaultTimeout(90_000);
      await page.goto(address);
      const workbench = new Workbench(page);
      await expect(workbench.status).toBeVisible({ timeout: 180_000 });
      await workbench.command("Problems: Focus on Problems View");
      await use(workbench);
      await browser.close();
    },
    ONCE,
  ],

  /** The workbench with the side view and Problems showing. Its last look is kept. */
  code: async ({ workbench }, use, info) => {
    await workbench.status.click();
    await use(workbench);
    await workbench.page.screenshot({ path: info.outputPath("end.png") });
    if (info.status !== "passed") return;
    await workbench.command("Notifications: Clear All Notifications");
    await workbench.command("View: Close All Editors");
  },
});
