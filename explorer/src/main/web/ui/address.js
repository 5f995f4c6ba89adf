/** The page's address holds all that a bookmark should: `#/worlds/boids?entity=3&panel=rules`. */
import { Cell } from "../api/cell.js";

/** @typedef {Record<string, string | undefined>} Options */

function read() {
  const [path, ...query] = location.hash.slice(1).split("?");
  const [, page = "", name = ""] = path.split("/");
  /** @type {Options} */
  const options = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { page, name, options };
}

export const address = new Cell(read());
addEventListener("hashchange", () => address.set(read()));

/**
 * @param {string} page
 * @param {string} name of a world or sweep, which needs no escaping
 * @param {Record<string, string | number | null | undefined>} options
 */
export function link(page, name, options = {}) {
  const given = Object.entries(options).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, `${value}`])).toString();
  return `#/${page}/${name}${query && "?"}${query}`;
}

/** Changes some options, with no new entry in the history.
 * @param {Record<string, string | number | null>} changes */
export function setOptions(changes) {
  const { page, name, options } = address.get();
  const now = read();
  if (now.page !== page || now.name !== name) {
    // The user has just gone back, and a timer of the page that they have left must not undo that.
    return;
  }
  history.replaceState(null, "", link(page, name, { ...options, ...changes }));
  address.set(read());
}

/** @param {string} target */
export function go(target) {
  location.hash = target;
}
