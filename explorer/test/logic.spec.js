/** The modules that need no browser. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { EventParser } from "../src/main/web/api/event-parser.js";
import { summarise } from "../src/main/web/experiment/sweep-summary.js";
import { parseValues } from "../src/main/web/experiment/sweep-values.js";
import { parseQuery } from "../src/main/web/inspect/query.js";
import { placeOf, toYaml } from "../src/main/web/editor/yaml-text.js";
import { FUNCTIONS, METHODS } from "../src/main/web/editor/vocabulary.js";
import { complete } from "../src/main/web/editor/completions.js";
import { binsOf } from "../src/main/web/data/bins.js";
import { cellAt, HEX_ROW } from "../src/main/web/stage/cells.js";
import { Verbatim } from "../src/main/web/api/json.js";

test("a stream gives the same events wherever it is cut", () => {
  const text = 'id: 7\nevent: add\ndata: {"a":"data: \u2028"}\n\n: beat\n\nevent:sync\ndata:{}\n\n';
  for (let i = 0; i <= text.length; i++) {
    for (let j = i; j <= text.length; j++) {
      const parser = new EventParser();
      const events = [text.slice(0, i), text.slice(i, j), text.slice(j)].flatMap((piece) =>
        parser.take(piece),
      );
      assert.deepEqual(events, [
        { event: "add", data: '{"a":"data: \u2028"}', id: "7" },
        { event: "sync", data: "{}", id: undefined },
      ]);
    }
  }
});

test("a query splits only at commas outside brackets and quotes", () => {
  const definitions = {
    components: { sick: "tag", hp: "int" },
    spec: { groups: { weak: { with: ["hp"], where: "hp < 3" } } },
    graphs: [],
    hasTrees: false,
  };
  expect(parseQuery("! sick, max(hp, 1) in [1, 2] || name == 'a,\\'(', ", definitions)).toEqual({
    with: [],
    without: ["sick"],
    where: "max(hp, 1) in [1, 2] || name == 'a,\\'('",
    sought: [],
  });
  expect(parseQuery("weak, constructor", definitions)).toEqual({
    with: ["hp"],
    without: [],
    where: "(hp < 3\n) && (self.key == 'constructor' || self.name == 'constructor'\n)",
    sought: ["constructor"],
  });
});

test("an error is placed by its pointer, its line, or its column in an expression", () => {
  const text = 'with: [a, bb]\ndo:\n  - set:\n      hp.nw: "1 + oops"\n  - sett: {x: 1}\n';
  /** @param {Parameters<typeof placeOf>[0]} problem */
  function marked(problem) {
    const place = placeOf(problem, text);
    return place && text.slice(place.from, place.to);
  }
  expect(marked({ message: "", pointer: "/with/1" })).toBe("bb");
  expect(marked({ message: "", pointer: "/do/1/sett" })).toBe("sett");
  expect(marked({ message: "At column 5 of `1 + oops`:", pointer: "/do/0/set/hp.nw" })).toBe(
    "oops",
  );
  expect(marked({ message: "At column 4 of `hp.nw`:", pointer: "/do/0/set/hp.nw" })).toBe("nw");
  expect(marked({ message: "", line: 3, column: 5, pointer: "/do" })).toBe("set");
  expect(marked({ message: "", line: 9, column: 1 })).toBe("}");
  expect(marked({ message: "", pointer: "" })).toBeNull();
});

test("a definition is written with short lists on one line, and expressions unfolded", () => {
  const long = `a ? ${"b + ".repeat(30)}1 : 2`;
  expect(toYaml({ with: ["a", "b"], where: long })).toBe(`with: [a, b]\nwhere: "${long}"\n`);
  expect(toYaml({ a: [new Verbatim("1.5E11"), new Verbatim("2.0"), "2.0"] })).toBe(
    'a: [1.5E11, 2.0, "2.0"]\n',
  );
});

test("a sweep's values are lists and ranges", () => {
  expect(parseValues("a", "0..0.3 by 0.1, 7", "float")).toEqual([0, 0.1, 0.2, 0.3, 7]);
  expect(parseValues("a", "0.1..0.4", "float")).toEqual([0.1, 0.2, 0.3, 0.4]);
  expect(parseValues("a", "3..1 by -1", "int")).toEqual([3, 2, 1]);
  expect(parseValues("a", "true, false", "bool")).toEqual([true, false]);
  for (const range of ["0..1 by 0", "2..1", "0..1e9", "a..b"]) {
    expect(() => parseValues("a", range, "float")).toThrow(`The range '${range}' of a`);
  }
});

test("a sweep's plot takes each run's last row, and leaves out failed runs", () => {
  const table = {
    columns: ["run", "seed", "a", "b", "tick", "p", "error"],
    rows: [
      [0, 0, 1, "x", 0, 100, null],
      [0, 0, 1, "x", 9, 2, null],
      [1, 1, 1, "x", 9, 6, null],
      [2, 0, 2, "y", 9, 5, null],
      [3, 1, 2, "y", 4, 99, "It failed."],
    ],
  };
  expect(summarise(table, "a", "p")).toMatchObject({
    xs: [1, 2],
    lines: [
      {
        label: 'b = "x"',
        values: [4, undefined],
        band: [
          [6, undefined],
          [2, undefined],
        ],
      },
      { label: 'b = "y"', values: [undefined, 5] },
    ],
  });
});

