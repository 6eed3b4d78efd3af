import { expect } from "@playwright/test";
import { test } from "./session.js";

test("every listed command of the table is in the palette", async ({ code, machine }) => {
  const { commands } = JSON.parse(machine.tornado(".", "schema", "commands"));
  const titles = commands.filter(({ title, listed }) => title && listed).map(({ title }) => title);
  expect(titles).toContain("Show Status");
  await code.page.getByRole("button", { name: "All Commands" }).click();
  for (const title of titles) {
    await code.input.fill(`>Tornado: ${title}`);
    await expect(code.prompt.getByText(`Tornado: ${title}`, { exact: true }).first()).toBeVisible();
  }
  await code.input.press("Escape");
});

test("a missing binary is named, and clearing the setting mends it", async ({ code, machine }) => {
  machine.setMachineSettings({ "tornado.path": machine.path("nowhere") });
  await expect(code.message("nowhere: there is no such file")).toBeVisible();
  await expect(code.status).toContainText("stopped");

  await code.command("Tornado: Show Status");
  await expect(code.message("Tornado is not running")).toBeVisible();

  machine.setMachineSettings({});
  await expect(code.status).toHaveText(/^(?!.*stopped)/);
});

test("a crash takes the figures down, and a restart brings them back", async ({
  code,
  machine,
}) => {
  const script = `#!/bin/sh\n[ "$1" != lsp ] || echo $$ >"$HOME/pid"\nexec "$TORNADO" "$@"\n`;
  machine.write("watched", script, { mode: 0o755 });
  machine.write("pid", "");
  machine.setMachineSettings({ "tornado.path": machine.path("watched") });
  await expect.poll(() => machine.read("pid")).toMatch(/^\d+\n/);
  await code.filterProblems("invalid_config");
  machine.write("shop/tornado.toml", "bsae = 1\n");
  await expect(code.problem("bsae")).toBeVisible();

  process.kill(Number(machine.read("pid")), "SIGKILL");
  const message = code.message("stopped unexpectedly");
  await expect(message).toBeVisible();
  await expect(code.problem("bsae")).toBeHidden();
  await expect(code.status).toContainText("stopped");

  await message.getByRole("button", { name: "Restart" }).click();
  await expect(code.problem("bsae")).toBeVisible();
  await code.command("Tornado: Show Status");
  await expect(code.panel.locator("main")).toContainText("bsae");
});

test("tornado runs in the terminal, once the workspace is trusted", async ({ code }) => {
  await code.trust();
  await code.command("Terminal: Create New Terminal");
  const terminal = code.page.locator(".terminal-wrapper.active");
  await expect(terminal).toContainText(/[$#]\s/);
  await terminal.click();
  await code.page.keyboard.type("command -v tornado; tornado --version\n");
  await expect(terminal).toContainText(/added\/tornado\.tornado/);
  await expect(terminal).toContainText(/tornado \d+\.\d+/);
  // A shell that is still there at the end would write its history while the home is removed.
  await code.page.keyboard.type("exit\n");
  await expect(terminal).toBeHidden();
});
