import { fileURLToPath } from "node:url";
import { expect, test as base } from "@playwright/test";
import { Service } from "./support/service.js";

/** @import { BrowserContext, Page } from "@playwright/test" */

/** The service, started among the files of `samples/game` as its README says. */
const test = /** @type {typeof base.extend<{}, {service: Service}>} */ (base.extend)({
  service: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the braces.
    async ({}, use) => {
      const service = new Service({
        read: "reading-5d1c7e0b9a3f4682",
        write: "writing-0c4e5d1c7e0b9a3f",
      });
      service.copyIn(fileURLToPath(new URL("../../samples/game", import.meta.url)));
      await service.start();
      await use(service);
      await service.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
});

const PINK = [255, 105, 180];
const LIME = [0, 255, 0];
const GOLD = [255, 215, 0];
const FOG = [0, 0, 0];

/** @param {Page} page */
const scores = (page) => page.getByRole("listitem");

/** @param {BrowserContext} context @param {string} name */
async function join(context, name) {
  const page = await context.newPage();
  await page.goto("/coins.html");
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Name")).toBeHidden();
  return page;
}

/** The red, green and blue at a point of the field. @param {Page} page @param {number} x @param {number} y */
const colorAt = (page, x, y) =>
  page.locator("canvas").evaluate(
    (/** @type {HTMLCanvasElement} */ canvas, at) => {
      const pixel = canvas.getContext("2d")?.getImageData(at.x * 15, (40 - at.y) * 15, 1, 1);
      return [...(pixel?.data ?? [])].slice(0, 3);
    },
    { x, y },
  );

test("two players steer, score, keep secrets, and outlast a reload, a restart and a new world", async ({
  context,
  service,
}) => {
  /** @type {Error[]} */
  const faults = [];
  context.on("weberror", (failure) => faults.push(failure.error()));
  /** @param {string} rule */
  const run = (rule) => service.send("POST", "worlds/coins/run", rule);
  await run("{with: [coin], do: [{despawn: self}]}");
  // A treasure could come to lie under a new player.
  await service.send("DELETE", "worlds/coins/rules/dig");

  const ann = await join(context, "Ann");
  const bo = await join(context, "<b>Bo</b>");
  for (const page of [ann, bo]) {
    await expect(scores(page)).toHaveText(["Ann: 0", "<b>Bo</b>: 0"]);
  }
  await run(`{with: [player], let: {ann: player.name == 'Ann'}, do: [{set: {
    position: "vec2(ann ? 50 : 10, 30)", player.treasure: "vec2(ann ? 15 : 45, 25)"}}]}`);
  await expect.poll(() => colorAt(ann, 15, 25)).toEqual(PINK);
  await expect.poll(() => colorAt(bo, 45, 25)).toEqual(PINK);
  expect(await colorAt(bo, 15, 25)).not.toEqual(PINK);
  expect(await colorAt(bo, 50, 30)).toEqual(FOG);

  await ann.keyboard.down("ArrowRight");
  await expect.poll(() => colorAt(ann, 59.5, 30)).toEqual(LIME);
  await ann.keyboard.up("ArrowRight");

  // A coin that is found moves at random, perhaps to a player. This one goes away instead.
  await service.send(
    "PUT",
    "worlds/coins/rules/once",
    "{observe: [change], with: [coin, position], do: [{despawn: self}]}",
  );
  await service.send(
    "POST",
    "worlds/coins/entities",
    "{components: {coin: {}, position: [10, 20]}}",
  );
  await expect.poll(() => colorAt(bo, 10, 20)).toEqual(GOLD);
  const touch = await context.newCDPSession(bo);
  const field = await bo.locator("canvas").boundingBox();
  const touchPoints = [{ x: (field?.x ?? 0) + 10 * 15, y: (field?.y ?? 0) + 22 * 15 }];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  for (const page of [ann, bo]) {
    await expect(scores(page)).toHaveText(["<b>Bo</b>: 1", "Ann: 0"]);
  }
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });

  await bo.reload();
  await expect(scores(bo)).toHaveText(["<b>Bo</b>: 1", "Ann: 0"]);
  await service.stop();
  await expect(bo.getByRole("status")).toHaveText("Connecting…");
  await service.start();
  await run("{with: [player], do: [{increase: {player.score: 1}}]}");
  for (const page of [ann, bo]) {
    await expect(scores(page)).toHaveText(["<b>Bo</b>: 2", "Ann: 1"]);
  }

  await bo.close();
  await service.send("POST", "worlds/coins/restart");
  await expect(scores(ann)).toHaveText([/^Ann: \d+$/]);
  await expect
    .poll(() => service.get("worlds/coins/entities?with=player"))
    .toMatchObject({ total: 1 });
  expect(faults).toEqual([]);
});
