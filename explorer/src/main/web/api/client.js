import { Cell } from "./cell.js";
import { parseExact, parseJson, toJson } from "./json.js";
import { Problem } from "./problem.js";
import { keep, recall } from "./storage.js";

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Parameters */

// Relative, so that a context path or a proxy's prefix is kept.
const API = new URL("../../api/", import.meta.url);

const HEARTBEAT_MILLIS = 5000;

/** Whether the last request had an answer. */
export const connected = new Cell(true);
export const token = new Cell(recall("token"));
/** Whether the service refuses the present token, or the lack of one. */
export const tokenWanted = new Cell(false);
/** Counts this page's writes, so that what it shows can follow them at once. */
export const writes = new Cell(0);

/** @param {string | null} value @param {"tab" | "browser"} [scope] */
export function setToken(value, scope) {
  keep("token", value, scope);
  tokenWanted.set(false);
  token.set(value);
}

const otherTabs = new BroadcastChannel("orrery.forget-token");
otherTabs.onmessage = () => setToken(null);

/** Forgets the token in every tab of this browser. */
export function forgetToken() {
  setToken(null);
  otherTabs.postMessage(null);
}

/** @param {string | null} bearer @returns {Record<string, string>} */
export const authorization = (bearer) => (bearer ? { Authorization: `Bearer ${bearer}` } : {});

/** The address of a route. Each step is escaped, and parameters without a value are left out.
 * @param {(string | number)[]} steps @param {Parameters} parameters */
export function route(steps, parameters = {}) {
  const url = new URL(steps.map(encodeURIComponent).join("/"), API);
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) {
      if (value !== null && value !== undefined && value !== "") {
        url.searchParams.append(name, String(value));
      }
    }
  }
  return url.href;
}

/** @param {string} url @param {RequestInit & {headers?: Record<string, string>}} init */
async function request(url, init = {}) {
  const bearer = token.get();
  const headers = { ...init.headers, ...authorization(bearer) };
  const response = await fetch(url, { ...init, headers, cache: "no-store" }).catch(lost);
  connected.set(![502, 503, 504].includes(response.status));
  if (response.status === 401 && bearer === token.get()) {
    tokenWanted.set(true);
  }
  if (!response.ok) {
    throw await Problem.of(response);
  }
  return response;
}

/** @returns {never} */
function lost() {
  connected.set(false);
  throw Problem.unreachable();
}

/** @param {string} url */
export async function getText(url) {
  return (await request(url)).text().catch(lost);
}

/** @param {string} url @returns {Promise<any>} */
export async function get(url) {
  return parseJson(await getText(url));
}

/** For what may be edited and sent back. @param {string} url @returns {Promise<any>} */
export async function getExact(url) {
  return parseExact(await getText(url));
}

/** For a route that always answers at once, so that a long silence means a service that hangs.
 * @param {string} url @returns {Promise<any>} */
export async function heartbeat(url) {
  const response = await request(url, { signal: AbortSignal.timeout(HEARTBEAT_MILLIS) });
  return parseJson(await response.text().catch(lost));
}

/** @param {string} method @param {string} url @param {unknown} [value] sent as JSON */
export function send(method, url, value) {
  const body = value === undefined ? undefined : toJson(value);
  return sendBody(method, url, body, "application/json");
}

/**
 * @param {string} method
 * @param {string} url
 * @param {string | Blob | undefined} body
 * @param {string} type with `text/plain`, the service goes by the content
 * @returns {Promise<any>}
 */
export async function sendBody(method, url, body, type) {
  const reply = await exchange(method, url, body, type);
  writes.set(writes.get() + 1);
  return reply;
}

/** Asks what a write would do. @param {string} method @param {string} url @param {string | Blob} body @param {string} type */
export function dryRun(method, url, body, type) {
  const dry = new URL(url);
  dry.searchParams.set("dryRun", "true");
  return exchange(method, dry.href, body, type);
}

/** @type {typeof sendBody} */
async function exchange(method, url, body, type) {
  const response = await request(url, { method, body, headers: { "Content-Type": type } });
  const text = await response.text().catch(lost);
  return text ? parseJson(text) : null;
}

/** Saves a reply as a file. A plain link could not carry the token.
 * @param {string} url @param {string} fileName */
export async function download(url, fileName) {
  saveFile(await (await request(url)).blob().catch(lost), fileName);
}

/** @param {Blob} content @param {string} fileName */
export function saveFile(content, fileName) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
