/** @typedef {{event: string, data: string, id?: string}} StreamEvent */

/** Cuts the text of the service's Server-Sent Events, in pieces of any length, into events. */
export class EventParser {
  #line = "";
  /** @type {Partial<StreamEvent>} */
  #fields = {};

  /** Whether no event has been begun and left unfinished. */
  get between() {
    return this.#line === "" && Object.keys(this.#fields).length === 0;
  }

  /** @param {string} piece @returns {StreamEvent[]} those that it completes */
  take(piece) {
    const lines = piece.split("\n");
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() ?? "";
    const events = [];
    for (const line of lines) {
      if (line === "") {
        const { event = "message", data, id } = this.#fields;
        this.#fields = {};
        if (data !== undefined) {
          events.push({ event, data, id });
        }
      } else {
        const colon = line.indexOf(":");
        const name = line.slice(0, colon);
        if (name === "event" || name === "data" || name === "id") {
          this.#fields[name] = line.slice(colon + (line[colon + 1] === " " ? 2 : 1));
        }
      }
    }
    return events;
  }
}
