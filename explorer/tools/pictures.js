/* Takes the gallery's pictures, and those of the manual. Usage: npm run pictures */
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { SETTINGS } from "../src/main/web/home/example-settings.js";
import { STARTER } from "../src/main/web/home/starter.js";
import { launchOptions } from "../test/support/browser.js";
import { Service } from "../test/support/service.js";

/** @import { Page } from "@playwright/test" */

/** The tick at which an example looks its best, how far to zoom in, and the address's options.
 * @type {Record<string, [number, number, string?]>} */
const POSES = {
  ants: [130, 1],
  boids: [240, 2],
  "civil-violence": [4, 1],
  epidemic: [70, 2],
  explosion: [0, 0],
  maze: [120, 1],
  network: [500, 1],
  orrery: [1000, 0, "parents=on"],
  queue: [900, 0],
  schelling: [30, 2],
  skirmish: [200, 1],
  snowflake: [28, 0],
  sugarscape: [10, 1],
  termites: [400, 1],
  walkers: [0, 0],
  warehouse: [300, 0],
  "wolf-sheep": [30, 2],
};

/** @param {string} path from the explorer's folder */
const file = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const service = new Service();
await service.start();
const browser = await chromium.launch(launchOptions);

/** @param {string} address @param {"light" | "dark"} colorScheme */
async function open(
  address,
  colorScheme,
  viewport = { width: 1400, height: 860 },
  deviceScaleFactor = 1.5,
) {
  const page = await browser.newPage({ colorScheme, viewport, deviceScaleFactor });
  await page.goto(`${service.url}/#/${address}`);
  return page;
}

/** Waits until two pictures in a row are alike. @param {Page} page @param {string} selector of the last thing to come */
async function settle(page, selector) {
  await page.locator(selector).first().waitFor();
  let before = await page.screenshot();
  for (let i = 0; i < 20; i++) {
    await page.waitForTimeout(600);
    const now = await page.screenshot();
    if (now.equals(before)) {
      break;
    }
    before = now;
  }
  return before;
}

async function gallery() {
  /** @type {string[]} */
  const names = (await service.get("examples")).examples.map(
    (/** @type {any} */ each) => each.name,
  );
  for (const name of names) {
    const [ticks, zooms, options = ""] = POSES[name] ?? [100, 0];
    await service.example(name, ticks, SETTINGS.get(name));
    // The view is then 16 by 9, as a card's picture is.
    const page = await open(`worlds/${name}?${options}`, "dark", { width: 533, height: 545 }, 1);
    await page.locator("canvas[data-tick]").waitFor();
    for (let i = 0; i < zooms; i++) {
      await page.getByLabel("Zoom in").click();
    }
    await settle(page, "canvas[data-tick]");
    const bytes = await page
      .locator(".stage canvas")
      .evaluate(async (/** @type {HTMLCanvasElement} */ canvas) => {
        const copy = new OffscreenCanvas(canvas.clientWidth, canvas.clientHeight);
        copy.getContext("2d")?.drawImage(canvas, 0, 0);
        const blob = await copy.convertToBlob({ type: "image/webp", quality: 0.85 });
        return [...new Uint8Array(await blob.arrayBuffer())];
      });
    await writeFile(file(`src/main/web/home/pictures/${name}.webp`), Buffer.from(bytes));
    await page.close();
  }
  await writeFile(
    file("src/main/web/home/pictures/index.js"),
    `/** The examples that have a picture. \`npm run pictures\` writes this folder. */
export const PICTURED = [\n${names.map((name) => `  "${name}",\n`).join("")}];\n`,
  );
}

/** @param {string} name @param {Page} page @param {string} selector */
async function save(name, page, selector) {
  await writeFile(file(`../docs/images/${name}.png`), await settle(page, selector));
  await page.close();
}

async function manual() {
  await service.example("boids", 240, SETTINGS.get("boids"));
  await save("explorer", await open("worlds/boids?entity=7", "dark"), ".uplot");

  await service.example("epidemic", 160);
  const past =
    "tick=70&entity=5&past=position&panel=data&histogram=sick.until&series=entities(sick).size()";
  await save(
    "explorer-past",
    await open(`worlds/epidemic?${past}`, "dark"),
    "[aria-label='Over time'] .uplot",
  );

  await service.send("POST", "worlds?paused=true", STARTER);
  await service.send("POST", "worlds/my-world/step?ticks=150");
  const model = await open("worlds/my-world?panel=model", "light");
  await model.locator(".cm-line", { hasText: "position: confine" }).click();
  await model.keyboard.press("End");
  await model.keyboard.press("ArrowLeft");
  await model.keyboard.type(" + nor");
  await save("explorer-model", model, ".cm-completionInfo");

  await service.send("POST", "worlds/epidemic/fork", "{name: masks, tick: 40}");
  await service.send("PUT", "worlds/masks/resources/contagion", "0.03");
  await service.send("POST", "worlds/masks/step?ticks=120");
  const fork = "worlds/masks?compare=epidemic&q=sick&panel=rules&edit=rules/infect";
  await save("explorer-fork", await open(fork, "light"), ".cm-line");

  const vary = { contagion: [0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12], reach: [1.5, 2, 2.5] };
  await service.send(
    "POST",
    "sweeps",
    JSON.stringify({ name: "contagion", world: "epidemic", vary, seeds: 4, ticks: 200 }),
  );
  const sweep = await open("sweeps/contagion?y=immune", "light", { width: 1200, height: 760 });
  await sweep.locator('[data-status="done"]').waitFor({ timeout: 300_000 });
  await save("explorer-sweep", sweep, ".uplot");
}

try {
  await gallery();
  await manual();
} finally {
  await browser.close();
  await service.close();
}
