import { useState } from "preact/hooks";
import { get, route } from "../api/client.js";
import { useOption } from "../ui/address.js";
import { usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon } from "../ui/icons.js";
import { refusal } from "../ui/parts.js";
import { PAGE } from "./entity-rows.js";
import { parseQuery, toExpression } from "./query.js";

/** @import { Context } from "../world/world-page.js" */
/** @typedef {ReturnType<typeof useQuery>} Query */

/** The address's query and a page of its matches. Only one that the service took is `lit`.
 * @param {Context} context */
export function useQuery({ world, definitions, options, at }) {
  const parsed = parseQuery(options.q ?? "", definitions);
  const expression = toExpression(parsed);
  const filter = {
    with: parsed.with.join(),
    without: parsed.without.join(),
    where: parsed.where,
    includeInactive: true,
  };
  /** The `after` of each page up to the one in sight. */
  const [trail, setTrail] = useState({ expression, afters: /** @type {number[]} */ ([]) });
  const afters = trail.expression === expression ? trail.afters : [];
  const after = afters.at(-1);
  const { problem, last } = usePoll(
    async () => {
      const url = route(["worlds", world.name, "entities"], {
        ...filter,
        after,
        limit: PAGE,
        tick: at,
      });
      /** @type {import("../api/types.js").Matches | null} */
      const matches = expression ? await get(url) : null;
      return { expression, matches };
    },
    [expression, after],
    1000,
    at,
  );
  const current = expression && !problem ? last : undefined;
  return {
    filter,
    problem,
    sought: parsed.sought,
    lit: current?.expression || null,
    matches: current?.matches ?? null,
    afters,
    setAfters: (/** @type {number[]} */ next) => setTrail({ expression, afters: next }),
  };
}

/** @param {Context & {query: Query}} props */
export function QueryBar({ definitions, options, query }) {
  const [text, setText] = useOption(options, "q");

  const before = text.match(/^.*[,!]\s*/)?.[0] ?? "";
  const names = Object.keys({ ...definitions.components, ...definitions.spec.groups });
  return html`<div class="query" role="search">
    <label>
      ${icon("search")}
      <input
        type="search"
        class="code"
        aria-label="Query"
        aria-invalid=${Boolean(query.problem)}
        placeholder="tag, key, expression"
        title="Components, groups, keys, #ids and expressions, between commas: sick, !immune, position.x < 50"
        list="query-names"
        autocomplete="off"
        spellcheck=${false}
        value=${text}
        onInput=${(/** @type {import("../ui/html.js").InputChange} */ event) => setText(event.currentTarget.value)}
      />
    </label>
    <datalist id="query-names">
      ${names.map((name) => html`<option value=${before + name} />`)}
    </datalist>
    ${refusal(query.problem)}
    ${query.matches?.total === 0 && query.sought.length > 0 && html`<p class="muted">${query.sought[0]} is no component or group, so it was sought as a key or a name.</p>`}
  </div>`;
}
