import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect, test } from "@playwright/test";

const MARKUP = `"'><img src=x onerror=alert(1)><script>alert(1)<script>`;
const reports = {};
let scratch;

function run(folder, program, ...words) {
  const { PATH, TORNADO } = process.env;
  const env = { PATH, TORNADO, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync(program, words, { cwd: join(scratch, folder), env, stdio: "pipe" });
}

function write(path, content) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), content);
}

function report(name) {
  const file = join(scratch, `${name}.html`);
  run("demo", process.env.TORNADO, "report", "--output", file);
  return pathToFileURL(file).href;
}

test.beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), "tornado-report-"));
  write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n");
  run(".", "bash", join(import.meta.dirname, "../../../fixtures/make-demo"), "demo");
  reports.demo = report("demo");

  const drivers = [{ name: MARKUP, low: 1, base: 2, high: 4 }];
  const model = { output: MARKUP, note: MARKUP, formula: `\`${MARKUP}\``, drivers };
  write("demo/odd.tornado.json", JSON.stringify(model));
  for (let file = 0; file < 40; file++) write(`demo/${MARKUP}/${file}.ts`, "");
  run("demo", "git", "add", "--", "odd.tornado.json", MARKUP);
  run("demo", "git", "commit", "--message", MARKUP);
  run("demo", process.env.TORNADO, "hunt", "probe", "src/mail", "--lens=correctness", `--find=${MARKUP}`);
  reports.odd = report("odd");

  const revenue = { name: "revenue", low: -98765432109876, base: 1e12, high: 123456789012345 };
  const large = { output: "profit", formula: "revenue", drivers: [revenue] };
  write("demo/large.tornado.json", JSON.stringify(large));
  for (const value of ["123456789012", "987654321098.5"]) {
    run("demo", process.env.TORNADO, "okr", "read", "import_minutes", "--value", value);
  }
  reports.large = report("large");
});

test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Runs in the page: each matching element's relative luminance, and its text's contrast. */
function lightness(elements) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((value) =>
      value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const layers = (element) =>
    element ? [...layers(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  return elements.map((element) => {
    const back = luminance(layers(element));
    const front = luminance([getComputedStyle(element).color]);
    const contrast = (Math.max(back, front) + 0.05) / (Math.min(back, front) + 0.05);
    return { text: element.textContent.slice(0, 40), back, contrast };
  });
}

test("it asks for nothing else, and its policy blocks nothing that it needs", async ({ page }) => {
  const seen = [];
  page.on("request", (request) => seen.push(request.url()));
  page.on("console", (message) => seen.push(message.text()));
  await page.goto(reports.demo, { waitUntil: "networkidle" });
  expect(seen).toEqual([reports.demo]);
});

test("it leads with what to fix first, and draws every chapter", async ({ page }) => {
  await page.goto(reports.demo);
  await expect(page.locator("h1")).toContainText(/things to fix first/);
  await expect(page.locator(".findings li").first()).toBeInViewport();
  for (const drawn of [
    "#trend .plot .level",
    "#trend .plot .baseline",
    "#trend .plot .band",
    "#trend .plot .aside",
    "#map .flagged",
    "#hotspots .work .others",
    "#hunt .silence i",
    "#goal .read",
    "#goal .quadrant .unit",
    "#sensitivity .bars .high",
  ]) {
    await expect(page.locator(drawn).filter({ visible: true }), drawn).not.toHaveCount(0);
  }
  await page.getByRole("link", { name: "Sensitivity" }).click();
  await expect(page.locator("#sensitivity h2")).toBeInViewport();
});

test("a tornado's bars are as long as their swings", async ({ page }) => {
  await page.goto(reports.demo);
  const widths = await page
    .locator(".bars .low, .bars .high")
    .evaluateAll((ends) => ends.map((end) => end.getBoundingClientRect().width));
  expect((widths[6] + widths[7]) / (widths[0] + widths[1])).toBeCloseTo(0.381 / 1.097, 2);
});

for (const colorScheme of ["light", "dark"]) {
  test(`in ${colorScheme}, text stands out and the shades keep their order in grey`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(reports.demo);
    await page.screenshot({ path: test.info().outputPath(`${colorScheme}.png`), fullPage: true });
    const [paper] = await page.locator("body").evaluateAll(lightness);
    expect(paper.back > 0.5).toBe(colorScheme === "light");
    const texts = await page
      .locator("h1, h2, h3, p, b, small, th, td, span:not(.bars i *), .legend [class^=shade]")
      .evaluateAll(lightness);
    expect(texts.filter(({ contrast }) => contrast < 4.5)).toEqual([]);
    const shades = await page.locator(".legend [class^=shade]").evaluateAll(lightness);
    const steps = shades.slice(1).map(({ back }, place) => back - shades[place].back);
    expect(steps.map(Math.sign)).toEqual(Array(4).fill(colorScheme === "light" ? -1 : 1));
  });
}

test("in VS Code, the editor's theme wins over the system's", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "light" });
  await page.goto(reports.demo);
  await page.locator("body").evaluate((body) => body.classList.add("vscode-dark"));
  const [paper] = await page.locator("body").evaluateAll(lightness);
  expect(paper.back).toBeLessThan(0.1);
});

