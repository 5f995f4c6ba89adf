/** What the browser keeps for the explorer. It may be full or turned off, and then keeps nothing. */

/** @param {string} key @returns {string | null} */
export function recall(key) {
  try {
    return sessionStorage.getItem(`orrery.${key}`) ?? localStorage.getItem(`orrery.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value null forgets it
 * @param {"tab" | "browser"} scope
 */
export function keep(key, value, scope = "browser") {
  try {
    sessionStorage.removeItem(`orrery.${key}`);
    localStorage.removeItem(`orrery.${key}`);
    if (value !== null) {
      (scope === "tab" ? sessionStorage : localStorage).setItem(`orrery.${key}`, value);
    }
  } catch {
    // Whoever recalls it must cope with its absence anyway.
  }
}
