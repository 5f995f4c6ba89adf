/** The service advises a client that writes its own requests. These are the words for a page.
 * @type {[RegExp, string][]} */
const REWORDINGS = [
  [/, or add \?replace=true\./, "."],
  [
    /^This token may only read\..*/,
    "This token may only watch. Forget it with the key at the top, and give a write token.",
  ],
  [
    /^This world has no origin:.*/,
    "This world has no origin, which is the spec that made it. Write one under Model.",
  ],
];

/** A request that the service refused, or that did not reach it. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {{detail: string, pointer?: string, line?: number, column?: number}} body
   */
  constructor(status, { detail, pointer, line, column }) {
    super(REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), detail));
    this.status = status;
    this.pointer = pointer;
    this.line = line;
    this.column = column;
    /** Whether it answers something that the user did, and so must come into sight. */
    this.asked = false;
  }

  /** Whether the same request may work later, with no change to it. */
  get passing() {
    return [0, 401, 429, 502, 503, 504].includes(this.status);
  }

  /** A mistake that the page has found by itself. @param {string} detail */
  static mistake(detail) {
    return new Problem(400, { detail });
  }

  static unreachable() {
    return new Problem(0, { detail: "The service did not answer. Check that it is running." });
  }

  /** A proxy's refusal may come in any form. @param {Response} response */
  static async of(response) {
    const body = await response.json().catch(() => null);
    const plain = { detail: `The service answered with status ${response.status}.` };
    return new Problem(response.status, typeof body?.detail === "string" ? body : plain);
  }
}
