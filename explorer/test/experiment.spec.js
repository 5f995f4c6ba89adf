import {
  button,
  downloadFrom,
  dropFile,
  enter,
  expect,
  field,
  openPanel,
  region,
  rewrite,
  test,
  YARD,
} from "./support/fixtures.js";

test.beforeEach(async ({ page, service }) => {
  await page.goto("/");
  await dropFile(page, "yard.yaml", YARD);
  await page.getByRole("tab", { name: "Experiment" }).click();
  await service.send("POST", "worlds/yard/step?ticks=20");
});

test("a fork from an earlier tick is plotted over its original", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/422.*fork$/);
  await field(page, "At tick").fill("99");
  await button(page, "Fork").click();
  await expect(region(page, "Fork").getByRole("alert")).toContainText("20");
  await field(page, "At tick").fill("5");
  await button(page, "Fork").click();
  await expect(page).toHaveTitle("yard-fork · Orrery");
  await expect(page.getByTestId("tick")).toHaveText("5");
  await enter(page, "speed", "2");
  await expect.poll(() => service.get("worlds/yard-fork/resources/speed")).toBe(2);
  await service.send("POST", "worlds/yard-fork/step?ticks=15");
  await expect(button(page, "x 55")).toBeVisible();
  await expect(button(page, "x in yard 40")).toBeVisible();

  // However far ahead the original is, the legend and the plot begin on the fork's ticks.
  await service.send("POST", "worlds/yard/step?ticks=5000");
  await expect(button(page, "Show all")).toBeVisible();
  await expect(button(page, "x in yard 40")).toBeVisible();
  await button(page, "Show all").click();
  await expect(button(page, "x in yard 40")).toBeVisible();
  const plot = region(page, "Probes").locator(".u-over");
  await plot.dragTo(plot, {
    sourcePosition: { x: 300, y: 20 },
    targetPosition: { x: 400, y: 20 },
    steps: 3,
  });
  await expect(region(page, "Probes")).toContainText(/Show all.*tick [23]\d{3}/);

  await page.getByRole("tab", { name: "Experiment" }).click();
  await button(page, "Fork").click();
  await expect(page).toHaveTitle("yard-fork-fork · Orrery");
  await expect(page.getByTestId("tick")).toHaveText("20");
});

test("a sweep shows its progress, and plots its result", { tag: "@main" }, async ({ page }) => {
  await rewrite(field(page, "Values of speed"), "1..2 by 0.5, 4");
  await rewrite(field(page, "Seeds"), "2");
  await rewrite(field(page, "Ticks"), "10");
  await openPanel(page, "Controls");
  await openPanel(page, "Experiment");
  await expect(region(page, "Sweep")).toContainText(/1, 1.5, 2, 4.*8 runs/);
  await button(page, "Start the sweep").click();
  await expect(page.getByRole("status")).toHaveText("8 of 8 runs");
  await expect(button(page, "x 60")).toBeVisible();
  await region(page, "Result")
    .locator(".u-over")
    .hover({ position: { x: 1, y: 20 } });
  await expect(button(page, "x 30")).toBeVisible();
  const { content } = await downloadFrom(page, "CSV");
  expect(`${content}`.trim().split(/\r?\n/)).toHaveLength(9);
  await page.getByRole("link", { name: "Orrery" }).click();
  await expect(region(page, "Sweeps")).toContainText("yard-sweep");
});

test("a snapshot is saved, and comes back when it is dropped", async ({ page, service }) => {
  const { name, content } = await downloadFrom(page, "Snapshot");
  await page.getByRole("link", { name: "Orrery" }).click();
  await dropFile(page, name, content);
  await expect(page).toHaveTitle("yard-2 · Orrery");
  expect(await service.get("worlds/yard-2/checksum")).toEqual(
    await service.get("worlds/yard/checksum"),
  );
});

test("a sweep is named, sampled and started from the present, and shows what it swept", async ({
  page,
  service,
}) => {
  await service.send("PUT", "worlds/yard/resources/wind", "{type: vec2, value: [0, 0]}");
  await field(page, "Values of wind.x").fill("0..1");
  await field(page, "Values of windy").fill("false, true");
  await field(page, "Points to sample").fill("3");
  await field(page, "Name of the sweep").fill("gusts");
  await field(page, "Ticks").fill("10");
  await page.getByLabel("Go on from the present").check();
  await expect(region(page, "Sweep")).toContainText("30 runs");
  await button(page, "Start the sweep").click();
  await expect(page.getByRole("status")).toHaveText("30 of 30 runs");
  await expect(region(page, "Design")).toContainText(
    /yard, from tick 20.*windy false, true.*wind.x 3 points from 0 to 1/,
  );
  await field(page, "Across").selectOption("windy");
  await expect(region(page, "Result").locator("figcaption")).toHaveText(/x 50\s+windy true/);
});

test("a sweep says why runs failed, can be stopped, and a taken name is explained", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/409.*sweeps$/);
  await service.send("PUT", "worlds/yard/invariants/slow", "res.speed < 2");
  async function start() {
    await field(page, "Values of speed").fill("3, 1");
    await field(page, "Name of the sweep").fill("long");
    await field(page, "Ticks").fill("10000000");
    await button(page, "Start the sweep").click();
  }
  await start();
  await expect(region(page, "Failures")).toContainText(
    /5 runs, first with seed = 0, speed = 3.*slow/,
  );
  await button(page, "Stop").click();
  await expect(page.locator(".badge")).toHaveText("stopped");
  await page.goBack();
  await start();
  await expect(page.getByRole("alert")).toHaveText(/'long'. Use another name.$/);
});
