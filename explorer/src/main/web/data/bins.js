import { brief, describe } from "../ui/format.js";

const MOST = 16;

/**
 * Counts values: numbers in equal ranges with round edges, and anything else by what it is.
 *
 * @param {import("../api/types.js").Value[]} values
 * @returns {{label: string, count: number}[]}
 */
export function binsOf(values) {
  const numbers = values.filter((value) => typeof value === "number");
  /** @type {Map<string, number>} */
  const others = new Map();
  for (const value of values.filter((each) => typeof each !== "number")) {
    const label = value === null ? "no value" : typeof value === "string" ? value : describe(value);
    others.set(label, (others.get(label) ?? 0) + 1);
  }
  const named = [...others]
    .map(([label, count]) => ({ label, count }))
    .sort((a, b) => b.count - a.count);
  const rest = named.splice(MOST).reduce((sum, { count }) => sum + count, 0);
  named.sort((a, b) => a.label.localeCompare(b.label));
  return [
    ...rangesOf(numbers),
    ...named,
    ...(rest > 0 ? [{ label: "all others", count: rest }] : []),
  ];
}

/** @param {number[]} numbers */
function rangesOf(numbers) {
  const [low, high] = [
    numbers.reduce((a, b) => Math.min(a, b), Infinity),
    numbers.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  const least = high / (MOST - 2) - low / (MOST - 2);
  if (!(least > Math.abs(low) * 1e-12)) {
    return numbers.length > 0 ? [{ label: brief(low), count: numbers.length }] : [];
  }
  const whole = numbers.every(Number.isInteger);
  const decade = 10 ** Math.floor(Math.log10(least));
  const width = Math.max(
    whole ? 1 : 0,
    decade * ([1, 2, 5].find((times) => times * decade >= least) ?? 10),
  );
  // A little more keeps 0.3 out of the range that ends at it.
  const indexOf = (/** @type {number} */ value) => Math.floor(value / width + 1e-9);
  const first = indexOf(low);
  const bins = Array.from({ length: indexOf(high) - first + 1 }, (_, i) => {
    const [from, to] = [(first + i) * width, (first + i + 1) * width - Number(whole)].map((edge) =>
      brief(edge, 14),
    );
    return { label: from === to ? from : `${from} to ${to}`, count: 0 };
  });
  numbers.forEach((value) => bins[indexOf(value) - first].count++);
  return bins;
}
