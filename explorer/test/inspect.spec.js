import {
  button,
  colorAt,
  downloadFrom,
  enter,
  expect,
  field,
  listening,
  logLines,
  openPanel,
  openWorld,
  pick,
  region,
  test,
  YARD,
} from "./support/fixtures.js";

test.beforeEach(({ service }) => service.send("POST", "worlds", YARD));

test("the tree opens lazily, by keyboard too, and pages through every entity", async ({
  page,
  service,
}) => {
  await openWorld(page, "yard");
  const names = page.getByRole("treeitem").locator("b");
  await expect(names).toHaveText(["b", "a"]);
  await page.getByRole("treeitem").first().press("ArrowRight");
  await expect(names).toHaveText(["b", "c", "a"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(region(page, "Inspector")).toContainText("c #3");

  await service.send(
    "POST",
    "worlds/yard/entities",
    "[{count: 120, components: {parent: b}}, {count: 80}]",
  );
  const seen = [];
  for (const range of ["1–100", "101–200", "201–203"]) {
    await expect(region(page, "Entities")).toContainText(`${range} of 203`);
    seen.push(...(await names.allTextContents()));
    await button(page, "Next page").click({ force: true });
  }
  expect(new Set(seen).size).toBe(203);
  await expect(button(page, "Next page")).toBeDisabled();
});

test("the inspector edits optional fields, times and decimals as plain text", async ({
  page,
  service,
}) => {
  await service.send(
    "PUT",
    "worlds/yard/components/bill",
    "{due: timestamp, total: decimal, tip: float?, items: map<int>}",
  );
  await service.send("PUT", "worlds/yard/entities/a/components/bill", "{items: {tea: 2}}");
  await openWorld(page, "yard?entity=1");
  await expect(field(page, "bill.due")).toHaveValue("1970-01-01T00:00:00Z");
  await expect(field(page, "bill.tip")).toHaveValue("");
  for (const [name, text, value] of [
    ["due", "2026-01-31", "2026-01-31T00:00:00Z"],
    ["total", "12.5", 12.5],
    ["tip", "0", 0],
    ["items", '{"jam": 1}', { jam: 1 }],
    ["tip", "", null],
  ]) {
    await field(page, `bill.${name}`).fill(`${text}`);
    await page.keyboard.press("Enter");
    await expect
      .poll(async () => (await service.get("worlds/yard/entities/a/components/bill"))[`${name}`])
      .toEqual(value);
  }
});

test("the inspector follows an entity, and edits one field at a time", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/422.*entities\/1$/);
  const components = async () => (await service.get("worlds/yard/entities/a")).components;
  await openWorld(page, "yard?entity=1");
  await field(page, "position.y").fill("6");
  await service.send("POST", "worlds/yard/step?ticks=5");
  await expect(field(page, "position.x")).toHaveValue("25");
  await page.keyboard.type("1\n");
  await expect.poll(components).toMatchObject({ position: { x: 25, y: 61 } });

  await enter(page, "hp.now", "1.5");
  await expect(region(page, "Inspector").getByRole("alert")).toContainText("1.5");
  await expect(field(page, "hp.now")).toHaveValue("1.5");
  await enter(page, "hp.now", "9007199254740993");
  await expect
    .poll(async () => (await service.get("worlds/yard/eval?expr=string(hp.now)&self=a")).value)
    .toBe("9007199254740993");
  await pick(page, "Add a component", "alert");
  await button(page, "Remove velocity").click();
  await expect
    .poll(async () => Object.keys(await components()).sort())
    .toEqual(["alert", "hp", "paint", "position"]);
  await expect(field(page, "hp.now")).toHaveValue("9007199254740993");

  tolerate(/404.*entities\/1$/);
  await button(page, "Despawn #1").click();
  await button(page, "Despawn").click();
  await expect(region(page, "Entities")).toContainText("2 entities");
  await button(page, "Spawn…").press("ArrowDown");
  await pick(page, "Spawn", "An empty entity");
  await expect(region(page, "Entities")).toContainText("3 entities");
});

test("a query's matches are listed, light up, and can be saved", async ({ page, tolerate }) => {
  tolerate(/422.*entities\?/);
  await openWorld(page, "yard");
  await field(page, "Query").fill("hp, !parent, distance(position, vec2(0, 0)) < 50");
  await expect(page.getByRole("treeitem").locator("b")).toHaveText(["a"]);
  await expect.poll(async () => (await colorAt(page, 80, 80))[1]).toBeLessThan(100);
  expect(await colorAt(page, 20, 20)).toEqual([255, 0, 0]);
  const { content } = await downloadFrom(page, "Download the matches as CSV");
  expect(`${content}`.trim().split(/\r?\n/)).toEqual([
    expect.stringMatching(/^id,key,/),
    expect.stringMatching(/^1,a,/),
  ]);

  await field(page, "Query").fill("positon.x > 1");
  await expect(page.getByRole("alert")).toContainText("Did you mean 'position'?");
  await expect.poll(() => colorAt(page, 80, 80)).toEqual([0, 255, 0]);
});

