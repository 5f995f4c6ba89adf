/** The page's address holds all that a bookmark should: `#/worlds/boids?entity=3&panel=rules`. */
import { useEffect, useRef, useState } from "preact/hooks";
import { Cell } from "../api/cell.js";

/** @typedef {Record<string, string | undefined>} Options */

const SETTLE_MILLIS = 300;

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
  const { page, name, options } = read();
  if (page !== address.get().page || name !== address.get().name) {
    // The user has just gone back, and a timer of the page that they have left must not undo that.
    return;
  }
  history.replaceState(null, "", link(page, name, { ...options, ...changes }));
  address.set(read());
}

/**
 * An option that changes many times a second. The address follows once it is at rest, since a
 * browser allows only so many changes of it.
 *
 * @param {Options} options
 * @param {string} name
 * @returns {[string, (value: string) => void]} empty if it is not set
 */
export function useOption(options, name) {
  const given = options[name] ?? "";
  const [value, setValue] = useState(given);
  const written = useRef(given);
  useEffect(() => {
    if (given !== written.current) {
      setValue((written.current = given));
    }
  }, [given]);
  useEffect(() => {
    const write = () => setOptions({ [name]: (written.current = value) });
    const timer = value === written.current ? undefined : setTimeout(write, SETTLE_MILLIS);
    return () => clearTimeout(timer);
  }, [value]);
  return [value, setValue];
}

/** @param {string} target */
export function go(target) {
  location.hash = target;
}
