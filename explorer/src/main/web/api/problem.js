/** A request that the service refused, or that did not reach it. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {{detail: string, pointer?: string, line?: number, column?: number}} body
   */
  constructor(status, { detail, pointer, line, column }) {
    super(detail);
    this.status = status;
    this.pointer = pointer;
    this.line = line;
    this.column = column;
  }

  /** Whether the same request may work later, with no change to it. */
  get passing() {
    return [0, 401, 429, 502, 503, 504].includes(this.status);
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
