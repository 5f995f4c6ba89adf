import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";
import {
  button,
  dropFile,
  expect,
  field,
  openWorld,
  region,
  stage,
  test,
  YARD,
} from "./support/fixtures.js";

const PANELS = ["Controls", "Model", "Rules", "Events", "Systems", "Data", "Experiment"];
const MARKUP = "<img src=x onerror=alert(1)>";

test("markup in names and values stays text", async ({ page, service, tolerate }) => {
  tolerate(/422.*entities\?/);
  const spec = YARD.replace("Three things in a yard.", MARKUP).replace("size: 3", "label: name");
  await service.send("POST", "worlds", spec);
  await Promise.all([page.waitForResponse(/\/events/), openWorld(page, "yard?panel=events")]);
  await service.send(
    "POST",
    "worlds/yard/entities",
    `{components: {name: "${MARKUP}", paint: "${MARKUP}", position: [50, 50]}}`,
  );
  await expect(page.getByRole("list", { name: "Events" })).toContainText(MARKUP);
  await page.getByRole("treeitem", { name: MARKUP }).click();
  await expect(region(page, "Inspector").getByRole("heading", { level: 2 })).toContainText(MARKUP);
  await expect(field(page, "paint")).toHaveValue(MARKUP);
  await field(page, "Query").fill(MARKUP);
  await expect(page.getByRole("alert")).toContainText(MARKUP);
  await page.getByRole("tab", { name: "Controls" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(MARKUP);
  await expect(page.locator("main img")).toHaveCount(0);
  await page.getByRole("link", { name: "Orrery" }).click();
  await expect(region(page, "Worlds")).toContainText(MARKUP);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
});

test("the page's policy is in force", async ({ browser, service }) => {
  const page = await browser.newPage();
  await page.goto(service.url);
  await expect(page.evaluate(() => document.write("<b>"))).rejects.toThrow("TrustedHTML");
  await page.close();
});

test("a failed world says why, and leads to its rule", async ({ page, service }) => {
  await service.send("POST", "worlds", YARD);
  await service.send("PUT", "worlds/yard/rules/flood", "do: [{spawn: {count: 6000000}}]");
  await openWorld(page, "yard");
  await button(page, "Step").click();
  await expect(page.getByRole("alert")).toContainText(
    "Failed at tick 1 in flood. Cannot spawn so many",
  );
  await button(page, "Edit the rule").click();
  await expect(field(page, "The rule as YAML")).toContainText("count: 6000000");
});

test("an address brings back what was in sight, or says what is missing", async ({
  page,
  service,
  tolerate,
}) => {
  await service.send("POST", "worlds", YARD);
  await openWorld(page, "yard");
  await field(page, "Query").fill("paint != 'a&b=c#d?'");
  await expect(region(page, "Entities")).toContainText("3 matches");
  await page.getByRole("treeitem").nth(1).click();
  await page.getByRole("tab", { name: "Systems" }).click();
  await page.reload();
  await expect(field(page, "Query")).toHaveValue("paint != 'a&b=c#d?'");
  await expect(region(page, "Inspector")).toContainText("b #2");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Systems");

  tolerate(/(404|503).*worlds\/yard/);
  await service.send("DELETE", "worlds/yard");
  await expect(page.getByRole("heading", { name: "Nothing here" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("yard");
});

test("watching a world in every panel does not change its course", async ({ page, service }) => {
  await service.example("skirmish");
  await openWorld(page, "skirmish?q=chance(0.5)&entity=3&histogram=random()&series=random()");
  for (const name of PANELS) {
    await page.getByRole("tab", { name }).click();
    const { tick } = await service.send("POST", "worlds/skirmish/step?ticks=40");
    await expect(stage(page)).toHaveAttribute("data-tick", `${tick}`);
  }
  await service.send(
    "POST",
    "worlds?name=unseen&paused=true",
    await service.get("examples/skirmish"),
  );
  await service.send("POST", "worlds/unseen/step?ticks=280");
  expect(await service.get("worlds/skirmish/checksum")).toEqual(
    await service.get("worlds/unseen/checksum"),
  );
});

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1400],
  ["dark", 360],
])) {
  test(`every panel is accessible and fits, ${colorScheme} at ${width} pixels`, async ({
    page,
    service,
  }) => {
    async function check() {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ preload: false })
        .withTags(["wcag2a", "wcag2aa"])
        .analyze();
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      ).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await service.send("POST", "worlds", YARD);
    await page.goto("/");
    await expect(region(page, "Examples")).toContainText("boids");
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await check();
    await openWorld(page, "yard?entity=1");
    await page.getByRole("tab", { selected: true }).focus();
    for (const name of PANELS) {
      await expect(page.getByRole("tabpanel", { name })).toBeVisible();
      await expect(page.getByText("Loading")).toBeHidden();
      await check();
      await page.keyboard.press("ArrowRight");
    }
    await button(page, "Switch between light and dark").click();
    await page.reload();
    await expect(page.locator("html")).toHaveAttribute(
      "data-theme",
      colorScheme === "dark" ? "light" : "dark",
    );
  });
}

test("on a phone, nothing covers anything else, and a refusal comes into sight", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/422/);
  await page.setViewportSize({ width: 390, height: 720 });
  await page.goto("/");
  await page.getByText("wolf-sheep").first().scrollIntoViewIfNeeded();
  await dropFile(page, "bad.yaml", "name: a\nrulez: []");
  await expect(page.getByRole("alert")).toBeInViewport();

  const name = "a-world-with-a-rather-long-name";
  await service.example("epidemic", 3);
  await service.send("POST", "worlds/epidemic/fork", `{name: ${name}}`);
  await page.evaluate(() => sessionStorage.setItem("orrery.token", "any"));
  await page.goto(`/#/worlds/${name}?compare=epidemic`);
  await page.reload();
  await expect(page.locator(".dashed").first()).toBeVisible();
  const box = async (/** @type {import("@playwright/test").Locator} */ part) =>
    (await part.boundingBox()) ?? assert.fail();
  const [plot, tabs] = [await box(page.locator(".uplot")), await box(page.getByRole("tablist"))];
  expect(plot.y + plot.height).toBeLessThanOrEqual(tabs.y);
  await button(page, "Forget the token").click({ trial: true });
  for (const part of [page.getByRole("heading", { name }), page.getByRole("tablist")]) {
    expect(await part.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(
      0,
    );
  }
});
