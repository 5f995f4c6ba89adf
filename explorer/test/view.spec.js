import {
  button,
  colorAt,
  dropFile,
  enter,
  expect,
  field,
  openWorld,
  pixelOf,
  region,
  stage,
  test,
  YARD,
} from "./support/fixtures.js";

const HIGHEST = [0xc9, 0xc4, 0x3f];
const [RED, LIME, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

test("entities are drawn by the view, and a click selects after a pan and a zoom", async ({
  page,
  service,
}) => {
  await service.send("POST", "worlds", YARD);
  await openWorld(page, "yard");
  await expect.poll(() => colorAt(page, 20, 20)).toEqual(RED);
  expect(await colorAt(page, 80, 80)).toEqual(LIME);
  expect(await colorAt(page, 20, 82.5)).toEqual(BLUE);
  expect(await colorAt(page, 20, 83.5)).not.toEqual(BLUE);

  const [from, to] = [await pixelOf(page, 80, 80), await pixelOf(page, 50, 50)];
  await stage(page).dragTo(stage(page), { sourcePosition: from, targetPosition: to });
  await expect.poll(() => colorAt(page, 50, 50)).toEqual(LIME);
  await expect(region(page, "Inspector")).toBeHidden();
  const scale = Number(await stage(page).getAttribute("data-scale"));
  await page.mouse.wheel(0, -500);
  await expect
    .poll(async () => Number(await stage(page).getAttribute("data-scale")))
    .toBeGreaterThan(2 * scale);
  await stage(page).click({ position: to });
  await expect(region(page, "Inspector").getByRole("heading", { level: 2 })).toHaveText("b #2");

  await button(page, "Fit everything").click();
  await expect.poll(() => colorAt(page, 20, 20)).toEqual(RED);
  await enter(page, "Drawing color", "has(velocity) ? 'blue' : 'red'");
  await expect.poll(() => colorAt(page, 20, 20)).toEqual(BLUE);
});

for (const neighbours of [8, 6]) {
  test(`the ground is drawn under cells with ${neighbours} neighbours`, async ({
    page,
    service,
  }) => {
    const spec = `{name: field, paused: true, space: {size: [100, 100], grid: true, neighbours: ${neighbours}},
      layers: {high: {type: bool, set: here.y > 50}}, view: {ground: "high[here] ? 'red' : 'blue'"}}`;
    await service.send("POST", "worlds", spec);
    await openWorld(page, "field");
    await expect.poll(() => colorAt(page, 50, 80)).toEqual(RED);
    expect(await colorAt(page, 50, 20)).toEqual(BLUE);
    await field(page, "Layer").selectOption("high");
    await expect(page.getByTestId("legend")).toHaveText("false true");
    await expect.poll(() => colorAt(page, 50, 80)).toEqual(HIGHEST);
    await stage(page).hover({ position: await pixelOf(page, 50, 80) });
    await expect(page.getByTestId("cell")).toHaveText(/^high true at (49|50), (79|80|84|85)$/);
    await field(page, "Layer").selectOption("Ground");
    await service.send("PUT", "worlds/field/layers/high", "{set: true}");
    await expect.poll(() => colorAt(page, 50, 20)).toEqual(RED);
  });
}

test("parents and relations are lines that can be turned on and off", async ({ page, service }) => {
  await service.send("POST", "worlds", YARD);
  await service.send("PUT", "worlds/yard/graphs/likes/relations/a/c");
  await openWorld(page, "yard");
  /** @param {number} x @param {number} y */
  const green = async (x, y) => (await colorAt(page, x, y))[1];
  await expect.poll(() => green(20, 55)).toBeGreaterThan(70);
  expect(await green(55, 80)).toBeLessThan(50);
  await button(page, "Parents").click();
  await button(page, "Relations").click();
  await expect.poll(() => green(55, 80)).toBeGreaterThan(50);
  await expect.poll(() => green(20, 55)).toBeLessThan(50);
});

test("a world with no view, or no positions, is still drawn and can be clicked", async ({
  page,
  service,
}) => {
  for (const [name, components] of [
    ["placed", "{position: {x: 7, y: 9}}"],
    ["unplaced", "{hp: 1}"],
  ]) {
    await service.send(
      "POST",
      "worlds",
      `{name: ${name}, paused: true, entities: [{key: only, components: ${components}}]}`,
    );
    await openWorld(page, name);
    await expect(page).toHaveTitle(`${name} · Orrery`);
    await expect(region(page, "View")).toContainText("1 entity");
    await expect.poll(() => colorAt(page, 50, 50)).toEqual([0x7c, 0xc4, 0xff]);
    await stage(page).click();
    await expect(region(page, "Inspector")).toContainText("only #1");
  }
});

test("step, pace, play and pause", async ({ page, service }) => {
  await service.send("POST", "worlds", YARD);
  await openWorld(page, "yard");
  await field(page, "Ticks in a step").fill("30");
  await button(page, "Step").click();
  await expect(page.getByTestId("tick")).toHaveText("30");
  await expect.poll(() => colorAt(page, 50, 20)).toEqual(RED);
  await field(page, "Pace").selectOption("5");
  await button(page, "Play").click();
  await expect
    .poll(() => service.get("worlds/yard"))
    .toMatchObject({ status: "running", tickRate: 5 });
  await expect(button(page, "Pause")).toBeVisible();
  await stage(page).press(" ");
  await expect.poll(() => service.get("worlds/yard")).toMatchObject({ status: "paused" });
});

test("a restart takes a seed, keeps settings and resets what rules have counted", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/(404|503).*worlds\/(yard|twin)/); // A request may meet a world as it is replaced.
  await page.goto("/");
  await dropFile(page, "yard.yaml", YARD);
  await expect(page).toHaveTitle("yard · Orrery");
  await service.send("PUT", "worlds/yard/resources/speed", "3");
  await service.send("POST", "worlds/yard/step?ticks=10");
  await expect(stage(page)).toHaveAttribute("data-tick", "10");
  await button(page, "Restart with a seed").click();
  await field(page, "Seed").fill("42");
  await button(page, "Restart").click();
  await expect(stage(page)).toHaveAttribute("data-tick", "0");
  await service.send("POST", "worlds?name=twin&seed=42&res.speed=3", YARD);
  expect(await service.get("worlds/yard/checksum")).toEqual(
    await service.get("worlds/twin/checksum"),
  );

  // Another client replaces the world, and the restart is of that world's own spec.
  await service.send(
    "POST",
    "worlds?replace=true",
    YARD.replace("entities:", "entities:\n  - {key: d}"),
  );
  await service.send("PUT", "worlds/yard/resources/speed", "3");
  await service.send("POST", "worlds/yard/step?ticks=2");
  await expect(field(page, "speed")).toHaveValue("3");
  await button(page, "Restart with a seed").click();
  await expect(page.getByRole("dialog")).toContainText(
    "drops its 4 entities, and the history and plots of 2 ticks",
  );
  await field(page, "Keep the present rules and settings").uncheck();
  await button(page, "Restart").click();
  await expect(field(page, "speed")).toHaveValue("1");
  expect(await service.get("worlds/yard")).toMatchObject({ entityCount: 4, tick: 0 });

  await button(page, "Restart with a seed").click();
  await button(page, "Restart").click();
  await page.goto("/#/worlds/twin");
  await field(page, "Query").fill("a");
  await expect(page).toHaveURL(/worlds\/twin\?q=a$/);
});

