import { useMemo, useRef } from "preact/hooks";
import { download, route } from "../api/client.js";
import { setOptions } from "../ui/address.js";
import { Chart, HUES } from "../ui/chart.js";
import { useAction, usePoll } from "../ui/hooks.js";
import { html } from "../ui/html.js";
import { iconButton } from "../ui/icons.js";
import { heading, refusal, toggle } from "../ui/parts.js";
import { alignSamples, updateSamples } from "./samples.js";

/** @import { Table } from "../api/types.js" */

/** @param {string | undefined} world @param {unknown} probes they are read afresh when these change */
function useSamples(world, probes) {
  const known = useMemo(
    () => ({ table: /** @type {Table | undefined} */ (undefined) }),
    [world, probes],
  );
  const load = async () =>
    world ? (known.table = await updateSamples(world, known.table)) : undefined;
  return usePoll(load, [known], world ? 250 : 60_000);
}

/** The probes over time, and dashed, those of another world. @param {import("../world/world-page.js").Context} props */
export function Plots(props) {
  return Object.keys(props.definitions.spec.probes ?? {}).length > 0
    ? html`<${ProbePlots} ...${props} />`
    : html`<section class="plots none" aria-label="Probes">
        <span class="muted">A probe plots any number over time.</span>
        <button class="link" onClick=${addProbe}>Add a probe</button>
      </section>`;
}

/** A probe keeps its colour as others come and go. One that is named for a colour gets that.
 * @param {Map<string, number>} hues @param {string[]} names */
function assignHues(hues, names) {
  for (const name of names.filter((each) => !hues.has(each))) {
    const taken = names.map((each) => hues.get(each) ?? HUES.indexOf(each));
    const free = [...Array(names.length + 1).keys()].find((hue) => !taken.includes(hue));
    hues.set(name, HUES.includes(name) ? HUES.indexOf(name) : (free ?? 0));
  }
}

const addProbe = () => setOptions({ panel: "rules", edit: "probes/" });

/** @param {import("../world/world-page.js").Context} props */
function ProbePlots({ world, definitions, options, at }) {
  const hues = useRef(/** @type {Map<string, number>} */ (new Map())).current;
  const own = useSamples(world.name, JSON.stringify(definitions.spec.probes));
  const other = useSamples(options.compare, null);
  const action = useAction();
  const apart = options.plots === "apart";
  const { ticks, probes } = useMemo(() => {
    const { ticks, columns } = alignSamples(
      [own.data, other.data].filter((table) => table !== undefined),
    );
    const [mine = new Map(), theirs] = own.data ? columns : [];
    assignHues(hues, [...mine.keys()]);
    const probes = [...mine].map(([label, values]) => {
      const hue = hues.get(label) ?? 0;
      const compared = theirs?.get(label);
      const dashed = compared && {
        label: `${label} in ${options.compare}`,
        values: compared,
        hue,
        dashed: true,
      };
      return dashed ? [{ label, values, hue }, dashed] : [{ label, values, hue }];
    });
    return { ticks, probes };
  }, [own.data, other.data]);

  // An original that is far ahead must not shrink its fork to a speck.
  const mine = other.data && own.data?.rows;
  const range = mine?.length
    ? [mine[0], mine[mine.length - 1]].map(([tick]) => Number(tick))
    : undefined;

  const csv = route(["worlds", world.name, "samples"], { format: "csv" });
  const save = () => action.run(() => download(csv, `${world.name}-samples.csv`));
  return html`<section class="plots" aria-label="Probes">
    ${heading(
      "Probes",
      html`${options.compare && toggle(`Overlay ${options.compare}`, true, () => setOptions({ compare: null }))}
      ${probes.length > 1 && toggle("Apart", apart, (on) => setOptions({ plots: on ? "apart" : null }))}
      ${iconButton("plus", "Add a probe", addProbe)}
      ${iconButton("download", "Download the samples as CSV", save)}`,
    )}
    ${refusal(action.problem ?? own.problem ?? other.problem)}
    <div class="charts">
      ${
        probes.length > 0 &&
        (apart ? probes : [probes.flat()]).map(
          (lines) =>
            html`<${Chart}
              key=${lines[0].label}
              xLabel="tick"
              xs=${ticks}
              lines=${lines}
              range=${range}
              marker=${at}
            />`,
        )
      }
    </div>
  </section>`;
}
