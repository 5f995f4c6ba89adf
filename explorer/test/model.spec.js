import { readFileSync } from "node:fs";
import {
  button,
  downloadFrom,
  expect,
  field,
  openWorld,
  region,
  rewrite,
  stage,
  test,
  YARD,
} from "./support/fixtures.js";

/** @import { Page } from "@playwright/test" */

/** @param {Page} page */
const editorOf = (page) => field(page, "The model as YAML");

test(
  "a new world has a working model, whose text is applied and kept as typed",
  { tag: "@main" },
  async ({ page, service, tolerate }) => {
    tolerate(/(400|422).*dryRun|(404|503).*worlds\/my-world/);
    await page.goto("/");
    await button(page, "New world").click();
    await button(page, "Create").click();
    await expect(region(page, "View")).toContainText("200 entities");
    await expect(editorOf(page)).toContainText("Walkers pass on a rumour");

    const text = (await service.get("worlds/my-world/origin"))
      .replace("count: 200", "count: 20")
      .replace("  informed:", "  big: 1.50e11 * 1.5e11 # kept\n  informed:");
    await rewrite(editorOf(page), text);
    await button(page, "Apply").click();
    await expect(page.getByRole("status")).toHaveText(
      "Applied. Restart to see the change to entities",
    );
    await expect(button(page, "big 2.25e+22")).toBeVisible();
    expect(await service.get("worlds/my-world/origin")).toBe(text);
    await button(page, "Restart…").click();
    await expect(page.getByRole("dialog")).toContainText("drops its 200 entities");
    await button(page, "Restart").click();
    await expect(region(page, "View")).toContainText("20 entities");
    expect(`${(await downloadFrom(page, "Download")).content}`).toBe(text);
  },
);

test(
  "the editor completes with help, and marks errors and warnings as they are typed",
  { tag: "@main" },
  async ({ page, service, tolerate }) => {
    tolerate(/(400|422).*dryRun/);
    await service.send("POST", "worlds", YARD);
    await openWorld(page, "yard?panel=model");
    await rewrite(editorOf(page), "name: yard\nresources: {speed: 1}\n");
    await page.keyboard.type("pro");
    await expect(page.locator(".cm-completionInfo")).not.toBeEmpty();
    await page.getByRole("option", { name: "probes" }).click();
    await page.keyboard.type("\np: sq");
    await expect(page.locator(".cm-completionInfo")).toHaveText("The square root.");
    await page.getByRole("option", { name: "sqrt" }).click();
    await page.keyboard.type("res.");
    await expect(page.locator(".cm-completionLabel")).toHaveText(["speed"]);
    await page.keyboard.type("sped)");
    await expect(page.getByRole("alert")).toContainText(/Line 4.*Did you mean 'speed'\?/);
    await expect(page.locator(".cm-lintRange-error")).toHaveText("sped");

    await rewrite(editorOf(page), "name: yard\nresources:\n  speed: {value: 1, max: 2}\n");
    await expect(page.locator(".cm-lintRange-warning")).toHaveText("speed");
    await expect(page.getByRole("alert")).toBeHidden();
    await button(page, "Restart…").click();
    await expect(page.getByRole("dialog")).toContainText(
      /the world will be empty.*lacks the rule move, the rule heal, the probe x/,
    );
    expect(await service.get("worlds/yard/origin")).toBe(YARD);
  },
);

test("the editor names what was changed in another panel, and keeps fast typing in order", async ({
  page,
  service,
  tolerate,
}) => {
  tolerate(/(400|422).*dryRun/);
  await service.send("POST", "worlds", YARD);
  await openWorld(page, "yard?panel=model");
  await service.send("DELETE", "worlds/yard/rules/heal");
  await expect(page.getByRole("tabpanel")).toContainText("differs from this text in rules/heal");
  await button(page, "Restart…").click();
  await expect(page.getByRole("dialog")).toContainText("outside this panel: rules/heal");
  await button(page, "Close").click();

  await rewrite(editorOf(page), "rules:\n  ");
  await page.keyboard.type("- name: x1\nwith: [hp]\ndo:\n- set:\nhp.now: 1");
  const typed = "rules:\n  - name: x1\n    with: [hp]\n    do:\n      - set:\n          hp.now: 1";
  expect(`${(await downloadFrom(page, "Download")).content}`).toBe(typed);
});

test("a copy of an example opens in the editor", async ({ page, service }) => {
  await page.goto("/");
  await button(page, "Edit a copy of explosion").click();
  await field(page, "Name").fill("bang");
  await button(page, "Create").click();
  await expect(editorOf(page)).toContainText("name: bang");
  expect(await service.get("worlds/bang/origin")).toBe(
    (await service.get("examples/explosion")).replace("name: explosion", "name: bang"),
  );
});

test("a world with no origin is offered one", async ({ page, service, tolerate }) => {
  tolerate(/404.*origin$/);
  const body = readFileSync(new URL("support/from-1.0.0.orrery", import.meta.url));
  await service.send("POST", "worlds?name=old", body);
  await openWorld(page, "old");
  await button(page, "Restart with a seed").click();
  await button(page, "Write one").click();
  await expect(page.getByRole("tabpanel")).toContainText("This world has no origin");
  await button(page, "Apply").click();
  await expect(page.getByText("This world has no origin")).toBeHidden();
  await expect(stage(page)).toBeVisible();
  expect(await service.get("worlds/old/origin")).toContain("rules:");
});
