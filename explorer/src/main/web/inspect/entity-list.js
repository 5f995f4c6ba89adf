import { useEffect, useMemo, useState } from "preact/hooks";
import { download, get, route, send } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { count, counted } from "../ui/format.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { icon, iconButton } from "../ui/icons.js";
import { heading, Picker, refusal } from "../ui/parts.js";
import { loadRows, PAGE, rowOf } from "./entity-rows.js";

/** @import { Matches } from "../api/types.js" */
/** @import { Context } from "../world/world-page.js" */
/** @import { Cursor, Row } from "./entity-rows.js" */
/** @import { Query } from "./query-bar.js" */

/** The open nodes go into a request's address. */
const MOST_OPEN = 500;
const EMPTY = "An empty entity";
const PLUMBING = ["name", "parent", "worldTransform"];

/** The tree of all entities, or the matches of the query. @param {Context & {query: Query}} props */
export function EntityList(props) {
  const { matches } = props.query;
  return html`<section class="entities" aria-label="Entities">
    ${matches ? html`<${MatchList} ...${props} matches=${matches} />` : html`<${Tree} ...${props} />`}
  </section>`;
}

/** @param {Context & {query: Query, matches: Matches}} props */
function MatchList({ world, options, at, query: { filter, afters, setAfters }, matches }) {
  const action = useAction();
  const { total, entities, next } = matches;
  const rows = useMemo(() => entities.map(rowOf), [entities]);
  const csv = route(["worlds", world.name, "entities"], { ...filter, format: "csv", tick: at });
  const save = () => action.run(() => download(csv, `${world.name}-entities.csv`));
  return html`
    ${heading(counted(total, "match", "matches"), iconButton("download", "Download the matches as CSV", save))}
    ${refusal(action.problem)}
    <${Rows} rows=${rows} selected=${options.entity} />
    ${pager(
      afters.length * PAGE,
      rows.length,
      total,
      afters.length > 0 && (() => setAfters(afters.slice(0, -1))),
      next !== null && (() => setAfters([...afters, next])),
    )}
  `;
}

/** @param {Context} props */
function Tree({ world, definitions, options, at }) {
  const [expanded, setExpanded] = useState(/** @type {number[]} */ ([]));
  /** Of each page up to the one in sight. */
  const [cursors, setCursors] = useState(/** @type {Cursor[]} */ ([{ offset: 0 }]));
  const page = cursors.length - 1;
  const { last, problem } = usePoll(
    async () => ({ page, ...(await loadRows(world.name, expanded, cursors[page], at)) }),
    [expanded, cursors],
    1500,
    at,
  );
  const action = useAction();
  /** @param {number[]} ids @param {boolean} open */
  const expand = (ids, open) =>
    setExpanded((before) =>
      [...before.filter((id) => !ids.includes(id)), ...(open ? ids : [])].slice(-MOST_OPEN),
    );
  useEffect(() => {
    if (options.entity && definitions.hasTrees) {
      get(route(["worlds", world.name, "entities", options.entity, "hierarchy"])).then(
        ({ ancestors = [] }) => expand(ancestors, true),
        () => {}, // The inspector says what is wrong with the selection.
      );
    }
  }, [options.entity]);
  const next = last?.page === page ? last.next : null;
  /** @param {string} choice */
  const spawn = (choice) =>
    action.run(async () => {
      const spec = choice === EMPTY ? {} : { prefab: choice };
      const { ids } = await send("POST", route(["worlds", world.name, "entities"]), spec);
      setOptions({ entity: ids[0] });
    });
  const choices = [EMPTY, ...Object.keys(definitions.spec.prefabs ?? {})];
  return html`
    ${heading(
      at === undefined
        ? counted(world.entityCount, "entity", "entities")
        : `Entities at tick ${count(at)}`,
      at === undefined && html`<${Picker} label="Spawn" choices=${choices} choose=${spawn} />`,
    )}
    ${refusal(action.problem ?? problem)}
    ${
      last &&
      html`<${Rows}
          key=${last.page}
          rows=${last.rows}
          selected=${options.entity}
          expand=${expand}
        />
        ${pager(
          last.page * PAGE,
          last.rows.length,
          last.total,
          page > 0 && (() => setCursors(cursors.slice(0, -1))),
          next !== null && (() => setCursors([...cursors, next])),
        )}`
    }
  `;
}

/**
 * @param {number} offset @param {number} shown @param {number} total
 * @param {false | (() => void)} back @param {false | (() => void)} forth
 */
const pager = (offset, shown, total, back, forth) =>
  (back || forth) &&
  html`<div class="pager">
    ${iconButton("left", "Previous page", () => back && back(), { disabled: !back })}
    <span
      >${shown > 0 ? `${count(offset + 1)}–${count(offset + shown)}` : "none"} of
      ${count(total)}</span
    >
    ${iconButton("right", "Next page", () => forth && forth(), { disabled: !forth })}
  </div>`;

/** @param {{rows: Row[], selected?: string, expand?: (ids: number[], open: boolean) => void}} props */
function Rows({ rows, selected, expand }) {
  const reachable = rows.find(({ id }) => `${id}` === selected) ?? rows[0];

  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event @param {Row} row */
  function onKeyDown(event, row) {
    const item = event.currentTarget;
    const neighbour = {
      ArrowDown: item.nextElementSibling,
      ArrowUp: item.previousElementSibling,
      Home: item.parentElement?.firstElementChild,
      End: item.parentElement?.lastElementChild,
    }[event.key];
    if (neighbour instanceof HTMLElement) {
      neighbour.focus();
    } else if (row.hasChildren && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
      expand?.([row.id], event.key === "ArrowRight");
    } else if (event.key === "Enter" || event.key === " ") {
      setOptions({ entity: row.id });
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {Row} row */
  function item(row) {
    const { id, key, name, depth, hasChildren, expanded, entity } = row;
    const components = Object.keys(entity?.components ?? {}).filter(
      (each) => !PLUMBING.includes(each),
    );
    /** @param {Event} event */
    function twist(event) {
      event.stopPropagation();
      expand?.([id], !expanded);
    }
    return html`<li
      key=${id}
      role="treeitem"
      class=${components.includes("inactive") ? "inactive" : ""}
      aria-level=${depth + 1}
      aria-expanded=${hasChildren ? expanded : undefined}
      aria-selected=${`${id}` === selected}
      tabindex=${row === reachable ? 0 : -1}
      style=${{ "--depth": depth }}
      onClick=${() => setOptions({ entity: id })}
      onKeyDown=${(/** @type {any} */ event) => onKeyDown(event, row)}
    >
      <span class="twisty" onClick=${hasChildren ? twist : null}
        >${hasChildren && icon("right")}</span
      >
      <b>${name || key || `#${id}`}</b> <span class="muted">${components.join(" ")}</span>
    </li>`;
  }
  // The page is rendered for each new tick number, and these rows are most of it.
  return useMemo(
    () =>
      rows.length > 0 &&
      html`<ul role="tree" aria-label="Entities">
        ${rows.map(item)}
      </ul>`,
    [rows, selected],
  );
}
