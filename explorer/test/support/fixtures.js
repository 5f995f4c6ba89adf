import { readdir, readFile, rm } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { Service } from "./service.js";

/** @import { Page } from "@playwright/test" */
/** @typedef {{tolerate: (pattern: RegExp) => void}} ForTest */
/** @typedef {{service: Service, tokens: import("./service.js").Tokens | undefined}} ForWorker */

export { expect };

/**
 * Each test begins with no worlds. It fails on a dialog, a request to another host, or an error in
 * a console, but for the failed requests that it names with `tolerate`.
 */
export const test = /** @type {typeof base.extend<ForTest, ForWorker>} */ (base.extend)({
  tokens: [undefined, { scope: "worker", option: true }],
  service: [
    async ({ tokens }, use) => {
      const service = new Service(tokens);
      await service.start();
      await use(service);
      await service.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
  tolerate: [
    async ({ context, service }, use) => {
      await service.clear();
      /** @type {string[]} */
      const faults = [];
      /** @type {RegExp[]} */
      const tolerated = [];
      context.on("console", (message) => {
        const text = `${message.text()} ${message.location().url}`;
        const expected = text.startsWith("Failed to load") && tolerated.some((p) => p.test(text));
        return message.type() === "error" && !expected && faults.push(text);
      });
      context.on("weberror", (failure) => faults.push(`${failure.error().stack}`));
      context.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
      context.on("request", (request) => {
        return new URL(request.url()).origin !== service.url && faults.push(request.url());
      });
      await use((pattern) => tolerated.push(pattern));
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** A small world whose every pixel is known. Only `a` moves. */
export const YARD = `
name: yard
description: Three things in a yard.
paused: true
space: {size: [100, 100]}
components: {position: vec2, velocity: vec2, paint: string, hp: {now: int, max: int}, alert: tag}
resources: {speed: 1, moves: {type: int, value: 0}, windy: false}
entities:
  - {key: a, components: {position: [20, 20], velocity: [1, 0], paint: red, hp: {now: 5, max: 9}}}
  - {key: b, components: {position: [80, 80], paint: lime}, set: {hp.now: "randomInt(0, 1000000)"}}
  - {key: c, components: {position: [20, 80], paint: blue, parent: b}}
rules:
  - name: move
    with: [position, velocity]
    do:
      - set: {position: position + velocity * res.speed}
      - increase: {res.moves: 1}
      - emit: {event: moved, data: {from: position.x}}
  - name: heal
    args: {points: int}
    with: [hp]
    do:
      - increase: {hp.now: args.points}
probes:
  x: entity('a').position.x
view: {color: paint, size: 3}
`;

/** Opens a world's page, and waits for its picture. @param {Page} page @param {string} address */
export async function openWorld(page, address) {
  await page.goto(`/#/worlds/${address}`);
  await expect(stage(page)).toHaveAttribute("data-tick");
}

/** @param {Page} page */
export const stage = (page) => page.locator(".stage canvas");

/** @param {Page} page @param {string} name */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @param {Page} page @param {string} label */
export const field = (page, label) => page.getByLabel(label, { exact: true });

/** @param {Page} page @param {string} name */
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** @param {Page} page @param {string} label @param {string} text */
export async function enter(page, label, text) {
  await rewrite(field(page, label), text);
  await field(page, label).press("Enter");
}

/** Where a point of a 100 by 100 space is on the canvas, while the middle is in the middle.
 * @param {Page} page @param {number} x @param {number} y */
export function pixelOf(page, x, y) {
  return stage(page).evaluate(
    ({ clientWidth, clientHeight, dataset: { scale } }, point) => ({
      x: clientWidth / 2 + (point.x - 50) * Number(scale),
      y: clientHeight / 2 - (point.y - 50) * Number(scale),
    }),
    { x, y },
  );
}

/** The red, green and blue that are painted at such a point.
 * @param {Page} page @param {number} x @param {number} y */
export async function colorAt(page, x, y) {
  return stage(page).evaluate(
    (canvas, at) => {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy?.drawImage(
        /** @type {HTMLCanvasElement} */ (canvas),
        -Math.floor(at.x),
        -Math.floor(at.y),
      );
      return [...(copy?.getImageData(0, 0, 1, 1).data ?? [])].slice(0, 3);
    },
    await pixelOf(page, x, y),
  );
}

/** Waits for the one file in a folder, and removes it. @param {string} folder */
async function takeDownload(folder) {
  let file = { name: "", content: Buffer.alloc(0) };
  await expect(async () => {
    const [name, ...others] = await readdir(folder);
    file = { name, content: await readFile(`${folder}/${name}`) };
    expect([others.length, file.content.length > 0]).toEqual([0, true]);
  }).toPass({ timeout: 20_000 });
  await rm(`${folder}/${file.name}`);
  return file;
}

/** @param {Page} page @param {string} name of the button that starts the download */
export async function downloadFrom(page, name) {
  const folder = test.info().project.use.launchOptions?.downloadsPath;
  if (folder) {
    await button(page, name).click();
    return takeDownload(folder);
  }
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
}

/** @param {Page} page @param {string | string[]} names @param {string | Buffer} content */
export async function dropFile(page, names, content) {
  await expect(page.locator(".drop, .workbench")).toBeVisible();
  const dataTransfer = await page.evaluateHandle(
    (given) => {
      const transfer = new DataTransfer();
      given.names.forEach((name) =>
        transfer.items.add(new File([new Uint8Array(given.bytes)], name)),
      );
      return transfer;
    },
    { names: [names].flat(), bytes: [...Buffer.from(content)] },
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** @param {Page} page @param {string} name */
export const openPanel = (page, name) => page.getByRole("tab", { name }).click();

/** Chooses from the dialog of a button such as "Spawn…". @param {Page} page @param {string} label @param {string} choice */
export async function pick(page, label, choice) {
  await button(page, `${label}…`).click();
  await page.getByRole("dialog").getByRole("button", { name: choice, exact: true }).click();
}

/**
 * Replaces all the text of a field or an editor.
 * @param {import("@playwright/test").Locator} editor @param {string} text
 */
export async function rewrite(editor, text) {
  await editor.press("ControlOrMeta+a");
  if (test.info().project.use.browserName === "firefox") {
    // In Firefox, Playwright's insertText only changes the DOM, which is not what typing does.
    await editor.evaluate((_, typed) => document.execCommand("insertText", false, typed), text);
  } else {
    await editor.page().keyboard.insertText(text);
  }
}

/** Does something that opens the log's stream, and waits for that. @param {Page} page @param {() => Promise<unknown>} act */
export const listening = (page, act) => Promise.all([page.waitForResponse(/\/events/), act()]);

/** @param {Page} page */
export const logLines = (page) => page.getByRole("list", { name: "Events" }).getByRole("listitem");
