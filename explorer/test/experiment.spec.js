import {
  button,
  downloadFrom,
  dropFile,
  enter,
  expect,
  field,
  region,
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

  await page.getByRole("tab", { name: "Experiment" }).click();
  await button(page, "Fork").click();
  await expect(page).toHaveTitle("yard-fork-fork · Orrery");
  await expect(page.getByTestId("tick")).toHaveText("20");
});

test("a sweep shows its progress, and plots its result", async ({ page }) => {
  await field(page, "Values of speed").fill("1..2 by 0.5, 4");
  await field(page, "Seeds").fill("2");
  await field(page, "Ticks").fill("10");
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
