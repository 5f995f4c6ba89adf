import { useEffect, useRef, useState } from "preact/hooks";
import { get, route } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { refusal } from "../ui/parts.js";
import { PAGE } from "./entity-rows.js";
import { parseQuery, toExpression } from "./query.js";

/** @import { Context } from "../world/world-page.js" */
/** @typedef {ReturnType<typeof useQuery>} Query */

const TYPING_MILLIS = 300;

/** The address's query and a page of its matches. Only one that the service took is `lit`.
 * @param {Context} context */
export function useQuery({ world, definitions, options }) {
  const parsed = parseQuery(options.q ?? "", definitions);
  const expression = toExpression(parsed);
  const filter = { with: parsed.with.join(), without: parsed.without.join(), where: parsed.where };
  /** The `after` of each page up to the one in sight. */
  const [trail, setTrail] = useState({ expression, afters: /** @type {number[]} */ ([]) });
  const afters = trail.expression === expression ? trail.afters : [];
  const after = afters.at(-1);
  const { problem, last } = usePoll(
    async () => {
      const url = route(["worlds", world.name, "entities"], { ...filter, after, limit: PAGE });
      /** @type {import("../api/types.js").Matches | null} */
      const matches = expression ? await get(url) : null;
      return { expression, matches };
    },
    [expression, after],
    1000,
  );
  const current = expression && !problem ? last : undefined;
  return {
    filter,
    problem,
    lit: current?.expression || null,
    matches: current?.matches ?? null,
    afters,
    setAfters: (/** @type {number[]} */ next) => setTrail({ expression, afters: next }),
  };
}

/** @param {Context & {query: Query}} props */
export function QueryBar({ definitions, options, query }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [text, setText] = useState(options.q ?? "");
  useEffect(() => {
    if (document.activeElement !== input.current) {
      setText(options.q ?? "");
    }
  }, [options.q]);
  useEffect(() => {
    const timer = setTimeout(() => setOptions({ q: text }), TYPING_MILLIS);
    return () => clearTimeout(timer);
  }, [text]);

  const before = text.match(/^.*[,!]\s*/)?.[0] ?? "";
  const names = Object.keys({ ...definitions.components, ...definitions.spec.groups });
  return html`<div class="query" role="search">
    <label>
      ${icon("search")}
      <input
        ref=${input}
        type="search"
        class="code"
        aria-label="Query"
        aria-invalid=${Boolean(query.problem)}
        placeholder="name, !name, expression"
        title="Components, groups and expressions, between commas: sick, !immune, position.x < 50"
        list="query-names"
        autocomplete="off"
        spellcheck=${false}
        value=${text}
        onInput=${() => setText(input.current?.value ?? "")}
      />
    </label>
    <datalist id="query-names">
      ${names.map((name) => html`<option value=${before + name} />`)}
    </datalist>
    ${refusal(query.problem)}
  </div>`;
}
