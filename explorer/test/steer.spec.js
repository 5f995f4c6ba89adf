import {
  button,
  downloadFrom,
  enter,
  expect,
  field,
  openPanel,
  openWorld,
  region,
  rewrite,
  test,
  YARD,
} from "./support/fixtures.js";

test.beforeEach(({ service }) => service.send("POST", "worlds", YARD));

test("resources are live controls, and a rule with arguments is a button", async ({
  page,
  service,
}) => {
  const resources = async () => (await service.get("worlds/yard/resources")).resources;
  await openWorld(page, "yard?entity=1");
  await field(page, "speed slider").fill("2.5");
  await field(page, "windy").click();
  await expect.poll(resources).toEqual({ speed: 2.5, windy: true, moves: 0 });
  await enter(page, "speed", "40");
  await expect(field(page, "speed slider")).toHaveValue("40");
  await service.send("POST", "worlds/yard/step?ticks=7");
  await expect(field(page, "moves")).toHaveValue("7");
  await expect(field(page, "moves slider")).toBeHidden();

  await field(page, "heal.points").fill("3");
  await button(page, "heal on #1").click();
  await expect(field(page, "hp.now")).toHaveValue("8");
});

test("the rule editor marks an error at its place, and applies to the running world", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/(400|422).*rules\/move$/);
  await service.send("POST", "worlds/yard/resume");
  await openWorld(page, "yard?panel=rules");
  const editor = field(page, "The rule as YAML");
  await expect(editor).toContainText("position: position + velocity * res.speed");
  /** @param {string} text */
  async function apply(text) {
    await rewrite(editor, text);
    await editor.press("ControlOrMeta+Enter");
  }
  await apply('with: [position]\ndo:\n  - set: {position: "position + velocty"}');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("velocty");
  await expect(page.getByRole("alert")).toContainText("Did you mean 'velocity'?");

  await page.getByRole("tab", { name: "Systems" }).click();
  await page.getByRole("tab", { name: "Rules" }).click();
  await expect(editor).toContainText("velocty");

  await apply("with: [position]\ndo:\n  - sett: 1");
  await expect(page.getByRole("alert")).toContainText("Did you mean 'set'?");
  await apply('with: [velocity]\ndo:\n  - set: {position: "vec2(-7, 0)"}');
  await expect(page.getByRole("status")).toHaveText("Applied");
  await expect(region(page, "Probes").getByRole("button", { name: "x -7" })).toBeVisible();
  await expect(editor).toContainText('{position: "vec2(-7, 0)"}');
  await service.send("PUT", "worlds/yard/rules/move", "{with: [hp], do: [{set: {alert: true}}]}");
  await expect(editor).toContainText("alert: true");
});

test("probes are plotted as they are sampled, and can be added and saved", async ({
  page,
  service,
  tolerate,
}) => {
  await openWorld(page, "yard");
  await service.send("POST", "worlds/yard/step?ticks=3");
  await expect(button(page, "x 23")).toBeVisible();
  const { name, content } = await downloadFrom(page, "Download the samples as CSV");
  expect(name).toBe("yard-samples.csv");
  expect(`${content}`).toMatch(/^tick,x\s+0,20(\.0)?\s+1,21(\.0)?\s+2,22(\.0)?\s+3,23(\.0)?\s+$/);

  await button(page, "Add a probe").click();
  await field(page, "Name of the new probe").fill("things");
  await button(page, "Apply").click();
  await expect(page.getByRole("status")).toHaveText("Applied");
  await service.send("POST", "worlds/yard/step");
  await expect(button(page, "things 3")).toBeVisible();

  // Another world of this name, further on, must not be taken for more of the same.
  tolerate(/(404|503).*worlds\/yard/); // A request may meet the world as it is replaced.
  await service.send("POST", "worlds?replace=true", YARD.replace("[20, 20]", "[50, 20]"));
  await service.send("POST", "worlds/yard/step?ticks=10");
  await expect(button(page, "x 60")).toBeVisible();
  await region(page, "Probes")
    .locator(".u-over")
    .hover({ position: { x: 1, y: 20 } });
  await expect(button(page, "x 50")).toBeVisible();
});

test("each system shows its time, and a rule can be switched off", async ({ page, service }) => {
  await service.send("POST", "worlds/yard/step?ticks=5");
  await openWorld(page, "yard?panel=systems");
  await expect(page.getByRole("listitem").filter({ hasText: "move" })).toHaveText(
    /1 matched\s+[\d.]*[1-9][\d.]* [µm]s/,
  );
  await field(page, "Run move").click();
  await expect(field(page, "Run move")).not.toBeChecked();
  await service.send("POST", "worlds/yard/step?ticks=5");
  expect(await service.get("worlds/yard/resources/moves")).toBe(5);
});