test("the types that are checked are those of the libraries that are served", () => {
  /** @param {string} name */
  const read = (name) => readFileSync(new URL(`../${name}`, import.meta.url), "utf8");
  const served = [
    ...read("pom.xml").matchAll(/<artifactId>([\w-]+)<\/artifactId>\s*<version>([\d.]+)</g),
  ];
  const { devDependencies } = JSON.parse(read("package.json"));
  const pairs = served
    .map(([, name, version]) => [version, devDependencies[name.replace(/(.*)__/, "@$1/")]])
    .filter(([, checked]) => checked);
  expect(pairs).toHaveLength(11);
  expect(pairs.filter(([version, checked]) => version !== checked)).toEqual([]);
});

test("against the tick, a run that has ended keeps its last value", () => {
  const rows = [
    [0, 0, 10],
    [0, 5, 8],
    [0, 7, 0],
    [1, 0, 10],
    [1, 5, 10],
    [1, 10, 8],
    [1, 15, 6],
  ];
  const table = {
    columns: ["run", "seed", "tick", "trees", "error"],
    rows: rows.map(([run, ...rest]) => [run, run, ...rest, null]),
  };
  expect(summarise(table, "tick", "trees")).toMatchObject({
    xs: [0, 5, 10, 15],
    lines: [{ values: [10, 9, 4, 3] }],
  });
});

test("a histogram counts every value once, in ranges with round edges", () => {
  /** @param {any[]} values */
  const shown = (values) => binsOf(values).map(({ label, count }) => `${label}: ${count}`);
  expect(shown([1, 3, 3, null, "NaN"])).toEqual(["1: 1", "2: 0", "3: 2", "NaN: 1", "no value: 1"]);
  expect(shown([0, 0.3, 1.2]).slice(2, 4)).toEqual(["0.2 to 0.3: 0", "0.3 to 0.4: 1"]);
  expect(shown([0, 9, 100]).at(0)).toBe("0 to 9: 2");
  const names = Array.from({ length: 50 }, (_, i) => `n${i}`);
  for (const values of [[], [7, 7], [-1e308, 1e308], [1e15, 1e15 + 1], [0, 1e-300], names]) {
    expect(binsOf(values).length).toBeLessThan(18);
    expect(binsOf(values).reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
  }
});

test("a point lies in the hexagon whose middle is nearest", () => {
  const plan = /** @type {any} */ ({ grid: true, hexagons: true });
  const cells = [-1, 0, 1, 2, 3, 4].flatMap((row) =>
    [-1, 0, 1, 2, 3].map((column) => [column, row]),
  );
  for (let x = 0.013; x < 2; x += 0.071) {
    for (let y = -0.29; y < 3; y += 0.053) {
      const distance = (/** @type {number[]} */ [column, row]) =>
        Math.hypot(column + (row & 1) / 2 - x, row * HEX_ROW - y);
      assert.equal(
        `${cellAt(plan, x, y)}`,
        `${cells.reduce((a, b) => (distance(b) < distance(a) ? b : a))}`,
      );
    }
  }
});

/** @param {string} path from the project's top */
const readProject = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test("the editor has help for exactly the functions of the manual", () => {
  const manual =
    readProject("docs/expressions.md") + readProject("docs/layers.md").split("## In Java")[0];
  const documented = [...manual.matchAll(/`(?:s\.)?(\w+)\(/g)].map(([, name]) => name);
  const helped = Object.keys({ ...FUNCTIONS, ...METHODS }).map(
    (signature) => signature.split("(")[0],
  );
  expect(new Set(helped)).toEqual(new Set(documented));
});

test("what is completed depends on the place in the spec", () => {
  const schema = JSON.parse(
    readProject("ecs-spec/src/main/resources/dev/orrery/spec/world.schema.json"),
  );
  const definitions = { components: {}, spec: {}, graphs: [], hasTrees: false };
  const start =
    "components: {at: vec2, hp: {now: int}}\nresources: {rain: 1}\nfunctions: {twice: {args: {x: float}, value: x}}\n";
  /** @param {string} rest with a bar at the cursor */
  const offered = (rest) =>
    complete(start + rest.replace("|", ""), start.length + rest.indexOf("|"), {
      schema,
      definitions,
      base: [],
    })?.options.map(({ label }) => label);
  const rule = "rules:\n  - name: a\n    let: {near_by: 1}\n    ";
  expect(offered("pro|")).toContain("probes");
  expect(offered("pro|")).not.toContain("resources");
  expect(offered(`${rule}wh|\n    do: []`)).toContain("where");
  expect(offered(`${rule}with: [at, h|]`)).toEqual(["at", "hp"]);
  expect(offered(`${rule}mode: s|`)).toEqual(["sync", "serial"]);
  expect(offered(`${rule}do:\n      - inc|`)).toContain("increase");
  expect(offered(`${rule}do:\n      - set: {h|}`)).toEqual(["at", "hp"]);
  expect(offered(`${rule}where: 1 < res.|`)).toEqual(["rain"]);
  expect(offered(`${rule}where: o.hp.|`)).toEqual(["now"]);
  expect(offered(`${rule}where: at.|`)).toEqual(["x", "y"]);
  expect(offered(`${rule}where: near(1).|`)).toContain("exists");
  expect(offered(`${rule}do: [{set: {hp.now: "1 + n|"}}]`)).toEqual(
    expect.arrayContaining(["near", "near_by", "twice", "hp"]),
  );
  expect(offered(`${rule}where: 1.|`)).toEqual([]);
  expect(offered("# pro|")).toBeUndefined();
});
