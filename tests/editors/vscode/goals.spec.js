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

  await expect(code.panel.locator("main")).toContainText("Keep tax in one place");
  await code.panel.getByRole("button", { name: "Measure now" }).first().click();
  await expect(code.message(/\(target/)).toBeVisible();
  await expect(code.status).toContainText("goal");
  expect(machine.run("shop", "git", "status", "--porcelain", "-uall")).toContain(
    ".okra/runs/src-billing",
  );
});

const BY_HAND = `
intent = "Sell more"
objective = { metric = "sales", comparator = ">=", target = 100 }
wall = [{ metric = "cost", comparator = "<=", threshold = 8, kind = "tripwire" }]
metric.sales = { manual = "the till", max_age = "1d" }
metric.cost = { manual = "the books", max_age = "1d" }
`;

const button = (code, name) => code.panel.getByRole("button", { name }).first();

test("a first goal is reached from its page, beside others that are open", async ({
  code,
  machine,
}) => {
  const row = code.row(/checkout/).first();
  await row.hover();
  await row.getByRole("button", { name: "Make It a Goal" }).click();
  await code.lens("Record this goal").click();
  await code.dialog.getByRole("button", { name: "Confirm" }).click();
  await button(code, "Move into a folder").click();
  await code.dialog.getByRole("button", { name: "Confirm" }).click();
  // "Always" would be kept in the settings, and a later test expects the question.
  const yes = code.dialog
    .filter({ hasText: "Update imports" })
    .getByRole("button", { name: "Yes" });
  await expect(async () => {
    if (await yes.isVisible()) await yes.click();
    await expect(code.tab).toContainText("Moved 5 files", { timeout: 1000 });
  }).toPass();
  await expect(code.panel.locator("main")).toContainText("No line was found");
  await button(code, "Close the goal").click();
  await expect(code.panel.locator("main")).toContainText("✓ Goal reached");
  expect(machine.read("shop/src/storefront/checkout/form.ts")).toContain('"./shipping.ts"');

  // The target's chart starts where the goal did. A limit that never moved has none.
  const target = code.panel.locator("figure", { hasText: "Target: the cluster count" });
  await expect(target.locator(".read").first()).toBeVisible();
  await expect(target.locator("title").first()).toContainText("1 · at the start");
  await expect(code.panel.locator("figure", { hasText: "Limit: the open bug" })).toHaveCount(0);

  await code.command("Tornado: Show the Goal");
  await expect(code.choices).toHaveCount(3);
  await code.choose("reached its target");
  await expect(code.panel.locator("main")).toContainText("✓ Goal reached");
});

test("a mistyped figure is an error, and is put right", async ({ code, machine }) => {
  machine.write("sales.okr.toml", BY_HAND);
  machine.tornado("shop", "okr", "frame", "record", "../sales.okr.toml", "--run", "sales");
  await code.command("Tornado: Show the Goal");
  await code.choose("Sell more");
  const buttons = code.panel.getByRole("navigation", { name: "Actions" });
  await expect(buttons).toContainText("Enter cost");
  const earlier = await buttons.evaluate((it) => it.outerHTML);
  await button(code, "Enter cost").click();
  await code.answer("What does the books show for cost?", "70");
  const error = code.message("A limit is broken: cost is 70");
  await expect(error.locator(".codicon-error")).toBeVisible();
  await error.getByRole("button", { name: "Enter cost" }).click();
  await code.answer("The last figure was 70", "7");
  await button(code, "Resolve the warning").click();
  await code.choose("entered by mistake");
  await expect(code.panel.locator("main")).toContainText("Resolved");

  // A click on the page as it was a moment ago still does what its button said.
  await buttons.evaluate((it, html) => {
    it.outerHTML = html;
  }, earlier);
  await button(code, "Enter cost").click();
  await expect(code.prompt).toContainText("The last figure was 7");
  await code.input.press("Escape");
});

test("in the side view, each goal has its limits under it", async ({ code }) => {
  const level = async (row) => Number(await row.last().getAttribute("aria-level"));
  const goal = code.row(/^\s*Sell more/);
  await expect(goal).toHaveAttribute("aria-expanded", "true");
  expect(await level(code.row(/^\s*Cost/))).toBe((await level(goal)) + 1);
});

test("Check In is in the palette only with a delegated goal", async ({ code, machine }) => {
  const listed = (title) => code.choices.getByText(`Tornado: ${title}`, { exact: true });
  await code.page.locator(".command-center-center").click();
  await code.input.fill(">Tornado: Check");
  await expect(listed("Check a Step Against the Goal")).toBeVisible();
  await expect(listed("Check In")).toBeHidden();
  await code.input.press("Escape");

  const owned = BY_HAND.replaceAll("max_age", 'owner = "shop", definition = "a sum", max_age');
  const reviews = ["files_per_change", "open_finds"].map(
    (name) => `{ metric = "src_storefront_${name}", disposition = "drop", reason = "elsewhere" }`,
  );
  machine.write(
    "agents.okr.toml",
    `${owned}delegated = true
    review = [${reviews.join(", ")}]
    envelope = { allowed = ["edit"], rollback = "git revert", permission_owner = "shop" }`,
  );
  machine.tornado("shop", "okr", "frame", "record", "../agents.okr.toml", "--run", "agents");
  await code.command("Tornado: Check In");
  await code.choose("agents");
  await code.answer("What have you decided", "go on");
  await expect(code.prompt).toContainText("Which claim did you check");
  await code.input.press("Escape");
});

test("a second folder is a project of its own", async ({ code, machine }) => {
  machine.run(".", "git", "init", "--quiet", "mill");
  machine.commit("mill", "Start the mill", ["wheel.rs"]);
  machine.write("mill/time.sh", "touch ran; echo 5\n");
  machine.write("goal.okr.toml", WITH_A_PROGRAM);
  machine.setWorkspace(["shop", "mill"]);
  // A section opens with its first row.
  await expect(code.row("no goal is open")).toBeVisible();
  machine.tornado("mill", "okr", "frame", "record", "../goal.okr.toml", "--run", "grind");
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
    await code.command("Tornado: Measure the Goal");
  };
  await read();
  await expect(code.message("not trusted")).toBeVisible();

  await code.trust();
  await read();
  await expect(code.dialog).toContainText("time.sh");
  await code.dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(code.message("not confirmed")).toBeVisible();
  expect(machine.has("mill/ran")).toBe(false);

  await read();
  await code.dialog.getByRole("button", { name: "Confirm" }).click();
  await expect(code.message(/Minutes.*5/)).toBeVisible();
  expect(machine.has("mill/ran")).toBe(true);
  machine.setWorkspace(["shop"]);
});
