import { button, enter, expect, field, openWorld, stage, test, YARD } from "./support/fixtures.js";

/** @import { Page } from "@playwright/test" */

/** Under test, a browser takes every tab to be in sight. @param {Page} page @param {boolean} hidden */
const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

test("eight tabs all work, and hidden ones let go of their streams", async ({
  context,
  service,
}) => {
  await service.send("POST", "worlds", YARD);
  const tabs = [];
  for (let i = 0; i < 8; i++) {
    tabs.push(await context.newPage());
    await tabs[i].setViewportSize({ width: 1000, height: 600 });
    await Promise.all([
      tabs[i].waitForResponse(/\/events/),
      openWorld(tabs[i], "yard?panel=events"),
    ]);
  }
  await button(tabs[7], "Step").click();
  for (const tab of tabs) {
    await expect(stage(tab)).toHaveAttribute("data-tick", "1");
    await expect(tab.getByRole("list", { name: "Events" }).getByRole("listitem")).toHaveText([
      /moved/,
    ]);
  }

  for (const tab of tabs) {
    await setHidden(tab, true);
  }
  // The service learns that a client has left when it next writes to it.
  await expect
    .poll(async () => {
      await service.send("POST", "worlds/yard/step");
      return (await (await fetch(`${service.url}/actuator/worlds`)).json()).worlds[0].streams;
    })
    .toBe(0);
  await setHidden(tabs[3], false);
  const { tick } = await service.get("worlds/yard");
  await expect(stage(tabs[3])).toHaveAttribute("data-tick", `${tick}`);
  await expect(tabs[3].getByRole("list", { name: "Events" }).getByRole("listitem")).toHaveCount(
    tick,
  );
  await expect(stage(tabs[0])).toHaveAttribute("data-tick", "1");
});

test("a restart of the service is shown, and heals by itself", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/net::ERR_(CONNECTION|EMPTY|INCOMPLETE)|503/);
  await service.send("POST", "worlds", YARD);
  await service.send("POST", "worlds/yard/step?ticks=4");
  await openWorld(page, "yard?entity=1");
  await service.stop();
  await expect(page.getByRole("alert")).toContainText("The connection to the service is lost");
  await enter(page, "hp.now", "8");
  await expect(page.getByText("The service did not answer")).toBeVisible();
  await service.start();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await field(page, "hp.now").press("Enter");
  await expect
    .poll(() => service.get("worlds/yard/entities/a/components/hp"))
    .toEqual({ now: 8, max: 9 });
  await button(page, "Step").click();
  await expect(stage(page)).toHaveAttribute("data-tick", "5");
  await expect(field(page, "position.x")).toHaveValue("25");
  await expect(button(page, "x 25")).toBeVisible();
});

test("a service that hangs with its connections open is not shown as running", async ({
  page,
  service,
}) => {
  await service.send("POST", "worlds?paused=false", YARD);
  await openWorld(page, "yard");
  await expect(page.locator(".badge")).toHaveText("running");
  service.freeze(true);
  try {
    await expect(page.getByRole("alert")).toContainText("The connection to the service is lost");
    await expect(page.locator(".badge")).toHaveText("unknown");
  } finally {
    service.freeze(false);
  }
  await expect(page.getByRole("alert")).toBeHidden();
  await button(page, "Pause").click();
  await expect(page.locator(".badge")).toHaveText("paused");
  await expect(stage(page)).toHaveAttribute(
    "data-tick",
    `${(await service.get("worlds/yard")).tick}`,
  );
});
