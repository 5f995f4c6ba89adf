import { button, dropFile, expect, region, stage, test, YARD } from "./support/fixtures.js";

test("one click leads from / to a flock that flies", async ({ page }) => {
  await page.goto("/");
  await button(page, "Watch a flock of birds").click();
  await expect(page).toHaveTitle("boids · Orrery");
  await expect(region(page, "View")).toContainText("400 entities");
  const first = Number(await stage(page).getAttribute("data-tick"));
  await expect
    .poll(async () => Number(await stage(page).getAttribute("data-tick")))
    .toBeGreaterThan(first);
});

test("every example of the gallery opens and is drawn", async ({ page, service }) => {
  const { examples } = await service.get("examples");
  expect(examples.length).toBeGreaterThan(8);
  await page.goto("/");
  for (const { name, description } of examples) {
    await button(page, `${name} ${description}`).click();
    await expect(page).toHaveTitle(`${name} · Orrery`);
    await expect(stage(page)).toHaveAttribute("data-tick");
    await service.send("POST", `worlds/${name}/pause`);
    await page.goBack();
  }
});

test("the list shows each world's status, and plays and deletes it", async ({ page, service }) => {
  await service.send("POST", "worlds", YARD);
  await page.goto("/");
  const row = page.getByRole("row", { name: "yard" });
  await expect(row).toContainText("paused");
  await button(page, "Play yard").click();
  await expect(row).toContainText("running");
  await button(page, "Delete yard").click();
  await button(page, "Delete").click();
  await expect(row).toBeHidden();
  expect((await service.get("worlds")).worlds).toEqual([]);
});

test("a dropped file becomes a world, and never replaces one unasked", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/(409|422).*api\/worlds$/);
  await page.goto("/");
  await dropFile(page, "mine.yaml", YARD.replace("with: [hp]", "with: [hq]"));
  await expect(page.getByRole("alert")).toContainText(
    "mine.yaml, at /rules/1/with/0: Unknown component 'hq'",
  );
  await dropFile(page, "mine.yaml", YARD);
  await expect(page).toHaveTitle("yard · Orrery");
  await page.goBack();
  await dropFile(page, "mine.yaml", YARD);
  await button(page, "Keep both").click();
  await expect(page).toHaveTitle("mine · Orrery");
  expect((await service.get("worlds")).worlds).toHaveLength(2);
});

test("a folder, or two files, are refused in words", async ({ page, service }) => {
  await page.goto("/");
  await dropFile(page, ["a.yaml", "b.yaml"], YARD);
  await expect(page.getByRole("alert")).toHaveText("That was 2 files. Drop one at a time.");
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [import.meta.dirname], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await expect(page.getByRole("alert")).toContainText("test is a folder");
  expect((await service.get("worlds")).worlds).toEqual([]);
});
