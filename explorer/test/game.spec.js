import { fileURLToPath } from "node:url";
import { expect, test as base } from "@playwright/test";
import { Service } from "./support/service.js";

/** @import { BrowserContext, Page } from "@playwright/test" */

/** The service, started among the files of `sample-game` as its README says. */
const test = /** @type {typeof base.extend<{}, {service: Service}>} */ (base.extend)({
  service: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the braces.
    async ({}, use) => {
      const service = new Service();
      service.copyIn(fileURLToPath(new URL("../../sample-game", import.meta.url)));
      await service.start();
      await use(service);
      await service.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
});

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

test("two players steer, score, see each other and leave", async ({ context, service }) => {
  /** @type {Error[]} */
  const faults = [];
  context.on("weberror", (failure) => faults.push(failure.error()));
  /** @param {string} rule */
  const run = (rule) => service.send("POST", "worlds/coins/run", rule);
  await service.send("PUT", "worlds/coins/resources/patience", "1000");
  await run("{with: [coin], do: [{despawn: self}]}");

  const ann = await join(context, "Ann");
  const bo = await join(context, "<b>Bo</b>");
  for (const page of [ann, bo]) {
    await expect(scores(page)).toHaveText(["Ann: 0", "<b>Bo</b>: 0"]);
  }
  await run(
    `{with: [player], do: [{set: {position: "vec2(player.name == 'Ann' ? 50 : 10, 30)"}}]}`,
  );

  await ann.keyboard.down("ArrowRight");
  await expect.poll(() => colorAt(ann, 59.5, 30)).toEqual([0, 255, 0]);
  await expect.poll(() => colorAt(bo, 59.5, 30)).toEqual([0, 191, 255]);
  expect(await colorAt(bo, 10, 30)).toEqual([0, 255, 0]);
  await ann.keyboard.up("ArrowRight");
  const moving = encodeURIComponent("length(player.heading) > 0");
  await expect
    .poll(() => service.get(`worlds/coins/entities?where=${moving}`))
    .toMatchObject({ total: 0 });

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
  await expect.poll(() => colorAt(ann, 10, 20)).toEqual([255, 215, 0]);
  await bo.keyboard.down("ArrowDown");
  for (const page of [ann, bo]) {
    await expect(scores(page)).toHaveText(["<b>Bo</b>: 1", "Ann: 0"]);
  }

  await bo.close();
  await service.send("PUT", "worlds/coins/resources/patience", "8");
  await expect(scores(ann)).toHaveText(["Ann: 0"]);

  await run("{with: [player], do: [{despawn: self}]}");
  await expect(ann.getByRole("status")).toHaveText(/Join again/);
  await ann.getByRole("button", { name: "Join" }).click();
  await expect(scores(ann)).toHaveText(["Ann: 0"]);
  expect(faults).toEqual([]);
});