test("the event log shows what its filters let through", async ({ page, service }) => {
  await listening(page, () => openWorld(page, "yard?panel=events"));
  const lines = logLines(page);
  await service.send("POST", "worlds/yard/step");
  await service.send("DELETE", "worlds/yard/entities/c");
  await expect(lines).toHaveText(["1 remove c despawned", "1 moved #1 {from: 20}"]);
  for (const text of ["MOVED", "#1", "from: 20"]) {
    await field(page, "Filter events").fill(text);
    await expect(lines).toHaveText([/moved/]);
  }
  await field(page, "Filter events").clear();

  await listening(page, () => button(page, "change").click());
  await listening(page, () => field(page, "Component to watch").selectOption("paint"));
  await service.send("PATCH", "worlds/yard/entities/a", "{components: {hp: {now: 1}}}");
  await service.send("PATCH", "worlds/yard/entities/b", "{components: {paint: pink}}");
  await expect(lines).toHaveText(['1 change b paint: "lime" → "pink"', /remove/, /moved/]);
});

test("the log goes on behind other panels, and follows an entity that was chosen by key", async ({
  page,
  service,
}) => {
  await service.send("PATCH", "worlds/yard/entities/a", "{components: {position: [1234.1, 0]}}");
  await page.goto("/#/worlds/yard?entity=a&only=selected");
  await expect(page).toHaveURL(/entity=1/);
  await field(page, "heal.points").fill("2");
  await listening(page, () => openPanel(page, "Events"));
  await expect(button(page, "Only #1")).toHaveAttribute("aria-pressed", "true");
  await openPanel(page, "Controls");
  await expect(field(page, "heal.points")).toHaveValue("2");
  await service.send("PATCH", "worlds/yard/entities/b", "{components: {alert: true}}");
  await service.send("PATCH", "worlds/yard/entities/a", "{components: {alert: true}}");
  await openPanel(page, "Events");
  await expect(logLines(page)).toHaveText(["0 change a gains alert"]);
  await button(page, "change").click();
  await service.send("PATCH", "worlds/yard/entities/a", "{components: {position: {x: 1234.4}}}");
  await expect(logLines(page).first()).toContainText("{x: 1234.1, y: 0} → {x: 1234.4, y: 0}");
});

test("a query finds keys, names, ids, what is outside a group and what is disabled", async ({
  page,
  service,
}) => {
  await service.send(
    "PUT",
    "worlds/yard/groups/high",
    "{with: [position], where: position.y > 50}",
  );
  await service.send(
    "POST",
    "worlds/yard/entities",
    "{components: {name: bob, disabled: true, position: [0, 99]}}",
  );
  await openWorld(page, "yard");
  for (const [query, found] of [
    ["c", "c"],
    ["bob", "bob"],
    ["#2", "b"],
    ["!high", "a"],
    ["disabled", "bob"],
  ]) {
    await field(page, "Query").fill(query);
    await expect(page.getByRole("treeitem").locator("b")).toHaveText([found]);
  }
  await field(page, "Query").fill("alrt");
  await expect(page.getByRole("search")).toContainText("alrt is no component or group");
});

test("a double click removes one component, which can be put back", async ({ page, service }) => {
  const components = async () => (await service.get("worlds/yard/entities/a")).components;
  const before = await components();
  await openWorld(page, "yard?entity=1");
  await button(page, "Remove paint").click();
  await expect(button(page, "Put back paint")).toBeVisible();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(Object.keys(await components()).sort()).toEqual(["hp", "position", "velocity"]);
  await button(page, "Put back paint").click();
  await expect.poll(components).toEqual(before);
});

test("an edit keeps line ends, floats and the component itself", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/422.*entities\/1$/);
  await service.send("PUT", "worlds/yard/components/extra", "json");
  await service.send(
    "PATCH",
    "worlds/yard/entities/a",
    '{components: {paint: "one\\ntwo", mass: 2.5}}',
  );
  const raw = async () => (await fetch(`${service.url}/api/worlds/yard/entities/a`)).text();
  await openWorld(page, "yard?entity=1");
  await field(page, "paint").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("!\n");
  await expect.poll(raw).toContain('"one\\ntwo!"');
  await enter(page, "mass", "1e999");
  await expect(region(page, "Inspector").getByRole("alert")).toContainText("1e999");
  await page.keyboard.press("Escape");

  await pick(page, "Add a component", "extra");
  await enter(page, "extra", '{"a": 2.0, "b": 2}');
  await expect(field(page, "extra")).toHaveValue('{"a":2.0,"b":2}');
  await pick(page, "Add a component", "parent");
  await enter(page, "parent", "b");
  await expect.poll(raw).toMatch(/"parent":2,.*"mass":2.5/);
});
