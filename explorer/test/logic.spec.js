/** The modules that need no browser. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { EventParser } from "../src/main/web/api/event-parser.js";
import { summarise } from "../src/main/web/experiment/sweep-summary.js";
import { parseValues } from "../src/main/web/experiment/sweep-values.js";
import { parseQuery } from "../src/main/web/inspect/query.js";
import { placeOf, toYaml } from "../src/main/web/steer/yaml-text.js";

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
  });
  expect(parseQuery("weak, constructor", definitions)).toEqual({
    with: ["hp"],
    without: [],
    where: "(hp < 3\n) && (constructor\n)",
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
});

test("a sweep's values are lists and ranges", () => {
  expect(parseValues("a", "0..0.3 by 0.1, 7", "float")).toEqual([0, 0.1, 0.2, 0.3, 7]);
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
  expect(pairs).toHaveLength(9);
  expect(pairs.filter(([version, checked]) => version !== checked)).toEqual([]);
});
