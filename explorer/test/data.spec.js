import {
  button,
  downloadFrom,
  dropFile,
  enter,
  expect,
  field,
  openWorld,
  region,
  test,
  YARD,
} from "./support/fixtures.js";

test.beforeEach(({ service }) => service.send("POST", "worlds", YARD));

test("a histogram counts the matches of the query as they change", async ({ page, service }) => {
  await openWorld(page, "yard?panel=data");
  const bars = region(page, "Histogram").getByRole("listitem");
  await enter(page, "Expression to count", "position.x > 22");
  await expect(bars).toHaveText(["false 2", "true 1"]);
  await service.send("POST", "worlds/yard/step?ticks=3");
  await expect(bars).toHaveText(["false 1", "true 2"]);
  await field(page, "Query").fill("hp");
  await expect(bars).toHaveText(["true 2"]);
});

test("a table is read and downloaded", async ({ page, service }) => {
  await service.send(
    "PUT",
    "worlds/yard/tables/track",
    "{with: [velocity], columns: {x: position.x}}",
  );
  await service.send("POST", "worlds/yard/step?ticks=150");
  await openWorld(page, "yard?panel=data");
  const rows = region(page, "Tables").locator("tbody tr");
  await expect(rows).toHaveCount(100);
  await enter(page, "First tick of the rows", "150");
  await expect(rows.locator("td")).toHaveText(["150", "1", "a", "170"]);
  const { name, content } = await downloadFrom(page, "Download the table as CSV");
  expect([name, `${content}`.trim().split("\n").length]).toEqual(["yard-track.csv", 151]);
});

test(
  "a dropped CSV is shown with its warnings before it is imported",
  { tag: "@main" },
  async ({ page, service, tolerate }) => {
    tolerate(/409.*dryRun/);
    await openWorld(page, "yard");
    await dropFile(page, "points.csv", "x,y\n1,2\n");
    await expect(page.getByRole("dialog")).toContainText("write x: position.x, y: position.y");
    await dropFile(page, "stations.csv", "key;Höhe (m);zip\na;1,5;8001\nz;2;8002\n");
    await expect(page.getByRole("alert")).toContainText("'a'");
    await page.getByLabel("Update the entities").check();
    await expect(page.getByRole("dialog")).toContainText(
      /hohe_m: float.*Höhe \(m\).*under "Rename columns"/,
    );
    await enter(page, "Declare types", "zip: string");
    await expect(page.getByRole("dialog")).toContainText("zip: string");
    expect((await service.get("worlds/yard")).entityCount).toBe(3);
    await button(page, "Import 2 rows").click();
    await expect(region(page, "Entities")).toContainText("4 entities");
    expect((await service.get("worlds/yard/entities/z")).components).toEqual({
      hohe_m: 2,
      zip: "8002",
    });
  },
);
