/*
 * Frames a second, and the delay of keys and clicks, in a world of moving entities. The service and
 * the browser run on this machine. Usage: npm run benchmark -- [entities[+side of a layer]…]
 */
import { chromium } from "@playwright/test";
import { launchOptions } from "../test/support/browser.js";
import { Service } from "../test/support/service.js";

const SECONDS = 10;
const SCENT = `
  - {name: mark, with: [position], do: [{increase: {"scent[position]": 1}}]}
  - {name: spread, do: [{diffuse: {scent: 0.2}}]}`;
const TEXT = "position.x < 500 && velocity.y > 0";

/** With a side, the entities leave a scent in a layer, which spreads in every tick.
 * @param {number} count @param {number} side */
const spec = (count, side) => `
name: crowd
tickRate: 60
space: {size: [${side || 1000}, ${side || 1000}], wrap: true}
layers: {${side ? "scent: float" : ""}}
components: {position: vec2, velocity: vec2}
entities:
  - count: ${count}
    set:
      position: vec2(random(), random()) * ${side || 1000}
      velocity: vec2(normal(0, 30), normal(0, 30))
rules:
  - {name: move, with: [position, velocity], do: [{set: {position: confine(position + velocity * dt)}}]}
${side ? SCENT : ""}
view: {color: "velocity.x > 0 ? 'gold' : 'teal'"}
`;

/** @param {number[]} values @param {number} share */
const quantile = (values, share) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]);

/** @param {import("@playwright/test").Page} page @param {Service} service @param {string} world */
async function measure(page, service, world) {
  const [entities, side = 0] = world.split("+").map(Number);
  await service.send("POST", "worlds?replace=true", spec(entities, side));
  await page.goto(`${service.url}/#/worlds/crowd`);
  const canvas = page.locator(".stage canvas[data-frames]");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function read() {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const seen = await canvas.evaluate(({ dataset }) => ({
      frames: Number(dataset.frames),
      tick: Number(dataset.tick),
      at: performance.now(),
    }));
    return { ...seen, busy: Number(metrics.find(({ name }) => name === "TaskDuration")?.value) };
  }
  await read();
  await page.waitForTimeout(SECONDS * 1000); // For both compilers to warm up.
  const first = await read();
  await page.waitForTimeout(SECONDS * 1000);
  const last = await read();
  const seconds = (last.at - first.at) / 1000;

  const delays = await page.evaluateHandle(() => {
    const millis = { keys: /** @type {number[]} */ ([]), clicks: /** @type {number[]} */ ([]) };
    /** Until the frame that shows the present page has been made. @param {number[]} into @param {number} since */
    const record = (into, since) =>
      requestAnimationFrame(() => setTimeout(() => into.push(performance.now() - since)));
    addEventListener("keydown", ({ timeStamp }) => record(millis.keys, timeStamp));
    addEventListener("pointerup", ({ timeStamp }) => {
      const shown = () => document.querySelector(".inspector:has(.component) h2")?.textContent;
      const before = shown();
      const observer = new MutationObserver(() => {
        if (shown() && shown() !== before) {
          observer.disconnect();
          record(millis.clicks, timeStamp);
        }
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    return millis;
  });
  for (let i = 0; i < 20; i++) {
    await canvas.click({ position: { x: 200 + 15 * i, y: 300 } });
    await page.waitForTimeout(300);
  }
  await page.getByLabel("Query").pressSequentially(TEXT, { delay: 100 });
  const { keys, clicks } = await delays.jsonValue();
  return {
    entities,
    "layer's side": side,
    "frames/s": Math.round((last.frames - first.frames) / seconds),
    "ticks/s": Math.round((last.tick - first.tick) / seconds),
    "page thread %": Math.round((100 * (last.busy - first.busy)) / seconds),
    "key ms, median": quantile(keys, 0.5),
    "key ms, worst": quantile(keys, 1),
    "click ms, median": quantile(clicks, 0.5),
    "click ms, worst": quantile(clicks, 1),
  };
}

const service = new Service();
service.javaOptions = [];
await service.start();
const browser = await chromium.launch(launchOptions);
try {
  const results = [];
  for (const world of process.argv.length > 2
    ? process.argv.slice(2)
    : ["5000", "50000", "10000+500"]) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
    results.push(await measure(page, service, world));
    await page.close();
  }
  console.table(results);
} finally {
  await browser.close();
  await service.close();
}