test(
  "a rule's numbers stay as they are through the editor and the switch",
  { tag: "@main" },
  async ({ page, service }) => {
    await service.send(
      "PUT",
      "worlds/yard/rules/big",
      "{with: [hp], let: {r: 1.5e11, two: 2.0}, do: [{set: {position.x: r * r}}]}",
    );
    const raw = async () => (await fetch(`${service.url}/api/worlds/yard/rules/big`)).text();
    const before = await raw();
    await openWorld(page, "yard?panel=rules&edit=rules/big");
    await expect(field(page, "The rule as YAML")).toContainText("two: 2.0");
    await button(page, "Apply").click();
    await expect(page.getByRole("status")).toHaveText("Applied");
    expect(await raw()).toBe(before);
    await openPanel(page, "Systems");
    await field(page, "Run big").click();
    await expect(field(page, "Run big")).not.toBeChecked();
    expect(await raw()).toContain(before.match(/"let":\{.*?\}/)?.[0]);
  },
);

test("an edit does not overwrite a newer change unseen", async ({ page, service }) => {
  await openWorld(page, "yard?panel=rules");
  await rewrite(field(page, "The rule as YAML"), "do: [{emit: {event: mine}}]");
  await service.send("PUT", "worlds/yard/rules/move", "do: [{emit: {event: theirs}}]");
  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText("changed elsewhere");
  expect(JSON.stringify(await service.get("worlds/yard/rules/move"))).toContain("theirs");
  await button(page, "Keep mine").click();
  await button(page, "Apply").click();
  await expect(page.getByRole("status")).toHaveText("Applied");
  expect(JSON.stringify(await service.get("worlds/yard/rules/move"))).toContain("mine");
});

test("an empty world takes the template of every kind", async ({ page, service }) => {
  await service.send("POST", "worlds", "name: void");
  for (const noun of [
    "prefab",
    "rule",
    "probe",
    "resource",
    "group",
    "table",
    "function",
    "invariant",
    "component",
  ]) {
    await page.goto(`/#/worlds/void?panel=rules&edit=${noun}s/`);
    await field(page, `Name of the new ${noun}`).fill(`my_${noun}`);
    await button(page, "Apply").click();
    await expect(button(page, `my_${noun}`).first()).toBeVisible();
  }
  expect((await service.get("worlds/void/spec")).components).not.toHaveProperty("position");
});

test("a button says whom it acts on, shows its events, and waits for a good argument", async ({
  page,
  service,
}) => {
  await service.send(
    "PUT",
    "worlds/yard/rules/say",
    "{args: {words: list<int>}, do: [{set: {res.speed: 7}}, {emit: {event: said, data: {n: args.words.size()}}}]}",
  );
  await openWorld(page, "yard?q=a");
  await expect(button(page, "heal on all with hp")).toBeVisible();
  await enter(page, "say.words", "[1, 2");
  await button(page, "say").click();
  await expect(region(page, "Actions")).toContainText("It did not run. Correct say.words first.");
  expect(await service.get("worlds/yard/resources/speed")).toBe(1);
  await enter(page, "say.words", "[1, 2]");
  await button(page, "say").click();
  await expect(region(page, "Actions")).toContainText("said {n: 2}");
});

test("a restart keeps what a button has set, and a slider has the range of the view", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/(404|503).*worlds\/yard/);
  await service.send(
    "POST",
    "worlds?replace=true",
    YARD.replace("size: 3", "sliders: {speed: {min: -2, max: 8, step: 0.5}}"),
  );
  await service.send("PUT", "worlds/yard/rules/rush", "{args: {}, do: [{set: {res.speed: 7}}]}");
  await openWorld(page, "yard");
  expect(
    await field(page, "speed slider").evaluate(
      (/** @type {HTMLInputElement} */ { min, max, step }) => [min, max, step],
    ),
  ).toEqual(["-2", "8", "0.5"]);
  await button(page, "rush").click();
  await button(page, "Step").click();
  await expect(field(page, "moves")).toHaveValue("1");
  await button(page, "Restart with a seed").click();
  await button(page, "Restart").click();
  await expect(field(page, "moves")).toHaveValue("0");
  await expect(field(page, "speed")).toHaveValue("7");
});

test("a probe keeps its colour when another comes before it", async ({ page, service }) => {
  await openWorld(page, "yard");
  const colors = () =>
    region(page, "Probes")
      .locator("figcaption i")
      .evaluateAll((all) => all.map((i) => i.style.color));
  await expect.poll(colors).toHaveLength(1);
  const [first] = await colors();
  for (let i = 0; i < 11; i++) {
    await service.send("PUT", `worlds/yard/probes/a${i}`, "tick");
  }
  await expect.poll(async () => new Set(await colors()).size).toBe(12);
  expect((await colors()).at(-1)).toBe(first);
});
