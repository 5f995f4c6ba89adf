import { useState } from "preact/hooks";
import { Problem } from "../api/problem.js";

/**
 * What the user has typed over a text of the service. It outlives a visit to another rule or page.
 * Once it is applied it keeps its layout and comments, until the service has something else.
 *
 * @typedef {object} Typed
 * @property {string} text
 * @property {boolean} applied
 * @property {string[]} bases the service's texts that it is known to go with, the newest last
 */

/** @type {Map<string, Typed>} */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some(({ applied }) => !applied)) {
    event.preventDefault();
  }
});

/** @typedef {ReturnType<typeof useDraft>} Draft */

/** @param {string} id @param {string} stored the service's text, as it was last read */
export function useDraft(id, stored) {
  const [, refresh] = useState({});
  const known = drafts.get(id);
  if (known?.bases.includes(stored)) {
    known.bases.splice(0, known.bases.indexOf(stored));
  } else if (known?.applied) {
    drafts.delete(id);
  }
  const typed = drafts.get(id);
  /** @param {Typed | null} next @param {string} under */
  function keep(next, under = id) {
    drafts.delete(id);
    if (next) {
      drafts.set(under, next);
    }
    refresh({});
  }
  const bases = () => drafts.get(id)?.bases ?? [stored];
  const current = () => drafts.get(id)?.text ?? stored;
  return {
    text: typed?.text ?? stored,
    /** The text now, which may be newer than that of this render. */
    current,
    changed: Boolean(typed && !typed.applied),
    applied: Boolean(typed?.applied),
    /** Whether the service's text has changed since the user began to type. */
    conflict: Boolean(typed && !typed.bases.includes(stored)),
    /** @param {string} text */
    edit: (text) => keep(text === stored ? null : { text, applied: false, bases: bases() }),
    drop: () => keep(null),
    /** Lets the text replace the other change. */
    insist: () => keep({ text: current(), applied: false, bases: [stored] }),
    /** Refuses to overwrite a change that the user has not seen. @param {string} now the service's text */
    checkAgainst(now) {
      if (!bases().includes(now)) {
        throw Problem.mistake("Nothing was applied, since this has been changed elsewhere.");
      }
    },
    /** @param {string} sent @param {string} form what the service has made of it @param {string} [under] its id from now on */
    noteApplied: (sent, form, under) =>
      keep({ text: current(), applied: current() === sent, bases: [stored, form] }, under),
  };
}