/** Runs in the page: whatever sticks out of its figure or the page, or is written over other text. */
function misplaced() {
  const faults = [];
  const [page, slack] = [document.documentElement, 1];
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const figure of document.querySelectorAll("figure")) {
    const frame = figure.getBoundingClientRect();
    const isOutside = (box) => box.left < frame.left - slack || box.right > frame.right + slack;
    const shapes = figure.querySelectorAll("table, .map, .plot, i");
    for (const shape of [...shapes].filter((it) => it.checkVisibility())) {
      if (isOutside(shape.getBoundingClientRect())) faults.push(`${shape.outerHTML.slice(0, 60)} sticks out`);
    }
    const written = [];
    const walker = document.createTreeWalker(figure, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      // A tile of the map shortens its own name.
      if (node.data.trim() === "" || node.parentElement.closest(".map")) continue;
      const range = new Range();
      range.selectNodeContents(node);
      for (const box of range.getClientRects()) {
        if (isOutside(box)) faults.push(`"${node.data}" sticks out`);
        const across = (other) => Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = (other) => Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        const under = written.find((it) => across(it.box) > slack && down(it.box) > 4);
        if (under) faults.push(`"${node.data}" is over "${under.text}"`);
        written.push({ box, text: node.data });
      }
    }
  }
  return faults;
}

const A4 = 700;
for (const [media, width] of [["screen", 340], ["screen", 390], ["screen", 780], ["screen", 1120], ["print", A4]]) {
  test(`on ${media} at ${width} px, every picture is whole and no text is over another`, async ({ page }) => {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    for (const [name, address] of Object.entries(reports)) {
      await page.goto(address);
      await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true });
      expect(await page.evaluate(misplaced), name).toEqual([]);
      await expect(page.locator(".map:visible")).toHaveCount(1);
    }
  });
}

test("on a phone, 4 of 9 fills four ninths of a bar that is all in sight", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(reports.demo);
  const bar = page.locator("#hunt tr", { hasText: "4 of 9" }).locator(".silence div");
  const [whole, filled] = [await bar.boundingBox(), await bar.locator("i").boundingBox()];
  expect(filled.width / whole.width).toBeCloseTo(4 / 9, 2);
  expect(whole.width).toBeGreaterThan(200);
  expect(whole.x + whole.width).toBeLessThan(390);
});

test("what is folded on screen is printed", async ({ page }) => {
  await page.goto(reports.demo);
  const isDrawn = () => page.locator("details li").first().evaluate((it) => it.checkVisibility());
  expect(await isDrawn()).toBe(false);
  await page.emulateMedia({ media: "print" });
  expect(await isDrawn()).toBe(true);
});

test("paths, subjects, notes and names stay text", async ({ page }) => {
  await page.goto(reports.odd);
  await expect(page.locator("img, script, [onerror]")).toHaveCount(0);
  for (const part of ["header", "#trend", "#map", "#sensitivity"]) {
    await expect(page.locator(part)).toContainText(MARKUP);
  }
  await expect(page.locator("#map .wide").getByTitle(`${MARKUP}: 40 source files`)).toHaveCount(1);
});