test("a crowd is painted in its places and colours, and can be clicked", async ({
  page,
  service,
}) => {
  await service.send(
    "POST",
    "worlds",
    `{name: crowd, paused: true, space: {size: [100, 100]}, components: {position: vec2},
      entities: [{count: 50000, set: {position: "vec2(random(0, 100), random(0, 50))"}},
                 {key: loner, components: {position: [50, 80]}}],
      view: {size: 0.6, color: "position.x < 50 ? 'red' : 'blue'"}}`,
  );
  await openWorld(page, "crowd");
  await expect.poll(() => colorAt(page, 25, 25)).toEqual(RED);
  expect(await colorAt(page, 75, 25)).toEqual(BLUE);
  expect(await colorAt(page, 75, 75)).not.toEqual(BLUE);
  await stage(page).click({ position: await pixelOf(page, 50, 80) });
  await expect(region(page, "Inspector")).toContainText("loner #50001");
});

test(
  "a world with a layer and no ground shows the layer, with its range",
  { tag: "@main" },
  async ({ page, service }) => {
    await service.send(
      "POST",
      "worlds",
      "{name: hill, paused: true, space: {size: [100, 100]}, layers: {height: {set: here.x / 2}}}",
    );
    await openWorld(page, "hill");
    await expect(page.getByTestId("legend")).toHaveText("0 49.5");
    await expect.poll(() => colorAt(page, 99.5, 20)).toEqual(HIGHEST);
    await stage(page).hover({ position: await pixelOf(page, 31.5, 7.5) });
    await expect(page.getByTestId("cell")).toHaveText("height 15.5 at 31, 7");
  },
);

test("the address keeps the camera", async ({ page, context, service }) => {
  await service.send("POST", "worlds", YARD);
  await openWorld(page, "yard");
  const [from, to] = [await pixelOf(page, 80, 80), await pixelOf(page, 50, 50)];
  await stage(page).dragTo(stage(page), { sourcePosition: from, targetPosition: to });
  await expect(page).toHaveURL(/camera=(79|80)/);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(stage(other)).toHaveAttribute("data-tick");
  await expect.poll(() => colorAt(other, 50, 50)).toEqual(LIME);
  await button(other, "Fit everything").click();
  await expect(other).not.toHaveURL(/camera/);
});

test("two quick steps both run whole, and a wrong count is explained", async ({
  page,
  service,
}) => {
  await service.example("boids");
  await openWorld(page, "boids");
  await field(page, "Ticks in a step").fill("100");
  await button(page, "Step").dblclick();
  await expect
    .poll(() => service.get("worlds/boids"))
    .toMatchObject({ tick: 200, status: "paused" });
  await field(page, "Ticks in a step").fill("0.5");
  await button(page, "Step").click();
  await expect(page.getByRole("alert")).toContainText("A step is a whole number of ticks");
});

test("a world that stands still says what to press", async ({ page, service }) => {
  await service.example("explosion");
  await openWorld(page, "explosion");
  await expect(region(page, "View")).toContainText("Press Play or Step");
  await service.example("walkers", 1);
  await openWorld(page, "walkers");
  await expect(region(page, "View")).toContainText("Under Controls, try the action go");
});
