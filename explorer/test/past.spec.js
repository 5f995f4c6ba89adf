import {
  button,
  colorAt,
  downloadFrom,
  enter,
  expect,
  field,
  openWorld,
  region,
  stage,
  test,
  YARD,
} from "./support/fixtures.js";

test.beforeEach(async ({ service }) => {
  await service.send("POST", "worlds", YARD);
  await service.send("POST", "worlds/yard/step?ticks=38");
  await service.send("PATCH", "worlds/yard/entities/a", "{components: {position: {y: 40}}}");
  await service.send("POST", "worlds/yard/step?ticks=2");
});

test(
  "the timeline winds the view, the inspector and the query back",
  { tag: "@main" },
  async ({ page, service }) => {
    await openWorld(page, "yard?entity=1&q=velocity,position.x<35");
    await expect(region(page, "Entities")).toContainText("0 matches");
    await field(page, "Tick to show").fill("10");
    await expect(stage(page)).toHaveAttribute("data-tick", "10");
    await expect(region(page, "Entities")).toContainText("1 match");
    await expect.poll(() => colorAt(page, 30, 20)).toEqual([255, 0, 0]);
    await expect(field(page, "position.x")).toHaveValue("30");
    await expect(field(page, "position.x")).not.toBeEditable();
    await expect(field(page, "moves")).toHaveValue("10");
    await expect(page).toHaveURL(/tick=10/);
    await button(page, "Return to the present").click();
    await expect(stage(page)).toHaveAttribute("data-tick", "40");

    await field(page, "Tick to show").fill("0");
    await button(page, "Play from here").click();
    await expect(region(page, "Timeline")).toContainText(/tick [1-3]\d/);
    await expect(region(page, "Timeline")).toContainText("now");
    await expect(field(page, "position.x")).toHaveValue("60");

    await field(page, "Tick to show").fill("7");
    await button(page, "Fork from here").click();
    await expect(page).toHaveTitle("yard-fork · Orrery");
    expect(await service.get("worlds/yard-fork/checksum")).toEqual(
      await service.get("worlds/yard/checksum?tick=7"),
    );
  },
);

test("the inspector shows a component's past, and who made each change", async ({ page }) => {
  await openWorld(page, "yard?entity=1");
  await button(page, "Show the past of position").click();
  const past = page.getByRole("group", { name: "Past of position" });
  await expect(past.getByRole("button", { name: "y 40" })).toBeVisible();
  await expect(past.getByRole("listitem").nth(0)).toHaveText(
    "40 rule move {x: 59, y: 40} → {x: 60, y: 40}",
  );
  await expect(past.getByRole("listitem").nth(2)).toHaveText(
    "38 request patch {x: 58, y: 20} → {x: 58, y: 40}",
  );
});

test("an expression that nobody recorded is plotted over the past", async ({ page }) => {
  await openWorld(page, "yard?entity=1&panel=data&tick=5");
  await enter(page, "Expression to plot", "position.x * 2");
  await expect(button(page, "value 50")).toBeVisible();
  const { content } = await downloadFrom(page, "Download the series as CSV");
  expect(`${content}`.trim().split(/\r?\n/).at(-1)).toBe("40,120.0");
});
